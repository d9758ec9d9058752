//! The cost of saving and of loading a large horde.

use super::report::{Report, at_most, without_target};
use super::runner::{Bench, number, quantile};
use anyhow::Result;
use serde_json::Value;

const ROUNDS: usize = 3;
/// Each load follows its save.
const METHODS: [&str; 4] = ["save_world", "load_world", "save_to_file", "load_from_file"];

pub(super) fn run(bench: &Bench, method: &str) -> Result<Value> {
    Ok(bench.run("res://bench/horde/saving.gd", &[method])?.remove(0))
}

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let (mut figures, mut size) = (Vec::new(), 0.0);
    for method in METHODS {
        let rounds = (0..ROUNDS).map(|_| run(bench, method)).collect::<Result<Vec<_>>>()?;
        let median = |key: &str| quantile(rounds.iter().map(|round| number(&round[key])).collect(), 0.5);
        figures.push(without_target(&format!("`{method}`: time, in ms"), median("time")));
        figures.push(at_most(&format!("`{method}`: extra memory, in MB"), 25.0, median("memory")));
        size = median("size");
    }
    figures.push(without_target("the file, in MB", size));
    Ok(Report::of(figures))
}
