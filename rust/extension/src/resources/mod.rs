//! The resources that hold settings.

#[macro_use]
mod declare;

mod attack;
pub mod conditions;
mod effect;
mod enemy_profile;
pub mod factions;
mod flee_profile;
mod group_source;
pub mod inspector;
pub mod list;
mod pacing;
mod phase;
mod position_query;
mod profile;
mod profile_source;
mod resistances;
mod rows;
mod settings;
mod step;
mod table;
mod transition;
mod users;
pub mod values;
mod variant;
mod wave;

pub use effect::AIEffect;
pub use enemy_profile::EnemyProfile;
pub use flee_profile::FleeProfile;
pub use group_source::GroupSource;
pub use pacing::AIPacing;
pub use phase::AIPhase;
pub use position_query::AIPositionQuery;
pub use profile::{Profile, Weapon};
pub use profile_source::{EditWatch, ProfileSource};
pub use resistances::{ResistanceList, ResistanceTable};
pub use rows::{Vocabulary, loop_message};
pub use step::{AIStep, Action, Place, Step};
pub use table::Table;
pub use variant::AIVariant;
pub use wave::AIWave;
