//! Keeping a distance from the target, between attacks.

use super::{Facts, Mind, returning};
use crate::World;
use crate::math::flat;
use crate::motion::{Gait, Go, Goal, Intent};
use crate::senses::{Actor, Focus};
use glam::{Vec2, Vec3};

/// The share of its preferred distance that a fighter may be off by.
const DISTANCE_SLACK: f32 = 0.25;
const ROOM_TO_STEP: f32 = 1.0;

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
}

pub(super) fn preferred_distance(facts: &Facts) -> f32 {
    facts.rules.combat.preferred_distance.min(facts.rules.combat.longest_range() * 0.85)
}

#[inline]
pub(super) fn between_attacks(
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &World,
) -> Option<Intent> {
    let wanted = (facts.rules.combat.preferred_distance > 0.0).then(|| preferred_distance(facts))?;
    keep_distance(wanted, wanted * DISTANCE_SLACK, focus, actor, mind, facts, world)
}

/// It sets off when it is out by `slack`, and goes all the way. `None` stays put.
pub(super) fn keep_distance(
    wanted: f32,
    slack: f32,
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &World,
) -> Option<Intent> {
    let excess = actor.origin.distance(facts.body.origin) - wanted;
    mind.footwork.stance = match mind.footwork.stance {
        _ if excess > slack => Stance::Advancing,
        _ if excess < -slack => Stance::Retreating,
        Stance::Advancing if excess > 0.0 => Stance::Advancing,
        Stance::Retreating if excess < 0.0 => Stance::Retreating,
        _ => Stance::Holding,
    };
    let facing =
        Intent { face_at_rest: Some(actor.origin), speed: facts.rules.motion.run_speed, ..Intent::REST };
    match mind.footwork.stance {
        Stance::Holding => None,
        Stance::Advancing if returning::is_held_back(actor.origin, mind, facts) => None,
        Stance::Advancing => Some(Intent {
            go: Go::To(Goal { at: actor.feet(), within: 0.3, quarry: Some((focus.id, true)) }),
            ..facing
        }),
        Stance::Retreating => {
            let away = flat(facts.body.origin - actor.origin).normalize_or(Vec2::X);
            Some(Intent { go: Go::Along(way_back(away, facts, world)?), gait: Gait::Strafing, ..facing })
        }
    }
}

pub(super) fn has_room_towards(direction: Vec2, facts: &Facts, world: &World) -> bool {
    world.terrain.has_floor_along(facts.spot, direction * ROOM_TO_STEP, facts.body.layers)
}

fn way_back(away: Vec2, facts: &Facts, world: &World) -> Option<Vec2> {
    let mut ways = [0.0, 0.7, -0.7, 1.3, -1.3].into_iter().map(|turn| Vec2::from_angle(turn).rotate(away));
    ways.find(|way| has_room_towards(*way, facts, world))
}
