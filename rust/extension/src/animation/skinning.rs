//! Merges a model's meshes into one surface for each material, with every vertex tied to its joints.

use super::joint::Joint;
use super::pose_table::rest_pose;
use crate::space::d3;
use crate::space::d3::to_affine;
use crate::support::convert::{to_core, to_engine};
use crate::support::scene;
use enemy_ai_core::base::math::Bounds;
use glam::{Affine3A, Vec3};
use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::{ArrayType, BlendShapeMode, PrimitiveType};
use godot::classes::{
    ArrayMesh, BaseMaterial3D, BoneAttachment3D, Material, MeshInstance3D, Skeleton3D, Skin,
};
use godot::obj::IndexEnum;
use godot::prelude::*;

/// A matrix that vertices follow: a joint's pose, times an offset.
pub struct Slot {
    pub joint: Joint,
    pub offset: Affine3A,
    /// Of the vertices that follow it.
    bounds: Bounds,
}

pub struct Surface {
    pub material: Option<Gd<Material>>,
    /// The first of the meshes that it is made of.
    pub node: Gd<MeshInstance3D>,
    data: Vertices,
}

#[derive(Default)]
struct Vertices {
    vertices: PackedVector3Array,
    normals: PackedVector3Array,
    tangents: PackedFloat32Array,
    colours: PackedColorArray,
    uvs: PackedVector2Array,
    second_uvs: PackedVector2Array,
    slots: PackedFloat32Array,
    weights: PackedFloat32Array,
    indices: PackedInt32Array,
}

#[derive(Default)]
pub struct Skinning {
    pub slots: Vec<Slot>,
    pub surfaces: Vec<Surface>,
}

/// A joint, and the way from a mesh's space to its own.
type Bind = (Joint, Affine3A);

impl Slot {
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        let Bounds { min, max } = self.bounds;
        (0..8).map(move |bits| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min))
    }
}

impl Skinning {
    /// The first two custom arrays, which hold the slots and the weights, are of four floats.
    pub const FORMAT: u64 = 7 << 13 | 7 << 16;

    /// Of the meshes that are seen from near, and are wanted.
    pub fn of(holder: &Gd<Node3D>, is_wanted: impl Fn(&Gd<MeshInstance3D>) -> bool) -> Self {
        let mut skinning = Self::default();
        for node in scene::descendants::<MeshInstance3D>(holder) {
            if is_shown(node.clone().upcast(), holder)
                && node.get_visibility_range_begin() == 0.0
                && is_wanted(&node)
            {
                skinning.add_mesh(&node, holder);
            }
        }
        skinning
    }

    /// A few vertices that stand for the whole outline in any pose: the outermost of those that follow each slot.
    pub fn extremes(&self) -> Vec<(Vec3, [(usize, f32); 4])> {
        let mut outermost = vec![[None; 8]; self.slots.len()];
        for vertex @ (at, [(slot, _), ..]) in self.surfaces.iter().flat_map(Surface::vertices) {
            for (known, corner) in outermost[slot].iter_mut().zip(self.slots[slot].corners()) {
                let is_nearer =
                    |(other, _): (Vec3, _)| at.distance_squared(corner) < other.distance_squared(corner);
                if known.is_none_or(is_nearer) {
                    *known = Some(vertex);
                }
            }
        }
        outermost.into_iter().flatten().flatten().collect()
    }

    fn add_mesh(&mut self, node: &Gd<MeshInstance3D>, holder: &Gd<Node3D>) -> Option<()> {
        let (mesh, skin) = (node.get_mesh()?, skin_binds(node).unwrap_or_default());
        for index in 0..mesh.get_surface_count() {
            let kind =
                mesh.clone().try_cast::<ArrayMesh>().map(|mesh| mesh.surface_get_primitive_type(index));
            let arrays = mesh.surface_get_arrays(index);
            if kind.is_ok_and(|kind| kind != PrimitiveType::TRIANGLES)
                || arrays.len() < ArrayType::ENUMERATOR_COUNT
            {
                continue;
            }
            let is_skinned = !skin.is_empty() && !arrays.at(ArrayType::BONES.to_index()).is_nil();
            let binds = if is_skinned { skin.clone() } else { vec![rigid_bind(node, holder)] };
            // At rest the vertices stand as the model does, which the engine needs to choose a level of detail.
            let to_rest = rest_pose(&binds[0].0, holder) * binds[0].1;
            if to_rest.matrix3.determinant().is_normal() {
                self.add_surface(
                    &with_blend_shapes(arrays, node, index),
                    (node, node.get_active_material(index)),
                    &binds,
                    to_rest,
                );
            }
        }
        Some(())
    }

    fn slot(&mut self, joint: &Joint, offset: Affine3A) -> usize {
        self.slots
            .iter()
            .position(|slot| slot.joint == *joint && slot.offset.abs_diff_eq(offset, 1e-5))
            .unwrap_or_else(|| {
                self.slots.push(Slot { joint: joint.clone(), offset, bounds: Bounds::EMPTY });
                self.slots.len() - 1
            })
    }

