//! The one thing that the core asks of a physics engine.

use glam::{UVec3, Vec3};

/// Halvings of a ray that find where it is blocked, to a thousandth of its length.
const BISECTIONS: u32 = 10;

/// The host's line-of-sight test. It is only called on the thread that steps the simulation.
pub trait Rays {
    /// Agents and their targets must not block the ray.
    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool;

    /// Whether rays that could wait may still be cast in this tick.
    fn has_budget(&mut self) -> bool {
        true
    }

    /// Where a walker would meet something too steep to walk up. A host that answers gets
    /// [`crate::sim::SimEvent::MetSolid`] for whatever the navmesh does not know of.
    fn solid(&mut self, _from: Vec3, _to: Vec3, _mask: u32) -> Option<Vec3> {
        None
    }

    /// Whether a cube along the axes touches nothing. Fliers ask. Rays can miss a small thing, so a host that has
    /// shape queries should answer itself.
    fn is_cube_free(&mut self, centre: Vec3, half_side: f32, mask: u32) -> bool {
        let corner = |bits: u32| {
            centre + (UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2).as_vec3() * 2.0 - 1.0) * half_side
        };
        (0..8).all(|from| (0..from).all(|to| self.is_clear(corner(from), corner(to), mask)))
    }

    /// Likewise for a ball.
    fn is_ball_free(&mut self, centre: Vec3, radius: f32, mask: u32) -> bool {
        Vec3::AXES.into_iter().all(|axis| self.is_clear(centre - axis * radius, centre + axis * radius, mask))
    }

    /// Where a shot meets the level. A host whose rays know that should say so itself.
    fn obstacle(&mut self, from: Vec3, to: Vec3, mask: u32) -> Option<Vec3> {
        if self.is_clear(from, to, mask) {
            return None;
        }
        let halve = |(clear, blocked): (Vec3, Vec3), _| {
            let middle = clear.midpoint(blocked);
            if self.is_clear(from, middle, mask) { (middle, blocked) } else { (clear, middle) }
        };
        Some((0..BISECTIONS).fold((from, to), halve).0)
    }
}

/// A level with nothing in it that blocks a view.
#[derive(Default)]
#[non_exhaustive]
pub struct OpenAir;

impl Rays for OpenAir {
    fn is_clear(&mut self, _from: Vec3, _to: Vec3, _mask: u32) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Walls, point, wall};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn an_obstacle_is_found_just_before_the_wall(face in 0.1_f32..19.9) {
            let boxes = vec![wall(face + 0.5, 0.0, 1.0, 4.0, 3.0)];
            let mut walls = Walls { boxes, budget: 0, cast_this_tick: 0 };
            let found = walls.obstacle(Vec3::Y, point(20.0, 0.0) + Vec3::Y, 1).unwrap();
            prop_assert!((face - 0.02..=face + 1e-5).contains(&found.x), "{found}");
            prop_assert_eq!(walls.obstacle(Vec3::Y, point(-20.0, 0.0) + Vec3::Y, 1), None);
        }
    }
}
