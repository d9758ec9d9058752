//! Reads a static body or a navigation region into the plan of its level.

use crate::space::d2::body::is_driven;
use crate::space::d2::convert::to_ground;
use crate::space::d2::shapes::{self, Rounding};
use crate::support::scene;
use enemy_ai_core::world::nav::obstacles::Outline;
use enemy_ai_core::world::nav::plan::{BlockId, FloorPlan, Piece, PieceKind, Surface};
use glam::Vec2;
use godot::classes::{
    CollisionObject2D, NavigationPolygon, NavigationRegion2D, NavigationServer2D, PhysicsServer2D,
    StaticBody2D,
};
use godot::prelude::*;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

/// Where pieces go.
pub(super) struct Site<'a> {
    pub plan: &'a mut FloorPlan,
    /// Only regions of this map count.
    pub map: Rid,
    pub doorways: &'a [Outline],
}

impl Site<'_> {
    /// The pieces are measured from the world's origin. A solid one in a doorway is the door, which is no wall.
    pub fn set(&mut self, id: BlockId, mut pieces: Vec<Piece>) {
        let is_door = |piece: &Piece| self.doorways.iter().any(|door| door.distance(piece.centre()) <= 0.0);
        pieces.retain(|piece| matches!(piece.kind, PieceKind::Floor(_)) || !is_door(piece));
        let origin = self.plan.origin;
        if origin != Vec2::ZERO {
            pieces = pieces.iter().filter_map(|piece| piece.mapped(|corner| corner - origin)).collect();
        }
        self.plan.set(id, pieces);
    }
}

/// How far a node has gone from a transform. `None` if it has turned, or has left.
pub(super) fn motion(node: &Gd<impl Inherits<Node2D>>, from: Transform2D) -> Option<Vector2> {
    let node =
        node.is_instance_valid().then(|| node.upcast_ref::<Node2D>()).filter(|node| node.is_inside_tree())?;
    let now = node.get_global_transform();
    ((now.a, now.b) == (from.a, from.b)).then(|| now.origin - from.origin)
}

/// In its own pixels.
pub(super) fn floor_outlines(polygons: &NavigationPolygon) -> Vec<Vec<Vector2>> {
    let vertices = polygons.get_vertices();
    let outline = |index| {
        polygons.get_polygon(index).as_slice().iter().filter_map(|at| vertices.get(*at as usize)).collect()
    };
    (0..polygons.get_polygon_count()).map(outline).collect()
}

pub(super) struct Part {
    node: Gd<Node2D>,
    /// As they were last read. The second stands for all else that its pieces depend on.
    seen: Option<(Transform2D, u64)>,
    /// A body that moves is no wall until it has come to rest.
    is_moving: bool,
    /// It has been seen in two places.
    pub has_travelled: bool,
    /// The middles of its pieces.
    centres: Vec<Vec2>,
}

impl Part {
    pub fn new(node: Gd<Node2D>) -> Self {
        Self { node, seen: None, is_moving: false, has_travelled: false, centres: Vec::new() }
    }

    pub fn is_ground(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_class("NavigationRegion2D")
    }

    pub fn is_at(&self, door: &Outline) -> bool {
        self.centres.iter().any(|centre| door.distance(*centre) <= 0.0)
    }

    pub fn motion(&self) -> Option<Vector2> {
        motion(&self.node, self.seen?.0)
    }

    pub fn accept_motion(&mut self) {
        self.seen.iter_mut().for_each(|seen| seen.0 = self.node.get_global_transform());
    }

    pub fn read_afresh(&mut self, site: &mut Site) {
        self.seen = None;
        self.read(site);
    }

