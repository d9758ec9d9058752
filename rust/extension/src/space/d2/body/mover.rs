//! Carries out a step on whichever kind of body the user chose. It never calls `move_and_slide`, so a character's
//! `motion_mode` makes no difference.

use super::hurtboxes::Untouchable;
use super::pivot::Pivot;
use super::pose::{place, put};
use super::shape::{centre, measure, measure_collider, silhouette};
use super::traffic::{self, Driven};
use crate::space::d2::convert::{to_core, to_engine, units};
use crate::space::mover::{BodyMomentum, Mover, smoothed_speed};
use crate::space::rays::Rays;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::math::{at_height, flat, yaw_between};
use enemy_ai_core::config::{CorpseRemoval, Motion, MovementMode};
use enemy_ai_core::locomotion::{Footing, Step};
use enemy_ai_core::world::nav::plan::Silhouette;
use glam::{Mat3, Vec2, Vec3};
use godot::classes::rigid_body_2d::FreezeMode;
use godot::classes::{CharacterBody2D, KinematicCollision2D, PhysicsServer2D, RigidBody2D};
use godot::prelude::*;
use std::f32::consts::SQRT_2;

/// Two directions that differ by less than this are the same one.
const ROUNDING: f32 = 1e-3;

enum Kind {
    Character(Gd<CharacterBody2D>),
    /// With its own freeze settings, while ours replace them.
    Rigid(Gd<RigidBody2D>, Option<(bool, FreezeMode)>),
    Plain,
}

pub struct Mover2D {
    node: Gd<Node2D>,
    kind: Kind,
    transform: Transform2D,
    /// In the body's own coordinates.
    centre: Vector2,
    pivot: Pivot,
    yaw: f32,
    /// During a jump, which the screen does not show.
    height: f32,
    shape: Shape,
    silhouette: Option<Silhouette>,
    mask: u32,
    uses_physics: bool,
    is_in_side_view: bool,
    ground_speed: f32,
    last_origin: Vec3,
    shown_velocity: Vec2,
    /// Of a corpse, with the opacity that it had.
    remains: Option<Box<(Untouchable, f32)>>,
    _driven: Driven,
}

impl Mover2D {
    pub fn new(node: Gd<Node2D>) -> Self {
        let (pivot, transform) = (
            Pivot::of(&node),
            if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() },
        );
        let kind = match_class! { node.clone(),
            character @ CharacterBody2D => Kind::Character(character),
            mut rigid @ RigidBody2D => {
                // From above, nothing falls down the screen.
                (!pivot.mirrors).then(|| rigid.set_gravity_scale(0.0));
                rigid.set_lock_rotation_enabled(true);
                Kind::Rigid(rigid, None)
            },
            _ => Kind::Plain,
        };
        let shape = measure(&node);
        let mut mover = Self {
            kind,
            transform,
            centre: centre(&node),
            yaw: pivot.yaw(&transform),
            pivot,
            height: 0.0,
            shape,
            silhouette: silhouette(Some(node.clone()), shape.radius),
            mask: 1,
            uses_physics: true,
            is_in_side_view: false,
            ground_speed: 0.0,
            last_origin: Vec3::NAN,
            shown_velocity: Vec2::ZERO,
            remains: None,
            _driven: Driven::new(node.instance_id()),
            node,
        };
        mover.mask = mover.collision_mask();
        mover
    }

    /// Takes in what the game has done to the body and to its brain.
    #[inline]
    fn catch_up(&mut self) {
        let before = std::mem::replace(&mut self.transform, self.node.get_global_transform());
        let has_turned = (before.a, before.b) != (self.transform.a, self.transform.b);
        if has_turned
            && before.determinant() * self.transform.determinant() < 0.0
            && !self.pivot.rotates_body()
        {
            // The game has flipped it to match the way that it faces.
            self.pivot.turn(&mut self.transform, self.yaw);
        } else if self.pivot.read() || has_turned {
            self.yaw = self.pivot.yaw(&self.transform);
        }
    }

    fn turn(&mut self, yaw: f32) {
        if std::mem::replace(&mut self.yaw, yaw) != yaw {
            self.pivot.turn(&mut self.transform, yaw);
        }
    }

    #[inline]
    fn go_to(&mut self, step: &Step) {
        let before = self.transform;
        self.turn(step.yaw);
        self.height = if step.footing == Footing::InAir { step.feet.y } else { 0.0 };
        let motion = to_engine(step.feet) - self.transform * self.centre;
        if step.velocity != Vec2::ZERO || motion.length_squared() > ROUNDING {
            let motion = self.limited(motion, step);
            self.transform.origin += motion;
        }
        if self.transform != before && self.node.is_instance_valid() {
            place(&mut self.node, self.transform, &before);
        }
        // Scripts read a character's velocity, to animate it for instance.
        let has_stopped = step.velocity == Vec2::ZERO && self.shown_velocity != Vec2::ZERO;
        if let Kind::Character(body) = &mut self.kind
            && (has_stopped || step.velocity.distance_squared(self.shown_velocity) > 0.04)
            && body.is_instance_valid()
        {
            self.shown_velocity = step.velocity;
            body.set_velocity(to_engine(at_height(step.velocity, 0.0)));
        }
    }

    /// As much of a motion as the bodies in the way allow.
    #[inline]
    fn limited(&mut self, motion: Vector2, step: &Step) -> Vector2 {
        let reach = units(self.shape.radius) * SQRT_2 + motion.length();
        match &mut self.kind {
            Kind::Character(body)
                if self.uses_physics
                    && step.footing != Footing::InAir
                    && traffic::is_near(self.transform * self.centre, reach, self.mask) =>
            {
                slide(body, self.transform, motion)
            }
            _ => motion,
        }
    }

    fn set_opacity(&mut self, opacity: f32) {
        let color = self.node.get_modulate();
        (color.a != opacity).then(|| self.node.set_modulate(color.with_alpha(opacity)));
    }
}

