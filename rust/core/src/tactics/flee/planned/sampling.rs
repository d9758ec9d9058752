//! Scatters places over a navmesh: at corners, along walls, and on a grid in the open.

use crate::base::math::flat;
use crate::base::steps;
use crate::world::nav::mesh::{Crossing, NONE, NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use glam::{IVec2, IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

/// The distance between two places, in metres.
pub(super) const USUAL_SPACING: f32 = 1.75;
/// A larger level gets a wider spacing instead of more places than about this.
const MOST_PLACES: f32 = 20_000.0;
/// An obstacle counts as large if the way round it is this many metres.
pub(super) const LARGE_GIRTH: f32 = 16.0;
/// The navmesh already allows for the body, and every detour at a corner is ground lost. In metres.
const WALL_CLEARANCE: f32 = 0.05;
/// Corners within this many metres of each other share a place.
const SAME_CORNER: f32 = 0.1;
/// The ends of walls are matched on a grid this fine.
const KEYS_PER_METRE: f32 = 40.0;
/// Walls make a corner if they bend outwards by about 3 degrees, and a nook if inwards by about 45.
const JUTTING_SINE: f32 = -0.05;
const NOOK_SINE: f32 = 0.7;
/// The walls that are followed to measure a girth.
const MOST_OUTLINE_WALLS: usize = 64;
/// A corner's place starts this far back along its wall, in metres.
const CORNER_INSET: f32 = 0.01;
/// The end of a link shares a place that is this near, in metres.
const SAME_LINK_END: f32 = 0.05;
/// The room that a new place needs, in units of the spacing: on a seam, in a nook, and elsewhere.
const SEAM_ROOM: f32 = 0.3;
const NOOK_ROOM: f32 = 0.4;
const USUAL_ROOM: f32 = 0.6;
/// The distance between the rows of a triangular grid, in units of the spacing.
const ROW_PITCH: f32 = 0.866;

pub(super) struct Place {
    pub spot: NavPoint,
    /// Several, at a junction of narrow passages.
    pub corners: Vec<Corner>,
}

/// A corner that juts out.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub towards: Vec2,
    /// The way round the obstacle, up to [`LARGE_GIRTH`].
    pub girth: f32,
}

pub(super) struct Index {
    pub spacing: f32,
    pub places: Vec<Place>,
    cells: FxHashMap<IVec2, Vec<u32>>,
    links: Vec<(u32, u32)>,
}

impl Index {
    fn cell(&self, at: Vec2) -> IVec2 {
        (at / (self.spacing * 2.0)).floor().as_ivec2()
    }

    /// Visits at least those within twice the spacing.
    pub fn for_each_near(&self, at: Vec2, visit: impl FnMut(u32)) {
        let cells = (0..9)
            .filter_map(|index| self.cells.get(&(self.cell(at) + IVec2::new(index % 3 - 1, index / 3 - 1))));
        cells.flatten().copied().for_each(visit);
    }

    pub fn links_from(&self, place: u32) -> impl Iterator<Item = u32> {
        let from_here = &self.links[self.links.partition_point(|link| link.0 < place)..];
        from_here.iter().take_while(move |link| link.0 == place).map(|link| link.1)
    }
}

struct Sampler<'a> {
    mesh: &'a NavMesh,
    access: Access,
    index: Index,
}

struct Wall {
    triangle: u32,
    ends: [Vec3; 2],
    direction: Vec2,
}

fn key(point: Vec3) -> IVec3 {
    (point * KEYS_PER_METRE).round().as_ivec3()
}

fn by_start(walls: &[Wall]) -> FxHashMap<IVec3, &Wall> {
    walls.iter().map(|wall| (key(wall.ends[0]), wall)).collect()
}

pub(super) fn walkable_area(mesh: &NavMesh, access: Access) -> f32 {
    mesh.triangles().iter().filter(|triangle| triangle.admits(access)).map(|triangle| triangle.area()).sum()
}

pub(super) async fn sample(mesh: &NavMesh, access: Access) -> Index {
    let spacing = (walkable_area(mesh, access) / MOST_PLACES).sqrt().max(USUAL_SPACING);
    let index = Index { spacing, places: Vec::new(), cells: FxHashMap::default(), links: Vec::new() };
    let mut sampler = Sampler { mesh, access, index };
    let walls = sampler.walls();
    sampler.add_corners(&walls).await;
    sampler.add_links_and_seams();
    sampler.add_nooks(&walls);
    sampler.add_along(&walls).await;
    sampler.add_grid().await;
    sampler.index
}

