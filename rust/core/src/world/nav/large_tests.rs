//! Meshes that are too large to search whole, and triangles with too many obstacles to cut whole.

use super::mesh::{MeshEdit, MeshSource, NavMesh, Polygons, RegionSource};
use super::obstacles::{Access, Obstacle, ObstacleId, ObstacleKind, Outline};
use super::path::{Path, Search};
use super::{Floor, NavWorld, PathRequest, Planned};
use crate::base::random::Random;
use glam::Vec3;
use std::sync::Arc;

/// Squares of `size` metres, of which some may be left out.
fn tiled(side: u32, size: f32, has_tile: impl Fn(u32, u32) -> bool) -> NavWorld {
    let corner = |index: u32| Vec3::new((index % (side + 1)) as f32, 0.0, (index / (side + 1)) as f32) * size;
    let mut polygons = Polygons::new((0..(side + 1).pow(2)).map(corner).collect());
    for (x, z) in (0..side * side).map(|index| (index % side, index / side)).filter(|(x, z)| has_tile(*x, *z))
    {
        let first = z * (side + 1) + x;
        polygons.push([first, first + 1, first + side + 2, first + side + 1]);
    }
    let source = MeshSource::new(vec![RegionSource::new(polygons)]);
    let mut nav = NavWorld::default();
    nav.set_floor(Floor::Mesh(Arc::new(NavMesh::build(&source))));
    nav
}

fn long_walls() -> NavWorld {
    tiled(100, 2.0, |x, z| z % 10 != 5 || (x + z * 7) % 40 < 2)
}

fn build_wall(nav: &mut NavWorld, id: u32, centre: Vec3, half: Vec3) {
    let corners: Vec<_> = (0..8)
        .map(|bits| centre + Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), half, -half))
        .collect();
    let mut edit = MeshEdit::default();
    let outline = Outline::around(&corners, 0.0).unwrap();
    edit.set_obstacle(ObstacleId(id.into()), Some(Obstacle { outline, kind: ObstacleKind::Wall }));
    nav.edit(edit);
}

/// How far it is along each leg in turn, over the shortest way.
fn detour(nav: &mut NavWorld, from: Vec3, to: Vec3) -> f32 {
    let (access, mut path, mut search) =
        (Access::from(1).with_doors_shut(), Path::default(), Search::default());
    let (start, mesh) = (nav.locate(from, access), nav.mesh().unwrap().clone());
    search.start(&mesh, nav.locate(to, access), access, Some(start));
    search.advance(&mesh, u32::MAX);
    let (mut at, mut walked) = (start, 0.0);
    for _ in 0..100 {
        nav.begin_tick();
        if nav.plan(PathRequest { from: at, to, access, target: None }, || false, &mut path)
            != Planned::Deferred
        {
            walked += path.length_from(at.at) - path.length_beyond;
            at = path.ahead().last().unwrap().spot;
            if !path.is_partial() {
                return walked / search.way_from(&mesh, start).unwrap().1;
            }
        }
    }
    f32::MAX
}

fn somewhere(random: &mut Random) -> Vec3 {
    Vec3::new(random.between(1.0, 199.0), 0.0, random.below(9) as f32 * 20.0 + random.between(13.0, 29.0))
}

#[test]
fn a_way_in_legs_arrives_and_is_nearly_the_shortest_also_after_an_edit() {
    let (mut nav, mut random) = (long_walls(), Random::new(1));
    for round in 0..4 {
        let detours: Vec<_> =
            (0..20).map(|_| detour(&mut nav, somewhere(&mut random), somewhere(&mut random))).collect();
        assert!(
            detours.iter().all(|it| *it < 1.35) && detours.iter().sum::<f32>() / 20.0 < 1.1,
            "{detours:?}"
        );
        // It shuts one of the gaps in a wall.
        let z = 15 + round * 20;
        let x = (40 - z * 7 % 40) % 40 + 40;
        build_wall(
            &mut nav,
            round,
            Vec3::new(x as f32 * 2.0 + 2.0, 0.0, z as f32 * 2.0 + 1.0),
            Vec3::new(3.0, 1.0, 0.2),
        );
    }
}

#[test]
fn a_thousand_orders_on_a_large_mesh_are_planned_within_a_second() {
    let (mut nav, mut random, access) = (long_walls(), Random::new(2), Access::from(1));
    let request = |_| PathRequest {
        from: nav.locate(somewhere(&mut random), access),
        to: somewhere(&mut random),
        access,
        target: None,
    };
    let mut waiting: Vec<_> = (0..1000).map(request).collect();
    for _ in 0..60 {
        nav.begin_tick();
        waiting.retain(|request| nav.plan(*request, || false, &mut Path::default()) == Planned::Deferred);
    }
    assert_eq!(waiting.len(), 0);
}

#[test]
fn one_more_wall_cuts_few_triangles_however_many_stand_on_the_floor() {
    let (mut nav, mut cuts) = (tiled(1, 100.0, |_, _| true), Vec::new());
    for index in 0..300 {
        let centre = Vec3::new((index / 20) as f32 * 6.0 + 8.0, 0.0, (index % 20) as f32 * 4.5 + 7.0);
        let since = nav.mesh().unwrap().revision();
        build_wall(&mut nav, index, centre, Vec3::ONE);
        let mesh = nav.mesh().unwrap();
        let is_new =
            |triangle: &u32| mesh.triangle(*triangle).layers != 0 && !mesh.has_kept(*triangle, since);
        cuts.push((0..mesh.triangles().len() as u32).filter(is_new).count());
    }
    let mean = |range: std::ops::Range<usize>| cuts[range.clone()].iter().sum::<usize>() / range.len();
    assert!(mean(200..300) < mean(0..24) * 3, "{} after {}", mean(200..300), mean(0..24));
    assert!(detour(&mut nav, Vec3::new(1.0, 0.0, 1.0), Vec3::new(99.0, 0.0, 99.0)) < 1.05);
    assert!(
        nav.locate(Vec3::new(8.0, 0.0, 7.0), Access::from(1).with_doors_shut())
            .at
            .distance(Vec3::new(8.0, 0.0, 7.0))
            > 1.0
    );
}