/// Walls and other enemies do not stop the first part of it, since the step has allowed for those.
#[cold]
fn slide(body: &mut Gd<CharacterBody2D>, from: Transform2D, motion: Vector2) -> Vector2 {
    let (hit, is_in_space) = (
        KinematicCollision2D::new_gd(),
        PhysicsServer2D::singleton().body_get_space(body.get_rid()).is_valid(),
    );
    let mut meets =
        |from: Transform2D, motion: Vector2| body.test_move_ex(from, motion).collision(&hit).done();
    let is_stranger = |other: Gd<Object>| {
        !traffic::is_driven(other.instance_id())
            && other.is_class("PhysicsBody2D")
            && other.get_class() != "StaticBody2D"
    };
    if !is_in_space || !meets(from, motion) || !hit.get_collider().is_some_and(is_stranger) {
        return motion;
    }
    let (travel, normal) = (hit.get_travel(), hit.get_normal());
    let rest = hit.get_remainder() - normal * hit.get_remainder().dot(normal);
    travel + if meets(from.translated(travel), rest) { hit.get_travel() } else { rest }
}

impl Mover for Mover2D {
    fn shape(&self) -> Shape {
        self.shape.for_enemy(self.is_in_side_view)
    }

    fn silhouette(&self) -> Option<Silhouette> {
        self.silhouette
    }

    fn ground_speed(&self) -> f32 {
        self.ground_speed
    }

    fn momentum(&self) -> BodyMomentum {
        let velocity = match &self.kind {
            Kind::Character(body) => body.get_velocity(),
            Kind::Rigid(body, _) => body.get_linear_velocity(),
            Kind::Plain => Vector2::ZERO,
        };
        BodyMomentum {
            velocity: to_core(velocity),
            basis: Mat3::IDENTITY,
            facing: self.yaw,
            is_on_floor: true,
            trusted_ticks: 0,
        }
    }

    fn resume(&mut self, BodyMomentum { velocity, facing, .. }: BodyMomentum) {
        self.catch_up();
        self.yaw = if yaw_between(self.yaw, facing).abs() < ROUNDING { facing } else { self.yaw };
        let velocity = if velocity.is_finite() { velocity } else { Vec3::ZERO };
        match &mut self.kind {
            Kind::Character(body) => body.set_velocity(to_engine(velocity)),
            Kind::Rigid(body, _) => body.set_linear_velocity(to_engine(velocity)),
            Kind::Plain => {}
        }
        (self.last_origin, self.shown_velocity) = (self.pose().0, flat(velocity));
    }

    fn ground_mask(&self) -> u32 {
        self.mask.max(1)
    }

    fn current_origin(&self) -> Vec3 {
        to_core(self.node.get_global_transform() * self.centre)
    }

    fn put(&mut self, origin: Vec3, yaw: f32, jumps: bool) {
        put(self.node.clone(), origin, yaw, jumps);
    }

    fn collision_mask(&self) -> u32 {
        match &self.kind {
            Kind::Character(body) => body.get_collision_mask(),
            Kind::Rigid(body, _) => body.get_collision_mask(),
            Kind::Plain => 1,
        }
    }

    fn refresh(&mut self, motion: &Motion) {
        (self.mask, self.uses_physics) = (self.collision_mask(), motion.mode == MovementMode::Physics);
        self.is_in_side_view = motion.is_in_side_view;
    }

