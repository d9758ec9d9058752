//! The cost of a tick beside its cost with an earlier package, on the same machine in the same minutes.

use super::report::{Figure, Report, target};
use super::runner::{Bench, number, quantile};
use super::{instanced, nodes, saving};
use anyhow::Result;

const ROUNDS: usize = 5;
const NODES: [(&str, nodes::Scenario); 4] = [
    ("1,000 in navmesh mode", ("navmesh", 1000, "small")),
    ("5,000 in navmesh mode", ("navmesh", 5000, "small")),
    ("1,000 in physics mode", ("physics", 1000, "small")),
    ("500 against 500", ("battle", 1000, "small")),
];

pub(super) fn measure(earlier: &Bench, now: &Bench) -> Result<Report> {
    let (benches, mut figures) = ([earlier, now], Vec::new());
    for scenario in instanced::SCENARIOS {
        let title = format!("members: {}", instanced::title(scenario));
        figures.push(compare(&title, 1.1, |side| instanced::median_tick(benches[side], scenario))?);
    }
    for (title, scenario) in NODES {
        let tick = |side: usize| Ok(number(&nodes::run(benches[side], scenario)?["median"]));
        figures.push(compare(&format!("nodes: {title}"), 1.0, tick)?);
    }
    for method in ["save_world", "load_world"] {
        let time = |side: usize| Ok(number(&saving::run(benches[side], method)?["time"]));
        figures.push(compare(&format!("50,000 members: {method}"), 1.0, time)?);
    }
    let note = "Each is the median time now, over that of the earlier package, in their middle rounds.\n";
    Ok(Report { details: vec![note.into()], ..Report::of(figures) })
}

/// `tick` times side 0, the earlier one, or side 1. They take turns to go first, so that a machine
/// that is growing busier favours neither.
fn compare(title: &str, most: f64, mut tick: impl FnMut(usize) -> Result<f64>) -> Result<Figure> {
    eprintln!("Timing {title}");
    let mut times = [Vec::new(), Vec::new()];
    for side in (0..ROUNDS).flat_map(|round| [round % 2, 1 - round % 2]) {
        times[side].push(tick(side)?);
    }
    let [earlier, now] = times.map(|times| quantile(times, 0.5));
    let measured = format!("{now:.2} ms / {earlier:.2} ms = {:.2}", now / earlier);
    Ok(target(title, &format!("at most {most}"), measured, now / earlier <= most))
}

#[test]
fn the_two_libraries_take_turns_and_one_slow_round_does_not_count() {
    let mut order = Vec::new();
    let figure = compare("it", 1.1, |side| {
        order.push(side);
        Ok(if order.len() == 1 { 99.0 } else { [2.0, 3.0][side] })
    });
    let printed = Report::of([figure.unwrap()]).for_terminal();
    assert!(printed.contains("| it | at most 1.1 | 3.00 ms / 2.00 ms = 1.50 | **no** |"), "{printed}");
    assert_eq!(order[..6], [0, 1, 1, 0, 0, 1]);
}
