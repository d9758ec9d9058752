//! Planning where there is no walk mesh to build a graph on, only a server to ask for routes.

use crate::flee::Peril;
use crate::math::{at_height, flat};
use crate::route::Route;
use crate::senses::Cast;
use crate::terrain::PathServer;
use glam::{Vec2, Vec3};

pub(super) const QUERIES: u32 = 10;
const DISTANCE: f32 = 12.0;

/// The end of the best of a fan of routes, and the narrowest gap on it. The threats are played
/// as running straight at the animal.
pub(super) fn best_destination(
    server: &dyn PathServer,
    peril: &Peril,
    heading: Vec2,
    cast: &Cast,
) -> Option<(Vec3, f32)> {
    let (start, speed) = (peril.body.feet(), peril.speed.max(0.1));
    let ahead = heading.normalize_or(flat(start - peril.nearest.origin).normalize_or(Vec2::X));
    let mut route = Route::default();
    let fan = (0..QUERIES).filter_map(|index| {
        let direction = Vec2::from_angle(index as f32 * std::f32::consts::TAU / QUERIES as f32).rotate(ahead);
        route.clear();
        server.find_route(start, start + at_height(direction * DISTANCE, 0.0), peril.body.layers, &mut route);
        let end = route.ahead().last()?.spot.at;
        let (mut cost, mut narrowest) = (0.05 * (1.0 - direction.dot(ahead)), f32::MAX);
        for (_, threat) in peril.threats.iter(cast) {
            let (mut animal, mut hunter, mut corners) = (start, threat.feet(), route.ahead());
            // A route that a wall cuts short is spent standing at its end.
            for _ in 0..(DISTANCE * 2.0) as u32 {
                if let [next, rest @ ..] = corners {
                    animal = animal.move_towards(next.spot.at, 0.5);
                    corners = if animal == next.spot.at { rest } else { corners };
                }
                hunter = hunter.move_towards(animal, 0.5 * super::assumed_speed(threat, peril) / speed);
                narrowest = narrowest.min(hunter.distance(animal));
                cost += 1.0 / (hunter.distance(animal) + 0.1).powi(2);
            }
        }
        Some((cost, end, narrowest))
    });
    fan.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, end, narrowest)| (end, narrowest))
}
