//! Whatever edits a mesh has been through, it is as good as one that was made that way.

use super::*;
use crate::base::math::flat;
use crate::base::random::Random;
use crate::testing::{assert_within, point, tile};
use crate::world::nav::obstacles::{Obstacle, ObstacleId, ObstacleKind, Outline};
use crate::world::nav::path::Search;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const TILE: f32 = 8.0;
const ACROSS: u64 = 3;

/// A floor of tiles, with obstacles and links that come and go.
struct Level {
    mesh: NavMesh,
    random: Random,
    obstacles: BTreeMap<ObstacleId, Obstacle>,
    lifted: Vec<u64>,
}

fn corner_of(tile: u64) -> Vec3 {
    point((tile % ACROSS) as f32, (tile / ACROSS) as f32) * TILE
}

impl Level {
    fn new(seed: u64) -> Self {
        let regions = (0..ACROSS * ACROSS).map(|index| tile(corner_of(index), TILE, 1 + index as u32 % 3));
        let mesh = NavMesh::build(&MeshSource::new(regions.collect()));
        Self { mesh, random: Random::new(seed), obstacles: BTreeMap::new(), lifted: Vec::new() }
    }

    fn anywhere(&mut self) -> Vec3 {
        point(self.random.unit(), self.random.unit()) * TILE * ACROSS as f32
    }

    /// `watch` is told of each edit, with the revision before it.
    fn change(&mut self, mut watch: impl FnMut(&NavMesh, u32, &Journal)) {
        let mut apply = |edit: MeshEdit, mesh: &mut NavMesh| {
            let since = mesh.revision();
            let (journal, _) = edit.apply(mesh);
            watch(mesh, since, &journal);
        };
        let (mut edit, id) = (MeshEdit::default(), self.random.below(9) as u64);
        match self.random.below(10) {
            0 => edit.remove_region(RegionId(id)),
            1 => edit.set_region(self.patch(id)),
            2 => {
                let was_lifted = self.lifted.extract_if(.., |tile| *tile == id).count() > 0;
                self.lifted.extend((!was_lifted).then_some(id));
                edit.move_region(
                    RegionId(id),
                    Affine3A::from_translation(Vec3::Y * 9.0 * f32::from(!was_lifted)),
                );
            }
            3 => {
                let link = LinkSource::new(
                    corner_of(id) + point(1.0, 2.0),
                    corner_of(8 - id) + point(6.0, 3.0),
                    id < 5,
                );
                edit.set_link(LinkId(id), Some(LinkSource { layers: self.random.below(2) as u32, ..link }));
            }
            4 | 5 => {
                self.obstacles.remove(&ObstacleId(id));
                edit.set_obstacle(ObstacleId(id), None);
            }
            _ => {
                let (centre, size) = (self.anywhere(), self.random.between(0.2, 7.0));
                let along = self.random.direction() * size;
                let points = [centre, centre + Vec3::new(along.x, 2.0, along.y), centre + point(0.5, 0.0)];
                let outline =
                    Outline::around(&points[..1 + self.random.below(3)], self.random.unit()).unwrap();
                let obstacle = Obstacle { outline, kind: ObstacleKind::Wall };
                self.obstacles.insert(ObstacleId(id), obstacle.clone());
                edit.set_obstacle(ObstacleId(id), Some(obstacle));
            }
        }
        apply(edit, &mut self.mesh);
        // As a host does, since a tile that moves takes its obstacles along.
        let mut edit = MeshEdit::default();
        let moved = self.obstacles.iter().filter(|(id, obstacle)| self.mesh.obstacle(**id) != Some(obstacle));
        moved.for_each(|(id, obstacle)| edit.set_obstacle(*id, Some(obstacle.clone())));
        apply(edit, &mut self.mesh);
    }

    fn patch(&mut self, id: u64) -> Patch {
        self.lifted.retain(|tile| *tile != id);
        Patch::build(RegionId(id), &tile(corner_of(id), TILE, 1 + id as u32 % 3), &Tolerances::default())
    }
}

