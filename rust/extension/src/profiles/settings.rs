//! What a profile holds, shared with every agent that uses it so that edits apply at once.

use super::attack::Weapon;
use super::values::{Edited, List};
use super::{AIAttack, PoolSource, factions};
use enemy_ai_core::rules::{AfterLosing, AttackType, CorpseRemoval, Role, Rules, Strategy};
use enemy_ai_core::senses::PoolId;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub type SharedSettings = Rc<RefCell<Settings>>;

pub struct Settings {
    pub rules: Rules,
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
    warned_pairs: Cell<u8>,
    warned_of_cue: Cell<bool>,
}

impl Settings {
    /// It holds no engine object, so it may outlive the engine.
    fn new(role: Role) -> Self {
        Self {
            rules: if role == Role::Hunter { Rules::hunter() } else { Rules::prey() },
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
        let Self { rules, attacks, listed_weapons, .. } = &mut **settings;
        rules.combat.listed.clear();
        listed_weapons.clear();
        for resource in attacks.iter() {
            let resource = resource.bind();
            let mut attack = resource.settings.borrow_mut();
            attack.add_user(shared);
            rules.combat.listed.push(attack.rules.clone());
            listed_weapons.push(attack.weapon.clone());
        }
    }

    fn rank_pools(&mut self) {
        let groups = self
            .groups
            .iter()
            .filter(|name| !name.is_empty())
            .map(|name| PoolSource::Group(name.clone()).id());
        let mut pools: Vec<(PoolId, u16)> = groups.zip(0..).collect();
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
        self.rules.senses.pools = pools;
        self.rules.senses.faction = (!self.faction.is_empty()).then(|| factions::register(&self.faction));
    }

    /// A message for each pair of settings that is in the wrong order, with its place in the list.
    pub fn reversed_pairs(&self) -> impl Iterator<Item = (usize, String)> {
        let (roam, senses) = (&self.rules.roam, &self.rules.senses);
        let [notices, keeps] = match self.rules.role {
            Role::Hunter => ["sight_range", "lose_range"],
            Role::Prey => ["detect_range", "safe_distance"],
        };
        let combat = &self.rules.combat;
        let attack =
            combat.attacks().iter().find(|attack| attack.min_range > attack.range).unwrap_or(&combat.basic);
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
            ("an attack's min_range", attack.min_range, "its max_range", attack.range, "they are swapped"),
        ];
        pairs.into_iter().enumerate().filter(|(_, pair)| pair.1 > pair.3).map(|(index, (low, a, high, b, outcome))| {
            (index, format!("{low} ({a}) is above {high} ({b}) in its profile, so {outcome}. Raise {high} or lower {low}."))
        })
    }

    pub fn first_complaint_of_missed_cue(&self) -> bool {
        !self.warned_of_cue.replace(true)
    }

    /// Those of [`Self::reversed_pairs`] that nobody has been told about yet.
    pub fn new_complaints(&self) -> impl Iterator<Item = String> {
        let is_new =
            |index: usize| self.warned_pairs.replace(self.warned_pairs.get() | 1 << index) & 1 << index == 0;
        self.reversed_pairs().filter(move |pair| is_new(pair.0)).map(|pair| pair.1)
    }
}

impl Edited for Settings {
    fn changed(&mut self) {
        self.version = self.version.wrapping_add(1);
        self.rank_pools();
        if !self.attacks.has_rows() {
            // No agent may ever read the list again, and these copies keep scenes alive.
            self.rules.combat.listed.clear();
            self.listed_weapons.clear();
        }
    }

    fn hides(&self, property: &str) -> bool {
        let Rules { senses, hunt, combat, nerve, roam, motion, flee, life, .. } = &self.rules;
        let (is_listed, kind) = (self.attacks.has_rows(), combat.basic.kind);
        let searches = hunt.after_losing == AfterLosing::Search
            || senses.hearing_range > 0.0
            || hunt.investigate_at_suspicion < 1.0;
        match property {
            "target_layer_priority" => self.layers.count_ones() < 2,
            "threat_half_life" | "threat_switch_ratio" => !senses.retaliates,
            "suspicion_drain_time" | "investigate_at_suspicion" => senses.detection_time == 0.0,
            "search_time" | "search_radius" => !searches,
            "leash_heals" => hunt.leash_distance == 0.0,
            "attack_type" | "attack_range" | "attack_damage" | "attack_windup" => is_listed,
            "attack_timed_by_animation" | "attack_active_time" | "attack_knockback" => is_listed,
            "attack_makes_hitbox" => !is_listed && kind != AttackType::Melee,
            "attack_spread" => is_listed || kind == AttackType::Melee,
            "projectile_scene" | "projectile_speed" | "attack_lead" => {
                is_listed || kind != AttackType::Projectile
            }
            "waiting_gap" => combat.max_attackers == 0,
            "fight_when_cornered" => nerve.flee_below_health == 0.0,
            "stagger_cooldown" | "stagger_distance" => nerve.stagger_threshold == 0.0,
            "spacing" => !motion.keeps_spacing,
            "wander_radius_min" | "wander_timeout" | "wander_anchor" | "wander_box" => {
                roam.wander_radius == 0.0
            }
            "corpse_time" => life.corpse_removal == CorpseRemoval::Keep,
            "unpredictability" | "seek_cover" | "scatter" => flee.strategy != Strategy::Planned,
            "cover_mask" => flee.strategy != Strategy::Planned || !flee.hides,
            _ => false,
        }
    }
}
