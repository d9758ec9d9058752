//! The three strategies that games usually write by hand.

use super::context::FleeContext;
use crate::agent::World;
use crate::locomotion::{Go, Goal};
use crate::math::{at_height, flat, flat_distance, forward_of};
use crate::random::Random;
use glam::{Vec2, Vec3};

const TRIES: usize = 30;
const CLOSE: f32 = 1.0;
/// Where every point is a bad one, picking again in every tick would leave it trembling.
const LEAST_PICK_INTERVAL: f32 = 0.2;
/// With a threat this near, an animal that has not got a body's length in a second is cornered.
const CORNERING_DISTANCE: f32 = 4.0;
const CORNERING_TIME: f32 = 1.0;

#[derive(Default)]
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

    pub fn run_away(&mut self, context: &FleeContext, world: &World) -> Go {
        self.watch_for_corner(context, world.delta);
        let away = away_from_threat(context);
        let feet = context.body.feet();
        self.destination = Some(at_height(flat(feet) + away * context.config.senses.keep_range(), feet.y));
        Go::Along(away)
    }

    pub fn run_to_random_point(
        &mut self,
        guarded: bool,
        context: &FleeContext,
        random: &mut Random,
        world: &mut World,
    ) -> Go {
        self.watch_for_corner(context, world.delta);
        self.since_pick += world.delta;
        let (origin, threat) = (context.body.origin, context.nearest.origin);
        let safe_distance = context.config.senses.keep_range();
        let spent = |destination: Vec3| {
            let reached =
                flat_distance(origin, destination) <= CLOSE || context.trip.has_ended_at(destination);
            let unsafe_now =
                threat.distance(destination) <= safe_distance || threat.distance(origin) <= CLOSE;
            self.since_pick >= LEAST_PICK_INTERVAL && (reached || guarded && unsafe_now)
        };
        if self.destination.is_none_or(spent) && world.terrain.can_search() {
            let away = away_from_threat(context);
            for _ in 0..TRIES {
                let wish = flat(origin) + random.direction() * safe_distance;
                let point = world.terrain.reachable_near(context.spot, wish, context.body.layers);
                self.destination = Some(point);
                if flat(point - origin).dot(away) > 0.0 {
                    break;
                }
            }
            self.since_pick = 0.0;
        }
        self.destination.map_or(Go::Nowhere, |at| Go::To(Goal::place(at)))
    }
}
