//! What a hunter knows, as plain data. Every name here is part of the saved format.

use super::lookout::{LOOK_INTERVAL, Lookout};
use super::sight::Sight;
use super::target::{Memory, TargetMemory};
use crate::base::ids::ActorId;
use crate::base::names::Rename;
use crate::rules::senses::Suspicion;
use glam::Vec3;
use serde::{Deserialize, Serialize};

impl Sight {
    pub fn save<Name>(&self, name_of: &dyn Fn(ActorId) -> Option<Name>) -> SavedSight<Name> {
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

    pub fn load<Name>(&mut self, saved: &SavedSight<Name>, find: &dyn Fn(&Name) -> Option<ActorId>) {
        self.forget();
        let target = saved.target.as_ref().and_then(find);
        self.target = target.zip(saved.memory).map(|(id, memory)| TargetMemory::remembered(id, memory));
        self.attacker = saved.attacker.as_ref().and_then(find).map(|id| (id, false));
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
pub struct SavedSight<Name> {
    target: Option<Name>,
    memory: Option<Memory>,
    attacker: Option<Name>,
    suspicion: f32,
    look_in: f32,
    threat: Vec<(Name, f32, Option<Vec3>)>,
}

/// The part of [`crate::base::packed::Momentum`] that is about its senses.
#[derive(Serialize, Deserialize)]
pub(crate) struct SightMomentum {
    /// What its last rays reached, whether it senses its target, and the time since those rays.
    tracking: Option<(Option<Vec3>, bool, f32)>,
    insists: bool,
    lookout: Lookout,
    suspicion: Suspicion,
}

impl Sight {
    pub(crate) fn momentum(&self, rename: Rename) -> SightMomentum {
        let (mut lookout, mut suspicion) = (self.lookout.clone(), self.suspicion.clone());
        lookout.rename(rename);
        suspicion.suspect = suspicion.suspect.map(rename);
        SightMomentum {
            tracking: self.target.map(|it| (it.visible_part, it.sensed, it.since_ray)),
            insists: self.attacker.is_some_and(|attacker| attacker.1),
            lookout,
            suspicion,
        }
    }

    /// After [`Self::load`].
    pub(crate) fn regain(&mut self, momentum: SightMomentum, rename: Rename) {
        if let Some((target, tracking)) = self.target.as_mut().zip(momentum.tracking) {
            (target.visible_part, target.sensed, target.since_ray) = tracking;
        }
        self.attacker.iter_mut().for_each(|attacker| attacker.1 = momentum.insists);
        (self.lookout, self.suspicion) = (momentum.lookout, momentum.suspicion);
        self.lookout.rename(rename);
        self.suspicion.suspect = self.suspicion.suspect.map(rename);
    }

    /// For a host that only shows it.
    pub(crate) fn mirror_suspicion(&mut self, level: f32, suspect: Option<ActorId>) {
        (self.suspicion.level, self.suspicion.suspect) = (level, suspect);
    }
}
