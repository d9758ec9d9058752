//! Decides when enemies are due: by rounds or by waves, under the cap, and not while the player rests.

use super::director::{Director, Pacing, Phase};
use super::laps::{LapWave, Laps};
use super::pressure::{PlayerStatus, PressureGauge};
use super::queue::SpawnQueue;
use super::schedule::{Pace, Schedule};
use super::waves::{Cue, Wave, WaveProgress};
use crate::base::random::Random;
use glam::Vec3;

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SpawnConfig {
    pub pace: Pace,
    /// Whether it runs before any call of `start` or `stop`.
    pub autostart: bool,
    /// Whether the director's phase counts.
    pub is_paced: bool,
    pub loop_waves: bool,
    /// What each repeat of the waves adds to their counts, as a share of the first counts.
    pub wave_growth: f32,
}

impl SpawnConfig {
    pub fn new(pace: Pace) -> Self {
        Self { pace, autostart: true, is_paced: false, loop_waves: false, wave_growth: 0.0 }
    }
}

/// The host's waves, which the game may edit at any time. If there are any, they replace the rounds.
pub trait WaveList<Scene> {
    fn count(&self) -> u32;
    /// `None` if there is no wave at that place.
    fn read<R>(&self, index: usize, read: impl FnOnce(&Wave) -> R) -> Option<R>;
    /// The scene of one share of a wave. `None` stands for the spawner's own.
    fn scene(&self, index: usize, share: usize) -> Option<Scene>;
}

/// Waves count from 0, and on through repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WaveEvent {
    /// It starts after `pause` seconds.
    Announced {
        wave: u32,
        pause: f32,
    },
    Started {
        wave: u32,
    },
    Finished {
        wave: u32,
    },
}

/// In each tick, call [`Self::update_pacing`], [`Self::begin_tick`], [`Self::advance`] and
/// [`Self::finish_waves`], then serve the queue. `alive` is always the number of living enemies.
pub struct Scheduler<Scene, Telegraph> {
    pub queue: SpawnQueue<Scene, Telegraph>,
    pub rounds: Schedule,
    pub waves: WaveProgress,
    pub director: Director,
    /// For how long it has run, in seconds.
    pub running_time: f64,
    gauge: PressureGauge,
    /// `None` until `autostart` or a call has decided.
    running: Option<bool>,
    /// Whether the waves have advanced in this tick, and so may have reached their end.
    waves_advanced: bool,
}

impl<Scene, Telegraph> Default for Scheduler<Scene, Telegraph> {
    fn default() -> Self {
        Self {
            queue: SpawnQueue::default(),
            rounds: Schedule::default(),
            waves: WaveProgress::default(),
            director: Director::default(),
            running_time: 0.0,
            gauge: PressureGauge::default(),
            running: None,
            waves_advanced: false,
        }
    }
}

impl<Scene: Clone, Telegraph> Scheduler<Scene, Telegraph> {
    pub fn is_running(&self, config: &SpawnConfig) -> bool {
        self.running.unwrap_or(config.autostart)
    }

    /// Waves go on from where they stopped, or start over if all are finished.
    pub fn start(&mut self, config: &SpawnConfig, list: &impl WaveList<Scene>) {
        if self.running.replace(true) != Some(true) {
            self.rounds.restart_interval();
            if self.current_wave(config, list).is_none() {
                self.waves = WaveProgress::default();
                self.running_time *= f64::from(list.count() == 0);
            }
        }
    }

    /// Calls off the announced. A wave still owes its enemies when it goes on, and a round does not.
    pub fn stop(&mut self, list: &impl WaveList<Scene>) {
        self.running = Some(false);
        if list.count() > 0 { self.queue.call_off() } else { self.queue.clear() }
    }

    /// Jumps to a wave, and runs. False if there is no such wave.
    pub fn start_wave(&mut self, wave: u32, config: &SpawnConfig, list: &impl WaveList<Scene>) -> bool {
        let exists = laps(config, list).locate(wave, &self.waves).is_some();
        if exists {
            self.queue.clear();
            (self.waves, self.running) = (WaveProgress::starting_at(wave), Some(true));
        }
        exists
    }

    /// Goes back to before its first tick.
    pub fn reset(&mut self) {
        self.queue.clear();
        (self.running, self.rounds, self.waves, self.director, self.running_time) = Default::default();
    }

