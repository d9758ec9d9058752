//! Staggering from a hit, and sliding with it.

use crate::base::math::at_height;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::map::Services;
use crate::brain::state::{Decision, State};
use crate::locomotion::{Gait, Go, Intent};
use glam::Vec2;

/// The shares of a step that are tried, until one is clear.
const STEP_SHARES: [f32; 4] = [1.0, 0.5, 0.25, 0.1];
/// Added to the cooldown, since that starts to run before the stagger's end is noticed.
const COOLDOWN_MARGIN_TICKS: f32 = 1.5;

#[derive(Default)]
pub(crate) struct Stagger {
    step: Vec2,
}

impl State for Stagger {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        if context.is_due(blackboard.shove.time_left()) && !blackboard.modifiers().is_stunned {
            return Decision::finished("recovered from a stagger");
        }
        blackboard.steadiness =
            context.config.reaction.stagger_cooldown + context.delta * COOLDOWN_MARGIN_TICKS;
        self.step = blackboard.shove.advance(context.delta);
        if self.step == Vec2::ZERO {
            Decision::Act(Intent { gait: Gait::Shoved, ..Intent::REST })
        } else {
            Decision::Ask
        }
    }

    /// The navmesh stops it at baked walls and ledges. This stops a gliding body at the rest.
    fn serve(&mut self, _: &mut Blackboard, context: &TickContext, services: &mut Services) -> Decision {
        let (body, (direction, length)) = (context.body, self.step.normalize_and_length());
        let waist = body.shape.point(body.origin, 0.5);
        let is_clear = |length: &f32| {
            let end = waist + at_height(direction * (length + body.shape.radius), 0.0);
            services.rays.is_clear(waist, end, context.config.senses.sight_mask)
        };
        let speed =
            STEP_SHARES.map(|share| share * length).into_iter().find(is_clear).unwrap_or(0.0) / context.delta;
        Decision::Act(Intent { go: Go::Along(direction), speed, gait: Gait::Shoved, ..Intent::REST })
    }
}

#[cfg(test)]
mod tests {
    use crate::config::StateId;
    use crate::testing::*;
    use glam::Vec3;

    #[test]
    fn a_heavy_hit_cancels_a_swing_but_a_hail_of_them_cannot_lock_it() {
        let mut world = TestWorld::new(60.0, &[]);
        let config =
            sentry_with(|config| (config.reaction.stagger_threshold, config.life.max_health) = (20.0, 1e5));
        let (player, fighter) = (world.add_player(point(0.0, -1.5)), world.add_agent(Vec3::ZERO, config));
        world.until(0.3, |world| !world.attacks_of(fighter).is_empty());
        world.damage(fighter, 19.0, Some(player));
        assert_eq!(world.state(fighter), StateId::Attack);
        world.damage(fighter, 20.0, Some(player));
        world.run(0.45);
        assert_eq!((world.state(fighter), world.hits().count()), (StateId::Stagger, 0));
        world.until_state(fighter, StateId::Attack, 0.12);
        world.run_with(6.0, |world| world.damage(fighter, 20.0, Some(player)));
        assert_within(world.hits().count(), 3..=4);
    }

    #[test]
    fn knockback_goes_its_distance_but_not_through_a_wall_that_the_navmesh_lacks() {
        for (push, end) in [(3.0, 2.99..=3.01), (-30.0, -2.6..=-2.1)] {
            let mut world = TestWorld::new(20.0, &[]);
            world.walls.boxes.push(wall(-3.0, 0.0, 0.1, 10.0, 3.0));
            let victim = world.add_agent(Vec3::ZERO, sentry());
            world.agent(victim).knock_back(point(push, 0.0));
            world.run(1.0);
            assert_within(world.position(victim).x, end);
            assert_eq!(world.agent(victim).body.yaw, 0.0);
        }
    }
}
