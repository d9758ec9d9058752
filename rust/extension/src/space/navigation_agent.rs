//! A body's navigation agent node, which holds settings and passes on signals.

use glam::{Vec2, Vec3};
use godot::prelude::*;

pub trait NavigationAgent {
    fn node(&self) -> Gd<Node>;

    fn map(&self) -> Rid;

    fn layers(&self) -> u32;

    fn avoids(&self) -> bool;

    fn avoidance_mask(&self) -> u32;

    fn wants_drawing(&self) -> bool;

    /// How near to a waypoint counts as there, in metres.
    fn waypoint_distance(&self) -> f32;

    /// How near to the destination counts as there, in metres.
    fn target_distance(&self) -> f32;
    fn has_own_target_distance(&self) -> bool;

    fn target(&self) -> Vec3;

    fn set_target(&mut self, at: Vec3);

    /// The message that names the changed settings which make no difference to an enemy.
    fn ignored_settings(&self) -> Option<String>;

    /// Tells the avoidance server where the body is, and where it is going.
    fn show_motion(&self, origin: Vec3, velocity: Vec2);

    /// Overrides the node's avoidance on the server.
    fn set_avoidance(&self, origin: Vec3, is_enabled: bool, mask: u32);

    /// The argument of `waypoint_reached`.
    fn waypoint_details(&self, at: Vec3) -> VarDictionary;

    /// The argument of `link_reached`.
    fn link_details(&self, from: Vec3, to: Vec3) -> VarDictionary;
}
