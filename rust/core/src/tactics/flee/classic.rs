//! The three strategies that games usually write by hand.

use super::context::FleeContext;
use crate::base::math::{Carried, at_height, flat, flat_distance, forward_of};
use crate::base::random::Random;
use crate::locomotion::{Go, Goal, Progress};
use crate::tactics::query::PositionQuery;
use crate::world::nav::NavWorld;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

const TRIES: usize = 30;
/// A destination or a threat is close within this many metres: about a body's length.
const CLOSE: f32 = 1.0;
/// Where every point is a bad one, picking again in every tick would leave it trembling. In seconds.
const LEAST_PICK_INTERVAL: f32 = 0.2;
/// With a threat within this many metres, an animal that has not got a body's length in this many seconds
/// is cornered.
const CORNERING_DISTANCE: f32 = 4.0;
const CORNERING_TIME: f32 = 1.0;
/// A refuge is picked again after this many seconds. It is good enough at this many times the safe distance.
const REFUGE_INTERVAL: f32 = 0.4;
const REFUGE_RATIO: f32 = 1.2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Classic {
    destination: Option<Vec3>,
    since_pick: f32,
    halted_at: Vec3,
    halted_for: f32,
}

fn away_from_threat(context: &FleeContext) -> Vec2 {
    flat(context.body.origin - context.nearest.origin).normalize_or(forward_of(context.body.yaw))
}

impl Classic {
    pub fn carry(&mut self, carried: Carried) {
        (self.destination, self.halted_at) = (self.destination.map(carried), carried(self.halted_at));
    }

    pub fn destination(&self) -> Option<Vec3> {
        self.destination
    }

    pub fn is_cornered(&self) -> bool {
        self.halted_for >= CORNERING_TIME
    }

    fn watch_for_corner(&mut self, context: &FleeContext, delta: f32) {
        let origin = context.body.origin;
        if origin.distance(self.halted_at) > CLOSE
            || origin.distance(context.nearest.origin) > CORNERING_DISTANCE
        {
            (self.halted_at, self.halted_for) = (origin, 0.0);
        }
        self.halted_for += delta;
    }

    pub fn run_away(&mut self, context: &FleeContext) -> Go {
        self.watch_for_corner(context, context.delta);
        let (away, feet) = (away_from_threat(context), context.body.feet());
        self.destination = Some(at_height(flat(feet) + away * context.config.senses.keep_range(), feet.y));
        Go::Along(away)
    }

    /// Whether it is time for [`Self::pick_destination`].
    pub fn needs_destination(&mut self, is_guarded: bool, context: &FleeContext) -> bool {
        self.since_pick += context.delta;
        let (origin, threat) = (context.body.origin, context.nearest.origin);
        self.destination.is_none_or(|destination| {
            let reached =
                flat_distance(origin, destination) <= CLOSE || context.trip.has_ended_at(destination);
            let is_unsafe = threat.distance(destination) <= context.config.senses.keep_range()
                || threat.distance(origin) <= CLOSE;
            self.since_pick >= LEAST_PICK_INTERVAL && (reached || is_guarded && is_unsafe)
        })
    }

    /// At its safe distance, and on the side away from the threat if there is floor there.
    pub fn pick_destination(&mut self, context: &FleeContext, random: &mut Random, nav: &mut NavWorld) {
        if !nav.budget.allows_search() {
            return;
        }
        let (origin, away) = (context.body.origin, away_from_threat(context));
        let candidates = (0..TRIES).map(|_| {
            let wanted = flat(origin) + random.direction() * context.config.senses.keep_range();
            nav.reachable_near(context.spot, wanted, context.access)
        });
        let is_away = |point: &Vec3| f32::from(flat(*point - origin).dot(away) > 0.0);
        self.destination = PositionQuery::over(candidates).score(is_away).good_enough(1.0);
        self.since_pick = 0.0;
    }

    /// Whether it is time for [`Self::pick_refuge`].
    pub fn needs_refuge(&mut self, context: &FleeContext) -> bool {
        self.since_pick += context.delta;
        self.destination.is_none()
            || self.since_pick >= REFUGE_INTERVAL && context.trip.progress != Progress::CrossingLink
    }

    /// On ledges: the best place that it can get to without passing the threat.
    pub fn pick_refuge(&mut self, context: &FleeContext) {
        let (from, enough) = (context.body.origin, context.config.senses.keep_range() * REFUGE_RATIO);
        let refuge =
            context.nav.ledges().and_then(|ledges| ledges.escape(from, context.nearest.origin, enough));
        (self.destination, self.since_pick) = (refuge, 0.0);
    }

    pub fn run_to_destination(&mut self, context: &FleeContext) -> Go {
        self.watch_for_corner(context, context.delta);
        self.destination.map_or(Go::Nowhere, |at| Go::To(Goal::place(at)))
    }
}

#[cfg(test)]
mod tests {
    use crate::agent::AgentId;
    use crate::base::ids::ActorId;
    use crate::config::StateId;
    use crate::config::{Config, Strategy};
    use crate::testing::*;
    use glam::Vec3;

    fn start(strategy: Strategy) -> (TestWorld, ActorId, AgentId) {
        let (mut world, mut config) = (TestWorld::new(100.0, &[]), Config::prey());
        (config.flee.strategy, config.senses.sight_range) = (strategy, 5.0);
        let (threat, animal) = (world.add_player(point(0.0, 3.0)), world.add_agent(Vec3::ZERO, config));
        world.until_state(animal, StateId::Flee, 0.1);
        (world, threat, animal)
    }

    #[test]
    fn random_picks_at_the_safe_distance_on_the_far_side_and_again_on_arrival() {
        let (mut world, threat, animal) = start(Strategy::Random);
        for _ in 0..3 {
            let (from, destination) = (world.position(animal), world.brain(animal).destination().unwrap());
            assert_within(destination.distance(from), 11.8..=12.1);
            assert!(destination.z < from.z + 0.2);
            world.until(3.0, |world| {
                world.move_player(threat, world.position(animal) + point(0.0, 3.0));
                world.brain(animal).destination() != Some(destination)
            });
            assert_within(destination.distance(world.position(animal)), 0.8..=1.1);
        }
    }

    #[test]
    fn only_guarded_picks_again_when_the_threat_nears_its_destination() {
        for strategy in [Strategy::Random, Strategy::Guarded] {
            let (mut world, threat, animal) = start(strategy);
            world.run(0.4);
            let destination = world.brain(animal).destination().unwrap();
            world.move_player(threat, world.position(animal).lerp(destination, 0.7));
            world.run(0.25);
            assert_eq!(world.brain(animal).destination() != Some(destination), strategy == Strategy::Guarded);
        }
    }

    #[test]
    fn guarded_picks_again_when_the_threat_is_on_its_heels() {
        let (mut world, threat, animal) = start(Strategy::Guarded);
        world.run(0.4);
        let destination = world.brain(animal).destination();
        // With so short a safe distance, the destination itself stays safe.
        let mut config = Config::clone(&world.agent(animal).config);
        config.senses.lose_range = 5.0;
        world.agent(animal).flee_config = Some(config.into());
        for (gap, seconds, picks_again) in [(2.0, 0.3, false), (0.5, 0.1, true)] {
            world.run_with(seconds, |world| {
                world.move_player(threat, world.position(animal) + point(0.0, gap))
            });
            assert_eq!(world.brain(animal).destination() != destination, picks_again, "at {gap} m");
        }
    }
}
