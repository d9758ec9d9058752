//! Whom an enemy goes after or flees from, and for how long it remembers them.

mod lookout;
mod saved;
mod sight;
mod stance;
mod target;
mod threat_table;
mod threats;

pub use saved::SavedSight;
pub(crate) use saved::SightMomentum;
pub use sight::{PerceptionEvent, Sight};
pub(crate) use stance::picks_fight;
pub use target::TargetMemory;
pub use threats::{MOST_THREATS, Threats};
