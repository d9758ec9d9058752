use super::values::*;
use godot::prelude::*;

declare_profile! {
    /// How an `EnemyFSM` senses, moves and fights.
    ///
    /// Enemies that share a profile follow its edits at once. Ready-made ones are in
    /// `res://addons/enemy_ai/presets`.
    EnemyProfile for Hunter {
        /// Groups whose members are targets, the most wanted first. The nearest wins a tie.
        #[export_group(name = "Targets")]
        #[export]
        target_groups: PackedStringArray as Plain => groups;
        /// Physics layers whose bodies are targets too. They rank below every group.
        #[export(flags_3d_physics)]
        target_layers: i64 as Mask => layers;
        /// Numbers (1 to 32) of layers in `target_layers`, the most wanted first. Those left out
        /// share the last place.
        #[export]
        target_layer_priority: PackedInt32Array as Plain => layer_priority;
        /// When off, it is peaceful until it is hit.
        #[export]
        chase_on_sight: bool as Plain => rules.senses.chases_on_sight;
        /// Turns on whoever hits it, even unseen or from beyond `lose_range`.
        #[export]
        retaliate: bool as Plain => rules.senses.retaliates;

        /// It notices a target within this distance, in metres.
        #[export_group(name = "Senses")]
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        sight_range: f64 as Distance => rules.senses.sight_range;
        /// It keeps a target up to this distance, in metres.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        lose_range: f64 as Distance => rules.senses.lose_range;
        /// The whole view cone, in degrees; 360 senses all round. It applies to noticing a target,
        /// not to keeping one.
        #[export(range = (0.0, 360.0, 1.0, degrees))]
        field_of_view: f64 as UpTo<360> => rules.senses.field_of_view;
        /// When off, it senses through walls. It still cannot strike through them.
        #[export]
        require_line_of_sight: bool as Plain => rules.senses.requires_line_of_sight;
        /// The physics layers that block sight. Agents and their targets never do.
        #[export(flags_3d_physics)]
        sight_mask: i64 as Mask => rules.senses.sight_mask;

        /// How long it keeps a target that is hidden or out of range, heading for where it last
        /// saw it, in seconds.
        #[export_group(name = "Pursuit")]
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
        memory_time: f64 as Amount => rules.senses.memory_time;
        /// The state that it enters when it has lost its target.
        #[export(enum = (Idle, Wander))]
        after_losing_target: i64 as Plain => rules.senses.after_losing;
        /// It walks after a target until it is this near, and then runs, in metres. 0 always runs.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        run_distance: f64 as Distance => rules.motion.run_distance;

        /// The reach between the two bodies' origins, in metres. A blow also needs a clear line
        /// and a target at a height that it can reach.
        #[export_group(name = "Attack")]
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        attack_range: f64 as Distance => rules.attack.range;
        /// The damage of one hit.
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        attack_damage: f64 as Amount => rules.attack.damage;
        /// From the start of one swing to the start of the next, in seconds.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        attack_cooldown: f64 as Amount => rules.attack.cooldown;
        /// From the start of a swing to its hit, in seconds.
        #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
        attack_windup: f64 as Amount => rules.attack.windup;
        /// How long the swing goes on after the wind-up, in seconds. An `AIHitbox` is live for
        /// this time.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        attack_active_time: f64 as Amount => rules.attack.active_time;
        /// On reaching a target, it waits a full `attack_cooldown` before its first swing.
        #[export]
        attack_starts_on_cooldown: bool as Plain => rules.attack.starts_on_cooldown;
        /// Gives a body without an `AIHitbox` one that reaches `attack_range` ahead. A body that
        /// has one always strikes with it.
        #[export]
        attack_makes_hitbox: bool as Plain => rules.attack.makes_hitbox;

        /// The order in which it visits the points of its `patrol_route`.
        #[export_group(name = "Patrol")]
        #[export(enum = (Loop, BackAndForth, Random))]
        patrol_mode: i64 as Plain => rules.roam.patrol_mode;
        /// How long it waits at each point, in seconds.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "s"))]
        patrol_wait_time: f64 as Amount => rules.roam.patrol_wait_time;
    }
    constants {
        /// It stands a while after losing its target.
        AFTER_LOSING_IDLE = 0;
        /// It walks off at once after losing its target.
        AFTER_LOSING_WANDER = 1;
        /// The first point follows the last.
        PATROL_LOOP = 0;
        /// It turns round at each end of the route.
        PATROL_BACK_AND_FORTH = 1;
        /// Any other point may come next.
        PATROL_RANDOM = 2;
    }
}
