//! The size and the place of a body.

use crate::base::ids::ActorId;
use crate::base::math::{at_height, flat_distance, forward_of};
use glam::{Vec2, Vec3};

/// A body as an upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub radius: f32,
    /// Half of its narrow side, which for a gate or a car is far less than its radius.
    pub inner_radius: f32,
    /// How much further it reaches ahead and behind than to its sides, as a wolf does.
    pub overhang: f32,
    pub height: f32,
    /// How far the origin is above the feet.
    pub origin_height: f32,
    /// Of the box round it, on the screen of a 2D game.
    pub half_size: Vec2,
    /// It is an enemy's in a side view, and meets others as that box.
    pub is_side_on: bool,
}

impl Default for Shape {
    fn default() -> Self {
        Self::round(0.4, 1.8)
    }
}

impl Shape {
    pub fn round(radius: f32, height: f32) -> Self {
        let half_size = Vec2::splat(radius);
        Self {
            radius,
            inner_radius: radius,
            overhang: 0.0,
            height,
            origin_height: 0.0,
            half_size,
            is_side_on: false,
        }
    }

    /// For a body of a 2D game.
    pub fn on_screen(half_size: Vec2) -> Self {
        Self {
            radius: half_size.max_element(),
            inner_radius: half_size.min_element(),
            half_size,
            ..Self::default()
        }
    }

    /// As an enemy has it. In a side view its width is all that it needs on a floor.
    #[inline]
    pub fn for_enemy(self, is_in_side_view: bool) -> Self {
        if is_in_side_view { Self { radius: self.half_size.x, is_side_on: true, ..self } } else { self }
    }

    /// That of a ball which is free wherever the body can be.
    pub(crate) fn free_radius(&self) -> f32 {
        if self.is_side_on { self.inner_radius } else { self.radius }
    }

    #[inline]
    pub fn scaled(self, size: f32) -> Self {
        Self {
            radius: self.radius * size,
            inner_radius: self.inner_radius * size,
            overhang: self.overhang * size,
            height: self.height * size,
            origin_height: self.origin_height * size,
            half_size: self.half_size * size,
            is_side_on: self.is_side_on,
        }
    }

    /// What a gap that it walks through has to allow for.
    #[inline]
    pub fn half_width(&self) -> f32 {
        self.radius - self.overhang
    }

    /// The point at a fraction of the way from the feet to the top of the head.
    #[inline]
    pub fn point(&self, origin: Vec3, fraction: f32) -> Vec3 {
        origin + Vec3::Y * (self.height * fraction - self.origin_height)
    }

    #[inline]
    pub fn feet(&self, origin: Vec3) -> Vec3 {
        origin - Vec3::Y * self.origin_height
    }

    #[inline]
    pub fn eyes(&self, origin: Vec3) -> Vec3 {
        self.point(origin, 0.85)
    }

    #[inline]
    pub fn chest(&self, origin: Vec3) -> Vec3 {
        self.point(origin, 0.65)
    }
}

/// What is known of an enemy's body in this tick.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub id: ActorId,
    pub origin: Vec3,
    /// Radians.
    pub yaw: f32,
    pub shape: Shape,
    /// The navigation layers that it may walk on.
    pub layers: u32,
    /// True if the body will be put exactly where a step says, false if physics moves it.
    pub glides: bool,
    /// The game moves it, at whatever speed it likes.
    pub is_game_driven: bool,
    pub has_hitbox: bool,
    /// From 0 to 1.
    pub health: f32,
}

impl Body {
    /// Of a person's size, on the first navigation layer, and put wherever its steps say.
    pub fn gliding(id: ActorId, origin: Vec3) -> Self {
        Self {
            id,
            origin,
            yaw: 0.0,
            shape: Shape::default(),
            layers: 1,
            glides: true,
            is_game_driven: false,
            has_hitbox: false,
            health: 1.0,
        }
    }

    #[inline]
    pub fn feet(&self) -> Vec3 {
        self.shape.feet(self.origin)
    }

    /// Whether someone at this point stands on its head. Turning to face them would only turn them too.
    #[inline]
    pub(crate) fn is_under(&self, point: Vec3) -> bool {
        if self.shape.is_side_on {
            return (point.x - self.origin.x).abs() < self.shape.radius;
        }
        point.y > self.eyes().y && flat_distance(point, self.origin) < self.shape.radius * 2.0
    }

    /// A long body has them in its head, unless it glides, since only a navmesh then keeps that out of a wall.
    #[inline]
    pub fn eyes(&self) -> Vec3 {
        let eyes = self.shape.eyes(self.origin);
        if self.shape.overhang == 0.0 || self.glides {
            return eyes;
        }
        eyes + at_height(forward_of(self.yaw) * self.shape.overhang, 0.0)
    }
}
