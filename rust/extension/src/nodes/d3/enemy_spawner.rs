//! `EnemySpawner`: its properties and its signals. The work is done in `crate::spawner`.

use super::enemy_horde::EnemyHorde;
use super::length::{self, Distance};
use crate::network;
use crate::nodes::checks;
use crate::nodes::kinds::{Spawner, SpawnerNode};
use crate::resources::list::Rows;
use crate::resources::values::{Amount, Count, Kind, Mask, Plain, UpTo};
use crate::resources::{AIPacing, AIWave};
use crate::space::d3::to_engine;
use crate::space::{Spatial, d3};
use crate::spawner::{Host, SpawnController, SpawnerEvent, SpawnerSettings, Warnings, Waves};
use crate::support::convert::{lookup, widen};
use crate::support::{report, scene};
use crate::{runtime, spawner};
use enemy_ai_core::spawn::{Concealment, Fairness, Growth, Pace, Phase, SpawnConfig, WaveEvent};
use godot::classes::Area3D;
use godot::classes::Marker3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::rc::Rc;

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
// 2D: ///     spawner.min_player_distance = 300.0
///     level.add_child(spawner)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct EnemySpawner {
    /// A scene with a body and an `EnemyFSM` or a `FleeBrain`.
    #[export]
    enemy_scene: Option<Gd<PackedScene>>,
    /// Rounds and waves fill this horde, instead of making nodes. A wave's entry that has a scene of its
    /// own still makes nodes. All of the horde's enemies count towards `max_alive`.
    #[export]
    #[var(get, set)]
    horde: PhantomVar<Option<Gd<EnemyHorde>>>,
    /// The area that its flying enemies stay in, unless they have their own.
    #[export]
    #[var(get, set)]
    fly_volume: PhantomVar<Option<Gd<Area3D>>>,
    /// Shown where an enemy is about to appear. If unset, a red ring is.
    #[export]
    telegraph_scene: Option<Gd<PackedScene>>,
    /// Each enemy is set up with it, and appears on floor that leads to it. Without one, the
    /// largest piece of floor in the area is used.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    /// The `goal` of each node that it spawns, unless that has its own. A horde has its own too.
    #[export]
    #[var(get, set)]
    goal: PhantomVar<Option<Gd<Node3D>>>,
    /// Likewise their `patrol_route`, such as a lane.
    #[export]
    #[var(get, set)]
    patrol_route: PhantomVar<Option<Gd<Node3D>>>,
    /// Above 0, enemies appear this far from `target` or from a player, in metres, and not in the area or at spawn
    /// points. Where the level is too small for that, they appear as far away as they can.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    ring_radius: f64,
    /// The width and depth of the area, centred on this node, in metres.
    // 2D: /// The width and height of the area, centred on this node, in pixels.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = Vector2::new(100.0, 100.0))]
    // 2D: #[init(val = Vector2::new(1000.0, 1000.0))]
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

    /// Each minute that it runs adds this share to the health of new enemies. At 0.5, those who appear after two
    /// minutes have twice as much.
    #[export_group(name = "Growth")]
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(set)]
    health_growth: f64,
    /// Likewise for the damage that they deal.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(set)]
    damage_growth: f64,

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

    /// Enemies of each scene that are made in advance, so that none is made in mid-game: 100 when
    /// the spawner first runs, and then 10 in each tick.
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
    goal_id: Option<InstanceId>,
    patrol_route_id: Option<InstanceId>,
    horde_id: Option<InstanceId>,
    fly_volume_id: Option<InstanceId>,
    pub(super) wave_list: Waves,
    /// Shared, so that it can work while the node is not bound, and outlast a script that frees it.
    pub(super) controller: Rc<SpawnController>,
    warnings: Warnings,
    /// Its enemies are sorted by y among the game's own sprites.
    #[cfg(not(d3))]
    #[init(val = base.to_init_gd().set_y_sort_enabled(true))]
    _sorting: (),
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for EnemySpawner {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification::*;
        match what {
            ENTER_TREE | EXIT_TREE if !scene::in_editor() => {
                runtime::set_ticker(self.base().instance_id(), (what == ENTER_TREE).then_some(Self::tick));
                spawner::watch_arrivals(self.to_gd().upcast());
                let id = self.base().instance_id();
                if what == ENTER_TREE {
                    network::offer(
                        id,
                        Rc::new(spawner::SpawnerTopic { node: id, controller_of: Self::controller_of }),
                    )
                } else {
                    network::withdraw(id)
                }
            }
            CHILD_ORDER_CHANGED => self.refresh_inspector(),
            PREDELETE => self.controller.close(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }

    fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
        crate::resources::inspector::present(property, |name| self.hides(name));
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

    /// The setup mistakes that the editor would warn of, each with its fix.
    #[func]
    fn check_setup(&self) -> PackedStringArray {
        let settings = self.settings();
        let mut mistakes = checks::list([(
            settings.needs_enemy_scene() && self.enemy_scene.is_none() && self.get_horde().is_none(),
            "It has no enemy_scene, so nothing spawns. Drag one in from addons/enemy_ai/scenes, or make your own.",
        )]);
        let is_horde = |path: &String| {
            self.base().get_node_or_null(path).is_some_and(|node| node.is_class("EnemyHorde"))
        };
        if self.base().is_inside_tree()
            && !settings.waves.hordes().all(|path| path.is_empty() || is_horde(&path))
        {
            mistakes.push(checks::capitalised(spawner::NO_SUCH_HORDE));
        }
        for scene in
            settings.scenes().into_iter().flatten().filter(|scene| !checks::has_brain(scene, &d3::Space3D))
        {
            let mistake = format!(
                "The enemy scene \"{}\" has no brain. Give its body an EnemyFSM or a FleeBrain.",
                scene.get_path().get_file()
            );
            mistakes.extend((!mistakes.contains(&mistake)).then_some(mistake));
        }
        checks::pack(mistakes)
    }

    #[func]
    fn get_waves(&self) -> Rows<AIWave> {
        Plain::show(self.wave_list.list())
    }

    #[func]
    fn set_waves(&mut self, waves: Rows<AIWave>) {
        if let Some(list) = report::checked(self.base().instance_id(), "waves", &waves, Plain::store(&waves))
        {
            self.wave_list = Waves::new(list);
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
    fn set_health_growth(&mut self, value: f64) {
        self.health_growth =
            self.checked::<UpTo<1_000>, f32, _>("health_growth", value).unwrap_or(self.health_growth);
    }

    #[func]
    fn set_damage_growth(&mut self, value: f64) {
        self.damage_growth =
            self.checked::<UpTo<1_000>, f32, _>("damage_growth", value).unwrap_or(self.damage_growth);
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
    fn get_fly_volume(&self) -> Option<Gd<Area3D>> {
        lookup(self.fly_volume_id)
    }

    #[func]
    fn set_fly_volume(&mut self, area: Option<Gd<Area3D>>) {
        self.fly_volume_id = area.map(|area| area.instance_id());
    }

    #[func]
    fn get_horde(&self) -> Option<Gd<EnemyHorde>> {
        lookup(self.horde_id)
    }

    #[func]
    fn set_horde(&mut self, horde: Option<Gd<EnemyHorde>>) {
        self.horde_id = horde.as_ref().map(Gd::instance_id);
        self.controller.hordes.own.replace(horde.map(|horde| Rc::downgrade(&horde.bind().parts.view) as _));
    }

    #[func]
    fn get_goal(&self) -> Option<Gd<Node3D>> {
        lookup(self.goal_id)
    }

    #[func]
    fn set_goal(&mut self, node: Option<Gd<Node3D>>) {
        self.goal_id = node.map(|node| node.instance_id());
    }

    #[func]
    fn get_patrol_route(&self) -> Option<Gd<Node3D>> {
        lookup(self.patrol_route_id)
    }

    #[func]
    fn set_patrol_route(&mut self, node: Option<Gd<Node3D>>) {
        self.patrol_route_id = node.map(|node| node.instance_id());
    }

    #[func]
    fn set_ring_radius(&mut self, value: f64) {
        self.ring_radius = self.checked::<Distance, f32, _>("ring_radius", value).unwrap_or(self.ring_radius);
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
        self.random_seed = seed;
        self.controller.set_seed(seed);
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
        checks::accepted::<K, _, _>(self.base().instance_id(), property, value)
    }

    /// The node is no longer bound when this returns, so the controller may run scripts.
    pub(super) fn controller_of(this: &Gd<Self>) -> Rc<SpawnController> {
        this.bind().controller.clone()
    }

    fn tick(id: InstanceId, delta: f32) {
        if let Some(this) = lookup::<Self>(Some(id)) {
            Self::controller_of(&this).tick(&this, delta);
        }
    }

    pub(super) fn config(&self) -> SpawnConfig {
        let mut config = SpawnConfig::new(Pace {
            interval: self.spawn_interval as f32,
            batch_size: self.batch_size as u32,
            rounds_per_increase: self.rounds_per_increase as u32,
            max_alive: self.max_alive as u32,
        });
        (config.autostart, config.is_paced) = (self.autostart, self.pacing.is_some());
        (config.loop_waves, config.wave_growth) = (self.loop_waves, self.wave_growth as f32);
        config
    }

    fn settings(&self) -> SpawnerSettings {
        let concealment = match self.concealment {
            Self::CONCEALMENT_OFF_SCREEN => Concealment::OffScreen,
            Self::CONCEALMENT_BEHIND_COVER => Concealment::BehindCover,
            _ => Concealment::Anywhere,
        };
        SpawnerSettings {
            enemy_scene: self.enemy_scene.clone(),
            telegraph_scene: self.telegraph_scene.clone(),
            target: self.target_id,
            goal: self.goal_id,
            patrol_route: self.patrol_route_id,
            ring_radius: length::metres(self.ring_radius),
            area_size: self.area_size,
            // 2D: area_size: d2::size_in_metres(self.area_size),
            spawn_delay: self.spawn_delay as f32,
            config: self.config(),
            waves: self.wave_list.clone(),
            growth: Growth { health: self.health_growth as f32, damage: self.damage_growth as f32 },
            pacing: self.pacing.as_ref().map(|pacing| pacing.bind().settings.lock().clone()),
            fairness: Fairness::new(
                length::metres(self.min_player_distance),
                concealment,
                self.cover_mask as u32,
            ),
            prewarm_count: self.prewarm_count as u32,
            max_spawns_per_tick: self.max_spawns_per_tick as u32,
        }
    }

    fn hides(&self, property: &str) -> bool {
        let has_waves = self.wave_list.list().has_rows();
        match property {
            "area_size" => scene::children::<Marker3D>(&self.base()).next().is_some(),
            "spawn_interval" | "batch_size" | "rounds_per_increase" => has_waves,
            "loop_waves" => !has_waves,
            "wave_growth" => !(has_waves && self.loop_waves),
            "cover_mask" => self.concealment == Self::CONCEALMENT_ANYWHERE,
            _ => false,
        }
    }

    fn refresh_inspector(&mut self) {
        if scene::in_editor() {
            self.base_mut().notify_property_list_changed();
        }
    }
}

impl Host for Gd<EnemySpawner> {
    fn node(&self) -> Option<Spatial> {
        self.is_instance_valid().then(|| d3::spatial(self.clone()))
    }

    fn exists(&self) -> bool {
        self.is_instance_valid()
    }

    fn settings(&self) -> Option<SpawnerSettings> {
        self.exists().then(|| self.bind().settings())
    }

    /// Through the `Gd`, so that the node is not bound while its handlers run.
    fn emit(&self, event: SpawnerEvent) {
        if !self.exists() {
            return;
        }
        let mut signals = self.signals();
        match event {
            SpawnerEvent::Telegraphed(at) => signals.spawn_telegraphed().emit(to_engine(at)),
            SpawnerEvent::Spawned(enemy) => signals.enemy_spawned().emit(&d3::typed(&enemy)),
            SpawnerEvent::Despawned(enemy) => signals.enemy_despawned().emit(&d3::typed(&enemy)),
            SpawnerEvent::Wave(WaveEvent::Announced { wave, pause }) => {
                signals.wave_announced().emit(i64::from(wave), widen(pause))
            }
            SpawnerEvent::Wave(WaveEvent::Started { wave }) => signals.wave_started().emit(i64::from(wave)),
            SpawnerEvent::Wave(WaveEvent::Finished { wave }) => signals.wave_finished().emit(i64::from(wave)),
            SpawnerEvent::Wave(_) => {}
            SpawnerEvent::AllWavesFinished => signals.all_waves_finished().emit(),
            SpawnerEvent::PacingChanged(phase) => signals.pacing_changed().emit(&phase_name(phase)),
        }
    }

    fn warn(&self, message: &str) {
        if self.exists() {
            self.bind().warnings.say_once(self.instance_id(), message);
        }
    }

    fn horde_at(&self, path: &str) -> Option<Rc<dyn spawner::Fillable>> {
        let node = (self.exists() && !path.is_empty()).then(|| self.get_node_or_null(path))??;
        Some(EnemyHorde::parts_of(&node.try_cast().ok()?).view.clone())
    }

    fn reset_nested(&self, spawner: InstanceId) {
        if let Some(nested) = lookup::<EnemySpawner>(Some(spawner)) {
            EnemySpawner::controller_of(&nested).reset(&nested);
        }
    }
}

pub(super) fn phase_name(phase: Phase) -> StringName {
    match phase {
        Phase::BuildUp => "build_up",
        Phase::Peak => "peak",
        Phase::Relax => "relax",
    }
    .into()
}

#[godot_dyn]
impl SpawnerNode for EnemySpawner {
    fn spawner(&self) -> Spawner {
        (self.controller.clone(), Box::new(self.to_gd()))
    }
}
