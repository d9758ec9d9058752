//! Very large hordes, hordes in tight places, and ordinary things in large numbers.

use super::nodes;
use super::report::{Figure, Report, at_least, at_most, table, without_target};
use super::runner::{Bench, number, numbers, quantile};
use anyhow::{Result, ensure};
use serde_json::Value;

const CROWDS: &str = "res://bench/scale/crowds.gd";
const CLIFFS: &str = "res://bench/scale/cliffs.gd";
const COMBAT: &str = "res://bench/scale/combat.gd";
const WEAPONS: &str = "res://bench/scale/weapons.gd";
const BEHAVIOUR: &str = "res://bench/scale/behaviour.gd";
/// Timed scenarios take turns this often, so that a noisy spell hits all alike.
pub(super) const ROUNDS: usize = 3;
/// In percent.
const MOST_OVERLAP: f64 = 3.0;
/// In metres a second.
const LEAST_CLOSING_SPEED: f64 = 3.0;
const TIGHT_PLACES: [(&str, &str); 6] = [
    ("doorway", "5,000 at a gap of 3 m"),
    ("swinging_door", "3,000 at a door that opens and shuts"),
    ("maze", "700 in a maze"),
    ("two_armies", "two armies of 2,000"),
    ("crossing", "two hordes of 2,000 that cross"),
    ("mixed_sizes", "3,000 small, 300 large and 4 giants"),
];
/// Each is held against a tenth as many.
const GROWTHS: [(&str, u32, &str); 5] = [
    ("doors", 100, "100 shut doors"),
    ("volumes", 200, "adding the 200th `AINavVolume`"),
    ("moving_volumes", 100, "100 moving volumes"),
    ("targets", 80, "80 targets of one horde"),
    ("fliers", 5000, "5,000 flying members"),
];

pub(super) fn run(bench: &Bench, script: &str, scenario: &str) -> Result<Value> {
    eprintln!("{scenario}");
    Ok(bench.run(script, &scenario.split(' ').collect::<Vec<_>>())?.remove(0))
}

pub(super) fn time(result: &Value, share: f64) -> f64 {
    quantile(numbers(&result["times"]), share)
}

/// A cost that comes in only some ticks would not show in the median.
fn mean_time(result: &Value) -> f64 {
    let times = numbers(&result["times"]);
    times.iter().sum::<f64>() / times.len() as f64
}

pub(super) fn middle<T>(rounds: &[T], figure: impl Fn(&T) -> f64) -> f64 {
    quantile(rounds.iter().map(figure).collect(), 0.5)
}

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let mut report = chases(bench)?;
    for (scenario, title) in TIGHT_PLACES {
        let result = run(bench, CROWDS, scenario)?;
        report.figures.push(at_most(
            &format!("{title}: worst overlap, %"),
            MOST_OVERLAP,
            number(&result["overlap"]),
        ));
        if scenario == "doorway" {
            report.figures.push(at_most(
                "the longest that nobody passes that gap, s",
                2.0,
                number(&result["longest_pause"]),
            ));
        }
    }
    report.figures.extend(cliffs(bench)?);
    Ok(report)
}

fn chases(bench: &Bench) -> Result<Report> {
    let (mut floors, mut rounds) = (Vec::new(), [(); 3].map(|()| Vec::new()));
    for round in 0..ROUNDS {
        floors.push(number(&nodes::run(bench, ("floor", 10_000, "small"))?["median"]));
        for ((count, threads), results) in
            [(100_000, 2), (250_000, 2), (100_000, 1)].into_iter().zip(&mut rounds)
        {
            let piles_up = u8::from(round == 0 && threads == 2);
            let result = run(bench, CROWDS, &format!("chase {count} {threads} {piles_up}"))?;
            ensure!(number(&result["closing_speed"]) > LEAST_CLOSING_SPEED, "{count} did not close in");
            results.push(result);
        }
    }
    let (floor, medians) =
        (quantile(floors, 0.5), rounds.each_ref().map(|it| middle(it, |result| time(result, 0.5))));
    let (mut figures, mut rows) = (Vec::new(), Vec::new());
    for (((title, most), results), median) in
        [("100,000", 0.25), ("250,000", 0.6)].into_iter().zip(&rounds).zip(medians)
    {
        let piled = quantile(numbers(&results[0]["piled_times"]), 0.5);
        figures.extend([
            at_most(&format!("{title} chasers: a tick over the floor"), most, median / floor),
            at_most(
                "p99 of that tick over the median",
                2.0,
                middle(results, |it| time(it, 0.99) / time(it, 0.5)),
            ),
            at_most("their overlap, %", MOST_OVERLAP, number(&results[0]["overlap"])),
            at_most("the same once they have piled up", MOST_OVERLAP, number(&results[0]["piled_overlap"])),
            without_target("a tick over the floor once they have piled up", piled / floor),
        ]);
        rows.push(vec![title.into(), format!("{median:.1}"), format!("{piled:.1}")]);
    }
    figures.push(at_least(
        "100,000 chasers: two threads, times faster than one",
        1.6,
        medians[2] / medians[0],
    ));
    let header = ["chasers", "median tick, ms", "piled up, ms"];
    Ok(Report {
        details: vec![format!("The floor took {floor:.1} ms.\n"), table(&header, rows)],
        ..Report::of(figures)
    })
}

