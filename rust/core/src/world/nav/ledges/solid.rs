//! The places where a body's feet cannot be, because of one convex piece of the level.

use super::span::Span;
use crate::base::math::convex_hull;
use crate::world::nav::plan::Rect;
use glam::Vec2;

/// A point that is less than this many metres inside a solid is on its surface.
pub(super) const SKIN: f32 = 0.002;
/// The cosine of the steepest slope that is walked on. It is just over 45 degrees, as for a `CharacterBody2D`.
const FLOOR_COSINE: f32 = 0.69;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Solid {
    pub bounds: Rect,
    /// Anticlockwise. A box has none.
    corners: Vec<Vec2>,
}

/// The shares of a line between which it is inside a solid, and the normal of the side that it enters by.
pub(super) struct Passage {
    pub enters: f32,
    pub leaves: f32,
    pub normal: Vec2,
}

impl Solid {
    /// The hull of the corners, swept by a box.
    pub fn swept(corners: &[Vec2], by: Rect) -> Self {
        let own = Rect::around(corners.iter().copied());
        let is_box = own.corners().iter().all(|corner| corners.contains(corner));
        let swept = corners.iter().flat_map(|corner| by.moved(*corner).corners());
        Self { bounds: own.swept(by), corners: if is_box { Vec::new() } else { convex_hull(swept) } }
    }

    pub fn is_box(&self) -> bool {
        self.corners.is_empty()
    }

    fn sides(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let own = self.bounds.corners();
        let corner = move |index: usize| {
            if self.is_box() { own[index % 4] } else { self.corners[index % self.corners.len()] }
        };
        (0..if self.is_box() { 4 } else { self.corners.len() })
            .map(move |index| [corner(index), corner(index + 1)])
    }

    /// The sides that can be stood on, each from left to right.
    pub fn tops(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.sides().filter(|[from, to]| to.x - from.x > from.distance(*to) * FLOOR_COSINE)
    }

    /// Counts only what is more than `depth` inside.
    pub fn passage(&self, from: Vec2, to: Vec2, depth: f32) -> Option<Passage> {
        self.bounds.overlaps(Rect::around([from, to])).then_some(())?;
        let mut passage = Passage { enters: 0.0, leaves: 1.0, normal: Vec2::ZERO };
        for [start, end] in self.sides() {
            let normal = -(end - start).perp().normalize_or_zero();
            let [first, last] = [from, to].map(|point| normal.dot(point - start) + depth);
            let share = first / (first - last);
            match (first >= 0.0, last >= 0.0) {
                (true, true) => return None,
                (true, false) if share >= passage.enters => {
                    (passage.enters, passage.normal) = (share, normal)
                }
                (false, true) => passage.leaves = passage.leaves.min(share),
                _ => {}
            }
        }
        (passage.enters < passage.leaves).then_some(passage)
    }

    /// How far it reaches along x between two heights.
    pub fn span(&self, top: f32, bottom: f32) -> Option<Span> {
        let Rect { min, max } = self.bounds;
        (min.y < bottom - SKIN && max.y > top + SKIN).then_some(())?;
        if self.is_box() {
            return Some(Span { left: min.x, right: max.x });
        }
        self.sides().filter_map(|side| span_between_heights(side, top, bottom)).reduce(Span::union)
    }
}

/// The part of a line that lies between two heights.
pub(super) fn span_between_heights([from, to]: [Vec2; 2], top: f32, bottom: f32) -> Option<Span> {
    let heights = Span::between(from.y, to.y).overlap(Span { left: top, right: bottom })?;
    let x_at = |y: f32| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
    Some(if from.y == to.y {
        Span::between(from.x, to.x)
    } else {
        Span::between(x_at(heights.left), x_at(heights.right))
    })
}
