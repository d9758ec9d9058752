//! What is wrong with a profile. However many agents share it, each mistake is said once.

use super::settings::Settings;
use enemy_ai_core::config::Role;

impl Settings {
    /// A message for each pair of settings that is in the wrong order, with its place in the list.
    pub fn reversed_pairs(&self) -> impl Iterator<Item = (usize, String)> {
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
