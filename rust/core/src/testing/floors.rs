//! Generated navmeshes.

use crate::base::random::Random;
use crate::world::nav::mesh::{MeshSource, NavMesh, NavPoint, Polygons, RegionSource};
use glam::Vec3;

/// A quad for each open cell between the given lines along x and z.
pub fn cells(xs: &[f32], zs: &[f32], mut is_open: impl FnMut(usize, usize) -> bool) -> RegionSource {
    let vertices = zs.iter().flat_map(|z| xs.iter().map(|x| Vec3::new(*x, 0.0, *z))).collect();
    let mut polygons = Polygons::new(vertices);
    for (x, z) in (0..zs.len() - 1).flat_map(|z| (0..xs.len() - 1).map(move |x| (x, z))) {
        if is_open(x, z) {
            polygons
                .push([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(dx, dz)| ((z + dz) * xs.len() + x + dx) as u32));
        }
    }
    RegionSource::new(polygons)
}

pub fn room(size: f32) -> RegionSource {
    cells(&[0.0, size], &[0.0, size], |_, _| true)
}

pub fn mesh_of(region: RegionSource) -> NavMesh {
    NavMesh::build(&MeshSource::new(vec![region]))
}

/// Cells of very uneven size, a fifth of them solid, turned to an odd angle.
pub fn rubble(random: &mut Random, origin: Vec3) -> NavMesh {
    let mut lines = || {
        let widths = (0..10).map(|_| random.between(0.6, 2.6).powi(2));
        widths.scan(0.0, |sum, width| Some(std::mem::replace(sum, *sum + width))).collect::<Vec<f32>>()
    };
    let (xs, zs) = (lines(), lines());
    let mut region = cells(&xs, &zs, |_, _| random.unit() > 0.2);
    let angle = [0.0, random.unit()][random.below(2)];
    region.transform = glam::Affine3A::from_rotation_translation(glam::Quat::from_rotation_y(angle), origin);
    mesh_of(region)
}

pub fn random_spot(mesh: &NavMesh, random: &mut Random) -> NavPoint {
    let triangle = random.below(mesh.triangles().len()) as u32;
    let [a, b, c] = mesh.triangle(triangle).corners;
    mesh.spot_inside(triangle, a.lerp(b.lerp(c, random.unit()), random.unit()))
}

pub fn connected_pair(mesh: &NavMesh, random: &mut Random) -> (NavPoint, NavPoint) {
    let islands = crate::world::nav::mesh::Islands::new(mesh, 1);
    let mut pairs = std::iter::repeat_with(|| (random_spot(mesh, random), random_spot(mesh, random)));
    pairs.find(|(a, b)| islands.leads_to(a.triangle, b.triangle) && a.at.distance(b.at) > 8.0).unwrap()
}
