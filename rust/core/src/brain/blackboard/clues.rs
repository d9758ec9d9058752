//! What one remembers of corpses, noises and alarms.

use crate::base::ids::ActorId;
use glam::Vec3;

#[derive(Default)]
pub(crate) struct Clues {
    /// The place of the last, until it has calmed down.
    pub last: Option<Vec3>,
    /// One that it has yet to react to.
    pub alarm: Option<Vec3>,
    /// The corpses that it knows of, in order, each with the looks for which it has been gone.
    pub found: Vec<(ActorId, u8)>,
    /// Those that its last looks have found hidden, in order. The next tries others, until none is left.
    pub hidden: Vec<ActorId>,
}

impl Clues {
    pub fn knows(&self, corpse: ActorId) -> bool {
        self.found.binary_search_by_key(&corpse, |found| found.0).is_ok()
    }

    pub fn note(&mut self, corpse: ActorId) {
        if let Err(place) = self.found.binary_search_by_key(&corpse, |found| found.0) {
            self.found.insert(place, (corpse, 0));
        }
    }
}
