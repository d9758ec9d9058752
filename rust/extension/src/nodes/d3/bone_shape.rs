use crate::nodes::checks;
use crate::support::convert::lookup;
use crate::support::scene;
use godot::builtin::math::ApproxEq;
use godot::classes::notify::Node3DNotification;
use godot::classes::{CollisionShape3D, ICollisionShape3D, Skeleton3D};
use godot::prelude::*;

/// A bone's pose includes its modifiers and its ragdoll only during this signal.
const POSED: &str = "skeleton_updated";
/// Clips hide a part by taking its size away, which physics refuses. It keeps this scale.
const LEAST_SCALE: f32 = 0.001;

/// A collision shape that follows a bone or a node, so that one `AIHurtbox` can cover many limbs.
///
/// A sword or a blast enters that hurtbox once, however many of its shapes it touches. Make Enemy fits these
/// to a model.
///
/// ```gdscript
/// func cover_tail(hurtbox: AIHurtbox, skeleton: Skeleton3D) -> void:
///     var tail := AIBoneShape.new()
///     tail.shape = SphereShape3D.new()
///     tail.follow = skeleton
///     tail.bone_name = "Tail"
///     hurtbox.add_child(tail)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = CollisionShape3D)]
pub struct AIBoneShape {
    /// The `Skeleton3D` that has the bone, or any other node to follow.
    #[export]
    #[var(get, set)]
    follow: PhantomVar<Option<Gd<Node3D>>>,
    /// If empty, it follows the node itself.
    #[export]
    #[var(set)]
    bone_name: GString,
    /// Where it is on the bone or the node. Its own `transform` is set from this.
    #[export]
    #[var(set)]
    #[init(val = Transform3D::IDENTITY)]
    offset: Transform3D,
    followed: Option<InstanceId>,
    /// The skeleton that it listens to, and the bone's index.
    bone: Option<(InstanceId, i32, Callable)>,
    base: Base<CollisionShape3D>,
}

#[godot_api]
impl ICollisionShape3D for AIBoneShape {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::POST_ENTER_TREE | Node3DNotification::READY => self.attach(),
            Node3DNotification::EXIT_TREE => self.detach(),
            Node3DNotification::INTERNAL_PROCESS => _ = self.catch_up(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }
}

#[godot_api]
impl AIBoneShape {
    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        let lacks_bone =
            self.get_follow().is_some() && !self.bone_name.is_empty() && self.find_bone().is_none();
        checks::pack(checks::list([(
            lacks_bone,
            "The node that it follows has no such bone. Set follow to a Skeleton3D, and bone_name to one of its bones.",
        )]))
    }

    #[func]
    fn get_follow(&self) -> Option<Gd<Node3D>> {
        lookup(self.followed)
    }

    #[func]
    fn set_follow(&mut self, node: Option<Gd<Node3D>>) {
        self.followed = node.map(|node| node.instance_id());
        self.attach();
    }

    #[func]
    fn set_bone_name(&mut self, name: GString) {
        self.bone_name = name;
        self.attach();
    }

    #[func]
    fn set_offset(&mut self, offset: Transform3D) {
        self.offset = offset;
        self.catch_up();
    }
}

impl AIBoneShape {
    fn find_bone(&self) -> Option<(Gd<Skeleton3D>, i32)> {
        let skeleton = lookup::<Skeleton3D>(self.followed)?;
        let bone = skeleton.find_bone(&self.bone_name);
        (bone >= 0).then_some((skeleton, bone))
    }

    fn attach(&mut self) {
        self.detach();
        // In the editor a connection would not survive a reload of the library.
        let listens = self.base().is_inside_tree() && !scene::in_editor();
        if let Some((mut skeleton, bone)) = self.find_bone().filter(|_| listens) {
            let id = self.base().instance_id();
            let catch_up =
                move |_: &[&Variant]| _ = lookup::<Self>(Some(id)).map(|mut this| this.bind_mut().catch_up());
            #[cfg(not(target_family = "wasm"))]
            let listener = Callable::from_sync_fn("AIBoneShape.catch_up", catch_up);
            #[cfg(target_family = "wasm")]
            let listener = Callable::from_fn("AIBoneShape.catch_up", catch_up);
            skeleton.connect(POSED, &listener);
            self.bone = Some((skeleton.instance_id(), bone, listener));
        }
        let polls = self.followed.is_some() && self.bone.is_none();
        self.base_mut().set_process_internal(polls);
        self.catch_up();
    }

    fn detach(&mut self) {
        if let Some((skeleton, _, listener)) = self.bone.take() {
            lookup::<Skeleton3D>(Some(skeleton))
                .into_iter()
                .for_each(|mut it| it.disconnect(POSED, &listener));
        }
    }

    fn catch_up(&mut self) -> Option<()> {
        let node = self.get_follow().filter(scene::is_in_tree)?;
        let space = self.base().get_parent_node_3d().filter(scene::is_in_tree)?.get_global_transform();
        let pose = match &self.bone {
            Some((_, bone, _)) => node.clone().cast::<Skeleton3D>().get_bone_global_pose(*bone),
            None if self.bone_name.is_empty() => Transform3D::IDENTITY,
            None => self.find_bone().map(|(skeleton, bone)| skeleton.get_bone_global_pose(bone))?,
        };
        let to_parent = space.basis.determinant().is_normal().then(|| space.affine_inverse())?;
        let mut place = to_parent * node.get_global_transform() * pose * self.offset;
        if place.basis.determinant().abs() < LEAST_SCALE.powi(3) {
            place.basis = Basis::from_scale(Vector3::splat(LEAST_SCALE));
        }
        if place.is_finite() && !place.approx_eq(&self.base().get_transform()) {
            self.base_mut().set_transform(place);
        }
        Some(())
    }
}
