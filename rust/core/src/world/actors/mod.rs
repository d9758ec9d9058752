//! Everyone who could be a target or a threat.

mod actor;
mod footprint;
mod members;
mod registry;

pub use actor::Actor;
pub use footprint::Footprint;
pub(crate) use members::MemberList;
pub use registry::ActorRegistry;
