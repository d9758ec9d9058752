//! Waves: a pause, a number of enemies in batches, and a fight until the wave is over.

use crate::base::random::Random;
use serde::{Deserialize, Serialize};

/// However often waves repeat and grow, one never holds more of a kind than this.
const LARGEST_COUNT: f32 = 100_000.0;
/// Those who hunt are told where the target is this often, in seconds.
pub const HUNT_INTERVAL: f32 = 1.0;

/// One kind of enemy's part in a wave.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub weight: f32,
    /// These come for certain, on top of those that are drawn.
    pub count: u32,
}

impl Default for Share {
    fn default() -> Self {
        Self { weight: 1.0, count: 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Wave {
    pub shares: Vec<Share>,
    /// How many are drawn by weight.
    pub count: u32,
    pub pause: f32,
    pub interval: f32,
    pub batch_size: u32,
    /// It is over once all have come and no more than this many live.
    pub survivors: u32,
    /// It is also over this long after the last has come; 0 is no limit.
    pub time_limit: f32,
    /// From this long after its start, its enemies know where the target is. Below 0 is never.
    pub hunt_after: f32,
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            shares: Vec::new(),
            count: 10,
            pause: 3.0,
            interval: 1.0,
            batch_size: 1,
            survivors: 0,
            time_limit: 0.0,
            hunt_after: 30.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// With the length of the pause.
    Announced(f32),
    Started,
    /// Draw this many.
    Batch(u32),
    Finished,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    #[default]
    Unannounced,
    Pausing,
    Spawning,
    Fighting,
}

/// The progress through a list of waves. The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WaveProgress {
    /// It counts on when the list repeats.
    wave: u32,
    stage: Stage,
    elapsed: f32,
    /// For each share of the wave.
    to_come: Vec<u32>,
    #[serde(default)]
    since_start: f32,
}

impl WaveProgress {
    pub fn starting_at(wave: u32) -> Self {
        Self { wave, ..Self::default() }
    }

    pub fn wave(&self) -> u32 {
        self.wave
    }

    pub fn is_announced(&self) -> bool {
        self.stage != Stage::Unannounced
    }

    /// As [`Self::to_come`], and also before the wave's enemies are drawn.
    pub fn to_come_of(&self, wave: &Wave, scale: f32) -> u32 {
        if matches!(self.stage, Stage::Spawning | Stage::Fighting) {
            return self.to_come();
        }
        let drawn = wave.shares.iter().any(|share| share.weight > 0.0).then_some(wave.count);
        wave.shares.iter().map(|share| share.count).chain(drawn).map(|count| scaled(count, scale)).sum()
    }

    pub fn to_come(&self) -> u32 {
        self.to_come.iter().fold(0, |sum, count| sum.saturating_add(*count))
    }

    /// Whether its enemies should be told now where the target is, after an update of so many seconds.
    pub fn calls_hunt(&self, wave: &Wave, delta: f32) -> bool {
        let calls = |time: f32| ((time - wave.hunt_after) / HUNT_INTERVAL).floor().max(-1.0);
        matches!(self.stage, Stage::Spawning | Stage::Fighting)
            && wave.hunt_after >= 0.0
            && calls(self.since_start) > calls(self.since_start - delta)
    }

    /// The place of the share that the next enemy belongs to.
    pub fn draw(&mut self, random: &mut Random) -> Option<usize> {
        let index = random.weighted(self.to_come.iter().map(|count| *count as f32))?;
        self.to_come[index] -= 1;
        Some(index)
    }

    /// `scale` multiplies the wave's counts. `pending` enemies were drawn and have not appeared.
    /// `room` is how many may be drawn now. After [`Cue::Finished`] it is at the next wave.
    pub fn update(
        &mut self,
        wave: &Wave,
        scale: f32,
        (alive, pending, room): (u32, u32, u32),
        delta: f32,
        random: &mut Random,
    ) -> Option<Cue> {
        self.elapsed += delta;
        self.since_start = if self.stage == Stage::Pausing { 0.0 } else { self.since_start + delta };
        let has_waited = |time: f32| self.elapsed + delta * 0.5 >= time;
        let (stage, elapsed, cue) = match self.stage {
            Stage::Unannounced => (Stage::Pausing, 0.0, Some(Cue::Announced(wave.pause))),
            Stage::Pausing if has_waited(wave.pause) => {
                self.to_come = roll(wave, scale, random);
                (Stage::Spawning, wave.interval, Some(Cue::Started))
            }
            Stage::Spawning if self.to_come() == 0 && pending == 0 => (Stage::Fighting, 0.0, None),
            Stage::Spawning if has_waited(wave.interval) && room.min(self.to_come()) > 0 => {
                (Stage::Spawning, 0.0, Some(Cue::Batch(wave.batch_size.max(1).min(room).min(self.to_come()))))
            }
            Stage::Fighting
                if alive <= wave.survivors || wave.time_limit > 0.0 && has_waited(wave.time_limit) =>
            {
                self.wave = self.wave.saturating_add(1);
                (Stage::Unannounced, 0.0, Some(Cue::Finished))
            }
            _ => return None,
        };
        (self.stage, self.elapsed) = (stage, elapsed);
        cue
    }
}

fn scaled(count: u32, scale: f32) -> u32 {
    (count as f32 * scale).round().min(LARGEST_COUNT) as u32
}

fn roll(wave: &Wave, scale: f32, random: &mut Random) -> Vec<u32> {
    let mut counts: Vec<u32> = wave.shares.iter().map(|share| scaled(share.count, scale)).collect();
    for _ in 0..scaled(wave.count, scale) {
        let Some(index) = random.weighted(wave.shares.iter().map(|share| share.weight)) else { break };
        counts[index] += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wave_gives_exactly_its_counts_under_any_cap() {
        use crate::spawn::{Cue, Share, Wave, WaveProgress};
        for seed in 0..100 {
            let random = &mut Random::new(seed);
            let shares = vec![
                Share { weight: 0.0, count: random.below(4) as u32 },
                Share::default(),
                Share::default(),
            ];
            let wave = Wave {
                shares,
                count: random.below(30) as u32,
                batch_size: random.below(6) as u32,
                ..Wave::default()
            };
            let (mut campaign, cap, mut alive, mut drawn) =
                (WaveProgress::default(), 1 + random.below(8) as u32, 0, [0; 3]);
            while campaign.wave() == 0 {
                if let Some(Cue::Batch(count)) =
                    campaign.update(&wave, 1.0, (alive, 0, cap - alive), 0.25, random)
                {
                    (0..count).for_each(|_| drawn[campaign.draw(random).unwrap()] += 1);
                    alive += count;
                }
                assert!(alive <= cap, "seed {seed}");
                alive = alive.saturating_sub(u32::from(random.below(5) == 0));
            }
            assert_eq!(
                [drawn[0], drawn[1] + drawn[2], alive],
                [wave.shares[0].count, wave.count, 0],
                "seed {seed}"
            );
        }
    }
}
