//! Draws the zone of a coming attack on the ground.

use crate::support::convert::to_engine;
use crate::support::scene;
use enemy_ai_core::base::math::{at_height, flat};
use enemy_ai_core::rules::attack::{Patch, Zone};
use glam::{Vec2, Vec3};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, GeometryInstance3D, MeshInstance3D, ShaderMaterial};
use godot::obj::IndexEnum;
use godot::prelude::*;

pub(super) const SCENE: &str = "res://addons/enemy_ai/scenes/effects/telegraph.tscn";
const PROGRESS: &str = "progress";
/// In metres. The outline lies inside the zone.
const OUTLINE_WIDTH: f32 = 0.07;

pub(super) fn make(scene: &Gd<PackedScene>, zone: &Zone) -> Vec<Gd<Node3D>> {
    let mut nodes = Vec::new();
    for patch in &zone.patches {
        let Some(mut node) = scene::instantiate::<Node3D>(scene) else { break };
        node.set_as_top_level(true);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        nodes.push(node.clone());
        if let Ok(mut geometry) = node.clone().try_cast::<GeometryInstance3D>() {
            // Each fills by itself.
            let own = geometry.get_material_override().map(|material| material.duplicate_resource());
            geometry.set_material_override(own.as_ref());
        }
        if let Some(mut bare) =
            node.clone().try_cast::<MeshInstance3D>().ok().filter(|it| it.get_mesh().is_none())
        {
            bare.set_mesh(&mesh(zone, patch.centre));
            bare.set_transform(Transform3D::IDENTITY.translated(to_engine(patch.centre)));
            break;
        }
        let ahead = flat(patch.rim.iter().sum::<Vec3>() / patch.rim.len() as f32 - patch.centre)
            .normalize_or(Vec2::NEG_Y);
        let basis =
            Basis::looking_at(to_engine(at_height(ahead, 0.0))) * node.get_basis() * patch.extent().max(0.01);
        node.set_transform(Transform3D::new(basis, to_engine(patch.centre)));
    }
    nodes
}

/// The length of `UV` goes from 0 at the centre to 1 at the farthest point. `UV2.x` is 1 on the outline.
fn mesh(zone: &Zone, origin: Vec3) -> Gd<ArrayMesh> {
    let (mut points, mut reaches, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    for patch in &zone.patches {
        let extent = patch.extent().max(1e-3);
        let corners = patch.triangles().flatten().map(|corner| (corner, 0.0));
        for (corner, edge) in corners.chain(outline(patch).map(|corner| (corner, 1.0))) {
            let reach = flat(corner - patch.centre) / extent;
            points.push(to_engine(corner - origin));
            reaches.push(Vector2::new(reach.x, reach.y));
            edges.push(Vector2::new(edge, 0.0));
        }
    }
    let (mut mesh, mut arrays) = (ArrayMesh::new_gd(), VarArray::new());
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    arrays.set(ArrayType::VERTEX.to_index(), &PackedVector3Array::from(points.as_slice()));
    arrays.set(ArrayType::TEX_UV.to_index(), &PackedVector2Array::from(reaches));
    arrays.set(ArrayType::TEX_UV2.to_index(), &PackedVector2Array::from(edges));
    if !points.is_empty() {
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    }
    mesh
}

fn outline(patch: &Patch) -> impl Iterator<Item = Vec3> {
    patch.outline().into_iter().flat_map(|[from, to]| {
        let inwards = at_height(flat(to - from).normalize_or_zero().perp() * OUTLINE_WIDTH, 0.0);
        [from, to, to + inwards, from, to + inwards, from + inwards]
    })
}

pub(super) fn fill(mut node: Gd<Node3D>, fill: f32) {
    let material =
        node.clone().try_cast::<GeometryInstance3D>().ok().and_then(|it| it.get_material_override());
    if let Some(mut material) = material.and_then(|material| material.try_cast::<ShaderMaterial>().ok()) {
        material.set_shader_parameter(PROGRESS, &fill.to_variant());
    }
    if node.get_script().is_some() {
        node.set(PROGRESS, &fill.to_variant());
    }
}
