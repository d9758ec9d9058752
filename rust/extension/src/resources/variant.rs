use super::users::Part;
use super::values::*;
use crate::support::convert::widen;
use enemy_ai_core::config::Variant as Scales;
use godot::prelude::*;
use std::ops::RangeInclusive;
use std::sync::Arc;

macro_rules! kind_within {
    ($kind:ident, $range:expr) => {
        struct $kind;

        impl Kind<f32, f64> for $kind {
            fn show(stored: &f32) -> f64 {
                widen(*stored)
            }

            fn store(shown: &f64) -> Result<f32, String> {
                within(*shown as f32, $range)
            }
        }
    };
}

fn within(value: f32, range: RangeInclusive<f32>) -> Result<f32, String> {
    range
        .contains(&value)
        .then_some(value)
        .ok_or_else(|| format!("a number from {} to {}", range.start(), range.end()))
}

kind_within!(SizeScale, Scales::SIZES);
kind_within!(HealthScale, Scales::HEALTH_SCALES);

declare_resource! {
    /// Makes one enemy differ from its kind: an elite, a giant or a runt.
    ///
    /// Set it as the `variant` of an `EnemyFSM` or of an `AIWaveEntry`, or pass it to `EnemyHorde.spawn_variant()`.
    /// Ready-made ones are in `res://addons/enemy_ai/presets/variants`.
    ///
    /// ```gdscript
    /// func make_elite(brain: EnemyFSM) -> void:
    ///     var elite := AIVariant.new()
    ///     elite.health_scale = 4.0
    ///     elite.tint = Color.GOLD
    ///     brain.variant = elite
    /// ```
    AIVariant holds Part<Scales> = Part::default(); {
        /// A name for your own use. An enemy that has grown, split or been loaded has a copy of its variant, so
        /// compare this name, and not the resource.
        #[export]
        variant_name: StringName as Plain => value.name;
        /// Multiplies its `max_health`.
        #[export(range = (0.1, 10.0, 0.01, or_greater, or_less))]
        health_scale: f64 as HealthScale => value.health_scale;
        /// Multiplies the damage of its hits, but not that of their effects.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        damage_scale: f64 as UpTo<1_000_000> => value.damage_scale;
        /// Multiplies its speed of walking and running.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        speed_scale: f64 as UpTo<20> => value.speed_scale;
        /// Multiplies the size of its body, which grows from its feet. The ranges of its attacks stay as they are.
        #[export(range = (0.1, 4.0, 0.01, or_greater))]
        size_scale: f64 as SizeScale => value.size_scale;
        /// The colours of its body are multiplied by this.
        #[export(color_no_alpha)]
        tint: Color as Plain => value.tint;
    }
    constants {}
}

impl AIVariant {
    pub fn snapshot(this: &Gd<Self>) -> Arc<Scales> {
        this.bind().settings.lock().snapshot()
    }

    pub fn of(scales: &Scales) -> Gd<Self> {
        let variant = Self::new_gd();
        variant.bind().settings.lock().value = scales.clone();
        variant
    }
}
