use super::*;
use crate::base::math::{at_height, flat, nearest_on_segment};
use crate::base::random::Random;
use crate::base::workers::Workers;
use crate::world::nav::mesh::{MeshEdit, NONE, NavMesh};
use crate::world::nav::{Floor, NavWorld};
use glam::{IVec2, Vec2};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

const SIDE: i32 = 20;

struct Level {
    plan: FloorPlan,
    baker: Baker,
    nav: NavWorld,
}

fn rectangle(min: Vec2, max: Vec2, kind: PieceKind) -> Piece {
    Piece::around(Rect { min, max }.corners(), kind).unwrap()
}

impl Level {
    fn new(radius: f32, terrain: Terrain) -> Self {
        let traveller =
            Traveller { silhouette: Silhouette::round(radius), mask: 1, terrain, is_in_side_view: false };
        let mut nav = NavWorld::default();
        nav.set_floor(Floor::Mesh(Arc::new(NavMesh::empty(Baker::tolerances(1.0)))));
        Self { plan: FloorPlan::default(), baker: Baker::new(traveller, 6.0), nav }
    }

    /// Tiles of one metre, with a block for each row.
    fn set_walls(&mut self, walls: &BTreeSet<[i32; 2]>) {
        for row in -1..=SIDE {
            let tiles = walls.iter().filter(|tile| tile[1] == row).map(|tile| IVec2::from(*tile).as_vec2());
            self.plan.set(
                BlockId(1, [0, row]),
                tiles.map(|at| rectangle(at, at + 1.0, PieceKind::Solid(1))).collect(),
            );
        }
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let mut edit = MeshEdit::default();
            self.baker.update(&self.plan, true, &Workers::new(1), &mut edit);
            self.nav.edit(edit);
        }
    }

    fn is_walkable(&self, at: Vec2) -> bool {
        let spot = self.nav.locate(at_height(at, 0.0), 1);
        spot.triangle != NONE && flat(spot.at).distance(at) < 4e-3
    }

    fn leads(&mut self, from: Vec2, to: Vec2) -> bool {
        let [from, to] = [from, to].map(|at| self.nav.locate(at_height(at, 0.0), 1));
        self.nav.leads_to(from, to, 1)
    }
}

fn random_walls(random: &mut Random) -> BTreeSet<[i32; 2]> {
    let tiles = (-1..=SIDE).flat_map(|x| (-1..=SIDE).map(move |y| [x, y]));
    tiles.filter(|tile| tile.iter().any(|at| !(0..SIDE).contains(at)) || random.unit() < 0.35).collect()
}

fn flood(walls: &BTreeSet<[i32; 2]>, start: [i32; 2]) -> BTreeSet<[i32; 2]> {
    let (mut reached, mut open) = (BTreeSet::from([start]), vec![start]);
    while let Some([x, y]) = open.pop() {
        let around = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]];
        open.extend(around.into_iter().filter(|tile| !walls.contains(tile) && reached.insert(*tile)));
    }
    reached
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::testing::seeded_cases() })]

    #[test]
    fn tiles_are_joined_just_as_a_flood_joins_them_also_after_changes(seed: u64, radius in 0.1_f32..0.485) {
        let (random, mut level) = (&mut Random::new(seed), Level::new(radius, Terrain::Floors));
        let mut walls = random_walls(random);
        walls.remove(&[0, 0]);
        for _ in 0..4 {
            level.set_walls(&walls);
            level.run(4);
            let reached = flood(&walls, [0, 0]);
            for tile in (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| [x, y])) {
                let middle = IVec2::from(tile).as_vec2() + 0.5;
                prop_assert_eq!(level.is_walkable(middle), !walls.contains(&tile), "{:?}", tile);
                prop_assert!(walls.contains(&tile) || level.leads(Vec2::splat(0.5), middle) == reached.contains(&tile), "{tile:?}");
            }
            let tile = [0; 2].map(|_| 1 + random.below(SIDE as usize - 1) as i32);
            _ = walls.remove(&tile) || walls.insert(tile);
        }
    }

    #[test]
    fn the_ground_keeps_a_radius_from_any_outline_and_little_more(seed: u64, radius in 0.1_f32..1.5) {
        let (random, mut level) = (&mut Random::new(seed), Level::new(radius, Terrain::Floors));
        let star: Vec<_> = (0..9).map(|corner| Vec2::from_angle(corner as f32 * 0.69) * random.between(1.0, 8.0)).collect();
        level.plan.set(BlockId(1, [0; 2]), Piece::filling(&star, PieceKind::Solid(1)));
        level.baker.cover(Rect::around([Vec2::ZERO]), &level.plan);
        level.run(1);
        for at in (0..200).map(|_| random.in_ring(0.0, 12.0)) {
            let edges = || star.iter().zip(star.iter().cycle().skip(1));
            let distance = edges().map(|(a, b)| nearest_on_segment(*a, *b, at).distance(at)).fold(f32::MAX, f32::min);
            let is_inside = edges().map(|(a, b)| (*a - at).angle_to(*b - at)).sum::<f32>().abs() > 3.0;
            prop_assert!(!level.is_walkable(at) || !is_inside && distance > radius - 0.007, "{at}");
            prop_assert!(level.is_walkable(at) || is_inside || distance < radius * 1.09, "{at}");
        }
    }
}

#[test]
fn floors_bound_a_walker_and_not_a_flier_and_other_layers_stop_neither() {
    for (terrain, crosses) in [(Terrain::Floors, false), (Terrain::Anywhere, true)] {
        let (mut level, floor) = (Level::new(0.4, terrain), PieceKind::Floor(Surface::OPEN));
        let banks = [0.0, 12.0].map(|x| rectangle(Vec2::X * x, Vec2::X * x + 8.0, floor));
        level.plan.set(BlockId(1, [0; 2]), banks.into());
        level.plan.set(BlockId(2, [0; 2]), vec![rectangle(Vec2::ONE, Vec2::splat(3.0), PieceKind::Solid(2))]);
        level.run(1);
        assert!(level.is_walkable(Vec2::splat(2.0)));
        assert_eq!(level.leads(Vec2::splat(2.0), Vec2::new(15.0, 2.0)), crosses);
    }
}

#[test]
fn open_ground_follows_whoever_asks_and_is_taken_up_behind_them() {
    let mut level = Level::new(0.4, Terrain::Floors);
    for second in 0..100 {
        let at = Vec2::X * second as f32 * 20.0;
        level.baker.cover(Rect::around([at]), &level.plan);
        level.run(60);
        assert!(level.is_walkable(at + 20.0) && level.leads(at, at - 20.0), "{second}");
    }
    assert!(!level.is_walkable(Vec2::X * 1000.0));
}

#[test]
fn a_body_as_wide_as_a_corridor_fits_and_a_wider_one_does_not() {
    let pixel = 1.0 / 32.0;
    let reach = |pixels: f32| Silhouette::round(pixels * pixel).coarse(pixel).most() / pixel;
    assert_eq!([7.0, 8.0, 8.4, 8.6, 31.0, 32.0].map(reach), [7.0, 7.5, 7.5, 8.5, 31.0, 31.5]);
}
