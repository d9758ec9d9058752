//! Starting and stopping, and spawning by hand.

use super::EnemySpawner;
use crate::convert::{PLACE_RULE, is_place, to_core};
use crate::{report, scene};
use enemy_ai_core::spawn::WaveProgress;
use godot::prelude::*;

#[godot_api(secondary)]
impl EnemySpawner {
    /// Starts the rounds, the next after `spawn_interval`. Waves go on from where they stopped,
    /// or start over if all are finished.
    #[func]
    fn start(&mut self) {
        if self.running.replace(true) != Some(true) {
            self.schedule.restart_interval();
            if self.current_wave().is_none() {
                self.wave_progress = WaveProgress::default();
            }
        }
    }

    /// Stops the rounds or the waves, and calls off the enemies that were announced. The living stay.
    #[func]
    fn stop(&mut self) {
        self.running = Some(false);
        self.call_off();
        // A wave still owes its enemies when it goes on.
        if !self.has_waves() {
            self.unplaced.clear();
        }
    }

    /// Whether the rounds or the waves are running.
    #[func]
    pub(super) fn is_running(&self) -> bool {
        self.running.unwrap_or(self.autostart)
    }

    /// Spawns an enemy now, with no marker, on the free floor nearest to a global position.
    /// Returns it, or `null` if `max_alive` is reached or there is no room there.
    #[func(gd_self)]
    fn spawn_at(this: Gd<Self>, at: Vector3) -> Option<Gd<Node3D>> {
        let is_ready = this.is_inside_tree() && scene::is_authority(&this) != Some(false);
        let rule = format!("{PLACE_RULE}, once the spawner is in the tree and on its multiplayer authority");
        report::accepts(this.instance_id(), &format!("spawn_at({at})"), is_place(at) && is_ready, &rule)
            .then_some(())?;
        Self::spawn_now(this, to_core(at))
    }

    /// Returns one of its enemies, living or dead, to the pool.
    #[func(gd_self)]
    fn despawn(this: Gd<Self>, enemy: Option<Gd<Node>>) {
        if !enemy.is_some_and(|enemy| Self::take_back(&this, enemy.instance_id())) {
            report::error(
                this.instance_id(),
                "despawn was ignored, because that is not one of its spawned enemies. Pass the node that enemy_spawned gave you, once.",
            );
        }
    }

    /// The number of its enemies that are alive. Corpses do not count.
    #[func]
    fn get_alive_count(&self) -> i64 {
        self.stock.alive_count().into()
    }

    /// The number of enemies that wait in the pool.
    #[func]
    fn get_pooled_count(&self) -> i64 {
        self.stock.pooled_count() as i64
    }
}
