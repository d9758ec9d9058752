//! Runs the list of waves.

use super::EnemySpawner;
use crate::convert::widen;
use crate::profiles::AIWave;
use crate::profiles::values::Scene;
use crate::report;
use enemy_ai_core::spawn::Cue;
use enemy_ai_core::spawn::WaveProgress;
use godot::prelude::*;

#[godot_api(secondary)]
impl EnemySpawner {
    /// Jumps to a wave, counted from 0, and starts the spawner. The living stay.
    #[func]
    fn start_wave(&mut self, wave: i64) {
        let wave = u32::try_from(wave).ok().filter(|wave| self.wave_at(*wave).is_some());
        report::accepts(
            self.base().instance_id(),
            "start_wave",
            wave.is_some(),
            "the place of one of its waves, counted from 0",
        );
        if let Some(wave) = wave {
            self.call_off();
            self.unplaced.clear();
            (self.wave_progress, self.running) = (WaveProgress::starting_at(wave), Some(true));
        }
    }

    /// The wave that is announced or under way, counted from 0 and on through repeats.
    #[func]
    fn get_current_wave(&self) -> i64 {
        self.wave_progress.wave().into()
    }

    /// How many enemies of the current wave have yet to appear.
    #[func]
    fn get_upcoming_count(&self) -> i64 {
        let to_come = self.current_wave().map_or(0, |(wave, lap)| {
            let settings = wave.bind().settings.clone();
            settings.borrow_mut().read_entries();
            self.wave_progress.to_come_of(&settings.borrow().rules, self.scale_of(lap))
        });
        i64::from(to_come) + (self.unplaced.len() + self.announced.len()) as i64
    }
}

impl EnemySpawner {
    pub(super) fn has_waves(&self) -> bool {
        self.wave_list.iter().next().is_some()
    }

    /// With the number of times that the list has repeated by then.
    fn wave_at(&self, wave: u32) -> Option<(Gd<AIWave>, u32)> {
        let count = self.wave_list.iter().count() as u32;
        let is_under_way = wave == self.wave_progress.wave() && self.wave_progress.is_announced();
        let lap = wave.checked_div(count).filter(|lap| *lap == 0 || self.loop_waves || is_under_way)?;
        Some((self.wave_list.iter().nth((wave % count) as usize)?, lap))
    }

    fn scale_of(&self, lap: u32) -> f32 {
        1.0 + self.wave_growth as f32 * lap as f32
    }

    pub(super) fn current_wave(&self) -> Option<(Gd<AIWave>, u32)> {
        self.wave_at(self.wave_progress.wave())
    }

    /// Every scene that it may spawn, in a fixed order. `None` stands for a missing `enemy_scene`.
    pub(super) fn catalogue(&self) -> Vec<Scene> {
        let listed = self
            .wave_list
            .iter()
            .flat_map(|wave| wave.bind().settings.borrow().scenes().flatten().collect::<Vec<_>>());
        std::iter::once(self.enemy_scene.clone()).chain(listed.map(Some)).collect()
    }

    /// Asked after `wave_finished`, whose handler may have added a wave or stopped the spawner.
    pub(super) fn finish_waves(&mut self) -> bool {
        let is_finished = std::mem::take(&mut self.may_be_finished) && self.current_wave().is_none();
        self.running = self.running.map(|running| running && !is_finished);
        is_finished
    }

    /// Returns a signal to send.
    pub(super) fn advance_waves(&mut self, room: u32, delta: f32) -> Option<(&'static str, Vec<Variant>)> {
        self.may_be_finished = true;
        let (wave, lap) = self.current_wave()?;
        let (number, settings) = (self.wave_progress.wave(), wave.bind().settings.clone());
        let mut settings = settings.borrow_mut();
        settings.read_entries();
        let counts = (self.stock.alive_count(), (self.unplaced.len() + self.announced.len()) as u32, room);
        let scale = self.scale_of(lap);
        match self.wave_progress.update(&settings.rules, scale, counts, delta, &mut self.random)? {
            Cue::Announced(pause) => Some(("wave_announced", vslice![number, widen(pause)].to_vec())),
            Cue::Started => Some(("wave_started", vslice![number].to_vec())),
            Cue::Finished => Some(("wave_finished", vslice![number].to_vec())),
            Cue::Batch(count) => {
                let drawn = (0..count).map_while(|_| self.wave_progress.draw(&mut self.random));
                self.unplaced.extend(drawn.map(|share| settings.scenes().nth(share).flatten()));
                None
            }
        }
    }
}
