//! Builds for Android and iOS, with their makers' own linkers and libraries.

use super::rust;
use crate::platform::Platform;
use crate::process;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The oldest that Godot runs on.
const ANDROID_API: u32 = 24;
const IOS: &str = "14.0";
/// Google Play takes only libraries that load with pages of 16 KB.
const ANDROID_LINKING: &str = "-Clink-arg=-Wl,-z,max-page-size=16384";
/// Godot packs the library as a framework when it exports a game, and gives it a longer name.
const IOS_LINKING: &str = "-Clink-arg=-Wl,-headerpad_max_install_names";

pub(super) fn build_for_android(folder: &Path) -> Result<()> {
    let ndk = std::env::var_os("ANDROID_NDK_HOME").map(PathBuf::from);
    let linker = ndk.as_deref().and_then(android_linker).context(
        "Android's NDK is missing. Install it with Android Studio, and set ANDROID_NDK_HOME to its folder",
    )?;
    let (platform, mut cargo) = (Platform::ANDROID, process::cargo());
    rust::add_target(platform)?;
    cargo.env(platform.cargo_variable("LINKER"), linker);
    rust::build_library(cargo.env(platform.cargo_variable("RUSTFLAGS"), ANDROID_LINKING), platform, folder)
}

fn android_linker(ndk: &Path) -> Option<PathBuf> {
    let ending = if cfg!(windows) { ".cmd" } else { "" };
    let linker = format!("bin/{}{ANDROID_API}-clang{ending}", Platform::ANDROID.target());
    let hosts = std::fs::read_dir(ndk.join("toolchains/llvm/prebuilt")).ok()?;
    hosts.flatten().map(|host| host.path().join(&linker)).find(|linker| linker.exists())
}

pub(super) fn build_for_ios(folder: &Path) -> Result<()> {
    process::require(
        Command::new("xcrun").args(["--sdk", "iphoneos", "--show-sdk-path"]),
        "Xcode's SDK for iOS",
        "Run this on a Mac that has Xcode",
    )?;
    let (platform, mut cargo) = (Platform::IOS, process::cargo());
    rust::add_target(platform)?;
    cargo.env("IPHONEOS_DEPLOYMENT_TARGET", IOS);
    rust::build_library(cargo.env(platform.cargo_variable("RUSTFLAGS"), IOS_LINKING), platform, folder)
}
