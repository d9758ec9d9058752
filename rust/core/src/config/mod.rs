//! The settings of an agent. Scenes omit default values, so these defaults are a file format.

mod agent;
mod behaviour;
mod effects;
mod expression;
mod facts;
mod fighting;
mod hunting;
mod moving;
mod node_only;
mod states;
mod surviving;
mod tactics;
mod view;

pub use agent::{Config, Role};
pub use behaviour::{Behaviour, EventName, TransitionRow};
pub use effects::{Effect, Payload, Resistances, Variant};
pub use expression::{Expression, FactReader, SyntaxError};
pub use facts::{Fact, FactValue, Facts};
pub use fighting::{Attack, AttackType, Combat};
pub(crate) use hunting::Side;
pub use hunting::{AfterLosing, Hunt, Senses};
pub use moving::{Motion, MovementMode, PatrolMode, Roam, WanderAnchor};
pub use node_only::NodeOnly;
pub use states::StateId;
pub use surviving::{CorpseRemoval, Flee, HitReaction, Life, Strategy};
pub use tactics::{Stance, Tactics};
pub use view::View;
