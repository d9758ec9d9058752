use super::users::Part;
use super::values::*;
use enemy_ai_core::config::Effect;
use godot::prelude::*;
use std::sync::Arc;

declare_resource! {
    /// Something that lasts for a while on an enemy or a player: a burn, a slow, a stun or a fright.
    ///
    /// List it in an `AIAttack`, or pass it to `apply_effect()`. Ready-made ones are in
    /// `res://addons/enemy_ai/presets/effects`. A body has at most 16 at once.
    ///
    /// ```gdscript
    /// func ignite(victim: AIHealth, attacker: Node) -> void:
    ///     var burn := AIEffect.new()
    ///     burn.effect_name = &"burn"
    ///     burn.damage_per_second = 8.0
    ///     victim.apply_effect(burn, attacker)
    /// ```
    AIEffect holds Part<Effect> = Part::default(); {
        /// Effects of one name count as one, which a new hit renews. Letter case does not matter. One with no name
        /// counts as one only with those that have the same settings.
        #[export]
        effect_name: StringName as Plain => value.name;
        /// How long it lasts, in seconds. 0 lasts until `remove_effect()`, or until death.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
        duration: f64 as Amount => value.duration;
        /// The damage of each stack. It comes twice a second. It cannot be dodged or blocked, and does not stagger.
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        damage_per_second: f64 as Amount => value.damage_per_second;
        /// The name that `resistances` know its damage by. At a resistance of 0, the whole effect is refused.
        #[export]
        damage_type: StringName as Plain => value.damage_type;
        /// Each stack multiplies the speed of walking and running by this. 0 holds it in place.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        speed_scale: f64 as UpTo<20> => value.speed_scale;
        /// It breaks off its attack, and does nothing.
        #[export]
        stuns: bool as Plain => value.stuns;
        /// It breaks off its attack, and runs from the source. That needs no `FleeBrain`.
        #[export]
        frightens: bool as Plain => value.frightens;
        /// The colours of the body are multiplied by this. Of several effects, the newest shows.
        #[export(color_no_alpha)]
        tint: Color as Plain => value.tint;
        /// Each hit adds a stack, up to this many. All stacks end together. 0 counts as 1.
        #[export(range = (1.0, 20.0, 1.0, or_greater))]
        max_stacks: i64 as UpTo<1_000> => value.max_stacks;
    }
    constants {}
}

impl AIEffect {
    pub fn snapshot(this: &Gd<Self>) -> Arc<Effect> {
        this.bind().settings.lock().snapshot()
    }
}
