//! The resources that hold an agent's settings.

#[macro_use]
mod declare;
mod enemy_profile;
mod flee_profile;
mod settings;
pub mod values;

pub use enemy_profile::EnemyProfile;
pub use flee_profile::FleeProfile;
pub use settings::{PoolSource, Settings, SharedSettings};
