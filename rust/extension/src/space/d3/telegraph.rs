//! Draws the zone of a coming attack on the ground.

use super::convert::{IS_FLAT, to_engine};
use super::scene_root::{detach, laid_out};
use crate::space::zone_mesh;
use crate::support::scene;
use enemy_ai_core::base::math::flat;
use enemy_ai_core::rules::attack::Zone;
use glam::{Vec2, Vec3};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, MeshInstance3D, ShaderMaterial};
use godot::obj::IndexEnum;
use godot::prelude::*;

pub(super) const SCENE: &str = "res://addons/enemy_ai/scenes/effects/telegraph.tscn";
// 2D: pub(super) const SCENE: &str = "res://addons/enemy_ai/scenes/2d/effects/telegraph.tscn";
const MATERIAL: &str = "material_override";
// 2D: const MATERIAL: &str = "material";
const PROGRESS: &str = "progress";

pub(super) fn make(scene: &Gd<PackedScene>, zone: &Zone) -> Vec<Gd<Node3D>> {
    let mut nodes = Vec::new();
    for patch in &zone.patches {
        let Some(mut node) = scene::instantiate::<Node3D>(scene) else { break };
        detach(&mut node);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        nodes.push(node.clone());
        // Each fills by itself.
        if let Ok(material) = node.get(MATERIAL).try_to::<Gd<Resource>>() {
            node.set(MATERIAL, &material.duplicate_resource().to_variant());
        }
        if let Some(mut bare) =
            node.clone().try_cast::<MeshInstance3D>().ok().filter(|it| it.get_mesh().is_none())
        {
            // In 2D it is sorted by its origin, and belongs behind all who stand in it.
            let top = zone_mesh::corners(zone).map(|corner| corner.0.z).fold(patch.centre.z, f32::min);
            let origin = if IS_FLAT { patch.centre.with_z(top) } else { patch.centre };
            bare.set_mesh(&mesh(zone, origin));
            bare.set_transform(Transform3D::IDENTITY.translated(to_engine(origin)));
            break;
        }
        let ahead = flat(patch.rim.iter().sum::<Vec3>() / patch.rim.len() as f32 - patch.centre)
            .normalize_or(Vec2::NEG_Y);
        let place = laid_out(node.get_transform(), patch.centre, ahead, patch.extent().max(0.01));
        node.set_transform(place);
    }
    nodes
}

/// The length of `UV` goes from 0 at the centre to 1 at the farthest point. `UV2.x`, or in 2D `COLOR.r`, is 1 on the outline.
fn mesh(zone: &Zone, origin: Vec3) -> Gd<ArrayMesh> {
    let (mut points, mut reaches, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    for (corner, reach, edge) in zone_mesh::corners(zone) {
        points.push(to_engine(corner - origin));
        reaches.push(Vector2::new(reach.x, reach.y));
        edges.push(Vector2::new(edge, 0.0));
        // 2D: edges.push(Color::from_rgb(edge, 0.0, 0.0));
    }
    let (mut mesh, mut arrays) = (ArrayMesh::new_gd(), VarArray::new());
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    arrays.set(ArrayType::VERTEX.to_index(), &PackedVector3Array::from(points.as_slice()));
    arrays.set(ArrayType::TEX_UV.to_index(), &PackedVector2Array::from(reaches));
    arrays.set(ArrayType::TEX_UV2.to_index(), &PackedVector2Array::from(edges));
    // 2D: arrays.set(ArrayType::COLOR.to_index(), &PackedColorArray::from(edges));
    if !points.is_empty() {
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    }
    mesh
}

pub(super) fn fill(mut node: Gd<Node3D>, fill: f32) {
    if let Ok(mut material) = node.get(MATERIAL).try_to::<Gd<ShaderMaterial>>() {
        material.set_shader_parameter(PROGRESS, &fill.to_variant());
    }
    if node.get_script().is_some() {
        node.set(PROGRESS, &fill.to_variant());
    }
}
