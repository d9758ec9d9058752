//! Carries out an agent's steps on its body.

use super::rays::Rays;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::config::{CorpseRemoval, Motion, MovementMode};
use enemy_ai_core::locomotion::Step;
use enemy_ai_core::world::nav::plan::Silhouette;
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

/// What a body needs to go on after a load exactly as it would have. In a fight, rounding adds up.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct BodyMomentum {
    /// What physics holds for it. A plain node has none.
    pub velocity: Vec3,
    /// Rounding lets the basis and the facing drift apart, so each is kept.
    pub basis: Mat3,
    pub facing: f32,
    pub is_on_floor: bool,
    /// For how long it goes on without looking for its floor.
    pub trusted_ticks: u8,
}

pub(super) const FROZEN: &str =
    "it cannot move, because its body is frozen. Turn freeze off, or set freeze_mode to Kinematic.";
/// In seconds.
const SPEED_SMOOTHING_TIME: f32 = 0.08;
/// In metres a second.
const TELEPORT_SPEED: f32 = 100.0;

/// `None` for a teleport, or a first tick, which is no speed at all.
#[inline]
pub(super) fn smoothed_speed(last: f32, speed: f32, delta: f32) -> Option<f32> {
    (speed < TELEPORT_SPEED).then(|| last + (speed - last) * (delta / SPEED_SMOOTHING_TIME).min(1.0))
}

/// The methods that have a default are about heights, which a flat space lacks.
pub trait Mover {
    fn shape(&self) -> Shape;

    /// As `Space::silhouette`, from its last measure.
    fn silhouette(&self) -> Option<Silhouette>;
    /// How fast it has really been going, in metres a second.
    fn ground_speed(&self) -> f32;

    fn momentum(&self) -> BodyMomentum;

    /// For a body that has just been put where it was saved.
    fn resume(&mut self, momentum: BodyMomentum);

    /// The layers that it can stand on.
    fn ground_mask(&self) -> u32;

    /// The last look under a body that physics moves found nothing.
    fn lacks_ground(&self) -> bool {
        false
    }

    /// The highest step that the navmesh may lead over.
    fn set_step_height(&mut self, _height: f32) {}

    /// Where the body is at this moment. The pose stays as it is.
    fn current_origin(&self) -> Vec3;

    /// As `Space::put`.
    fn put(&mut self, origin: Vec3, yaw: f32, jumps: bool);

    /// A plain node has none, and is taken to collide with the first layer.
    fn collision_mask(&self) -> u32;

    /// Picks up settings that the game may have changed.
    fn refresh(&mut self, motion: &Motion);

    fn use_model_front(&mut self, _enabled: bool) {}

    /// For a collider that the game has resized, which nothing announces.
    fn measure(&mut self);

    fn is_crouching(&self) -> bool {
        false
    }

    fn crouch(&mut self, _crouches: bool) {}

    /// A setting of the body that keeps physics from moving it as it should.
    fn mistake(&self, mode: MovementMode) -> Option<&'static str>;

    /// The origin and the yaw at the start of the tick, or where it has been placed since.
    fn pose(&self) -> (Vec3, f32);

    fn glides(&self, mode: MovementMode) -> bool;

    /// Moves a step along with a body that has been carried since it was read.
    fn carry(&mut self, step: &mut Step);

    /// Takes the body along with its ground, unless it is a child of that, or physics will.
    fn ride(&mut self, carried: &dyn Fn(Vec3) -> Vec3, glides: bool);

    /// For a body that glides only while its ground has no collision. Returns whether that is still so.
    fn hover(&mut self, _rays: &mut dyn Rays) -> bool {
        false
    }

    /// The body's origin and yaw, wherever physics or a script has put it.
    fn read(&mut self, delta: f32) -> (Vec3, f32);

    fn apply(&mut self, step: &Step, glides: bool, delta: f32, rays: &mut dyn Rays);

    /// For a body that the game moves. It is still carried across links.
    fn turn_only(&mut self, step: &Step, delta: f32, rays: &mut dyn Rays);

    /// Physics must leave a rigid body alone while we place it.
    fn freeze(&mut self, frozen: bool);

    /// Moves a dead body: it falls, then sinks or fades as `progress` goes from 0 to 1. Without
    /// a step it is not moved, since another peer does that.
    fn lie(
        &mut self,
        step: Option<&Step>,
        glides: bool,
        removal: CorpseRemoval,
        progress: f32,
        delta: f32,
        rays: &mut dyn Rays,
    );

    fn is_sinking(&self) -> bool {
        false
    }

    /// Slides a rigid corpse about this far.
    fn throw(&mut self, _push: Vec3) {}

    /// Undoes all that living and dying did to the body, but for its place.
    fn restore(&mut self);
}
