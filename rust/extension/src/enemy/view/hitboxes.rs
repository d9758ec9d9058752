//! The hitboxes under a body, and whom they touch.

use crate::space::d3::hitbox;
use crate::support::convert::lookup;
use crate::support::scene;
use enemy_ai_core::body::Shape;
use enemy_ai_core::combat::SwingVictims;
use godot::classes::{Area3D, CollisionObject3D};
use godot::prelude::*;

/// A body, a reach, and whether the body faces +Z.
type Fit = (Shape, f32, bool);

#[derive(Default)]
pub struct Hitboxes {
    ids: Box<[InstanceId]>,
    live: bool,
    /// The one that the addon made, with what it was made for.
    pub made: Option<(InstanceId, Fit)>,
    pub victims: SwingVictims,
}

impl Hitboxes {
    pub fn exist(&self) -> bool {
        !self.ids.is_empty()
    }

    pub fn is_live(&self) -> bool {
        self.live
    }

    pub fn set_areas(&mut self, hitboxes: Vec<InstanceId>, made: Option<(InstanceId, Fit)>) {
        // A new one is not live yet, even in mid-swing.
        self.live &= made == self.made;
        (self.ids, self.made) = (hitboxes.into(), made);
    }

    fn areas(&self) -> impl Iterator<Item = Gd<Area3D>> {
        self.ids.iter().filter_map(|id| lookup(Some(*id)))
    }

    /// Switching an area off sends its exit signals, so this can reach scripts.
    pub fn set_live(&mut self, live: bool) {
        if std::mem::replace(&mut self.live, live) != live {
            self.victims.clear();
            if !self.ids.iter().all(|id| id.lookup_validity()) {
                self.ids = self.areas().map(|area| area.instance_id()).collect();
            }
            self.areas().for_each(|mut area| hitbox::set_live(&mut area, live));
        }
    }

    /// Whether the hitboxes could ever touch this target. One with no collider is hit by range.
    pub fn can_touch(&self, target: &Gd<Node3D>) -> Option<bool> {
        let layer =
            scene::owning_body(target.clone()).try_cast::<CollisionObject3D>().ok()?.get_collision_layer();
        Some(self.areas().any(|area| area.get_collision_mask() & layer != 0))
    }

    /// The bodies and the hurt boxes in them.
    pub fn touched(&self) -> Vec<Gd<Node3D>> {
        let mut touched = Vec::new();
        for area in self.areas().filter(|area| area.is_monitoring()) {
            touched.extend(area.get_overlapping_bodies().iter_shared());
            touched.extend(
                area.get_overlapping_areas()
                    .iter_shared()
                    .filter(|other| !other.is_class(hitbox::CLASS))
                    .map(Gd::upcast),
            );
        }
        touched
    }
}
