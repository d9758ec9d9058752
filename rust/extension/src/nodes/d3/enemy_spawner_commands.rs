//! The methods of `EnemySpawner` that are not accessors.

use super::enemy_spawner::{EnemySpawner, phase_name};
use crate::space::d3;
use crate::space::d3::{is_place, to_core};
use crate::spawner;
use crate::support::convert::PLACE_RULE;
use crate::support::{report, scene};
use godot::prelude::*;

#[godot_api(secondary)]
impl EnemySpawner {
    /// Starts the rounds, the next after `spawn_interval`. Waves go on from where they stopped,
    /// or start over if all are finished.
    #[func]
    fn start(&self) {
        self.controller.scheduler_mut().start(&self.config(), &self.wave_list);
    }

    /// Stops the rounds or the waves, and calls off the enemies that were announced. The living stay.
    #[func]
    fn stop(&self) {
        self.controller.scheduler_mut().stop(&self.wave_list);
    }

    /// Whether the rounds or the waves are running.
    #[func]
    fn is_running(&self) -> bool {
        self.controller
            .shown_progress()
            .map_or_else(|| self.controller.scheduler().is_running(&self.config()), |shown| shown.is_running)
    }

    /// Spawns an enemy now, with no marker, on the free floor nearest to a global position.
    /// Returns it, or `null` if `max_alive` is reached or there is no room there.
    #[func(gd_self)]
    fn spawn_at(this: Gd<Self>, at: Vector3) -> Option<Gd<Node3D>> {
        let is_ready = this.is_inside_tree() && scene::is_authority(&this) != Some(false);
        let rule = format!("{PLACE_RULE}, once the spawner is in the tree and on its multiplayer authority");
        report::accepts(this.instance_id(), &format!("spawn_at({at})"), is_place(at) && is_ready, &rule)
            .then_some(())?;
        d3::cast(&Self::controller_of(&this).spawn_at(&this, to_core(at))?)
    }

    /// Returns one of its enemies, living or dead, to the pool.
    #[func(gd_self)]
    fn despawn(this: Gd<Self>, enemy: Option<Gd<Node>>) {
        if !enemy.is_some_and(|enemy| Self::controller_of(&this).despawn(&this, enemy.instance_id())) {
            report::error(
                this.instance_id(),
                "despawn was ignored, because that is not one of its spawned enemies. Pass the node that enemy_spawned gave you, once.",
            );
        }
    }

    /// The number of its enemies that are alive. Corpses do not count.
    #[func]
    fn get_alive_count(&self) -> i64 {
        self.controller
            .shown_progress()
            .map_or_else(|| self.controller.alive_count(), |shown| shown.alive)
            .into()
    }

    /// The number of enemies that wait in the pool.
    #[func]
    fn get_pooled_count(&self) -> i64 {
        self.controller.pooled_count() as i64
    }

    /// Jumps to a wave, counted from 0, and starts the spawner. The living stay.
    #[func]
    fn start_wave(&self, wave: i64) {
        let exists = u32::try_from(wave).is_ok_and(|wave| {
            self.controller.scheduler_mut().start_wave(wave, &self.config(), &self.wave_list)
        });
        let rule = "the place of one of its waves, counted from 0";
        report::accepts(self.base().instance_id(), "start_wave", exists, rule);
    }

    /// The wave that is announced or under way, counted from 0 and on through repeats.
    #[func]
    fn get_current_wave(&self) -> i64 {
        self.controller
            .shown_progress()
            .map_or(self.controller.scheduler().waves.wave(), |shown| shown.wave)
            .into()
    }

    /// How many enemies of the current wave have yet to appear.
    #[func]
    fn get_upcoming_count(&self) -> i64 {
        let own = || self.controller.scheduler().upcoming_count(&self.config(), &self.wave_list);
        self.controller.shown_progress().map_or_else(own, |shown| shown.upcoming) as i64
    }

    /// The pressure on the player, from 0 to 1. It is measured only while `pacing` is set.
    #[func]
    fn get_pressure(&self) -> f64 {
        let own = self.controller.scheduler().director.pressure();
        self.controller.shown_progress().map_or(own, |shown| shown.pressure).into()
    }

    /// Adds pressure for something that only your game knows of, such as running out of
    /// ammunition. A negative amount relieves it.
    #[func]
    fn add_pressure(&self, amount: f64) {
        if report::accepts(self.base().instance_id(), "add_pressure", amount.is_finite(), "a finite amount") {
            self.controller.scheduler_mut().director.add_pressure(amount.clamp(-1.0, 1.0) as f32);
        }
    }

    /// `&"build_up"`, `&"peak"` or `&"relax"`. Nothing spawns during the last.
    #[func]
    fn get_pacing_phase(&self) -> StringName {
        let own = self.controller.scheduler().phase(&self.config());
        phase_name(self.controller.shown_progress().map_or(own, |shown| shown.phase))
    }

    /// Its progress, its random state and its enemies, in a dictionary that survives a trip through
    /// JSON.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> VarDictionary {
        spawner::save_state(&Self::controller_of(&this), &this, this.instance_id())
    }

    /// Replaces its enemies with those that `save_state()` returned, and goes on from there. A
    /// damaged or newer save is refused with an error, and changes nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, saved: Variant) -> godot::global::Error {
        spawner::load_state(&Self::controller_of(&this), &this, this.instance_id(), &saved)
    }
}
