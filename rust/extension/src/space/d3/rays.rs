//! Physics queries that see through agents and their targets.

use super::convert::{floor_between, point_on, to_engine, to_normal};
use super::overlaps::Overlaps;
use super::probes;
use crate::space::rays::{RayHit, Rays};
use crate::support::convert::lookup;
use enemy_ai_core::base::math::Bounds;
use glam::Vec3;
use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// Sight rays in a tick: this many, and one more for every so many agents.
const BASE_BUDGET: usize = 32;
const AGENTS_PER_RAY: usize = 24;

/// Anything steeper than about 55 degrees is no ground to walk up.
const WALL_COSINE: f32 = 0.57;
/// Fliers that keep changing their size must not fill the memory.
const MOST_PROBES: usize = 1024;

/// A ray for walls goes on from so many metres inside a character, so many times at the most.
const STEP_INSIDE: f32 = 0.01;
const MOST_CHARACTERS_PASSED: usize = 32;

pub struct Rays3D {
    space: Rid,
    /// Only valid inside the physics tick, when physics has a thread of its own.
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    query: Gd<PhysicsRayQueryParameters3D>,
    /// The mask that it has, and whether it hits from inside. A call into the engine costs a tenth of a ray.
    query_filter: Option<(u32, bool)>,
    /// Each body with the number of reasons to see through it.
    see_through: FxHashMap<Rid, u32>,
    /// The query's own list is rewritten only when a ray shows that it matters, so a game whose
    /// enemies are on a layer that blocks no sight never pays for it.
    excludes_some: bool,
    /// For fliers: a query for each cube or ball, size and mask that has been asked about.
    probes: FxHashMap<(bool, u32, u32), Gd<PhysicsShapeQueryParameters3D>>,
    keys: [Variant; 5],
    budget: usize,
    cast_this_tick: usize,
    overlaps: Overlaps,
}

impl Rays3D {
    pub fn new(space: Rid) -> Self {
        Self {
            space,
            state: None,
            query: PhysicsRayQueryParameters3D::new_gd(),
            query_filter: None,
            see_through: FxHashMap::default(),
            excludes_some: false,
            probes: FxHashMap::default(),
            keys: ["rid", "position", "normal", "shape", "collider_id"].map(|key| key.to_variant()),
            budget: 0,
            cast_this_tick: 0,
            overlaps: Overlaps::default(),
        }
    }

    fn clear_exclusions(&mut self) {
        if std::mem::take(&mut self.excludes_some) {
            self.query.set_exclude(&Array::new());
            self.probes.values_mut().for_each(|probe| probe.set_exclude(&Array::new()));
        }
    }

    #[inline]
    fn cast(&mut self, from: Vec3, to: Vec3, mask: u32, from_inside: bool) -> Option<VarDictionary> {
        self.cast_once(from, to, mask, from_inside)
        // 2D: self.cast_once(from, to, mask, from_inside).and_then(|hit| self.pass_one_ways(hit, to, mask))
    }

    #[cfg(not(d3))]
    fn pass_one_ways(&mut self, mut hit: VarDictionary, to: Vec3, mask: u32) -> Option<VarDictionary> {
        const MOST_PASSED: usize = 64;
        for _ in 0..MOST_PASSED {
            let Some(from) = super::one_way::beyond(self.space, &hit, to) else { break };
            hit = self.cast_once(from, to, mask, false)?;
        }
        Some(hit)
    }

    fn cast_once(&mut self, from: Vec3, to: Vec3, mask: u32, from_inside: bool) -> Option<VarDictionary> {
        let state = self.state.as_mut().filter(|_| to_engine(from) != to_engine(to))?;
        self.query.set_from(to_engine(from));
        self.query.set_to(to_engine(to));
        if self.query_filter.replace((mask, from_inside)) != Some((mask, from_inside)) {
            self.query.set_collision_mask(mask);
            self.query.set_hit_from_inside(from_inside);
        }
        self.cast_this_tick += 1;
        let hit = Some(state.intersect_ray(&self.query)).filter(|hit| !hit.is_empty())?;
        if !hit.get(&self.keys[0])?.try_to().is_ok_and(|body: Rid| self.see_through.contains_key(&body)) {
            return Some(hit);
        }
        self.query.set_exclude(&self.see_through.keys().copied().collect());
        self.excludes_some = true;
        Some(state.intersect_ray(&self.query)).filter(|hit| !hit.is_empty())
    }

    /// `size` is a ball's radius, or half the side of a cube.
    fn is_free(&mut self, is_ball: bool, centre: Vec3, size: f32, mask: u32) -> bool {
        let Some(state) = self.state.as_mut().filter(|_| mask != 0) else { return true };
        if self.probes.len() > MOST_PROBES {
            self.probes.clear();
        }
        let query =
            self.probes.entry((is_ball, size.to_bits(), mask)).or_insert_with(|| probe(is_ball, size, mask));
        query.set_transform(Transform3D::IDENTITY.translated(to_engine(centre)));
        self.cast_this_tick += 1;
        let Some(hit) = state.intersect_shape_ex(&*query).max_results(1).done().get(0) else { return true };
        hit.get_or_nil(&self.keys[0]).try_to().is_ok_and(|body: Rid| self.see_through.contains_key(&body))
            && {
                query.set_exclude(&self.see_through.keys().copied().collect());
                self.excludes_some = true;
                state.intersect_shape_ex(&*query).max_results(1).done().is_empty()
            }
    }
}

