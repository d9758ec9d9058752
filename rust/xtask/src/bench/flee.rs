//! How long each strategy survives, and what planning costs.

use super::nodes;
use super::report::{Report, table, target};
use super::runner::{Bench, in_two, number};
use super::svg::{COLORS, dot, line, stroke, svg, text};
use anyhow::Result;
use serde_json::Value;

const MAPS: [&str; 8] = ["empty", "pillars", "dead_ends", "u_shapes", "rooms", "maze", "two_floors", "yard"];
const STRATEGIES: [&str; 4] = ["Away", "Random", "Guarded", "Planned"];
const PLANNED: usize = 3;
const LIMIT: f64 = 60.0;

/// The prey's speed over the hunter's, the kind of hunter, and whether the ranges are widened.
type Setting = (f64, &'static str, bool);
const HEADLINE: Setting = (1.1, "direct", true);

struct Score {
    mean: f64,
    escaped: f64,
}

impl std::fmt::Display for Score {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:.1} s, {:.0}%", self.mean, self.escaped)
    }
}

struct Chases(Vec<Value>);

impl Chases {
    fn score(&self, (ratio, hunter, wide): Setting, map: Option<&str>, strategy: usize) -> Score {
        let matches = |chase: &&Value| {
            (number(&chase["ratio"]) - ratio).abs() < 1e-3
                && (chase["hunter"] == hunter && chase["wide"] == wide && chase["strategy"] == strategy)
                && map.is_none_or(|map| chase["map"] == map)
        };
        let times: Vec<f64> = self.0.iter().filter(matches).map(|chase| number(&chase["survived"])).collect();
        let escapes = times.iter().filter(|time| **time >= LIMIT).count();
        Score {
            mean: times.iter().sum::<f64>() / times.len() as f64,
            escaped: 100.0 * escapes as f64 / times.len() as f64,
        }
    }

    fn row(&self, title: String, setting: Setting, map: Option<&str>) -> Vec<String> {
        [title]
            .into_iter()
            .chain((0..4).map(|strategy| self.score(setting, map, strategy).to_string()))
            .collect()
    }

    /// Planned's mean survival over that of the best classic strategy.
    fn advantage(&self, setting: Setting, map: Option<&str>) -> f64 {
        let best_classic =
            (0..PLANNED).map(|strategy| self.score(setting, map, strategy).mean).fold(0.0, f64::max);
        self.score(setting, map, PLANNED).mean / best_classic
    }
}

