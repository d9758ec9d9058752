//! Paths beside the exact shortest.

use super::{Path, Search};
use crate::base::math::flat_distance;
use crate::base::random::Random;
use crate::testing::*;
use crate::world::nav::mesh::{NONE, NavMesh, NavPoint};
use glam::Vec3;

/// Dijkstra over every wall corner that sees another: slow, simple and exact.
fn shortest(mesh: &NavMesh, from: NavPoint, to: NavPoint) -> f32 {
    let mut points = vec![from, to];
    for (triangle, index) in mesh.triangles().iter().zip(0..) {
        for edge in (0..3).filter(|edge| triangle.neighbours[*edge] == NONE) {
            let (start, end) = (triangle.corners[edge], triangle.corners[(edge + 1) % 3]);
            let along = (end - start).normalize();
            let inside = mesh.spot_inside(index, end + (along.perp() - along * 2.0) * 0.01);
            points.push(mesh.trace(inside, end + (along.perp() + along) * 0.01, 1).end);
        }
    }
    let mut open: Vec<(f32, NavPoint)> =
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

#[test]
fn routes_can_be_walked_and_are_nearly_the_shortest_whether_private_or_shared() {
    for steered in [true, false] {
        let mut detours = Vec::new();
        for seed in 0..150 {
            let random = &mut Random::new(seed);
            let mesh = rubble(random, Vec3::ZERO);
            let (from, to) = connected_pair(&mesh, random);
            let (mut search, mut route) = (Search::default(), Path::default());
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
