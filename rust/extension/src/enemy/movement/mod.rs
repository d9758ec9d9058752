//! What a body moves on, along and within.

pub mod bake;
pub mod flying;
pub mod footing;
pub mod jumps;
pub mod navigation_agent;
pub mod patrol_route;
