//! A mesh as it is built from a server's regions, and walking on it.

use super::{Islands, LinkSource, MeshSource, NavMesh, Polygons, RegionSource};
use crate::base::math::{flat, flat_distance};
use crate::base::random::Random;
use crate::testing::*;
use glam::{Affine3A, Vec2, Vec3};

fn room_at(x: f32, y: f32, z: f32) -> RegionSource {
    RegionSource { transform: Affine3A::from_translation(Vec3::new(x, y, z)), ..room(10.0) }
}

#[test]
fn sliding_never_leaves_the_mesh_or_its_island_or_goes_too_far() {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let mesh = rubble(random, Vec3::new(5000.0, 0.0, -5000.0) * (seed % 2) as f32);
        let islands = Islands::new(&mesh, 1);
        let mut spot = random_spot(&mesh, random);
        for _ in 0..500 {
            let step = random.direction() * random.unit().powi(3) * 8.0;
            let next = mesh.slide(spot, step, 1);
            assert!(
                mesh.triangle(next.triangle).nearest(flat(next.at)).distance(flat(next.at)) < 0.01,
                "seed {seed}"
            );
            assert!(flat_distance(spot.at, next.at) <= step.length() + 0.1, "seed {seed}");
            assert_eq!(islands.of(spot.triangle), islands.of(next.triangle));
            spot = next;
        }
    }
}

#[test]
fn sliding_along_a_wall_of_many_triangles_loses_no_ground() {
    let lines: Vec<f32> = (0..=20).map(|line| line as f32).collect();
    let mesh = mesh_of(cells(&lines, &[0.0, 1.0], |_, _| true));
    let start = mesh.locate(Vec3::new(0.5, 0.0, 0.5), 1).unwrap();
    let end = (0..300).fold(start, |spot, _| mesh.slide(spot, Vec2::new(0.05, 0.05), 1));
    assert!((end.at.x - 15.5).abs() < 0.2 && end.at.z > 0.98, "{end:?}");
}

#[test]
fn a_point_belongs_to_the_floor_under_its_feet() {
    let mesh = NavMesh::build(&MeshSource::new(vec![room_at(0.0, 0.5, 0.0), room_at(0.0, 3.5, 0.0)]));
    let floor_for = |height| mesh.locate(Vec3::new(5.0, height, 5.0), 1).unwrap().at.y;
    assert_eq!([floor_for(0.0), floor_for(2.0), floor_for(3.0), floor_for(9.0)], [0.5, 0.5, 3.5, 3.5]);
}

#[test]
fn regions_join_within_the_edge_margin_and_only_where_they_face() {
    for (gap, joined) in [(0.0, true), (0.2, true), (0.3, false)] {
        let mesh = NavMesh::build(&MeshSource::new(vec![room(10.0), room_at(10.0 + gap, 0.0, 6.0)]));
        let crosses = |z| {
            mesh.trace(mesh.locate(Vec3::new(5.0, 0.0, z), 1).unwrap(), Vec2::new(15.0, z), 1).wall.is_none()
        };
        assert_eq!((crosses(8.0), crosses(3.0)), (joined, false), "gap {gap}");
    }
}

#[test]
fn one_way_links_chain_one_way_and_respect_layers() {
    let mut source = MeshSource::new([0.0, 20.0, 40.0].map(|x| room_at(x, 0.0, 0.0)).into());
    let middle = |x: f32| Vec3::new(x + 5.0, 0.0, 5.0);
    source.links = vec![
        LinkSource::new(middle(0.0), middle(20.0), false),
        LinkSource::new(middle(20.0), middle(40.0), false),
    ];
    source.regions.iter_mut().for_each(|region| region.layers = 3);
    let mesh = NavMesh::build(&source);
    let [first, last] = [0.0, 40.0].map(|x| mesh.locate(middle(x), 1).unwrap().triangle);
    assert!(Islands::new(&mesh, 1).leads_to(first, last));
    assert!(!Islands::new(&mesh, 1).leads_to(last, first));
    assert!(!Islands::new(&mesh, 2).leads_to(first, last));
}

#[test]
fn broken_polygons_are_left_out_and_either_winding_is_taken() {
    let mut polygons = Polygons::new(vec![Vec3::ZERO, Vec3::X, Vec3::new(1.0, 0.0, 1.0), Vec3::Z, Vec3::NAN]);
    for polygon in [&[0, 1, 2][..], &[0, 3, 2], &[0, 1], &[0, 1, 9], &[0, 1, 4], &[1, 1, 2]] {
        polygons.push(polygon.iter().copied());
    }
    let mesh = mesh_of(RegionSource::new(polygons));
    assert_eq!((mesh.triangles().len(), mesh.portals().len()), (2, 2));
}

#[test]
fn vertices_in_one_of_the_servers_cells_are_one_vertex() {
    // With cells of 0.025, these round to different cells and floor to the same.
    let quad = |left: f32, right: f32| {
        [(left, 0.0), (right, 0.0), (right, 1.0), (left, 1.0)].map(|(x, z)| Vec3::new(x, 0.0, z))
    };
    let mut polygons = Polygons::new([quad(0.0, 1.002), quad(1.023, 2.0)].concat());
    polygons.push(0..4);
    polygons.push(4..8);
    let mesh = mesh_of(RegionSource::new(polygons));
    assert!(Islands::new(&mesh, 1).leads_to(0, 3));
}
