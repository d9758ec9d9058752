//! The hitboxes under a body, and whom they touch.

use crate::space;
use crate::space::Spatial;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::rules::damage::SwingVictims;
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

    fn areas(&self) -> impl Iterator<Item = Spatial> {
        self.ids.iter().filter_map(|id| space::find(Some(*id)))
    }

    /// Switching an area off sends its exit signals, so this can reach scripts.
    pub fn set_live(&mut self, live: bool) {
        if std::mem::replace(&mut self.live, live) != live {
            self.victims.clear();
            if !self.ids.iter().all(|id| id.lookup_validity()) {
                self.ids = self.areas().map(|area| area.instance_id()).collect();
            }
            self.areas().for_each(|area| area.space().set_hitbox_live(&area, live));
        }
    }

    /// Whether the hitboxes could ever touch this target. One with no collider is hit by range.
    pub fn can_touch(&self, target: &Spatial) -> Option<bool> {
        let layer = target.space().collision_layer(&target.owning_body())?;
        Some(self.areas().any(|area| area.space().hitbox_mask(&area) & layer != 0))
    }

    /// The bodies and the hurt boxes in them.
    pub fn touched(&self) -> Vec<Spatial> {
        self.areas().flat_map(|area| area.space().touched_by(&area)).collect()
    }
}
