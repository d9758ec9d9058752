//! Poses a model's skin, for fitting an enemy to it.

use super::figure::{Figure, Part};
use super::joint::Joint;
use super::repertoire::Repertoire;
use super::settings::Settings;
use super::skinning::{Skinning, rigid_bind};
use enemy_ai_core::animation::fitting::{ModelJoint, PosedModel};
use enemy_ai_core::animation::{ClipRole, is_grip};
use enemy_ai_core::base::math::Bounds;
use glam::{Affine3A, Vec3};
use godot::classes::{Animation, MeshInstance3D};
use godot::prelude::*;

/// The poses that are looked at in a gait, and in each other move.
const GAIT_STEPS: usize = 16;
const MOVE_STEPS: usize = 5;

pub struct Posed {
    pub model: PosedModel,
    /// For each of the model's joints, what it is, and the box in its own space of the vertices that follow it most.
    pub joints: Vec<(Joint, Bounds)>,
}

/// In the space of `body`, without what it carries.
pub fn pose(body: &Gd<Node3D>, repertoire: Option<&Repertoire>) -> Posed {
    use ClipRole::*;
    let is_carried = |mesh: &Gd<MeshInstance3D>| {
        mesh.get_skin().is_none()
            && matches!(rigid_bind(mesh, body).0, bone @ Joint::Bone(..) if is_grip(&bone.name()))
    };
    let skinning = Skinning::of(body, |mesh| !is_carried(mesh));
    let wanted: Vec<_> = skinning.slots.iter().map(|slot| slot.joint.clone()).collect();
    let root = repertoire.map_or(body.clone().upcast(), |it| it.model.root.clone());
    let first =
        |roles: &[ClipRole]| roles.iter().find_map(|role| repertoire?.first(*role, &Settings::usual()));
    let clip = |roles: &[ClipRole]| repertoire?.driver.clip(first(roles)?);
    let walks =
        repertoire.zip(first(&[Walk, Run])).is_some_and(|(it, gait)| !it.catalogue.index.is_drifting(gait));
    // Each has the wanted joints first, in the same order.
    let figure =
        |clip: &Animation, steps| Figure::pose_with(&wanted, steps, clip, &root, body, Affine3A::IDENTITY);
    let (at_rest, standing) =
        (figure(&Animation::new_gd(), 1), clip(&[Idle, Walk, Run]).map(|clip| figure(&clip, 1)));
    let gait = clip(&[Walk, Run]).map(|clip| figure(&clip, GAIT_STEPS));
    let moves: Vec<_> =
        [Idle, Run, Melee].iter().filter_map(|role| Some(figure(&*clip(&[*role])?, MOVE_STEPS))).collect();
    let joint = |(index, part): (usize, &Part)| ModelJoint {
        name: part.name.clone(),
        parent: part.parent,
        standing: standing.as_ref().unwrap_or(&at_rest).parts[index].poses[0],
        walking: gait.as_ref().map(|gait| gait.parts[index].poses.clone()).unwrap_or_default(),
        acting: moves.iter().flat_map(|it| it.parts[index].poses[..MOVE_STEPS].to_vec()).collect(),
        triangles: Vec::new(),
    };
    let mut posed = Posed {
        model: PosedModel { joints: at_rest.parts.iter().enumerate().map(joint).collect(), walks },
        joints: at_rest.parts.iter().map(|part| (part.joint.clone(), Bounds::EMPTY)).collect(),
    };
    posed.add_skin(&skinning);
    posed
}

impl Posed {
    fn add_skin(&mut self, skinning: &Skinning) {
        let joint_of =
            |joint: &Joint| self.joints.iter().position(|known| known.0 == *joint).unwrap_or_default();
        let slots: Vec<_> = skinning.slots.iter().map(|slot| (joint_of(&slot.joint), slot.offset)).collect();
        let joints = &mut self.model.joints;
        for surface in &skinning.surfaces {
            let stand = |(vertex, pulls): (Vec3, [(usize, f32); 4])| {
                let own = |slot: usize| slots[slot].1.transform_point3(vertex);
                let bounds = &mut self.joints[slots[pulls[0].0].0].1;
                *bounds = bounds.union(Bounds::around([own(pulls[0].0)]));
                let at = pulls.iter().map(|(slot, weight)| {
                    joints[slots[*slot].0].standing.transform_point3(own(*slot)) * *weight
                });
                (at.sum::<Vec3>(), pulls)
            };
            let vertices: Vec<_> = surface.vertices().map(stand).collect();
            for corners in
                surface.triangles().iter().map(|corners| corners.map(|index| &vertices[index as usize]))
            {
                let pull_of = |slot: usize| {
                    corners
                        .iter()
                        .flat_map(|it| it.1)
                        .filter(|pull| pull.0 == slot)
                        .map(|pull| pull.1)
                        .sum::<f32>()
                };
                let owner =
                    corners.iter().map(|it| it.1[0].0).max_by(|a, b| pull_of(*a).total_cmp(&pull_of(*b)));
                joints[slots[owner.unwrap_or_default()].0].triangles.push(corners.map(|it| it.0));
            }
        }
    }
}
