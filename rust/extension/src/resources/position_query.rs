use super::values::{Distance, Edited, Kind, Plain, UpTo};
use crate::support::convert::widen;
use enemy_ai_core::tactics::{Anchor, SightRule, Survey};
use godot::prelude::*;

struct Weight;

impl Kind<f32, f64> for Weight {
    fn show(stored: &f32) -> f64 {
        widen(*stored)
    }

    fn store(shown: &f64) -> Result<f32, String> {
        (shown.abs() <= 1e6)
            .then_some(*shown as f32)
            .ok_or_else(|| "a number from -1000000 to 1000000".into())
    }
}

impl Edited for Survey {}

declare_resource! {
    /// Chooses a place for your own states: to hide, to snipe from, or to flank.
    ///
    /// It spreads candidates over a ring, keeps those that the enemy can walk to, filters them by sight and scores
    /// them. With `debug_draw` on, the enemy shows the scores.
    ///
    /// ```gdscript
    /// func hide(brain: EnemyFSM, query: AIPositionQuery) -> void:
    ///     query.sight = AIPositionQuery.SIGHT_HIDDEN
    ///     var place := query.find_best(brain)
    ///     if place.is_finite():
    ///         brain.order_move(place)
    /// ```
    AIPositionQuery holds Survey = Survey::default(); {
        /// What the ring lies round.
        #[export(enum = (Body, Target))]
        around: i64 as Plain => anchor;
        /// The ring's inner radius, in metres.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        min_radius: f64 as Distance => min_radius;
        /// The ring's outer radius, in metres.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        max_radius: f64 as Distance => max_radius;
        /// How many places are tried. With a rule for `sight`, each costs a ray.
        #[export(range = (1.0, 256.0, 1.0))]
        candidate_count: i64 as UpTo<1_024> => count;
        /// Whether the enemy's target must be able to see the place.
        #[export(enum = (Any, Visible, Hidden))]
        sight: i64 as Plain => sight;
        /// The score of each metre from the enemy. Below 0 prefers near places.
        #[export_group(name = "Scores")]
        #[export(range = (-5.0, 5.0, 0.01, or_greater, or_less))]
        distance_weight: f64 as Weight => distance_weight;
        /// The score of each metre from the target.
        #[export(range = (-5.0, 5.0, 0.01, or_greater, or_less))]
        target_distance_weight: f64 as Weight => target_distance_weight;
        /// The score of each radian round the target, from where the enemy is.
        #[export(range = (-20.0, 20.0, 0.01, or_greater, or_less))]
        flank_weight: f64 as Weight => flank_weight;
    }
    constants {
        /// The ring lies round the enemy.
        AROUND_BODY = 0;
        /// The ring lies round where the enemy believes its target to be.
        AROUND_TARGET = 1;
        /// Any place will do.
        SIGHT_ANY = 0;
        /// Only places that the target can see.
        SIGHT_VISIBLE = 1;
        /// Only places that the target cannot see.
        SIGHT_HIDDEN = 2;
    }
}

choices! {
    Anchor: Body, Target;
    SightRule: Any, Visible, Hidden;
}
