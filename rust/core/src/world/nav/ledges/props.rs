//! Watches the bodies of a level that can move. It learns where each lift goes, and which crates lie still.

use super::fixture::{Fixture, FixtureKind};
use super::square::Stop;
use crate::world::nav::plan::Rect;
use glam::Vec2;
use std::collections::{BTreeMap, VecDeque};

/// A crate is a wall once it has stayed within this many metres for this many seconds.
const SETTLED: (f32, f32) = (0.03, 0.5);
/// A lift has moved if it is this many metres from where it was. It is part of the level again after so many seconds.
const LEAST_MOVE: f32 = 0.002;
const PARKING_TIME: f32 = 20.0;
/// One that has been still for this many seconds is at a stop.
const PAUSE_TIME: f32 = 0.1;
const VELOCITY_SMOOTHING_TIME: f32 = 0.06;
/// Stops are this many metres apart along its way, and at least this many where it turns or waits.
const STOP_SPACING: f32 = 2.0;
const LEAST_STOP_SPACING: f32 = 0.25;
/// A lift is at a stop from this many metres.
const VISIT_DISTANCE: f32 = 0.6;
/// A stop is forgotten once the lift has travelled without coming there for so many seconds, or for so many times as
/// long as it stays away from any other.
const LONGEST_ABSENCE: f32 = 60.0;
const ABSENCE_RATIO: f32 = 2.5;
/// One that goes this many metres in a tick has been put there, as by the first frame of an animation.
const TELEPORT_DISTANCE: f32 = 1.0;
const MOST_STOPS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PropKind {
    /// While it is still, it is in the plan of the level too.
    Platform {
        is_one_way: bool,
    },
    Crate,
}

#[derive(Clone, Copy, Debug)]
pub struct Prop {
    /// As a block of the plan has it.
    pub id: u64,
    pub bounds: Rect,
    pub kind: PropKind,
}

pub(super) fn top_of(bounds: Rect) -> Vec2 {
    bounds.min.with_x(bounds.min.x.midpoint(bounds.max.x))
}

struct Halt {
    bounds: Rect,
    number: u32,
    /// The seconds of travel since the lift was there, and those of its last two absences before.
    absences: [f32; 3],
}

pub(super) struct Track {
    pub prop: Prop,
    pub velocity: Vec2,
    /// Where it has been for so many seconds.
    rest: (Rect, f32),
    /// While it is a lift, the place that it first left.
    left: Option<Rect>,
    stops: VecDeque<Halt>,
    is_present: bool,
}

impl Track {
    fn follow(&mut self, prop: Prop, delta: f32) {
        let before = std::mem::replace(&mut self.prop, prop).bounds;
        let is_teleport = before.min.distance(prop.bounds.min) > TELEPORT_DISTANCE;
        let is_crate = prop.kind == PropKind::Crate;
        let has_moved = !self.rest.0.grown(if is_crate { SETTLED.0 } else { LEAST_MOVE }).holds(prop.bounds);
        if has_moved && !is_crate && self.left.is_none() {
            self.left = Some(self.rest.0);
            (!is_teleport).then(|| self.add_stop(self.rest.0, 0.0));
        }
        self.rest = if has_moved { (prop.bounds, 0.0) } else { (self.rest.0, self.rest.1 + delta) };
        self.is_present = true;
        if self.left.take_if(|_| self.rest.1 > PARKING_TIME).is_some() {
            self.stops.clear();
        }
        if self.left.is_some() && delta > 0.0 && !is_teleport {
            self.learn(before, delta);
        }
    }

    fn learn(&mut self, before: Rect, delta: f32) {
        let (bounds, step) = (self.prop.bounds, top_of(self.prop.bounds) - top_of(before));
        if step.dot(self.velocity) < 0.0 || self.rest.1 >= PAUSE_TIME {
            self.add_stop(before, LEAST_STOP_SPACING);
        }
        self.add_stop(bounds, STOP_SPACING);
        self.velocity = self.velocity.lerp(step / delta, (delta / VELOCITY_SMOOTHING_TIME).min(1.0));
        for Halt { bounds: stop, absences, .. } in &mut self.stops {
            let [away, last, _] = *absences;
            if top_of(*stop).distance(top_of(bounds)) >= VISIT_DISTANCE {
                absences[0] += delta * f32::from(self.rest.1 < PAUSE_TIME);
            } else if away > 0.0 {
                *absences = [0.0, away, last];
            }
        }
        let regulars = self.stops.iter().filter(|stop| stop.absences[2] > 0.0);
        let usual = regulars.map(|stop| stop.absences[1].max(stop.absences[2])).reduce(f32::max);
        let longest = usual.map_or(LONGEST_ABSENCE, |usual| (usual * ABSENCE_RATIO).min(LONGEST_ABSENCE));
        self.stops.retain(|stop| stop.absences[0] < longest);
    }

    fn add_stop(&mut self, bounds: Rect, spacing: f32) {
        if self.stops.iter().all(|stop| top_of(stop.bounds).distance(top_of(bounds)) >= spacing) {
            let number = self.stops.back().map_or(0, |last| last.number) + 1;
            self.stops.push_back(Halt { bounds, number, absences: [0.0; 3] });
            self.stops.drain(..self.stops.len().saturating_sub(MOST_STOPS));
        }
    }

    pub fn is_solid(&self) -> bool {
        self.prop.kind != PropKind::Platform { is_one_way: true }
    }

    /// `half_width` is that of the body.
    fn fixtures(&self, half_width: f32) -> impl Iterator<Item = Fixture> {
        let Prop { id, kind, .. } = self.prop;
        let own = match self.left {
            Some(bounds) => Some((bounds, FixtureKind::Lift)),
            None => (kind == PropKind::Crate && self.rest.1 >= SETTLED.1)
                .then_some((self.rest.0, FixtureKind::Wall)),
        };
        let stops = self.stops.iter().map(move |&Halt { bounds, number, .. }| {
            let solid_reach = ((bounds.max.x - bounds.min.x) * 0.5 + half_width) * f32::from(self.is_solid());
            let stop = Stop { lift: id, number, at: top_of(bounds), solid_reach };
            Fixture { id: (id, number), bounds, kind: FixtureKind::Stop(stop) }
        });
        own.map(|(bounds, kind)| Fixture { id: (id, 0), bounds, kind }).into_iter().chain(stops)
    }
}

#[derive(Default)]
pub(super) struct Tracks(BTreeMap<u64, Track>);

impl Tracks {
    /// No time passes while the game is paused.
    pub fn update(&mut self, props: impl Iterator<Item = Prop>, delta: f32) {
        for prop in props {
            let (rest, stops) = ((prop.bounds, 0.0), VecDeque::new());
            let new = Track { prop, velocity: Vec2::ZERO, rest, left: None, stops, is_present: true };
            self.0.entry(prop.id).or_insert(new).follow(prop, delta);
        }
        self.0.retain(|_, track| std::mem::take(&mut track.is_present));
    }

    pub fn lifts(&self) -> impl Iterator<Item = &Track> {
        self.0.values().filter(|track| track.left.is_some())
    }

    pub fn fixtures(&self, half_width: f32) -> impl Iterator<Item = Fixture> {
        self.0.values().flat_map(move |track| track.fixtures(half_width))
    }
}
