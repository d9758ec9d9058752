//! Builds the libraries, and packs the addon.

use crate::{files, notices, process};
use anyhow::{Context, Result, ensure};
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::io::Write;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "addons/enemy_ai";
pub const MANIFEST: &str = "enemy_ai.gdextension";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    Development,
    /// What a user's editor loads: optimised, with F1 help.
    Editor,
    /// What an exported game loads, debug or not: optimised, without help.
    Release,
}

impl Flavour {
    /// Where the manifest expects this library, inside the addon.
    pub fn place(self) -> String {
        let tag = if matches!(self, Self::Release) { "template" } else { "editor" };
        let arch = if ARCH == "aarch64" { "arm64" } else { ARCH };
        format!("bin/{DLL_PREFIX}enemy_ai.{OS}.{tag}.{arch}{DLL_SUFFIX}")
    }

    pub fn build_into(self, addon: &Path) -> Result<()> {
        let flags: &[&str] = match self {
            Self::Development => &[],
            Self::Editor => &["--profile", "editor"],
            Self::Release => &["--release", "--no-default-features"],
        };
        let build = ["build", "--package", "enemy-ai", "--message-format=json-render-diagnostics"];
        let messages = process::output(process::cargo().args(build).args(flags))?;
        let artifacts =
            messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let ours = artifacts.filter(|message| message["target"]["name"] == "enemy_ai");
        let mut names = ours.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
        let library =
            names.find_map(|name| name.as_str().filter(|name| name.ends_with(DLL_SUFFIX)).map(PathBuf::from));
        files::copy(&library.context("cargo built no library")?, &addon.join(self.place()))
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
        Flavour::Editor.build_into(&staged)?;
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
        let built = [Flavour::Editor.place(), Flavour::Release.place()];
        let packaged =
            without_missing_libraries(&manifest, |library| built.iter().any(|built| built == library));
        assert_eq!(packaged.matches("\"bin/").count(), 2);
        assert!(packaged.contains("entry_symbol"));
    }
}
