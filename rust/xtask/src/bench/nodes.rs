//! The cost of a whole physics tick, beside scripts that do the same job.

use super::report::{Figure, Report, at_least, at_most, table};
use super::runner::{Bench, number};
use super::svg::{COLORS, dot, line, stroke, svg, text};
use anyhow::{Result, ensure};
use serde_json::Value;

const KINDS: [(&str, &str); 5] = [
    ("manual", "GDScript, as the manual teaches"),
    ("tuned", "GDScript, tuned"),
    ("physics", "`MOVEMENT_PHYSICS`"),
    ("navmesh", "`MOVEMENT_NAVMESH`"),
    ("floor", "the floor: only setting positions"),
];
const COUNTS: [u32; 4] = [100, 1000, 5000, 10_000];
/// Scenarios that a target rests on take turns this often, so that a noisy spell hits all alike.
const ROUNDS: usize = 5;
/// In metres a second. A packed crowd can barely move, but it must not drift away.
const LEAST_CLOSING_SPEED: f64 = 0.3;

/// The kind of enemy, how many, and the size of the field.
pub type Scenario = (&'static str, u32, &'static str);

pub(super) fn run(bench: &Bench, (kind, count, field): Scenario) -> Result<Value> {
    let result = bench.run("res://bench/horde/run.gd", &[kind, &count.to_string(), field])?.remove(0);
    eprintln!("{kind} {count} {field}: {:.2} ms", number(&result["median"]));
    let chases = ["physics", "navmesh", "battle", "flying"].contains(&kind);
    ensure!(
        !chases || number(&result["closing_speed"]) >= LEAST_CLOSING_SPEED,
        "{kind} {count} {field} did not close in: {result}"
    );
    Ok(result)
}

/// For each scenario, its middle round.
pub(super) fn side_by_side(bench: &Bench, scenarios: &[Scenario]) -> Result<Vec<Value>> {
    let mut rounds = vec![Vec::new(); scenarios.len()];
    for (index, scenario) in scenarios.iter().enumerate().cycle().take(scenarios.len() * ROUNDS) {
        rounds[index].push(run(bench, *scenario)?);
    }
    let middle = |mut rounds: Vec<Value>| {
        rounds.sort_by(|a, b| number(&a["median"]).total_cmp(&number(&b["median"])));
        rounds.swap_remove(ROUNDS / 2)
    };
    Ok(rounds.into_iter().map(middle).collect())
}

struct Results(Vec<(Scenario, Value)>);

impl Results {
    fn get(&self, scenario: Scenario, figure: &str) -> Option<f64> {
        self.0.iter().find(|result| result.0 == scenario)?.1[figure].as_f64()
    }

    fn figure(&self, kind: &'static str, count: u32, figure: &str) -> f64 {
        self.get((kind, count, "small"), figure).unwrap_or(f64::NAN)
    }
}

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let thousands =
        ["tuned", "physics", "navmesh", "floor", "battle", "churn"].map(|kind| (kind, 1000, "small"));
    let larger = [
        ("navmesh", 5000, "small"),
        ("navmesh", 10_000, "small"),
        ("floor", 10_000, "small"),
        ("churn", 1000, "large"),
    ];
    let repeated = [thousands.as_slice(), &larger].concat();
    let mut results = Results(repeated.iter().copied().zip(side_by_side(bench, &repeated)?).collect());
    let grid = ["small", "large"]
        .into_iter()
        .flat_map(|field| KINDS.into_iter().flat_map(move |kind| COUNTS.map(|count| (kind.0, count, field))));
    let affordable = grid.filter(|(kind, count, _)| *count <= 1000 || !["manual", "tuned"].contains(kind));
    for scenario in
        affordable.chain([("noticing", 1000, "small")]).filter(|scenario| !repeated.contains(scenario))
    {
        results.0.push((scenario, run(bench, scenario)?));
    }
    bench.counting(|| count_memory(bench, &mut results))?;
    let details = vec![timings(&results, "small"), timings(&results, "large"), details(&results)];
    Ok(Report { figures: figures(&results), details, picture: Some(chart(&results)) })
}

fn count_memory(bench: &Bench, results: &mut Results) -> Result<()> {
    for (scenario, result) in
        results.0.iter_mut().filter(|result| matches!(result.0, ("physics" | "navmesh", 1000, "small")))
    {
        let counted = run(bench, *scenario)?;
        for figure in ["own_bytes", "allocations"] {
            result[figure] = counted[figure].clone();
        }
    }
    Ok(())
}

