//! `EnemySpawner`: its properties here, its work in the files beside.

mod breeding;
mod commands;
mod editing;
mod fairness;
mod first_life;
mod instance;
mod launching;
mod network;
mod pacing;
mod placement;
mod rounds;
mod saving;
mod stall;
mod stock;
mod telegraph;
mod waves;

use crate::convert::{lookup, seed_or_fresh};
use crate::profiles::list::{List, Rows};
use crate::profiles::values::{Amount, Count, Distance, Kind, Mask, Plain, Scene, UpTo};
use crate::profiles::{AIPacing, AIWave};
use crate::{report, runtime, scene};
use enemy_ai_core::random::Random;
use enemy_ai_core::spawn::{Director, Pace, Schedule, WaveProgress};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::collections::VecDeque;

/// Announces enemies with a marker, then spawns them on walkable floor, in batches that grow.
///
/// `Marker3D` children, where there are any, are the spawn points; otherwise the area is. Enemies
/// become its children, and are pooled. To reset a script's own variables, give it a method
/// `_reset_for_reuse()`: it is called on every node of a reused enemy or marker that has one.
///
/// ```gdscript
/// func add_spawner(level: Node3D) -> void:
///     var spawner := EnemySpawner.new()
///     spawner.enemy_scene = load("res://addons/enemy_ai/scenes/zombie.tscn")
///     spawner.min_player_distance = 10.0
///     level.add_child(spawner)
/// ```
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
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = Vector2::new(100.0, 100.0))]
    area_size: Vector2,
    /// Living and announced enemies together never pass this. 0 is no limit.
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 100)]
    max_alive: i64,
    /// How long the marker shows before its enemy appears, in seconds.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 1.0)]
    spawn_delay: f64,
    /// Starts the rounds or the waves when the game starts. Otherwise call `start()`.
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

    /// If there are any, they take the place of the rounds.
    #[export_group(name = "Waves")]
    #[export]
    #[var(get, set)]
    waves: PhantomVar<Rows<AIWave>>,
    /// After the last wave, the first comes again.
    #[export]
    #[var(set)]
    loop_waves: bool,
    /// Each time that the waves repeat, their counts grow by this share of the first counts.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(set)]
    wave_growth: f64,

    /// No enemy appears nearer than this to the player, in metres. The player is `target`, or
    /// else every member of the group `player`.
    #[export_group(name = "Fairness")]
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    min_player_distance: f64,
    /// Whether enemies appear only where they cannot be seen.
    #[export(enum = (Anywhere, OffScreen, BehindCover))]
    #[var(set)]
    concealment: i64,
    /// The physics layers that count as cover.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    cover_mask: i64,
    /// Gives the player a rest after each peak of pressure. Without it, the pace is steady.
    #[export]
    pacing: Option<Gd<AIPacing>>,

    /// Enemies of each scene that are made in advance, when the spawner first runs, so that none is
    /// made in mid-game.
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
    wave_list: List<AIWave>,
    wave_progress: WaveProgress,
    /// The waves have advanced in this tick.
    may_be_finished: bool,
    director: Director,
    gauge: pacing::Gauge,
    /// Enemies that are due and have no place yet. `None` stands for `enemy_scene`.
    unplaced: VecDeque<Scene>,
    /// Another peer spawns for it.
    is_puppet: bool,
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
                network::watch_arrivals(self.to_gd().upcast());
            }
            CHILD_ORDER_CHANGED => self.refresh_inspector(),
            PREDELETE => {
                self.stock.free_pooled();
                self.telegraphs.free_pooled();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }

    fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
        crate::editor::inspector::present(property, |name| self.hides(name));
    }
}

#[godot_api]
impl EnemySpawner {
    /// Enemies may appear in plain view.
    #[constant]
    const CONCEALMENT_ANYWHERE: i64 = 0;
    /// Enemies appear where the current camera cannot see them.
    #[constant]
    const CONCEALMENT_OFF_SCREEN: i64 = 1;
    /// Enemies appear where neither the camera nor the player could see them, whichever way the
    /// player turned.
    #[constant]
    const CONCEALMENT_BEHIND_COVER: i64 = 2;

    /// A marker appeared at this global position.
    #[signal]
    fn spawn_telegraphed(at: Vector3);
    /// An enemy appeared, new or from the pool. `enemy` is its scene's root.
    #[signal]
    fn enemy_spawned(enemy: Gd<Node3D>);
    /// An enemy is going back to the pool.
    #[signal]
    fn enemy_despawned(enemy: Gd<Node3D>);
    /// A wave will start after `pause` seconds. Waves count from 0, and on through repeats.
    #[signal]
    fn wave_announced(wave: i64, pause: f64);
    /// A wave's enemies begin to come.
    #[signal]
    fn wave_started(wave: i64);
    /// A wave is over.
    #[signal]
    fn wave_finished(wave: i64);
    /// The last wave is over, and the spawner has stopped.
    #[signal]
    fn all_waves_finished();
    /// The pacing went to `&"build_up"`, `&"peak"` or `&"relax"`.
    #[signal]
    fn pacing_changed(phase: StringName);

    #[func]
    fn get_waves(&self) -> Rows<AIWave> {
        Plain::show(&self.wave_list)
    }

    #[func]
    fn set_waves(&mut self, waves: Rows<AIWave>) {
        if let Some(list) = report::checked(self.base().instance_id(), "waves", &waves, Plain::store(&waves))
        {
            self.wave_list = list;
            self.refresh_inspector();
        }
    }

    #[func]
    fn set_loop_waves(&mut self, enabled: bool) {
        self.loop_waves = enabled;
        self.refresh_inspector();
    }

    #[func]
    fn set_wave_growth(&mut self, value: f64) {
        self.wave_growth =
            self.checked::<UpTo<1_000>, f32, _>("wave_growth", value).unwrap_or(self.wave_growth);
    }

    #[func]
    fn set_min_player_distance(&mut self, value: f64) {
        self.min_player_distance = self
            .checked::<Distance, f32, _>("min_player_distance", value)
            .unwrap_or(self.min_player_distance);
    }

    #[func]
    fn set_concealment(&mut self, value: i64) {
        self.concealment = self.checked::<UpTo<2>, u32, _>("concealment", value).unwrap_or(self.concealment);
        self.refresh_inspector();
    }

    #[func]
    fn set_cover_mask(&mut self, value: i64) {
        self.cover_mask = self.checked::<Mask, u32, _>("cover_mask", value).unwrap_or(self.cover_mask);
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
    fn checked<K: Kind<Stored, Shown>, Stored, Shown: ToGodot>(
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
