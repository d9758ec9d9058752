//! Who is out there, and who notices whom.

mod actors;
mod footprint;
mod hearing;
mod lookout;
mod observer;
mod rays;
mod saved;
mod sight;
mod suspicion;
mod target;
mod threat_table;
mod threats;
mod view;

pub use actors::{Actor, ActorRegistry};
pub use footprint::Footprint;
pub use hearing::{Sound, Sounds};
pub(crate) use observer::Observer;
pub use rays::{OpenAir, Rays};
pub use saved::SavedSight;
pub use sight::{PerceptionEvent, Sight};
pub use target::TargetMemory;
pub use threats::{MOST_THREATS, Threats};
pub(crate) use view::in_cone;
