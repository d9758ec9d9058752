//! Going back to its post: its patrol route if it has one, or else its home.

use crate::base::math::{at_height, flat_distance, forward_of, yaw_between};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::brain::state::{Decision, State};
use crate::locomotion::{Goal, Intent, Progress};
use crate::rules::leash::Home;

/// It is at home within this many metres, and faces as it did within this many radians.
const AT_HOME: f32 = 0.3;
const FACING_TOLERANCE: f32 = 0.02;

#[derive(Default)]
pub(crate) struct Returning;

impl State for Returning {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        if blackboard.post.is_under_way() && !blackboard.post.is_leashed {
            return Decision::finished("has a goal");
        }
        let (body, motion) = (context.body, &context.config.motion);
        let home = blackboard.post.home.unwrap_or(Home { at: body.feet(), yaw: None });
        let post = blackboard.post.route().next_point().map_or(home, |at| Home { at, yaw: None });
        let walk = Intent::go(
            Goal::place(post.at),
            if blackboard.post.is_leashed { motion.run_speed } else { motion.walk_speed },
        );
        if !context.trip.has_ended_at(post.at) {
            return Decision::Act(walk);
        }
        if let Some(yaw) = post.yaw.filter(|yaw| {
            context.trip.progress == Progress::Arrived && yaw_between(body.yaw, *yaw).abs() > FACING_TOLERANCE
        }) && flat_distance(post.at, body.origin) < AT_HOME
        {
            return Decision::Act(Intent {
                face_at_rest: Some(body.origin + at_height(forward_of(yaw), 0.0)),
                ..walk
            });
        }
        if context.trip.progress == Progress::Unreachable && blackboard.post.route().is_empty() {
            // Otherwise its leash would never let it fight again.
            blackboard.post.home = Some(Home { at: body.feet(), yaw: None });
        }
        if std::mem::take(&mut blackboard.post.is_leashed) && context.config.hunt.heals_on_return {
            blackboard.events.push_back(Event::Recovered);
        }
        let reason = if context.trip.progress == Progress::Arrived {
            "is back at its post"
        } else {
            context.trip.outcome()
        };
        Decision::finished(reason)
    }
}

#[cfg(test)]
mod tests {
    use crate::config::StateId;
    use crate::testing::*;
    use glam::Vec3;

    #[test]
    fn a_patroller_goes_back_to_its_round() {
        let mut world = TestWorld::new(60.0, &[]);
        let guard = world.add_agent(Vec3::ZERO, sentry_with(|config| config.hunt.search_time = 0.0));
        world.set_patrol(guard, &[point(-5.0, 0.0), point(5.0, 0.0)]);
        world.make_noise(point(0.0, -5.0), 10.0, None);
        world.until_state(guard, StateId::Returning, 4.0);
        world.until_state(guard, StateId::Patrol, 5.0);
        assert_within(world.position(guard).distance(point(-5.0, 0.0)), 0.0..=0.3);
    }

    #[test]
    fn a_guard_that_is_staggered_in_a_search_still_goes_back_to_its_post() {
        let mut world = TestWorld::new(60.0, &[]);
        let guard =
            world.add_agent(Vec3::ZERO, sentry_with(|config| config.reaction.stagger_threshold = 5.0));
        world.make_noise(point(12.0, 0.0), 20.0, None);
        world.run(5.0);
        world.damage(guard, 10.0, None);
        world.run(30.0);
        assert_eq!(
            world.states_of(guard),
            [StateId::Investigate, StateId::Stagger, StateId::Returning, StateId::Idle]
        );
        assert_within(world.position(guard).length(), 0.0..=0.2);
    }

    #[test]
    fn a_guard_whose_target_dies_during_a_stagger_goes_back_to_its_post() {
        let mut world = TestWorld::new(60.0, &[]);
        let player = world.add_player(point(0.0, -9.0));
        let guard = world.add_agent(Vec3::ZERO, sentry_with(|config| config.hunt.leash_distance = 20.0));
        world.until_state(guard, StateId::Attack, 4.0);
        world.agent(guard).knock_back(Vec3::ZERO);
        world.actor(player).alive = false;
        world.run(15.0);
        assert_within(world.position(guard).length(), 0.0..=0.2);
    }
}
