//! The settings of an agent. Scenes omit default values, so these defaults are a file format.

mod agent;
mod effects;
mod fighting;
mod hunting;
mod moving;
mod node_only;
mod surviving;
mod tactics;

pub use agent::{Config, Role};
pub use effects::{Effect, Payload, Resistances, Variant};
pub use fighting::{Attack, AttackType, Combat};
pub use hunting::{AfterLosing, Hunt, Senses};
pub use moving::{Motion, MovementMode, PatrolMode, Roam, WanderAnchor};
pub use node_only::NodeOnly;
pub use surviving::{CorpseRemoval, Flee, HitReaction, Life, Strategy};
pub use tactics::{Stance, Tactics};
