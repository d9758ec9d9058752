//! `cargo xtask test`: every check, with one tally at the end.

mod engine_log;
mod lint;

pub use engine_log::EngineLog;

use crate::project::Project;
use crate::{addon, engine, files, process};
use anyhow::{Result, ensure};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

const PHYSICS_ENGINES: [(&str, &str); 2] = [("jolt", "Jolt Physics"), ("godot-physics", "GodotPhysics3D")];
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Default)]
struct Tally {
    passed: usize,
    failures: Vec<String>,
}

impl Tally {
    fn record(&mut self, name: &str, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.passed += 1,
            Err(error) => self.failures.push(format!("{name}: {error:#}")),
        }
    }

    fn add(&mut self, name: &str, other: Result<Self>) {
        match other {
            Ok(other) => {
                self.passed += other.passed;
                self.failures.extend(other.failures.iter().map(|failure| format!("{name}: {failure}")));
            }
            Err(error) => self.record(name, Err(error)),
        }
    }
}

/// Runs the checks whose names contain `filter`.
pub fn run(filter: &str) -> Result<()> {
    let mut tally = Tally::default();
    for (name, lint) in lint::ALL.iter().filter(|lint| lint.0.contains(filter)) {
        println!("== {name}");
        tally.record(name, lint());
    }
    println!("== Rust tests");
    tally.add("rust", rust_tests(filter));
    match engine::find_or_fetch() {
        Ok(godot) => {
            println!("== Engine tests");
            let outcome = engine_tests(&godot, filter, &mut tally);
            outcome.unwrap_or_else(|error| tally.record("engine tests", Err(error)));
            if "package".contains(filter) {
                println!("== package");
                tally.add("package", package_test(&godot));
            }
        }
        Err(error) => tally.record("engine", Err(error)),
    }
    if tally.passed == 0 && tally.failures.is_empty() {
        tally.failures.push(format!("no test's name contains \"{filter}\""));
    }
    tally.failures.iter().for_each(|failure| println!("FAILED {failure}"));
    println!("{} passed, {} failed", tally.passed, tally.failures.len());
    if !tally.failures.is_empty() {
        // The tally stays the last line.
        std::process::exit(1);
    }
    Ok(())
}

fn rust_tests(filter: &str) -> Result<Tally> {
    let mut command = process::cargo();
    command.args(["test", "--workspace", "--exclude", "enemy-ai", "--no-fail-fast", "--", filter]);
    let mut tally = Tally::default();
    let succeeded = process::stream(command, PATIENCE * 4, |line| {
        if !(line.is_empty()
            || ["running ", "test result: ok", "     Running"].iter().any(|noise| line.starts_with(noise)))
        {
            println!("{line}");
        }
        match line.strip_prefix("test ").and_then(|line| line.rsplit_once(" ... ")) {
            Some((_, "ok")) => tally.passed += 1,
            Some((name, "FAILED")) => tally.failures.push(name.into()),
            _ => {}
        }
    })?;
    ensure!(succeeded || !tally.failures.is_empty(), "cargo test failed");
    Ok(tally)
}

fn engine_tests(godot: &Path, filter: &str, tally: &mut Tally) -> Result<()> {
    Project::checkout()?;
    let run_on = |(name, setting): (&str, &str)| {
        let project = Project::scratch(name, &[""])?;
        files::write(
            &project.folder.join("override.cfg"),
            format!("[physics]\n3d/physics_engine=\"{setting}\"\n"),
        )?;
        let mut command = project.headless(godot, "res://tests/run.gd");
        command.arg(filter);
        run_in_engine(name, command)
    };
    std::thread::scope(|scope| {
        for (name, run) in PHYSICS_ENGINES.map(|physics| (physics.0, scope.spawn(move || run_on(physics)))) {
            tally.add(name, run.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });
    Ok(())
}

/// What a new user does: an empty project, the zip, and nothing set.
fn package_test(godot: &Path) -> Result<Tally> {
    let project = Project::scratch("package", &["tests/run.gd", "tests/support", "tests/first_use_test.gd"])?;
    files::write(&project.folder.join("project.godot"), "config_version=5\n")?;
    files::unzip(&addon::package()?, &project.folder)?;
    run_in_engine("package", project.headless(godot, "res://tests/run.gd"))
}

fn run_in_engine(name: &str, command: Command) -> Result<Tally> {
    let (mut tally, mut log, mut finished) = (Tally::default(), EngineLog::default(), false);
    let succeeded = process::stream(command, PATIENCE, |line| {
        if log.read(line) {
            println!("[{name}] {line}");
        }
        tally.passed += usize::from(line.starts_with("ok "));
        tally.failures.extend(line.strip_prefix("not ok ").map(String::from));
        finished |= line == "finished";
    })?;
    if !(finished && succeeded) {
        tally.failures.push("Godot crashed, or quit before the last test".into());
    }
    tally.failures.extend(log.verdict().err().map(|error| error.to_string()));
    Ok(tally)
}
