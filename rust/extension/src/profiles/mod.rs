//! The resources that hold settings.

#[macro_use]
mod declare;
mod attack;
mod complaints;
mod enemy_profile;
pub mod factions;
mod flee_profile;
pub mod list;
mod pacing;
mod pool_source;
mod relevance;
mod settings;
pub mod values;
mod wave;

pub use attack::AIAttack;
pub use enemy_profile::EnemyProfile;
pub use flee_profile::FleeProfile;
pub use pacing::AIPacing;
pub use pool_source::PoolSource;
pub use settings::{Settings, SharedSettings};
pub use wave::AIWave;
