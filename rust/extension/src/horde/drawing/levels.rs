//! Makes a model's mesh at each level of detail.

use super::materials::Materials;
use crate::animation::Skinning;
use enemy_ai_core::horde::{Detail, IMPOSTOR};
use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, ImporterMesh};
use godot::obj::{EngineBitfield, IndexEnum};
use godot::prelude::*;

/// As the engine's importer has it, in degrees.
const NORMAL_MERGE_ANGLE: f32 = 60.0;
/// A level costs draw calls, so it must have at most this share of the last one's triangles.
const WORTHWHILE_SHARE: f32 = 0.8;

pub(super) struct Level {
    pub mesh: Gd<ArrayMesh>,
    pub triangles: usize,
}

/// The first is never `None`. `size` is the model's, in metres.
pub(super) fn levels(skinning: &Skinning, materials: &mut Materials, size: f32) -> [Option<Level>; IMPOSTOR] {
    let mut importer = ImporterMesh::new_gd();
    for surface in &skinning.surfaces {
        importer
            .add_surface_ex(PrimitiveType::TRIANGLES, &surface.arrays())
            .material(materials.for_surface(surface).as_ref())
            .flags(Skinning::FORMAT)
            .done();
    }
    importer.generate_lods(NORMAL_MERGE_ANGLE, 0.0, &VarArray::new());
    let mut most_triangles = f32::MAX;
    std::array::from_fn(|level| {
        let surfaces = 0..importer.get_surface_count();
        let indices: Vec<_> =
            surfaces.map(|it| indices_within(&importer, it, Detail::tolerance(level, size))).collect();
        let triangles = indices.iter().map(|it| it.len() / 3).sum::<usize>();
        (triangles as f32 <= most_triangles).then(|| {
            most_triangles = triangles as f32 * WORTHWHILE_SHARE;
            Level { mesh: mesh_of(&importer, &indices), triangles }
        })
    })
}

fn indices_within(importer: &ImporterMesh, surface: i32, tolerance: f32) -> PackedInt32Array {
    let is_near = |lod: &i32| importer.get_surface_lod_size(surface, *lod) < tolerance;
    match (0..importer.get_surface_lod_count(surface)).rfind(is_near) {
        Some(lod) => importer.get_surface_lod_indices(surface, lod),
        None => {
            importer.get_surface_arrays(surface).at(ArrayType::INDEX.to_index()).try_to().unwrap_or_default()
        }
    }
}

fn mesh_of(importer: &ImporterMesh, indices: &[PackedInt32Array]) -> Gd<ArrayMesh> {
    let mut mesh = ArrayMesh::new_gd();
    for (surface, indices) in (0..).zip(indices).filter(|it| !it.1.is_empty()) {
        let (mut arrays, place) =
            (importer.get_surface_arrays(surface).duplicate_shallow(), mesh.get_surface_count());
        arrays.set(ArrayType::INDEX.to_index(), &indices.to_variant());
        mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays)
            .flags(ArrayFormat::from_ord(Skinning::FORMAT))
            .done();
        mesh.surface_set_material(place, importer.get_surface_material(surface).as_ref());
    }
    mesh
}
