use crate::support::*;
use enemy_ai_core::brain::StateId;
use enemy_ai_core::math::flat;
use enemy_ai_core::random::Random;
use enemy_ai_core::rules::Rules;
use glam::{Vec2, Vec3};

fn add_block(game: &mut Game, count: u64, corner: Vec2, seed: u64) {
    for index in 0..count {
        game.add(corner + Vec2::new((index / 12) as f32, (index % 12) as f32) * 1.3, seed * 1000 + index);
    }
}

fn tightest_gap(game: &Game) -> f32 {
    let points = game.positions();
    let pairs =
        points.iter().enumerate().flat_map(|(index, a)| points[..index].iter().map(move |b| a.distance(*b)));
    pairs.fold(f32::MAX, f32::min)
}

fn assert_at_rest(game: &mut Game) {
    let before = game.positions();
    for _ in 0..120 {
        game.tick();
        for ((agent, body), before) in game.agents.iter().zip(&before) {
            assert_eq!(
                flat(body.origin),
                *before,
                "one of {} at {} s: {:?}",
                game.agents.len(),
                game.time,
                agent.walker.trip()
            );
        }
    }
}

#[test]
fn a_crowd_surrounds_its_target_keeps_its_spacing_and_comes_to_rest() {
    for (seed, count) in [(0, 12), (1, 30), (2, 60), (3, 200)] {
        let mut game = Game::of_chasers(mesh_of(room(80.0)), Vec3::new(50.0, 0.0, 40.0));
        add_block(&mut game, count, Vec2::new(5.0, 33.0), seed);
        game.run(25.0);
        assert_at_rest(&mut game);
        assert!(tightest_gap(&game) > 0.8, "{count}: {}", tightest_gap(&game));
        let attackers = game.agents.iter().filter(|agent| agent.0.brain.state() == StateId::Attack);
        let mut angles: Vec<f32> =
            attackers.map(|agent| flat(agent.1.origin - game.player).to_angle().to_degrees()).collect();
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
        let mut game = Game::of_chasers(mesh_of(room(60.0)), target);
        game.rules.motion.run_speed = random.between(1.5, 6.0);
        game.rules.combat.basic.range = random.between(1.8, 2.5);
        for index in 0..if target.z < 20.0 { 5 } else { 6 } {
            let offset = Vec2::new(random.between(-2.0, 2.0), 8.0 + index as f32 * 1.2);
            game.add(flat(target) + offset, seed * 10 + index);
        }
        game.run(35.0);
        assert_at_rest(&mut game);
        game.agents.iter().any(|agent| agent.0.brain.state() != StateId::Attack)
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
        let mut game = Game::of_chasers(mesh, Vec3::new(60.0, 0.0, 30.0));
        add_block(&mut game, 100, Vec2::new(2.0, 2.0), seed);
        let (mut searches, mut tightest) = (0, f32::MAX);
        while game.positions().iter().any(|at| at.x < 22.0) {
            game.tick();
            searches += game.terrain.searches;
            tightest = tightest.min(tightest_gap(&game));
            assert!(
                game.time < 50.0,
                "door {door}: {} left",
                game.positions().iter().filter(|at| at.x < 22.0).count()
            );
        }
        assert!(searches < 20, "door {door}: {searches} searches");
        assert!(tightest > 0.5, "door {door}: {tightest}");
        game.run(20.0);
        assert_at_rest(&mut game);
    }
}

#[test]
fn bodies_on_one_point_spread_out_and_stop() {
    let mut rules = Rules::hunter();
    rules.roam.wander_radius = 0.0;
    let mut game = Game::new(mesh_of(room(80.0)), rules, Vec3::ZERO);
    (0..20).for_each(|seed| game.add(Vec2::splat(40.0), seed));
    game.run(8.0);
    assert_at_rest(&mut game);
    assert!(tightest_gap(&game) > 0.8, "{}", tightest_gap(&game));
}