fn cliffs(bench: &Bench) -> Result<Vec<Figure>> {
    let ratio = |scenarios: [String; 2]| -> Result<f64> {
        let round = |_| {
            Ok(mean_time(&run(bench, CLIFFS, &scenarios[0])?)
                / mean_time(&run(bench, CLIFFS, &scenarios[1])?))
        };
        Ok(quantile((0..ROUNDS).map(round).collect::<Result<_>>()?, 0.5))
    };
    let mut figures = Vec::new();
    for (scenario, count, title) in GROWTHS {
        let growth = ratio([count, count / 10].map(|count| format!("{scenario} {count}")))?;
        figures.push(at_most(&format!("{title}: times the cost with a tenth as many"), 12.0, growth));
    }
    let flying = ratio(["fliers 5000", "walkers 5000"].map(String::from))?;
    let orders = (0..ROUNDS).map(|_| run(bench, CLIFFS, "orders")).collect::<Result<Vec<_>>>()?;
    figures.extend([
        at_most("5,000 flying members: times the cost of 5,000 that walk", 4.0, flying),
        at_most(
            "1,000 orders on 23,000 polygons: until all have set off, s",
            1.0,
            middle(&orders, |it| number(&it["last_start"])),
        ),
        at_most(
            "the slowest tick then over the median",
            3.0,
            middle(&orders, |it| time(it, 1.0) / time(it, 0.5)),
        ),
    ]);
    Ok(figures)
}

pub(super) fn measure_behaviour(bench: &Bench) -> Result<Report> {
    let scenarios = [
        "chase 10000 0 0",
        "chase 10000 1 0",
        "chase 10000 1 1",
        "village 10000 0",
        "village 10000 1",
        "village 1000 1",
    ];
    let round =
        |_| scenarios.iter().map(|scenario| run(bench, BEHAVIOUR, scenario)).collect::<Result<Vec<_>>>();
    let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
    ensure!(rounds[0][..3].iter().all(|result| result["state"] == "pursuit"), "a transition was taken");
    ensure!(number(&rounds[0][4]["uses"]) > 5000.0, "the spots were hardly used");
    let ratio =
        |one: usize, other: usize| middle(&rounds, |all| mean_time(&all[one]) / mean_time(&all[other]));
    Ok(Report::of([
        at_most("10,000 chasing members with five transitions, over none", 1.2, ratio(1, 0)),
        without_target("the same, when one of them reads `allies_near`", ratio(2, 0)),
        without_target("10,000 members who share 5,000 spots, over as many who wander", ratio(4, 3)),
        without_target("the same, over a tenth as many members and spots", ratio(4, 5)),
    ]))
}

pub(super) fn measure_combat(bench: &Bench) -> Result<Report> {
    let round = |_| {
        let floor = number(&nodes::run(bench, ("floor", 10_000, "small"))?["median"]);
        let shots = run(bench, COMBAT, "shots 10000")?;
        let (plain, afflicted) = (run(bench, COMBAT, "chase 50000 0")?, run(bench, COMBAT, "chase 50000 1")?);
        ensure!(number(&shots["batched"]) >= 10_000.0, "too few shots were in the air");
        ensure!(number(&afflicted["health"]) < number(&plain["health"]), "they did not burn");
        Ok([mean_time(&shots) / floor, mean_time(&afflicted) / mean_time(&plain)])
    };
    let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
    Ok(Report::of([
        at_most("10,000 shots in flight: a tick over the floor", 0.15, middle(&rounds, |it| it[0])),
        at_most(
            "50,000 members, all burning and slowed: times a plain horde",
            1.3,
            middle(&rounds, |it| it[1]),
        ),
    ]))
}

pub(super) fn measure_weapons(bench: &Bench) -> Result<Report> {
    let round = |_| {
        let [alone, areas, towers, quiet, question] =
            ["areas 0", "areas 500", "towers 200", "quiet 5000", "would_block"]
                .map(|it| run(bench, WEAPONS, it));
        let (alone, areas, towers, question) = (mean_time(&alone?), areas?, towers?, question?);
        ensure!(number(&areas["hits"]) > 100.0, "the areas hit too few");
        ensure!(number(&towers["misses"]) == 0.0, "a tower found nobody");
        ensure!(number(&question["blocked"]) > 0.0, "no wall would have blocked the maze");
        let question = mean_time(&question) / mean_time(&quiet?);
        Ok([mean_time(&areas) / alone, mean_time(&towers) / alone, question, alone])
    };
    let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
    let rows = [
        ("500 damage areas among 20,000 members: times the horde alone", 1.5),
        ("200 towers that find a target in every tick: times the horde alone", 1.3),
        ("`would_block()` among 200 walls: times a quiet tick of 5,000 members", 1.0),
    ];
    let figure = |(index, (title, most))| at_most(title, most, middle(&rounds, |it: &[f64; 4]| it[index]));
    Ok(Report {
        details: vec![format!("The horde alone took {:.1} ms.\n", middle(&rounds, |it| it[3]))],
        ..Report::of(rows.into_iter().enumerate().map(figure))
    })
}

/// It needs a display.
pub(super) fn measure_drawing(bench: &Bench) -> Result<Report> {
    let result = bench.run_in_window("res://bench/scale/drawing.gd", &["crowd", "20000", "0"])?.remove(0);
    eprintln!("The pictures are in {}", bench.project.folder.display());
    let share = number(&result["triangles"]) / number(&result["full_triangles"]);
    Ok(Report::of([
        at_most("20,000 from eye height: triangles over those of full detail, %", 5.0, share * 100.0),
        without_target("pixels of the crowd that differ, %", number(&result["changed"]) * 100.0),
    ]))
}
