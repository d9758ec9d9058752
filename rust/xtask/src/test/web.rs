//! `cargo xtask test web`: the demo and engine tests, exported and played in Chromium.

use super::tally::{Tally, count_in_log};
use crate::files;
use crate::project::Project;
use crate::web::{Browser, Exporter, Server};
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::path::Path;

/// Each is a new start of the browser. After the web's own tests come those that give bad
/// input, since a panic ends a game there, and those whose work is otherwise done on threads.
const VISITS: [&str; 3] = [
    "web_demo.,web_first_visit.",
    "web_second_visit.",
    "monkey.,limits.,save_file.a_damaged,released.,planned_flee.,ground.,platform_mishaps.,many_ledges.",
];

pub(super) struct Check {
    exporter: Exporter,
    browser: Browser,
}

impl Check {
    /// The error says what is missing.
    pub fn find(godot: &Path) -> Result<Self> {
        Ok(Self { exporter: Exporter::find(godot)?, browser: Browser::find()? })
    }

    pub fn run(&self, filter: &str) -> Result<Tally> {
        Project::checkout()?;
        let project = Project::scratch("web-tests", &[""])?;
        project.set_main_loop("res://tests/run.gd")?;
        let folder = self.exporter.export(&project, "tests")?;
        let (server, mut tally) = (Server::start(&folder, 0)?, Tally::default());
        let pictures = files::target().join("browser/pictures");
        let visits = if filter.is_empty() { VISITS.into() } else { vec![filter] };
        for tests in visits {
            let counted = count_in_log("web", |on_line| {
                self.browser.play((&server, &folder), &[tests], |line| {
                    match line.strip_prefix("picture ").map(|picture| keep(picture, &pictures)) {
                        Some(kept) => on_line(&kept.unwrap_or_else(|error| format!("ERROR: {error:#}"))),
                        None => on_line(line),
                    }
                })
            });
            tally.add("web", Ok(counted));
        }
        Ok(tally)
    }
}

/// A test has printed a picture's name, and its file in Base64.
fn keep(picture: &str, folder: &Path) -> Result<String> {
    let (name, data) = picture.split_once(' ').context("a picture has no name")?;
    let path = folder.join(name).with_extension("png");
    files::write(&path, BASE64_STANDARD.decode(data)?)?;
    Ok(format!("took {}", path.display()))
}
