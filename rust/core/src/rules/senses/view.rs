//! The geometry of seeing: the cone, and the points of a body that are tried.

use crate::base::body::Body;
use crate::base::math::{at_height, flat, forward_of};
use crate::world::actors::Actor;
use crate::world::rays::Rays;
use glam::Vec3;

/// Beyond this many metres, a shoulder alone does not give anyone away.
pub(crate) const NEARBY: f32 = 15.0;
/// A head is looked for at this share of a body's height, and a shoulder at this share of its radius.
const HEAD_HEIGHT_SHARE: f32 = 0.93;
const SHOULDER_RADIUS_SHARE: f32 = 0.7;

/// The first of the chest, the head and the shoulders that is in view, as an offset from the chest.
pub(crate) fn visible_part(eyes: Vec3, actor: &Actor, mask: u32, rays: &mut dyn Rays) -> Option<Vec3> {
    let chest = actor.chest();
    if rays.is_clear(eyes, chest, mask) {
        return Some(Vec3::ZERO);
    }
    let head = actor.shape.point(actor.origin, HEAD_HEIGHT_SHARE) - chest;
    let shoulder = at_height(
        flat(chest - eyes).perp().normalize_or_zero() * actor.shape.radius * SHOULDER_RADIUS_SHARE,
        0.0,
    );
    let parts = if eyes.distance(chest) <= NEARBY { 3 } else { 1 };
    [head, shoulder, -shoulder].into_iter().take(parts).find(|part| rays.is_clear(eyes, chest + *part, mask))
}

pub(crate) fn in_cone(body: &Body, point: Vec3, field_of_view: f32) -> bool {
    field_of_view >= 360.0 || {
        let offset = flat(point - body.origin);
        forward_of(body.yaw).dot(offset) >= offset.length() * (field_of_view.to_radians() * 0.5).cos()
    }
}

#[cfg(test)]
mod tests {
    use crate::base::math::Bounds;
    use crate::testing::*;
    use glam::{Quat, Vec3};

    fn is_noticed(at: Vec3, walls: &[Bounds]) -> bool {
        let mut world = TestWorld::new(60.0, walls);
        let (player, guard) = (world.add_player(at), world.add_agent(Vec3::ZERO, sentry()));
        world.run(0.25);
        world.brain(guard).target() == Some(player)
    }

    #[test]
    fn sight_ends_at_its_range_and_at_the_edge_of_its_cone() {
        let aside = |degrees: f32| Quat::from_rotation_y(degrees.to_radians()) * point(0.0, -5.0);
        let places = [point(0.0, -9.9), point(0.0, -10.1), aside(59.0), aside(-61.0)];
        assert_eq!(places.map(|at| is_noticed(at, &[])), [true, false, true, false]);
    }

    #[test]
    fn a_head_or_a_shoulder_that_shows_is_seen() {
        let covers =
            [wall(0.0, -7.0, 6.0, 0.3, 1.5), wall(0.0, -7.0, 6.0, 0.3, 2.0), wall(-2.9, -7.0, 6.0, 0.3, 3.0)];
        assert_eq!(covers.map(|cover| is_noticed(point(0.0, -8.0), &[cover])), [true, false, true]);
    }
}
