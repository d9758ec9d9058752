use super::list::{List, Rows};
use super::values::*;
use super::variant::AIVariant;
use enemy_ai_core::spawn::Wave;
use godot::prelude::*;

type OwnVariant = Option<Gd<AIVariant>>;

#[derive(Default)]
pub struct EntrySettings {
    scene: Scene,
    horde: String,
    variant: OwnVariant,
    share: enemy_ai_core::spawn::Share,
}

impl Edited for EntrySettings {}

declare_resource! {
    /// One kind of enemy in an `AIWave`.
    ///
    /// ```gdscript
    /// func add_boss(wave: AIWave, boss: PackedScene) -> void:
    ///     var entry := AIWaveEntry.new()
    ///     entry.scene = boss
    ///     entry.weight = 0.0
    ///     entry.guaranteed_count = 1
    ///     wave.entries.append(entry)
    /// ```
    AIWaveEntry holds EntrySettings = EntrySettings::default(); {
        /// A scene with a body and a brain. Without one, the spawner's `enemy_scene` is used.
        #[export]
        scene: Scene as Plain => scene;
        /// From the spawner to an `EnemyHorde`, which they join instead. All of its enemies count as the spawner's.
        #[export]
        horde: NodePath as Plain => horde;
        /// Makes elites of them, as nodes or in a horde. It takes the place of their scene's own.
        #[export]
        variant: OwnVariant as Plain => variant;
        /// How likely it is to be drawn for each of the wave's `count`, against the other entries.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        weight: f64 as Amount => share.weight;
        /// This many come for certain, on top of those that are drawn.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        guaranteed_count: i64 as Count => share.count;
    }
    constants {}
}

type Entries = Rows<AIWaveEntry>;

#[derive(Default)]
pub struct WaveSettings {
    pub rules: Wave,
    pub entries: List<AIWaveEntry>,
}

impl Edited for WaveSettings {}

impl WaveSettings {
    /// A wave without entries is made of the spawner's own scene.
    pub fn read_entries(&mut self) {
        let shares = &mut self.rules.shares;
        shares.clear();
        shares.extend(self.entries.iter().map(|entry| entry.bind().settings.lock().share));
        shares.resize(shares.len().max(1), enemy_ai_core::spawn::Share::default());
    }

    pub fn variant(&self, share: usize) -> OwnVariant {
        self.entries.iter().nth(share)?.bind().settings.lock().variant.clone()
    }

    /// For each share, its path, which may be empty.
    pub fn hordes(&self) -> impl Iterator<Item = String> {
        let own = self.entries.iter().next().is_none().then(String::new);
        self.entries.iter().map(|entry| entry.bind().settings.lock().horde.clone()).chain(own)
    }

    /// For each share.
    pub fn scenes(&self) -> impl Iterator<Item = Scene> {
        let own = self.entries.iter().next().is_none().then_some(None);
        self.entries.iter().map(|entry| entry.bind().settings.lock().scene.clone()).chain(own)
    }
}

declare_resource! {
    /// One of the waves of an `EnemySpawner`: who comes, how fast, and when it is over.
    ///
    /// ```gdscript
    /// func add_wave(spawner: EnemySpawner) -> void:
    ///     var wave := AIWave.new()
    ///     wave.count = 20
    ///     wave.batch_size = 4
    ///     spawner.waves.append(wave)
    /// ```
    AIWave holds WaveSettings = WaveSettings::default(); {
        /// The kinds of enemy. Without any, all are of the spawner's `enemy_scene`.
        #[export]
        entries: Entries as Plain => entries;
        /// How many enemies are drawn from the entries, by weight.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        count: i64 as Count => rules.count;
        /// From `wave_announced` to `wave_started`, in seconds.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        pause: f64 as Amount => rules.pause;
        /// The time between two batches, in seconds.
        #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "s"))]
        spawn_interval: f64 as Amount => rules.interval;
        /// How many are announced together. 0 counts as 1.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        batch_size: i64 as Count => rules.batch_size;

        /// It is over when all have come, and no more than this many of the spawner's enemies live.
        #[export_group(name = "End")]
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        max_survivors: i64 as Count => rules.survivors;
        /// It is also over this long after its last enemy came, in seconds. 0 is no limit.
        #[export(range = (0.0, 300.0, 0.01, or_greater, suffix = "s"))]
        time_limit: f64 as Amount => rules.time_limit;
        /// From this long after it starts, in seconds, its enemies know where the target is and come. So it does not
        /// wait for one who has wandered off. One who is cut off, such as in a pit, is put back at a spawn place. A
        /// negative time is never.
        #[export(range = (-1.0, 120.0, 0.01, or_greater, suffix = "s"))]
        hunt_after: f64 as TimeOrNever => rules.hunt_after;
    }
    constants {}
}
