//! The chosen enemy's past, and one moment of it in words and in lines.

use super::recorder::{Recorder, Sample};
use super::sketch::Sketch;
use crate::resources::Profile;
use crate::runtime::history::{self, Entry};
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::sim::Simulation;
use glam::Vec3;
use godot::prelude::*;

/// The trail covers this many seconds before the moment.
const TRAIL_TIME: f64 = 10.0;

/// What is drawn in the game.
pub(super) struct Ghost {
    pub label: StringName,
    pub label_at: Vec3,
    pub sketch: Sketch,
}

fn line(entry: &Entry) -> Variant {
    let change = if entry.kind == "state" {
        format!("{} to {}: ", entry.from.name(), entry.to.name())
    } else {
        String::new()
    };
    varray![entry.time, entry.kind, change + &entry.reason].to_variant()
}

fn describe(then: &Sample, entries: &[Entry]) -> VarDictionary {
    let (at, mut lines) = (then.snapshot, VarDictionary::new());
    let change = entries
        .iter()
        .rfind(|entry| entry.kind == "state" && entry.time <= then.time)
        .filter(|entry| entry.to == then.state);
    let senses = match at.target {
        Some((place, true)) => format!("sensed its target {:.1} m away", place.distance(at.feet)),
        Some((place, false)) => format!("remembered its target {:.1} m away", place.distance(at.feet)),
        None => format!("no target. Suspicion was {:.0}%", at.suspicion * 100.0),
    };
    let way = at.destination.map_or(", at rest".into(), |to| format!(", on its way to {to:.1}"));
    lines.set(
        "State",
        then.state.name().to_string() + &change.map(|it| format!(": {}", it.reason)).unwrap_or_default(),
    );
    lines.set("Senses", senses);
    lines.set("Place", format!("{:.1}{way}", at.feet));
    lines
}

/// `moment` is in seconds of its life. The dictionary has `start`, `now`, `entries` and, for a moment, `then`.
pub(super) fn compose(
    enemy: ActorId,
    moment: Option<f64>,
    profile: &Profile,
    sim: &mut Simulation,
    recorder: &Recorder,
) -> Option<(VarDictionary, Option<Ghost>)> {
    let (entries, now, shape) = sim.with_brain(enemy, |brain, body, _| {
        (history::read(brain, body.feet(), profile), brain.age(), body.shape)
    })?;
    let of_entry = |it: &Entry| {
        Some(Sample { time: it.time, state: it.to, snapshot: it.snapshot?, corners: Box::default() })
    };
    let mut samples: Vec<_> =
        recorder.samples(enemy).cloned().chain(entries.iter().filter_map(of_entry)).collect();
    samples.sort_by(|a, b| a.time.total_cmp(&b.time));
    let lines: VarArray = entries.iter().rev().map(line).collect();
    let mut report = vdict! { "start" => samples.first().map_or(now, |first| first.time), "now" => now, "entries" => &lines };
    let then = moment.and_then(|moment| samples.iter().rfind(|it| it.time <= moment).or(samples.first()));
    let Some(then) = then else { return Some((report, None)) };
    report.set("then", &describe(then, &entries));
    let mut sketch = Sketch::default();
    sketch.ghost(&then.snapshot, &then.corners, shape, &profile.config);
    sketch.trail(
        samples
            .iter()
            .filter(|it| (then.time - TRAIL_TIME..=then.time).contains(&it.time))
            .map(|it| it.snapshot.feet),
    );
    let label = format!("{}, {:.0} s ago", then.state.name(), now - then.time);
    Some((
        report,
        Some(Ghost {
            label: (&label).into(),
            label_at: then.snapshot.feet + Vec3::Y * (shape.height + 0.6),
            sketch,
        }),
    ))
}
