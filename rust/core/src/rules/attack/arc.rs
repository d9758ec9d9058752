//! The flight of a thrown thing.

use crate::config::Attack;
use crate::world::rays::Rays;
use glam::Vec3;

/// The heights that are tried for the middle of an arc, above its chord, as shares of that one's length.
const BULGES: [f32; 4] = [0.08, 0.2, 0.35, 0.6];
/// An arc is checked as so many straight lines.
const SEGMENTS: u32 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Throw {
    pub velocity: Vec3,
    pub time: f32,
}

/// The arcs that lead there at no more than the attack's speed, the flattest first.
pub(crate) fn throws(from: Vec3, to: Vec3, attack: &Attack) -> impl Iterator<Item = Throw> {
    let (gravity, up) = (attack.projectile_gravity, attack.view.up());
    let throw = move |bulge: f32| {
        let time = (8.0 * bulge * from.distance(to) / gravity).sqrt().max(1e-3);
        Throw { velocity: (to - from) / time + up * gravity * time * 0.5, time }
    };
    BULGES.into_iter().map(throw).filter(|throw| throw.velocity.length() <= attack.projectile_speed)
}

/// For a point that is out of its reach.
pub(crate) fn longest_throw(from: Vec3, to: Vec3, attack: &Attack) -> Vec3 {
    (attack.view.across(to - from).normalize_or_zero() + attack.view.up()).normalize()
        * attack.projectile_speed
}

pub(crate) fn clear_throw(
    from: Vec3,
    to: Vec3,
    attack: &Attack,
    mask: u32,
    rays: &mut dyn Rays,
) -> Option<Throw> {
    throws(from, to, attack).find(|throw| {
        let point = |step: u32| {
            let time = throw.time * step as f32 / SEGMENTS as f32;
            from + throw.velocity * time - attack.view.up() * attack.projectile_gravity * time * time * 0.5
        };
        (0..SEGMENTS).rev().all(|step| rays.is_clear(point(step), point(step + 1), mask))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use proptest::prelude::*;

    fn grenade() -> Attack {
        Attack { projectile_gravity: 12.0, projectile_speed: 18.0, ..bow(0.0, 20.0) }
    }

    proptest! {
        #![proptest_config(seeded_cases())]
        #[test]
        fn every_throw_lands_on_its_point(x in 1f32..15.0, y in -4f32..4.0, z in -10f32..10.0) {
            let to = Vec3::new(x, y, z);
            prop_assert!(throws(Vec3::ZERO, to, &grenade()).count() > 0);
            for Throw { velocity, time } in throws(Vec3::ZERO, to, &grenade()) {
                prop_assert!((velocity * time - Vec3::Y * 6.0 * time * time).distance(to) < 0.01);
                prop_assert!(velocity.length() <= 18.0);
            }
        }
    }

    #[test]
    fn a_higher_wall_takes_a_higher_arc_and_a_tower_has_none() {
        let time_over = |height: f32| {
            let mut walls =
                Walls { boxes: vec![wall(6.0, 0.0, 0.5, 8.0, height)], budget: 0, cast_this_tick: 0 };
            clear_throw(Vec3::Y, Vec3::new(12.0, 1.0, 0.0), &grenade(), 1, &mut walls).map(|throw| throw.time)
        };
        assert!(time_over(4.0).unwrap() > time_over(1.0).unwrap());
        assert_eq!(time_over(30.0), None);
    }
}
