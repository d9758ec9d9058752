//! `cargo xtask package`: the zip that users get.

mod inspect;
mod inspect_web;
mod manifest;
mod notices;

use crate::addon::{FOLDER, Flavour, MANIFEST};
use crate::platform::Platform;
use crate::{cross, files};
use anyhow::{Context, Result, bail, ensure};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub enum Libraries<'a> {
    ThisSystem(Flavour),
    /// With more from a folder, such as those for phones.
    AllPlatforms(Option<&'a Path>),
    /// They were built elsewhere.
    Folder(&'a Path),
}

/// Returns the zip.
pub fn build(libraries: Libraries) -> Result<PathBuf> {
    // The folder of libraries may be the one that was staged last time, so that is replaced last.
    let (fresh, staged) = (files::target().join("dist/staging"), files::target().join("dist/staged"));
    stage(libraries, &fresh)?;
    files::empty_folder(&staged)?;
    std::fs::remove_dir(&staged)?;
    std::fs::rename(fresh, &staged)?;

    let zip = files::target().join(format!("dist/enemy_ai-{}.zip", env!("CARGO_PKG_VERSION")));
    write_zip(&staged, &zip)?;
    let faults = faults_of(&zip)?;
    if matches!(libraries, Libraries::AllPlatforms(_)) && !faults.is_empty() {
        std::fs::remove_file(zip)?;
        bail!("the libraries are not fit to ship:\n{}", faults.join("\n"));
    }
    faults.iter().for_each(|fault| eprintln!("note: {fault}"));
    if !faults.is_empty() {
        eprintln!("note: for a zip that runs everywhere, use `cargo xtask package --all-platforms`");
    }
    Ok(zip)
}

/// Builds one platform's library into a folder, and returns it if it is fit to ship.
pub fn build_library(platform: Platform, folder: &Path) -> Result<PathBuf> {
    cross::build_library(platform, folder)?;
    let library = folder.join(platform.library());
    let faults = inspect::faults(&std::fs::read(&library)?, platform, &entry_symbol()?);
    if !faults.is_empty() {
        std::fs::remove_file(library)?;
        bail!("{} is not fit to ship: it {}", platform.library(), faults.join(", and it "));
    }
    Ok(library)
}

pub fn entry_symbol() -> Result<String> {
    let manifest = std::fs::read_to_string(files::root().join("godot-project").join(FOLDER).join(MANIFEST))?;
    manifest::entry_symbol(&manifest).map(String::from)
}

fn stage(libraries: Libraries, addon: &Path) -> Result<()> {
    let (source, bin) = (files::root().join("godot-project").join(FOLDER), addon.join("bin"));
    files::empty_folder(addon)?;
    for file in files::list(&source)?.iter().filter(|file| !file.starts_with("bin")) {
        files::copy(&source.join(file), &addon.join(file))?;
    }
    let mut other_licences = Vec::new();
    match libraries {
        Libraries::ThisSystem(flavour) => {
            let place = bin.join(Platform::host()?.library());
            files::copy(&flavour.build()?, &place)?;
        }
        Libraries::AllPlatforms(more) => {
            more.map_or(Ok(()), |folder| copy_libraries(folder, &bin))?;
            cross::build_library(Platform::WEB, &bin)?;
            let toolchain = cross::Toolchain::set_up(&Platform::DESKTOPS)?;
            toolchain.build_libraries(&Platform::DESKTOPS, &bin)?;
            let title = "The start-up code of mingw-w64, in the Windows library, https://www.mingw-w64.org";
            other_licences.push((title, toolchain.mingw_licence()?));
        }
        Libraries::Folder(folder) => copy_libraries(folder, &bin)?,
    }
    list_libraries(addon)?;
    files::copy(&files::root().join("LICENSE"), &addon.join("LICENSE"))?;
    files::write(&addon.join("THIRD_PARTY_NOTICES.txt"), notices::compose(&other_licences)?)
}

/// Makes an addon's manifest name exactly the libraries that it has.
pub fn list_libraries(addon: &Path) -> Result<()> {
    let names: Vec<_> =
        files::list(&addon.join("bin"))?.iter().map(|file| file.display().to_string()).collect();
    let manifest = std::fs::read_to_string(addon.join(MANIFEST))?;
    files::write(&addon.join(MANIFEST), manifest::with_libraries(&manifest, &names)?)
}

fn copy_libraries(folder: &Path, bin: &Path) -> Result<()> {
    let found = files::list(folder)?;
    ensure!(!found.is_empty(), "there is no library in {}", folder.display());
    found.iter().try_for_each(|file| files::copy(&folder.join(file), &bin.join(file)))
}

fn write_zip(addon: &Path, path: &Path) -> Result<()> {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(path)?);
    for file in files::list(addon)? {
        let name = format!("{FOLDER}/{}", file.to_string_lossy().replace('\\', "/"));
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(&std::fs::read(addon.join(file))?)?;
    }
    Ok(zip.finish().map(drop)?)
}

/// What would keep a library that the zip's manifest names from loading on some player's machine.
fn faults_of(zip: &Path) -> Result<Vec<String>> {
    let unpacked = tempfile::tempdir()?;
    files::unzip(zip, unpacked.path())?;
    let addon = unpacked.path().join(FOLDER);
    let manifest = std::fs::read_to_string(addon.join(MANIFEST))?;
    let mut faults = Vec::new();
    for name in manifest::libraries(&manifest) {
        let (platform, _) =
            Platform::of_library(name).with_context(|| format!("{name} is for no platform"))?;
        let found = match std::fs::read(addon.join("bin").join(name)) {
            Ok(library) => inspect::faults(&library, platform, manifest::entry_symbol(&manifest)?),
            Err(_) => vec!["is not in the zip".into()],
        };
        faults.extend(found.iter().map(|fault| format!("{name} {fault}")));
    }
    Ok(faults)
}
