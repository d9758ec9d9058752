use super::users::Part;
use super::values::*;
use godot::prelude::*;

#[derive(Clone, Default)]
pub struct TransitionText {
    pub from: Vec<String>,
    pub to: String,
    pub event: String,
    pub condition: String,
    pub cooldown: f32,
}

declare_resource! {
    /// A rule of your own for when an enemy changes its state.
    ///
    /// List it in the `transitions` of an `EnemyProfile`. The first that fits is taken, before any built-in one. One with
    /// only a `condition` also keeps the enemy in `to_state`, for as long as it fits there.
    ///
    /// ```gdscript
    /// func run_when_hurt(profile: EnemyProfile) -> void:
    ///     var row := AITransition.new()
    ///     row.to_state = &"flee"
    ///     row.condition = "health < 0.3 and target_distance < 10"
    ///     profile.transitions.append(row)
    /// ```
    AITransition holds Part<TransitionText> = Part::default(); {
        /// The states that it leads out of. Empty is any, but for a stagger and a fright.
        #[export]
        from_states: PackedStringArray as Plain => value.from;
        /// A built-in state, or the name of an `AIState`.
        #[export]
        to_state: StringName as Plain => value.to;
        /// What must just have happened: `finished`, `failed`, `hit`, `noise`, `alarm`, `corpse_found`, `kill_seen`,
        /// `target_found`, `target_lost`, or a name that you pass to `send_event()`. Empty needs none.
        #[export]
        event: StringName as Plain => value.event;
        /// What must be true, such as `health < 0.3 and not sees_target`. It reads facts, and cannot call code. The built-in
        /// ones are `health`, `has_target`, `sees_target`, `target_distance`, `target_health`, `state_time`, `allies_near`,
        /// `suspicion`, `home_distance` and `carries_item`. It has at most 256 characters. Empty is always true.
        #[export]
        condition: GString as Plain => value.condition;
        /// Once taken, it is not taken again for this long, in seconds.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        cooldown: f64 as Amount => value.cooldown;
    }
    constants {}
}
