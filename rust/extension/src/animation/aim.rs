//! Points a body's `LookAtModifier3D`s at its target.

use crate::support::convert::to_engine;
use crate::support::scene;
use glam::Vec3;
use godot::classes::LookAtModifier3D;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::prelude::*;

pub struct Aim {
    modifiers: Vec<Gd<LookAtModifier3D>>,
    /// What they look at, while there is a target. It hangs from the first of them.
    marker: Option<Gd<Node3D>>,
}

impl Aim {
    pub fn of(body: &Node) -> Option<Self> {
        Some(Self { modifiers: scene::descendants(body), marker: None })
            .filter(|aim| !aim.modifiers.is_empty())
    }

    pub fn point_at(&mut self, point: Option<Vec3>) -> Option<()> {
        self.modifiers.retain(scene::is_in_tree);
        self.marker.take_if(|marker| !marker.is_instance_valid());
        let Some(point) = point else { return self.release() };
        if self.marker.is_none() {
            let mut holder = self.modifiers.first()?.clone();
            let marker = self.marker.insert(Node3D::new_alloc());
            marker.set_as_top_level(true);
            marker.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            holder.add_child_ex(&*marker).internal(InternalMode::BACK).done();
            // One that has a target already is the game's.
            for modifier in self.modifiers.iter_mut().filter(|modifier| modifier.get_target_node().is_empty())
            {
                let path = modifier.get_path_to(&*marker);
                modifier.set_target_node(&path);
            }
        }
        self.marker.as_mut()?.set_position(to_engine(point));
        Some(())
    }

    fn release(&mut self) -> Option<()> {
        let mut marker = self.marker.take().filter(Gd::is_instance_valid)?;
        for modifier in self.modifiers.iter_mut().filter(|modifier| modifier.is_instance_valid()) {
            if modifier.get_node_or_null(&modifier.get_target_node()) == Some(marker.clone().upcast()) {
                modifier.set_target_node(&NodePath::default());
            }
        }
        marker.queue_free();
        Some(())
    }
}

impl Drop for Aim {
    fn drop(&mut self) {
        self.release();
    }
}
