//! Who is out there, and who notices whom.

mod cast;
mod focus;
mod grudges;
mod hearing;
mod lookout;
mod saved;
mod sight;
mod suspicion;
mod threats;
mod view;

pub use cast::{Actor, ActorId, Cast, PoolId};
pub use focus::Focus;
pub use hearing::{Sound, Sounds};
pub use saved::SavedSight;
pub use sight::{News, Sight};
pub use threats::{MOST_THREATS, Threats};
pub(crate) use view::in_cone;

use glam::Vec3;

/// How often an agent checks for newcomers. With the host's own delay in listing them, that is
/// under a quarter of a second.
const LOOK_INTERVAL: f32 = 0.15;

/// The host's line-of-sight test.
pub trait Rays {
    /// Agents and their targets must not block the ray.
    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool;

    /// Whether rays that could wait may still be cast in this tick.
    fn has_budget(&mut self) -> bool {
        true
    }
}
