//! What rigged characters cost, with and without `lod_distance`.

use super::report::{Report, at_most, table};
use super::runner::{Bench, number};
use anyhow::Result;

/// A glTF file to use in place of the benchmark's own plain figure.
const MODEL_VARIABLE: &str = "ENEMY_AI_MODEL";
const KINDS: [(&str, &str); 3] =
    [("capsules", "capsules"), ("full", "rigged, `lod_distance` 0"), ("lod", "rigged, `lod_distance` 15")];
const ROUNDS: usize = 3;

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let model = std::env::var(MODEL_VARIABLE).unwrap_or_default();
    let mut rounds = KINDS.map(|_| Vec::new());
    for (index, kind) in KINDS.iter().enumerate().cycle().take(KINDS.len() * ROUNDS) {
        rounds[index].push(number(&bench.run("res://bench/characters.gd", &[kind.0, &model])?[0]["mean"]));
    }
    let times = rounds.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    let rows = KINDS.iter().zip(times).map(|(kind, time)| vec![kind.1.into(), format!("{time:.1}")]);
    let figure = at_most("a frame with `lod_distance` 15 over one with 0", 0.33, times[2] / times[1]);
    Ok(Report { details: vec![table(&["500 enemies", "a frame, in ms"], rows)], ..Report::of([figure]) })
}
