//! Builds the library for the web: a side module of Emscripten, with no threads.

use super::rust;
use crate::platform::Platform;
use crate::process;
use anyhow::Result;
use std::path::Path;
use std::process::Command;

/// Godot's own templates need SIMD too.
const FLAGS: &str = "-Ctarget-feature=+simd128 -Clink-arg=-sSIDE_MODULE=2 \
    -Zdefault-visibility=hidden -Zlink-native-libraries=no";

pub fn require_tools() -> Result<()> {
    process::require(
        Command::new(if cfg!(windows) { "emcc.bat" } else { "emcc" }).arg("--version"),
        "Emscripten",
        "Install version 4.0 from https://emscripten.org, and put emcc on the PATH",
    )
}

pub(super) fn build(folder: &Path) -> Result<()> {
    require_tools()?;
    rust::add_source()?;
    let mut cargo = process::cargo();
    // The templates have no exceptions, and the standard library that comes with Rust unwinds.
    // Stable Rust builds another only with this variable.
    cargo.env("RUSTC_BOOTSTRAP", "1").args(["-Zbuild-std=std,panic_abort", "-Zbuild-std-features="]);
    rust::build_library(cargo.env(Platform::WEB.cargo_variable("RUSTFLAGS"), FLAGS), Platform::WEB, folder)
}
