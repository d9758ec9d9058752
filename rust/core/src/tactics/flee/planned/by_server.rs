//! Planning where there is no navmesh to build a graph on, only a server to ask for paths.

use crate::base::math::{at_height, flat};
use crate::tactics::flee::context::FleeContext;
use crate::world::actors::ActorRegistry;
use crate::world::nav::PathServer;
use crate::world::nav::path::Path;
use glam::{Vec2, Vec3};

pub(super) const QUERIES: u32 = 10;
/// How far each path of the fan goes, in metres.
const DISTANCE: f32 = 12.0;
/// The chase is played in steps of this many metres.
const STEP: f32 = 0.5;
/// What a quarter turn costs. A step at 1 m from a threat costs about 1.
const TURN_COST: f32 = 0.05;
/// Added to a gap so that a catch has a finite cost, in metres.
const GAP_SOFTENING: f32 = 0.1;

/// The end of the best of a fan of paths, and the narrowest gap on it. The threats are played
/// as running straight at the animal.
pub(super) fn best_destination(
    server: &dyn PathServer,
    context: &FleeContext,
    heading: Vec2,
    actors: &ActorRegistry,
) -> Option<(Vec3, f32)> {
    let (start, speed) = (context.body.feet(), context.planning_speed());
    let ahead = heading.normalize_or(flat(start - context.nearest.origin).normalize_or(Vec2::X));
    let mut path = Path::default();
    let fan = (0..QUERIES).filter_map(|index| {
        let direction = Vec2::from_angle(index as f32 * std::f32::consts::TAU / QUERIES as f32).rotate(ahead);
        path.clear();
        server.find_route(
            start,
            start + at_height(direction * DISTANCE, 0.0),
            context.body.layers,
            &mut path,
        );
        let end = path.ahead().last()?.spot.at;
        let (mut cost, mut narrowest) = (TURN_COST * (1.0 - direction.dot(ahead)), f32::MAX);
        for (_, threat) in context.threats.iter(actors) {
            let (mut animal, mut hunter, mut corners) = (start, threat.feet(), path.ahead());
            // A path that a wall cuts short is spent standing at its end.
            for _ in 0..(DISTANCE / STEP) as u32 {
                if let [next, rest @ ..] = corners {
                    animal = animal.move_towards(next.spot.at, STEP);
                    corners = if animal == next.spot.at { rest } else { corners };
                }
                hunter = hunter.move_towards(animal, STEP * context.assumed_speed(threat) / speed);
                narrowest = narrowest.min(hunter.distance(animal));
                cost += 1.0 / (hunter.distance(animal) + GAP_SOFTENING).powi(2);
            }
        }
        Some((cost, end, narrowest))
    });
    fan.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, end, narrowest)| (end, narrowest))
}
