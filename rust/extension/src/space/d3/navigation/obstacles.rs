//! Follows a map's `NavigationObstacle3D`s. One at rest is routed round, and one in motion is steered round.

use crate::space::d3::convert::{is_place, metres, to_core};
use crate::space::placed::{Placing, fresh_id};
use crate::support::convert::actor_id;
use crate::support::scene;
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::math::{at_height, flat};
use enemy_ai_core::world::nav::obstacles::{
    MovingObstacle, Obstacle, ObstacleId, ObstacleKind, Outline, Settling,
};
use glam::{Vec2, Vec3};
use godot::classes::{Geometry2D, NavigationObstacle3D, NavigationServer3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// The scene is searched for the nodes of new obstacles no more often, in ticks.
const SEARCH_TICKS: u32 = 10;

/// What someone is to the simulation.
pub enum Carrier {
    /// It is in the crowd, so its obstacle adds nothing.
    Agent,
    /// It must stay within reach, so its obstacle is only steered round.
    Target,
}

#[derive(Default, PartialEq)]
struct Form {
    at: Vector3,
    radius: f32,
    /// Of its bottom and its top, from `at`.
    heights: [f32; 2],
    vertices: PackedVector3Array,
}

#[derive(Default)]
struct Tracked {
    /// The nodes above it that could move it. `None` until it has been looked for.
    ancestors: Option<Vec<ActorId>>,
    form: Form,
    parts: Vec<(ObstacleId, Obstacle, Settling)>,
    is_listed: bool,
}

#[derive(Default)]
pub(super) struct Obstacles {
    tracked: FxHashMap<Rid, Tracked>,
    until_search: u32,
}

impl Obstacles {
    /// Call once a tick. Places those at rest, and returns the others.
    pub fn update(
        &mut self,
        (map, delta): (Rid, f32),
        carrier: &dyn Fn(ActorId) -> Option<Carrier>,
        carried: impl Fn(Vec3) -> Vec3,
        placing: &mut Placing,
    ) -> Vec<MovingObstacle> {
        let (server, mut moving) = (NavigationServer3D::singleton(), Vec::new());
        let listed = server.map_get_obstacles(map);
        listed.iter_shared().for_each(|rid| self.tracked.entry(rid).or_default().is_listed = true);
        self.tracked.retain(|_, tracked| std::mem::take(&mut tracked.is_listed));
        self.find_nodes();
        for rid in listed.iter_shared() {
            let Some(Tracked { ancestors: Some(ancestors), form, parts, .. }) = self.tracked.get_mut(&rid)
            else {
                continue;
            };
            let owner = match ancestors.iter().find_map(|id| Some((*id, carrier(*id)?))) {
                Some((_, Carrier::Agent)) => continue,
                _ if !server.obstacle_get_avoidance_enabled(rid) => continue,
                owner => owner.map(|owner| owner.0),
            };
            let (now, avoidance_layers) = (Form::of(rid), server.obstacle_get_avoidance_layers(rid));
            let kind = ObstacleKind::Avoided(avoidance_layers);
            if now != *form {
                let mut old = std::mem::take(parts).into_iter();
                for outline in now.outlines() {
                    let (id, settling) =
                        old.next().map_or_else(|| (fresh_id(), Settling::default()), |old| (old.0, old.2));
                    parts.push((id, Obstacle { outline, kind }, settling));
                }
                *form = now;
            }
            for (id, obstacle, settling) in parts {
                obstacle.kind = kind;
                match settling.update(&obstacle.outline, delta, &carried).or(owner.map(|_| Vec2::ZERO)) {
                    Some(velocity) => moving.push(MovingObstacle {
                        outline: obstacle.outline.clone(),
                        velocity,
                        avoidance_layers,
                        owner,
                    }),
                    None => placing.want(*id, obstacle),
                }
            }
        }
        moving
    }

    /// The server does not say whose an obstacle is.
    fn find_nodes(&mut self) {
        self.until_search = self.until_search.saturating_sub(1);
        if self.until_search > 0 || self.tracked.values().all(|tracked| tracked.ancestors.is_some()) {
            return;
        }
        self.until_search = SEARCH_TICKS;
        let root = scene::tree().and_then(|tree| tree.get_root());
        let nodes =
            root.map(|root| root.find_children_ex("*").type_("NavigationObstacle3D").owned(false).done());
        for node in nodes
            .unwrap_or_default()
            .iter_shared()
            .filter_map(|node| node.try_cast::<NavigationObstacle3D>().ok())
        {
            if let Some(tracked) =
                self.tracked.get_mut(&node.get_rid()).filter(|tracked| tracked.ancestors.is_none())
            {
                let mobile = scene::ancestry(node).filter(|node| !node.is_class("StaticBody3D"));
                tracked.ancestors = Some(mobile.map(|node| actor_id(node.instance_id())).collect());
            }
        }
        self.tracked.values_mut().for_each(|tracked| _ = tracked.ancestors.get_or_insert_default());
    }
}

impl Form {
    fn of(obstacle: Rid) -> Self {
        let server = NavigationServer3D::singleton();
        let radius = metres(server.obstacle_get_radius(obstacle));
        #[cfg(d3)]
        let heights = match server.obstacle_get_use_3d_avoidance(obstacle) && radius > 0.0 {
            true => [-radius, radius],
            false => [0.0, server.obstacle_get_height(obstacle)],
        };
        #[cfg(not(d3))]
        let heights = [0.0, 1.0];
        Self {
            at: server.obstacle_get_position(obstacle),
            radius,
            heights,
            vertices: server.obstacle_get_vertices(obstacle),
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        let corners: Vec<Vec2> =
            self.vertices.as_slice().iter().map(|vertex| flat(to_core(*vertex))).collect();
        let edges = || corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| vec![*from, *to]);
        let keeps_out = edges().map(|edge| edge[0].perp_dot(edge[1])).sum::<f32>() > 0.0;
        let polygon = corners.iter().map(|corner| Vector2::new(corner.x, corner.y)).collect();
        let is_filled = keeps_out && !Geometry2D::singleton().triangulate_polygon(&polygon).is_empty();
        // Wound the other way, it keeps agents in. A fence does both.
        let footprints: Vec<Vec<Vec2>> = if is_filled {
            let parts = Geometry2D::singleton().decompose_polygon_in_convex(&polygon);
            parts
                .iter_shared()
                .map(|part| part.as_slice().iter().map(|corner| Vec2::new(corner.x, corner.y)).collect())
                .collect()
        } else {
            edges().collect()
        };
        let circle = (self.radius > 0.0).then(|| (vec![Vec2::ZERO], self.radius));
        let raised = |(footprint, radius): (Vec<Vec2>, f32)| {
            let ends = |corner: Vec2| self.heights.map(|height| to_core(self.at) + at_height(corner, height));
            Outline::around(&footprint.into_iter().flat_map(ends).collect::<Vec<_>>(), radius)
                .filter(|_| is_place(self.at))
        };
        footprints.into_iter().map(|footprint| (footprint, 0.0)).chain(circle).filter_map(raised).collect()
    }
}
