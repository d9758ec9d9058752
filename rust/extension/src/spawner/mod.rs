//! `EnemySpawner`: its properties here, its work in the files beside.

mod instance;
mod ledger;
mod placement;
mod rounds;
mod stock;
mod telegraph;

pub use ledger::Membership;

use crate::convert::{lookup, seed_or_fresh, to_core};
use crate::profiles::values::{Amount, Distance, Kind, UpTo};
use crate::{report, runtime, scene};
use enemy_ai_core::random::Random;
use enemy_ai_core::spawn::{Pace, Schedule};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::collections::VecDeque;

type Count = UpTo<100_000>;

/// Announces enemies with a marker, then spawns them on walkable floor, in batches that grow.
///
/// `Marker3D` children, where there are any, are the spawn points; otherwise the area is. Enemies
/// become its children, and are pooled. To reset a script's own variables, give it a method
/// `_reset_for_reuse()`: it is called on every node of a reused enemy or marker that has one.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct EnemySpawner {
    /// A scene with a body and an `EnemyFSM` or a `FleeBrain`.
    #[export]
    enemy_scene: Option<Gd<PackedScene>>,
    /// Shown where an enemy is about to appear. If unset, a red ring is.
    #[export]
    telegraph_scene: Option<Gd<PackedScene>>,
    /// Each enemy is set up with it, and appears on floor that leads to it. Without one, the
    /// largest piece of floor in the area is used.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    /// The width and depth of the area, centred on this node, in metres.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(100.0, 100.0))]
    area_size: Vector2,
    /// Starts the rounds when the game starts. Otherwise call `start()`.
    #[export]
    #[init(val = true)]
    autostart: bool,
    /// The same seed gives the same places. It also seeds enemies that have none. 0 picks one.
    #[export]
    #[var(set)]
    random_seed: i64,

    /// The time between two rounds, and before the first, in seconds.
    #[export_group(name = "Rounds")]
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 1.0)]
    spawn_interval: f64,
    /// How long the marker shows before its enemy appears, in seconds.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 1.0)]
    spawn_delay: f64,
    /// The number of enemies in the first round.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 1)]
    batch_size: i64,
    /// The batch grows by one after this many rounds. 0 never grows.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 50)]
    rounds_per_increase: i64,
    /// Living and announced enemies together never pass this. 0 is no limit.
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 100)]
    max_alive: i64,

    /// Enemies made in advance, when the spawner first runs, so that none is made in mid-game.
    #[export_group(name = "Performance")]
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    prewarm_count: i64,
    /// A larger batch is spread over several ticks. 0 is no limit.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 12)]
    max_spawns_per_tick: i64,

    target_id: Option<InstanceId>,
    /// `None` until `autostart` or a call has decided.
    running: Option<bool>,
    #[init(val = Random::new(seed_or_fresh(0)))]
    random: Random,
    schedule: Schedule,
    /// Enemies of past rounds that have no place yet.
    unplaced: u32,
    announced: VecDeque<rounds::Announcement>,
    placement: placement::Placement,
    stock: stock::Stock,
    telegraphs: telegraph::Telegraphs,
    complaints: Vec<&'static str>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for EnemySpawner {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification::*;
        match what {
            ENTER_TREE | EXIT_TREE if !scene::in_editor() => {
                runtime::set_spawner_present(self.base().instance_id(), what == ENTER_TREE);
            }
            PREDELETE => {
                self.stock.free_pooled();
                self.telegraphs.free_pooled();
            }
            _ => {}
        }
    }
}

#[godot_api]
impl EnemySpawner {
    /// A marker appeared at this global position.
    #[signal]
    fn spawn_telegraphed(at: Vector3);
    /// An enemy appeared, new or from the pool. `enemy` is its scene's root.
    #[signal]
    fn enemy_spawned(enemy: Gd<Node3D>);
    /// An enemy is going back to the pool.
    #[signal]
    fn enemy_despawned(enemy: Gd<Node3D>);

    /// Starts the rounds. The next one comes after `spawn_interval`.
    #[func]
    fn start(&mut self) {
        if self.running.replace(true) != Some(true) {
            self.schedule.restart_interval();
        }
    }

