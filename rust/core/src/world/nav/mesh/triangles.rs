//! Triangles, and the portals that join them.

use super::parts::{Carving, Journal, Link, LinkKey, Move, PlacedObstacle, Region, RegionId, Tolerances};
use super::slots::Slots;
use crate::base::math::{Bounds, at_height, flat, nearest_on_segment, side};
use crate::world::nav::obstacles::{Access, Barriers, Door, Obstacle, ObstacleId, ObstacleKind};
use crate::world::spatial::Bvh;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// Marks the absence of a triangle, portal or node.
pub const NONE: u32 = u32::MAX;

/// The metres that a shut door counts as, which also keeps those who only pass by clear of it.
const DOOR_TOLL: f32 = 2.0;

/// A point on the mesh. The triangle tells stacked floors apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NavPoint {
    /// Another copy of the mesh numbers them otherwise.
    #[serde(skip, default = "no_triangle")]
    pub triangle: u32,
    pub at: Vec3,
}

/// Corners run anticlockwise in (x, z), so the inside is to the left of every edge.
#[derive(Clone, Debug)]
pub struct Triangle {
    pub corners: [Vec2; 3],
    /// The triangle that shares each whole edge, or [`NONE`].
    pub neighbours: [u32; 3],
    /// 0 for one that is gone, or that obstacles have cut into pieces.
    pub layers: u32,
    pub travel_cost: f32,
    pub heights: [f32; 3],
    /// Metres of rise for a metre along x and along z.
    pub slope: Vec2,
    pub(super) portals: Range<u32>,
    pub(super) barriers: Barriers,
    pub(super) region: u32,
    /// The revision of the mesh since which its number has meant this ground.
    pub(super) born: u32,
    /// Which edges are on the outline of its region.
    pub(super) rim: [bool; 3],
}

impl Triangle {
    /// Bakes leave upright slivers along the edges of uneven ground. They join their
    /// neighbours, but nothing stands on them. In square metres.
    pub(super) const SLIVER_AREA: f32 = 1e-4;

    /// The least cost of a metre. On free ground a search could not tell near from far.
    pub(super) const LEAST_TRAVEL_COST: f32 = 0.01;

    pub(super) fn new(corners: [Vec3; 3], layers: u32, travel_cost: f32) -> Self {
        let mut triangle = Self {
            corners: [Vec2::ZERO; 3],
            neighbours: [NONE; 3],
            layers,
            travel_cost,
            heights: [0.0; 3],
            slope: Vec2::ZERO,
            portals: 0..0,
            barriers: Barriers::NONE,
            region: NONE,
            born: 0,
            rim: [false; 3],
        };
        triangle.place(corners);
        triangle
    }

    pub(super) fn carry(&mut self, by: &Move) {
        self.place([0, 1, 2].map(|corner| by.carry(self.corner(corner))));
    }

    fn place(&mut self, corners: [Vec3; 3]) {
        (self.corners, self.heights) = (corners.map(flat), corners.map(|corner| corner.y));
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        self.slope = if self.is_sliver() { Vec2::ZERO } else { -flat(normal) / normal.y };
    }

    #[inline]
    pub fn admits(&self, access: Access) -> bool {
        self.layers & access.layers != 0 && !access.is_stopped_by(self.barriers)
    }

    pub(super) fn edge(&self, index: u8) -> [Vec3; 2] {
        [0, 1].map(|end| self.corner(usize::from(index) + end))
    }

    pub fn corner(&self, index: usize) -> Vec3 {
        at_height(self.corners[index % 3], self.heights[index % 3])
    }

    pub fn area(&self) -> f32 {
        side(self.corners[0], self.corners[1], self.corners[2]) * 0.5
    }

    pub fn is_sliver(&self) -> bool {
        self.area() < Self::SLIVER_AREA
    }

    pub fn centre(&self) -> Vec2 {
        let [a, b, c] = self.corners;
        a + ((b - a) + (c - a)) / 3.0
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around([0, 1, 2].map(|index| self.corner(index)))
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        let [a, b, c] = self.corners;
        side(a, b, point) >= 0.0 && side(b, c, point) >= 0.0 && side(c, a, point) >= 0.0
    }

    #[inline]
    pub fn surface_at(&self, point: Vec2) -> Vec3 {
        let [a, b, c] = self.heights;
        let height = a + self.slope.dot(point - self.corners[0]);
        at_height(point, height.max(a.min(b).min(c)).min(a.max(b).max(c)))
    }

