//! Godot from Debian's own packages, unpacked into a private folder.
//!
//! Stable releases of Debian lag behind, so the engine comes from testing together with the C
//! library that it needs. The system's packages are not touched, and root is not needed.

use crate::{files, process};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PACKAGES: [&str; 10] = [
    "godot",
    "godot-template-debug",
    "godot-template-release",
    "patchelf",
    "libgl1",
    "libglx-mesa0",
    "libegl1",
    "libegl-mesa0",
    "libgl1-mesa-dri",
    "mesa-vulkan-drivers",
];

pub fn is_this_system() -> bool {
    std::fs::read_to_string("/etc/os-release")
        .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// It is written last, so its presence means that the fetch finished.
pub fn launcher(folder: &Path) -> PathBuf {
    folder.join("godot")
}

/// `kind` is "debug" or "release".
pub fn template(folder: &Path, kind: &str) -> PathBuf {
    folder.join(format!("root/usr/bin/godot-template-{kind}"))
}

pub fn fetch(folder: &Path) -> Result<PathBuf> {
    eprintln!("Fetching Godot from Debian {SUITE} (about 220 MB) into {}", folder.display());
    files::empty_folder(folder)?;
    let (work, root) = (folder.join("apt"), folder.join("root"));
    download(&work)?;
    eprintln!("Unpacking");
    let archives = work.join("cache/archives");
    for package in
        files::list(&archives)?.iter().filter(|file| file.extension().is_some_and(|kind| kind == "deb"))
    {
        process::run(Command::new("dpkg-deb").arg("--extract").arg(archives.join(package)).arg(&root))?;
    }
    std::fs::remove_dir_all(work)?;
    let libraries = root.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    bind_to_own_libraries(&root, &libraries)?;

    // The system's Vulkan drivers were built against the system's libraries.
    let (drivers, engine) = (root.join("usr/share/vulkan/icd.d"), root.join("usr/bin/godot"));
    let quoted = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
    let script = format!(
        "#!/bin/sh\nexport VK_DRIVER_FILES=${{VK_DRIVER_FILES:-{}}}\nexec {} \"$@\"\n",
        quoted(&drivers),
        quoted(&engine)
    );
    files::write(&launcher(folder), script)?;
    process::run(Command::new("chmod").arg("+x").arg(launcher(folder)))?;
    Ok(launcher(folder))
}

/// With an empty package database, apt fetches every dependency.
fn download(work: &Path) -> Result<()> {
    let sources = process::output(Command::new("apt-get").args([
        "indextargets",
        "--no-release-info",
        "--format",
        "$(REPO_URI)",
    ]))?;
    let is_main_archive =
        |uri: &&str| uri.trim_end_matches('/').ends_with("/debian") || uri.ends_with("debian.list/");
    let mirror = sources.lines().find(is_main_archive).context("apt's sources name no Debian mirror")?;
    files::write(&work.join("sources.list"), format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n"))?;
    files::write(&work.join("status"), "")?;
    for folder in ["lists/partial", "cache/archives/partial"] {
        std::fs::create_dir_all(work.join(folder))?;
    }
    let apt = || {
        let mut apt = Command::new("apt-get");
        let places = [
            ("Etc::sourcelist", "sources.list"),
            ("State::lists", "lists"),
            ("State::status", "status"),
            ("Cache", "cache"),
        ];
        for (option, place) in places {
            apt.arg("-o").arg(format!("Dir::{option}={}", work.join(place).display()));
        }
        apt.args(["-o", "Dir::Etc::sourceparts=-"]).stdout(std::io::stderr());
        apt
    };
    process::run(apt().arg("update"))?;
    process::run(
        apt().args(["install", "--yes", "--no-install-recommends", "--download-only"]).args(PACKAGES),
    )
}

/// Starting the engine through the loader would do as well, but the editor would then take the
/// loader for its own executable, and fail to start a game.
fn bind_to_own_libraries(root: &Path, libraries: &Path) -> Result<()> {
    let all = files::list(libraries)?;
    let named = |prefix: &'static str| {
        all.iter()
            .filter(move |file| file.to_string_lossy().starts_with(prefix))
            .map(|file| libraries.join(file))
    };
    let loader = named("ld-linux").next().context("the packages hold no loader")?;
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(libraries).arg(root.join("usr/bin/patchelf"));
        command
    };
    let search_path = format!("{0}:{0}/pulseaudio", libraries.display());
    for program in ["godot", "godot-template-debug", "godot-template-release"] {
        let options = ["--force-rpath", "--set-rpath", &search_path];
        process::run(
            patchelf()
                .arg("--set-interpreter")
                .arg(&loader)
                .args(options)
                .arg(root.join("usr/bin").join(program)),
        )?;
    }
    // A search path of their own would hide the engine's.
    for library in named("libpulse").chain(named("libLLVM.so")).filter(|library| !library.is_symlink()) {
        process::run(patchelf().arg("--remove-rpath").arg(library))?;
    }
    Ok(())
}
