//! The systems that Godot can load a library on, and what each one's library is called.

use anyhow::{Result, bail};
use std::env::consts::{ARCH, OS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Os {
    Linux,
    Windows,
    Mac,
    Web,
    Android,
    Ios,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arch {
    X86_64,
    Arm64,
    /// Both in one file, as macOS has it.
    Universal,
    Wasm32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platform {
    pub os: Os,
    pub arch: Arch,
}

impl Os {
    const ALL: [Self; 6] = [Self::Linux, Self::Windows, Self::Mac, Self::Web, Self::Android, Self::Ios];

    pub fn tag(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Windows => "windows",
            Self::Mac => "macos",
            Self::Web => "web",
            Self::Android => "android",
            Self::Ios => "ios",
        }
    }

    /// The file of a library with this name.
    pub fn library_file(self, name: &str) -> String {
        match self {
            Self::Linux | Self::Android => format!("lib{name}.so"),
            Self::Windows => format!("{name}.dll"),
            Self::Mac | Self::Ios => format!("lib{name}.dylib"),
            Self::Web => format!("{name}.wasm"),
        }
    }
}

impl Arch {
    /// The processors that it serves.
    pub fn parts(self) -> Vec<Self> {
        if self == Self::Universal { vec![Self::X86_64, Self::Arm64] } else { vec![self] }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Arm64 => "arm64",
            Self::Universal => "universal",
            Self::Wasm32 => "wasm32",
        }
    }
}

impl Platform {
    pub const LINUX_X86_64: Self = Self { os: Os::Linux, arch: Arch::X86_64 };
    pub const LINUX_ARM64: Self = Self { os: Os::Linux, arch: Arch::Arm64 };
    pub const WINDOWS: Self = Self { os: Os::Windows, arch: Arch::X86_64 };
    pub const MACOS: Self = Self { os: Os::Mac, arch: Arch::Universal };
    pub const WEB: Self = Self { os: Os::Web, arch: Arch::Wasm32 };
    pub const ANDROID: Self = Self { os: Os::Android, arch: Arch::Arm64 };
    pub const IOS: Self = Self { os: Os::Ios, arch: Arch::Arm64 };
    pub const DESKTOPS: [Self; 4] = [Self::LINUX_X86_64, Self::LINUX_ARM64, Self::WINDOWS, Self::MACOS];
    /// What the addon's manifest lists, and `package --all-platforms` builds.
    pub const SHIPPED: [Self; 5] =
        [Self::LINUX_X86_64, Self::LINUX_ARM64, Self::WINDOWS, Self::MACOS, Self::WEB];

    pub fn host() -> Result<Self> {
        let os = Os::ALL.into_iter().find(|os| os.tag() == OS);
        match (os, ARCH) {
            (Some(os), "x86_64") => Ok(Self { os, arch: Arch::X86_64 }),
            (Some(os), "aarch64") => Ok(Self { os, arch: Arch::Arm64 }),
            _ => bail!("the addon cannot be built for {OS} on {ARCH}"),
        }
    }

    /// Rust's name for it. A universal one is only known to cargo-zigbuild.
    pub fn target(self) -> String {
        let arch = match self.arch {
            Arch::X86_64 => "x86_64",
            Arch::Arm64 => "aarch64",
            Arch::Universal => "universal2",
            Arch::Wasm32 => "wasm32",
        };
        let system = match self.os {
            Os::Linux => "unknown-linux-gnu",
            Os::Windows => "pc-windows-gnu",
            Os::Mac => "apple-darwin",
            Os::Web => "unknown-emscripten",
            Os::Android => "linux-android",
            Os::Ios => "apple-ios",
        };
        format!("{arch}-{system}")
    }

    /// The variable that gives cargo a setting for it, such as `LINKER`.
    pub fn cargo_variable(self, setting: &str) -> String {
        format!("CARGO_TARGET_{}_{setting}", self.target().replace('-', "_").to_uppercase())
    }

    /// The name of its library in the addon's `bin` folder.
    pub fn library(self) -> String {
        self.os.library_file(&format!("enemy_ai.{}.{}", self.os.tag(), self.arch.tag()))
    }

    /// The platform of a library, and its key in the manifest.
    pub fn of_library(file: &str) -> Option<(Self, String)> {
        let [_, os, arch, _] = &file.split('.').collect::<Vec<_>>()[..] else { return None };
        let os = Os::ALL.into_iter().find(|known| known.tag() == *os)?;
        let arch = [Arch::X86_64, Arch::Arm64, Arch::Universal, Arch::Wasm32]
            .into_iter()
            .find(|known| known.tag() == *arch)?;
        let key = match (os, arch) {
            (Os::Mac, Arch::Universal) => "macos".into(),
            // An engine with threads shares its memory, and cannot load it.
            (Os::Web, Arch::Wasm32) => "web.nothreads.wasm32".into(),
            (Os::Web, _) | (_, Arch::Universal | Arch::Wasm32) => return None,
            _ => format!("{}.{}", os.tag(), arch.tag()),
        };
        let platform = Self { os, arch };
        // An engine that is built with double precision must not be offered it.
        (file == platform.library()).then_some((platform, key + ".single"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_known_by_its_name() {
        let key = |file| Platform::of_library(file).map(|library| library.1);
        assert_eq!(key("enemy_ai.windows.x86_64.dll").unwrap(), "windows.x86_64.single");
        assert_eq!(key("libenemy_ai.macos.universal.dylib").unwrap(), "macos.single");
        assert_eq!(key("libenemy_ai.macos.arm64.dylib").unwrap(), "macos.arm64.single");
        assert_eq!(key("enemy_ai.web.wasm32.wasm").unwrap(), "web.nothreads.wasm32.single");
        assert_eq!(key("libenemy_ai.android.arm64.so").unwrap(), "android.arm64.single");
        assert_eq!(key("libenemy_ai.ios.arm64.dylib").unwrap(), "ios.arm64.single");
        for wrong in [
            "notes.txt",
            "libenemy_ai.linux.editor.x86_64.so",
            "libenemy_ai.linux.x86_64.dll",
            "enemy_ai.web.arm64.wasm",
            "libenemy_ai.linux.universal.so",
        ] {
            assert_eq!(key(wrong), None, "{wrong}");
        }
    }
}
