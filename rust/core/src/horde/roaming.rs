//! The states of an enemy that has no target, and the way from any state to the next.

use super::context::Context;
use super::enemy::{HAS_NO_GOAL, Mind, Motion};
use super::events::Request;
use super::routing::way_to_goal;
use crate::behavior::{Conditions, StateId, Trigger, next_state};
use crate::config::{Config, WanderAnchor};
use crate::math::{at_height, flat, flat_distance};
use glam::{Vec2, Vec3};

/// In metres. A crowd cannot all stand on one point.
const ARRIVAL_DISTANCE: f32 = 1.0;
/// It gives up on the way home or to a noise after this many seconds.
const LONGEST_WALK: f32 = 60.0;
/// A shove dies away at this rate, in shares a second.
const SHOVE_DECAY_RATE: f32 = 10.0;

/// What an enemy wants for its next stride.
pub(super) struct Wish {
    pub velocity: Vec2,
    /// Otherwise it faces the way that it goes.
    pub face: Option<Vec2>,
    pub remaining: f32,
    /// How far its target is, which decides how soon it thinks again.
    pub distance: f32,
}

impl Wish {
    pub const REST: Self =
        Self { velocity: Vec2::ZERO, face: None, remaining: HAS_NO_GOAL, distance: f32::MAX };
}

/// Follows the state diagram that all agents share.
pub(super) fn react(mind: &mut Mind, trigger: Trigger, config: &Config) {
    let has_target = mind.target.is_some();
    let now = Conditions {
        config,
        has_target,
        has_order: false,
        has_route: false,
        is_leashed: false,
        interrupted: StateId::Idle,
    };
    let Some(transition) = next_state(mind.state, trigger, &now) else { return };
    let roam = &config.roam;
    if !(mind.state.is_fighting() && transition.to.is_fighting()) {
        mind.forget_route();
    }
    if transition.to == StateId::Attack && config.combat.starts_on_cooldown {
        mind.cooldown = mind.cooldown.max(config.combat.cooldown);
    }
    (mind.state, mind.swing, mind.door) = (transition.to, None, None);
    match mind.state {
        StateId::Idle => mind.state_time = mind.random.between(roam.idle_time_min, roam.idle_time_max),
        StateId::Wander => (mind.state_time, mind.goal) = (roam.wander_timeout, Vec3::NAN),
        StateId::Returning => (mind.state_time, mind.goal) = (LONGEST_WALK, mind.home),
        StateId::Investigate => {
            mind.state_time = config.hunt.search_time
                + flat_distance(mind.spot.at, mind.goal) * 2.0 / config.motion.walk_speed.max(0.1)
        }
        _ => {}
    }
}

/// A point that it can walk straight towards from where it is.
fn stroll(mind: &mut Mind, centre: Vec3, [least, most]: [f32; 2], context: &Context) -> Vec3 {
    let wanted = flat(centre) + mind.random.in_ring(least, most);
    let mesh = context.nav.mesh_under(mind.spot);
    mesh.map_or(at_height(wanted, mind.spot.at.y), |mesh| {
        mesh.trace(mind.spot, wanted, context.stepping).end.at
    })
}

pub(super) fn roam(
    motion: &Motion,
    mind: &mut Mind,
    context: &Context,
    ask: &mut impl FnMut(Request),
) -> Wish {
    let config = context.config;
    if mind.state == StateId::Wander && mind.goal.is_nan() {
        let centre = if config.roam.wander_anchor == WanderAnchor::Home { mind.home } else { motion.feet };
        mind.goal = stroll(mind, centre, [config.roam.wander_radius_min, config.roam.wander_radius], context);
    }
    let has_arrived = mind.state != StateId::Idle && flat_distance(motion.feet, mind.goal) < ARRIVAL_DISTANCE;
    if has_arrived && mind.state == StateId::Investigate {
        mind.state_time = mind.state_time.min(config.hunt.search_time);
        mind.goal = stroll(mind, motion.feet, [0.0, config.hunt.search_radius * 0.5], context);
        mind.forget_route();
    } else if has_arrived || mind.state_time <= 0.0 {
        if mind.state == StateId::Returning && config.hunt.heals_on_return {
            mind.health = config.life.max_health;
        }
        react(mind, Trigger::Finished(""), config);
        return Wish::REST;
    }
    if mind.state == StateId::Idle {
        return Wish::REST;
    }
    let (direction, remaining) = way_to_goal(mind, config.motion.walk_speed, context, ask);
    // Those who hunt go first.
    Wish { velocity: direction * config.motion.walk_speed, remaining: remaining + 1e4, ..Wish::REST }
}

pub(super) fn reel(motion: &Motion, mind: &mut Mind, context: &Context) -> Wish {
    let moved = mind.shove * (SHOVE_DECAY_RATE * context.delta).min(1.0);
    mind.shove -= moved;
    if mind.state_time <= 0.0 && mind.shove.length_squared() < 1e-3 {
        mind.shove = Vec2::ZERO;
        react(mind, Trigger::Finished(""), context.config);
    }
    Wish { velocity: moved / context.delta, face: Some(motion.facing), remaining: 0.0, distance: 0.0 }
}
