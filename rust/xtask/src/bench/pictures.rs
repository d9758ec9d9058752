//! The benchmarks' pictures, as SVG.

use super::{flee, horde, number};
use serde_json::Value;

const COLORS: [&str; 5] = ["#c0392b", "#e08a1e", "#7d4fb5", "#1f6fd0", "#777777"];

fn svg(width: f64, height: f64, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n{body}</svg>\n"
    )
}

fn text(x: f64, y: f64, anchor: &str, color: &str, words: &str) -> String {
    format!("<text x=\"{x:.0}\" y=\"{y:.0}\" text-anchor=\"{anchor}\" fill=\"{color}\">{words}</text>\n")
}

fn line(points: &[(f64, f64)], style: &str) -> String {
    let points: Vec<String> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    format!("<polyline points=\"{}\" {style}/>\n", points.join(" "))
}

fn stroke(color: &str, width: f64) -> String {
    format!("fill=\"none\" stroke=\"{color}\" stroke-width=\"{width}\"")
}

fn dot((x, y): (f64, f64), color: &str) -> String {
    format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\" fill=\"{color}\"/>\n")
}

/// A column for each map and a row for each strategy.
pub fn tracks(chases: &[Value]) -> String {
    const SIZE: f64 = 140.0;
    let mut body = String::new();
    for chase in chases.iter().filter(|chase| chase["tracks"].is_array()) {
        let column = flee::MAPS.iter().position(|map| chase["map"] == *map).unwrap_or(0);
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
        let outcome = if survived >= 60.0 { "escaped".into() } else { format!("caught at {survived:.1} s") };
        body += &text(left + SIZE / 2.0, top + SIZE + 15.0, "middle", "#555", &outcome);
        if row == 0.0 {
            body += &text(left + SIZE / 2.0, 18.0, "middle", "black", &flee::MAPS[column].replace('_', " "));
        }
        if column == 0 {
            body += &text(64.0, top + SIZE / 2.0, "end", "black", flee::STRATEGIES[row as usize]);
        }
    }
    svg(70.0 + 8.0 * (SIZE + 8.0), 28.0 + 4.0 * (SIZE + 24.0), &body)
}

/// Tick time against head count, both on log scales.
pub fn chart(results: &horde::Results) -> String {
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
    for count in horde::COUNTS {
        body += &text(place(count.into(), 1.0).0, 372.0, "middle", "#555", &count.to_string());
    }
    body += &text(300.0, 392.0, "middle", "#555", "enemies");
    for (((kind, title), color), row) in horde::KINDS.into_iter().zip(COLORS).zip(0..) {
        let point = |count: u32| Some(place(count.into(), results.get((kind, count, "small"), "median")?));
        let points: Vec<_> = horde::COUNTS.into_iter().filter_map(point).collect();
        body += &line(&points, &stroke(color, 2.0));
        body.extend(points.iter().map(|point| dot(*point, color)));
        body += &text(550.0, 70.0 + f64::from(row) * 22.0, "start", color, &title.replace('`', ""));
    }
    svg(780.0, 402.0, &body)
}