    fn add_surface(
        &mut self,
        arrays: &VarArray,
        (node, material): (&Gd<MeshInstance3D>, Option<Gd<Material>>),
        binds: &[Bind],
        to_rest: Affine3A,
    ) {
        let [vertices, normals] =
            [ArrayType::VERTEX, ArrayType::NORMAL].map(|kind| read::<PackedVector3Array>(arrays, kind));
        let [tangents, weights] =
            [ArrayType::TANGENT, ArrayType::WEIGHTS].map(|kind| read::<PackedFloat32Array>(arrays, kind));
        let [bones, indices] =
            [ArrayType::BONES, ArrayType::INDEX].map(|kind| read::<PackedInt32Array>(arrays, kind));
        let [uvs, second_uvs] =
            [ArrayType::TEX_UV, ArrayType::TEX_UV2].map(|kind| read::<PackedVector2Array>(arrays, kind));
        let colours = read::<PackedColorArray>(arrays, ArrayType::COLOR);
        let looks_alike = |surface: &Surface| {
            surface.material == material && surface.node.get_material_overlay() == node.get_material_overlay()
        };
        let mut merged = self.surfaces.iter().position(looks_alike).map_or_else(
            || Surface { material: material.clone(), node: node.clone(), data: Vertices::default() },
            |index| self.surfaces.remove(index),
        );
        let surface = &mut merged.data;
        let (first, is_mirrored) = (surface.vertices.len() as i32, to_rest.matrix3.determinant() < 0.0);
        let (for_normals, paint) = (to_rest.matrix3.inverse().transpose(), vertex_paint(material));
        let (each, mut slot_of) = (bones.len() / vertices.len().max(1), vec![None; binds.len()]);
        for (index, vertex) in vertices.as_slice().iter().enumerate() {
            let at = to_rest.transform_point3(to_core(*vertex));
            let tangent = tangents.as_slice().get(index * 4..index * 4 + 4).unwrap_or(&[1.0, 0.0, 0.0, 1.0]);
            surface.vertices.push(to_engine(at));
            surface.normals.push(to_engine(
                (for_normals * normals.get(index).map_or(Vec3::Y, to_core)).normalize_or(Vec3::Y),
            ));
            surface.tangents.extend(
                to_rest
                    .transform_vector3(Vec3::from_slice(tangent))
                    .normalize_or(Vec3::X)
                    .extend(tangent[3])
                    .to_array(),
            );
            surface.colours.push(colours.get(index).map_or(Color::WHITE, &paint));
            surface.uvs.push(uvs.get(index).unwrap_or_default());
            surface.second_uvs.push(second_uvs.get(index).unwrap_or_default());
            let pulls = (index * each..(index + 1) * each)
                .filter_map(|place| Some((bones.get(place)? as usize, weights.get(place)?)));
            for (bind, weight) in strongest(pulls.filter(|pull| pull.0 < binds.len())) {
                let slot = *slot_of[bind]
                    .get_or_insert_with(|| self.slot(&binds[bind].0, binds[bind].1 * to_rest.inverse()));
                self.slots[slot].bounds = self.slots[slot].bounds.union(Bounds::around([at]));
                surface.slots.push(slot as f32);
                surface.weights.push(weight);
            }
        }
        let indices = if indices.is_empty() { (0..vertices.len() as i32).collect() } else { indices };
        for &[a, b, c] in indices.as_slice().as_chunks().0 {
            surface
                .indices
                .extend(if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|index| first + index));
        }
        self.surfaces.push(merged);
    }
}

pub fn is_shown(node: Gd<Node3D>, holder: &Gd<Node3D>) -> bool {
    d3::chain_below(node, holder).all(|node| node.is_visible())
}

fn read<T: FromGodot + Default>(arrays: &VarArray, kind: ArrayType) -> T {
    arrays.at(kind.to_index()).try_to().unwrap_or_default()
}

/// Shapes its vertices as the node has set them.
fn with_blend_shapes(mut arrays: VarArray, node: &MeshInstance3D, surface: i32) -> VarArray {
    let set: Vec<_> = (0..node.get_blend_shape_count())
        .map(|shape| (shape as usize, node.get_blend_shape_value(shape)))
        .filter(|it| it.1 != 0.0)
        .collect();
    let mesh = node.get_mesh().and_then(|mesh| mesh.try_cast::<ArrayMesh>().ok()).filter(|_| !set.is_empty());
    let Some(mesh) = mesh else { return arrays };
    let (shapes, is_whole) = (
        mesh.surface_get_blend_shape_arrays(surface),
        mesh.get_blend_shape_mode() == BlendShapeMode::NORMALIZED,
    );
    for kind in [ArrayType::VERTEX, ArrayType::NORMAL] {
        let base = read::<PackedVector3Array>(&arrays, kind);
        let mut blended = base.to_vec();
        for (shape, weight) in set.iter().filter_map(|(shape, weight)| Some((shapes.get(*shape)?, *weight))) {
            let shape: PackedVector3Array = shape.at(kind.to_index()).try_to().unwrap_or_default();
            for ((sum, base), shaped) in blended.iter_mut().zip(base.as_slice()).zip(shape.as_slice()) {
                *sum += (*shaped - *base * f32::from(is_whole)) * weight;
            }
        }
        arrays.set(kind.to_index(), &PackedVector3Array::from(blended).to_variant());
    }
    arrays
}

