//! A Godot project that is ready to run.

use crate::addon::{self, Flavour};
use crate::files;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Project {
    pub folder: PathBuf,
}

impl Project {
    /// The project in the repository, with a fresh development build.
    pub fn checkout() -> Result<Self> {
        Self::checkout_with(Flavour::Development)
    }

    pub fn checkout_with(flavour: Flavour) -> Result<Self> {
        let folder = files::root().join("godot-project");
        flavour.build_into(&folder.join(addon::FOLDER))?;
        Self::at(folder)
    }

    /// A project under `target` that holds the given folders and files of the repository's.
    pub fn scratch(name: &str, parts: &[&str]) -> Result<Self> {
        let (source, folder) =
            (files::root().join("godot-project"), files::target().join("projects").join(name));
        files::empty_folder(&folder)?;
        for file in
            files::list(&source)?.iter().filter(|file| parts.iter().any(|part| file.starts_with(part)))
        {
            files::copy(&source.join(file), &folder.join(file))?;
        }
        Self::at(folder)
    }

    /// Without this list the classes are unknown until the editor has scanned the project.
    fn at(folder: PathBuf) -> Result<Self> {
        let list = folder.join(".godot/extension_list.cfg");
        if !list.exists() {
            files::write(&list, format!("res://{}/{}\n", addon::FOLDER, addon::MANIFEST))?;
        }
        Ok(Self { folder })
    }

    /// Gives it default settings, and a script for its editor to run. With `--script`, the editor
    /// would leak at its exit.
    pub fn set_editor_script(&self, script: &str) -> Result<()> {
        let settings = format!(
            "config_version=5\n[autoload]\nTask=\"{script}\"\n[editor]\nrun/main_run_args=\"--headless\"\n"
        );
        files::write(&self.folder.join("project.godot"), settings)
    }

    /// Makes its exported game run a `SceneTree` script, as `--script` would, which a template does not take.
    pub fn set_main_loop(&self, script: &str) -> Result<()> {
        files::write(
            &self.folder.join("empty.tscn"),
            "[gd_scene format=3]\n[node name=\"Empty\" type=\"Node\"]\n",
        )?;
        let main_loop = format!("class_name GameLoop\nextends \"{script}\"\n");
        files::write(&self.folder.join("game_loop.gd"), main_loop)?;
        let path = self.folder.join("project.godot");
        let settings =
            "[application]\nrun/main_scene=\"res://empty.tscn\"\nrun/main_loop_type=\"GameLoop\"\n";
        files::write(&path, std::fs::read_to_string(&path)? + settings)
    }

    pub fn command(&self, godot: &Path) -> Command {
        let mut command = Command::new(godot);
        // Otherwise RUST_BACKTRACE makes godot-rust's development build walk the stack at each call into a node.
        command.env("RUST_LIB_BACKTRACE", "0").arg("--path").arg(&self.folder);
        command
    }

    /// The editor without a window, and with settings of its own.
    pub fn editor(&self, godot: &Path) -> Command {
        let mut command = self.command(godot);
        command.args(["--headless", "--no-header", "--editor"]);
        for variable in ["XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, self.folder.join(".godot").join(variable));
        }
        command
    }

    /// `platform` and `options` are as in `export_presets.cfg`, and `kind` is "debug" or "release". The folder of
    /// `game` is emptied first.
    pub fn export(
        &self,
        godot: &Path,
        (platform, options): (&str, &str),
        kind: &str,
        game: &Path,
    ) -> Result<Command> {
        let preset = format!(
            "[preset.0]\nname=\"game\"\nplatform=\"{platform}\"\nrunnable=true\nexport_path=\"\"\nexport_filter=\"all_resources\"\n\
             include_filter=\"\"\nexclude_filter=\"\"\n[preset.0.options]\n{options}"
        );
        files::write(&self.folder.join("export_presets.cfg"), preset)?;
        game.parent().map_or(Ok(()), files::empty_folder)?;
        let mut command = self.editor(godot);
        command.arg(format!("--export-{kind}")).arg("game").arg(game);
        Ok(command)
    }

    /// Runs a `SceneTree` script without a window, as fast as it will go.
    pub fn headless(&self, godot: &Path, script: &str) -> Command {
        let mut command = self.command(godot);
        command.args(["--headless", "--no-header", "--fixed-fps", "60", "--script", script, "--"]);
        command
    }
}
