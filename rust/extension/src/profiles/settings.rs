//! What a profile holds, shared with every agent that uses it so that edits apply at once.

use super::attack::{AIAttack, Weapon};
use super::factions;
use super::list::List;
use super::pool_source::PoolSource;
use super::values::Edited;
use enemy_ai_core::config::{Config, Role};
use enemy_ai_core::ids::TargetGroupId;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub type SharedSettings = Rc<RefCell<Settings>>;

pub struct Settings {
    pub config: Config,
    pub groups: Vec<String>,
    pub layers: u32,
    pub layer_priority: Vec<i32>,
    pub faction: String,
    pub hostile_factions: Vec<String>,
    pub basic_weapon: Weapon,
    pub(super) attacks: List<AIAttack>,
    /// For each of the rules' listed attacks.
    listed_weapons: Vec<Weapon>,
    /// Goes up with every edit.
    pub version: u32,
    pub(super) warned_pairs: Cell<u8>,
    pub(super) warned_of_cue: Cell<bool>,
}

impl Settings {
    /// It holds no engine object, so it may outlive the engine.
    fn new(role: Role) -> Self {
        Self {
            config: if role == Role::Hunter { Config::hunter() } else { Config::prey() },
            groups: vec!["player".into()],
            layers: 0,
            layer_priority: Vec::new(),
            faction: String::new(),
            hostile_factions: Vec::new(),
            basic_weapon: Weapon::default(),
            attacks: List::ABSENT,
            listed_weapons: Vec::new(),
            version: 0,
            warned_pairs: Cell::new(0),
            warned_of_cue: Cell::new(false),
        }
    }

    pub(super) fn of_profile(role: Role) -> Self {
        Self { attacks: List::default(), ..Self::new(role) }
    }

    /// What agents without a profile use.
    pub fn defaults(role: Role) -> SharedSettings {
        thread_local! {
            static DEFAULTS: [SharedSettings; 2] = [Role::Hunter, Role::Prey].map(|role| Rc::new(RefCell::new(Settings::new(role))));
        }
        DEFAULTS.with(|defaults| defaults[usize::from(role == Role::Prey)].clone())
    }

    pub fn weapon(&self, attack: u8) -> &Weapon {
        self.listed_weapons.get(usize::from(attack)).unwrap_or(&self.basic_weapon)
    }

    /// A script can edit the list in place, which no setter sees.
    pub fn read_attacks(shared: &SharedSettings) {
        let Ok(settings) = &mut shared.try_borrow_mut() else { return };
        let Self { config, attacks, listed_weapons, .. } = &mut **settings;
        config.combat.listed.clear();
        listed_weapons.clear();
        for resource in attacks.iter() {
            let resource = resource.bind();
            let mut attack = resource.settings.borrow_mut();
            attack.add_user(shared);
            config.combat.listed.push(attack.rules.clone());
            listed_weapons.push(attack.weapon.clone());
        }
    }

    fn rank_pools(&mut self) {
        let groups = self
            .groups
            .iter()
            .filter(|name| !name.is_empty())
            .map(|name| PoolSource::Group(name.clone()).id());
        let mut pools: Vec<(TargetGroupId, u16)> = groups.zip(0..).collect();
        let first_layer_rank = pools.len().max(1);
        let hostile = self.hostile_factions.iter().filter(|name| !name.is_empty());
        pools.extend(hostile.map(|name| (PoolSource::Group(name.clone()).id(), 0)));
        for layer in (1..=32).filter(|layer| self.layers >> (layer - 1) & 1 == 1) {
            let place = self
                .layer_priority
                .iter()
                .position(|ranked| *ranked == layer)
                .unwrap_or(self.layer_priority.len());
            pools.push((PoolSource::Layer(layer as u32).id(), (first_layer_rank + place) as u16));
        }
        pools.sort_by_key(|pool| pool.1);
        self.config.senses.pools = pools;
        self.config.senses.faction = (!self.faction.is_empty()).then(|| factions::register(&self.faction));
    }
}

impl Edited for Settings {
    fn changed(&mut self) {
        self.version = self.version.wrapping_add(1);
        self.rank_pools();
        if !self.attacks.has_rows() {
            // No agent may ever read the list again, and these copies keep scenes alive.
            self.config.combat.listed.clear();
            self.listed_weapons.clear();
        }
    }

    fn hides(&self, property: &str) -> bool {
        self.is_pointless(property)
    }
}
