//! Solid things that agents have met on the navmesh. All agents go round them for as long as they are there.

use super::hit_outline::convex_outline;
use crate::space::placed::{Placing, fresh_id};
use crate::space::rays::{RayHit, Rays};
use enemy_ai_core::base::math::{at_height, flat};
use enemy_ai_core::world::nav::obstacles::{Obstacle, ObstacleId, ObstacleKind, Outline};
use glam::{Vec2, Vec3};
use godot::classes::PhysicsServer3D;
use godot::obj::Singleton;
use std::collections::VecDeque;

/// Beyond this many, the one that was checked longest ago is forgotten.
const MOST_SOLIDS: usize = 2048;
/// Each is looked for again within this many ticks.
const CHECK_TICKS: usize = 30;
/// A hit this near to a known solid is that one, in metres.
const SAME_PLACE: f32 = 0.1;
/// A face is followed in this many steps to each side, of this many metres.
const FACE_STEPS: u32 = 16;
const FACE_STEP: f32 = 0.25;
/// It may bend by this many metres from its plane, and is taken to reach this far down and up from the hit.
const FACE_DEPTH: f32 = 0.3;
const FACE_HEIGHTS: [f32; 2] = [-0.5, 1.0];
/// The next block of a wall is looked for this far past the end of one, and this far before and behind its face. In
/// metres.
const NEXT_BLOCK_INSET: f32 = 0.3;
const NEXT_BLOCK_DEPTH: f32 = 1.0;
/// Further than any solid is long, in metres.
const FAR_ASIDE: f32 = 1000.0;

struct Solid {
    id: ObstacleId,
    obstacle: Obstacle,
    /// A ray that meets it, and where.
    ray: [Vec3; 2],
    hit: RayHit,
}

#[derive(Default)]
pub(super) struct Solids {
    known: VecDeque<Solid>,
    /// The checks that are owed, times [`CHECK_TICKS`].
    checks_due: usize,
}

impl Solids {
    /// If it is new, returns the rays that would meet a wall that goes on to either side of it.
    pub fn learn(&mut self, ray: [Vec3; 2], hit: RayHit, rays: &mut dyn Rays) -> Option<[[Vec3; 2]; 2]> {
        let is_known = |solid: &Solid| {
            solid.hit.body == hit.body
                && solid.obstacle.outline.distance(flat(hit.point)) <= SAME_PLACE
                && (solid.hit.point.y - hit.point.y).abs() < FACE_HEIGHTS[1]
        };
        if self.known.iter().any(is_known) {
            return None;
        }
        let layers = PhysicsServer3D::singleton().body_get_collision_layer(hit.body);
        let outline = convex_outline(&hit).or_else(|| face_outline(&hit, layers, rays))?;
        let (normal, at) = (flat(hit.normal).normalize_or_zero(), flat(hit.point));
        let beside = [normal.perp(), -normal.perp()].map(|along| {
            let end = (outline.nearest(at + along * FAR_ASIDE).0 - at).dot(along)
                + outline.radius()
                + NEXT_BLOCK_INSET;
            [1.0, -1.0].map(|side| hit.point + at_height(along * end + normal * side * NEXT_BLOCK_DEPTH, 0.0))
        });
        self.known.drain(..usize::from(self.known.len() == MOST_SOLIDS));
        let obstacle = Obstacle { outline, kind: ObstacleKind::Solid(layers) };
        self.known.push_back(Solid { id: fresh_id(), obstacle, ray, hit });
        Some(beside).filter(|_| normal != Vec2::ZERO)
    }

    pub fn carry(&mut self, carried: impl Fn(Vec3) -> Vec3, placed: impl Fn(ObstacleId) -> Option<Obstacle>) {
        for solid in &mut self.known {
            let point = carried(solid.hit.point);
            if point != solid.hit.point {
                (solid.ray, solid.hit.point) = (solid.ray.map(&carried), point);
                solid.obstacle = placed(solid.id).unwrap_or_else(|| solid.obstacle.clone());
            }
        }
    }

    /// Call once a tick. Forgets those that have gone, and follows those that have been nudged.
    pub fn check(&mut self, rays: &mut dyn Rays) {
        self.checks_due += self.known.len();
        while self.checks_due >= CHECK_TICKS
            && let Some(mut solid) = self.known.pop_front()
        {
            self.checks_due -= CHECK_TICKS;
            let ObstacleKind::Solid(layers) = solid.obstacle.kind else { continue };
            let Some(hit) = rays.hit(solid.ray, layers).filter(|hit| hit.body == solid.hit.body) else {
                continue;
            };
            match convex_outline(&hit) {
                Some(outline) => solid.obstacle.outline = outline,
                None if hit.point.distance(solid.hit.point) > SAME_PLACE => continue,
                None => {}
            }
            self.known.push_back(solid);
        }
    }

    pub fn place(&self, placing: &mut Placing) {
        self.known.iter().for_each(|solid| placing.want(solid.id, &solid.obstacle));
    }
}

/// The face that was hit, as far as rays can follow it to either side.
fn face_outline(hit: &RayHit, layers: u32, rays: &mut dyn Rays) -> Option<Outline> {
    let normal = flat(hit.normal).try_normalize()?;
    let (out, along) = (at_height(normal, 0.0) * FACE_DEPTH, at_height(normal.perp(), 0.0) * FACE_STEP);
    let mut points = Vec::new();
    for along in [along, -along] {
        let meets = |step: u32| {
            let at = hit.point + along * step as f32;
            rays.hit([at + out, at - out], layers).filter(|next| next.body == hit.body).map(|next| next.point)
        };
        let end = (1..=FACE_STEPS).map_while(meets).last().unwrap_or(hit.point) + along * 0.5;
        points.extend(FACE_HEIGHTS.map(|rise| end + Vec3::Y * rise));
    }
    points.push(hit.point);
    Outline::around(&points, 0.0)
}
