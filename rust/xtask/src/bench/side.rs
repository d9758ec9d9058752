//! What a side view costs.

use super::report::{Report, at_most};
use super::runner::{Bench, number};
use super::scale::{ROUNDS, middle, run, time};
use anyhow::{Result, ensure};

const SCENARIOS: [&str; 3] = ["chasers 500 1", "chasers 500 0", "level 1000 200 500"];

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let round = |_| SCENARIOS.iter().map(|it| run(bench, "res://bench/flat/side.gd", it)).collect();
    let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<Vec<_>>>>()?;
    let [brains, bodies, level] =
        std::array::from_fn(|index| middle(&rounds, |round| time(&round[index], 0.5)));
    ensure!(
        middle(&rounds, |round| number(&round[0]["closing_speed"])) > 2.0,
        "the chasers hardly come closer"
    );
    let figures = [
        at_most(
            "500 chasers: times the tick of 500 bodies that only call `move_and_slide()`",
            1.5,
            brains / bodies,
        ),
        at_most(
            "a level of 1,000 by 200 tiles, with 500 chasers: the seconds until it is ready",
            1.0,
            middle(&rounds, |round| number(&round[2]["first"])) / 1000.0,
        ),
        at_most(
            "the same, from the first tick on, and with a tile changed each second: the slowest tick over the median",
            3.0,
            middle(&rounds, |round| time(&round[2], 1.0) / time(&round[2], 0.5)),
        ),
    ];
    let details =
        format!("A tick took {brains:.1} ms for the chasers, and {level:.1} ms on the large level.\n");
    Ok(Report { details: vec![details], ..Report::of(figures) })
}
