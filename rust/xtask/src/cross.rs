//! Builds for other systems. Zig is the linker, since it carries what each system's C library exports.

use crate::platform::{Arch, Os, Platform};
use crate::{bindings, files, process, python};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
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
    target_folder: PathBuf,
}

impl Toolchain {
    /// Fetches whatever is missing to build for these platforms.
    pub fn set_up(platforms: &[Platform]) -> Result<Self> {
        for target in platforms.iter().flat_map(|platform| rust_targets(*platform)) {
            add_rust_target(&target)?;
        }
        let metadata =
            process::output(process::cargo().args(["metadata", "--format-version=1", "--no-deps"]))?;
        let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
        let target_folder = metadata["target_directory"].as_str().context("cargo named no target folder")?;
        Ok(Self { environment: python::Environment::with(&PACKAGES)?, target_folder: target_folder.into() })
    }

    /// Stands for `cargo build` or `cargo test`, with these platforms as its targets.
    pub fn cargo(&self, subcommand: &str, platforms: &[Platform]) -> Command {
        let mut command = process::in_workspace(self.environment.program("cargo-zigbuild"));
        command.args([subcommand, "--config", MACOS_LINKING]).env("MACOSX_DEPLOYMENT_TARGET", MACOS);
        command.env("CARGO_ZIGBUILD_PYTHON_PATH", self.environment.program("python"));
        for platform in platforms {
            let glibc =
                if platform.os == Os::Linux { format!(".{}.{}", GLIBC[0], GLIBC[1]) } else { "".into() };
            command.arg(format!("--target={}{glibc}", target(*platform)));
        }
        command
    }

    /// Where cargo puts what it builds. `profile` is "debug" or "release".
    pub fn output(&self, platform: Platform, profile: &str) -> PathBuf {
        self.target_folder.join(target(platform)).join(profile)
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
        process::run(bindings::select(build.args(["--release", "--package=enemy-ai"]), &[])?)?;
        platforms.iter().try_for_each(|platform| {
            let built = self.output(*platform, "release").join(platform.os.library_file("enemy_ai"));
            files::copy(&built, &folder.join(platform.library()))
        })
    }
}

pub fn target(platform: Platform) -> String {
    let arch = match platform.arch {
        Arch::X86_64 => "x86_64",
        Arch::Arm64 => "aarch64",
        Arch::Universal => "universal2",
    };
    let system = match platform.os {
        Os::Linux => "unknown-linux-gnu",
        Os::Windows => "pc-windows-gnu",
        Os::Mac => "apple-darwin",
    };
    format!("{arch}-{system}")
}

fn rust_targets(platform: Platform) -> Vec<String> {
    platform.arch.parts().into_iter().map(|arch| target(Platform { arch, ..platform })).collect()
}

fn add_rust_target(target: &str) -> Result<()> {
    let mut rustc = process::in_workspace(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let library = process::output(rustc.args(["--print=target-libdir", "--target", target]))?;
    if Path::new(library.trim()).exists() {
        return Ok(());
    }
    process::require(
        Command::new("rustup").arg("--version"),
        &format!("rustup, which adds Rust's standard library for {target},"),
        "Install Rust from https://rustup.rs, or add that target in the way that you installed Rust",
    )?;
    eprintln!("Adding Rust's standard library for {target}");
    let added = process::in_workspace("rustup").args(["target", "add", target]).output()?;
    if !added.status.success() {
        let complaints = String::from_utf8_lossy(&added.stderr);
        let reason = complaints.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or("it failed");
        bail!(
            "Rust's standard library for {target} is missing, and rustup cannot add it ({reason}). \
             Get `rustup target add {target}` to work, then try again"
        );
    }
    Ok(())
}
