//! The stages of a visit, from the walk to the spot until the feet are back on the floor.

use super::choosing::{ON_FLOOR, REACH, SAME_SPOT};
use crate::base::math::{at_height, flat, flat_distance, forward_of, yaw_of};
use crate::base::symbol::Symbol;
use crate::brain::blackboard::{Activity, Blackboard, ClipCue, Perch, Stage, Visit};
use crate::brain::context::TickContext;
use crate::brain::fact_sheet::FactSheet;
use crate::locomotion::{Goal, Intent};
use crate::world::spots::Spot;
use glam::Vec3;

/// One who is told to use a spot looks for a free one so often. One who would wander does so once.
const ORDERED_TRIES: u8 = 5;
/// Others may keep it this many metres from where it meant to get on.
const CROWD_SLACK: f32 = 1.2;
/// One who is disturbed is back on the floor in this many seconds.
const HASTY_EXIT_TIME: f32 = 0.25;
/// A body that is this many metres from where it should be has been moved by the game.
const MOVED: f32 = 1.5;

pub(crate) enum Progress {
    Going(Intent),
    Done,
    /// With why.
    Failed(&'static str),
}

pub(crate) fn begin(activity: Option<Symbol>, speed: f32, blackboard: &mut Blackboard) {
    blackboard.activity().visit = Some(Visit {
        activity,
        speed,
        stage: Stage::Choosing(if activity.is_some() { ORDERED_TRIES } else { 1 }),
        time_left: 0.0,
        spot: None,
        at: Vec3::ZERO,
        approach: Vec3::ZERO,
        is_for_sleep: false,
        is_complete: false,
    });
}

/// Whatever its state. Returns whether it sleeps.
pub(crate) fn begin_tick(own: &mut Activity, is_dead: bool, context: &TickContext) -> bool {
    let feet = context.body.feet();
    let on_spot = own.visit.as_ref().filter(|visit| visit.is_on_spot());
    let has_strayed = |visit: &Visit| flat_distance(visit.approach, feet) > MOVED + CROWD_SLACK;
    if own.perch.map_or(on_spot.is_some_and(has_strayed), |perch| perch.feet().distance(feet) > MOVED) {
        own.perch = None;
        own.end_visit();
    } else if on_spot.is_none() && !is_dead {
        let lower =
            |perch: Perch| Perch { share: (perch.share - context.delta / HASTY_EXIT_TIME).max(0.0), ..perch };
        own.perch = own.perch.filter(|perch| perch.share > 0.0).map(lower);
    }
    own.visit.as_ref().is_some_and(|visit| visit.is_for_sleep && visit.stage == Stage::Using)
}

pub(crate) fn update(blackboard: &mut Blackboard, context: &TickContext) -> Progress {
    let Some(mut visit) = blackboard.activity().visit.take() else {
        return Progress::Failed("was taken off its spot");
    };
    visit.time_left -= context.delta;
    let progress = match (visit.stage, visit.spot) {
        (Stage::Choosing(0), _) => Progress::Failed("found no free spot that it can get to"),
        (_, None) => Progress::Going(Intent::REST),
        (_, Some(id)) => {
            match context.scenery.spots.get(id).filter(|entry| entry.user() == Some(context.body.id)) {
                Some(entry) if is_still_there(&entry.spot, &visit) => {
                    go_on(&mut visit, &entry.spot, blackboard, context)
                }
                _ => Progress::Failed("its spot has gone"),
            }
        }
    };
    let own = blackboard.activity();
    match progress {
        Progress::Going(_) => own.visit = Some(visit),
        _ => (own.clip, own.last_visited) = (None, visit.spot.map(|_| visit.at).or(own.last_visited)),
    }
    progress
}

/// It may sway, or turn with a ship. An item goes with the one who has taken it.
fn is_still_there(spot: &Spot, visit: &Visit) -> bool {
    spot.at.distance(visit.at) < SAME_SPOT * 2.0 && flat_distance(spot.at, visit.approach) < REACH + SAME_SPOT
        || spot.is_portable && visit.stage == Stage::Leaving
}

fn go_on(visit: &mut Visit, spot: &Spot, blackboard: &mut Blackboard, context: &TickContext) -> Progress {
    let is_open = spot.is_enabled
        && spot.condition.as_ref().is_none_or(|it| it.holds(&mut FactSheet::of(blackboard, context)));
    let (own, feet, is_due) = (blackboard.activity(), context.body.feet(), context.is_due(visit.time_left));
    // Something stands on a spot that is on the floor, if a body that collides cannot get there.
    let must_walk_there = !context.body.glides && flat_distance(visit.approach, spot.at) < ON_FLOOR;
    let slack = if must_walk_there { ON_FLOOR * 1.5 } else { CROWD_SLACK };
    let next = match visit.stage {
        Stage::Walking if !is_open => return Progress::Failed("its spot is off, or its condition has ended"),
        Stage::Walking if own.perch.is_some() || !(is_due || context.trip.has_ended_at(visit.approach)) => {
            return Progress::Going(Intent::go(Goal::place(visit.approach), visit.speed));
        }
        Stage::Walking if flat_distance(feet, visit.approach) > slack => {
            return Progress::Failed("could not get to its spot");
        }
        Stage::Walking if context.scenery.spots.has_player_on(spot) => {
            return Progress::Failed("a player is on its spot");
        }
        Stage::Walking => Some((Stage::Entering, spot.settle_time)),
        Stage::Entering if is_due => Some((Stage::Using, spot.use_time)),
        Stage::Using if !is_open || is_due && (spot.use_time > 0.0 || spot.is_handled()) => {
            visit.is_complete = is_open;
            Some((Stage::Leaving, spot.settle_time))
        }
        Stage::Leaving if is_due => return Progress::Done,
        _ => None,
    };
    if let Some((stage, time)) = next {
        (visit.stage, visit.time_left) = (stage, time);
        own.play(clip_for(stage, spot));
    }
    // A body that glides finds its height only after it has arrived.
    let is_off_floor = flat_distance(feet, spot.at) > ON_FLOOR * 1.5 || (spot.at.y - feet.y).abs() > ON_FLOOR;
    if visit.stage == Stage::Entering && is_off_floor && !spot.is_handled() {
        own.perch.get_or_insert(Perch { from: feet, to: spot.at, yaw: spot.yaw, share: 0.0 });
    }
    if let Some(perch) = &mut own.perch {
        (visit.at, perch.to, perch.yaw) = (spot.at, spot.at, spot.yaw);
        let left = (visit.time_left / spot.settle_time.max(1e-3)).clamp(0.0, 1.0);
        perch.share = match visit.stage {
            Stage::Entering => 1.0 - left,
            Stage::Leaving => left,
            _ => 1.0,
        };
    }
    let yaw = if spot.is_handled() { yaw_of(flat(spot.at - feet)) } else { spot.yaw };
    let ahead = context.body.origin + at_height(forward_of(yaw), 0.0);
    Progress::Going(Intent { face_at_rest: Some(ahead), holds_ground: true, ..Intent::REST })
}

/// With no clip for getting on, it blends into that of the spot on its way there.
fn clip_for(stage: Stage, spot: &Spot) -> Option<ClipCue> {
    let [enter, own, exit] = spot.clips;
    let once = |name| ClipCue { name, duration: Some(spot.settle_time), is_guess: false };
    let looping = ClipCue { name: own.unwrap_or(spot.activity), duration: None, is_guess: own.is_none() };
    match stage {
        Stage::Entering => Some(enter.map_or(looping, once)),
        Stage::Leaving => exit.map(once),
        _ => Some(looping),
    }
}
