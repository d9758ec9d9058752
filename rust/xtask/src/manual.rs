//! The parts of the manual that are made from the product: the class reference and the pictures.

use crate::addon::{self, Flavour};
use crate::animation::{self, Picture};
use crate::engine_log::run_cleanly;
use crate::project::Project;
use crate::{engine, files};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

/// In bytes. Every reader of the README downloads it.
const ANIMATION_LIMIT: usize = 3_000_000;

fn reference_folder() -> PathBuf {
    files::root().join("docs/reference")
}

fn make_reference(godot: &Path, into: &Path) -> Result<()> {
    let project = Project::scratch("reference", &["addons", "tools/help.gd", "tools/reference.gd"])?;
    project.set_editor_script("res://tools/reference.gd")?;
    files::empty_folder(into)?;
    let mut command = project.editor(godot);
    command.arg("--").arg(into);
    run_cleanly(command)
}

pub fn write_reference() -> Result<()> {
    Project::checkout()?;
    make_reference(&engine::find_or_fetch()?, &reference_folder())
}

pub fn check_reference(godot: &Path) -> Result<()> {
    let fresh = files::target().join("reference");
    make_reference(godot, &fresh)?;
    for page in files::list(&fresh)?.into_iter().chain(files::list(&reference_folder())?) {
        let read = |folder: &Path| std::fs::read_to_string(folder.join(&page)).ok();
        ensure!(
            read(&fresh) == read(&reference_folder()),
            "docs/reference/{} is outdated. Run `cargo xtask docs`",
            page.display()
        );
    }
    Ok(())
}

pub fn take_pictures() -> Result<()> {
    let (godot, project) = (engine::find_or_fetch()?, Project::scratch("pictures", &[""])?);
    Flavour::Release.build_into(&project.folder.join(addon::FOLDER))?;
    let (taken, images) = (project.folder.join(".godot/pictures"), files::root().join("docs/images"));
    files::empty_folder(&taken.join("frames"))?;
    for script in ["res://tools/pictures.gd", "res://tools/attack_pictures.gd"] {
        let mut command = project.command(&godot);
        command.args(["--fixed-fps", "60", "--resolution", "1280x720", "--audio-driver", "Dummy"]);
        command.args(["--script", script, "--"]).arg(&taken);
        run_cleanly(command)
            .context("cannot take the pictures. Without a screen, run this under xvfb-run")?;
    }
    for picture in files::list(&taken)?.iter().filter(|file| !file.starts_with("frames")) {
        files::copy(&taken.join(picture), &images.join(picture))?;
    }
    animate(&taken.join("frames"), &images.join("demo.gif"))
}

fn animate(frames: &Path, gif: &Path) -> Result<()> {
    let pictures: Vec<_> =
        files::list(frames)?.iter().map(|file| Picture::read(&frames.join(file))).collect::<Result<_>>()?;
    files::write(gif, animation::encode(&pictures, ANIMATION_LIMIT)?)
}

#[test]
fn the_animation_in_the_readme_is_within_its_limit() {
    let size = std::fs::read(files::root().join("docs/images/demo.gif")).unwrap().len();
    assert!(size < ANIMATION_LIMIT, "it has {size} bytes");
}
