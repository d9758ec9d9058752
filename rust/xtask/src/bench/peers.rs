//! Other crowd libraries, built to run the same chase as an `EnemyHorde`.

use crate::{files, process};
use anyhow::{Context, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(super) struct Peer {
    pub title: &'static str,
    /// Quick enough to run in every round.
    pub is_quick: bool,
    program: PathBuf,
    settings: [&'static str; 2],
}

pub(super) fn build() -> Result<Vec<Peer>> {
    process::run(process::cargo().args(["build", "--release", "--package=peers"]))?;
    let [detour, landmass] =
        ["detour-chase", "landmass-chase"].map(|name| files::target().join("release").join(name));
    let mut compiler = process::in_workspace("c++");
    compiler
        .args(["-O3", "rust/xtask/peers/detour_crowd.cpp", "-lDetourCrowd", "-lDetour", "-o"])
        .arg(&detour);
    process::run(&mut compiler).context("DetourCrowd is needed. On Debian, install g++ and librecast-dev")?;
    let peer = |title, is_quick, program: &Path, settings| Peer {
        title,
        is_quick,
        program: program.into(),
        settings,
    };
    Ok(vec![
        peer("DetourCrowd, 10,000, collisions only", true, &detour, ["0.8", "0"]),
        peer("DetourCrowd, 10,000, separation", false, &detour, ["1.2", "4"]),
        peer("DetourCrowd, 10,000, cheapest avoidance", false, &detour, ["1.2", "2"]),
        peer("landmass, 10,000", false, &landmass, ["0.8", "0.25"]),
    ])
}

impl Peer {
    pub fn run(&self, chase: &Path) -> Result<Value> {
        let output = process::output(Command::new(&self.program).arg(chase).args(self.settings))?;
        Ok(serde_json::from_str(output.trim_start_matches("result "))?)
    }
}
