//! `cargo xtask bench`: measurements in the real engine, with the packaged library.

mod characters;
mod flee;
mod flying;
mod growth;
mod horde;
mod instanced;
mod levels;
mod peers;
mod pictures;
mod tactics;
mod trials;

use crate::addon::{self, Flavour};
use crate::project::Project;
use crate::test::EngineLog;
use crate::{engine, files, package, process};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::path::PathBuf;
use std::time::Duration;

const START: &str = "<!-- figures -->\n";
const END: &str = "<!-- /figures -->";

struct Report {
    markdown: String,
    picture: Option<String>,
}

struct Bench {
    godot: PathBuf,
    project: Project,
}

/// "horde" runs "instanced" and "nodes".
pub fn run(name: &str, into_docs: bool) -> Result<()> {
    if name == "horde" {
        return run("instanced", into_docs).and_then(|()| run("nodes", into_docs));
    }
    let (measure, page): (fn(&Bench) -> Result<Report>, _) = match name {
        "characters" => (characters::measure, "docs/characters.md"),
        "flee" => (flee::measure, "docs/fleeing.md"),
        "flying" => (flying::measure, "docs/flying.md"),
        "growth" => (growth::measure, "docs/crowds.md"),
        "instanced" => (instanced::measure, "docs/hordes.md"),
        "tactics" => (tactics::measure, "docs/tactics.md"),
        "nodes" => (horde::measure, "docs/performance.md"),
        "levels" => (levels::measure, "docs/changing-levels.md"),
        _ => bail!(
            "there is no benchmark \"{name}\". Choose characters, flee, flying, growth, horde, instanced, levels, nodes or tactics"
        ),
    };
    let report = measure(&Bench::set_up(name)?)?;
    println!("{}", report.markdown);
    let picture = if into_docs { files::root().join("docs/images") } else { files::target().join("bench") }
        .join(format!("{}.svg", name.replace("nodes", "horde")));
    if let Some(drawing) = report.picture {
        files::write(&picture, drawing)?;
        println!("The picture is {}", picture.display());
    }
    if into_docs {
        let page = files::root().join(page);
        let text = std::fs::read_to_string(&page)?;
        let (before, after) = text
            .split_once(START)
            .and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)))
            .context("the page has no place for figures")?;
        files::write(&page, [before, START, &report.markdown, END, after].concat())?;
    }
    Ok(())
}

impl Bench {
    fn set_up(name: &str) -> Result<Self> {
        let godot = engine::find_or_fetch()?;
        let project = Project::scratch(&format!("bench-{name}"), &["project.godot", "bench"])?;
        files::unzip(&package::build(package::Libraries::ThisSystem)?, &project.folder)?;
        files::write(
            &project.folder.join("override.cfg"),
            "[physics]\njolt_physics_3d/limits/max_bodies=16384\n",
        )?;
        Ok(Self { godot, project })
    }

    /// The packaged library does not count its memory, so those figures come from last runs that are not timed.
    fn counting<R>(&self, runs: impl FnOnce() -> Result<R>) -> Result<R> {
        Flavour::Counting.build_into(&self.project.folder.join(addon::FOLDER))?;
        runs()
    }

    /// The results that a script prints.
    fn run(&self, script: &str, arguments: &[&str]) -> Result<Vec<Value>> {
        let mut command = self.project.headless(&self.godot, script);
        command.args(arguments);
        let (mut results, mut log) = (Vec::new(), EngineLog::default());
        let succeeded = process::stream(command, Duration::from_secs(300), |line| {
            log.read(line);
            results.extend(line.strip_prefix("result ").map(serde_json::from_str));
        })?;
        log.verdict()?;
        ensure!(succeeded && !results.is_empty(), "{script} {arguments:?} did not finish");
        Ok(results.into_iter().collect::<Result<_, _>>()?)
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).or(values.last()).copied().unwrap_or(f64::NAN)
}

fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut text = format!("| {} |\n|{}\n", header.join(" | "), "---|".repeat(header.len()));
    text.extend(rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))));
    text
}

/// A row of the table of targets.
fn target(what: &str, wanted: &str, measured: String, met: bool) -> Vec<String> {
    vec![what.into(), wanted.into(), measured, if met { "yes" } else { "**no**" }.into()]
}

fn at_most(what: &str, most: f64, value: f64) -> Vec<String> {
    target(what, &format!("at most {most}"), format!("{value:.2}"), value <= most)
}

fn at_least(what: &str, least: f64, value: f64) -> Vec<String> {
    target(what, &format!("at least {least}"), format!("{value:.2}"), value >= least)
}

const TARGET_HEADER: [&str; 4] = ["", "target", "measured", "met"];
