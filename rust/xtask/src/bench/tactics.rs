//! How well soldiers and companions do on generated maps, and what they cost.

use super::report::{Report, at_least, at_most};
use super::runner::Bench;
use anyhow::Result;

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let trial = |name, count| bench.trial("tactics", name, count);
    let (lone, escort) = (trial("lone", 40)?, trial("escort", 10)?);
    let rows = [
        at_least("a soldier against a standing target: share of the time hidden", 0.5, lone.mean("hidden")),
        at_most(
            "its longest wait between two hits, in seconds, on the median map",
            5.0,
            lone.quantile("longest_gap", 0.5),
        ),
        at_most("the same on the worst map", 5.0, lone.quantile("longest_gap", 1.0)),
        at_least(
            "four with cover and a squad against four without: share of 200 fights won",
            0.8,
            trial("fight", 200)?.mean("won"),
        ),
        at_least(
            "a target behind a wall: share of 100 maps on which it is hit within 20 s",
            0.9,
            trial("flush", 100)?.mean("flushed"),
        ),
        at_least("a companion: share of the time within twice `follow_distance`", 0.9, escort.mean("near")),
        at_most(
            "times that a companion held up its leader, on the worst map",
            0.0,
            escort.quantile("trapped", 1.0),
        ),
        at_most(
            "200 soldiers: times the tick of 200 plain riflemen",
            2.0,
            trial("crowd", 10)?.odd_over_even("tick"),
        ),
    ];
    Ok(Report::of(rows))
}
