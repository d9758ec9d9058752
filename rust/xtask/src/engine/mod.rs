//! Finds a Godot that can load the addon, or fetches one.

mod debian;
mod official;

use crate::files;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Matches the bindings' `api-4-5` and the manifest's `compatibility_minimum`.
const OLDEST_MINOR: u32 = 5;

pub fn find_or_fetch() -> Result<PathBuf> {
    if let Some(named) = std::env::var_os("GODOT4_BIN").filter(|path| !path.is_empty()).map(PathBuf::from) {
        check(&named).context("GODOT4_BIN is not usable. Point it at Godot's executable, or unset it")?;
        return Ok(named);
    }
    let (debian, official) = (files::cache().join("godot-debian"), official_folder());
    let release = official::Release::for_this_machine();
    let cached = debian::template(&debian, "release")
        .exists()
        .then(|| debian::launcher(&debian))
        .into_iter()
        .chain(release.iter().map(|release| release.executable_in(&official)));
    let mut known = ["godot4", "godot", "Godot"].map(PathBuf::from).into_iter().chain(cached);
    if let Some(found) = known.find(|godot| check(godot).is_ok()) {
        return Ok(found);
    }
    let fetched = if debian::is_this_system() {
        debian::fetch(&debian)
    } else {
        release?.fetch(official::RELEASES, &official)
    };
    let fetched = fetched.and_then(|godot| check(&godot).map(|()| godot));
    fetched.with_context(|| {
        format!("cannot fetch Godot. Install 4.{OLDEST_MINOR} or later, and set GODOT4_BIN to it")
    })
}

fn official_folder() -> PathBuf {
    files::cache().join("godot-official")
}

/// The export template for an engine that we fetched. Any other engine uses those that are installed.
pub fn template_of(godot: &Path, kind: &str) -> Result<Option<PathBuf>> {
    if godot.starts_with(official_folder()) {
        let release = official::Release::for_this_machine()?;
        return release.fetch_template(official::RELEASES, &official_folder(), kind).map(Some);
    }
    Ok(godot.parent().map(|folder| debian::template(folder, kind)).filter(|template| template.exists()))
}

/// Where the editor installs the export templates of its version.
pub fn installed_templates(godot: &Path) -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let home = std::env::home_dir().unwrap_or_default();
    let data = match std::env::consts::OS {
        "windows" => variable("APPDATA").unwrap_or(home).join("Godot"),
        "macos" => home.join("Library/Application Support/Godot"),
        _ => variable("XDG_DATA_HOME").unwrap_or(home.join(".local/share")).join("godot"),
    };
    Ok(data.join("export_templates").join(template_version(&version(godot)?)))
}

/// The numbers and the status, and the flavour of a build for C#.
fn template_version(version_output: &str) -> String {
    let parts: Vec<_> = version_output.trim().lines().last().unwrap_or_default().split('.').collect();
    let numbers = parts.iter().take_while(|part| part.parse::<u32>().is_ok()).count();
    let count = numbers + 1 + usize::from(parts.get(numbers + 1) == Some(&"mono"));
    parts[..count.min(parts.len())].join(".")
}

fn version(godot: &Path) -> Result<String> {
    let output = Command::new(godot).args(["--headless", "--version"]).output();
    let output = output.with_context(|| format!("cannot start {}", godot.display()))?;
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn check(godot: &Path) -> Result<()> {
    let version = version(godot)?;
    ensure!(
        is_supported(&version),
        "{} is version \"{}\", not 4.{OLDEST_MINOR} or a later 4",
        godot.display(),
        version.trim()
    );
    Ok(())
}

fn is_supported(version_output: &str) -> bool {
    let minor = |line: &str| line.trim().strip_prefix("4.")?.split('.').next()?.parse::<u32>().ok();
    version_output.lines().filter_map(minor).any(|minor| minor >= OLDEST_MINOR)
}

#[test]
fn only_a_recent_godot_4_is_accepted() {
    for good in ["4.5.stable.official.876b29033\n", "a warning\n4.6.3.stable.debian", "4.10.dev1"] {
        assert!(is_supported(good), "{good}");
    }
    for bad in ["3.6.stable", "4.4.1.stable", "5.0.stable", ""] {
        assert!(!is_supported(bad), "{bad}");
    }
}

#[test]
fn templates_are_filed_under_the_version_without_its_build() {
    assert_eq!(template_version("4.5.stable.official.876b29033\n"), "4.5.stable");
    assert_eq!(template_version("a warning\n4.6.3.stable.debian"), "4.6.3.stable");
    assert_eq!(template_version("4.7.beta2.mono.official.1a2b"), "4.7.beta2.mono");
}