fn title((ratio, hunter, wide): Setting) -> String {
    let speed = if ratio > 1.0 {
        "10% faster"
    } else if ratio < 1.0 {
        "10% slower"
    } else {
        "equal speed"
    };
    format!("{speed}, {hunter}{}", if wide { "" } else { ", default ranges" })
}

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    eprintln!("Running the chases, which takes a few minutes");
    let halves = [0, 1].map(|parity| MAPS.into_iter().skip(parity).step_by(2).collect::<Vec<_>>());
    let chases = Chases(in_two(halves, |maps| bench.run("res://bench/flee/run.gd", maps))?);
    let costs = nodes::side_by_side(bench, &[("fleeing", 200, "small"), ("tuned", 200, "small")])?;
    let [fleeing, tuned] = [0, 1].map(|index| number(&costs[index]["mean"]));

    let wide = [1.1, 1.0, 0.9]
        .into_iter()
        .flat_map(|ratio| ["direct", "leading", "pair"].map(|hunter| (ratio, hunter, true)));
    let others: Vec<Setting> = wide.clone().filter(|setting| *setting != HEADLINE).collect();
    let least = |values: Vec<f64>| values.into_iter().fold(f64::MAX, f64::min);
    let worst_map = least(MAPS.map(|map| chases.score(HEADLINE, Some(map), PLANNED).escaped).into());
    let worst_setting = least(others.iter().map(|setting| chases.advantage(*setting, None)).collect());
    let worst_cell = least(
        others.iter().flat_map(|setting| MAPS.map(|map| chases.advantage(*setting, Some(map)))).collect(),
    );
    let overspeed = chases.0.iter().map(|chase| number(&chase["overspeed"])).fold(0.0, f64::max);
    let escapes = |what: &str, setting: Setting, least: f64| {
        let share = chases.score(setting, None, PLANNED).escaped;
        target(what, &format!("{least}%"), format!("{share:.1}%"), share >= least)
    };
    let targets = [
        escapes("Planned: share of escapes when 10% faster than a direct hunter", HEADLINE, 95.0),
        target("the same, on the worst kind of map", "90%", format!("{worst_map:.0}%"), worst_map >= 90.0),
        escapes("when 10% faster than a leading hunter", (1.1, "leading", true), 93.0),
        escapes("when 10% faster than a pair", (1.1, "pair", true), 93.0),
        escapes("when as fast as a direct hunter", (1.0, "direct", true), 60.0),
        target(
            "Planned: survival over the best other strategy's, at the worst of the other speeds and hunters",
            "1.5",
            format!("{worst_setting:.2}"),
            worst_setting >= 1.5,
        ),
        target(
            "the same, on the worst single map at any of them",
            "1",
            format!("{worst_cell:.2}"),
            worst_cell >= 1.0,
        ),
        target(
            "the prey's speed in the fastest tick of any chase, over `run_speed`",
            "1",
            format!("{overspeed:.2}"),
            overspeed < 1.005,
        ),
        target(
            "mean tick of 200 fleeing animals, over 200 tuned GDScript chasers'",
            "1",
            format!("{:.2} ({fleeing:.1} ms, {tuned:.1} ms)", fleeing / tuned),
            fleeing <= tuned,
        ),
    ];
    let header = |first| [[first].as_slice(), &STRATEGIES].concat();
    let by_setting =
        wide.chain([(1.1, "direct", false)]).map(|setting| chases.row(title(setting), setting, None));
    let by_map = MAPS.map(|map| chases.row(map.replace('_', " "), HEADLINE, Some(map)));
    let details = vec![
        format!(
            "Mean survival and share of escapes, over all maps:\n\n{}",
            table(&header("prey, hunter"), by_setting)
        ),
        format!(
            "By map, for prey that is 10% faster than a direct hunter:\n\n{}",
            table(&header("map"), by_map)
        ),
    ];
    Ok(Report { figures: targets.into(), details, picture: Some(tracks(&chases.0)) })
}

/// A column for each map and a row for each strategy.
fn tracks(chases: &[Value]) -> String {
    const SIZE: f64 = 140.0;
    let mut body = String::new();
    for chase in chases.iter().filter(|chase| chase["tracks"].is_array()) {
        let column = MAPS.iter().position(|map| chase["map"] == *map).unwrap_or(0);
        let row = number(&chase["strategy"]);
        let (left, top) = (70.0 + column as f64 * (SIZE + 8.0), 26.0 + row * (SIZE + 24.0));
        let shapes = |name: &str| -> Vec<Vec<(f64, f64)>> {
            let scaled = |value: &Value| (number(value) / number(&chase["side"]) + 0.5) * SIZE;
            let points = |shape: &Value| {
                shape
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|point| (left + scaled(&point[0]), top + scaled(&point[1])))
                    .collect()
            };
            chase[name].as_array().into_iter().flatten().map(points).collect()
        };
        // The first box is the floor.
        for (index, wall) in shapes("walls").iter().enumerate() {
            body += &line(wall, if index == 0 { "fill=\"#f1efe8\"" } else { "fill=\"#b4b0a5\"" });
        }
        for (track, color) in shapes("tracks").iter().zip([COLORS[3], COLORS[0]]).rev() {
            body += &line(track, &stroke(color, 0.9));
            body.extend(track.last().map(|end| dot(*end, color)));
        }
        let survived = number(&chase["survived"]);
        let outcome = if survived >= LIMIT { "escaped".into() } else { format!("caught at {survived:.1} s") };
        body += &text(left + SIZE / 2.0, top + SIZE + 15.0, "middle", "#555", &outcome);
        if row == 0.0 {
            body += &text(left + SIZE / 2.0, 18.0, "middle", "black", &MAPS[column].replace('_', " "));
        }
        if column == 0 {
            body += &text(64.0, top + SIZE / 2.0, "end", "black", STRATEGIES[row as usize]);
        }
    }
    svg(70.0 + 8.0 * (SIZE + 8.0), 28.0 + 4.0 * (SIZE + 24.0), &body)
}
