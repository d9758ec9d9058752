use crate::support::*;
use enemy_ai_core::brain::StateId;
use enemy_ai_core::math::{flat, flat_distance};
use enemy_ai_core::mesh::{Islands, MeshSource, NONE, RegionSource, Spot, WalkMesh};
use enemy_ai_core::random::Random;
use enemy_ai_core::route::{Route, Search};
use glam::{Vec2, Vec3};

/// Dijkstra over every wall corner that sees another: slow, simple and exact.
fn shortest(mesh: &WalkMesh, from: Spot, to: Spot) -> f32 {
    let mut points = vec![from, to];
    for (triangle, index) in mesh.triangles().iter().zip(0..) {
        for edge in (0..3).filter(|edge| triangle.neighbours[*edge] == NONE) {
            let (start, end) = (triangle.corners[edge], triangle.corners[(edge + 1) % 3]);
            let along = (end - start).normalize();
            let inside = mesh.spot_inside(index, end + (along.perp() - along * 2.0) * 0.01);
            points.push(mesh.trace(inside, end + (along.perp() + along) * 0.01, 1).end);
        }
    }
    let mut open: Vec<(f32, Spot)> =
        points.iter().map(|point| (if *point == from { 0.0 } else { f32::MAX }, *point)).collect();
    loop {
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (length, nearest) = open.pop().unwrap();
        if nearest == to {
            return length;
        }
        for (known, point) in open.iter_mut().filter(|other| mesh.is_straight_walk(nearest, other.1, 1)) {
            *known = known.min(length + flat_distance(nearest.at, point.at));
        }
    }
}

fn connected_pair(mesh: &WalkMesh, random: &mut Random) -> (Spot, Spot) {
    let islands = Islands::new(mesh, 1);
    let mut pairs = std::iter::repeat_with(|| (random_spot(mesh, random), random_spot(mesh, random)));
    pairs.find(|(a, b)| islands.leads_to(a.triangle, b.triangle) && a.at.distance(b.at) > 8.0).unwrap()
}

#[test]
fn routes_can_be_walked_and_are_nearly_the_shortest_whether_private_or_shared() {
    for steered in [true, false] {
        let mut detours = Vec::new();
        for seed in 0..150 {
            let random = &mut Random::new(seed);
            let mesh = rubble(random, Vec3::ZERO);
            let (from, to) = connected_pair(&mesh, random);
            let (mut search, mut route) = (Search::default(), Route::default());
            search.start(&mesh, to, 1, steered.then_some(from));
            search.advance(&mesh, u32::MAX);
            assert!(search.write_route(&mesh, from, 100, &mut route));
            let end = route.ahead().iter().fold(from, |here, next| {
                assert!(mesh.is_straight_walk(here, next.spot, 1), "seed {seed}: {here:?} to {next:?}");
                next.spot
            });
            assert_eq!(end, to);
            detours.push(route.length_from(from.at) / shortest(&mesh, from, to));
        }
        let (mean, worst) =
            (detours.iter().sum::<f32>() / detours.len() as f32, detours.iter().copied().fold(0.0, f32::max));
        assert!(mean < 1.03 && worst < 1.25, "steered {steered}: mean {mean}, worst {worst}");
    }
}

#[test]
fn a_chaser_always_arrives_and_never_outruns_its_speed() {
    for seed in 0..150 {
        let random = &mut Random::new(seed);
        let mesh = rubble(random, Vec3::new(5000.0, 0.0, 0.0) * (seed % 2) as f32);
        let (from, to) = connected_pair(&mesh, random);
        let mut game = Game::of_chasers(mesh, to.at);
        let speed = [2.0, 4.0, 30.0][seed as usize % 3];
        (game.rules.motion.run_speed, game.rules.combat.basic.range) = (speed, 1.2);
        game.add(flat(from.at), seed);
        while game.agents[0].0.brain.state() != StateId::Attack {
            let before = game.positions()[0];
            game.tick();
            assert!(game.positions()[0].distance(before) <= speed * TICK + 0.002, "seed {seed}");
            assert!(game.time < 1.0 + 120.0 / speed, "seed {seed}: {:?}", game.agents[0].0.walker.trip());
        }
    }
}

#[test]
fn costly_ground_is_walked_round_unless_that_costs_more() {
    for (travel_cost, goes_round) in [(10.0, true), (1.1, false)] {
        let (xs, zs) = ([0.0, 8.0, 12.0, 20.0], [0.0, 8.0, 10.0]);
        let swamp = RegionSource { travel_cost, ..cells(&xs, &zs, |x, z| (x, z) == (1, 0)) };
        let mesh = WalkMesh::build(&MeshSource::new(vec![cells(&xs, &zs, |x, z| (x, z) != (1, 0)), swamp]));
        let mut game = Game::of_chasers(mesh, Vec3::new(19.0, 0.0, 3.0));
        game.add(Vec2::new(1.0, 3.0), 1);
        while game.positions()[0].x < 10.0 && game.time < 10.0 {
            game.tick();
        }
        assert_eq!(game.positions()[0].y > 7.9, goes_round, "cost {travel_cost}: {}", game.positions()[0]);
    }
}
