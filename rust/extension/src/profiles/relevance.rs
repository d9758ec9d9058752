//! Which of a profile's properties the inspector leaves out.

use super::settings::Settings;
use enemy_ai_core::config::{AfterLosing, AttackType, Config, CorpseRemoval, Strategy};

impl Settings {
    /// Whether the other settings leave this property with no effect.
    pub(super) fn is_pointless(&self, property: &str) -> bool {
        let Config { senses, hunt, combat, nerve, roam, motion, flee, life, .. } = &self.config;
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
