//! Builds the addon's library for this system.

use crate::platform::{Os, Platform};
use crate::{bindings, files, process};
use anyhow::{Context, Result, ensure};
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "addons/enemy_ai";
pub const MANIFEST: &str = "enemy_ai.gdextension";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    /// With assertions and overflow checks. It also counts its memory.
    Development,
    /// What users get, for the editor and for exported games alike.
    Release,
    /// Nearly as fast as `Release`, far quicker to build, and counts its memory.
    Counting,
}

impl Flavour {
    /// Puts the library where the repository's manifest looks for it.
    pub fn build_into(self, addon: &Path) -> Result<()> {
        let host = Platform::host()?;
        // A Mac loads a library for its own processor as readily as a universal one.
        let platform = if host.os == Os::Mac { Platform::MACOS } else { host };
        ensure!(
            Platform::DESKTOPS.contains(&platform),
            "{MANIFEST} has no place for {}. `cargo xtask package` makes an addon for this system",
            platform.library()
        );
        files::copy(&self.build()?, &addon.join("bin").join(platform.library()))
    }

    /// Returns the library, in cargo's folder.
    pub fn build(self) -> Result<PathBuf> {
        let mut build = process::cargo();
        build.args(["build", "--package", "enemy-ai", "--message-format=json-render-diagnostics"]);
        let messages = process::output(match self {
            Self::Development => bindings::select(&mut build)?,
            Self::Release => bindings::select_for_shipping(build.arg("--release"))?,
            Self::Counting => bindings::select(build.arg("--profile=counting"))?,
        })?;
        let artifacts =
            messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let ours = artifacts.filter(|message| message["target"]["name"] == "enemy_ai");
        let mut names = ours.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
        let library =
            names.find_map(|name| name.as_str().filter(|name| name.ends_with(DLL_SUFFIX)).map(PathBuf::from));
        library.context("cargo built no library")
    }
}