    /// Takes up saved progress, with an empty queue. Health that the same save changes is no damage.
    pub fn restore(&mut self, running: bool, rounds: Schedule, waves: WaveProgress, director: Director) {
        self.queue.clear();
        (self.running, self.rounds, self.waves, self.director) = (Some(running), rounds, waves, director);
        self.gauge = PressureGauge::default();
    }

    /// How many more fit under the cap, beside the living and the announced.
    pub fn room(&self, config: &SpawnConfig, alive: u32) -> u32 {
        config.pace.room(self.taken(alive))
    }

    pub fn phase(&self, config: &SpawnConfig) -> Phase {
        if config.is_paced { self.director.phase() } else { Phase::BuildUp }
    }

    /// How many enemies of the current wave have yet to appear.
    pub fn upcoming_count(&self, config: &SpawnConfig, list: &impl WaveList<Scene>) -> u64 {
        let undrawn = self
            .current_wave(config, list)
            .and_then(|lap| list.read(lap.index, |wave| self.waves.to_come_of(wave, lap.scale)));
        u64::from(undrawn.unwrap_or(0)) + u64::from(self.queue.pending_count())
    }

    /// The scene of the first that is due, if it may be announced now.
    pub fn next_to_announce(&self, config: &SpawnConfig, alive: u32) -> Option<&Option<Scene>> {
        self.queue.due.front().filter(|_| self.running == Some(true) && self.paced_room(config, alive) > 0)
    }

    /// Returns a new phase. `enemies` gives the positions of the living, and is not always called.
    pub fn update_pacing(
        &mut self,
        pacing: &Pacing,
        players: &[PlayerStatus],
        enemies: impl FnOnce() -> Vec<Vec3>,
        delta: f32,
    ) -> Option<Phase> {
        let damage = self.gauge.damage(players);
        let enemies_near = self.gauge.enemies_near(players, pacing.crowd_range, enemies, delta);
        self.director.update(pacing, damage, enemies_near, delta)
    }

    /// Returns whether it is running, and so should [`Self::advance`].
    pub fn begin_tick(&mut self, config: &SpawnConfig, delta: f32) -> bool {
        self.queue.count_down(delta);
        *self.running.get_or_insert(config.autostart)
    }

    /// Adds to the queue those who fall due in this tick.
    pub fn advance(
        &mut self,
        config: &SpawnConfig,
        list: &impl WaveList<Scene>,
        alive: u32,
        delta: f32,
        random: &mut Random,
    ) -> Option<WaveEvent> {
        self.running_time += f64::from(delta);
        if list.count() > 0 {
            return self.advance_waves(config, list, alive, delta, random);
        }
        self.advance_rounds(config, alive, delta);
        None
    }

    /// As [`WaveProgress::calls_hunt`], after [`Self::advance`].
    pub fn calls_hunt(&self, config: &SpawnConfig, list: &impl WaveList<Scene>, delta: f32) -> bool {
        let wave = self.waves_advanced.then(|| self.current_wave(config, list)).flatten();
        wave.and_then(|lap| list.read(lap.index, |rules| self.waves.calls_hunt(rules, delta))) == Some(true)
    }

    /// Stops after the last wave, and returns whether it did. Call it once the game has heard of
    /// [`WaveEvent::Finished`], since it may add a wave then.
    pub fn finish_waves(&mut self, config: &SpawnConfig, list: &impl WaveList<Scene>) -> bool {
        let is_finished =
            std::mem::take(&mut self.waves_advanced) && self.current_wave(config, list).is_none();
        self.running = self.running.map(|running| running && !is_finished);
        is_finished
    }

    fn advance_rounds(&mut self, config: &SpawnConfig, alive: u32, delta: f32) {
        let (taken, is_relaxing) = (self.taken(alive), self.phase(config) == Phase::Relax);
        let batch = if is_relaxing { 0 } else { self.rounds.update(&config.pace, taken, delta) };
        // Rounds do not pile up behind one that finds no place.
        let due = self.queue.due.len().max(batch as usize).min(self.paced_room(config, alive) as usize);
        self.queue.due.resize(due, None);
    }