fn used_portals(mesh: &NavMesh) -> impl Iterator<Item = (u32, &Portal)> {
    (0..).zip(mesh.portals()).filter(|(index, portal)| portal.twin != *index)
}

#[test]
fn the_ground_is_barred_under_obstacles_and_open_everywhere_else() {
    for mut level in (0..40).map(Level::new) {
        for _ in 0..40 {
            level.change(|_, _, _| {});
            for (index, portal) in used_portals(&level.mesh) {
                let twin = level.mesh.portal(portal.twin);
                assert_eq!((twin.twin, twin.from, twin.to), (index, portal.to, portal.from));
                assert!(level.mesh.portals_of(portal.from).contains(&index));
            }
            let area: f32 = level.mesh.triangles().iter().filter(|t| t.layers != 0).map(Triangle::area).sum();
            assert_within(area - level.mesh.region_ids().len() as f32 * TILE * TILE, -0.1..=0.1);
            for _ in 0..20 {
                let (from, step) = (level.anywhere(), level.random.direction() * 3.0);
                let clearance = |at: Vec3| {
                    level.obstacles.values().map(|it| it.outline.distance(flat(at))).fold(9.0, f32::min)
                };
                let is_floor = |at: Vec3| {
                    level.mesh.locate_among(at, |_| true).is_some_and(|spot| spot.at.distance(at) < 0.01)
                };
                let open = level.mesh.locate(from, 1).filter(|spot| spot.at.distance(from) < 0.01);
                assert!(open.is_none() || clearance(from) > 0.47, "{from} is open");
                assert!(open.is_some() || clearance(from) < 1.3 || !is_floor(from), "{from} is barred");
                let way = (0..=60).map(|part| from + point(step.x, step.y) * part as f32 / 60.0);
                if let Some(start) = open {
                    let is_stopped = level.mesh.trace(start, flat(from) + step, 1).wall.is_some();
                    let is_well_inside = |at: Vec3| {
                        [0.05, -0.05]
                            .iter()
                            .all(|d| is_floor(at + point(*d, *d)) && is_floor(at + point(*d, -d)))
                    };
                    assert!(is_stopped || way.clone().all(|at| clearance(at) > 0.47), "{from} leads through");
                    assert!(
                        !is_stopped || way.clone().any(|at| clearance(at) < 1.3 || !is_well_inside(at)),
                        "{from} + {step} is stopped at {:?} by {:?}",
                        level.mesh.trace(start, flat(from) + step, 1),
                        level.obstacles
                    );
                }
            }
        }
    }
}

#[test]
fn it_is_whole_again_once_every_obstacle_has_gone() {
    let whole = used_portals(&Level::new(0).mesh).count();
    for mut level in (0..40).map(Level::new) {
        (0..200).for_each(|_| level.change(|_, _, _| {}));
        let mut edit = MeshEdit::default();
        for id in 0..9 {
            edit.set_obstacle(ObstacleId(id), None);
            edit.set_link(LinkId(id), None);
            if level.mesh.region_ids().all(|region| region != RegionId(id)) {
                edit.set_region(level.patch(id));
            }
            edit.move_region(RegionId(id), Affine3A::IDENTITY);
        }
        edit.apply(&mut level.mesh);
        assert_eq!(used_portals(&level.mesh).count(), whole);
        assert_within(level.mesh.portals().len(), whole..=4000);
    }
}

#[test]
fn updated_islands_are_those_that_a_fresh_look_finds() {
    for mut level in (0..60).map(Level::new) {
        let mut islands = Islands::new(&level.mesh, 1);
        for _ in 0..60 {
            level.change(|mesh, _, changes| islands.update(mesh, &changes.triangles));
            let (fresh, count) = (Islands::new(&level.mesh, 1), level.mesh.triangles().len());
            let mut names = [FxHashMap::default(), FxHashMap::default()];
            for triangle in 0..count as u32 {
                let (own, other) = (islands.of(triangle), level.random.below(count) as u32);
                assert_eq!(*names[0].entry(own).or_insert(fresh.of(triangle)), fresh.of(triangle));
                assert_eq!(*names[1].entry(fresh.of(triangle)).or_insert(own), own);
                assert_eq!(islands.leads_to(triangle, other), fresh.leads_to(triangle, other));
            }
        }
    }
}

