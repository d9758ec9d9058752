//! What a level that changes, and one made of many small regions, cost a horde.

use super::horde::side_by_side;
use super::{Bench, Report, TARGET_HEADER, at_most, number, table};
use anyhow::Result;

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let scenarios = [("navmesh", "large"), ("changing", "large"), ("navmesh", "tiles"), ("navmesh", "grid")];
    let results = side_by_side(bench, &scenarios.map(|(kind, field)| (kind, 1000, field)))?;
    let figure = |index: usize, name: &str| number(&results[index][name]);
    let rows = [
        at_most(
            "a moving lift and a switched link: p99 over that of the still map",
            1.5,
            figure(1, "p99") / figure(0, "p99"),
        ),
        at_most("chasers that stall there", 0.0, figure(1, "stalled")),
        at_most(
            "a `GridMap`: the median over that of one baked region",
            1.3,
            figure(3, "median") / figure(2, "median"),
        ),
    ];
    Ok(Report { markdown: table(&TARGET_HEADER, rows), picture: None })
}
