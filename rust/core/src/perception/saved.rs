//! What a hunter knows, as plain data. Every name here is part of the saved format.

use super::lookout::LOOK_INTERVAL;
use super::sight::Sight;
use super::target::{Memory, TargetMemory};
use crate::ids::ActorId;
use glam::Vec3;
use serde::{Deserialize, Serialize};

impl Sight {
    pub fn save(&self, name_of: &dyn Fn(ActorId) -> Option<String>) -> SavedSight {
        SavedSight {
            target: self.focus.and_then(|focus| name_of(focus.id)),
            memory: self.focus.map(|focus| focus.memory),
            attacker: self.provoker.and_then(|provoker| name_of(provoker.0)),
            suspicion: self.suspicion.level,
            look_in: self.lookout.look_in,
            threat: self
                .threat_table
                .0
                .iter()
                .filter_map(|entry| Some((name_of(entry.id)?, entry.threat, entry.from)))
                .collect(),
        }
    }

    pub fn load(&mut self, saved: &SavedSight, find: &dyn Fn(&str) -> Option<ActorId>) {
        self.forget();
        let target = saved.target.as_deref().and_then(find);
        self.focus = target.zip(saved.memory).map(|(id, memory)| TargetMemory::remembered(id, memory));
        self.provoker = saved.attacker.as_deref().and_then(find).map(|id| (id, false));
        self.suspicion.level = saved.suspicion.clamp(0.0, 1.0);
        self.lookout.look_in = saved.look_in.min(LOOK_INTERVAL);
        for (name, threat, from) in &saved.threat {
            if let Some(id) = find(name) {
                self.threat_table.add(id, *threat, *from);
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedSight {
    target: Option<String>,
    memory: Option<Memory>,
    attacker: Option<String>,
    suspicion: f32,
    look_in: f32,
    threat: Vec<(String, f32, Option<Vec3>)>,
}
