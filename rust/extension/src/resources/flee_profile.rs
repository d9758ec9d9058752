use super::values::*;
use enemy_ai_core::config::Strategy;
use godot::prelude::*;

declare_profile! {
    /// How a `FleeBrain` senses, moves and runs away.
    ///
    /// Beside an `EnemyFSM`, only the fleeing settings count: speeds, wandering and life come
    /// from the `EnemyProfile`.
    ///
    /// ```gdscript
    /// func make_shy(brain: FleeBrain) -> void:
    ///     brain.profile = FleeProfile.new()
    ///     brain.profile.seek_cover = true
    /// ```
    FleeProfile for Prey {
        /// How it chooses where to run.
        #[export_group(name = "Fleeing")]
        #[export(enum = (Away, Random, Guarded, Planned))]
        strategy: i64 as Plain => config.flee.strategy;
        /// Groups whose members it flees from.
        #[export]
        threat_groups: PackedStringArray as Plain => groups;
        /// It starts fleeing when a threat is this near, in metres. It senses all round and
        /// through walls.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        detect_range: f64 as Distance => config.senses.sight_range;
        /// It calms down when every threat is farther than this, in metres.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        safe_distance: f64 as Distance => config.senses.lose_range;
        /// It dies when a threat touches it, which makes a game of tag.
        #[export]
        die_on_touch: bool as Plain => config.flee.dies_on_touch;

        /// How much it follows whims when it can afford to, from 0 to 1. `random_seed` fixes them.
        #[export_group(name = "Planned Strategy")]
        #[export(range = (0.0, 1.0, 0.01))]
        unpredictability: f64 as Share => config.flee.unpredictability,
            hidden if |it| it.config.flee.strategy != Strategy::Planned;
        /// Prefers places that the nearest threat cannot see, and runs on past `safe_distance`
        /// to reach one.
        #[export]
        seek_cover: bool as Plain => config.flee.hides,
            hidden if |it| it.config.flee.strategy != Strategy::Planned;
        /// The physics layers that count as cover.
        #[export(flags_3d_physics)]
        cover_mask: i64 as Mask => config.senses.sight_mask,
            hidden if |it| it.config.flee.strategy != Strategy::Planned || !it.config.flee.hides;
        /// Steers clear of where its neighbours are running, so that a herd splits up.
        #[export]
        scatter: bool as Plain => config.flee.scatters,
            hidden if |it| it.config.flee.strategy != Strategy::Planned;
    }
    constants {
        /// Runs directly away from the nearest threat.
        STRATEGY_AWAY = 0;
        /// Runs to a random point at `safe_distance`, on the side away from the threat.
        STRATEGY_RANDOM = 1;
        /// As `STRATEGY_RANDOM`, but picks again when the threat nears that point or the animal.
        STRATEGY_GUARDED = 2;
        /// Plays the chase ahead, and so keeps to loops and open ground and out of dead ends.
        STRATEGY_PLANNED = 3;
    }
}

choices! {
    Strategy: Away, Random, Guarded, Planned;
}