#[test]
fn a_repaired_search_finds_the_ways_that_a_fresh_one_does() {
    let (mut excess, mut compared) = (0.0, 0.0);
    for mut level in (0..40).map(Level::new) {
        let (mut search, mut fresh) = (Search::default(), Search::default());
        search.start(&level.mesh, level.mesh.locate(point(1.0, 1.5), 1).unwrap(), 1, None);
        for _ in 0..40 {
            let mut holds = true;
            level.change(|mesh, since, changes| {
                holds = holds && mesh.has_kept(search.goal().triangle, since) && search.repair(mesh, changes);
            });
            let at = level.anywhere();
            let Some(start) = level.mesh.locate(at, 1) else { break };
            if !holds {
                search.start(&level.mesh, start, 1, None);
            }
            fresh.start(&level.mesh, search.goal(), 1, None);
            search.advance(&level.mesh, u32::MAX);
            fresh.advance(&level.mesh, u32::MAX);
            for _ in 0..10 {
                let at = level.anywhere();
                let from = level.mesh.locate(at, 1).unwrap();
                let [own, expected] =
                    [&search, &fresh].map(|search| search.way_from(&level.mesh, from).map(|way| way.1));
                assert_eq!(own.is_some(), expected.is_some(), "from {from:?}");
                if let Some((own, expected)) = own.zip(expected) {
                    assert_within((own + 1.0) / (expected + 1.0), 0.8..=1.25);
                    (excess, compared) = (excess + (own + 1.0) / (expected + 1.0) - 1.0, compared + 1.0);
                }
            }
        }
    }
    assert_within(excess / compared, -0.01..=0.01);
}

#[test]
fn switching_a_link_elsewhere_costs_a_finished_search_almost_nothing() {
    let mut mesh = NavMesh::build(&MeshSource::new(vec![tile(Vec3::ZERO, 100.0, 50)]));
    let mut search = Search::default();
    search.start(&mesh, mesh.locate(point(1.0, 1.5), 1).unwrap(), 1, None);
    assert_within(search.advance(&mesh, u32::MAX), 5000..=30_000);
    for layers in [1, 0, 1, 0] {
        let (mut edit, link) =
            (MeshEdit::default(), LinkSource::new(point(97.0, 90.5), point(90.5, 97.0), true));
        edit.set_link(LinkId(0), Some(LinkSource { layers, ..link }));
        let (changes, _) = edit.apply(&mut mesh);
        assert!(search.repair(&mesh, &changes));
        assert_within(search.advance(&mesh, u32::MAX), 1..=150);
    }
}

#[test]
fn a_change_beside_the_goal_is_mended_over_several_ticks() {
    let mut mesh = NavMesh::build(&MeshSource::new(vec![tile(Vec3::ZERO, 100.0, 50)]));
    let (mut search, mut fresh, mut edit) = (Search::default(), Search::default(), MeshEdit::default());
    search.start(&mesh, mesh.locate(point(1.0, 1.5), 1).unwrap(), 1, None);
    search.advance(&mesh, u32::MAX);
    let outline = Outline::around(&[point(4.5, 9.0), point(9.0, 4.5).with_y(2.0)], 0.5).unwrap();
    edit.set_obstacle(ObstacleId(1), Some(Obstacle { outline, kind: ObstacleKind::Wall }));
    let (changes, _) = edit.apply(&mut mesh);
    assert!(search.repair(&mesh, &changes));
    search.advance(&mesh, 10);
    assert_eq!(search.frontier(), 0.0, "nothing is known to be complete yet");
    while search.advance(&mesh, 100) > 0 {}
    fresh.start(&mesh, search.goal(), 1, None);
    fresh.advance(&mesh, u32::MAX);
    for at in [point(12.0, 12.5), point(90.5, 80.0), point(40.5, 97.0)] {
        let cost = |search: &Search| search.way_from(&mesh, mesh.locate(at, 1).unwrap()).unwrap().1;
        assert_within(cost(&search) / cost(&fresh), 0.98..=1.02);
    }
}
