//! A horde's part of [`crate::base::packed::Momentum`].

use super::course::Course;
use super::grid::KeptGrid;
use super::members::Horde;
use super::rows::{Member, Motion, Route, Urgency};
use crate::base::names::Rename;
use crate::brain::BrainMomentum;
use crate::locomotion::{Flier, Intent, Platformer, Progress};
use crate::rules::doors::DoorAhead;
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Clock {
    tick: u32,
    delta: f32,
    first_resumed: usize,
    first_served: u32,
    strays: usize,
    lift: Option<f32>,
    grid: KeptGrid,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MemberMomentum {
    velocity: Vec3,
    remaining: f32,
    ticks_left: u8,
    stride_ticks: u8,
    may_listen: bool,
    course: Course,
    spot: Vec3,
    intent: Intent,
    decided_in: u32,
    target_distance: f32,
    urgency: Urgency,
    progress: Progress,
    route: Route,
    route_in: f32,
    held_time: f32,
    opposed_time: f32,
    veering: f32,
    clearance: f32,
    ground_error: f32,
    keeps_left: bool,
    rounds_agent: bool,
    is_steady: bool,
    leaves_heap: bool,
    is_stranded: bool,
    door: Option<Box<DoorAhead>>,
    flier: Option<Box<Flier>>,
    brain: BrainMomentum,
    #[serde(default)]
    platformer: Option<Box<Platformer>>,
}

impl Clock {
    pub fn of(Horde { work, strays, .. }: &Horde) -> Self {
        let (first_resumed, first_served) = (work.first_resumed, work.first_served);
        Self {
            tick: work.tick,
            delta: work.delta,
            first_resumed,
            first_served,
            strays: *strays,
            lift: work.ground.usual,
            grid: work.kept_grid.clone(),
        }
    }

    pub fn set(self, Horde { work, strays, .. }: &mut Horde) {
        (work.tick, work.delta, *strays, work.ground.usual) = (self.tick, self.delta, self.strays, self.lift);
        (work.first_resumed, work.first_served, work.kept_grid) =
            (self.first_resumed, self.first_served, self.grid);
    }
}

impl MemberMomentum {
    pub fn of(motion: &Motion, member: &Member, rename: Rename) -> Self {
        Self {
            velocity: motion.velocity,
            remaining: motion.remaining,
            ticks_left: motion.ticks_left,
            stride_ticks: motion.stride_ticks,
            may_listen: motion.may_listen,
            course: motion.course,
            spot: member.spot.at,
            intent: member.intent.renamed(rename),
            decided_in: member.decided_in,
            target_distance: member.target_distance,
            urgency: member.urgency,
            progress: member.progress,
            route: member.route.clone(),
            route_in: member.route_in,
            held_time: member.held_time,
            opposed_time: member.opposed_time,
            veering: member.veering,
            clearance: member.clearance,
            ground_error: member.ground_error,
            keeps_left: member.keeps_left,
            rounds_agent: member.rounds_agent,
            is_steady: member.is_steady,
            leaves_heap: member.leaves_heap,
            is_stranded: member.is_stranded,
            door: member.door.clone(),
            flier: member.flier.clone(),
            platformer: member.platformer.clone(),
            brain: member.brain.momentum(&member.intent, rename),
        }
    }

    pub fn give_to(self, motion: &mut Motion, member: &mut Member, rename: Rename) {
        (motion.velocity, motion.remaining, motion.may_listen) =
            (self.velocity, self.remaining, self.may_listen);
        (motion.ticks_left, motion.stride_ticks) =
            (self.ticks_left.min(self.stride_ticks), self.stride_ticks);
        (member.spot.at, member.intent, member.decided_in) =
            (self.spot, self.intent.renamed(rename), self.decided_in);
        (member.target_distance, member.urgency, member.progress) =
            (self.target_distance, self.urgency, self.progress);
        (member.route, member.route_in, member.held_time) = (self.route, self.route_in, self.held_time);
        (member.clearance, member.keeps_left, member.is_stranded) =
            (self.clearance, self.keeps_left, self.is_stranded);
        (member.door, member.flier, member.rounds_agent) = (self.door, self.flier, self.rounds_agent);
        (member.ground_error, member.opposed_time, member.is_steady) =
            (self.ground_error, self.opposed_time, self.is_steady);
        (member.leaves_heap, member.veering, motion.course) = (self.leaves_heap, self.veering, self.course);
        member.platformer = self.platformer;
        member.brain.regain(self.brain, &member.intent, rename);
    }
}