    /// It costs little if nothing has changed.
    pub fn read(&mut self, site: &mut Site) {
        if !scene::is_in_tree(&self.node) {
            return;
        }
        let (mut hasher, region) =
            (FxHasher::default(), self.node.clone().try_cast::<NavigationRegion2D>().ok());
        let kind = match &region {
            Some(region) => floor_kind(region, site.map, &mut hasher),
            None => solid_kind(&self.node.clone().cast(), &mut hasher),
        };
        let (pose, before) = (self.node.get_global_transform(), self.seen);
        let has_moved =
            before.is_some_and(|before| before.0 != pose) && self.node.is_class("AnimatableBody2D");
        self.has_travelled |= region.is_none() && before.is_some_and(|before| before.0 != pose);
        self.seen = Some((pose, hasher.finish()));
        if std::mem::replace(&mut self.is_moving, has_moved) == has_moved
            && (has_moved || self.seen == before)
        {
            return;
        }
        let outlines =
            |kind: PieceKind| match (region.and_then(|region| region.get_navigation_polygon()), kind) {
                (Some(polygons), _) => {
                    floor_outlines(&polygons).into_iter().map(|outline| (outline, kind)).collect()
                }
                (_, PieceKind::Solid(layers)) => solid_outlines(&self.node.clone().cast(), layers),
                _ => Vec::new(),
            };
        let pieces = kind.filter(|_| !has_moved).map(|kind| {
            let piece = |(outline, kind): (Vec<Vector2>, _)| {
                Piece::around(outline.into_iter().map(|point| to_ground(pose * point)), kind)
            };
            outlines(kind).into_iter().filter_map(piece).collect::<Vec<_>>()
        });
        let pieces = pieces.unwrap_or_default();
        self.centres = pieces
            .iter()
            .filter(|piece| !matches!(piece.kind, PieceKind::Floor(_)))
            .map(Piece::centre)
            .collect();
        site.set(BlockId(self.node.instance_id().to_i64() as u64, [0; 2]), pieces);
    }
}

/// In its own pixels.
fn solid_outlines(body: &Gd<CollisionObject2D>, layers: u32) -> Vec<(Vec<Vector2>, PieceKind)> {
    let of_shape = |(shape, place, is_one_way): (_, Transform2D, bool)| {
        let kind = if is_one_way { PieceKind::OneWay(layers) } else { PieceKind::Solid(layers) };
        let outlines = shapes::outlines(shape, Rounding::Outside).into_iter();
        outlines.map(move |outline| (outline.into_iter().map(|point| place * point).collect(), kind))
    };
    shapes::listed(body).into_iter().flat_map(of_shape).collect()
}

/// `None` while it is no wall: it is off, or is an enemy such as a turret.
fn solid_kind(body: &Gd<StaticBody2D>, hasher: &mut FxHasher) -> Option<PieceKind> {
    let is_on = body.can_process() || PhysicsServer2D::singleton().body_get_space(body.get_rid()).is_valid();
    let layers = Some(body.get_collision_layer())
        .filter(|layers| *layers != 0 && is_on && !is_driven(body.instance_id()))?;
    layers.hash(hasher);
    for (shape, place, is_one_way) in shapes::listed(&body.clone().upcast()) {
        let Rect2 { position, size } = shape.get_rect();
        [place.a, place.b, place.origin, position, size]
            .map(|it| it.to_array().map(f32::to_bits))
            .hash(hasher);
        (shape.instance_id(), is_one_way).hash(hasher);
    }
    Some(PieceKind::Solid(layers))
}

fn floor_kind(region: &Gd<NavigationRegion2D>, map: Rid, hasher: &mut FxHasher) -> Option<PieceKind> {
    let polygons = region.get_navigation_polygon().filter(|_| region.get_navigation_map() == map)?;
    // One that is off still says that the rest of the world is no ground.
    let layers = if region.is_enabled() { region.get_navigation_layers() } else { 0 };
    let (travel_cost, enter_cost) = (region.get_travel_cost(), region.get_enter_cost());
    let iteration = NavigationServer2D::singleton().region_get_iteration_id(region.get_rid());
    (
        polygons.instance_id(),
        polygons.get_polygon_count(),
        iteration,
        layers,
        [travel_cost, enter_cost].map(f32::to_bits),
    )
        .hash(hasher);
    Some(PieceKind::Floor(Surface { layers, travel_cost, enter_cost }))
}
