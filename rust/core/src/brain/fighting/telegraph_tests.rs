//! What a telegraph shows is what its attack hits.

use crate::base::math::{at_height, flat};
use crate::config::{Attack, AttackType};
use crate::rules::attack::Zone;
use crate::testing::*;
use glam::{Vec2, Vec3};
use proptest::prelude::*;

/// Nearer to an edge than this many metres, either answer is right.
const EDGE: f32 = 0.03;

fn attacks() -> impl Strategy<Value = Attack> {
    let base = Attack { shows_telegraph: true, windup: 0.5, range: 7.0, cooldown: 99.0, ..Attack::default() };
    (0..9, 1.5..5.0_f32, 20.0..360.0_f32, 1..6_u32).prop_map(move |(shape, size, fan_angle, shot_count)| {
        let (blow, travel_distance) = (base.clone(), size * 2.0 + 4.0);
        let shot = Attack { kind: AttackType::Projectile, spread: size, ..base.clone() };
        match shape {
            0 => blow,
            1 => Attack { fan_angle, ..blow },
            2 => Attack { blast_radius: size + 2.0, ..blow },
            3 => Attack { travel_distance, ..blow },
            4 => Attack { travel_distance, travel_height: 2.0, blast_radius: size, ..blow },
            5 => Attack { shot_count, fan_angle, ..shot },
            6 => Attack { kind: AttackType::Instant, shot_count, fan_angle, ..shot },
            7 => Attack { blast_radius: size, ..shot },
            _ => Attack { blast_radius: size, projectile_gravity: 10.0, shot_count, fan_angle, ..shot },
        }
    })
}

/// By the triangles that a host draws.
fn is_drawn(zone: &Zone, point: Vec2) -> bool {
    zone.patches.iter().flat_map(|patch| patch.triangles()).any(|corners| {
        let [a, b, c] = corners.map(|corner| flat(corner) - point);
        let turns = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
        turns.iter().all(|turn| *turn > 0.0) || turns.iter().all(|turn| *turn < 0.0)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, ..seeded_cases() })]

    #[test]
    fn whoever_stands_inside_is_hit_and_nobody_else(
        attack in attacks(),
        (bearing, distance) in (-1.5..1.5_f32, 3.0..6.5_f32),
        (wall_x, wall_z) in (-7.0..7.0_f32, 1.5..6.0_f32),
        (corner, share, offset) in (any::<prop::sample::Index>(), 0.2..1.3_f32, (-0.4..0.4_f32, -0.4..0.4_f32)),
    ) {
        let (mut config, pillar) = (keen_sentry(), wall(wall_x, wall_z, 2.0, 0.4, 3.0));
        (config.combat.listed, config.motion.run_speed) = (vec![attack], 0.0);
        let mut world = TestWorld::new(120.0, &[pillar]);
        let player = world.add_player(at_height(Vec2::from_angle(bearing).rotate(Vec2::NEG_Y) * distance, 0.0));
        world.add_agent(Vec3::ZERO, config);
        world.until(2.0, |world| world.game.sim.telegraphs().next().is_some());
        let zone = world.game.sim.telegraphs().next().unwrap().zone;
        let patch = corner.get(&zone.patches);
        let spot = flat(patch.centre.lerp(*corner.get(&patch.rim), share)) + Vec2::from(offset);
        let is_inside = is_drawn(&zone, spot);
        let is_clear = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].iter().all(|way| is_drawn(&zone, spot + way * EDGE) == is_inside);
        let is_in_wall = spot.distance(spot.clamp(flat(pillar.min), flat(pillar.max))) < 0.4;
        prop_assume!(is_clear && !is_in_wall && spot.length() > 0.8);
        world.move_player(player, at_height(spot, 0.0));
        world.run(3.0);
        prop_assert_eq!(world.hits().count() > 0, is_inside, "at {}", spot);
    }
}
