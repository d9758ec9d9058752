//! Builds the libraries, and packs the addon.

use crate::{bindings, files, notices, process};
use anyhow::{Context, Result, ensure};
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::io::Write;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "addons/enemy_ai";
pub const MANIFEST: &str = "enemy_ai.gdextension";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    /// With assertions and overflow checks. It also counts its memory.
    Development,
    /// What users get, for the editor and for exported games alike.
    Release,
    /// As fast as `Release`, and counts its memory.
    Counting,
}

/// Where the manifest expects this system's library, inside the addon.
pub fn library_place() -> String {
    let arch = if ARCH == "aarch64" { "arm64" } else { ARCH };
    format!("bin/{DLL_PREFIX}enemy_ai.{OS}.{arch}{DLL_SUFFIX}")
}

impl Flavour {
    pub fn build_into(self, addon: &Path) -> Result<()> {
        let (profile, features): (_, &[&str]) = match self {
            Self::Development => ("dev", &["count-memory"]),
            Self::Release => ("release", &[]),
            Self::Counting => ("counting", &["count-memory"]),
        };
        let mut build = process::cargo();
        build.args(["build", "--package", "enemy-ai", "--message-format=json-render-diagnostics"]);
        let messages = process::output(bindings::select(build.args(["--profile", profile]), features)?)?;
        let artifacts =
            messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let ours = artifacts.filter(|message| message["target"]["name"] == "enemy_ai");
        let mut names = ours.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
        let library =
            names.find_map(|name| name.as_str().filter(|name| name.ends_with(DLL_SUFFIX)).map(PathBuf::from));
        files::copy(&library.context("cargo built no library")?, &addon.join(library_place()))
    }
}

/// `libraries` is a folder of libraries that were built elsewhere. Without it, they are built here.
pub fn package(libraries: Option<&Path>) -> Result<PathBuf> {
    let (source, staged) =
        (files::root().join("godot-project").join(FOLDER), files::target().join("dist/staged"));
    files::empty_folder(&staged)?;
    for file in files::list(&source)?.iter().filter(|file| !file.starts_with("bin")) {
        files::copy(&source.join(file), &staged.join(file))?;
    }
    files::copy(&files::root().join("LICENSE"), &staged.join("LICENSE"))?;
    files::write(&staged.join("THIRD_PARTY_NOTICES.txt"), notices::compose()?)?;
    let manifest = std::fs::read_to_string(staged.join(MANIFEST))?;
    if let Some(folder) = libraries {
        for library in files::list(folder)? {
            let place = format!("bin/{}", library.display());
            ensure!(
                manifest.contains(&format!("\"{place}\"")),
                "the manifest has no place for {}",
                library.display()
            );
            files::copy(&folder.join(library), &staged.join(place))?;
        }
    } else {
        Flavour::Release.build_into(&staged)?;
    }
    files::write(
        &staged.join(MANIFEST),
        without_missing_libraries(&manifest, |library| staged.join(library).exists()),
    )?;

    let path = files::target().join(format!("dist/enemy_ai-{}.zip", env!("CARGO_PKG_VERSION")));
    let mut zip = zip::ZipWriter::new(std::fs::File::create(&path)?);
    for file in files::list(&staged)? {
        let name = format!("{FOLDER}/{}", file.to_string_lossy().replace('\\', "/"));
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(&std::fs::read(staged.join(file))?)?;
    }
    zip.finish()?;
    Ok(path)
}

fn without_missing_libraries(manifest: &str, exists: impl Fn(&str) -> bool) -> String {
    let is_kept =
        |line: &&str| line.split('"').nth(1).filter(|path| path.starts_with("bin/")).is_none_or(&exists);
    manifest.lines().filter(is_kept).flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packaged_manifest_lists_exactly_the_libraries_that_were_built() {
        let manifest =
            std::fs::read_to_string(files::root().join("godot-project").join(FOLDER).join(MANIFEST)).unwrap();
        let built = [library_place()];
        let packaged =
            without_missing_libraries(&manifest, |library| built.iter().any(|built| built == library));
        assert_eq!(packaged.matches("\"bin/").count(), 1);
        assert!(packaged.contains("entry_symbol"));
    }
}
