//! Many agents after one target.

use crate::base::math::flat;
use crate::base::random::Random;
use crate::brain::{Event, MapId};
use crate::config::{Config, StateId};
use crate::testing::*;
use crate::world::nav::mesh::{MeshSource, NavMesh, RegionSource};
use glam::{Vec2, Vec3};

fn add_block(pack: &mut Pack, count: u64, corner: Vec2, seed: u64) {
    for index in 0..count {
        pack.add(corner + Vec2::new((index / 12) as f32, (index % 12) as f32) * 1.3, seed * 1000 + index);
    }
}

fn tightest_gap(pack: &Pack) -> f32 {
    let points = pack.positions();
    let pairs =
        points.iter().enumerate().flat_map(|(index, a)| points[..index].iter().map(move |b| a.distance(*b)));
    pairs.fold(f32::MAX, f32::min)
}

fn assert_at_rest(pack: &mut Pack) {
    let before = pack.positions();
    for _ in 0..120 {
        pack.tick();
        for (agent, before) in pack.agents().zip(&before) {
            assert_eq!(
                flat(agent.body.origin),
                *before,
                "one of {} at {} s: {:?}",
                pack.ids.len(),
                pack.world.time,
                agent.controller.mover.trip()
            );
        }
    }
}

#[test]
fn a_crowd_surrounds_its_target_keeps_its_spacing_and_comes_to_rest() {
    for (seed, count) in [(0, 12), (1, 30), (2, 60), (3, 200)] {
        let mut pack = Pack::of_chasers(mesh_of(room(80.0)), Vec3::new(50.0, 0.0, 40.0));
        add_block(&mut pack, count, Vec2::new(5.0, 33.0), seed);
        pack.run(25.0);
        assert_at_rest(&mut pack);
        assert!(tightest_gap(&pack) > 0.8, "{count}: {}", tightest_gap(&pack));
        let attackers = pack.agents().filter(|agent| agent.brain().state() == StateId::Attack);
        let mut angles: Vec<f32> =
            attackers.map(|agent| flat(agent.body.origin - pack.player).to_angle().to_degrees()).collect();
        angles.sort_by(f32::total_cmp);
        angles.push(angles[0] + 360.0);
        let widest_opening = angles.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max);
        assert!(widest_opening < 100.0, "{count}: {widest_opening}");
    }
}

#[test]
fn in_99_of_100_small_packs_each_finds_a_place_to_attack_from() {
    let leaves_one_out = |seed: &u64| {
        let mut random = Random::new(*seed);
        // Half of the targets have their backs to a wall.
        let target = Vec3::new(20.0, 0.0, [20.0, random.between(0.5, 2.0)][random.below(2)]);
        let mut pack = Pack::of_chasers(mesh_of(room(60.0)), target);
        pack.config.motion.run_speed = random.between(1.5, 6.0);
        pack.config.combat.basic.range = random.between(1.8, 2.5);
        for index in 0..if target.z < 20.0 { 5 } else { 6 } {
            let offset = Vec2::new(random.between(-2.0, 2.0), 8.0 + index as f32 * 1.2);
            pack.add(flat(target) + offset, seed * 10 + index);
        }
        pack.run(35.0);
        assert_at_rest(&mut pack);
        pack.agents().any(|agent| agent.brain().state() != StateId::Attack)
    };
    // One that sets off towards a wall may run out of patience on its way back.
    let failures: Vec<u64> = (0..400).filter(leaves_one_out).collect();
    assert!(failures.len() <= 4, "{failures:?}");
}

#[test]
fn a_crowd_flows_through_a_door_by_one_shared_search() {
    for (seed, door) in [(0, 0.2), (1, 1.0), (2, 3.0)] {
        let mesh = mesh_of(cells(&[0.0, 20.0, 22.0, 70.0], &[0.0, 15.0, 15.0 + door, 40.0], |x, z| {
            x != 1 || z == 1
        }));
        let mut pack = Pack::of_chasers(mesh, Vec3::new(60.0, 0.0, 30.0));
        add_block(&mut pack, 100, Vec2::new(2.0, 2.0), seed);
        let (mut searches, mut tightest) = (0, f32::MAX);
        while pack.positions().iter().any(|at| at.x < 22.0) {
            pack.tick();
            searches += pack.world.game.sim.nav(MapId::default()).searches_started();
            tightest = tightest.min(tightest_gap(&pack));
            assert!(
                pack.world.time < 50.0,
                "door {door}: {} left",
                pack.positions().iter().filter(|at| at.x < 22.0).count()
            );
        }
        assert!(searches < 20, "door {door}: {searches} searches");
        assert!(tightest > 0.5, "door {door}: {tightest}");
        pack.run(20.0);
        assert_at_rest(&mut pack);
    }
}

