//! Where an agent belongs, and the leash that keeps it near there.

use super::patrol_route::{Destination, PatrolPoint, PatrolRoute};

use crate::base::body::Body;
use crate::base::math::{Carried, at_height, flat, flat_distance, forward_of, yaw_of};
use crate::config::{Config, PatrolMode};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, LazyLock};

/// A step that is tried against the leash, and the part of its reach that it does not count on, in metres.
const LEASH_MARGIN: f32 = 0.3;
/// A target that has moved this far since the agent gave up on it is worth another try, in metres.
const RETRY_DISTANCE: f32 = 1.0;
/// The way that it faces at home goes with a point this far ahead, in metres.
const FACING_LENGTH: f32 = 0.25;

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Home {
    pub at: Vec3,
    pub yaw: Option<f32>,
}

/// Its patrol route if it has one that goes round, or else its home.
#[derive(Default)]
pub(crate) struct Post {
    /// It is on its way back from the end of its leash, and ignores targets.
    pub is_leashed: bool,
    pub home: Option<Home>,
    /// The game has set it since the last tick, and so after any move of the ground.
    pub is_home_new: bool,
    /// Where its target stood when its leash last stopped it.
    pub given_up_at: Option<Vec3>,
    /// Most enemies have none.
    route: Option<Box<PatrolRoute>>,
}

impl Post {
    #[inline]
    pub fn route(&self) -> &PatrolRoute {
        static NO_ROUTE: LazyLock<PatrolRoute> = LazyLock::new(PatrolRoute::default);
        self.route.as_deref().unwrap_or_else(|| &NO_ROUTE)
    }

    pub fn route_mut(&mut self) -> &mut PatrolRoute {
        self.route.get_or_insert_default()
    }

    #[inline]
    pub fn set_route(&mut self, points: &Arc<[PatrolPoint]>) {
        if self.route.is_some() || !points.is_empty() {
            self.route_mut().set_points(points);
        }
    }

    #[inline]
    pub fn set_goal(&mut self, goal: Option<Destination>, mode: PatrolMode) {
        if self.route.is_some() || goal.is_some() || mode == PatrolMode::Once {
            self.route_mut().set_goal(goal, mode);
        }
    }

    /// Whether it is on its way to a goal, or along a lane.
    #[inline]
    pub fn is_under_way(&self) -> bool {
        self.route.as_deref().is_some_and(PatrolRoute::leads_on)
    }

    pub fn carry(&mut self, carried: Carried) {
        if let Some(home) = self.home.as_mut().filter(|_| !self.is_home_new) {
            let at = carried(home.at);
            let turned =
                |yaw| yaw_of(flat(carried(home.at + at_height(forward_of(yaw), 0.0) * FACING_LENGTH) - at));
            *home = Home { at, yaw: if at == home.at { home.yaw } else { home.yaw.map(turned) } };
        }
        self.given_up_at = self.given_up_at.map(carried);
        // A route that many share is carried by whoever gave it out.
        let own = self.route.as_mut().and_then(|route| Arc::get_mut(&mut route.points));
        own.into_iter().flatten().for_each(|point| point.at = carried(point.at));
    }

    /// Whether a point is no more than `beyond` outside the leash.
    #[inline]
    pub fn is_within_leash(&self, point: Vec3, beyond: f32, config: &Config) -> bool {
        config.hunt.leash_distance == 0.0 || {
            let from_home = self.home.map(|home| flat_distance(home.at, point));
            let distance = self.route().distance_to(point, config.roam.patrol_mode).or(from_home);
            distance.is_none_or(|distance| distance <= config.hunt.leash_distance + beyond)
        }
    }

    /// Whether one more step towards this point would take it past the end of its leash.
    pub fn is_held_back(&self, point: Vec3, body: &Body, config: &Config) -> bool {
        let next = || body.feet().move_towards(point, LEASH_MARGIN);
        config.hunt.leash_distance > 0.0 && !self.is_within_leash(next(), 0.0, config)
    }

    /// Whether someone who stands there could be fought without the leash running out again.
    pub fn is_worth_going(&self, point: Vec3, config: &Config) -> bool {
        config.hunt.leash_distance == 0.0
            || self.is_within_leash(point, config.combat.longest_range() - LEASH_MARGIN, config)
                && self.given_up_at.is_none_or(|at| at.distance(point) > RETRY_DISTANCE)
    }
}

#[cfg(test)]
mod tests {
    use crate::agent::AgentId;
    use crate::brain::{Event, Order};
    use crate::config::StateId;
    use crate::config::{Config, PatrolMode};
    use crate::testing::*;
    use glam::Vec3;

    fn leashed(distance: f32) -> Config {
        sentry_with(|config| config.hunt.leash_distance = distance)
    }

    fn trips_home(world: &TestWorld, guard: AgentId) -> usize {
        world.states_of(guard).iter().filter(|state| **state == StateId::Returning).count()
    }

