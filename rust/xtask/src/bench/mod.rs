//! `cargo xtask bench`: measurements in the real engine, with the packaged library.

mod against;
mod characters;
mod flat;
mod flee;
mod flying;
mod growth;
mod instanced;
mod levels;
mod nodes;
mod peers;
mod report;
mod runner;
mod saving;
mod scale;
mod side;
mod svg;
mod tactics;
mod trials;
mod web;

use crate::files;
use anyhow::{Context, Result, bail};
use report::Report;
use runner::Bench;
use std::path::Path;

const START: &str = "<!-- figures -->\n";
const END: &str = "<!-- /figures -->";

/// "horde" runs "instanced" and "nodes".
pub fn run(name: &str, into_docs: bool) -> Result<()> {
    if name == "horde" {
        return run("instanced", into_docs).and_then(|()| run("nodes", into_docs));
    }
    let (measure, page): (fn(&Bench) -> Result<Report>, _) = match name {
        "2d" => (flat::measure, "docs/2d.md"),
        "behaviour" => (scale::measure_behaviour, "docs/behaviour.md"),
        "characters" => (characters::measure, "docs/characters.md"),
        "drawing" => (scale::measure_drawing, "docs/horde-drawing.md"),
        "combat" => (scale::measure_combat, "docs/attacks.md"),
        "weapons" => (scale::measure_weapons, "docs/weapons.md"),
        "scale" => (scale::measure, "docs/scale.md"),
        "flee" => (flee::measure, "docs/fleeing.md"),
        "flying" => (flying::measure, "docs/flying.md"),
        "growth" => (growth::measure, "docs/crowds.md"),
        "instanced" => (instanced::measure, "docs/hordes.md"),
        "platformers" => (side::measure, "docs/platformers.md"),
        "saving" => (saving::measure, "docs/saving.md"),
        "tactics" => (tactics::measure, "docs/tactics.md"),
        "web" => (web::measure, "docs/platforms.md"),
        "nodes" => (nodes::measure, "docs/performance.md"),
        "levels" => (levels::measure, "docs/changing-levels.md"),
        _ => bail!(
            "there is no benchmark \"{name}\". Choose 2d, behaviour, characters, combat, drawing, flee, flying, growth, horde, instanced, levels, nodes, platformers, saving, scale, tactics, weapons or web"
        ),
    };
    let report = measure(&Bench::set_up(name)?)?;
    println!("{}", report.for_terminal());
    let picture = if into_docs { files::root().join("docs/images") } else { files::target().join("bench") }
        .join(format!("{}.svg", name.replace("nodes", "horde")));
    if let Some(drawing) = &report.picture {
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
        files::write(&page, [before, START, &report.for_manual(), END, after].concat())?;
    }
    Ok(())
}

/// Compares the costs of hordes and of nodes with those of an earlier package.
pub fn against(zip: &Path) -> Result<()> {
    // It is unpacked first, since the new package may be written to the same path.
    let earlier = Bench::with_package("earlier", zip)?;
    println!("{}", against::measure(&earlier, &Bench::set_up("now")?)?.for_terminal());
    Ok(())
}
