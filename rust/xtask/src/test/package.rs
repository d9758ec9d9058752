//! What a new user does: an empty project, the zip, and in the end an export.

use super::tally::{Tally, run_in_engine};
use crate::engine_log::run_cleanly;
use crate::platform::{Os, Platform};
use crate::project::Project;
use crate::{addon, engine, files};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Godot refuses to export for macOS without that texture format.
const GAME_SETTINGS: &str = r#"config_version=5
[application]
config/name="Game"
run/main_scene="res://tests/export/game.tscn"
[rendering]
textures/vram_compression/import_etc2_astc=true
"#;
/// A Mac signs the game ad hoc, which needs no account.
const EXPORT_OPTIONS: &str = r#"application/bundle_identifier="test.game"
application/modify_resources=false
debug/export_console_wrapper=0
codesign/codesign=1
codesign/entitlements/disable_library_validation=true
"#;

pub(super) fn run(godot: &Path, zip: &Path, tally: &mut Tally) -> Result<()> {
    let project = Project::scratch(
        "package",
        &["tests/run.gd", "tests/support", "tests/setup/first_use_test.gd", "tests/export"],
    )?;
    files::write(&project.folder.join("project.godot"), "config_version=5\n")?;
    tally.record("package.layout", check_layout(zip));
    files::unzip(zip, &project.folder)?;
    tally.add("package", run_in_engine("package", project.headless(godot, "res://tests/run.gd")));
    files::write(&project.folder.join("project.godot"), GAME_SETTINGS)?;
    for kind in ["debug", "release"] {
        let played = export(&project, godot, kind).and_then(|game| {
            let mut command = Command::new(game);
            command.args(["--headless", "--no-header", "--fixed-fps", "60"]);
            run_in_engine("export", command)
        });
        tally.add("export", played);
    }
    Ok(())
}

fn check_layout(zip: &Path) -> Result<()> {
    let unpacked = tempfile::tempdir()?;
    files::unzip(zip, unpacked.path())?;
    let folder = unpacked.path().join(addon::FOLDER);
    for file in files::list(unpacked.path())? {
        ensure!(file.starts_with(addon::FOLDER), "{} is outside the addon's folder", file.display());
        let text = std::fs::read_to_string(unpacked.path().join(&file)).unwrap_or_default();
        for path in text.split("\"res://").skip(1).filter_map(|rest| rest.split('"').next()) {
            // Godot makes its own import cache.
            let is_found = path.starts_with(".godot/") || unpacked.path().join(path).exists();
            ensure!(is_found, "{} refers to {path}, which is not in the zip", file.display());
        }
    }
    let manifest = std::fs::read_to_string(folder.join(addon::MANIFEST))?;
    let listed =
        manifest.lines().filter_map(|line| line.split('"').nth(1)).filter(|value| value.contains('/'));
    for file in listed.chain(["LICENSE", "README.md"]) {
        ensure!(folder.join(file).exists(), "{file} is not in the zip");
    }
    let notices = std::fs::read_to_string(folder.join("THIRD_PARTY_NOTICES.txt"))?;
    ensure!(
        ["godot-core", "glam", "Permission is hereby granted"].iter().all(|part| notices.contains(part)),
        "the notices are incomplete"
    );
    Ok(())
}

/// Returns the game's executable.
fn export(project: &Project, godot: &Path, kind: &str) -> Result<PathBuf> {
    let host = Platform::host()?;
    let (platform, architecture, output, inside) = match host.os {
        Os::Windows => ("Windows Desktop", host.arch.tag(), "game.exe", None),
        Os::Mac => ("macOS", "universal", "game.app", Some("Contents/MacOS/Game")),
        _ => ("Linux", host.arch.tag(), "game", None),
    };
    if host.os == Os::Mac {
        // The only template is universal, and warns of a library that serves one processor.
        let path = project.folder.join(addon::FOLDER).join(addon::MANIFEST);
        let key = format!("\nmacos.{}.single =", host.arch.tag());
        files::write(&path, std::fs::read_to_string(&path)?.replace(&key, "\nmacos.single ="))?;
    }
    let template = engine::template_of(godot, kind)?.unwrap_or_default();
    let options = format!(
        "custom_template/{kind}={template:?}\nbinary_format/architecture=\"{architecture}\"\n{EXPORT_OPTIONS}"
    );
    let folder = files::target().join("exports").join(kind);
    let command = project.export(godot, (platform, &options), kind, &folder.join(output))?;
    run_cleanly(command).context("cannot export. If templates are missing, install them from the editor")?;
    Ok(inside.iter().fold(folder.join(output), |bundle, path| bundle.join(path)))
}
