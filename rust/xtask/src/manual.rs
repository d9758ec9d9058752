//! The parts of the manual that are made from the product: the class reference and the pictures.

use crate::addon::{self, Flavour};
use crate::engine_log::run_cleanly;
use crate::project::Project;
use crate::{engine, files};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

/// In hundredths of a second. The frames are four ticks apart.
const FRAME_TIME: u16 = 7;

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
    let mut command = project.command(&godot);
    command.args(["--fixed-fps", "60", "--resolution", "1280x720", "--audio-driver", "Dummy"]);
    command.args(["--script", "res://tools/pictures.gd", "--"]).arg(&taken);
    run_cleanly(command).context("cannot take the pictures. Without a screen, run this under xvfb-run")?;
    for picture in files::list(&taken)?.iter().filter(|file| !file.starts_with("frames")) {
        files::copy(&taken.join(picture), &images.join(picture))?;
    }
    animate(&taken.join("frames"), &images.join("demo.gif"))
}

fn animate(frames: &Path, gif: &Path) -> Result<()> {
    let mut encoder = None;
    for file in files::list(frames)? {
        let mut reader = png::Decoder::new(BufReader::new(File::open(frames.join(file))?)).read_info()?;
        let mut pixels = vec![0; reader.output_buffer_size().context("a frame is too large")?];
        let picture = reader.next_frame(&mut pixels)?;
        let (width, height) = (picture.width as u16, picture.height as u16);
        let rgb: Vec<u8> =
            pixels.chunks(picture.color_type.samples()).flat_map(|pixel| pixel[..3].to_vec()).collect();
        let encoder = match &mut encoder {
            Some(encoder) => encoder,
            None => {
                let encoder = encoder.insert(gif::Encoder::new(File::create(gif)?, width, height, &[])?);
                encoder.set_repeat(gif::Repeat::Infinite)?;
                encoder
            }
        };
        encoder.write_frame(&gif::Frame {
            delay: FRAME_TIME,
            ..gif::Frame::from_rgb_speed(width, height, &rgb, 10)
        })?;
    }
    encoder.map(drop).context("there are no frames")
}
