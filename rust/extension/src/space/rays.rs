//! Physics queries in one world, which see through agents and their targets.

use enemy_ai_core::base::math::Bounds;
use glam::Vec3;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub struct RayHit {
    pub point: Vec3,
    pub normal: Vec3,
    pub body: Rid,
    pub shape: i32,
    pub collider: Option<InstanceId>,
}

pub trait Rays: enemy_ai_core::world::rays::Rays {
    fn begin_tick(&mut self, agents: usize);

    /// Gets hold of the space, if this is a moment at which it may be asked. Returns whether it is.
    fn reach_space(&mut self) -> bool;

    fn see_through(&mut self, body: Rid);

    /// As [`Self::see_through`], however often it is called.
    fn keep_seeing_through(&mut self, body: Rid);

    fn stop_seeing_through(&mut self, body: Rid);

    fn forget_bodies(&mut self);

    /// The point and the normal of the first surface between two points.
    fn ground(&mut self, from: Vec3, to: Vec3, mask: u32) -> Option<(Vec3, Vec3)>;

    /// The first collider on a line.
    fn hit(&mut self, ray: [Vec3; 2], mask: u32) -> Option<RayHit>;

    /// Where a line first meets the level. Characters are no part of that, and nor is what it starts in.
    fn wall(&mut self, from: Vec3, to: Vec3, mask: u32) -> Option<Vec3>;

    fn cast_this_tick(&self) -> usize;

    /// Whether anything is in an upright capsule, agents and targets too.
    fn overlaps_capsule(&mut self, centre: Vec3, radius: f32, height: f32) -> bool;

    /// Adds the bodies on these layers within a box, some perhaps twice. `expected` guesses how many.
    fn bodies_within(&mut self, bounds: Bounds, mask: u32, expected: usize, found: &mut Vec<InstanceId>);
}
