//! The data behind one brain.

mod hitboxes;
mod membership;
mod navigator;
mod network_state;
mod node_view;
mod optional_setup;
mod rig;
mod saved_agent;
mod signals;
mod speedometer;
mod step_progress;

pub use hitboxes::Hitboxes;
pub use membership::{Ledger, Membership, Piece};
pub use navigator::{Milestone, Navigator};
pub use network_state::{Counts, Notice, Report, SUSPICION_STEPS, SentStatus};
pub use node_view::{Counters, NodeView, OptionalState, Pending, Setup, SpareNeed, ViewNode};
pub use optional_setup::OptionalSetup;
pub use rig::Rig;
pub use saved_agent::{FollowedPaths, NodeMomentum, SavedAgent};
pub use signals::BrainSignal;
pub use step_progress::StepProgress;
