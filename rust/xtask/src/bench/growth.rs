//! Whether each kind of work grows with the head count as a plain chase does.

use super::nodes::side_by_side;
use super::report::{Report, at_most};
use super::runner::{Bench, number};
use anyhow::Result;

/// The first is the one that the others are held against.
const KINDS: [(&str, &str); 5] = [
    ("navmesh", ""),
    ("volleys", "volleys of projectiles"),
    ("targets", "a target for each"),
    ("alerts", "alerts"),
    ("planning", "planned fleeing"),
];
const COUNTS: [u32; 2] = [200, 2000];

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let grid = KINDS.iter().flat_map(|kind| COUNTS.map(|count| (kind.0, count, "small")));
    let scenarios: Vec<_> = grid.chain([("running", 500, "small"), ("planning", 500, "small")]).collect();
    let results = side_by_side(bench, &scenarios)?;
    // The mean counts the ticks of a volley too, which the median would leave out.
    let growth = |pair: usize| number(&results[pair * 2 + 1]["mean"]) / number(&results[pair * 2]["mean"]);
    let kinds = KINDS.iter().enumerate().skip(1);
    let rows = kinds.map(|(index, kind)| {
        at_most(&format!("{}: growth over that of a chase", kind.1), 1.2, growth(index) / growth(0))
    });
    let planning = at_most(
        "the tick of 500 planned fleers over that of 500 with `STRATEGY_AWAY`",
        5.0,
        growth(KINDS.len()),
    );
    Ok(Report::of(rows.chain([planning])))
}
