//! What a profile's properties edit, and the snapshot that is made from it.

use super::attack::AIAttack;
use super::factions;
use super::group_source::GroupSource;
use super::list::List;
use super::profile::{Profile, Weapon};
use super::resistances::ResistanceList;
use super::rows;
use super::transition::AITransition;
use super::values::{Edited, Scene};
use enemy_ai_core::base::ids::TargetGroupId;
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::config::{AfterLosing, Attack, AttackType, Config, Role};
use godot::prelude::*;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, AtomicU32, Ordering};

pub struct Settings {
    pub(super) config: Config,
    pub(super) groups: Vec<String>,
    pub(super) layers: u32,
    pub(super) layer_priority: Vec<i32>,
    pub(super) faction: String,
    pub(super) damage_method: String,
    pub(super) hostile_factions: Vec<String>,
    pub(super) projectile_scene: Scene,
    pub(super) attacks: List<AIAttack>,
    pub(super) attack_on_death: Option<Gd<AIAttack>>,
    pub(super) resistances: ResistanceList,
    pub(super) transitions: List<AITransition>,
    pub(super) activities: Vec<String>,
    /// Goes up with every edit of the profile, or of one of its attacks.
    pub(super) version: Arc<AtomicU32>,
    complaints: Arc<AtomicU16>,
    latest: Option<Latest>,
}

struct Latest {
    version: u32,
    /// A script can edit its lists in place, which no setter sees.
    contents: u64,
    profile: Arc<Profile>,
}

impl Settings {
    pub(super) fn new(role: Role) -> Self {
        Self {
            config: if role == Role::Hunter { Config::hunter() } else { Config::prey() },
            groups: vec!["player".into()],
            layers: 0,
            layer_priority: Vec::new(),
            faction: String::new(),
            damage_method: "take_damage".into(),
            hostile_factions: Vec::new(),
            projectile_scene: None,
            attacks: List::default(),
            attack_on_death: None,
            resistances: ResistanceList::default(),
            transitions: List::default(),
            activities: Vec::new(),
            version: Arc::default(),
            complaints: Arc::default(),
            latest: None,
        }
    }

    pub(super) fn snapshot(&mut self) -> Arc<Profile> {
        let (version, latest) = (self.version.load(Ordering::Relaxed), self.latest.take());
        let contents = self.fingerprint();
        let make = || Latest { version, contents, profile: Arc::new(self.make_profile()) };
        let latest =
            latest.filter(|it| (it.version, it.contents) == (version, contents)).unwrap_or_else(make);
        self.latest.insert(latest).profile.clone()
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        (self.attacks.has_too_many(), self.resistances.fingerprint()).hash(&mut hasher);
        for attack in self.attacks.iter().chain(self.attack_on_death.clone()) {
            attack.instance_id().hash(&mut hasher);
            attack
                .bind()
                .settings
                .lock()
                .effects
                .iter()
                .for_each(|effect| effect.instance_id().hash(&mut hasher));
        }
        self.transitions.has_too_many().hash(&mut hasher);
        self.transitions.numbered().for_each(|(number, row)| (number, row.instance_id()).hash(&mut hasher));
        hasher.finish()
    }

    fn make_profile(&self) -> Profile {
        let read = |attack: Gd<AIAttack>| attack.bind().settings.lock().read(&self.version);
        let (listed, listed_weapons): (Vec<_>, Vec<Weapon>) = self.attacks.iter().map(read).unzip();
        let (on_death, death_weapon) = self.attack_on_death.clone().map(read).unzip();
        let mut config = self.config.clone();
        (config.senses.target_groups, config.reaction.resistances) =
            (self.ranked_groups(), self.resistances.read());
        let mut wrong_rows = Vec::new();
        for (number, row) in self.transitions.numbered() {
            match rows::compile(number as u8, &row.bind().settings.lock().snapshot_for(&self.version)) {
                Ok(row) => config.behaviour.rows.push(row),
                Err(message) => wrong_rows.push(message),
            }
        }
        wrong_rows.extend(
            self.transitions
                .has_too_many()
                .then(|| "only the first 250 transitions of its profile are used. Remove the others.".into()),
        );
        config.behaviour.activities = self.activities.iter().filter_map(|name| Symbol::plain(name)).collect();
        let combat = &mut config.combat;
        (combat.listed, combat.on_death) = (listed, on_death.map(Attack::from_corpse));
        for (attack, weapon) in combat.listed.iter_mut().zip(&listed_weapons) {
            attack.next = Weapon::place_among(&listed_weapons, &weapon.next_name);
        }
        // One that has only its touch runs into its target.
        combat.basic.weight = f32::from(combat.basic.damage > 0.0 || combat.contact.damage == 0.0);
        Profile {
            config: Arc::new(config),
            faction: self.faction.clone(),
            damage_method: self.damage_method.clone(),
            basic_weapon: Weapon {
                scene: self.projectile_scene.as_ref().map(Gd::instance_id),
                ..Weapon::default()
            },
            listed_weapons,
            death_weapon,
            has_too_many_attacks: self.attacks.has_too_many(),
            wrong_resistance: self.resistances.mistake(),
            wrong_rows,
            complaints: self.complaints.clone(),
            flat_views: Default::default(),
        }
    }

    fn ranked_groups(&self) -> Vec<(TargetGroupId, u16)> {
        let groups = self
            .groups
            .iter()
            .filter(|name| !name.is_empty())
            .map(|name| GroupSource::Group(name.clone()).id());
        let mut ranked: Vec<(TargetGroupId, u16)> = groups.zip(0..).collect();
        let first_layer_rank = ranked.len().max(1);
        let hostile = self.hostile_factions.iter().filter(|name| !name.is_empty());
        ranked.extend(hostile.map(|name| (GroupSource::Group(name.clone()).id(), 0)));
        for layer in (1..=32).filter(|layer| self.layers >> (layer - 1) & 1 == 1) {
            let place = self
                .layer_priority
                .iter()
                .position(|listed| *listed == layer)
                .unwrap_or(self.layer_priority.len());
            ranked.push((GroupSource::Layer(layer as u32).id(), (first_layer_rank + place) as u16));
        }
        ranked.sort_by_key(|group| group.1);
        ranked
    }

    /// The type of its single attack, unless a list replaces that.
    pub(super) fn only_attack(&self) -> Option<AttackType> {
        (!self.attacks.has_rows()).then_some(self.config.combat.basic.kind)
    }

    pub(super) fn may_shoot(&self) -> bool {
        self.only_attack() != Some(AttackType::Melee)
    }

    pub(super) fn may_search(&self) -> bool {
        let Config { hunt, senses, .. } = &self.config;
        hunt.after_losing == AfterLosing::Search
            || senses.hearing_range > 0.0
            || senses.notices_corpses
            || hunt.investigate_at_suspicion < 1.0
    }
}

impl Edited for Settings {
    fn changed(&mut self) {
        self.version.fetch_add(1, Ordering::Relaxed);
        self.config.senses.faction = (!self.faction.is_empty()).then(|| factions::register(&self.faction));
    }
}
