//! `cargo xtask stress`: the seeded engine tests at their full size.

use super::physics::{GODOT_PHYSICS, JOLT, Physics, test_command};
use super::tally::Tally;
use crate::addon::{self, Flavour};
use crate::engine;
use crate::project::Project;
use anyhow::Result;

/// The development build has overflow checks and assertions that the release build lacks.
const RUNS: [(&str, Physics, Flavour); 13] = [
    ("playtest.", JOLT, Flavour::Release),
    ("endurance.memory", JOLT, Flavour::Counting),
    ("monkey.", JOLT, Flavour::Development),
    ("monkey.", GODOT_PHYSICS, Flavour::Release),
    ("mid_fight.", JOLT, Flavour::Release),
    ("save_file.", JOLT, Flavour::Release),
    ("bad_connection.", JOLT, Flavour::Release),
    ("chases.", JOLT, Flavour::Release),
    ("mazes.", JOLT, Flavour::Release),
    ("courses.", JOLT, Flavour::Release),
    ("chases.", GODOT_PHYSICS, Flavour::Release),
    ("endurance.the_same_seed", JOLT, Flavour::Release),
    ("endurance.the_same_seed", GODOT_PHYSICS, Flavour::Release),
];

pub fn run(filter: &str) -> Result<()> {
    let (godot, mut runs) = (engine::find_or_fetch()?, Vec::new());
    for (tests, physics, flavour) in RUNS.into_iter().filter(|run| run.0.contains(filter)) {
        let name = format!("{}-{}-{flavour:?}", tests.trim_end_matches('.'), physics.0).to_lowercase();
        let project = Project::scratch(&format!("stress-{name}"), &[""])?;
        flavour.build_into(&project.folder.join(addon::FOLDER))?;
        let mut command = test_command(&project, &godot, physics, tests)?;
        command.arg("--full");
        runs.push((name, command));
    }
    let mut tally = Tally::default();
    tally.add_side_by_side(runs);
    tally.conclude(filter)
}
