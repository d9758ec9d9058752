use crate::animation::{Joint, Posed, Repertoire, pose};
use crate::support::convert::to_engine;
use enemy_ai_core::animation::fitting::{front_of, hurtboxes_of, trunk_of};
use enemy_ai_core::base::math::Bounds;
use glam::Affine3A;
use godot::classes::AnimationMixer;
use godot::prelude::*;

/// Measures a model for Make Enemy.
#[derive(GodotClass)]
#[class(no_init, internal, base = Object)]
struct EnemyAIModelFitter {}

#[godot_api]
impl EnemyAIModelFitter {
    /// What `model_fit.gd` holds, for the model under this body. It is empty if there is no mesh.
    #[func]
    fn fit(body: Gd<Node3D>, mixer: Option<Gd<AnimationMixer>>) -> VarDictionary {
        let Posed { mut model, joints } =
            pose(&body, Repertoire::find(mixer, body.clone().upcast(), true).ok().as_ref());
        let front = front_of(&model);
        let turn = -front.x.atan2(front.y);
        model.transform(Affine3A::from_rotation_y(turn));
        let Some(trunk) = trunk_of(&model) else { return VarDictionary::new() };
        let on_joint = |joint: usize, mut entry: VarDictionary| {
            let (node, bone) = match &joints[joint].0 {
                Joint::Bone(skeleton, bone) => (skeleton.to_variant(), *bone),
                Joint::Node(node) => (node.to_variant(), -1),
            };
            entry.extend_dictionary(&vdict! { "node" => &node, "bone" => bone }, true);
            entry
        };
        let hurtboxes = hurtboxes_of(&model).into_iter().map(|it| {
            let corners: PackedVector3Array = it.corners.into_iter().map(to_engine).collect();
            let entry =
                vdict! { "place" => to_transform(it.place), "corners" => &corners, "is_head" => it.is_head };
            on_joint(it.joint, entry)
        });
        let skins = joints.iter().enumerate().filter(|it| it.1.1.min.x <= it.1.1.max.x).map(
            |(joint, (_, Bounds { min, max }))| {
                on_joint(joint, vdict! { "box" => Aabb::new(to_engine(*min), to_engine(*max - *min)) })
            },
        );
        vdict! {
            "turn" => turn,
            "feet" => to_engine(trunk.feet),
            "radius" => trunk.radius,
            "height" => trunk.height,
            "length" => trunk.length,
            "spine_height" => trunk.spine_height,
            "head" => &model.head().map(|head| on_joint(head, VarDictionary::new())).unwrap_or_default(),
            "hurtboxes" => &hurtboxes.collect::<Array<_>>(),
            "skins" => &skins.collect::<Array<_>>(),
        }
    }
}

fn to_transform(Affine3A { matrix3, translation }: Affine3A) -> Transform3D {
    let [x, y, z, origin] =
        [matrix3.x_axis, matrix3.y_axis, matrix3.z_axis, translation].map(|axis| to_engine(axis.into()));
    Transform3D::from_cols(x, y, z, origin)
}
