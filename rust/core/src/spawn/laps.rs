//! A list of waves that may repeat, and grows each time that it does.

use super::waves::WaveProgress;

#[derive(Clone, Copy)]
pub(crate) struct Laps {
    pub wave_count: u32,
    pub repeats: bool,
    /// What each lap adds to the counts, as a share of those of the first.
    pub growth: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LapWave {
    /// The place in the list.
    pub index: usize,
    /// Multiplies the wave's counts.
    pub scale: f32,
}

impl Laps {
    /// `wave` counts on through repeats. One that has begun is fought to its end, even if the list
    /// has stopped repeating since.
    pub fn locate(self, wave: u32, progress: &WaveProgress) -> Option<LapWave> {
        let has_begun = wave == progress.wave() && progress.is_announced();
        let lap = wave.checked_div(self.wave_count).filter(|lap| *lap == 0 || self.repeats || has_begun)?;
        Some(LapWave { index: (wave % self.wave_count) as usize, scale: 1.0 + self.growth * lap as f32 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn locate(wave_count: u32, repeats: bool, wave: u32) -> Option<LapWave> {
        Laps { wave_count, repeats, growth: 0.5 }.locate(wave, &WaveProgress::default())
    }

    #[test]
    fn each_lap_adds_the_same_share_of_the_first_counts() {
        assert_eq!(locate(3, true, 2), Some(LapWave { index: 2, scale: 1.0 }));
        assert_eq!(locate(3, true, 7), Some(LapWave { index: 1, scale: 2.0 }));
    }

    #[test]
    fn there_is_no_wave_past_the_end_or_in_an_empty_list() {
        assert_eq!([locate(3, false, 3), locate(0, true, 0)], [None, None]);
    }
}
