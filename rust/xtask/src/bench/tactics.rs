//! How well soldiers and companions do on generated maps, and what they cost.

use super::report::{Report, at_least, at_most, table};
use super::runner::Bench;
use super::trials::Trials;
use anyhow::Result;
use serde_json::json;

const FIGHTS_OF_A_KIND: u32 = 50;

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let trial = |name, count| bench.trial("tactics", name, count);
    let (lone, escort) = (trial("lone", 40)?, trial("escort", 10)?);
    let fights = bench.long_trial("tactics", "fight", 24 * FIGHTS_OF_A_KIND)?;
    let (by_kind, worst) = wins_by_kind(&fights);
    let rows = [
        at_least("a soldier against a standing target: share of the time hidden", 0.5, lone.mean("hidden")),
        at_most(
            "its longest wait between two hits, in seconds, on the median map",
            5.0,
            lone.quantile("longest_gap", 0.5),
        ),
        at_most("the same on the worst map", 5.0, lone.quantile("longest_gap", 1.0)),
        at_least(
            "four with cover and a squad against four without: share of fights won",
            0.8,
            fights.mean("won"),
        ),
        at_least("the same, in the worst of 24 kinds of fight", 0.8, worst),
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
    let details = vec![format!("Fights won, of {FIGHTS_OF_A_KIND} for each cell:\n\n{by_kind}")];
    Ok(Report { details, ..Report::of(rows) })
}

/// A table, and its least share.
fn wins_by_kind(fights: &Trials) -> (String, f64) {
    let (mut rows, mut worst) = (Vec::new(), 1.0_f64);
    for yard in ["walls", "houses"] {
        for (shots, magazine) in [("instant", 0), ("instant", 9), ("flying", 0), ("flying", 9)] {
            let of_kind = |hits| json!({"yard": yard, "shots": shots, "magazine": magazine, "hits": hits});
            let won = [3, 10, 25].map(|hits| fights.with(&of_kind(hits)).mean("won"));
            worst = won.into_iter().fold(worst, f64::min);
            let kind = [yard, shots, if magazine > 0 { "yes" } else { "no" }].map(String::from);
            rows.push([kind, won.map(|share| format!("{:.0}%", share * 100.0))].concat());
        }
    }
    (table(&["yard", "shots", "magazine", "3 hits kill", "10 hits", "25 hits"], rows), worst)
}
