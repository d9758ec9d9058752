//! An attack, a jump, a hit or a death that is playing.

use super::driver::Layering;
use super::overlays::Legs;
use super::repertoire::Repertoire;
use enemy_ai_core::animation::{jump_rate, windup_rate};

/// In seconds.
const SHORTEST: f64 = 0.1;

pub struct OneShot {
    pub index: usize,
    pub layering: Layering,
    pub is_hit: bool,
    pub legs: Option<Legs>,
    /// In the clip's own time.
    age: f64,
    /// The time of its strike, and its rate until then.
    lead_in: Option<(f64, f32)>,
}

impl OneShot {
    pub fn start(repertoire: &mut Repertoire, index: usize, is_death: bool) -> Self {
        let layering = repertoire.driver.layering(index);
        repertoire.driver.start_once(index, is_death);
        Self { index, layering, is_hit: false, legs: None, age: 0.0, lead_in: None }
    }

    pub fn strike_after(&mut self, windup: f32, repertoire: &Repertoire) {
        self.lead_in = repertoire
            .measure(self.index)
            .strike_time
            .map(|strike| (strike.into(), windup_rate(strike, windup)));
    }

    pub fn end_after(&mut self, duration: f32, repertoire: &Repertoire) {
        let length = repertoire.driver.clip(self.index).map(|clip| clip.get_length());
        self.lead_in = length.map(|length| (f64::MAX, jump_rate(length, duration)));
    }

    pub fn rate(&self) -> f32 {
        self.lead_in.filter(|lead_in| self.age < lead_in.0).map_or(1.0, |lead_in| lead_in.1)
    }

    pub fn is_over(&self, repertoire: &Repertoire, next_step: f64) -> bool {
        let lead = if repertoire.driver.should_leave_early() { next_step } else { 0.0 };
        repertoire
            .driver
            .once_length(self.index)
            .is_some_and(|length| self.age >= (length - lead).max(SHORTEST))
    }

    pub fn grow_older(&mut self, repertoire: &Repertoire, step: f64) {
        if repertoire.driver.once_length(self.index).is_some() {
            self.age += step * f64::from(repertoire.driver.speed_scale());
        }
    }

    /// How much of a step it may take, if it is never to leave its last pose.
    pub fn step_to_hold(&self, repertoire: &Repertoire, step: f64) -> f64 {
        let hold_time = repertoire.driver.hold_time(self.index);
        let scale = f64::from(repertoire.driver.speed_scale()).max(1e-3);
        hold_time.map_or(step, |end| step.min((end - 1e-3 - self.age) / scale).max(0.0))
    }
}
