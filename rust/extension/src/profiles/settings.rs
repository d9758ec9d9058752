//! What a profile holds, shared with every agent that uses it so that edits apply at once.

use enemy_ai_core::rules::{Role, Rules};
use enemy_ai_core::senses::PoolId;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{LazyLock, Mutex, PoisonError};

pub type SharedSettings = Rc<RefCell<Settings>>;

#[derive(Clone, Debug, PartialEq)]
pub enum PoolSource {
    Group(String),
    /// From 1 to 32, as the inspector numbers them.
    Layer(u32),
}

/// A pool's id is its place in this list. Profiles are also loaded on other threads.
static POOLS: LazyLock<Mutex<Vec<PoolSource>>> =
    LazyLock::new(|| Mutex::new(vec![PoolSource::Group("player".into())]));

impl PoolSource {
    fn id(self) -> PoolId {
        let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        let index = pools.iter().position(|known| *known == self).unwrap_or_else(|| {
            pools.push(self);
            pools.len() - 1
        });
        PoolId(index as u32)
    }

    pub fn of(id: PoolId) -> Self {
        POOLS.lock().unwrap_or_else(PoisonError::into_inner)[id.0 as usize].clone()
    }
}

pub struct Settings {
    pub rules: Rules,
    pub groups: Vec<String>,
    pub layers: u32,
    pub layer_priority: Vec<i32>,
    /// Goes up with every edit.
    pub version: u32,
    warned_pairs: Cell<u8>,
}

impl Settings {
    pub fn shared(role: Role) -> SharedSettings {
        Rc::new(RefCell::new(Self {
            rules: if role == Role::Hunter { Rules::hunter() } else { Rules::prey() },
            groups: vec!["player".into()],
            layers: 0,
            layer_priority: Vec::new(),
            version: 0,
            warned_pairs: Cell::new(0),
        }))
    }

    /// What agents without a profile use.
    pub fn defaults(role: Role) -> SharedSettings {
        thread_local! {
            static DEFAULTS: [SharedSettings; 2] = [Role::Hunter, Role::Prey].map(Settings::shared);
        }
        DEFAULTS.with(|defaults| defaults[usize::from(role == Role::Prey)].clone())
    }

    pub fn changed(&mut self) {
        self.version += 1;
        let groups = self
            .groups
            .iter()
            .filter(|name| !name.is_empty())
            .map(|name| PoolSource::Group(name.clone()).id());
        let mut pools: Vec<(PoolId, u16)> = groups.zip(0..).collect();
        let first_layer_rank = pools.len();
        for layer in (1..=32).filter(|layer| self.layers >> (layer - 1) & 1 == 1) {
            let place = self
                .layer_priority
                .iter()
                .position(|ranked| *ranked == layer)
                .unwrap_or(self.layer_priority.len());
            pools.push((PoolSource::Layer(layer as u32).id(), (first_layer_rank + place) as u16));
        }
        pools.sort_by_key(|pool| pool.1);
        self.rules.senses.pools = pools;
    }

    /// A message for each pair of settings that is in the wrong order, with its place in the list.
    pub fn reversed_pairs(&self) -> impl Iterator<Item = (usize, String)> {
        let (roam, senses) = (&self.rules.roam, &self.rules.senses);
        let [notices, keeps] = match self.rules.role {
            Role::Hunter => ["sight_range", "lose_range"],
            Role::Prey => ["detect_range", "safe_distance"],
        };
        let pairs = [
            (notices, senses.sight_range, keeps, senses.lose_range, "the larger is used for both"),
            ("idle_time_min", roam.idle_time_min, "idle_time_max", roam.idle_time_max, "they are swapped"),
            (
                "wander_radius_min",
                roam.wander_radius_min,
                "wander_radius",
                roam.wander_radius,
                "they are swapped",
            ),
        ];
        pairs.into_iter().enumerate().filter(|(_, pair)| pair.1 > pair.3).map(|(index, (low, a, high, b, outcome))| {
            (index, format!("{low} ({a}) is above {high} ({b}) in its profile, so {outcome}. Raise {high} or lower {low}."))
        })
    }

    /// Those of [`Self::reversed_pairs`] that nobody has been told about yet.
    pub fn new_complaints(&self) -> impl Iterator<Item = String> {
        let is_new =
            |index: usize| self.warned_pairs.replace(self.warned_pairs.get() | 1 << index) & 1 << index == 0;
        self.reversed_pairs().filter(move |pair| is_new(pair.0)).map(|pair| pair.1)
    }
}