    pub fn nearest(&self, point: Vec2) -> Vec2 {
        if self.contains(point) {
            return point;
        }
        let on_edge =
            |edge: usize| nearest_on_segment(self.corners[edge], self.corners[(edge + 1) % 3], point);
        let closer =
            |a: Vec2, b: Vec2| if a.distance_squared(point) <= b.distance_squared(point) { a } else { b };
        closer(closer(on_edge(0), on_edge(1)), on_edge(2))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crossing {
    /// Part or all of this edge of the triangle that is being left.
    Edge(u8),
    /// A jump. The far end of a one-way link has a twin that is not `open`. One that was found is for the kind of
    /// `jumper` with that bit.
    Link { layers: u32, cost: f32, open: bool, jumper: u16 },
}

/// A way out of one triangle into another.
#[derive(Clone, Debug)]
pub struct Portal {
    pub from: u32,
    pub to: u32,
    /// The same geometry, walked the other way.
    pub twin: u32,
    /// The walker's right and left for an edge; take-off and landing for a link.
    pub ends: [Vec3; 2],
    pub crossing: Crossing,
    /// Charged on top of the distance, for entering another region or a shut door.
    pub toll: f32,
}

impl Portal {
    /// What fills an unused place in the list. It leads nowhere, and is its own twin.
    pub(super) fn vacant(index: u32) -> Self {
        let crossing = Crossing::Link { layers: 0, cost: 0.0, open: false, jumper: 0 };
        Self { from: 0, to: 0, twin: index, ends: [Vec3::ZERO; 2], crossing, toll: 0.0 }
    }

    pub fn is_link(&self) -> bool {
        matches!(self.crossing, Crossing::Link { .. })
    }

    /// The bit of those for whom this jump was found, or 0.
    pub(crate) fn jumper(&self) -> u16 {
        if let Crossing::Link { jumper, .. } = self.crossing { jumper } else { 0 }
    }

    #[inline]
    pub fn flat_ends(&self) -> [Vec2; 2] {
        [flat(self.ends[0]), flat(self.ends[1])]
    }
}

#[derive(Clone, Default)]
pub struct NavMesh {
    pub(super) triangles: Vec<Triangle>,
    pub(super) portals: Vec<Portal>,
    /// Of the regions, each of which has a tree of its own.
    pub(super) tree: Bvh,
    pub(super) regions: Vec<Option<Region>>,
    pub(super) region_slots: FxHashMap<RegionId, u32>,
    pub(super) links: BTreeMap<LinkKey, Link>,
    pub(super) obstacles: BTreeMap<ObstacleId, PlacedObstacle>,
    pub(super) carvings: FxHashMap<u32, Carving>,
    pub(super) tolerances: Tolerances,
    pub(super) free_triangles: Slots,
    pub(super) free_portals: Slots,
    pub(super) free_regions: Slots,
    /// The ends of the links that lead through obstacles.
    pub(super) barred_links: Vec<([Vec3; 2], Barriers)>,
    /// The cost of a metre on the cheapest ground and on the dearest.
    pub(super) cost_range: [f32; 2],
    /// The ends of the links that cost less than walking as far might.
    pub(super) cheap_links: Vec<[Vec3; 2]>,
    /// All kinds that have ever been on it.
    pub(super) barriers_seen: Barriers,
    pub(super) revision: u32,
    /// Where the last revisions made their changes, the latest last.
    pub(super) history: VecDeque<Vec<Bounds>>,
    pub(super) journal: Journal,
}

impl NavMesh {
    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    #[inline]
    pub fn triangle(&self, index: u32) -> &Triangle {
        &self.triangles[index as usize]
    }

    pub fn portals(&self) -> &[Portal] {
        &self.portals
    }

    #[inline]
    pub fn portal(&self, index: u32) -> &Portal {
        &self.portals[index as usize]
    }

    #[inline]
    pub fn portals_of(&self, triangle: u32) -> Range<u32> {
        self.triangle(triangle).portals.clone()
    }

    #[inline]
    pub fn is_passable(&self, portal: &Portal, access: impl Into<Access>) -> bool {
        let access = access.into();
        let open = match portal.crossing {
            Crossing::Edge(_) => true,
            Crossing::Link { layers, open, jumper, .. } => {
                let bars = |(ends, barriers): &([Vec3; 2], Barriers)| {
                    portal.ends.iter().all(|end| ends.contains(end)) && access.is_stopped_by(*barriers)
                };
                open && layers & access.layers != 0
                    && !access.is_stopped_by(Barriers::jump(jumper))
                    && !self.barred_links.iter().any(bars)
            }
        };
        open && self.triangle(portal.from).admits(access) && self.triangle(portal.to).admits(access)
    }

    pub fn for_each_triangle_in(&self, region: &Bounds, mut visit: impl FnMut(u32)) {
        self.for_each_whole_in(
            region,
            |_| true,
            |whole| {
                self.pieces_of(whole).filter(|piece| !self.triangle(*piece).is_sliver()).for_each(&mut visit)
            },
        );
    }

    /// Visits the regions' own triangles, whether or not they are cut up.
    pub(super) fn for_each_whole_in(
        &self,
        area: &Bounds,
        accept_region: impl Fn(u32) -> bool,
        mut visit: impl FnMut(u32),
    ) {
        self.tree.for_each_overlapping(area, |slot| {
            if accept_region(slot) {
                let region = self.region(slot);
                region.tree.for_each_overlapping(area, |index| visit(region.triangles.start + index));
            }
        });
    }

    /// What is walked on in the place of one of a region's own triangles. Most are not cut up.
    #[inline]
    pub(super) fn pieces_of(&self, whole: u32) -> Range<u32> {
        let carving = (self.triangle(whole).layers == 0).then(|| self.carvings.get(&whole)).flatten();
        carving.and_then(|carving| carving.pieces.clone()).unwrap_or(whole..whole + 1)
    }

    #[inline]
    pub(super) fn toll(&self, from: &Triangle, to: &Triangle) -> f32 {
        let entry = if from.region == to.region { 0.0 } else { self.region(to.region).enter_cost };
        if to.barriers.has_door() && !from.barriers.has_door() { entry + DOOR_TOLL } else { entry }
    }

    pub(super) fn is_piece(&self, triangle: u32) -> bool {
        !self.region(self.triangle(triangle).region).triangles.contains(&triangle)
    }

    #[inline]
    pub(super) fn region(&self, slot: u32) -> &Region {
        self.regions[slot as usize].as_ref().expect("only regions that exist are referred to")
    }

    pub fn region_ids(&self) -> impl ExactSizeIterator<Item = RegionId> {
        self.region_slots.keys().copied()
    }

    /// Whether a point is over or under the box round some region.
    pub(crate) fn spans(&self, point: Vec3) -> bool {
        let mut spans = false;
        self.tree.for_each_overlapping(&Bounds::around([point]).grown(Vec3::Y * f32::MAX), |_| spans = true);
        spans
    }

    pub fn has_layers(&self, layers: u32) -> bool {
        self.regions.iter().flatten().any(|region| region.layers & layers != 0)
    }

    pub fn obstacle_ids(&self) -> impl Iterator<Item = ObstacleId> {
        self.obstacles.keys().copied()
    }

    pub fn obstacle(&self, id: ObstacleId) -> Option<&Obstacle> {
        self.obstacles.get(&id).map(|placed| &placed.obstacle)
    }

    /// The shut door that is nearest to a way across the mesh, of those that it touches.
    pub(crate) fn door_along(&self, way: [Vec3; 2]) -> Option<(ObstacleId, Door)> {
        let doors = self.obstacles.iter().filter_map(|(id, placed)| {
            let ObstacleKind::Door(door) = placed.obstacle.kind else { return None };
            let outline = &placed.obstacle.outline;
            let margin = placed.region.map_or(0.0, |region| self.region(region).clearance);
            outline
                .reach(margin)
                .overlaps(&Bounds::around(way))
                .then(|| (outline.distance(flat(way[0])), *id, door))
        });
        doors.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id, door)| (id, door))
    }

    pub(crate) fn barriers_seen(&self) -> Barriers {
        self.barriers_seen
    }

    /// Counts the edits that have changed the ways across it. Ground that only moves changes none.
    #[inline]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Whether a point that was found at that revision still has its triangle.
    pub(crate) fn has_kept(&self, triangle: u32, since: u32) -> bool {
        self.triangle(triangle).born <= since
    }

    /// Whether any change since that revision was at a place that `matters`, or may have been.
    pub(crate) fn has_changed(&self, since: u32, matters: impl FnMut(&Bounds) -> bool) -> bool {
        let count = (self.revision - since) as usize;
        count > self.history.len() || self.history.iter().rev().take(count).flatten().any(matters)
    }
}

fn no_triangle() -> u32 {
    NONE
}
