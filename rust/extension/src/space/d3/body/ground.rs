//! The real ground under a gliding body. A navmesh floats above it and cuts across its bends.

use crate::space::rays::Rays;
use enemy_ai_core::base::math::{at_height, flat};
use enemy_ai_core::locomotion::{Footing, Step};
use glam::{Vec2, Vec3};

/// How far a body goes between two rays, on level and on other ground.
const LEVEL_STRIDE: f32 = 1.5;
const UNEVEN_STRIDE: f32 = 0.2;
const REACH_UP: f32 = 0.6;
const REACH_DOWN: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Ground {
    /// Where the last ray landed. Until the next one, the ground is taken for a plane.
    point: Vec3,
    slope: Vec2,
    found: bool,
    /// How far the navmesh floated above that point.
    lift: f32,
    stride: f32,
}

impl Ground {
    pub const UNKNOWN: Self =
        Self { point: Vec3::MAX, slope: Vec2::ZERO, found: false, lift: f32::NAN, stride: 0.0 };

    pub fn carry(&mut self, carried: impl Fn(Vec3) -> Vec3) {
        if self.point != Self::UNKNOWN.point {
            self.point = carried(self.point);
        }
    }

    /// The height for the feet at the end of a step that starts at `feet_height`.
    #[inline]
    pub fn height(&mut self, step: &Step, feet_height: f32, mask: u32, rays: &mut dyn Rays) -> f32 {
        // One that stops must not be left on a ledge that it has walked off since its last ray.
        let walks_level = step.footing == Footing::Level && step.velocity != Vec2::ZERO;
        let stride = if walks_level { self.stride } else { UNEVEN_STRIDE };
        let mesh_has_stepped =
            step.footing == Footing::Level && (step.feet.y - self.lift - self.point.y).abs() > 0.1;
        if flat(step.feet - self.point).length_squared() > stride * stride || mesh_has_stepped {
            self.probe(step, feet_height, mask, rays);
        }
        match step.footing {
            _ if self.found => self.point.y + self.slope.dot(flat(step.feet - self.point)),
            Footing::Unknown => feet_height,
            _ => step.feet.y - self.lift,
        }
    }

    fn probe(&mut self, step: &Step, feet_height: f32, mask: u32, rays: &mut dyn Rays) {
        let (at, mesh_height) = (flat(step.feet), step.feet.y);
        let top = feet_height.clamp(mesh_height, mesh_height + 1.0) + REACH_UP;
        let hit = rays.ground(at_height(at, top), at_height(at, mesh_height - REACH_DOWN), mask);
        self.found = hit.is_some();
        let Some((point, normal)) = hit else {
            self.lift =
                if self.lift.is_nan() { (mesh_height - feet_height).clamp(0.0, 0.5) } else { self.lift };
            (self.point, self.stride) = (step.feet - Vec3::Y * self.lift, LEVEL_STRIDE);
            return;
        };
        let level = normal.y > 0.9999 && (point.y - self.point.y).abs() < 0.01;
        self.stride = if level { LEVEL_STRIDE } else { UNEVEN_STRIDE };
        self.slope = if normal.y > 0.5 { -flat(normal) / normal.y } else { Vec2::ZERO };
        (self.point, self.lift) = (point, mesh_height - point.y);
    }
}
