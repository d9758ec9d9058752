//! The profile resource that a brain has been given.

use super::enemy_profile::EnemyProfile;
use super::flee_profile::FleeProfile;
use super::profile::Profile;
use super::settings::Settings;
use super::values::Shared;
use enemy_ai_core::config::Role;
use godot::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub enum ProfileSource {
    Defaults(Role),
    Resource(Gd<Resource>, Shared<Settings>),
}

impl From<Option<Gd<EnemyProfile>>> for ProfileSource {
    fn from(resource: Option<Gd<EnemyProfile>>) -> Self {
        resource.map_or(Self::Defaults(Role::Hunter), |given| {
            Self::Resource(given.clone().upcast(), given.bind().settings.clone())
        })
    }
}

impl From<Option<Gd<FleeProfile>>> for ProfileSource {
    fn from(resource: Option<Gd<FleeProfile>>) -> Self {
        resource.map_or(Self::Defaults(Role::Prey), |given| {
            Self::Resource(given.clone().upcast(), given.bind().settings.clone())
        })
    }
}

impl ProfileSource {
    pub fn resource(&self) -> Option<Gd<Resource>> {
        if let Self::Resource(resource, _) = self { Some(resource.clone()) } else { None }
    }

    pub fn snapshot(&self) -> Arc<Profile> {
        static DEFAULTS: [OnceLock<Arc<Profile>>; 2] = [OnceLock::new(), OnceLock::new()];
        match self {
            Self::Defaults(role) => DEFAULTS[usize::from(*role == Role::Prey)]
                .get_or_init(|| Settings::new(*role).snapshot())
                .clone(),
            Self::Resource(_, settings) => settings.lock().snapshot(),
        }
    }

    /// `None` for the defaults, which nobody edits.
    pub fn watch(&self) -> Option<EditWatch> {
        let Self::Resource(_, settings) = self else { return None };
        let version = settings.lock().version.clone();
        Some(EditWatch { seen: version.load(Ordering::Relaxed), version })
    }
}

/// Tells of an edit without taking the lock, which is too slow for each agent in each tick.
pub struct EditWatch {
    version: Arc<AtomicU32>,
    seen: u32,
}

impl EditWatch {
    #[inline]
    pub fn was_edited(&self) -> bool {
        self.version.load(Ordering::Relaxed) != self.seen
    }
}
