//! What a profile's properties edit, and the snapshot that is made from it.

use super::attack::AIAttack;
use super::factions;
use super::group_source::GroupSource;
use super::list::List;
use super::profile::{Profile, Weapon};
use super::values::{Edited, Scene};
use enemy_ai_core::base::ids::TargetGroupId;
use enemy_ai_core::config::{AfterLosing, AttackType, Config, Role};
use godot::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering};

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
    /// Goes up with every edit of the profile, or of one of its attacks.
    pub(super) version: Arc<AtomicU32>,
    complaints: Arc<AtomicU8>,
    latest: Option<Latest>,
}

struct Latest {
    version: u32,
    /// A script can edit the list in place, which no setter sees.
    attacks: Vec<InstanceId>,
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
            version: Arc::default(),
            complaints: Arc::default(),
            latest: None,
        }
    }

    pub(super) fn snapshot(&mut self) -> Arc<Profile> {
        let (version, latest) = (self.version.load(Ordering::Relaxed), self.latest.take());
        let attacks = || self.attacks.iter().map(|attack| attack.instance_id());
        let is_current = |latest: &Latest| {
            latest.version == version
                && latest.profile.has_too_many_attacks == self.attacks.has_too_many()
                && attacks().eq(latest.attacks.iter().copied())
        };
        let make =
            || Latest { version, attacks: attacks().collect(), profile: Arc::new(self.make_profile()) };
        let latest = latest.filter(is_current).unwrap_or_else(make);
        self.latest.insert(latest).profile.clone()
    }

    fn make_profile(&self) -> Profile {
        let weapon = |name: &str, scene: &Scene, blast: &Scene| Weapon {
            blast_scene: blast.as_ref().map(Gd::instance_id),
            name: name.into(),
            scene: scene.as_ref().map(Gd::instance_id),
        };
        let (mut config, mut listed_weapons) = (self.config.clone(), Vec::new());
        config.senses.target_groups = self.ranked_groups();
        for attack in self.attacks.iter() {
            let settings = attack.bind().settings.clone();
            let mut attack = settings.lock();
            attack.add_user(&self.version);
            config.combat.listed.push(attack.config.clone());
            listed_weapons.push(weapon(&attack.name, &attack.scene, &attack.blast_scene));
        }
        Profile {
            config: Arc::new(config),
            faction: self.faction.clone(),
            damage_method: self.damage_method.clone(),
            basic_weapon: weapon("", &self.projectile_scene, &None),
            listed_weapons,
            has_too_many_attacks: self.attacks.has_too_many(),
            complaints: self.complaints.clone(),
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
            || hunt.investigate_at_suspicion < 1.0
    }
}

impl Edited for Settings {
    fn changed(&mut self) {
        self.version.fetch_add(1, Ordering::Relaxed);
        self.config.senses.faction = (!self.faction.is_empty()).then(|| factions::register(&self.faction));
    }
}
