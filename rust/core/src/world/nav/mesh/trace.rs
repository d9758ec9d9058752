//! Straight walks across the mesh.

use super::triangles::{Crossing, NONE, NavMesh, NavPoint};
use crate::base::math::{flat, nearest_on_segment};
use crate::world::nav::obstacles::Access;
use glam::Vec2;

/// Ends a walk on a broken mesh. A sound one is crossed in far fewer steps.
const MOST_STEPS: u32 = 4096;
/// The walls that one step may slide along.
const MOST_SLIDES: u32 = 3;
/// Two points that differ less in height are on one floor, in metres.
const SAME_FLOOR_HEIGHT: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Trace {
    pub end: NavPoint,
    /// The inward normal of the wall that cut the walk short.
    pub wall: Option<Vec2>,
    /// Whether the walk crossed ground of another cost or paid a toll, so that a detour might be cheaper.
    pub cost_changed: bool,
}

impl NavMesh {
    #[inline]
    pub fn trace(&self, from: NavPoint, to: Vec2, access: impl Into<Access>) -> Trace {
        let triangle = self.triangle(from.triangle);
        if triangle.contains(to) && !triangle.is_sliver() {
            return Trace {
                end: NavPoint { at: triangle.surface_at(to), ..from },
                wall: None,
                cost_changed: false,
            };
        }
        let access = access.into();
        self.trace_across(from, to, access).unwrap_or_else(|| {
            // The start lay on an edge or in the gap of a seam, and the line missed its triangle.
            let inside = self.spot_inside(from.triangle, flat(from.at));
            let halted = Trace { end: inside, wall: Some(Vec2::ZERO), cost_changed: false };
            self.trace_across(inside, to, access).unwrap_or(halted)
        })
    }

    fn trace_across(&self, from: NavPoint, to: Vec2, access: Access) -> Option<Trace> {
        let mut start = flat(from.at);
        // Where the line left the last triangle.
        let mut entry = None;
        let cost = self.triangle(from.triangle).travel_cost;
        let (mut index, mut cost_changed) = (from.triangle, false);
        for step in 0..MOST_STEPS {
            let triangle = self.triangle(index);
            cost_changed |= triangle.travel_cost != cost;
            // Neighbours agree on which side of the line a shared corner lies, so no rounding
            // can send the walk in circles.
            let sides = triangle.corners.map(|corner| (to - start).perp_dot(corner - start));
            let Some(edge) = (0..3).find(|edge| sides[*edge] < 0.0 && sides[(edge + 1) % 3] >= 0.0) else {
                // At the very end of a seam, the line can just miss the triangle behind it.
                if let Some(entry) = entry.take() {
                    start = flat(self.spot_inside(index, entry).at);
                    continue;
                }
                let end = self.spot_inside(index, start);
                return (step > 0).then_some(Trace { end, wall: Some(Vec2::ZERO), cost_changed });
            };
            let next_corner = (edge + 1) % 3;
            let (right, left) = (triangle.corners[edge], triangle.corners[next_corner]);
            if (left - right).perp_dot(to - right) >= 0.0 {
                let end = NavPoint { triangle: index, at: triangle.surface_at(to) };
                return Some(Trace { end, wall: None, cost_changed });
            }
            let exit = || right.lerp(left, sides[edge] / (sides[edge] - sides[next_corner]));
            let next = match triangle.neighbours[edge] {
                NONE => self.across_seam(index, edge, *entry.insert(exit())),
                neighbour => {
                    entry = None;
                    neighbour
                }
            };
            if next == NONE || !self.triangle(next).admits(access) {
                let wall = Some((left - right).perp().normalize_or_zero());
                return Some(Trace { end: self.spot_inside(index, exit()), wall, cost_changed });
            }
            cost_changed |= self.toll(triangle, self.triangle(next)) > 0.0;
            index = next;
        }
        None
    }

    fn across_seam(&self, triangle: u32, edge: usize, exit: Vec2) -> u32 {
        let portals = self.portals_of(triangle).map(|index| self.portal(index));
        let on_edge = portals.filter(|portal| portal.crossing == Crossing::Edge(edge as u8));
        let misses = on_edge.map(|portal| {
            let [right, left] = portal.flat_ends();
            (nearest_on_segment(right, left, exit).distance_squared(exit), portal.to)
        });
        misses.filter(|miss| miss.0 < 1e-4).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(NONE, |miss| miss.1)
    }

    /// Whether a straight walk leads from one spot to the other, on that same floor.
    pub fn is_straight_walk(&self, from: NavPoint, to: NavPoint, access: impl Into<Access>) -> bool {
        self.trace(from, flat(to.at), access).reaches(to)
    }

    /// Moves by `step`, sliding along any wall in the way.
    #[inline]
    pub fn slide(&self, mut from: NavPoint, mut step: Vec2, access: impl Into<Access>) -> NavPoint {
        let access = access.into();
        for _ in 0..MOST_SLIDES {
            let goal = flat(from.at) + step;
            let trace = self.trace(from, goal, access);
            let Some(inward) = trace.wall else { return trace.end };
            from = trace.end;
            let along = inward.perp();
            let slid = along * along.dot(goal - flat(from.at));
            if slid.dot(step) <= 0.0 || slid.length_squared() < 1e-8 {
                break;
            }
            step = slid;
        }
        from
    }
}

impl Trace {
    pub fn reaches(&self, goal: NavPoint) -> bool {
        self.wall.is_none()
            && (self.end.triangle == goal.triangle || (self.end.at.y - goal.at.y).abs() < SAME_FLOOR_HEIGHT)
    }
}
