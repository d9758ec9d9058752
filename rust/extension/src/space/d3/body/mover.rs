//! Carries out a step on whichever kind of body the user chose.

use super::bank::Bank;
use super::character::Slider;
use super::crouch::Crouch;
use super::fade::Fade;
use super::ground::Ground;
use super::hurtboxes::Untouchable;
use super::pose::put;
use super::shape::{measure, measure_collider};
use super::squeeze::{Squeeze, keep_on_its_side};
use super::support::Support;
use super::teleport::teleport;
use super::{bank, clamber, rigid};
use crate::space::d3::convert::{to_core, to_engine};
use crate::space::d3::hierarchy::collider_of;
use crate::space::d3::transforms::to_facing;
use crate::space::mover::{BodyMomentum, FROZEN, Mover, smoothed_speed};
use crate::space::rays::Rays;
use clamber::Clamber;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::math::{at_height, flat, yaw_between, yaw_of};
use enemy_ai_core::config::{CorpseRemoval, Motion, MovementMode};
use enemy_ai_core::locomotion::{Footing, Step};
use enemy_ai_core::world::nav::plan::Silhouette;
use glam::{Mat3, Vec2, Vec3};
use godot::builtin::math::ApproxEq;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::physics_server_3d::BodyAxis;
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{CharacterBody3D, CollisionObject3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

/// In metres a second squared.
const USUAL_GRAVITY: f32 = 9.8;
/// How fast a gliding body rises or drops to the ground, beyond what its slope asks for.
const SETTLING_SPEED: f32 = 6.0;
/// Ground that moves further in a tick, in metres, leaves a physics body behind.
const LONGEST_RIDE: f32 = 1.0;
/// A turn of the ground is measured over this many metres, so that rounding does not add up to one.
const TURN_LEVER: f32 = 1000.0;
/// Two directions that differ by less than this are the same one.
const ROUNDING: f32 = 1e-3;

enum Kind {
    Character(Gd<CharacterBody3D>),
    /// With its own freeze settings, while ours replace them.
    Rigid(Gd<RigidBody3D>, Option<(bool, FreezeMode)>),
    Plain,
}

struct Remains {
    untouchable: Untouchable,
    is_sinking: bool,
    sunk: f32,
    fade: Option<Fade>,
}

pub struct Mover3D {
    node: Gd<Node3D>,
    shape: Shape,
    ground_speed: f32,
    kind: Kind,
    transform: Transform3D,
    measured_scale: f32,
    yaw: f32,
    uses_model_front: bool,
    last_origin: Vec3,
    ground: Ground,
    ground_mask: u32,
    support: Support,
    /// The navmesh under it has moved in this tick.
    rides: bool,
    shown_velocity: Vec2,
    slider: Slider,
    fall: rigid::Fall,
    /// The highest step that the navmesh may lead over.
    step_height: f32,
    clamber: Clamber,
    squeeze: Squeeze,
    remains: Option<Box<Remains>>,
    crouch: Option<Box<Crouch>>,
    bank: Option<Box<Bank>>,
}

impl Mover3D {
    pub fn new(node: Gd<Node3D>) -> Self {
        let kind = match_class! { node.clone(),
            character @ CharacterBody3D => Kind::Character(character),
            mut rigid @ RigidBody3D => {
                rigid.set_axis_lock(BodyAxis::ANGULAR_X, true);
                rigid.set_axis_lock(BodyAxis::ANGULAR_Z, true);
                Kind::Rigid(rigid, None)
            },
            _ => Kind::Plain,
        };
        let mut mover = Self {
            shape: measure(&node),
            node,
            ground_speed: 0.0,
            kind,
            transform: Transform3D::IDENTITY,
            measured_scale: 1.0,
            yaw: 0.0,
            uses_model_front: false,
            last_origin: Vec3::NAN,
            ground: Ground::UNKNOWN,
            ground_mask: 1,
            support: Support::default(),
            rides: false,
            shown_velocity: Vec2::ZERO,
            slider: Slider::default(),
            fall: rigid::Fall::default(),
            step_height: 0.0,
            clamber: Clamber::default(),
            squeeze: Squeeze::default(),
            remains: None,
            crouch: None,
            bank: None,
        };
        mover.refresh(&Motion::default());
        mover
    }

    fn collider(&self) -> Option<Gd<CollisionObject3D>> {
        collider_of(&self.node)
    }

    /// A disabled body has left the physics space, where no motion can be tested.
    fn is_in_space(&self) -> bool {
        let has_space = |body: Gd<CollisionObject3D>| {
            PhysicsServer3D::singleton().body_get_space(body.get_rid()).is_valid()
        };
        self.node.is_inside_tree()
            && (self.node.can_process()
                || matches!(self.kind, Kind::Plain)
                || self.collider().is_some_and(has_space))
    }

    fn fly(&mut self, step: &Step, delta: f32) {
        self.freeze(true);
        let before = self.transform;
        self.turn(step.yaw);
        self.transform.origin = to_engine(step.feet + Vec3::Y * self.shape.origin_height);
        self.transform.basis =
            self.bank.get_or_insert_default().lean(self.transform.basis, step.velocity, delta);
        if self.transform.approx_eq(&before) && self.shown_velocity == Vec2::ZERO {
            return self.transform = before;
        }
        self.shown_velocity = step.velocity;
        if let Kind::Character(body) = &mut self.kind {
            body.set_velocity((self.transform.origin - before.origin) / delta);
        }
        self.node.set_global_transform(self.transform);
    }

    /// For one that has stopped flying.
    #[inline]
    fn level_off(&mut self) {
        if self.bank.take().is_some() {
            self.transform.basis = bank::upright(self.transform.basis, 0.0);
            self.node.set_global_transform(self.transform);
        }
    }

    fn clamber(&mut self, step: &Step, delta: f32) -> Option<Vector3> {
        let wanted =
            if step.may_climb { to_engine(at_height(step.velocity * delta, 0.0)) } else { Vector3::ZERO };
        let (node, shape, height) = (&self.node, self.shape, self.step_height);
        let find_way = |ahead, extra: f32| {
            clamber::find_way_over(
                &mut node.clone().try_cast().ok()?,
                ahead,
                shape.half_width(),
                height + extra,
            )
        };
        self.clamber.update(self.transform.origin, wanted, delta, find_way)
    }

    /// Turns about the world's vertical, which keeps the body's scale.
    fn turn(&mut self, yaw: f32) {
        let (sin, cos) = (yaw - std::mem::replace(&mut self.yaw, yaw)).sin_cos();
        let [x, y, z] = self.transform.basis.rows;
        self.transform.basis.rows = [x * cos + z * sin, y, z * cos - x * sin];
    }

    #[inline]
    fn place(&mut self, step: &Step, delta: f32, rays: &mut dyn Rays) {
        let feet_height = self.transform.origin.y - self.shape.origin_height;
        let rise = if step.footing == Footing::InAir {
            self.ground = Ground::UNKNOWN;
            step.feet.y - feet_height
        } else {
            let most = (step.velocity.length() + SETTLING_SPEED) * delta;
            (self.ground.height(step, feet_height, self.ground_mask, rays) - feet_height).clamp(-most, most)
        };
        if step.velocity != Vec2::ZERO || rise.abs() > 1e-3 || step.yaw != self.yaw {
            self.transform.origin = Vector3::new(step.feet.x, self.transform.origin.y + rise, step.feet.z);
            if step.yaw != self.yaw {
                self.turn(step.yaw);
            }
            self.node.set_global_transform(self.transform);
        }
        // Scripts read a character's velocity, to animate it for instance.
        let stopped = step.velocity == Vec2::ZERO && self.shown_velocity != Vec2::ZERO;
        if let Kind::Character(body) = &mut self.kind
            && (stopped || step.velocity.distance_squared(self.shown_velocity) > 0.04)
            && body.is_instance_valid()
        {
            self.shown_velocity = step.velocity;
            body.set_velocity(to_engine(at_height(step.velocity, 0.0)));
        }
        self.slider = Slider::default();
    }
}

impl Mover for Mover3D {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn silhouette(&self) -> Option<Silhouette> {
        None
    }

    fn ground_speed(&self) -> f32 {
        self.ground_speed
    }

    fn momentum(&self) -> BodyMomentum {
        let velocity = match &self.kind {
            Kind::Character(body) => to_core(body.get_velocity()),
            Kind::Rigid(body, _) => to_core(body.get_linear_velocity()),
            Kind::Plain => Vec3::ZERO,
        };
        BodyMomentum {
            velocity,
            basis: Mat3::from_cols_array_2d(&self.transform.basis.rows.map(|row| row.to_array())),
            facing: self.yaw,
            is_on_floor: matches!(&self.kind, Kind::Character(body) if body.is_on_floor()),
            trusted_ticks: self.slider.trusted_ticks,
        }
    }

    fn resume(&mut self, BodyMomentum { velocity, basis, facing, is_on_floor, trusted_ticks }: BodyMomentum) {
        let basis = Basis { rows: basis.to_cols_array_2d().map(Vector3::from_array) };
        self.transform = self.node.get_global_transform();
        self.yaw = to_facing(self.transform.basis, self.uses_model_front);
        let is_same = |row: usize| basis.rows[row].distance_to(self.transform.basis.rows[row]) < ROUNDING;
        if (0..3).all(is_same) && yaw_between(self.yaw, facing).abs() < ROUNDING {
            (self.transform.basis, self.yaw) = (basis, facing);
        }
        if is_on_floor
            && self.is_in_space()
            && let Kind::Character(body) = &mut self.kind
        {
            body.apply_floor_snap();
        }
        self.node.set_global_transform(self.transform);
        (self.last_origin, self.ground) = (to_core(self.transform.origin), Ground::UNKNOWN);
        (self.slider, self.clamber) = (Slider { trusted_ticks }, Clamber::default());
        let velocity = if velocity.is_finite() { velocity } else { Vec3::ZERO };
        match &mut self.kind {
            Kind::Character(body) => body.set_velocity(to_engine(velocity)),
            Kind::Rigid(body, _) => body.set_linear_velocity(to_engine(velocity)),
            Kind::Plain => {}
        }
        self.shown_velocity = flat(velocity);
    }

    fn ground_mask(&self) -> u32 {
        self.ground_mask
    }

    fn lacks_ground(&self) -> bool {
        self.support.is_missing
    }

    fn set_step_height(&mut self, height: f32) {
        self.step_height = height;
    }

    fn current_origin(&self) -> Vec3 {
        to_core(self.node.get_global_position())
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

    fn refresh(&mut self, _: &Motion) {
        self.ground_mask = self.collision_mask().max(1);
        let scale = self.transform.basis.col_b().length();
        if (scale - std::mem::replace(&mut self.measured_scale, scale)).abs() > 1e-3 {
            self.shape = measure(&self.node);
        }
    }

    fn use_model_front(&mut self, enabled: bool) {
        if std::mem::replace(&mut self.uses_model_front, enabled) != enabled {
            self.yaw = to_facing(self.transform.basis, enabled);
        }
    }

    fn measure(&mut self) {
        self.shape = measure_collider(&self.node).filter(|_| self.crouch.is_none()).unwrap_or(self.shape);
    }

    fn is_crouching(&self) -> bool {
        self.crouch.is_some()
    }

    fn crouch(&mut self, crouches: bool) {
        if crouches && self.crouch.is_none() {
            self.crouch =
                Some(Box::new(Crouch::start(&self.node, -self.shape.origin_height / self.measured_scale)));
        }
        self.crouch.take_if(|_| !crouches).into_iter().for_each(|crouch| crouch.end());
    }

    fn mistake(&self, mode: MovementMode) -> Option<&'static str> {
        match &self.kind {
            _ if self.glides(mode) => None,
            Kind::Character(body) if body.get_motion_mode() == MotionMode::FLOATING => Some(
                "it does not follow the ground, because its body's motion_mode is Floating. Set that to Grounded.",
            ),
            Kind::Rigid(body, None) if body.is_freeze_enabled() => Some(FROZEN),
            _ => None,
        }
    }

    fn pose(&self) -> (Vec3, f32) {
        (to_core(self.transform.origin), self.yaw)
    }

    fn glides(&self, mode: MovementMode) -> bool {
        match &self.kind {
            Kind::Plain => true,
            _ if mode != MovementMode::Physics => true,
            // Its owner means it to be moved by code.
            Kind::Rigid(body, own) => {
                own.unwrap_or_else(|| (body.is_freeze_enabled(), body.get_freeze_mode()))
                    == (true, FreezeMode::KINEMATIC)
            }
            Kind::Character(_) => false,
        }
    }

    fn carry(&mut self, step: &mut Step) {
        let (origin, yaw) = self.pose();
        self.transform = self.node.get_global_transform();
        self.yaw = to_facing(self.transform.basis, self.uses_model_front);
        step.feet += to_core(self.transform.origin) - origin;
        step.yaw += self.yaw - yaw;
    }

    fn ride(&mut self, carried: &dyn Fn(Vec3) -> Vec3, glides: bool) {
        let (last, mut now) = (to_core(self.transform.origin), self.node.get_global_transform());
        let (origin, expected) = (to_core(now.origin), carried(last));
        let has_jumped = expected.distance(last) > LONGEST_RIDE;
        if (glides || has_jumped) && origin.distance(last) < origin.distance(expected) {
            let turn = yaw_of(flat(carried(origin + Vec3::NEG_Z * TURN_LEVER) - carried(origin)));
            (now.origin, now.basis) = (to_engine(carried(origin)), now.basis.rotated(Vector3::UP, turn));
            self.node.set_global_transform(now);
            if has_jumped && self.node.is_instance_valid() {
                self.node.reset_physics_interpolation();
                self.node.clone().try_cast().into_iter().for_each(teleport);
            }
        }
        self.ground.carry(carried);
        self.rides = true;
    }

    fn hover(&mut self, rays: &mut dyn Rays) -> bool {
        let feet = self.shape.feet(to_core(self.transform.origin));
        if let Some(ground) = self.support.update(feet, self.ground_mask, rays) {
            self.transform.origin.y += (ground.y - feet.y).max(0.0);
            self.node.set_global_transform(self.transform);
        }
        self.support.is_missing
    }

    fn read(&mut self, delta: f32) -> (Vec3, f32) {
        let transform = self.node.get_global_transform();
        if transform.basis != self.transform.basis {
            self.yaw = to_facing(transform.basis, self.uses_model_front);
        }
        self.transform = transform;
        let origin = to_core(transform.origin);
        let speed = flat(origin - std::mem::replace(&mut self.last_origin, origin)).length() / delta;
        if smoothed_speed(self.ground_speed, speed, delta).is_some() {
            let is_carried = std::mem::take(&mut self.rides) || self.support.velocity != Vector3::ZERO;
            let speed = if is_carried { self.shown_velocity.length() } else { speed };
            self.ground_speed = smoothed_speed(self.ground_speed, speed, delta).unwrap_or(self.ground_speed);
        } else {
            (self.ground, self.slider, self.clamber) =
                (Ground::UNKNOWN, Slider::default(), Clamber::default());
        }
        (origin, self.yaw)
    }

    fn apply(&mut self, step: &Step, glides: bool, delta: f32, rays: &mut dyn Rays) {
        if step.footing == Footing::Flying {
            return self.fly(step, delta);
        }
        self.level_off();
        if !glides && !self.is_in_space() {
            return;
        }
        let placed = glides
            || step.footing == Footing::InAir
            || self.squeeze.update(step, &self.shape, self.ground_mask, delta, rays);
        let clambering = if placed { None } else { self.clamber(step, delta) };
        self.freeze(placed || clambering.is_some());
        if placed {
            (self.support.velocity, self.support.is_mobile) = (Vector3::ZERO, false);
            return self.place(step, delta, rays);
        }
        self.support.update(self.shape.feet(to_core(self.transform.origin)), self.ground_mask, rays);
        if self.support.is_mobile {
            self.slider = Slider::default();
        }
        if let Some(stride) = clambering {
            self.transform.origin += stride;
            self.turn(step.yaw);
            self.slider = Slider::default();
            return self.node.set_global_transform(self.transform);
        }
        let spins = |body: &Gd<RigidBody3D>| {
            !body.is_lock_rotation_enabled() && !body.get_axis_lock(BodyAxis::ANGULAR_Y)
        };
        if step.yaw != self.yaw && !matches!(&self.kind, Kind::Rigid(body, _) if spins(body)) {
            self.turn(step.yaw);
            self.node.set_global_transform(self.transform);
        }
        match &mut self.kind {
            Kind::Character(body) => {
                self.slider.apply(body, self.transform.origin, step, self.shape.half_width(), delta)
            }
            Kind::Rigid(body, _) => rigid::drive(
                body,
                &mut self.fall,
                [to_engine(at_height(step.velocity, 0.0)), self.support.velocity],
                yaw_between(self.yaw, step.yaw),
                delta,
            ),
            Kind::Plain => {}
        }
        if self.shape.overhang > 0.0 {
            keep_on_its_side(&mut self.node, self.transform.origin, &self.shape, self.ground_mask, rays);
        }
        (self.ground, self.shown_velocity) = (Ground::UNKNOWN, step.velocity);
    }

    fn turn_only(&mut self, step: &Step, delta: f32, rays: &mut dyn Rays) {
        if step.footing == Footing::InAir {
            return self.apply(step, false, delta, rays);
        }
        self.freeze(false);
        if step.yaw != self.yaw {
            self.turn(step.yaw);
            self.node.set_global_transform(self.transform);
        }
    }

    fn freeze(&mut self, frozen: bool) {
        let Kind::Rigid(body, own) = &mut self.kind else { return };
        let (enabled, mode) = match (frozen, *own) {
            (true, None) => (true, FreezeMode::KINEMATIC),
            (false, Some(own)) => own,
            _ => return,
        };
        *own = frozen.then(|| (body.is_freeze_enabled(), body.get_freeze_mode()));
        // With the locks on, Jolt turns the tilt of a flier into a drift.
        [BodyAxis::ANGULAR_X, BodyAxis::ANGULAR_Z]
            .into_iter()
            .for_each(|axis| body.set_axis_lock(axis, !frozen));
        body.set_freeze_mode(mode);
        body.set_freeze_enabled(enabled);
    }

    fn lie(
        &mut self,
        step: Option<&Step>,
        glides: bool,
        removal: CorpseRemoval,
        progress: f32,
        delta: f32,
        rays: &mut dyn Rays,
    ) {
        let is_fresh = self.remains.is_none();
        let mut remains = self.remains.take().unwrap_or_else(|| {
            Box::new(Remains {
                untouchable: Untouchable::start(&self.node),
                is_sinking: false,
                sunk: 0.0,
                fade: None,
            })
        });
        remains.is_sinking = progress > 0.0 && removal == CorpseRemoval::Sink;
        if remains.is_sinking && step.is_some() {
            self.freeze(true);
            self.transform.origin.y -=
                (progress - std::mem::replace(&mut remains.sunk, progress)) * self.shape.height;
            self.node.set_global_transform(self.transform);
        } else {
            if progress > 0.0 && removal == CorpseRemoval::Fade {
                remains.fade.get_or_insert_with(|| Fade::start(&self.node)).show(progress);
            }
            match (step, &mut self.kind) {
                // It loses only the speed of its own legs, and physics has it from then on.
                (Some(step), Kind::Rigid(body, None)) if !glides && step.footing != Footing::InAir => {
                    if is_fresh {
                        let velocity =
                            body.get_linear_velocity() - to_engine(at_height(self.shown_velocity, 0.0));
                        body.set_linear_velocity(velocity);
                        body.set_angular_velocity(Vector3::ZERO);
                    }
                    if body.is_using_custom_integrator() {
                        let velocity = self.fall.add_gravity(body, delta);
                        body.set_linear_velocity(velocity);
                    }
                }
                (Some(step), _) => self.apply(step, glides, delta, rays),
                (None, _) => {}
            }
        }
        self.remains = Some(remains);
    }

    fn is_sinking(&self) -> bool {
        self.remains.as_ref().is_some_and(|remains| remains.is_sinking)
    }

    fn throw(&mut self, push: Vec3) {
        // One that is pooled or disabled is in no space.
        if let Kind::Rigid(body, None) = &mut self.kind
            && PhysicsServer3D::singleton().body_get_space(body.get_rid()).is_valid()
        {
            // Physics tells a body its gravity only after its first step.
            let gravity = Some(body.get_gravity().length()).filter(|it| *it > 0.0).unwrap_or(USUAL_GRAVITY);
            let speed = (2.0 * gravity * flat(push).length()).sqrt();
            let impulse = at_height(flat(push).normalize_or_zero() * speed * body.get_mass(), 0.0);
            body.apply_central_impulse(to_engine(impulse));
        }
    }

    fn restore(&mut self) {
        self.freeze(false);
        self.crouch(false);
        if let Some(remains) = self.remains.take() {
            remains.untouchable.end();
            if let Some(fade) = remains.fade {
                fade.undo();
            }
        }
        match &mut self.kind {
            Kind::Character(body) => body.set_velocity(Vector3::ZERO),
            Kind::Rigid(body, _) => {
                body.set_linear_velocity(Vector3::ZERO);
                body.set_angular_velocity(Vector3::ZERO);
            }
            Kind::Plain => {}
        }
        (self.ground_speed, self.last_origin, self.shown_velocity) = (0.0, Vec3::NAN, Vec2::ZERO);
        (self.support, self.squeeze) = Default::default();
    }
}
