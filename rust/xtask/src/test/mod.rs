//! `cargo xtask test`: every check, with one tally at the end.

mod emulated;
mod lint;
mod package;
mod physics;
mod stress;
mod tally;
mod web;

pub use emulated::run as emulated;
pub use stress::run as stress;

use crate::addon::Flavour;
use crate::package::Libraries;
use crate::project::Project;
use crate::{engine, manual, process};
use anyhow::{Result, ensure};
use physics::{GODOT_PHYSICS, JOLT, THREADED, test_command};
use std::path::Path;
use tally::{Tally, rust_tests};

/// What runs once more with physics on a thread of its own.
const THREADED_TESTS: [&str; 6] = ["conditions.", "noticing.", "traps.", "spawner.", "ranged.", "saving."];

/// Tests of 2D, and long ones that hardly depend on the 3D physics engine, run on one of them. The two lists take about as long.
const ONLY_ON_JOLT: [&str; 15] = [
    "courses.",
    "demo_showcase.",
    "mazes.",
    "demo_2d.",
    "flat_network.",
    "playtest.",
    "endurance.",
    "planned_flee.",
    "network_motion.",
    "bad_connection.",
    "flying.memory",
    "transitions.",
    "witness.",
    "tutorial.",
    "behaviour_network.",
];
const ONLY_ON_GODOT_PHYSICS: [&str; 13] = [
    "chasers.",
    "many_ledges.",
    "simple_kinds.",
    "ground.",
    "mishaps.",
    "demo_genres.",
    "presets_2d.",
    "sprites.",
    "twins.",
    "settings.",
    "monkey.",
    "stalls.",
    "enemy_horde.stale_ids",
];

/// Runs the checks whose names contain `filter`.
pub fn run(filter: &str) -> Result<()> {
    let mut tally = Tally::default();
    lints_and_rust_tests(filter, &mut tally);
    match engine::find_or_fetch() {
        Ok(godot) => checks_in_engine(&godot, filter, &mut tally),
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

/// Runs the tests that suit a browser, or those whose names contain `filter`.
pub fn web(filter: &str) -> Result<()> {
    web::Check::find(&engine::find_or_fetch()?)?.run(filter)?.conclude(filter)
}

fn lints_and_rust_tests(filter: &str, tally: &mut Tally) {
    for (name, lint) in lint::ALL.iter().filter(|lint| lint.0.contains(filter)) {
        println!("== {name}");
        tally.record(name, lint());
    }
    println!("== Rust tests");
    // One at a time, or the tooling's features would give the core another build than the library has.
    for package in ["enemy-ai-core", "xtask"] {
        let mut cargo = process::cargo();
        cargo.args(["test", "--package", package, "--no-fail-fast", "--", filter]);
        tally.add("rust", rust_tests(cargo));
    }
}

fn checks_in_engine(godot: &Path, filter: &str, tally: &mut Tally) {
    println!("== Engine tests");
    engine_tests(godot, filter, tally).unwrap_or_else(|error| tally.record("engine tests", Err(error)));
    if "reference".contains(filter) {
        tally.record("reference", manual::check_reference(godot));
    }
    if "package".contains(filter) {
        println!("== package");
        // The release build takes as long as all the other checks, so it is made only when it is asked for.
        let flavour = if filter.is_empty() { Flavour::Development } else { Flavour::Release };
        crate::package::build(Libraries::ThisSystem(flavour))
            .and_then(|zip| package::run(godot, &zip, tally))
            .unwrap_or_else(|error| tally.record("package", Err(error)));
    }
    if filter.is_empty() {
        println!("== web");
        match web::Check::find(godot) {
            Ok(check) => tally.add("web", check.run("")),
            Err(missing) => println!("This check is left out. {missing:#}"),
        }
    }
}

fn engine_tests(godot: &Path, filter: &str, tally: &mut Tally) -> Result<()> {
    Project::checkout()?;
    let threaded =
        THREADED_TESTS.iter().filter(|file| file.contains(filter)).copied().collect::<Vec<_>>().join(",");
    let mut runs = Vec::new();
    let without = |tests: &[&str]| format!("{filter},-{}", tests.join(",-"));
    let (jolt, godot_physics) = (without(&ONLY_ON_GODOT_PHYSICS), without(&ONLY_ON_JOLT));
    for (physics, filter) in [(JOLT, &jolt), (GODOT_PHYSICS, &godot_physics), (THREADED, &threaded)] {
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
