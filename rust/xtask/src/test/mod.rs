//! `cargo xtask test`: every check, with one tally at the end.

mod emulated;
mod engine_log;
mod lint;
mod package;
mod stress;

pub use emulated::run as emulated;
pub use engine_log::EngineLog;
pub use stress::run as stress;

use crate::package::Libraries;
use crate::project::Project;
use crate::{engine, files, manual, process};
use anyhow::{Result, ensure};
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

/// A name, and its lines of the `[physics]` settings.
type Physics = (&'static str, &'static str);

const JOLT: Physics = ("jolt", "3d/physics_engine=\"Jolt Physics\"");
const GODOT_PHYSICS: Physics = ("godot-physics", "3d/physics_engine=\"GodotPhysics3D\"");
const THREADED: Physics = ("threaded", "3d/physics_engine=\"Jolt Physics\"\n3d/run_on_separate_thread=true");
/// What runs once more with physics on a thread of its own.
const THREADED_TESTS: [&str; 6] = ["conditions.", "noticing.", "traps.", "spawner.", "ranged.", "saving."];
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

    /// Runs two engines at a time, to suit a small machine.
    fn add_side_by_side(&mut self, runs: Vec<(String, Command)>) {
        let (queue, tally) = (Mutex::new(runs.into_iter()), Mutex::new(self));
        let work = || {
            while let Some((name, command)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                let outcome = run_in_engine(&name, command);
                if let Ok(mut tally) = tally.lock() {
                    tally.add(&name, outcome);
                }
            }
        };
        std::thread::scope(|scope| [(); 2].map(|()| drop(scope.spawn(work))));
    }

    fn conclude(mut self, filter: &str) -> Result<()> {
        if self.passed == 0 && self.failures.is_empty() {
            self.failures.push(format!("no test's name contains \"{filter}\""));
        }
        self.failures.iter().for_each(|failure| println!("FAILED {failure}"));
        println!("{} passed, {} failed", self.passed, self.failures.len());
        if !self.failures.is_empty() {
            // The tally stays the last line.
            std::process::exit(1);
        }
        Ok(())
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
    let mut cargo = process::cargo();
    cargo.args([
        "test",
        "--workspace",
        "--exclude=enemy-ai",
        "--exclude=loader",
        "--exclude=peers",
        "--no-fail-fast",
        "--",
        filter,
    ]);
    tally.add("rust", rust_tests(cargo));
    match engine::find_or_fetch() {
        Ok(godot) => {
            println!("== Engine tests");
            let outcome = engine_tests(&godot, filter, &mut tally);
            outcome.unwrap_or_else(|error| tally.record("engine tests", Err(error)));
            if "reference".contains(filter) {
                tally.record("reference", manual::check_reference(&godot));
            }
            if "package".contains(filter) {
                println!("== package");
                crate::package::build(Libraries::ThisSystem)
                    .and_then(|zip| package::run(&godot, &zip, &mut tally))
                    .unwrap_or_else(|error| tally.record("package", Err(error)));
            }
        }
        Err(error) => tally.record("engine", Err(error)),
    }
    tally.conclude(filter)
}

/// Runs the `package` checks on a zip that was built before, perhaps on another system.
pub fn zip(zip: &Path) -> Result<()> {
    ensure!(zip.is_file(), "there is no file {}", zip.display());
    let mut tally = Tally::default();
    package::run(&engine::find_or_fetch()?, zip, &mut tally)?;
    tally.conclude("package")
}

fn rust_tests(command: Command) -> Result<Tally> {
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
    let threaded =
        THREADED_TESTS.iter().filter(|file| file.contains(filter)).copied().collect::<Vec<_>>().join(",");
    let mut runs = Vec::new();
    for (physics, filter) in [(JOLT, filter), (GODOT_PHYSICS, filter), (THREADED, &threaded)] {
        if physics != THREADED || !filter.is_empty() {
            let project = Project::scratch(physics.0, &[""])?;
            runs.push((physics.0.into(), test_command(&project, godot, physics, filter)?));
        }
    }
    let project = Project::scratch(
        "editor",
        &["addons", "tests/support", "tests/editor", "tools/help.gd", "bench/rig.gd"],
    )?;
    project.set_editor_script("res://tests/support/runner.gd")?;
    let mut command = project.editor(godot);
    command.args(["--fixed-fps", "60", "--", filter.trim_start_matches("editor")]);
    runs.push(("editor".into(), command));
    tally.add_side_by_side(runs);
    Ok(())
}

fn test_command(project: &Project, godot: &Path, physics: Physics, filter: &str) -> Result<Command> {
    files::write(&project.folder.join("override.cfg"), format!("[physics]\n{}\n", physics.1))?;
    let mut command = project.headless(godot, "res://tests/run.gd");
    command.arg(filter).env("ENEMY_AI_ROOT", files::root());
    Ok(command)
}

/// For an engine run that is no test, and must still leave a clean log.
pub fn run_cleanly(command: Command) -> Result<()> {
    let mut log = EngineLog::default();
    let succeeded = process::stream(command, PATIENCE, |line| _ = log.read(line))?;
    log.verdict()?;
    ensure!(succeeded, "Godot crashed");
    Ok(())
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
