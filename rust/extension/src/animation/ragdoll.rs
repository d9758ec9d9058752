//! Lets a dead body go limp, and makes it whole again.

use crate::space::d3;
use crate::support::convert::to_engine;
use crate::support::scene;
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{
    Area3D, CollisionShape3D, PhysicalBone3D, PhysicalBoneSimulator3D, PhysicsBody3D, Skeleton3D,
};
use godot::prelude::*;
use rustc_hash::FxHashSet;

/// The lowest bone gets this share of a push, and the highest as much more, so that it topples.
const FOOT_SHARE: f32 = 0.4;
const OWN_TRANSFORM: &str = "_own_transform";

type Simulator = Gd<PhysicalBoneSimulator3D>;

/// Keeps the bones out of the way of the living. Those of a simulator that is off collide with nothing.
pub fn tame_bones(mut simulator: Simulator, body: &Gd<Node3D>) {
    if let Some(mut collider) = d3::collider_of(body).and_then(|it| it.try_cast::<PhysicsBody3D>().ok()) {
        for mut bone in scene::descendants::<PhysicalBone3D>(&simulator) {
            collider.add_collision_exception_with(&bone);
            bone.add_collision_exception_with(&collider);
        }
    }
    // Hurtboxes on the bones must follow the animation.
    if scene::descendants::<Area3D>(&simulator).is_empty() {
        simulator.set_active(false);
    }
}

/// It lasts for as long as the body is limp.
pub struct Ragdoll {
    simulator: Simulator,
    was_active: bool,
    /// Parents first.
    bones: Vec<Gd<PhysicalBone3D>>,
    loose: Vec<LooseBone>,
}

/// One that hangs from no limb, as the feet of a rig with inverse kinematics do. It goes with the nearest.
struct LooseBone {
    index: i32,
    holder: Gd<PhysicalBone3D>,
    offset: Transform3D,
}

fn loose_bones(skeleton: &Skeleton3D, bones: &[Gd<PhysicalBone3D>]) -> Vec<LooseBone> {
    let holders: FxHashSet<i32> =
        bones.iter().flat_map(|bone| ancestry(skeleton, bone.get_bone_id())).collect();
    let is_simulated = |index: i32| bones.iter().any(|bone| bone.get_bone_id() == index);
    let is_loose = |index: &i32| {
        let parent = skeleton.get_bone_parent(*index);
        !holders.contains(index)
            && (parent < 0 || holders.contains(&parent))
            && !ancestry(skeleton, *index).any(is_simulated)
    };
    let attach = |index: i32| {
        let place = skeleton.get_global_transform() * skeleton.get_bone_global_pose(index);
        let distance = |bone: &Gd<PhysicalBone3D>| bone.get_global_position().distance_to(place.origin);
        let holder = bones.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?.clone();
        Some(LooseBone { index, offset: holder.get_global_transform().affine_inverse() * place, holder })
    };
    (0..skeleton.get_bone_count()).filter(is_loose).filter_map(attach).collect()
}

/// The bone itself, its parent, and so on up.
fn ancestry(skeleton: &Skeleton3D, bone: i32) -> impl Iterator<Item = i32> {
    std::iter::successors(Some(bone), |bone| Some(skeleton.get_bone_parent(*bone)).filter(|it| *it >= 0))
}

impl Ragdoll {
    pub fn go_limp(mut simulator: Simulator) -> Option<Self> {
        let skeleton = simulator.get_skeleton().filter(scene::is_in_tree)?;
        let mut bones = scene::descendants::<PhysicalBone3D>(&simulator);
        bones.retain(|bone| bone.get_bone_id() >= 0);
        bones.sort_by_key(|bone| ancestry(&skeleton, bone.get_bone_id()).count());
        bones.first()?;
        let resized = bones.iter_mut().map(|bone| resize(bone, &skeleton)).fold(false, |any, one| any | one);
        if resized {
            // Nothing else makes the engine build a joint anew.
            bones.iter_mut().for_each(|bone| bone.notify(Node3DNotification::POST_ENTER_TREE));
        }
        let was_active = simulator.is_active();
        simulator.set_active(true);
        simulator.physical_bones_start_simulation();
        for bone in &mut bones {
            bone.force_update_transform();
            bone.set_linear_velocity(Vector3::ZERO);
            bone.set_angular_velocity(Vector3::ZERO);
        }
        Some(Self { loose: loose_bones(&skeleton, &bones), simulator, was_active, bones })
    }

