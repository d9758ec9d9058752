//! A profile as agents use it: a snapshot that never changes, and that any thread may hold.

use super::rows::{self, Vocabulary};
use enemy_ai_core::config::{Attack, Combat, Config, Role, View};
use godot::prelude::*;
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, OnceLock};

/// The bits of [`Profile::complaints`] after those of the pairs.
const CUT_SHORT: usize = 5;
const TOO_MANY_ATTACKS: usize = 6;
const MISSED_CUE: usize = 7;
const BROKEN_COMBO: usize = 8;
const WRONG_RESISTANCE: usize = 9;

/// The side of an attack that the core knows nothing of.
#[derive(Clone, Default)]
pub struct Weapon {
    pub name: String,
    pub(super) next_name: String,
    /// The resource keeps it alive.
    pub scene: Option<InstanceId>,
    pub blast_scene: Option<InstanceId>,
}

impl Weapon {
    /// Letter case matters only where it tells two apart.
    pub(super) fn place_among(weapons: &[Self], name: &str) -> Option<u8> {
        let exact = weapons.iter().position(|weapon| weapon.name == name);
        let place =
            exact.or_else(|| weapons.iter().position(|weapon| weapon.name.eq_ignore_ascii_case(name)));
        place.filter(|_| !name.is_empty()).map(|place| place as u8)
    }
}

#[derive(Clone)]
pub struct Profile {
    pub config: Arc<Config>,
    pub faction: String,
    pub damage_method: String,
    pub(super) basic_weapon: Weapon,
    /// For each of the config's listed attacks.
    pub(super) listed_weapons: Vec<Weapon>,
    pub(super) death_weapon: Option<Weapon>,
    pub(super) has_too_many_attacks: bool,
    pub(super) wrong_resistance: Option<String>,
    /// A message for each transition that is left out.
    pub(super) wrong_rows: Vec<String>,
    /// A bit for each mistake that has been reported. All snapshots of one resource share it, so that a
    /// mistake is said once, however many agents have it.
    pub(super) complaints: Arc<AtomicU16>,
    /// From above, and from the side.
    pub(super) flat_views: [OnceLock<Arc<Profile>>; 2],
}

impl Profile {
    /// As it is for an enemy in a game that has this view.
    #[inline]
    pub fn in_view(self: Arc<Self>, view: View) -> Arc<Self> {
        let make = || {
            let config = Config::clone(&self.config).in_view(view).into();
            Self { config, flat_views: Default::default(), ..Self::clone(&self) }.into()
        };
        if view == View::Spatial {
            self
        } else {
            self.flat_views[usize::from(view == View::Side)].get_or_init(make).clone()
        }
    }

    pub fn weapon(&self, attack: u8) -> &Weapon {
        let on_death = self.death_weapon.as_ref().filter(|_| attack == Combat::ON_DEATH);
        self.listed_weapons.get(usize::from(attack)).or(on_death).unwrap_or(&self.basic_weapon)
    }

    /// Its place in the config.
    pub fn find_attack(&self, name: &str) -> Option<u8> {
        Weapon::place_among(&self.listed_weapons, name)
    }

    /// For a message.
    pub fn attack_names(&self) -> String {
        let names =
            self.listed_weapons.iter().filter(|it| !it.name.is_empty()).map(|it| format!("\"{}\"", it.name));
        Some(names.collect::<Vec<_>>().join(", "))
            .filter(|all| !all.is_empty())
            .unwrap_or("none has a name".into())
    }

    fn broken_combo(&self) -> Option<(usize, String)> {
        let mut attacks = self.listed_weapons.iter().zip(&self.config.combat.listed);
        let (Weapon { name, next_name, .. }, _) =
            attacks.find(|(it, attack)| !it.next_name.is_empty() && attack.next.is_none())?;
        let text = format!(
            "its combo ends after the attack \"{name}\", because next_attack is \"{next_name}\", which its profile lacks. Use the attack_name of one of its attacks: {}.",
            self.attack_names()
        );
        Some((BROKEN_COMBO, text))
    }

    /// A message for each mistake in its settings, with a number that stands for the kind.
    pub fn mistakes(&self) -> impl Iterator<Item = (usize, String)> {
        let combat = &self.config.combat;
        // The default is short enough that nobody relies on it.
        let is_cut_short = |attack: &&Attack| {
            attack.active_time > Attack::default().active_time
                && (attack.next.is_none() && attack.recovery_time == 0.0)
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
        let resistance = self.wrong_resistance.clone().map(|text| (WRONG_RESISTANCE, text));
        self.reversed_pairs().chain(cut_short).chain(too_many).chain(self.broken_combo()).chain(resistance)
    }

    /// One message for each of its transitions that is wrong.
    pub fn row_mistakes(&self, known: &Vocabulary) -> impl Iterator<Item = String> {
        let compiled = self.config.behaviour.rows.iter().filter_map(|row| rows::mistake(row, known));
        self.wrong_rows.iter().cloned().chain(compiled)
    }

    pub fn has_own_behaviour(&self) -> bool {
        !(self.wrong_rows.is_empty() && self.config.behaviour.is_empty())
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