    fn measure(&mut self) {
        self.catch_up();
        self.pivot = Pivot::of(&self.node);
        // A game may turn its shapes off for a while.
        if let Some(shape) = measure_collider(&self.node) {
            (self.shape, self.centre) = (shape, centre(&self.node));
            self.silhouette = silhouette(Some(self.node.clone()), shape.radius);
        }
    }

    fn mistake(&self, mode: MovementMode) -> Option<&'static str> {
        let is_frozen = matches!(&self.kind, Kind::Rigid(body, None) if body.is_freeze_enabled());
        (is_frozen && !self.glides(mode)).then_some(crate::space::mover::FROZEN)
    }

    fn pose(&self) -> (Vec3, f32) {
        (to_core(self.transform * self.centre).with_y(self.height), self.yaw)
    }

    fn glides(&self, mode: MovementMode) -> bool {
        let Kind::Rigid(body, own) = &self.kind else { return true };
        let freezing = own.unwrap_or_else(|| (body.is_freeze_enabled(), body.get_freeze_mode()));
        mode != MovementMode::Physics || freezing == (true, FreezeMode::KINEMATIC)
    }

    fn carry(&mut self, step: &mut Step) {
        let (origin, yaw) = self.pose();
        self.catch_up();
        step.feet += self.pose().0 - origin;
        step.yaw += self.yaw - yaw;
    }

    fn ride(&mut self, carried: &dyn Fn(Vec3) -> Vec3, _glides: bool) {
        let (last, origin) = (self.pose().0, self.current_origin());
        if origin.distance(last) < origin.distance(carried(last)) {
            put(self.node.clone(), carried(origin), self.yaw, carried(origin).distance(origin) > 1.0);
        }
        self.last_origin = carried(self.last_origin);
    }

    fn read(&mut self, delta: f32) -> (Vec3, f32) {
        self.catch_up();
        let pose = self.pose();
        let speed = flat(pose.0 - std::mem::replace(&mut self.last_origin, pose.0)).length() / delta;
        self.ground_speed = smoothed_speed(self.ground_speed, speed, delta).unwrap_or(self.ground_speed);
        pose
    }

    fn apply(&mut self, step: &Step, glides: bool, delta: f32, rays: &mut dyn Rays) {
        if glides || step.footing == Footing::InAir {
            self.freeze(true);
            if self.is_in_side_view {
                // What a lift adds is no speed of its own.
                self.last_origin = step.feet - at_height(step.velocity * delta, 0.0);
            }
            return self.go_to(step);
        }
        self.turn_only(step, delta, rays);
        if let Kind::Rigid(body, _) = &mut self.kind {
            body.set_linear_velocity(to_engine(at_height(step.velocity, 0.0)));
        }
    }

    fn turn_only(&mut self, step: &Step, _delta: f32, _rays: &mut dyn Rays) {
        self.freeze(step.footing == Footing::InAir);
        let feet = if step.footing == Footing::InAir { step.feet } else { self.pose().0 };
        let (before, velocity) = (self.shown_velocity, Vec2::ZERO);
        // The velocity is that of whoever moves it.
        self.shown_velocity = velocity;
        self.go_to(&Step { feet, velocity, ..*step });
        self.shown_velocity = before;
    }

    fn freeze(&mut self, frozen: bool) {
        let Kind::Rigid(body, own) = &mut self.kind else { return };
        let Some((enabled, mode)) =
            (if frozen { own.is_none().then_some((true, FreezeMode::KINEMATIC)) } else { *own })
        else {
            return;
        };
        *own = frozen.then(|| (body.is_freeze_enabled(), body.get_freeze_mode()));
        body.set_freeze_mode(mode);
        body.set_freeze_enabled(enabled);
    }

    /// There is no floor to sink into, so it fades instead.
    fn lie(
        &mut self,
        step: Option<&Step>,
        _: bool,
        _: CorpseRemoval,
        progress: f32,
        delta: f32,
        rays: &mut dyn Rays,
    ) {
        let node = &self.node;
        let opacity =
            self.remains.get_or_insert_with(|| (Untouchable::start(node), node.get_modulate().a).into()).1;
        (progress > 0.0).then(|| self.set_opacity(opacity * (1.0 - progress)));
        step.into_iter().for_each(|step| self.apply(step, true, delta, rays));
    }

    fn restore(&mut self) {
        self.freeze(false);
        if let Some((untouchable, opacity)) = self.remains.take().map(|remains| *remains) {
            untouchable.end();
            self.set_opacity(opacity);
        }
        match &mut self.kind {
            Kind::Character(body) => body.set_velocity(Vector2::ZERO),
            Kind::Rigid(body, _) => body.set_linear_velocity(Vector2::ZERO),
            Kind::Plain => {}
        }
        (self.ground_speed, self.last_origin, self.shown_velocity, self.height) =
            (0.0, Vec3::NAN, Vec2::ZERO, 0.0);
    }
}
