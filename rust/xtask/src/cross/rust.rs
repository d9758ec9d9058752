//! What every build for another system needs of cargo and rustup.

use crate::platform::Platform;
use crate::{bindings, files, process};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where cargo puts what it builds. `profile` is the name of a folder, such as "debug".
pub fn output(platform: Platform, profile: &str) -> Result<PathBuf> {
    let metadata = process::output(process::cargo().args(["metadata", "--format-version=1", "--no-deps"]))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let folder = metadata["target_directory"].as_str().context("cargo named no target folder")?;
    Ok(Path::new(folder).join(platform.target()).join(profile))
}

fn profile(platform: Platform) -> &'static str {
    if platform == Platform::WEB { "web" } else { "release" }
}

pub(super) fn copy_library(platform: Platform, folder: &Path) -> Result<()> {
    let built = output(platform, profile(platform))?.join(platform.os.library_file("enemy_ai"));
    files::copy(&built, &folder.join(platform.library()))
}

/// `cargo` has what is particular to the platform.
pub(super) fn build_library(cargo: &mut Command, platform: Platform, folder: &Path) -> Result<()> {
    cargo.args([
        "build",
        "--profile",
        profile(platform),
        "--package=enemy-ai",
        "--target",
        &platform.target(),
    ]);
    process::run(bindings::select_for_shipping(cargo)?)?;
    copy_library(platform, folder)
}

pub(super) fn add_target(platform: Platform) -> Result<()> {
    let target = platform.target();
    let library = ask_rustc(&["--print=target-libdir", "--target", &target])?;
    add_if_missing(&library, &format!("Rust's standard library for {target}"), ["target", "add", &target])
}

pub(super) fn add_source() -> Result<()> {
    let source = ask_rustc(&["--print=sysroot"])?.join("lib/rustlib/src/rust/library");
    add_if_missing(&source, "the source of Rust's standard library", ["component", "add", "rust-src"])
}

fn ask_rustc(question: &[&str]) -> Result<PathBuf> {
    let mut rustc = process::in_workspace(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    Ok(process::output(rustc.args(question))?.trim().into())
}

fn add_if_missing(place: &Path, what: &str, arguments: [&str; 3]) -> Result<()> {
    if place.exists() {
        return Ok(());
    }
    process::require(
        Command::new("rustup").arg("--version"),
        &format!("rustup, which adds {what},"),
        "Install Rust from https://rustup.rs, or add that in the way that you installed Rust",
    )?;
    eprintln!("Adding {what}");
    let added = process::in_workspace("rustup").args(arguments).output()?;
    if !added.status.success() {
        let complaints = String::from_utf8_lossy(&added.stderr);
        let reason = complaints.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or("it failed");
        bail!(
            "rustup cannot add {what} ({reason}). Get `rustup {}` to work, then try again",
            arguments.join(" ")
        );
    }
    Ok(())
}
