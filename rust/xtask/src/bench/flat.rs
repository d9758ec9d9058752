//! What 2D costs, against scripts and against 3D.

use super::report::{Report, at_least, at_most, without_target};
use super::runner::{Bench, number};
use super::scale::{ROUNDS, middle, run, time};
use anyhow::{Result, ensure};

const SCENARIOS: [&str; 6] =
    ["chasers 1000 0", "chasers 1000 1", "sprites 50000", "models 50000", "tiles 512 5000", "chasers 1000 2"];

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let round = |_| SCENARIOS.iter().map(|it| run(bench, "res://bench/flat/run.gd", it)).collect();
    let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<Vec<_>>>>()?;
    let [brains, scripts, sprites, models, tiles, floor] =
        std::array::from_fn(|index| middle(&rounds, |round| time(&round[index], 0.5)));
    let closing = |index: usize| middle(&rounds, |round| number(&round[index]["closing_speed"]));
    ensure!(closing(0) > closing(1) * 0.8, "the brains come closer more slowly than the scripts");
    let slowest = middle(&rounds, |round| time(&round[4], 1.0) / time(&round[4], 0.5));
    let figures = [
        at_least("1,000 `EnemyFSM2D` chasers: times as fast as tuned GDScript", 8.0, scripts / brains),
        without_target("the same chasers: a tick over the floor, which only sets positions", brains / floor),
        at_most(
            "50,000 animated sprites, all in view: times the tick of 50,000 in 3D",
            1.3,
            sprites / models,
        ),
        at_most(
            "a tile changes each second on a map of 512 by 512, with 5,000 members: the slowest tick over the median",
            3.0,
            slowest,
        ),
    ];
    let first = middle(&rounds, |round| number(&round[4]["first"]));
    let details = format!(
        "A tick took {brains:.1} ms for the chasers, {sprites:.1} ms for the sprites and {tiles:.1} ms on the \
         tile map. Reading that map and making its navmesh took {first:.0} ms, once.\n"
    );
    Ok(Report { details: vec![details], ..Report::of(figures) })
}