/// Four binds, whose weights add up to 1.
fn strongest(pulls: impl Iterator<Item = (usize, f32)>) -> [(usize, f32); 4] {
    let mut pulls: Vec<_> = pulls.filter(|pull| pull.1 > 0.0).collect();
    pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (first, sum) =
        (pulls.first().copied().unwrap_or((0, 1.0)), pulls.iter().take(4).map(|pull| pull.1).sum::<f32>());
    std::array::from_fn(|place| {
        pulls.get(place).map_or((first.0, f32::from(place == 0)), |pull| (pull.0, pull.1 / sum))
    })
}

/// The engine multiplies a vertex's colour by the instance's, so both are in sRGB, and its alpha is 1.
fn vertex_paint(material: Option<Gd<Material>>) -> impl Fn(Color) -> Color {
    let standard = material.clone().and_then(|material| material.try_cast::<BaseMaterial3D>().ok());
    let is_used =
        standard.as_ref().map_or(material.is_none(), |it| it.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR));
    let is_srgb = standard.is_some_and(|it| it.get_flag(Flags::SRGB_VERTEX_COLOR));
    move |colour| match (is_used, is_srgb) {
        (false, _) => Color::WHITE,
        (_, true) => colour.with_alpha(1.0),
        _ => colour.linear_to_srgb().with_alpha(1.0),
    }
}

fn skin_binds(node: &MeshInstance3D) -> Option<Vec<Bind>> {
    let path = node.get_skeleton_path();
    let skeleton = (!path.is_empty()).then(|| node.get_node_or_null(&path))??;
    let mut skeleton =
        skeleton.try_cast::<Skeleton3D>().ok().filter(|skeleton| skeleton.get_bone_count() > 0)?;
    let skin: Gd<Skin> = node.get_skin().or_else(|| skeleton.create_skin_from_rest_transforms())?;
    let bind = |index| {
        let name = skin.get_bind_name(index);
        let bone = if name.is_empty() {
            skin.get_bind_bone(index)
        } else {
            skeleton.find_bone(&GString::from(&name))
        };
        (
            Joint::Bone(skeleton.clone(), bone.clamp(0, skeleton.get_bone_count() - 1)),
            to_affine(skin.get_bind_pose(index)),
        )
    };
    Some((0..skin.get_bind_count()).map(bind).collect())
}

/// A weapon follows the bone that it is attached to, and any other mesh its own node.
pub fn rigid_bind(node: &Gd<MeshInstance3D>, holder: &Gd<Node3D>) -> Bind {
    let mut offset = Affine3A::IDENTITY;
    for part in d3::chain_below(node.clone().upcast(), holder) {
        let bone = part.clone().try_cast::<BoneAttachment3D>().ok().and_then(|mount| {
            let external = mount
                .get_use_external_skeleton()
                .then(|| mount.get_node_or_null(&mount.get_external_skeleton()));
            let skeleton = external.unwrap_or_else(|| mount.get_parent())?.try_cast::<Skeleton3D>().ok()?;
            let bone = skeleton.find_bone(&mount.get_bone_name());
            (bone >= 0).then_some(Joint::Bone(skeleton, bone))
        });
        if let Some(bone) = bone {
            return (bone, offset);
        }
        offset = to_affine(part.get_transform()) * offset;
    }
    (Joint::Node(node.clone().upcast()), Affine3A::IDENTITY)
}

impl Surface {
    /// Each vertex at rest, with the slots that it follows and their weights.
    pub fn vertices(&self) -> impl Iterator<Item = (Vec3, [(usize, f32); 4])> {
        let Vertices { vertices, slots, weights, .. } = &self.data;
        let pull = |place: usize| (slots[place] as usize, weights[place]);
        (0..vertices.len()).map(move |index| {
            (to_core(vertices[index]), std::array::from_fn(|which| pull(index * 4 + which)))
        })
    }

    pub fn triangles(&self) -> &[[i32; 3]] {
        self.data.indices.as_slice().as_chunks().0
    }

    pub fn arrays(&self) -> VarArray {
        let data = &self.data;
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
        let filled = [
            (ArrayType::VERTEX, data.vertices.to_variant()),
            (ArrayType::NORMAL, data.normals.to_variant()),
            (ArrayType::TANGENT, data.tangents.to_variant()),
            (ArrayType::COLOR, data.colours.to_variant()),
            (ArrayType::TEX_UV, data.uvs.to_variant()),
            (ArrayType::CUSTOM0, data.slots.to_variant()),
            (ArrayType::CUSTOM1, data.weights.to_variant()),
            (ArrayType::INDEX, data.indices.to_variant()),
        ];
        if data.second_uvs.as_slice().iter().any(|uv| *uv != Vector2::ZERO) {
            arrays.set(ArrayType::TEX_UV2.to_index(), &data.second_uvs.to_variant());
        }
        filled.iter().for_each(|(kind, array)| arrays.set(kind.to_index(), array));
        arrays
    }
}
