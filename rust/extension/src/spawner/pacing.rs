//! Measures the pressure on the player, for the director.

use super::EnemySpawner;
use crate::nodes::AIHealth;
use crate::report;
use enemy_ai_core::combat::Health;
use enemy_ai_core::spawn::Phase;
use godot::prelude::*;

/// How often the enemies near the player are counted.
const COUNT_INTERVAL: f32 = 0.25;

#[derive(Default)]
pub(super) struct Gauge {
    /// Each player's health in the last tick.
    healths: Vec<(InstanceId, Health)>,
    enemies_near: u32,
    count_in: f32,
}

fn name(phase: Phase) -> StringName {
    match phase {
        Phase::BuildUp => "build_up",
        Phase::Peak => "peak",
        Phase::Relax => "relax",
    }
    .into()
}

#[godot_api(secondary)]
impl EnemySpawner {
    /// The pressure on the player, from 0 to 1. It is measured only while `pacing` is set.
    #[func]
    fn get_pressure(&self) -> f64 {
        self.director.pressure().into()
    }

    /// Adds pressure for something that only your game knows of, such as running out of
    /// ammunition. A negative amount relieves it.
    #[func]
    fn add_pressure(&mut self, amount: f64) {
        if report::accepts(self.base().instance_id(), "add_pressure", amount.is_finite(), "a finite amount") {
            self.director.add_pressure(amount.clamp(-1.0, 1.0) as f32);
        }
    }

    /// `&"build_up"`, `&"peak"` or `&"relax"`. Nothing spawns during the last.
    #[func]
    pub(super) fn get_pacing_phase(&self) -> StringName {
        name(if self.pacing.is_some() { self.director.phase() } else { Phase::BuildUp })
    }
}

impl EnemySpawner {
    pub(super) fn is_relaxing(&self) -> bool {
        self.pacing.is_some() && self.director.phase() == Phase::Relax
    }

    /// Returns the name of a new phase. Of several players, the hardest pressed counts.
    pub(super) fn direct(&mut self, delta: f32) -> Option<StringName> {
        let pacing = self.pacing.as_ref()?.bind().settings.borrow().clone();
        let players = self.players();
        let health = |player: &Gd<Node3D>| {
            Some((player.instance_id(), AIHealth::serving(player)?.bind().vitals.get()))
        };
        let before = std::mem::replace(&mut self.gauge.healths, players.iter().filter_map(health).collect());
        let loss = |(id, now): &(InstanceId, Health)| {
            let then = before.iter().find(|then| then.0 == *id);
            then.map_or(0.0, |then| now.with_current(then.1.current()).share() - now.share())
        };
        let damage = self.gauge.healths.iter().map(loss).fold(0.0, f32::max);
        self.gauge.count_in -= delta;
        if self.gauge.count_in <= 0.0 {
            let crowd = |player: &Gd<Node3D>| {
                let at = player.get_global_position();
                let bodies = self.stock.living().filter_map(|instance| instance.pawn.body());
                bodies.filter(|body| body.get_global_position().distance_to(at) <= pacing.crowd_range).count()
                    as u32
            };
            (self.gauge.enemies_near, self.gauge.count_in) =
                (players.iter().map(crowd).max().unwrap_or(0), COUNT_INTERVAL);
        }
        self.director.update(&pacing, damage, self.gauge.enemies_near, delta).map(name)
    }
}