    fn advance_waves(
        &mut self,
        config: &SpawnConfig,
        list: &impl WaveList<Scene>,
        alive: u32,
        delta: f32,
        random: &mut Random,
    ) -> Option<WaveEvent> {
        self.waves_advanced = true;
        let (wave, lap) = (self.waves.wave(), self.current_wave(config, list)?);
        let room = self.paced_room(config, alive).saturating_sub(self.queue.due.len() as u32);
        let counts = (alive, self.queue.pending_count(), room);
        match list.read(lap.index, |rules| self.waves.update(rules, lap.scale, counts, delta, random))?? {
            Cue::Announced(pause) => Some(WaveEvent::Announced { wave, pause }),
            Cue::Started => Some(WaveEvent::Started { wave }),
            Cue::Finished => Some(WaveEvent::Finished { wave }),
            Cue::Batch(count) => {
                let shares = (0..count).map_while(|_| self.waves.draw(random));
                self.queue.due.extend(shares.map(|share| list.scene(lap.index, share)));
                None
            }
        }
    }

    fn taken(&self, alive: u32) -> u32 {
        alive + self.queue.announced().len() as u32
    }

    fn paced_room(&self, config: &SpawnConfig, alive: u32) -> u32 {
        if self.phase(config) == Phase::Relax { 0 } else { self.room(config, alive) }
    }

    fn current_wave(&self, config: &SpawnConfig, list: &impl WaveList<Scene>) -> Option<LapWave> {
        laps(config, list).locate(self.waves.wave(), &self.waves)
    }
}

fn laps<Scene>(config: &SpawnConfig, list: &impl WaveList<Scene>) -> Laps {
    Laps { wave_count: list.count(), repeats: config.loop_waves, growth: config.wave_growth }
}

#[cfg(test)]
mod tests {
    use super::super::queue::Announcement;
    use super::super::request::SpawnPoint;
    use super::super::waves::Share;
    use super::*;
    use proptest::prelude::*;

    const TICK: f32 = 0.05;

    /// An enemy's scene is the place of its wave.
    impl WaveList<usize> for Vec<Wave> {
        fn count(&self) -> u32 {
            self.len() as u32
        }

        fn read<R>(&self, index: usize, read: impl FnOnce(&Wave) -> R) -> Option<R> {
            self.get(index).map(read)
        }

        fn scene(&self, index: usize, _share: usize) -> Option<usize> {
            Some(index)
        }
    }

    struct Host {
        scheduler: Scheduler<usize, ()>,
        config: SpawnConfig,
        waves: Vec<Wave>,
        has_places: bool,
        alive: u32,
        spawned: Vec<Option<usize>>,
        events: Vec<WaveEvent>,
        endings: u32,
        random: Random,
    }

    impl Host {
        fn new(wave_counts: &[u32]) -> Self {
            let wave = |count: &u32| Wave {
                shares: vec![Share::default()],
                count: *count,
                pause: 1.0,
                interval: 0.1,
                ..Wave::default()
            };
            Self {
                scheduler: Scheduler::default(),
                config: SpawnConfig::new(Pace {
                    interval: 1.0,
                    batch_size: 2,
                    rounds_per_increase: 0,
                    max_alive: 0,
                }),
                waves: wave_counts.iter().map(wave).collect(),
                has_places: true,
                alive: 0,
                spawned: Vec::new(),
                events: Vec::new(),
                endings: 0,
                random: Random::new(1),
            }
        }

        /// Each enemy is announced for half a second.
        fn run(&mut self, seconds: f32) {
            let Self { scheduler, config, waves, random, .. } = self;
            for _ in 0..(seconds / TICK).round() as u32 {
                if scheduler.begin_tick(config, TICK) {
                    self.events.extend(scheduler.advance(config, waves, self.alive, TICK, random));
                }
                self.endings += u32::from(scheduler.finish_waves(config, waves));
                while self.has_places
                    && let Some(&scene) = scheduler.next_to_announce(config, self.alive)
                {
                    scheduler.queue.pop_due();
                    scheduler.queue.announce(Announcement::new(scene, SpawnPoint::new(Vec3::ZERO, 0.0), 0.5));
                }
                while let Some(ready) = scheduler.queue.pop_ready() {
                    self.alive += 1;
                    self.spawned.push(ready.scene);
                }
            }
        }

        fn upcoming(&self) -> u64 {
            self.scheduler.upcoming_count(&self.config, &self.waves)
        }

