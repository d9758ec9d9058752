//! `cargo xtask emulate`: the Windows build under Wine, and the arm64 build under qemu.

use super::physics::{JOLT, test_command};
use super::tally::{Tally, run_in_engine, rust_tests};
use crate::cross::{self, Toolchain};
use crate::platform::Platform;
use crate::project::Project;
use crate::{addon, files, package, process};
use anyhow::{Result, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A shipped library does not count its memory, and a template cannot compile the editor's scripts.
const LEFT_OUT: &str = "-flying.memory,-endurance.memory,-scripting.every_script_outside";

struct Emulator {
    name: &'static str,
    platform: Platform,
    program: &'static str,
    how_to_get: &'static str,
    engine_setting: &'static str,
}

const WINE: Emulator = Emulator {
    name: "windows",
    platform: Platform::WINDOWS,
    program: "wine",
    how_to_get: "On Debian and Ubuntu, get it with `apt install wine wine64`",
    engine_setting: "GODOT4_WINDOWS_BIN",
};
const QEMU: Emulator = Emulator {
    name: "arm64",
    platform: Platform::LINUX_ARM64,
    program: "qemu-aarch64",
    how_to_get: "On Debian and Ubuntu, get it with `apt install qemu-user libc6-arm64-cross`",
    engine_setting: "GODOT4_ARM64_BIN",
};

/// `filter` picks the systems.
pub fn run(filter: &str, tests: &str) -> Result<()> {
    let emulators: Vec<_> =
        [WINE, QEMU].into_iter().filter(|emulator| emulator.name.contains(filter)).collect();
    ensure!(!emulators.is_empty(), "\"{filter}\" is neither {} nor {}", WINE.name, QEMU.name);
    emulators.iter().try_for_each(Emulator::require)?;
    let mut tally = Tally::default();
    for emulator in emulators {
        println!("== {}", emulator.name);
        let toolchain = Toolchain::set_up(&[emulator.platform])?;
        let project = Project::scratch(emulator.name, &[""])?;
        let library =
            package::build_library(emulator.platform, &project.folder.join(addon::FOLDER).join("bin"))?;
        tally.record(&format!("{}.load", emulator.name), emulator.load(&toolchain, &library));
        if "core".contains(tests) {
            tally.add(emulator.name, emulator.test_core(&toolchain));
        }
        match std::env::var_os(emulator.engine_setting) {
            Some(godot) => {
                tally.add(emulator.name, emulator.test_in_engine(&project, Path::new(&godot), tests))
            }
            None => println!(
                "The engine tests are not run. Set {} to a Godot for that system",
                emulator.engine_setting
            ),
        }
    }
    tally.conclude(tests)
}

/// Where qemu finds the C library for arm64. The default is Debian's place.
fn arm64_root() -> OsString {
    std::env::var_os("QEMU_LD_PREFIX").unwrap_or("/usr/aarch64-linux-gnu".into())
}

fn wine_prefix() -> PathBuf {
    files::cache().join("wine")
}

impl Emulator {
    fn require(&self) -> Result<()> {
        process::require(Command::new(self.program).arg("--version"), self.program, self.how_to_get)?;
        ensure!(
            self.name != QEMU.name || Path::new(&arm64_root()).join("lib/ld-linux-aarch64.so.1").exists(),
            "the C library for arm64 is missing. {}, or set QEMU_LD_PREFIX to its folder",
            self.how_to_get
        );
        Ok(())
    }

    fn environment(&self) -> Vec<(&'static str, OsString)> {
        if self.name == QEMU.name {
            return vec![("QEMU_LD_PREFIX", arm64_root())];
        }
        vec![
            ("WINEPREFIX", wine_prefix().into()),
            ("WINEDEBUG", "-all".into()),
            // A new prefix would offer to download .NET and a browser, and add entries to the desktop's menu.
            ("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=".into()),
        ]
    }

    fn load(&self, toolchain: &Toolchain, library: &Path) -> Result<()> {
        process::run(toolchain.cargo("build", &[self.platform]).arg("--package=loader"))?;
        (self.name == WINE.name).then(|| self.complete_wine()).transpose()?;
        let loader = if self.name == WINE.name { "loader.exe" } else { "loader" };
        let mut command = Command::new(self.program);
        command.envs(self.environment()).arg(cross::output(self.platform, "debug")?.join(loader));
        // Like Godot, it resolves every import at once.
        process::run(command.arg(library).arg(package::entry_symbol()?).env("LD_BIND_NOW", "1"))?;
        println!("loaded {}", self.platform.library());
        Ok(())
    }

    /// Godot looks for what a library needs only beside it and in the system's folder.
    fn complete_wine(&self) -> Result<()> {
        const MISSING: &str = "bcryptprimitives.dll";
        process::run(Command::new(self.program).envs(self.environment()).args(["cmd", "/c", "exit"]))?;
        let place = wine_prefix().join("drive_c/windows/system32").join(MISSING);
        if place.exists() {
            return Ok(());
        }
        files::copy(&cross::output(self.platform, "debug")?.join(MISSING), &place)
    }

    fn test_core(&self, toolchain: &Toolchain) -> Result<Tally> {
        let mut command = toolchain.cargo("test", &[self.platform]);
        command.envs(self.environment()).env(self.platform.cargo_variable("RUNNER"), self.program);
        command.args(["--package=enemy-ai-core", "--tests", "--no-fail-fast"]);
        let tally = rust_tests(command)?;
        ensure!(tally.passed > 0, "no test passed");
        Ok(tally)
    }

    fn test_in_engine(&self, project: &Project, godot: &Path, filter: &str) -> Result<Tally> {
        // A template complains if no editor has listed the project's classes.
        files::write(&project.folder.join(".godot/global_script_class_cache.cfg"), "list=[]\n")?;
        let native = test_command(project, godot, JOLT, &format!("{filter},{LEFT_OUT}"))?;
        let mut command = Command::new(self.program);
        command.arg(godot).args(native.get_args()).envs(self.environment());
        let drive = if self.name == WINE.name { "Z:" } else { "" };
        command.env("ENEMY_AI_ROOT", format!("{drive}{}", files::root().display()));
        run_in_engine(self.name, command)
    }
}