fn probe(is_ball: bool, size: f32, mask: u32) -> Gd<PhysicsShapeQueryParameters3D> {
    let shape = if is_ball { probes::ball(size) } else { probes::cube(size * 2.0) };
    // As in `overlaps::intersect`.
    PhysicsServer3D::singleton().shape_get_data(shape.get_rid());
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_shape(&shape);
    query.set_collision_mask(mask);
    query
}

impl enemy_ai_core::world::rays::Rays for Rays3D {
    fn is_cube_free(&mut self, centre: Vec3, half_side: f32, mask: u32) -> bool {
        self.is_free(false, centre, half_side, mask)
    }

    fn is_ball_free(&mut self, centre: Vec3, radius: f32, mask: u32) -> bool {
        self.is_free(true, centre, radius, mask)
    }

    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool {
        self.budget = self.budget.saturating_sub(1);
        floor_between(from, to).is_none() && self.cast(from, to, mask, true).is_none()
    }

    fn obstacle(&mut self, from: Vec3, to: Vec3, mask: u32) -> Option<Vec3> {
        let floor = floor_between(from, to);
        let to = floor.unwrap_or(to);
        let Some(hit) = self.cast(from, to, mask, true) else { return floor };
        Some(point_on([from, to], hit.get(&self.keys[1])?.try_to().ok()?))
    }

    fn solid(&mut self, from: Vec3, to: Vec3, mask: u32) -> Option<Vec3> {
        self.ground(from, to, mask).filter(|(_, normal)| normal.y < WALL_COSINE).map(|(point, _)| point)
    }

    fn has_budget(&mut self) -> bool {
        self.budget > 0
    }
}

impl Rays for Rays3D {
    fn cast_this_tick(&self) -> usize {
        self.cast_this_tick
    }

    fn overlaps_capsule(&mut self, centre: Vec3, radius: f32, height: f32) -> bool {
        self.state.as_mut().is_some_and(|state| self.overlaps.capsule(state, centre, radius, height))
    }

    fn bodies_within(&mut self, bounds: Bounds, mask: u32, expected: usize, found: &mut Vec<InstanceId>) {
        if let Some(state) = &mut self.state {
            self.overlaps.bodies_within(state, bounds, mask, expected, found);
        }
    }

    fn begin_tick(&mut self, agents: usize) {
        #[cfg(not(d3))]
        super::stages::update();
        self.reach_space();
        (self.budget, self.cast_this_tick) = (BASE_BUDGET + agents / AGENTS_PER_RAY, 0);
    }

    fn reach_space(&mut self) -> bool {
        let threaded = || {
            godot::classes::ProjectSettings::singleton()
                .get_setting_with_override("physics/3d/run_on_separate_thread")
                .booleanize()
        };
        let allowed = godot::classes::Engine::singleton().is_in_physics_frame() || !threaded();
        self.state =
            allowed.then(|| PhysicsServer3D::singleton().space_get_direct_state(self.space)).flatten();
        allowed
    }

    fn see_through(&mut self, body: Rid) {
        *self.see_through.entry(body).or_default() += 1;
    }

    fn keep_seeing_through(&mut self, body: Rid) {
        self.see_through.entry(body).or_insert(1);
    }

    fn stop_seeing_through(&mut self, body: Rid) {
        if let Some(reasons) = self.see_through.get_mut(&body) {
            *reasons -= 1;
            if *reasons == 0 {
                self.see_through.remove(&body);
                self.clear_exclusions();
            }
        }
    }

    fn forget_bodies(&mut self) {
        self.see_through.clear();
        self.clear_exclusions();
    }

    fn ground(&mut self, from: Vec3, to: Vec3, mask: u32) -> Option<(Vec3, Vec3)> {
        let floor = floor_between(from, to);
        let to = floor.unwrap_or(to);
        let Some(hit) = self.cast(from, to, mask, false) else { return floor.map(|floor| (floor, Vec3::Y)) };
        let vector = |key: &Variant| hit.get(key)?.try_to().ok();
        Some((point_on([from, to], vector(&self.keys[1])?), to_normal(vector(&self.keys[2])?)))
    }

    fn wall(&mut self, mut from: Vec3, to: Vec3, mask: u32) -> Option<Vec3> {
        for _ in 0..MOST_CHARACTERS_PASSED {
            let hit = self.hit([from, to], mask)?;
            let is_character =
                |body: Gd<Object>| body.is_class("CharacterBody3D") || body.is_class("PhysicalBone3D");
            if !lookup(hit.collider).is_some_and(is_character) {
                return Some(hit.point);
            }
            from = hit.point.move_towards(to, STEP_INSIDE);
        }
        None
    }

    fn hit(&mut self, [from, to]: [Vec3; 2], mask: u32) -> Option<RayHit> {
        let hit = self.cast(from, to, mask, false)?;
        let [body, point, normal, shape, collider] = self.keys.each_ref().map(|key| hit.get_or_nil(key));
        Some(RayHit {
            point: point_on([from, to], point.try_to().ok()?),
            normal: to_normal(normal.try_to().ok()?),
            body: body.try_to().ok()?,
            shape: shape.try_to().ok()?,
            collider: collider.try_to().ok().and_then(InstanceId::try_from_i64),
        })
    }
}
