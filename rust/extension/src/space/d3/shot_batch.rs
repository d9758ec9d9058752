//! Draws many shots with one `MultiMesh` for each mesh of their scene.

use super::hierarchy::chain_below;
use super::instancer::Instancer;
use super::transforms::to_affine;
use crate::space::held::ShotBatch;
use crate::support::scene;
use enemy_ai_core::base::math::Bounds;
use glam::{Affine3A, Mat4, Vec3};
use godot::classes::MeshInstance3D;
use godot::prelude::*;

type Row = [f32; 12];

struct Piece {
    instancer: Instancer<12>,
    /// Within a shot that points along -Z.
    place: Affine3A,
    /// No vertex is further from the shot, in metres.
    reach: f32,
}

struct ShotBatch3D {
    root: Gd<Node3D>,
    pieces: Vec<Piece>,
    /// Each with its velocity.
    shots: Vec<(Vec3, Vec3)>,
    rows: [Vec<Row>; 2],
}

/// Whether nobody could tell it from an instance of a `MultiMesh`.
fn is_only_looks(node: &Gd<Node3D>) -> bool {
    let has_one_material = |mesh: Gd<MeshInstance3D>| {
        let count = mesh.get_surface_override_material_count();
        count <= 1 || (0..count).all(|surface| mesh.get_surface_override_material(surface).is_none())
    };
    node.get_script().is_none()
        && node.get_groups().iter_shared().all(|group| group.begins_with("_"))
        && node.clone().try_cast().map_or_else(|plain| plain.get_class() == "Node3D", has_one_material)
}

pub(super) fn like(sample: &Gd<Node3D>) -> Option<Box<dyn ShotBatch>> {
    Some(Box::new(ShotBatch3D::like(sample)?))
}

impl ShotBatch3D {
    fn like(sample: &Gd<Node3D>) -> Option<Self> {
        let nodes = scene::descendants::<Node>(sample).into_iter().chain([sample.clone().upcast()]);
        let nodes: Vec<Gd<Node3D>> =
            nodes.map(|node| node.try_cast().ok().filter(is_only_looks)).collect::<Option<_>>()?;
        let mut root = Node3D::new_alloc();
        root.set_name("Projectiles");
        let meshes = nodes.into_iter().filter_map(|node| node.try_cast::<MeshInstance3D>().ok());
        let pieces: Vec<_> = meshes.filter_map(|mesh| Piece::like(mesh, sample)).collect();
        pieces.iter().for_each(|piece| root.add_child(&piece.instancer.node));
        Some(Self { root, pieces, shots: Vec::new(), rows: Default::default() })
    }
}

impl Piece {
    fn like(node: Gd<MeshInstance3D>, root: &Gd<Node3D>) -> Option<Self> {
        let chain = || chain_below(node.clone().upcast(), root);
        let mesh = node.get_mesh().filter(|_| chain().all(|node| node.is_visible()))?;
        let within = chain().fold(Transform3D::IDENTITY, |inner, node| node.get_transform() * inner);
        let place = Transform3D::new(root.get_basis(), Vector3::ZERO) * within;
        let (mut instancer, extent) = (Instancer::new(&mesh), place * mesh.get_aabb());
        let of_surface =
            (node.get_surface_override_material_count() == 1).then(|| node.get_surface_override_material(0));
        instancer.node.set_material_override(node.get_material_override().or(of_surface.flatten()).as_ref());
        instancer.node.set_cast_shadows_setting(node.get_cast_shadows_setting());
        instancer.node.set_layer_mask(node.get_layer_mask());
        Some(Self {
            instancer,
            place: to_affine(place),
            reach: extent.center().length() + extent.size.length(),
        })
    }

    #[inline]
    fn row(&self, at: Vec3, velocity: Vec3) -> Row {
        let back = -velocity.normalize_or(Vec3::NEG_Z);
        let right = Vec3::new(back.z, 0.0, -back.x).normalize_or(Vec3::X);
        let pose =
            Affine3A::from_cols(right.into(), back.cross(right).into(), back.into(), at.into()) * self.place;
        let rows = Mat4::from(pose).transpose().to_cols_array();
        std::array::from_fn(|index| rows[index])
    }
}

impl ShotBatch for ShotBatch3D {
    fn node(&self) -> Option<Gd<Node>> {
        self.root.is_instance_valid().then(|| self.root.clone().upcast())
    }

    #[inline]
    fn add(&mut self, at: Vec3, velocity: Vec3) {
        self.shots.push((at, velocity));
    }

    fn show(&mut self, delta: f32) {
        let is_smooth = scene::is_in_tree(&self.root) && self.root.is_physics_interpolated_and_enabled();
        let bounds = Bounds::around(self.shots.iter().map(|shot| shot.0));
        for piece in &mut self.pieces {
            for (rows, ago) in self.rows.iter_mut().zip([0.0, delta]).take(1 + usize::from(is_smooth)) {
                rows.clear();
                rows.extend(
                    self.shots.iter().map(|(at, velocity)| piece.row(at - velocity * ago, *velocity)),
                );
            }
            let [now, before] = &self.rows;
            piece.instancer.show(
                now,
                is_smooth.then_some(before),
                bounds.grown(Vec3::splat(piece.reach + 1.0)),
            );
        }
        self.shots.clear();
    }
}
