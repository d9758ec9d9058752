//! Where a companion that has been left behind is put.

use crate::base::math::{at_height, flat};
use crate::brain::context::TickContext;
use crate::brain::map::Services;
use crate::world::actors::Actor;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

const DIRECTIONS: u32 = 8;
/// The real ground is looked for this far above and below a place, in metres.
const GROUND_REACH: (f32, f32) = (0.3, 1.2);
/// A leader who is this many metres above the floor is still near enough to it.
const HIGHEST_PERCH: f32 = 2.0;

/// Free floor in the leader's view, as near to `wanted` as it can be. `None` while the leader has none round it.
pub(crate) fn place_beside(
    leader: &Actor,
    wanted: Vec3,
    context: &TickContext,
    services: &mut Services,
) -> Option<Vec3> {
    let (body, config, access) =
        (context.body, context.config, context.access.with_doors_shut().with_jumps(0));
    let (Services { nav, rays, claims, .. }, mask) = (services, config.senses.sight_mask);
    let (spot, islands) = (nav.locate(leader.feet(), access), nav.islands(access));
    let floor = islands.zip(nav.mesh()).and_then(|(islands, mesh)| islands.floor_below_perch(mesh, spot));
    let start = floor.filter(|floor| spot.at.y - floor.at.y < HIGHEST_PERCH).unwrap_or(spot);
    let nearest = leader.contact_distance(body);
    let way = flat(wanted - leader.origin);
    let offset =
        way.normalize_or(Vec2::X) * way.length().min(config.tactics.follow_distance * 2.0).max(nearest * 1.5);
    let mut ground_under =
        |at: Vec3| rays.obstacle(at + Vec3::Y * GROUND_REACH.0, at - Vec3::Y * GROUND_REACH.1, mask);
    // A level may have a navmesh and no colliders.
    let needs_ground = !config.motion.flies() && nav.mesh().is_none() && ground_under(body.feet()).is_some();
    let places = (0..DIRECTIONS)
        .map(|turn| Vec2::from_angle(TAU * turn as f32 / DIRECTIONS as f32).rotate(offset))
        .map(|offset| {
            let on_mesh = nav.view.slide(start, offset, access).map(|spot| spot.at);
            on_mesh.unwrap_or(start.at + at_height(offset, config.motion.cruising_height()))
        });
    let places: Vec<_> = places
        .filter_map(|at| match config.motion.flies() {
            true => Some(at),
            false => ground_under(at).or((!needs_ground).then_some(at)),
        })
        .collect();
    let farthest =
        config.tactics.follow_distance + offset.length() + HIGHEST_PERCH + config.motion.cruising_height();
    let found = places.into_iter().find(|feet| {
        let chest = *feet + Vec3::Y * body.shape.height * 0.6;
        (nearest..farthest).contains(&feet.distance(leader.feet()))
            && context.crowd.has_room(*feet, &body.shape)
            && claims.iter().all(|claim| claim.distance(*feet) > body.shape.radius * 2.0)
            && rays.is_ball_free(chest, body.shape.free_radius().min(body.shape.height * 0.4), mask)
            && rays.is_clear(leader.chest(), chest, mask)
    });
    claims.extend(found);
    found
}