impl Sampler<'_> {
    /// Returns the new place, or the one within `room` that makes it needless.
    fn add(&mut self, spot: NavPoint, room: f32) -> u32 {
        let mut twin = None;
        self.index.for_each_near(flat(spot.at), |index| {
            let other = self.index.places[index as usize].spot;
            if twin.is_none()
                && other.at.distance(spot.at) < room
                && self.mesh.is_straight_walk(spot, other, self.access)
            {
                twin = Some(index);
            }
        });
        twin.unwrap_or_else(|| {
            let index = self.index.places.len() as u32;
            self.index.cells.entry(self.index.cell(flat(spot.at))).or_default().push(index);
            self.index.places.push(Place { spot, corners: Vec::new() });
            index
        })
    }

    fn triangles(&self) -> impl Iterator<Item = u32> + use<'_> {
        (0..self.mesh.triangles().len() as u32).filter(|index| self.mesh.triangle(*index).admits(self.access))
    }

    fn walls(&self) -> Vec<Wall> {
        let edges = self.triangles().flat_map(|triangle| (0..3).map(move |edge| (triangle, edge)));
        let closed = edges.filter(|(triangle, edge)| {
            let neighbour = self.mesh.triangle(*triangle).neighbours[*edge];
            neighbour == NONE || !self.mesh.triangle(neighbour).admits(self.access)
        });
        let wall = |(triangle, edge): (u32, usize)| {
            let ends = [edge, edge + 1].map(|corner| self.mesh.triangle(triangle).corner(corner));
            Wall { triangle, ends, direction: flat(ends[1] - ends[0]).normalize_or_zero() }
        };
        closed.map(wall).collect()
    }

    /// A little way in from a point of a wall, or half way across where that is less.
    fn off_wall(&self, wall: &Wall, point: Vec2, inward: Vec2) -> NavPoint {
        let start = self.mesh.spot_inside(wall.triangle, point);
        let far = self.mesh.trace(start, point + inward * WALL_CLEARANCE * 2.0, self.access).end;
        self.mesh.trace(start, flat(start.at.midpoint(far.at)), self.access).end
    }

    async fn add_corners(&mut self, walls: &[Wall]) {
        let leaving = by_start(walls);
        let after = |wall: &Wall| leaving.get(&key(wall.ends[1])).copied();
        for (index, wall) in walls.iter().enumerate() {
            steps::end_after(index).await;
            let Some(next) =
                after(wall).filter(|next| wall.direction.perp_dot(next.direction) < JUTTING_SINE)
            else {
                continue;
            };
            let mut girth = 0.0;
            let mut outline = std::iter::successors(Some(next), |wall| after(wall)).take(MOST_OUTLINE_WALLS);
            let closes = outline.any(|other| {
                girth += other.ends[0].distance(other.ends[1]);
                std::ptr::eq(other, wall) || girth > LARGE_GIRTH
            });
            let outward = ((wall.direction + next.direction).perp() + wall.direction - next.direction)
                .normalize_or_zero();
            let spot = self.off_wall(wall, flat(wall.ends[1]) - wall.direction * CORNER_INSET, outward);
            let girth = if closes { girth.min(LARGE_GIRTH) } else { LARGE_GIRTH };
            let place = self.add(spot, SAME_CORNER);
            self.index.places[place as usize].corners.push(Corner { towards: -outward, girth });
        }
    }

    fn add_links_and_seams(&mut self) {
        let mesh = self.mesh;
        let access = self.access;
        for portal in mesh.portals().iter().filter(|portal| mesh.is_passable(portal, access)) {
            let [start, end] = portal.flat_ends();
            match portal.crossing {
                Crossing::Link { .. } => {
                    let ends = [(portal.from, start), (portal.to, end)];
                    let [from, to] =
                        ends.map(|(triangle, at)| self.add(mesh.spot_inside(triangle, at), SAME_LINK_END));
                    self.index.links.push((from, to));
                }
                Crossing::Edge(edge) if mesh.triangle(portal.from).neighbours[usize::from(edge)] == NONE => {
                    self.add(
                        mesh.spot_inside(portal.from, start.midpoint(end)),
                        self.index.spacing * SEAM_ROOM,
                    );
                }
                Crossing::Edge(_) => {}
            }
        }
        self.index.links.sort_unstable();
    }

    /// The far end of a dead end is the last place to go, when there is no other.
    fn add_nooks(&mut self, walls: &[Wall]) {
        let leaving = by_start(walls);
        for wall in walls {
            if let Some(next) = leaving
                .get(&key(wall.ends[1]))
                .filter(|next| wall.direction.perp_dot(next.direction) > NOOK_SINE)
            {
                let inward = (next.direction - wall.direction).normalize_or_zero();
                let spot = self.off_wall(wall, flat(wall.ends[1]) - wall.direction * CORNER_INSET, inward);
                self.add(spot, self.index.spacing * NOOK_ROOM);
            }
        }
    }

    async fn add_along(&mut self, walls: &[Wall]) {
        for (index, wall) in walls.iter().enumerate() {
            steps::end_after(index).await;
            let [start, end] = wall.ends.map(flat);
            let count = (start.distance(end) / self.index.spacing).ceil().max(1.0);
            for step in 0..count as u32 {
                let spot =
                    self.off_wall(wall, start.lerp(end, (step as f32 + 0.5) / count), wall.direction.perp());
                self.add(spot, self.index.spacing * USUAL_ROOM);
            }
        }
    }

    async fn add_grid(&mut self) {
        let (mesh, pitch) = (self.mesh, self.index.spacing * Vec2::new(1.0, ROW_PITCH));
        for index in self.triangles().collect::<Vec<_>>() {
            let triangle = mesh.triangle(index);
            let bounds = triangle.bounds();
            let (low, high) =
                ((flat(bounds.min) / pitch).floor().as_ivec2(), (flat(bounds.max) / pitch).ceil().as_ivec2());
            for row in low.y..=high.y {
                for column in low.x..=high.x {
                    let point = Vec2::new(column as f32 + 0.5 * (row & 1) as f32, row as f32) * pitch;
                    if !triangle.is_sliver() && triangle.contains(point) {
                        let place = self.add(mesh.spot_inside(index, point), self.index.spacing * USUAL_ROOM);
                        steps::end_after(place as usize).await;
                    }
                }
            }
        }
    }
}
