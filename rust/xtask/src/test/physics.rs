//! The physics engines that the engine tests run on.

use crate::files;
use crate::project::Project;
use anyhow::Result;
use std::path::Path;
use std::process::Command;

/// A name, and its lines of the `[physics]` settings.
pub type Physics = (&'static str, &'static str);

pub const JOLT: Physics = ("jolt", "3d/physics_engine=\"Jolt Physics\"");
pub const GODOT_PHYSICS: Physics = ("godot-physics", "3d/physics_engine=\"GodotPhysics3D\"");
pub const THREADED: Physics =
    ("threaded", "3d/physics_engine=\"Jolt Physics\"\n3d/run_on_separate_thread=true");

pub fn test_command(project: &Project, godot: &Path, physics: Physics, filter: &str) -> Result<Command> {
    files::write(&project.folder.join("override.cfg"), format!("[physics]\n{}\n", physics.1))?;
    let mut command = project.headless(godot, "res://tests/run.gd");
    command.arg(filter).env("ENEMY_AI_ROOT", files::root());
    Ok(command)
}
