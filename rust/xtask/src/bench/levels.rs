//! What a level that changes, and one made of many small regions, cost a horde.

use super::nodes::side_by_side;
use super::report::{Report, at_most, without_target};
use super::runner::{Bench, number};
use anyhow::Result;

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let scenarios = [
        ("navmesh", "large"),
        ("navmesh", "restless"),
        ("floor", "large"),
        ("floor", "restless"),
        ("navmesh", "tiles"),
        ("navmesh", "grid"),
    ];
    let results = side_by_side(bench, &scenarios.map(|(kind, field)| (kind, 1000, field)))?;
    let growth = |first: usize, name: &str| number(&results[first + 1][name]) / number(&results[first][name]);
    let rows = [
        at_most(
            "a moving lift and a switched link: p99 of a tick over that of the still map",
            1.5,
            growth(0, "p99"),
        ),
        without_target("the same with no enemies, only setting positions", growth(2, "p99")),
        at_most("chasers that stall on the changing map", 0.0, number(&results[1]["stalled"])),
        at_most("a `GridMap`: the median tick over that of one baked region", 1.3, growth(4, "median")),
    ];
    Ok(Report::of(rows))
}
