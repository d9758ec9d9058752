//! Builds for Linux, Windows and macOS. Zig is the linker, since it carries what each system's C library exports.

use super::rust;
use crate::platform::{Os, Platform};
use crate::{bindings, process, python};
use anyhow::{Context, Result};
use std::path::Path;
use std::process::Command;

const PACKAGES: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.15.2"];
/// The oldest that Godot's own builds run on.
pub const GLIBC: [u32; 2] = [2, 28];
/// The oldest that runs on Apple silicon. Left alone, Zig asks for a much newer one.
const MACOS: &str = "11.0";
/// Godot signs the library when it exports a game, which adds to a header that Zig leaves no room in.
/// Without an install name, the library would carry the path that it was built at.
const MACOS_LINKING: &str = r#"target.'cfg(target_os = "macos")'.rustflags = [
    "-Clink-arg=-Wl,-headerpad_max_install_names",
    "-Clink-arg=-Wl,-install_name,@rpath/libenemy_ai.dylib",
]"#;

pub struct Toolchain {
    environment: python::Environment,
}

impl Toolchain {
    /// Fetches whatever is missing to build for these platforms.
    pub fn set_up(platforms: &[Platform]) -> Result<Self> {
        for platform in platforms {
            platform
                .arch
                .parts()
                .into_iter()
                .try_for_each(|arch| rust::add_target(Platform { arch, ..*platform }))?;
        }
        Ok(Self { environment: python::Environment::with(&PACKAGES)? })
    }

    /// Stands for `cargo build` or `cargo test`, with these platforms as its targets.
    pub fn cargo(&self, subcommand: &str, platforms: &[Platform]) -> Command {
        let mut command = process::in_workspace(self.environment.program("cargo-zigbuild"));
        command.args([subcommand, "--config", MACOS_LINKING]).env("MACOSX_DEPLOYMENT_TARGET", MACOS);
        command.env("CARGO_ZIGBUILD_PYTHON_PATH", self.environment.program("python"));
        for platform in platforms {
            let glibc =
                if platform.os == Os::Linux { format!(".{}.{}", GLIBC[0], GLIBC[1]) } else { "".into() };
            command.arg(format!("--target={}{glibc}", platform.target()));
        }
        command
    }

    /// The licence of the start-up code that Zig links into a Windows library.
    pub fn mingw_licence(&self) -> Result<String> {
        let mut python = Command::new(self.environment.program("python"));
        let zig = process::output(python.args(["-c", "import ziglang; print(ziglang.__path__[0])"]))?;
        std::fs::read_to_string(Path::new(zig.trim()).join("lib/libc/mingw/COPYING"))
            .context("cannot find the licence of mingw-w64")
    }

    /// Builds the release library of each platform into a folder.
    pub fn build_libraries(&self, platforms: &[Platform], folder: &Path) -> Result<()> {
        let mut build = self.cargo("build", platforms);
        process::run(bindings::select_for_shipping(build.args(["--release", "--package=enemy-ai"]))?)?;
        platforms.iter().try_for_each(|platform| rust::copy_library(*platform, folder))
    }
}
