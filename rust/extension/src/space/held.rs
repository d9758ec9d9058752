//! Holds on nodes that are read or moved often, or that remember something of their space.

use glam::Vec3;
use godot::prelude::*;

/// Reads one node in every tick, without the cast that a `Spatial` needs for each question.
pub trait Tracker {
    /// `None` while it is out of the tree. The node must not have been freed.
    fn origin(&self) -> Option<Vec3>;
}

/// The root of an instance, which ignores its parent's place and keeps the turn and the scale of its scene.
/// Nothing happens once it has been freed.
pub trait SceneRoot {
    fn put(&mut self, at: Vec3);

    fn point(&mut self, direction: Vec3);

    fn stand(&mut self, origin: Vec3, yaw: f32);
}

/// The poses, the visibility and the collision layers of a scene's nodes at one moment.
pub trait Layout {
    fn restore(&self);

    /// Tells physics that the bodies were put where they are. They must be in the tree.
    fn teleport_bodies(&self);
}

/// Lines and a label, in the world's coordinates.
pub trait DebugLines {
    /// False if the game has freed any of its nodes.
    fn is_intact(&self) -> bool;

    fn remove(&mut self);

    /// Replaces what it showed before.
    fn show(&mut self, label: &StringName, label_at: Vec3, lines: &[([Vec3; 2], Color)]);
}

/// Draws many shots that look alike.
pub trait ShotBatch {
    /// The caller adds it to the level. `None` once it has been freed.
    fn node(&self) -> Option<Gd<Node>>;

    fn add(&mut self, at: Vec3, velocity: Vec3);

    /// Shows those that have been added since the last call, a tick of this length ago.
    fn show(&mut self, delta: f32);
}
