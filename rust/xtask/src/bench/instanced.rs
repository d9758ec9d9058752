//! The cost of an `EnemyHorde`, beside the floor and beside other crowd libraries.

use super::report::{Report, at_least, at_most, table};
use super::runner::{Bench, number, numbers, quantile};
use super::{nodes, peers};
use anyhow::{Result, ensure};
use serde_json::Value;

/// Scenarios take turns this often, so that a noisy spell hits all alike.
const ROUNDS: usize = 5;
/// How many enemies, and how many threads.
pub(super) const SCENARIOS: [(u32, u32); 4] = [(10_000, 2), (50_000, 2), (10_000, 1), (50_000, 1)];
/// In metres, as in `bench/horde/scenario.gd`.
const RADIUS: f64 = 0.3;
/// In metres a second.
const LEAST_CLOSING_SPEED: f64 = 1.0;
const SCRIPT: &str = "res://bench/horde/instanced.gd";

/// What is measured in the same way for every library.
struct Chase {
    median: f64,
    p99: f64,
    closing_speed: f64,
    /// The percentage of bodies that end up more than half a radius inside another.
    overlapping: f64,
}

impl Chase {
    fn of(result: &Value) -> Self {
        let times = numbers(&result["times"]);
        let [before, mut after] =
            ["before", "after"].map(|name| numbers(&result[name]).as_chunks::<2>().0.to_vec());
        let distance =
            |places: &[[f64; 2]]| places.iter().map(|[x, z]| x.hypot(*z)).sum::<f64>() / places.len() as f64;
        after.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut overlaps, least) = (vec![false; after.len()], RADIUS * 1.5);
        for (index, at) in after.iter().enumerate() {
            for other in (index + 1..after.len()).take_while(|other| after[*other][0] - at[0] < least) {
                if (after[other][0] - at[0]).hypot(after[other][1] - at[1]) < least {
                    (overlaps[index], overlaps[other]) = (true, true);
                }
            }
        }
        Self {
            closing_speed: (distance(&before) - distance(&after)) * 60.0 / times.len() as f64,
            overlapping: overlaps.iter().filter(|it| **it).count() as f64 * 100.0 / after.len() as f64,
            median: quantile(times.clone(), 0.5),
            p99: quantile(times, 0.99),
        }
    }

    fn row(&self, title: String) -> Vec<String> {
        let time = format!("{:.2} ({:.2})", self.median, self.p99);
        vec![title, time, format!("{:.2}", self.closing_speed), format!("{:.1}", self.overlapping)]
    }
}

pub(super) fn title((count, threads): (u32, u32)) -> String {
    format!("{},000, {}", count / 1000, ["one thread", "two threads"][threads as usize - 1])
}