    /// Stops the rounds, and calls off the enemies that were announced. The living stay.
    #[func]
    fn stop(&mut self) {
        (self.running, self.unplaced) = (Some(false), 0);
        for announcement in std::mem::take(&mut self.announced) {
            self.placement.release(announcement.feet);
            self.telegraphs.retire(announcement.marker);
        }
    }

    /// Whether the rounds are running.
    #[func]
    fn is_running(&self) -> bool {
        self.running.unwrap_or(self.autostart)
    }

    /// Spawns an enemy now, with no marker, on the free floor nearest to a global position.
    /// Returns it, or `null` if `max_alive` is reached or there is no room there.
    #[func(gd_self)]
    fn spawn_at(this: Gd<Self>, at: Vector3) -> Option<Gd<Node3D>> {
        if !at.is_finite() || !this.is_inside_tree() {
            report::error(
                this.instance_id(),
                &format!(
                    "spawn_at({at}) was ignored. Pass a finite position, once the spawner is in the tree."
                ),
            );
            return None;
        }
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

    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        lookup(self.target_id)
    }

    #[func]
    fn set_target(&mut self, target: Option<Gd<Node3D>>) {
        self.target_id = target.map(|target| target.instance_id());
    }

    #[func]
    fn set_area_size(&mut self, size: Vector2) {
        let valid =
            [size.x, size.y].iter().try_for_each(|side| Distance::store(&f64::from(*side)).map(|_: f32| ()));
        if report::checked(self.base().instance_id(), "area_size", &size, valid).is_some() {
            self.area_size = size;
        }
    }

    #[func]
    fn set_random_seed(&mut self, seed: i64) {
        (self.random_seed, self.random) = (seed, Random::new(seed_or_fresh(seed)));
    }

    #[func]
    fn set_spawn_interval(&mut self, value: f64) {
        self.spawn_interval =
            self.checked::<Amount, f32, _>("spawn_interval", value).unwrap_or(self.spawn_interval);
    }

    #[func]
    fn set_spawn_delay(&mut self, value: f64) {
        self.spawn_delay = self.checked::<Amount, f32, _>("spawn_delay", value).unwrap_or(self.spawn_delay);
    }

    #[func]
    fn set_batch_size(&mut self, value: i64) {
        self.batch_size = self.checked::<Count, u32, _>("batch_size", value).unwrap_or(self.batch_size);
    }

    #[func]
    fn set_rounds_per_increase(&mut self, value: i64) {
        self.rounds_per_increase =
            self.checked::<Amount, u32, _>("rounds_per_increase", value).unwrap_or(self.rounds_per_increase);
    }

    #[func]
    fn set_max_alive(&mut self, value: i64) {
        self.max_alive = self.checked::<Count, u32, _>("max_alive", value).unwrap_or(self.max_alive);
    }

    #[func]
    fn set_prewarm_count(&mut self, value: i64) {
        self.prewarm_count =
            self.checked::<Count, u32, _>("prewarm_count", value).unwrap_or(self.prewarm_count);
    }

    #[func]
    fn set_max_spawns_per_tick(&mut self, value: i64) {
        self.max_spawns_per_tick =
            self.checked::<Count, u32, _>("max_spawns_per_tick", value).unwrap_or(self.max_spawns_per_tick);
    }
}

impl EnemySpawner {
    fn checked<K: Kind<Stored, Shown>, Stored, Shown: std::fmt::Display>(
        &self,
        property: &str,
        value: Shown,
    ) -> Option<Shown> {
        report::checked(self.base().instance_id(), property, &value, K::store(&value)).map(|_| value)
    }

    fn pace(&self) -> Pace {
        Pace {
            interval: self.spawn_interval as f32,
            batch_size: self.batch_size as u32,
            rounds_per_increase: self.rounds_per_increase as u32,
            max_alive: self.max_alive as u32,
        }
    }

    fn complain(&mut self, message: &'static str) {
        if !self.complaints.contains(&message) {
            self.complaints.push(message);
            report::warn(self.base().instance_id(), message);
        }
    }
}
