use super::values::*;
use enemy_ai_core::spawn::Pacing;
use godot::prelude::*;

impl Edited for Pacing {}

declare_resource! {
    /// Paces an `EnemySpawner` by the pressure on the player.
    ///
    /// Enemies come until the pressure is full, and for `peak_time` longer. Then none comes until
    /// it has eased, and `relax_time` has passed.
    ///
    /// ```gdscript
    /// func pace(spawner: EnemySpawner) -> void:
    ///     spawner.pacing = AIPacing.new()
    ///     spawner.pacing.relax_time = 30.0
    /// ```
    AIPacing holds Pacing = Pacing::default(); {
        /// The share of the player's maximum health whose loss alone fills the pressure.
        #[export(range = (0.01, 1.0, 0.01, or_greater))]
        peak_damage: f64 as Positive => peak_damage;
        /// The spawner's enemies add pressure while they are this near to the player, in metres.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
        crowd_range: f64 as Distance => crowd_range;
        /// The pressure that each of them adds in a second. Full pressure is 1.
        #[export(range = (0.0, 1.0, 0.001, or_greater))]
        crowd_pressure: f64 as Amount => crowd_pressure;
        /// How long full pressure takes to drain while nothing adds to it, in seconds.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        drain_time: f64 as Amount => drain_time;
        /// How long enemies keep coming once the pressure is full, in seconds.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
        peak_time: f64 as Amount => peak_time;
        /// How long none comes once the pressure is down to a quarter, in seconds.
        #[export(range = (0.0, 120.0, 0.01, or_greater, suffix = "s"))]
        relax_time: f64 as Amount => relax_time;
    }
    constants {}
}
