//! Idling and wandering.

use super::blackboard::Blackboard;
use super::state::{Decision, StateId};
use super::{TickContext, returning};
use crate::agent::World;
use crate::config::{Roam, WanderAnchor};
use crate::locomotion::{Goal, Intent};
use crate::math::{Bounds, at_height, flat};
use glam::Vec3;
use serde::{Deserialize, Serialize};

const TRIES: usize = 8;
/// How far a wall may displace a point before another is tried.
const GOOD_FIT: f32 = 0.3;

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Idle {
    time_left: Option<f32>,
}

impl Idle {
    pub fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext, world: &World) -> Decision {
        let roam = &context.config.roam;
        let time_left = self
            .time_left
            .get_or_insert_with(|| blackboard.random.between(roam.idle_time_min, roam.idle_time_max));
        let waited = *time_left <= 0.0;
        *time_left -= world.delta;
        // After a flight, or a way home that failed, it first takes a breath.
        let is_rested = waited || !matches!(blackboard.interrupted, StateId::Flee | StateId::Returning);
        let is_astray = || {
            !returning::within_leash(
                blackboard.home,
                &blackboard.route,
                context.body.feet(),
                0.0,
                context.config,
            )
        };
        if is_rested && blackboard.route.is_empty() && is_astray() {
            // A hurt one with nothing to gain at home must stay ready to flee.
            blackboard.is_leashed =
                context.config.hunt.heals_on_return || !blackboard.wants_to_flee(context.config);
            Err((StateId::Returning, "is outside its leash"))
        } else if waited && !blackboard.route.is_empty() {
            Err((StateId::Patrol, "the idle time is over"))
        } else if waited && roam.wander_radius > 0.0 {
            Err((StateId::Wander, "the idle time is over"))
        } else {
            Ok(Intent::REST)
        }
    }
}

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Wander {
    destination: Option<Vec3>,
    elapsed: f32,
}

impl Wander {
    pub fn update(
        &mut self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        world: &mut World,
    ) -> Decision {
        match self.destination {
            Some(destination) if context.trip.has_ended_at(destination) => {
                return Err((StateId::Idle, context.trip.outcome()));
            }
            Some(_) if self.elapsed >= context.config.roam.wander_timeout => {
                return Err((StateId::Idle, "wander_timeout passed"));
            }
            None if world.terrain.can_search() => {
                self.destination = Some(pick_destination(blackboard, context, world))
            }
            _ => {}
        }
        self.elapsed += world.delta;
        Ok(self
            .destination
            .map_or(Intent::REST, |at| Intent::go(Goal::place(at), context.config.motion.walk_speed)))
    }
}

fn pick_destination(blackboard: &mut Blackboard, context: &TickContext, world: &mut World) -> Vec3 {
    let roam = &context.config.roam;
    let feet = context.body.feet();
    let home = blackboard.home.map_or(feet, |home| home.at);
    let centre = flat(if roam.wander_anchor == WanderAnchor::Home { home } else { feet });
    let limits = limits(roam, home);
    let outer = roam.wander_radius.max(roam.wander_radius_min);
    let inner = roam.wander_radius.min(roam.wander_radius_min);

    // Staying put is the answer of last resort, and only for someone already inside the limits.
    let leash = Some(context.config.hunt.leash_distance).filter(|leash| *leash > 0.0).unwrap_or(f32::MAX);
    let excess = |point: Vec3| {
        limits.nearest(point).distance(point)
            + (flat(point).distance(centre) - outer).max(0.0)
            + (flat(point - home).length() - leash * 0.9).max(0.0)
    };
    let mut best = (context.spot.at, 1e3 * (excess(context.spot.at) + 0.1));
    for _ in 0..TRIES {
        let wish = centre + blackboard.random.in_ring(inner, outer);
        let allowed = flat(limits.nearest(at_height(wish, feet.y)));
        let point = world.terrain.reachable_near(context.spot, allowed, context.body.layers);
        let misfit = flat(point).distance(wish) + 1e3 * (excess(point) - 0.01).max(0.0);
        if misfit < best.1 {
            best = (point, misfit);
        }
        if misfit <= GOOD_FIT {
            break;
        }
    }
    best.0
}

fn limits(roam: &Roam, home: Vec3) -> Bounds {
    let Bounds { min, max } = roam.wander_box;
    let limited = min.cmplt(max);
    Bounds {
        min: Vec3::select(limited, home + min, Vec3::MIN),
        max: Vec3::select(limited, home + max, Vec3::MAX),
    }
}
