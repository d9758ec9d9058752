//! The one thing that the core asks of a physics engine.

use glam::Vec3;

/// The host's line-of-sight test.
pub trait Rays {
    /// Agents and their targets must not block the ray.
    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool;

    /// Whether rays that could wait may still be cast in this tick.
    fn has_budget(&mut self) -> bool {
        true
    }
}
