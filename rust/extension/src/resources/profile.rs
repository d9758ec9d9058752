//! A profile as agents use it: a snapshot that never changes, and that any thread may hold.

use enemy_ai_core::config::{Attack, Config, Role};
use godot::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

/// The bits of [`Profile::complaints`] after those of the pairs.
const CUT_SHORT: usize = 5;
const TOO_MANY_ATTACKS: usize = 6;
const MISSED_CUE: usize = 7;

/// The side of an attack that the core knows nothing of.
pub struct Weapon {
    pub name: String,
    /// The resource keeps it alive.
    pub scene: Option<InstanceId>,
    pub blast_scene: Option<InstanceId>,
}

pub struct Profile {
    pub config: Arc<Config>,
    pub faction: String,
    pub damage_method: String,
    pub(super) basic_weapon: Weapon,
    /// For each of the config's listed attacks.
    pub(super) listed_weapons: Vec<Weapon>,
    pub(super) has_too_many_attacks: bool,
    /// A bit for each mistake that has been reported. All snapshots of one resource share it, so that a
    /// mistake is said once, however many agents have it.
    pub(super) complaints: Arc<AtomicU8>,
}

impl Profile {
    pub fn weapon(&self, attack: u8) -> &Weapon {
        self.listed_weapons.get(usize::from(attack)).unwrap_or(&self.basic_weapon)
    }

    /// A message for each mistake in its settings, with a number that stands for the kind.
    pub fn mistakes(&self) -> impl Iterator<Item = (usize, String)> {
        let combat = &self.config.combat;
        // The default is short enough that nobody relies on it.
        let is_cut_short = |attack: &&Attack| {
            attack.active_time > Attack::default().active_time
                && attack.active_time > combat.cooldown - attack.windup + 1e-3
        };
        let cut_short = combat.attacks().iter().find(is_cut_short).map(|Attack { active_time, windup, .. }| {
            let text = format!(
                "an attack ends early, because its wind-up ({windup}) and its active time ({active_time}) are longer than attack_cooldown ({}). Raise attack_cooldown, or shorten them.",
                combat.cooldown
            );
            (CUT_SHORT, text)
        });
        let too_many = self.has_too_many_attacks.then(|| {
            (
                TOO_MANY_ATTACKS,
                "only the first 250 attacks of its profile are used. Remove the others.".into(),
            )
        });
        self.reversed_pairs().chain(cut_short).chain(too_many)
    }

    fn reversed_pairs(&self) -> impl Iterator<Item = (usize, String)> {
        let (roam, senses) = (&self.config.roam, &self.config.senses);
        let [notices, keeps] = match self.config.role {
            Role::Hunter => ["sight_range", "lose_range"],
            Role::Prey => ["detect_range", "safe_distance"],
        };
        let combat = &self.config.combat;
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

    fn is_first_complaint(&self, bit: usize) -> bool {
        self.complaints.fetch_or(1 << bit, Ordering::Relaxed) & 1 << bit == 0
    }

    pub fn first_complaint_of_missed_cue(&self) -> bool {
        self.is_first_complaint(MISSED_CUE)
    }

    /// Those of [`Self::mistakes`] that nobody has been told about yet.
    pub fn new_complaints(&self) -> impl Iterator<Item = String> {
        self.mistakes().filter(|pair| self.is_first_complaint(pair.0)).map(|pair| pair.1)
    }
}
