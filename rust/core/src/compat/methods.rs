//! Methods that have been renamed.

use crate::behavior::SavedBrain;
use crate::body::Body;
use crate::ids::{ActorId, TargetGroupId};
use crate::perception::{Actor, ActorRegistry};

impl ActorRegistry {
    #[deprecated(note = "use `index_group`")]
    pub fn index_pool(&mut self, id: TargetGroupId, members: impl IntoIterator<Item = ActorId>) {
        self.index_group(id, members);
    }

    #[deprecated(note = "use `is_in_group`")]
    pub fn is_in_pool(&self, pool: TargetGroupId, id: ActorId) -> bool {
        self.is_in_group(pool, id)
    }
}

impl Actor {
    #[deprecated(note = "use `melee_distance`")]
    pub fn blow_distance(&self, body: &Body) -> f32 {
        self.melee_distance(body)
    }

    #[deprecated(note = "use `is_within_melee_range`")]
    pub fn is_within_blow(&self, body: &Body, range: f32) -> bool {
        self.is_within_melee_range(body, range)
    }
}

impl SavedBrain {
    #[deprecated(note = "use `end_strike`")]
    pub fn end_blow(&mut self) {
        self.end_strike();
    }
}