        /// Kills everyone, and returns how many the next wave brings.
        fn fight(&mut self) -> u32 {
            self.alive = 0;
            self.run(5.0);
            self.alive
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_living_and_the_announced_fill_the_cap_and_never_pass_it(cap in 1..9_u32, has_waves: bool) {
            let mut host = Host::new(if has_waves { &[500] } else { &[] });
            (host.config.pace.max_alive, host.config.pace.interval) = (cap, 0.1);
            for tick in 0..300 {
                host.alive = host.alive.saturating_sub(u32::from(tick < 200 && tick % 7 == 0));
                host.run(TICK);
                prop_assert!(host.alive + host.scheduler.queue.announced().len() as u32 <= cap);
            }
            prop_assert_eq!(host.alive, cap);
        }
    }

    #[test]
    fn rounds_do_not_pile_up_while_there_is_no_place() {
        let mut host = Host { has_places: false, ..Host::new(&[]) };
        host.run(10.0);
        assert_eq!(host.upcoming(), 2);
    }

    #[test]
    fn a_stop_drops_a_round_and_a_start_waits_a_whole_interval() {
        let mut host = Host::new(&[]);
        host.run(1.4);
        host.scheduler.stop(&host.waves);
        host.run(3.0);
        host.scheduler.start(&host.config, &host.waves);
        host.run(1.4);
        assert_eq!(host.alive, 0);
        host.run(0.2);
        assert_eq!(host.alive, 2);
    }

    #[test]
    fn a_wave_loses_nobody_to_a_stop() {
        let mut host = Host::new(&[6]);
        host.run(1.3);
        host.scheduler.stop(&host.waves);
        host.run(2.0);
        assert_eq!((host.alive, host.upcoming()), (0, 6));
        host.scheduler.start(&host.config, &host.waves);
        assert_eq!(host.fight(), 6);
    }

    #[test]
    fn an_announced_wave_tells_its_size() {
        let mut host = Host::new(&[7]);
        host.run(TICK);
        assert_eq!(
            (host.upcoming(), &host.events[..]),
            (7, &[WaveEvent::Announced { wave: 0, pause: 1.0 }][..])
        );
    }

    #[test]
    fn it_stops_after_the_last_wave_and_a_start_begins_them_again() {
        let mut host = Host::new(&[2, 1]);
        assert_eq!([host.fight(), host.fight(), host.fight()], [2, 1, 0]);
        assert_eq!(host.spawned, [Some(0), Some(0), Some(1)]);
        assert_eq!(host.events[4..], [WaveEvent::Started { wave: 1 }, WaveEvent::Finished { wave: 1 }]);
        assert_eq!((host.endings, host.scheduler.is_running(&host.config)), (1, false));
        host.scheduler.start(&host.config, &host.waves);
        assert_eq!(host.fight(), 2);
    }

    #[test]
    fn repeats_grow_and_one_is_fought_to_its_end_when_the_loop_is_turned_off() {
        let mut host = Host::new(&[4]);
        (host.config.loop_waves, host.config.wave_growth) = (true, 0.5);
        assert_eq!([host.fight(), host.fight(), host.fight()], [4, 6, 8]);
        host.config.loop_waves = false;
        host.run(1.0);
        assert_eq!(host.endings, 0);
        assert_eq!((host.fight(), host.endings), (0, 1));
    }

    #[test]
    fn a_jump_to_a_wave_drops_what_the_last_one_owed() {
        let mut host = Host::new(&[6, 1]);
        host.run(1.3);
        assert!(!host.scheduler.start_wave(2, &host.config, &host.waves));
        assert!(host.scheduler.start_wave(1, &host.config, &host.waves));
        host.run(5.0);
        assert_eq!(host.spawned, [Some(1)]);
    }

    #[test]
    fn nobody_comes_while_the_player_rests_unless_the_pacing_is_taken_away() {
        for wave_counts in [&[][..], &[5]] {
            let mut host = Host::new(wave_counts);
            host.config.is_paced = true;
            host.scheduler.director.add_pressure(1.0);
            let phases = [TICK, 5.0]
                .map(|delta| host.scheduler.update_pacing(&Pacing::default(), &[], Vec::new, delta));
            assert_eq!(phases, [Some(Phase::Peak), Some(Phase::Relax)]);
            assert_eq!(host.fight(), 0);
            host.config.is_paced = false;
            assert!(host.fight() > 0);
        }
    }
}