    pub fn carry_loose_bones(&self) -> Option<()> {
        let mut skeleton = Some(&self.simulator)
            .filter(|it| !self.loose.is_empty() && scene::is_in_tree(it))?
            .get_skeleton()?;
        let to_skeleton = skeleton.get_global_transform().affine_inverse();
        for bone in self.loose.iter().filter(|bone| scene::is_in_tree(&bone.holder)) {
            skeleton.set_bone_global_pose(
                bone.index,
                to_skeleton * bone.holder.get_global_transform() * bone.offset,
            );
        }
        Some(())
    }

    /// Adds a velocity that topples it, and one that it has as a whole.
    pub fn push(&mut self, velocity: Vec3, momentum: Vec3) {
        self.bones.retain(scene::is_in_tree);
        let heights: Vec<f32> = self.bones.iter().map(|bone| bone.get_global_position().y).collect();
        let (low, high) =
            heights.iter().fold((f32::MAX, f32::MIN), |span, y| (span.0.min(*y), span.1.max(*y)));
        for (bone, y) in self.bones.iter_mut().zip(heights) {
            let share = FOOT_SHARE + 2.0 * (1.0 - FOOT_SHARE) * (y - low + 0.01) / (high - low + 0.02);
            let impulse = (velocity * share + momentum) * bone.get_mass();
            bone.apply_central_impulse(to_engine(impulse));
        }
    }

    /// Leaves the skeleton as the bones lie, so that it can move with its body again.
    pub fn stiffen(self) -> Option<()> {
        let mut skeleton = Some(&self.simulator).filter(|it| scene::is_in_tree(it))?.get_skeleton()?;
        let to_skeleton = skeleton.get_global_transform().affine_inverse();
        for bone in self.bones.iter().filter(|bone| scene::is_in_tree(bone)) {
            let pose = to_skeleton * bone.get_global_transform() * bone.get_body_offset().affine_inverse();
            skeleton.set_bone_global_pose(bone.get_bone_id(), pose);
        }
        Some(())
    }
}

/// Physics drops a bone's scale, so its offset and its shapes have to carry the model's. Returns whether
/// the offset has changed.
fn resize(bone: &mut Gd<PhysicalBone3D>, skeleton: &Skeleton3D) -> bool {
    let pose = skeleton.get_global_transform() * skeleton.get_bone_global_rest(bone.get_bone_id());
    let growth = |offset: Transform3D| (pose * offset).basis.col_b().length();
    let (offset, is_known) = (bone.get_body_offset(), bone.has_meta(OWN_TRANSFORM));
    let has_grown = (growth(offset) - 1.0).abs() > 0.01;
    if has_grown || is_known {
        let own_offset = own_transform(bone.clone().upcast(), offset);
        let scale = Vector3::ONE * growth(own_offset);
        bone.set_body_offset(own_offset.scaled_local(Vector3::ONE / scale));
        for mut shape in scene::children::<CollisionShape3D>(&bone.clone()) {
            let own = own_transform(shape.clone().upcast(), shape.get_transform());
            shape.set_transform(own.scaled(scale));
        }
    }
    has_grown
}

/// What a transform was before it was first resized. A pool puts some of them back, and not others.
fn own_transform(mut node: Gd<Node>, present: Transform3D) -> Transform3D {
    if !node.has_meta(OWN_TRANSFORM) {
        node.set_meta(OWN_TRANSFORM, &present.to_variant());
    }
    node.get_meta(OWN_TRANSFORM).try_to().unwrap_or(present)
}

impl Drop for Ragdoll {
    fn drop(&mut self) {
        if self.simulator.is_instance_valid() {
            self.simulator.physical_bones_stop_simulation();
            self.simulator.set_active(self.was_active);
        }
    }
}