/// One round of the chase alone, in ms.
pub(super) fn median_tick(bench: &Bench, (count, threads): (u32, u32)) -> Result<f64> {
    let chase = Chase::of(&bench.run(SCRIPT, &[&count.to_string(), &threads.to_string()])?[0]);
    eprintln!("members {count} {threads}: {:.2} ms", chase.median);
    ensure!(chase.closing_speed > LEAST_CLOSING_SPEED, "the horde of {count} did not close in");
    Ok(chase.median)
}

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let peers = peers::build()?;
    let chase_file = |count| bench.project.folder.join(format!("chase-{count}.txt"));
    let run = |(count, threads): (u32, u32)| -> Result<Value> {
        let arguments = [count.to_string(), threads.to_string(), chase_file(count).display().to_string()];
        Ok(bench.run(SCRIPT, &arguments.each_ref().map(String::as_str))?.remove(0))
    };
    let (mut floors, mut rounds) = (Vec::new(), SCENARIOS.map(|_| Vec::new()));
    let mut peer_rounds: Vec<Vec<Chase>> = peers.iter().map(|_| Vec::new()).collect();
    for round in 0..ROUNDS {
        floors.push(number(&nodes::run(bench, ("floor", 10_000, "small"))?["median"]));
        for (scenario, rounds) in SCENARIOS.iter().zip(&mut rounds) {
            rounds.push(run(*scenario)?);
        }
        for (peer, rounds) in peers.iter().zip(&mut peer_rounds).filter(|it| it.0.is_quick || round == 0) {
            rounds.push(Chase::of(&peer.run(&chase_file(10_000))?));
        }
    }
    let ray_time = quantile(rounds[0].iter().map(|it| number(&it["ray_time"])).collect(), 0.5);
    let wrong_rays = rounds.iter().flatten().map(|it| number(&it["wrong_rays"])).sum();
    let own = rounds.map(|rounds| middle(rounds.iter().map(Chase::of).collect()));
    let others: Vec<_> = peer_rounds.into_iter().map(middle).collect();
    let counted =
        bench.counting(|| [(10_000, 2), (10_000, 1)].map(run).into_iter().collect::<Result<Vec<_>>>())?;
    let allocations = |result: &Value| quantile(numbers(&result["allocations"]), 0.5);

    ensure!(
        own.iter().chain(&others).all(|chase| chase.closing_speed > LEAST_CLOSING_SPEED),
        "one of the crowds did not close in"
    );
    let floor = quantile(floors, 0.5);
    let best = others.iter().min_by(|a, b| a.median.total_cmp(&b.median)).expect("there are peers");
    let targets = [
        at_most("10,000 chasers: a tick over the floor", 0.2, own[0].median / floor),
        at_most("50,000 chasers: a tick over the floor", 0.75, own[1].median / floor),
        at_most("50,000 chasers: p99 of a tick over the median", 2.0, own[1].p99 / own[1].median),
        at_least("10,000 chasers: times faster than the fastest peer", 25.0, best.median / own[0].median),
        at_least("closing speed over that peer's", 1.0, own[0].closing_speed / best.closing_speed),
        at_most("overlapping bodies over that peer's", 1.0, own[0].overlapping / best.overlapping),
        at_least("10,000 chasers: two threads, times faster than one", 1.6, own[2].median / own[0].median),
        at_least("50,000 chasers: two threads, times faster than one", 1.6, own[3].median / own[1].median),
        at_most("memory for each enemy, in KB", 1.0, number(&counted[0]["bytes_each"]) / 1024.0),
        at_most("allocations in the median tick, on one thread", 0.0, allocations(&counted[1])),
        at_most("allocations in the median tick, on two threads", 0.0, allocations(&counted[0])),
        at_most("10,000 rays into 10,000 enemies: their time over the floor", 1.0, ray_time / floor),
        at_most("rays that disagree with a look at every enemy", 0.0, wrong_rays),
    ];
    let own_rows = SCENARIOS
        .iter()
        .zip(&own)
        .map(|(scenario, chase)| chase.row(format!("`EnemyHorde`, {}", title(*scenario))));
    let rows = own_rows.chain(peers.iter().zip(&others).map(|(peer, chase)| chase.row(peer.title.into())));
    let header = ["", "median (p99) of a tick, ms", "closing speed, m/s", "overlapping, %"];
    let details = vec![format!("The floor took {floor:.1} ms.\n"), table(&header, rows)];
    Ok(Report { details, ..Report::of(targets) })
}

fn middle(mut rounds: Vec<Chase>) -> Chase {
    rounds.sort_by(|a, b| a.median.total_cmp(&b.median));
    rounds.swap_remove(rounds.len() / 2)
}

#[test]
fn a_chase_is_measured_from_its_times_and_places() {
    let (before, after) = ([0, 9, 9, 0, 0, -9, -9, 0], [0.0, 3.0, 0.4, 3.0, 0.0, -3.0, -0.5, -3.0]);
    let chase = Chase::of(&serde_json::json!({"times": vec![2.0; 120], "before": before, "after": after}));
    assert_eq!(chase.row("it".into()), ["it", "2.00 (2.00)", "2.99", "50.0"]);
}