fn figures(results: &Results) -> Vec<Figure> {
    let median = |kind, count| results.figure(kind, count, "median");
    let over_floor = |kind, count| median(kind, count) / median("floor", count);
    let spike = |field| {
        results
            .get(("churn", 1000, field), "p99")
            .zip(results.get(("churn", 1000, field), "median"))
            .map_or(f64::NAN, |(p99, median)| p99 / median)
    };
    vec![
        at_least(
            "navmesh mode: times faster than tuned GDScript",
            13.0,
            median("tuned", 1000) / median("navmesh", 1000),
        ),
        at_most(
            "navmesh mode: a tick over the floor, which only sets positions",
            2.3,
            over_floor("navmesh", 1000),
        ),
        at_least(
            "physics mode: times faster than tuned GDScript",
            1.2,
            median("tuned", 1000) / median("physics", 1000),
        ),
        at_most("p99 of a tick over the median, with spawning and rebakes", 3.0, spike("small")),
        at_most("the same on the large map", 3.0, spike("large")),
        at_most(
            "a tick over the floor: that of 10,000 chasers over that of 1,000",
            1.5,
            over_floor("navmesh", 10_000) / over_floor("navmesh", 1000),
        ),
        at_most(
            "a tick over the floor: that of 500 against 500 over that of 1,000 chasers",
            1.5,
            over_floor("battle", 1000) / over_floor("navmesh", 1000),
        ),
        at_most(
            "slowest noticing of a nearby target, in seconds",
            0.25,
            results.figure("noticing", 1000, "notice_time"),
        ),
        at_most(
            "the addon's memory for each enemy, shared data included, in KB",
            4.0,
            results.figure("navmesh", 1000, "own_bytes") / 1024e3,
        ),
        at_most("a tick of 5,000 chasers in navmesh mode, in ms", 16.6, median("navmesh", 5000)),
    ]
}

fn timings(results: &Results, field: &'static str) -> String {
    let cell = |kind, count| {
        let figures =
            results.get((kind, count, field), "median").zip(results.get((kind, count, field), "p99"));
        figures.map_or(String::new(), |(median, p99)| format!("{median:.2} ({p99:.2})"))
    };
    let rows = KINDS.map(|(kind, title)| {
        [title.to_string()].into_iter().chain(COUNTS.map(|count| cell(kind, count))).collect()
    });
    let polygons = results.get(("floor", 100, field), "polygons").unwrap_or(f64::NAN);
    format!(
        "The {field} map, of {polygons} polygons. Median (and p99) of a tick, in ms:\n\n{}",
        table(&["enemies", "100", "1,000", "5,000", "10,000"], rows)
    )
}

fn details(results: &Results) -> String {
    let rows = KINDS.map(|(kind, title)| {
        let figure = |name| results.figure(kind, 1000, name);
        let kilobytes = |name| format!("{:.1}", figure(name) / 1024e3);
        vec![
            title.into(),
            format!("{:.1}", figure("closing_speed")),
            kilobytes("engine_bytes"),
            kilobytes("own_bytes"),
            format!("{:.2}", figure("allocations")),
        ]
    });
    let header = [
        "1,000 enemies",
        "closing speed, m/s",
        "engine KB each",
        "addon KB each",
        "addon allocations a tick",
    ];
    table(&header, rows)
}

/// Tick time against head count, both on log scales.
fn chart(results: &Results) -> String {
    let place =
        |count: f64, time: f64| (70.0 + (count.log10() - 2.0) * 230.0, 350.0 - (time.log10() + 1.5) * 80.0);
    let mut body = text(300.0, 20.0, "middle", "black", "Median physics tick on the small map");
    for time in [0.1, 1.0, 10.0, 16.6, 100.0] {
        let ends = [place(100.0, time), place(10_000.0, time)];
        body += &line(&ends, &stroke(if time == 16.6 { "black" } else { "#dddddd" }, 1.0));
        body += &text(
            62.0,
            ends[0].1 + 4.0,
            "end",
            "#555",
            &if time == 16.6 { "60 Hz".into() } else { format!("{time} ms") },
        );
    }
    for count in COUNTS {
        body += &text(place(count.into(), 1.0).0, 372.0, "middle", "#555", &count.to_string());
    }
    body += &text(300.0, 392.0, "middle", "#555", "enemies");
    for (((kind, title), color), row) in KINDS.into_iter().zip(COLORS).zip(0..) {
        let point = |count: u32| Some(place(count.into(), results.get((kind, count, "small"), "median")?));
        let points: Vec<_> = COUNTS.into_iter().filter_map(point).collect();
        body += &line(&points, &stroke(color, 2.0));
        body.extend(points.iter().map(|point| dot(*point, color)));
        body += &text(550.0, 70.0 + f64::from(row) * 22.0, "start", color, &title.replace('`', ""));
    }
    svg(780.0, 402.0, &body)
}
