//! How well fliers find their way through generated levels, and what they cost.

use super::nodes;
use super::report::{Report, at_least, at_most};
use super::runner::{Bench, number};
use anyhow::Result;

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let (chases, vast) = (bench.trial("flying", "chase", 200)?, bench.trial("flying", "vast", 3)?);
    let ticks = nodes::side_by_side(bench, &[("flying", 1000, "small"), ("navmesh", 1000, "small")])?;
    let rows = [
        at_least(
            "200 chases through windows, shafts and mazes: share that arrive",
            0.99,
            chases.mean("arrived"),
        ),
        at_most(
            "ticks in which a flier is in a wall, on the worst map",
            0.0,
            chases.quantile("clipped", 1.0),
        ),
        at_most("mean length of a flight over the shortest", 1.3, chases.mean("detour")),
        at_most(
            "1,000 flying chasers: times the tick of 1,000 on the navmesh",
            2.0,
            number(&ticks[0]["median"]) / number(&ticks[1]["median"]),
        ),
        at_most(
            "200 fliers in a level of 1 km: p99 of a tick over the median",
            3.0,
            vast.quantile("p99", 0.5),
        ),
        at_most("the slowest of their 1,200 ticks over the median", 3.0, vast.quantile("slowest", 0.5)),
    ];
    Ok(Report::of(rows))
}
