//! Keeping a distance from the target, between attacks.

use super::sidestep;
use crate::base::math::flat;
use crate::brain::blackboard::{Blackboard, Maneuver};
use crate::brain::context::TickContext;
use crate::config::Attack;
use crate::locomotion::{Go, Goal, Intent};
use crate::rules::attack::AttackGeometry;
use crate::rules::targeting::TargetMemory;
use crate::world::actors::Actor;
use glam::Vec2;

/// The share of its preferred distance that a fighter may be off by.
const DISTANCE_SLACK: f32 = 0.25;
/// The shares of the range of its senses at which it stays, at most, and at which it closes in.
const SENSING_SHARES: (f32, f32) = (0.85, 0.95);
/// It keeps this share of its attacks' span of ranges away from either end.
const RANGE_MARGIN: f32 = 0.15;
/// Closing in ends this near to the target at the latest, in metres.
const NEAREST_APPROACH: f32 = 0.3;

pub(crate) fn preferred_distance(context: &TickContext) -> f32 {
    context.config.combat.preferred_distance.min(context.config.combat.longest_range() * (1.0 - RANGE_MARGIN))
}

#[inline]
pub(crate) fn between_attacks(
    geometry: &AttackGeometry,
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Intent> {
    let wanted = (context.config.combat.preferred_distance > 0.0).then(|| preferred_distance(context))?;
    // Out of the range of the attacks that it can make from here, it would only turn back.
    let usable =
        blackboard.arsenal.options(&context.config.combat).filter(|attack| geometry.suits(attack, 1.0));
    let (least, most) = Attack::span(usable)?;
    let margin = (most - least) * RANGE_MARGIN;
    let wanted = wanted.min(most - margin).max(least + margin);
    keep_distance(wanted, wanted * DISTANCE_SLACK, target, actor, blackboard, context)
}

/// It sets off when it is out by `slack`, and goes all the way. `None` stays put.
pub(crate) fn keep_distance(
    wanted: f32,
    slack: f32,
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Intent> {
    let range = TargetMemory::range(actor, context.config);
    let wanted = wanted.min(range * SENSING_SHARES.0);
    let excess = actor.origin.distance(context.body.origin) - wanted;
    let positioning = blackboard.footwork.positioning();
    positioning.maneuver = match positioning.maneuver {
        _ if excess > slack.min(range * SENSING_SHARES.1 - wanted) => Maneuver::Advancing,
        _ if excess < -slack => Maneuver::Retreating,
        Maneuver::Advancing if excess > 0.0 => Maneuver::Advancing,
        Maneuver::Retreating if excess < 0.0 => Maneuver::Retreating,
        _ => Maneuver::Holding,
    };
    let facing =
        Intent { face_at_rest: Some(actor.origin), speed: context.config.motion.run_speed, ..Intent::REST };
    match positioning.maneuver {
        Maneuver::Holding => None,
        Maneuver::Advancing if blackboard.post.is_held_back(actor.origin, context.body, context.config) => {
            None
        }
        Maneuver::Advancing => Some(Intent {
            go: Go::To(Goal::chase(target.id, actor.feet(), true, NEAREST_APPROACH)),
            ..facing
        }),
        Maneuver::Retreating => {
            let away = flat(context.body.origin - actor.origin).normalize_or(Vec2::X);
            sidestep::step(&mut positioning.retreat, away, facing, context)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::config::Attack;
    use crate::testing::*;
    use glam::Vec3;

    #[test]
    fn an_archer_stays_near_enough_to_see_a_dim_target() {
        // It would lose sight of the target at 7.2 m. From 4 m, backing off is not worth it.
        for (start, end) in [(4.0, 4.0..=4.1), (3.0, 6.0..=6.3)] {
            let (mut world, at) = (TestWorld::new(60.0, &[]), point(0.0, -start));
            let (player, shooter) = (world.add_player(at), world.add_agent(Vec3::ZERO, archer()));
            world.actor(player).visibility = 0.3;
            world.run(20.0);
            assert_eq!((world.states_of(shooter).len(), world.shots_of(shooter)), (2, 10));
            assert_within(world.position(shooter).distance(at), end);
        }
    }

    #[test]
    fn a_preferred_distance_gives_way_to_the_attacks_that_are_ready() {
        let slow = |attack| Attack { cooldown: 5.0, ..attack };
        for (attacks, preferred) in [
            ([Attack::default(), slow(bow(0.0, 12.0))], 7.0),
            ([slow(Attack::default()), bow(6.0, 12.0)], 4.0),
        ] {
            let (mut world, mut config) = (TestWorld::new(60.0, &[]), keen_sentry());
            (config.combat.listed, config.combat.preferred_distance) = (attacks.to_vec(), preferred);
            world.add_player(Vec3::ZERO);
            let fighter = world.add_agent(point(0.0, 8.0), config);
            world.run(20.0);
            assert_within(world.attacks_of(fighter).len(), 10..=20);
            assert_within(world.states_of(fighter).len(), 2..=20);
        }
    }
}
