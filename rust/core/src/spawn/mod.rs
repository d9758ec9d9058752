//! When and where enemies appear.

mod director;
mod places;
mod schedule;
mod waves;

pub use director::{Director, Pacing, Phase};
pub use places::{Area, Places};
pub use schedule::{Pace, Schedule};
pub use waves::{Cue, Share, Wave, WaveProgress};

#[deprecated(note = "use `WaveProgress`")]
pub type Campaign = WaveProgress;