    #[test]
    fn it_turns_back_at_the_end_of_its_leash_and_ignores_hits_on_the_way() {
        for heals in [true, false] {
            let (mut world, mut config) = (TestWorld::new(100.0, &[]), leashed(8.0));
            config.hunt.heals_on_return = heals;
            let (player, guard) = (world.add_player(point(0.0, -6.0)), world.add_agent(Vec3::ZERO, config));
            world.damage(guard, 40.0, None);
            world.until(3.0, |world| {
                world.move_player(player, world.position(guard) + point(0.0, -5.0));
                world.state(guard) == StateId::Returning
            });
            assert_within(world.position(guard).z, -8.1..=-7.9);
            world.damage(guard, 10.0, Some(player));
            world.run_with(1.0, |world| assert_eq!(world.brain(guard).target(), None));
            world.until_state(guard, StateId::Idle, 2.0);
            assert_eq!(world.health_of(guard), if heals { 100.0 } else { 50.0 });
        }
    }

    #[test]
    fn a_target_is_fought_only_if_it_can_be_hit_from_within_the_leash() {
        for (distance, states) in [(6.6, &[StateId::Pursuit, StateId::Attack][..]), (6.9, &[])] {
            let mut world = TestWorld::new(60.0, &[]);
            world.add_player(point(0.0, -distance));
            let guard = world.add_agent(Vec3::ZERO, leashed(5.0));
            world.run(30.0);
            assert_eq!(world.states_of(guard), states, "at {distance} m");
        }
    }

    #[test]
    fn a_leashed_archer_shoots_from_the_end_of_its_leash_and_never_runs_home() {
        let (mut world, mut config) = (TestWorld::new(60.0, &[]), archer());
        config.hunt.leash_distance = 5.0;
        world.add_player(point(0.0, -17.0));
        let guard = world.add_agent(Vec3::ZERO, config);
        world.run(30.0);
        assert_eq!(trips_home(&world, guard), 0);
        assert_within(world.shots_of(guard), 14..=15);
        assert_within(world.position(guard).length(), 4.5..=5.0);
    }

    #[test]
    fn a_chase_that_the_leash_ended_is_tried_again_only_when_the_target_moves() {
        let mut world = TestWorld::new(60.0, &[wall(0.0, -3.0, 20.0, 0.5, 0.3)]);
        let player = world.add_player(point(0.0, -6.0));
        let mut config = leashed(5.0);
        config.senses.field_of_view = 360.0;
        let guard = world.add_agent(Vec3::ZERO, config);
        world.run(30.0);
        assert_eq!(trips_home(&world, guard), 1);
        world.move_player(player, point(1.5, -6.0));
        world.until_state(guard, StateId::Pursuit, 0.3);
    }

    #[test]
    fn a_wanderer_stays_within_its_leash() {
        let (mut world, mut config, mut farthest) = (TestWorld::new(60.0, &[]), leashed(6.0), 0.0_f32);
        (config.roam.idle_time_min, config.roam.idle_time_max) = (0.0, 0.0);
        let guard = world.add_agent(Vec3::ZERO, config);
        world.run_with(60.0, |world| farthest = farthest.max(world.position(guard).length()));
        assert_within(farthest, 3.0..=6.0);
    }

    #[test]
    fn the_leash_spans_the_open_side_of_a_loop_but_not_of_a_back_and_forth_route() {
        for (mode, chases) in [(PatrolMode::Loop, 1), (PatrolMode::BackAndForth, 0)] {
            let (mut world, mut config) = (TestWorld::new(60.0, &[]), leashed(3.0));
            (config.roam.patrol_mode, config.senses.field_of_view) = (mode, 360.0);
            world.add_player(Vec3::ZERO);
            let guard = world.add_agent(point(-9.0, 0.0), config);
            world
                .set_patrol(guard, &[point(-9.0, 0.0), point(-9.0, 20.0), point(9.0, 20.0), point(9.0, 0.0)]);
            world.request(guard, StateId::Patrol);
            world.run(5.0);
            assert_eq!(
                world.times_of(guard, |event| matches!(event, Event::TargetAcquired(_))).len(),
                chases,
                "{mode:?}"
            );
        }
    }

    #[test]
    fn one_that_is_left_outside_its_leash_goes_home() {
        let mut world = TestWorld::new(60.0, &[]);
        let guard = world.add_agent(Vec3::ZERO, leashed(6.0));
        world.run(0.1);
        world.agent(guard).brain_mut().give_order(Order::Move { to: point(12.0, 0.0), speed: 0.0 }).unwrap();
        world.until(4.0, |world| world.events_of(guard).any(|event| *event.1 == Event::OrderFinished(true)));
        world.until(4.0, |world| world.position(guard).length() < 0.3);
    }

    #[test]
    fn one_that_was_knocked_out_of_its_leash_fights_on_at_home() {
        let mut world = TestWorld::new(60.0, &[]);
        world.add_player(point(0.0, -1.5));
        let guard = world.add_agent(Vec3::ZERO, leashed(3.0));
        world.until_state(guard, StateId::Attack, 1.0);
        world.agent(guard).knock_back(point(0.0, 5.0));
        world.until_state(guard, StateId::Returning, 2.0);
        world.until_state(guard, StateId::Attack, 4.0);
    }
}
