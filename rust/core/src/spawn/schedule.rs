//! Rounds that grow, under a cap.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub interval: f32,
    pub batch_size: u32,
    /// 0 never grows.
    pub rounds_per_increase: u32,
    /// 0 is no limit.
    pub max_alive: u32,
}

impl Pace {
    /// Even with no limit set, so that a runaway script cannot use up the memory.
    pub const MOST_ALIVE: u32 = 100_000;

    /// How many more fit beside those alive or announced.
    pub fn room(&self, taken: u32) -> u32 {
        if self.max_alive == 0 { Self::MOST_ALIVE } else { self.max_alive }.saturating_sub(taken)
    }
}

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Schedule {
    rounds: u32,
    elapsed: f32,
}

impl Schedule {
    pub fn restart_interval(&mut self) {
        self.elapsed = 0.0;
    }

    /// How many enemies to announce now. At most one round starts in a tick.
    pub fn update(&mut self, pace: &Pace, taken: u32, delta: f32) -> u32 {
        self.elapsed += delta;
        if self.elapsed + delta * 0.5 < pace.interval {
            return 0;
        }
        self.elapsed = (self.elapsed - pace.interval).min(delta);
        let growth = self.rounds.checked_div(pace.rounds_per_increase).unwrap_or(0);
        self.rounds = self.rounds.saturating_add(1);
        pace.batch_size.saturating_add(growth).min(pace.room(taken))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TICK;

    #[test]
    fn rounds_keep_time_grow_and_respect_the_cap() {
        let pace = Pace { interval: 0.25, batch_size: 2, rounds_per_increase: 3, max_alive: 20 };
        let (mut schedule, mut taken, mut rounds) = (Schedule::default(), 0, Vec::new());
        for tick in 1..=600 {
            let batch = schedule.update(&pace, taken, TICK);
            taken += batch;
            rounds.extend((batch > 0).then_some((tick, batch)));
        }
        assert_eq!(rounds, [(15, 2), (30, 2), (45, 2), (60, 3), (75, 3), (90, 3), (105, 4), (120, 1)]);
    }
}
