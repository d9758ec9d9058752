//! The profile resource that a brain has been given.

use super::enemy_profile::EnemyProfile;
use super::flee_profile::FleeProfile;
use super::profile::Profile;
use super::settings::Settings;
use enemy_ai_core::config::Role;
use godot::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub enum ProfileSource {
    Defaults(Role),
    Enemy(Gd<EnemyProfile>),
    Flee(Gd<FleeProfile>),
}

impl From<Option<Gd<EnemyProfile>>> for ProfileSource {
    fn from(resource: Option<Gd<EnemyProfile>>) -> Self {
        resource.map_or(Self::Defaults(Role::Hunter), Self::Enemy)
    }
}

impl From<Option<Gd<FleeProfile>>> for ProfileSource {
    fn from(resource: Option<Gd<FleeProfile>>) -> Self {
        resource.map_or(Self::Defaults(Role::Prey), Self::Flee)
    }
}

impl ProfileSource {
    pub fn resource(&self) -> Option<Gd<Resource>> {
        match self {
            Self::Defaults(_) => None,
            Self::Enemy(resource) => Some(resource.clone().upcast()),
            Self::Flee(resource) => Some(resource.clone().upcast()),
        }
    }

    pub fn snapshot(&self) -> Arc<Profile> {
        static DEFAULTS: [OnceLock<Arc<Profile>>; 2] = [OnceLock::new(), OnceLock::new()];
        match self {
            Self::Defaults(role) => DEFAULTS[usize::from(*role == Role::Prey)]
                .get_or_init(|| Settings::new(*role).snapshot())
                .clone(),
            Self::Enemy(resource) => resource.bind().settings().snapshot(),
            Self::Flee(resource) => resource.bind().settings().snapshot(),
        }
    }

    /// `None` for the defaults, which nobody edits.
    pub fn watch(&self) -> Option<EditWatch> {
        let version = match self {
            Self::Defaults(_) => return None,
            Self::Enemy(resource) => resource.bind().settings().version.clone(),
            Self::Flee(resource) => resource.bind().settings().version.clone(),
        };
        Some(EditWatch { seen: version.load(Ordering::Relaxed), version })
    }
}

/// Tells of an edit without touching the resource, which is too slow for each agent in each tick.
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