#[test]
fn bodies_on_one_point_spread_out_and_stop() {
    let mut config = Config::hunter();
    config.roam.wander_radius = 0.0;
    let mut pack = Pack::new(mesh_of(room(80.0)), config, Vec3::ZERO);
    (0..20).for_each(|seed| pack.add(Vec2::splat(40.0), seed));
    pack.run(8.0);
    assert_at_rest(&mut pack);
    assert!(tightest_gap(&pack) > 0.8, "{}", tightest_gap(&pack));
}

#[test]
fn however_many_wait_the_limit_holds_and_everyone_gets_a_turn() {
    for seed in 0..12 {
        let random = &mut Random::new(seed);
        let (count, limit) = (3 + random.below(28), 1 + random.below(4));
        let mut pack = Pack::of_chasers(mesh_of(room(40.0)), Vec3::new(20.0, 0.0, 20.0));
        pack.config.combat.max_attackers = limit as u32;
        (0..count).for_each(|_| pack.add(Vec2::splat(20.0) + random.in_ring(5.0, 15.0), random.seed()));
        let mut has_swung = vec![false; count];
        while pack.world.time < 10.0 + 4.0 * count as f32 / limit as f32 {
            pack.tick();
            has_swung
                .iter_mut()
                .zip(pack.agents())
                .for_each(|(swung, agent)| *swung |= agent.brain().is_swinging());
        }
        let starts: Vec<f32> = pack
            .events()
            .iter()
            .filter(|event| matches!(event.1, Event::AttackStarted(..)))
            .map(|event| event.0)
            .collect();
        assert!(starts.windows(limit + 1).all(|run| run[limit] - run[0] > 1.0 - TICK * 1.5), "seed {seed}");
        assert!(has_swung.iter().all(|swung| *swung), "seed {seed}: {has_swung:?}");
    }
}

#[test]
fn a_chaser_always_arrives_and_never_outruns_its_speed() {
    for seed in 0..150 {
        let random = &mut Random::new(seed);
        let mesh = rubble(random, Vec3::new(5000.0, 0.0, 0.0) * (seed % 2) as f32);
        let (from, to) = connected_pair(&mesh, random);
        let mut pack = Pack::of_chasers(mesh, to.at);
        let speed = [2.0, 4.0, 30.0][seed as usize % 3];
        (pack.config.motion.run_speed, pack.config.combat.basic.range) = (speed, 1.2);
        pack.add(flat(from.at), seed);
        while pack.first().brain().state() != StateId::Attack {
            let before = pack.positions()[0];
            pack.tick();
            assert!(pack.positions()[0].distance(before) <= speed * TICK + 0.002, "seed {seed}");
            assert!(
                pack.world.time < 1.0 + 120.0 / speed,
                "seed {seed}: {:?}",
                pack.first().controller.mover.trip()
            );
        }
    }
}

#[test]
fn costly_ground_is_walked_round_unless_that_costs_more() {
    for (travel_cost, goes_round) in [(10.0, true), (1.1, false)] {
        let (xs, zs) = ([0.0, 8.0, 12.0, 20.0], [0.0, 8.0, 10.0]);
        let swamp = RegionSource { travel_cost, ..cells(&xs, &zs, |x, z| (x, z) == (1, 0)) };
        let mesh = NavMesh::build(&MeshSource::new(vec![cells(&xs, &zs, |x, z| (x, z) != (1, 0)), swamp]));
        let mut pack = Pack::of_chasers(mesh, Vec3::new(19.0, 0.0, 3.0));
        pack.add(Vec2::new(1.0, 3.0), 1);
        while pack.positions()[0].x < 10.0 && pack.world.time < 10.0 {
            pack.tick();
        }
        assert_eq!(pack.positions()[0].y > 7.9, goes_round, "cost {travel_cost}: {}", pack.positions()[0]);
    }
}
