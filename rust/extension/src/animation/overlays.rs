//! Changes to the pose that the mixer has just made.

use super::driver::length;
use super::joint::Joint;
use super::measures::{Model, Travel};
use crate::space::d3;
use crate::support::convert::to_engine;
use crate::support::scene;
use enemy_ai_core::animation::{TOPPLE_TIME, is_leg, topple_angle};
use godot::classes::{Animation, VisualInstance3D};
use godot::prelude::*;

/// In seconds.
const FLINCH_TIME: f32 = 0.3;

/// Keeps the legs in their gait while a hit plays.
pub struct Legs {
    clip: Gd<Animation>,
    tracks: Vec<(i32, Joint)>,
    time: f64,
}

impl Legs {
    pub fn of(clip: Gd<Animation>, model: &Model, time: f64) -> Self {
        let track = |track| {
            Some((track, Joint::of_track(&model.root, &clip, track).filter(|joint| is_leg(&joint.name()))?))
        };
        let tracks = (0..clip.get_track_count())
            .filter(|track| clip.track_get_key_count(*track) > 0)
            .filter_map(track)
            .collect();
        Self { clip, tracks, time }
    }

    pub fn phase(&self) -> f32 {
        (self.time / length(&self.clip)) as f32
    }

    pub fn step(&mut self, delta: f64) {
        self.time = (self.time + delta).rem_euclid(length(&self.clip));
        let tracks = self.tracks.iter_mut().filter(|track| track.1.is_valid());
        tracks.for_each(|(track, joint)| joint.show(&self.clip, *track, self.time));
    }
}

/// Holds a model over its body, when its clips would carry it away.
pub struct Tether {
    joint: Joint,
    home: Vector3,
    up: Vector3,
}

impl Tether {
    pub fn of(clip: &Animation, travel: Travel, model: &Model) -> Option<Self> {
        let joint = Joint::of_track(&model.root, clip, travel.track)?;
        let home = clip.position_track_interpolate(travel.track, 0.0) * joint.motion_scale();
        Some(Self { joint, home, up: to_engine(travel.up) })
    }

    pub fn pull(&mut self) {
        if self.joint.is_valid() {
            self.joint.set_position(self.home + self.up * self.up.dot(self.joint.position() - self.home));
        }
    }
}

/// Turns a whole model on its feet, or a sprite in the plane of the screen.
struct Tilt {
    node: Gd<Node>,
    axis: Vector3,
    angle: f32,
}

impl Tilt {
    /// `axis` is that of a model that faces -Z.
    fn of(model: &Model, axis: Vector3) -> Option<Self> {
        let Some(body) = model.body_3d() else {
            let is_sprite = |node: &Gd<Node>| node.is_class("Sprite2D") || node.is_class("AnimatedSprite2D");
            let node =
                std::iter::once(model.root.clone()).chain(scene::descendants(&model.body)).find(is_sprite)?;
            // It falls backwards.
            let axis = Vector3::BACK * if node.get("flip_h").booleanize() { 1.0 } else { -1.0 };
            return (node != model.body).then_some(Self { node, axis, angle: 0.0 });
        };
        let mesh = || scene::descendants::<VisualInstance3D>(&body).pop().map(Gd::upcast);
        let seen = model.skeleton.clone().filter(Gd::is_instance_valid).map(Gd::upcast).or_else(mesh)?;
        let axis = if model.uses_model_front { -axis } else { axis };
        Some(Self { node: d3::chain_below(seen, &body).last()?.upcast(), axis, angle: 0.0 })
    }

    fn set(&mut self, angle: f32) {
        if angle != self.angle && self.node.is_instance_valid() {
            let turn = angle - std::mem::replace(&mut self.angle, angle);
            match_class! { self.node.clone(),
                mut model @ Node3D => model.rotate(self.axis, turn),
                mut sprite @ Node2D => sprite.rotate(self.axis.z * turn),
                _ => {}
            }
        }
    }

    /// The property that holds the turn.
    fn property(&self) -> &'static str {
        if self.node.is_class("Node3D") { "basis" } else { "rotation" }
    }
}

/// Rocks a model back on its feet, for want of a hit clip.
pub struct Flinch {
    tilt: Tilt,
    age: f32,
}

impl Flinch {
    pub fn start(model: &Model) -> Option<Self> {
        Some(Self { tilt: Tilt::of(model, Vector3::RIGHT)?, age: 0.0 })
    }

    /// Returns whether it goes on.
    pub fn step(&mut self, most: f32, delta: f32) -> bool {
        self.age += delta;
        self.tilt.set(most * ((self.age / FLINCH_TIME).min(1.0).sqrt() * std::f32::consts::PI).sin());
        self.age < FLINCH_TIME
    }

    pub fn straighten(&mut self) {
        self.tilt.set(0.0);
    }
}

impl Drop for Flinch {
    fn drop(&mut self) {
        self.straighten();
    }
}

/// Lays a model on its side, for want of a death clip.
pub struct Topple {
    tilt: Tilt,
    /// A pool may have put this back already, so the turn cannot just be undone.
    upright: Variant,
    age: f32,
}

impl Topple {
    pub fn start(model: &Model, is_over: bool) -> Option<Self> {
        let tilt = Tilt::of(model, Vector3::FORWARD)?;
        Some(Self { upright: tilt.node.get(tilt.property()), tilt, age: TOPPLE_TIME * f32::from(is_over) })
    }

    pub fn step(&mut self, delta: f32) {
        self.age += delta;
        self.tilt.set(topple_angle(self.age / TOPPLE_TIME));
    }
}

impl Drop for Topple {
    fn drop(&mut self) {
        if self.tilt.node.is_instance_valid() {
            let property = self.tilt.property();
            self.tilt.node.set(property, &self.upright);
        }
    }
}
