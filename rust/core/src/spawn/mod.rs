//! When and where enemies appear. A [`Scheduler`] says when, and a [`Placement`] says where.

mod clearance;
mod director;
mod fairness;
mod growth;
mod laps;
mod level;
mod placement;
mod places;
mod pressure;
mod queue;
mod request;
mod schedule;
mod scheduler;
mod stall;
mod strays;
#[cfg(test)]
mod test_level;
mod waves;

pub use director::{Director, Pacing, Phase};
pub use fairness::{Concealment, Fairness};
pub use growth::Growth;
pub use level::{SpawnLevel, SpawnProbe};
pub use placement::Placement;
pub use places::{Area, Places};
pub use pressure::PlayerStatus;
pub use queue::{Announcement, SpawnQueue};
pub use request::{PlaceRequest, SpawnPoint, SpawnZone};
pub use schedule::{Pace, Schedule};
pub use scheduler::{Scheduler, SpawnConfig, WaveEvent, WaveList};
pub use stall::SpawnProblem;
pub use strays::{MOST_WATCHED, Strays};
pub use waves::{Cue, HUNT_INTERVAL, Share, Wave, WaveProgress};
