//! Paths over uneven costs, beside the cheapest that a fine grid allows.

use super::{Path, Search};
use crate::base::math::Cheapest;
use crate::base::random::Random;
use crate::testing::{assert_within, point, tile};
use crate::world::nav::mesh::{MeshSource, NavMesh, RegionSource};
use glam::{IVec2, Vec2};
use std::collections::BinaryHeap;

const ACROSS: i32 = 6;
const TILE: f32 = 6.0;
/// The points of the grid along one tile.
const FINENESS: i32 = 8;

struct Costs(Vec<f32>);

impl Costs {
    fn of_line(&self, from: Vec2, to: Vec2) -> f32 {
        let steps = (from.distance(to) / 0.1).ceil().max(1.0);
        let rate = |step: u32| {
            let tile =
                (from.lerp(to, (step as f32 + 0.5) / steps) / TILE).as_ivec2().min(IVec2::splat(ACROSS - 1));
            self.0[(tile.y * ACROSS + tile.x) as usize]
        };
        (0..steps as u32).map(rate).sum::<f32>() * from.distance(to) / steps
    }

    fn grid_point(index: u32) -> Vec2 {
        let side = (ACROSS * FINENESS) as u32;
        (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) * TILE / FINENESS as f32
    }

    fn cheapest_to(&self, goal: u32) -> Vec<f32> {
        let side = ACROSS * FINENESS;
        let (mut costs, mut open) =
            (vec![f32::MAX; (side * side) as usize], BinaryHeap::from([Cheapest::new(0.0, goal)]));
        while let Some(top) = open.pop() {
            if costs[top.index() as usize] < f32::MAX {
                continue;
            }
            costs[top.index() as usize] = top.cost();
            let here = IVec2::new(top.index() as i32 % side, top.index() as i32 / side);
            let steps = (0..25).map(|step| here + IVec2::new(step % 5 - 2, step / 5 - 2));
            for next in steps.filter(|next| next.min_element() >= 0 && next.max_element() < side) {
                let next = (next.y * side + next.x) as u32;
                if costs[next as usize] == f32::MAX {
                    let cost = self.of_line(Self::grid_point(top.index()), Self::grid_point(next));
                    open.push(Cheapest::new(top.cost() + cost, next));
                }
            }
        }
        costs
    }
}

#[test]
fn a_path_over_uneven_costs_is_near_the_cheapest_whether_or_not_its_search_is_shared() {
    let (mut ratios, mut path, mut search) = (Vec::new(), Path::default(), Search::default());
    for mut random in (0..20).map(Random::new) {
        let costs =
            Costs((0..ACROSS * ACROSS).map(|_| [1.0, 1.0, 1.0, 0.5, 2.0, 5.0][random.below(6)]).collect());
        let region = |(index, cost): (i32, &f32)| RegionSource {
            travel_cost: *cost,
            ..tile(point((index % ACROSS) as f32, (index / ACROSS) as f32) * TILE, TILE, 1)
        };
        let mesh = NavMesh::build(&MeshSource::new((0..).zip(&costs.0).map(region).collect()));
        let mut any = || random.below((ACROSS * FINENESS).pow(2) as usize) as u32;
        let spot =
            |index| mesh.locate(point(Costs::grid_point(index).x, Costs::grid_point(index).y), 1).unwrap();
        let goal = any();
        let cheapest = costs.cheapest_to(goal);
        for (start, is_shared) in (0..20).map(|trip| (any(), trip % 2 == 0)) {
            search.start(&mesh, spot(goal), 1, (!is_shared).then(|| spot(start)));
            search.advance(&mesh, u32::MAX);
            assert!(search.write_route(&mesh, spot(start), 100, &mut path));
            let corners = path.ahead().iter().map(|corner| Vec2::new(corner.spot.at.x, corner.spot.at.z));
            let walk = |(cost, from), to| (cost + costs.of_line(from, to), to);
            let cost = corners.fold((0.0, Costs::grid_point(start)), walk).0;
            ratios.push((cost + 1.0) / (cheapest[start as usize] + 1.0));
        }
    }
    ratios.sort_by(f32::total_cmp);
    assert_within(ratios.iter().sum::<f32>() / ratios.len() as f32, 0.95..=1.03);
    assert_within(ratios[ratios.len() - 1], 1.0..=1.2);
}
