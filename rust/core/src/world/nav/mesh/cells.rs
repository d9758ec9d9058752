//! Cuts a triangle into convex cells along the sides of obstacles.
//!
//! Each edge remembers the cut that it lies on. Neighbours are then found by that number, and no
//! rounding can part them.

use super::triangles::Triangle;
use crate::base::math::flat;
use crate::world::nav::obstacles::{Barriers, HalfPlane, Obstacle};
use glam::{Vec2, Vec3};

/// A corner this near to a cut lies on it, in metres, which keeps out the thinnest cells.
pub(super) const ON_CUT: f32 = 0.01;

/// One side of one cut. The first three cuts are the triangle's own edges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    pub cut: u32,
    pub is_reversed: bool,
}

/// Each corner with the line of the edge that starts at it.
type Corners = Vec<(Vec3, Line)>;

struct Cell {
    corners: Corners,
    barriers: Barriers,
    cost: f32,
}

pub(super) struct Piece {
    pub corners: [Vec3; 3],
    pub lines: [Line; 3],
    pub barriers: Barriers,
    /// What the cost of the ground is multiplied by.
    pub cost: f32,
}

pub(super) struct Cells {
    cells: Vec<Cell>,
    /// The unit direction of each cut.
    pub directions: Vec<Vec2>,
    pub is_touched: bool,
}

impl Cells {
    pub fn of(triangle: &Triangle) -> Self {
        let corners = (0..3).map(|cut| (triangle.corner(cut as usize), Line { cut, is_reversed: false }));
        let direction = |edge| triangle.edge(edge).map(flat);
        Self {
            cells: vec![Cell { corners: corners.collect(), barriers: Barriers::NONE, cost: 1.0 }],
            directions: (0..3).map(direction).map(|[from, to]| (to - from).normalize_or_zero()).collect(),
            is_touched: false,
        }
    }

    pub fn cut_out(&mut self, obstacle: &Obstacle, clearance: f32) {
        let margin = obstacle.margin(clearance);
        let (sides, reach) = (obstacle.outline.sides(margin), obstacle.outline.reach(margin));
        for index in 0..self.cells.len() {
            let cell = &self.cells[index];
            let is_clear_of =
                |side: &HalfPlane| cell.corners.iter().all(|corner| side.distance(flat(corner.0)) >= -ON_CUT);
            if sides.iter().any(is_clear_of) {
                continue;
            }
            let (mut inside, mut outside) = (cell.corners.clone(), Vec::new());
            for (side, cut) in sides.iter().zip(self.directions.len() as u32..) {
                outside.extend(split_off(&mut inside, side, cut));
            }
            let heights = || inside.iter().map(|corner| corner.0.y);
            if heights().all(|height| height < reach.min.y) || heights().all(|height| height > reach.max.y) {
                continue;
            }
            let (barriers, cost) = (cell.barriers, cell.cost);
            self.cells[index] = Cell {
                corners: inside,
                barriers: barriers | obstacle.barriers(),
                cost: cost * obstacle.cost(),
            };
            self.cells.extend(outside.into_iter().map(|corners| Cell { corners, barriers, cost }));
            self.directions.extend(sides.iter().map(|side| side.normal.perp()));
            self.is_touched = true;
        }
    }

    pub fn triangulate(&mut self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for Cell { corners, barriers, cost } in &self.cells {
            let (hub, mut spoke) = corners[0];
            for last in 2..corners.len() {
                let (second, third) = (corners[last - 1], corners[last]);
                let cut = self.directions.len() as u32;
                self.directions.push(flat(third.0 - hub).normalize_or_zero());
                let back = if last + 1 == corners.len() { third.1 } else { Line { cut, is_reversed: true } };
                let lines = [spoke, second.1, back];
                pieces.push(Piece {
                    corners: [hub, second.0, third.0],
                    lines,
                    barriers: *barriers,
                    cost: *cost,
                });
                spoke = Line { cut, is_reversed: false };
            }
        }
        pieces
    }
}

/// Leaves the part inside the half-plane, which may be nothing, and returns any other.
fn split_off(corners: &mut Corners, side: &HalfPlane, cut: u32) -> Option<Corners> {
    let distance = |corner: &(Vec3, Line)| {
        Some(side.distance(flat(corner.0))).filter(|distance| distance.abs() > ON_CUT).unwrap_or(0.0)
    };
    if corners.iter().all(|corner| distance(corner) <= 0.0) {
        return None;
    }
    if corners.iter().all(|corner| distance(corner) >= 0.0) {
        return Some(std::mem::take(corners));
    }
    let [inside, outside] = [false, true].map(|is_outside| {
        let (sign, along) = (if is_outside { -1.0 } else { 1.0 }, Line { cut, is_reversed: is_outside });
        let mut kept = Corners::new();
        for (corner, next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (here, there) = (distance(corner) * sign, distance(next) * sign);
            if here <= 0.0 {
                kept.push((corner.0, if here == 0.0 && there > 0.0 { along } else { corner.1 }));
            }
            if here * there < 0.0 {
                kept.push((
                    corner.0.lerp(next.0, here / (here - there)),
                    if here < 0.0 { along } else { corner.1 },
                ));
            }
        }
        kept
    });
    *corners = inside;
    Some(outside)
}
