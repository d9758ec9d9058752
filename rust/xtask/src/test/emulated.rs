//! `cargo xtask emulate`: the Windows build under Wine, and the arm64 build under qemu.

use super::tally::{Tally, rust_tests};
use crate::cross::{self, Toolchain};
use crate::package::{self, Libraries};
use crate::platform::Platform;
use crate::{addon, files, process};
use anyhow::{Result, ensure};
use std::path::Path;
use std::process::Command;

struct Emulator {
    name: &'static str,
    platform: Platform,
    program: &'static str,
    how_to_get: &'static str,
}

const WINE: Emulator = Emulator {
    name: "windows",
    platform: Platform::WINDOWS,
    program: "wine",
    how_to_get: "On Debian and Ubuntu, get it with `apt install wine wine64`",
};
const QEMU: Emulator = Emulator {
    name: "arm64",
    platform: Platform::LINUX_ARM64,
    program: "qemu-aarch64",
    how_to_get: "On Debian and Ubuntu, get it with `apt install qemu-user libc6-arm64-cross`",
};

pub fn run(filter: &str) -> Result<()> {
    let emulators: Vec<_> =
        [WINE, QEMU].into_iter().filter(|emulator| emulator.name.contains(filter)).collect();
    ensure!(!emulators.is_empty(), "\"{filter}\" is neither {} nor {}", WINE.name, QEMU.name);
    emulators.iter().try_for_each(Emulator::require)?;
    let unpacked = tempfile::tempdir()?;
    files::unzip(&package::build(Libraries::AllPlatforms)?, unpacked.path())?;
    let (toolchain, mut tally) = (Toolchain::set_up(&Platform::SHIPPED)?, Tally::default());
    for emulator in emulators {
        println!("== {}", emulator.name);
        let loaded = emulator.load(&toolchain, &unpacked.path().join(addon::FOLDER));
        tally.record(&format!("{}.load", emulator.name), loaded);
        tally.add(emulator.name, emulator.test_core(&toolchain));
    }
    tally.conclude(filter)
}

/// Where qemu finds the C library for arm64. The default is Debian's place.
fn arm64_root() -> std::ffi::OsString {
    std::env::var_os("QEMU_LD_PREFIX").unwrap_or("/usr/aarch64-linux-gnu".into())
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

    fn set_environment(&self, toolchain: &Toolchain, command: &mut Command) {
        if self.name == QEMU.name {
            command.env("QEMU_LD_PREFIX", arm64_root());
            return;
        }
        command.env("WINEPREFIX", files::cache().join("wine")).env("WINEDEBUG", "-all");
        // A new prefix would offer to download .NET and a browser, and add entries to the desktop's menu.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
        // The loader's `bcryptprimitives.dll` is there. A Wine that has its own looks no further.
        command.env("WINEPATH", toolchain.output(self.platform, "debug"));
    }

    fn load(&self, toolchain: &Toolchain, addon: &Path) -> Result<()> {
        process::run(toolchain.cargo("build", &[self.platform]).arg("--package=loader"))?;
        let loader = if self.name == WINE.name { "loader.exe" } else { "loader" };
        let library = self.platform.library();
        let manifest = std::fs::read_to_string(addon.join(addon::MANIFEST))?;
        let mut command = Command::new(self.program);
        self.set_environment(toolchain, &mut command);
        command.arg(toolchain.output(self.platform, "debug").join(loader));
        command.arg(addon.join("bin").join(&library)).arg(package::entry_symbol(&manifest)?);
        // Like Godot, it resolves every import at once.
        process::run(command.env("LD_BIND_NOW", "1"))?;
        println!("loaded {library}");
        Ok(())
    }

    fn test_core(&self, toolchain: &Toolchain) -> Result<Tally> {
        let mut command = toolchain.cargo("test", &[self.platform]);
        self.set_environment(toolchain, &mut command);
        let target = cross::target(self.platform).replace('-', "_").to_uppercase();
        command.env(format!("CARGO_TARGET_{target}_RUNNER"), self.program);
        command.args(["--package=enemy-ai-core", "--tests", "--no-fail-fast"]);
        let tally = rust_tests(command)?;
        ensure!(tally.passed > 0, "no test passed");
        Ok(tally)
    }
}
