//! What an enemy does about a shut door that is in its way.

use crate::base::ids::ActorId;
use crate::config::Motion;
use crate::world::nav::obstacles::{Door, ObstacleId};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// One who could break a door gives it this many seconds to open.
const PATIENCE: f32 = 3.0;

/// The shut door that a body is waiting at.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct DoorAhead {
    /// Out of a save, these two are not known until the body meets the door again.
    #[serde(skip)]
    pub id: ObstacleId,
    #[serde(skip)]
    door: Door,
    pub(crate) direction: Vec2,
}

/// Where one who could break a door met it, and for how many seconds it has waited.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct DoorWait {
    pub door: DoorAhead,
    pub at: Vec3,
    pub waited: f32,
    pub open_for: f32,
}

impl DoorAhead {
    pub(crate) fn new((id, door): (ObstacleId, Door), direction: Vec2) -> Self {
        Self { id, door, direction }
    }

    pub(crate) fn is_known(&self) -> bool {
        self.id != ObstacleId::default()
    }

    pub(crate) fn asks_to_open(&self, motion: &Motion) -> bool {
        motion.opens_doors && !self.door.is_locked
    }

    /// Whom to attack, for a door that it cannot open or has waited at in vain.
    pub(crate) fn victim(&self, waited: f32, motion: &Motion) -> Option<ActorId> {
        self.door.victim.filter(|_| motion.breaks_doors && (!self.asks_to_open(motion) || waited > PATIENCE))
    }
}
