//! Keeping a distance from the target, between attacks.

use super::attack_geometry::AttackGeometry;
use super::blackboard::Blackboard;
use super::way::{Way, find_way};
use super::{TickContext, returning, ring};
use crate::agent::World;
use crate::config::Attack;
use crate::locomotion::{Gait, Go, Goal, Intent};
use crate::math::flat;
use crate::perception::{Actor, TargetMemory};
use glam::{Vec2, Vec3};

/// The share of its preferred distance that a fighter may be off by.
const DISTANCE_SLACK: f32 = 0.25;
/// The shares of the range of its senses at which it stays, at most, and at which it closes in.
const SENSING_SHARES: (f32, f32) = (0.85, 0.95);
/// Straight back, or else to a side, in radians.
const WAYS_BACK: [f32; 5] = [0.0, 0.7, -0.7, 1.3, -1.3];

#[derive(Clone, Copy, Default, PartialEq)]
enum Stance {
    #[default]
    Holding,
    Advancing,
    Retreating,
}

/// Where a fighter is headed when it is not striking. It starts afresh with each state.
#[derive(Default)]
pub(super) struct Footwork {
    pub is_waiting: bool,
    stance: Stance,
    /// The way that it is moving along the ring: -1, 0 or 1.
    pub shuffle: f32,
    pub vantage: Option<Vec3>,
    pub vantage_in: f32,
    pub approach: ring::Approach,
    pub last_way: Way,
}

pub(super) fn preferred_distance(context: &TickContext) -> f32 {
    context.config.combat.preferred_distance.min(context.config.combat.longest_range() * 0.85)
}

#[inline]
pub(super) fn between_attacks(
    geometry: &AttackGeometry,
    focus: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Intent> {
    let wanted = (context.config.combat.preferred_distance > 0.0).then(|| preferred_distance(context))?;
    // Out of the range of the attacks that it can make from here, it would only turn back.
    let usable =
        blackboard.arsenal.options(&context.config.combat).filter(|attack| geometry.suits(attack, 1.0));
    let (least, most) = Attack::span(usable)?;
    let margin = (most - least) * 0.15;
    let wanted = wanted.min(most - margin).max(least + margin);
    keep_distance(wanted, wanted * DISTANCE_SLACK, focus, actor, blackboard, context, world)
}

/// It sets off when it is out by `slack`, and goes all the way. `None` stays put.
pub(super) fn keep_distance(
    wanted: f32,
    slack: f32,
    focus: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Intent> {
    let range = TargetMemory::range(actor, context.config);
    let wanted = wanted.min(range * SENSING_SHARES.0);
    let excess = actor.origin.distance(context.body.origin) - wanted;
    blackboard.footwork.stance = match blackboard.footwork.stance {
        _ if excess > slack.min(range * SENSING_SHARES.1 - wanted) => Stance::Advancing,
        _ if excess < -slack => Stance::Retreating,
        Stance::Advancing if excess > 0.0 => Stance::Advancing,
        Stance::Retreating if excess < 0.0 => Stance::Retreating,
        _ => Stance::Holding,
    };
    let facing =
        Intent { face_at_rest: Some(actor.origin), speed: context.config.motion.run_speed, ..Intent::REST };
    match blackboard.footwork.stance {
        Stance::Holding => None,
        Stance::Advancing if returning::is_held_back(actor.origin, blackboard, context) => None,
        Stance::Advancing => Some(Intent {
            go: Go::To(Goal { at: actor.feet(), within: 0.3, quarry: Some((focus.id, true)) }),
            ..facing
        }),
        Stance::Retreating => {
            let away = flat(context.body.origin - actor.origin).normalize_or(Vec2::X);
            let way = find_way((away, &WAYS_BACK), focus, actor, blackboard, context, world)?;
            Some(Intent { go: Go::Along(way), gait: Gait::Strafing, ..facing })
        }
    }
}
