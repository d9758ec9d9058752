//! Where things are, and copying them about.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn root() -> PathBuf {
    let manifest = env::var_os("CARGO_MANIFEST_DIR").map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    manifest.ancestors().nth(2).unwrap_or(&manifest).into()
}

/// Our own output. Cargo's may be elsewhere.
pub fn target() -> PathBuf {
    root().join("target")
}

/// Downloads that outlive a checkout.
pub fn cache() -> PathBuf {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let base = variable("XDG_CACHE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| Some(variable("HOME")?.join(".cache")));
    base.unwrap_or_else(target).join("enemy-ai")
}

/// Every file below a folder, relative to it and sorted, but for Godot's own cache.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        if !entry.file_type()?.is_dir() {
            files.push(name);
        } else if name != Path::new(".godot") {
            files.extend(list(&entry.path())?.into_iter().map(|file| name.join(file)));
        }
    }
    files.sort();
    Ok(files)
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    make_room(path)?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    make_room(to)?;
    fs::copy(from, to)
        .map(drop)
        .with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

/// Overwriting a library in place would crash an editor that has it loaded.
fn make_room(path: &Path) -> Result<()> {
    if path.exists() {
        fs::remove_file(path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    Ok(path.parent().map_or(Ok(()), fs::create_dir_all)?)
}

pub fn empty_folder(path: &Path) -> Result<()> {
    if path.exists() {
        fs::remove_dir_all(path).with_context(|| format!("cannot clear {}", path.display()))?;
    }
    Ok(fs::create_dir_all(path)?)
}

pub fn unzip(archive: &Path, into: &Path) -> Result<()> {
    let extract = || anyhow::Ok(zip::ZipArchive::new(fs::File::open(archive)?)?.extract(into)?);
    extract().with_context(|| format!("cannot unpack {}", archive.display()))
}
