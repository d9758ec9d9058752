//! What a hunter knows, as plain data. Every name here is part of the saved format.

use super::lookout::LOOK_INTERVAL;
use super::sight::Sight;
use super::target::{Memory, TargetMemory};
use crate::base::ids::ActorId;
use glam::Vec3;
use serde::{Deserialize, Serialize};

impl Sight {
    pub fn save(&self, name_of: &dyn Fn(ActorId) -> Option<String>) -> SavedSight {
        SavedSight {
            target: self.target.and_then(|target| name_of(target.id)),
            memory: self.target.map(|target| target.memory),
            attacker: self.attacker.and_then(|attacker| name_of(attacker.0)),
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
        self.target = target.zip(saved.memory).map(|(id, memory)| TargetMemory::remembered(id, memory));
        self.attacker = saved.attacker.as_deref().and_then(find).map(|id| (id, false));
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
