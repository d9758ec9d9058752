//! Exports a project for the web.

use crate::engine_log::run_cleanly;
use crate::platform::Platform;
use crate::project::Project;
use crate::{addon, cross, engine, files, package};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

const TEMPLATE_SETTING: &str = "GODOT4_WEB_TEMPLATE";
const TEMPLATE: &str = "web_dlink_nothreads_release.zip";

pub struct Exporter {
    godot: PathBuf,
    template: PathBuf,
}

impl Exporter {
    /// The error says what is missing.
    pub fn find(godot: &Path) -> Result<Self> {
        let template = match std::env::var_os(TEMPLATE_SETTING).filter(|path| !path.is_empty()) {
            Some(named) => std::path::absolute(named)?,
            None => engine::installed_templates(godot)?.join(TEMPLATE),
        };
        ensure!(
            template.is_file(),
            "Godot's export template for the web is missing: there is no {}. Install the templates from the \
             editor, or set {TEMPLATE_SETTING} to one with extensions and no threads",
            template.display()
        );
        cross::web::require_tools()?;
        Ok(Self { godot: godot.into(), template })
    }

    /// The project needs a library for its editor. Returns the folder, whose page is `index.html`.
    pub fn export(&self, project: &Project, name: &str) -> Result<PathBuf> {
        let addon = project.folder.join(addon::FOLDER);
        package::build_library(Platform::WEB, &addon.join("bin"))?;
        package::list_libraries(&addon)?;
        let options = format!(
            "custom_template/release={:?}\nvram_texture_compression/for_desktop=false\n",
            self.template
        );
        let folder = files::target().join("browser").join(name);
        let command =
            project.export(&self.godot, ("Web", &options), "release", &folder.join("index.html"))?;
        run_cleanly(command).context("cannot export for the web")?;
        Ok(folder)
    }
}
