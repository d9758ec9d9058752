//! How far the goal is from behind a portal, measured in straight lines round corners.

use crate::base::math::{nearest_on_segment, side};
use glam::Vec2;

/// These find the best crossing of a portal to a hundredth of its length.
const CROSSING_STEPS: u32 = 10;
/// A view that starts at a change of cost does so at least and at most this many metres from it.
const PIVOT_INSET: f32 = 0.01;
const DEEPEST_APEX: f32 = 50.0;

/// The view back from the last corner before the goal (the apex) through a run of portals.
/// Carrying it through the search is what makes paths direct: costs are those of the taut
/// path, not of a tour of the portals' middles.
#[derive(Clone, Copy, Default)]
pub(super) struct Window {
    apex: Vec2,
    apex_cost: f32,
    /// The tightest corners so far on the walker's right and left.
    edges: [Vec2; 2],
    /// The cost of a metre between the apex and the portal.
    rate: f32,
    /// Positive if the way bends towards `perp` at the apex, and 0 if that is no corner.
    bend: f32,
}

impl Window {
    /// Looks from `apex` straight at a portal.
    pub fn open(apex: Vec2, apex_cost: f32, rate: f32, portal: [Vec2; 2]) -> Self {
        Self { apex, apex_cost, edges: portal, rate, bend: 0.0 }
    }

    pub fn rate(&self) -> f32 {
        self.rate
    }

    pub fn reaimed(self, portal: [Vec2; 2]) -> Self {
        Self { edges: portal, ..self }
    }

    pub fn with_toll(self, toll: f32) -> Self {
        Self { apex_cost: self.apex_cost + toll, ..self }
    }

    /// Seen from the apex, the walker's right is on the left.
    #[inline]
    fn hidden_by(apex: Vec2, [right, left]: [Vec2; 2], point: Vec2) -> Option<Vec2> {
        match (side(apex, right, point) > 0.0, side(apex, left, point) < 0.0) {
            (false, false) => None,
            (true, false) => Some(right),
            (false, true) => Some(left),
            (true, true) => {
                let via = |corner: Vec2| apex.distance(corner) + corner.distance(point);
                Some(if via(right) <= via(left) { right } else { left })
            }
        }
    }

    /// The corner that a walker at `point` heads for through `portal`, and the cost from there.
    #[inline]
    pub fn last_corner(&self, portal: [Vec2; 2], point: Vec2) -> (Vec2, f32) {
        let (mut corner, mut cost) = (self.apex, self.apex_cost);
        for opening in [self.edges, portal] {
            if let Some(next) = Self::hidden_by(corner, opening, point) {
                (corner, cost) = (next, cost + corner.distance(next) * self.rate);
            }
        }
        (corner, cost)
    }

    #[inline]
    pub fn cost_from(&self, portal: [Vec2; 2], point: Vec2) -> f32 {
        let (corner, cost) = self.last_corner(portal, point);
        cost + corner.distance(point) * self.rate
    }

    /// Where someone at `point`, on ground that costs `rate`, best crosses the portal, and the whole cost.
    pub fn crossing(&self, portal: [Vec2; 2], point: Vec2, rate: f32) -> (Vec2, f32) {
        let at = |share: f32| portal[0].lerp(portal[1], share);
        let cost = |share| self.cost_from(portal, at(share)) + at(share).distance(point) * rate;
        // The cost has one lowest point along the portal.
        let narrow = |[low, high]: [f32; 2], _| {
            let (left, right) = (low + (high - low) * 0.4, low + (high - low) * 0.6);
            if cost(left) < cost(right) { [low, right] } else { [left, high] }
        };
        let [low, high] = (0..CROSSING_STEPS).fold([0.0, 1.0], narrow);
        (at(low.midpoint(high)), cost(low.midpoint(high)))
    }

    /// As [`Self::narrowed`], where the ground before `portal` costs `rate`. Straight lines bend there, so the
    /// view starts again. From dearer ground the apex seems further off, as it does through water.
    pub fn refracted(&self, portal: [Vec2; 2], earlier: [Vec2; 2], rate: f32) -> Self {
        let aim = nearest_on_segment(earlier[0], earlier[1], self.apex);
        let (pivot, before) =
            (self.crossing(portal, aim, rate).0, (portal[1] - portal[0]).perp().normalize_or_zero());
        let (corner, _) = self.last_corner(portal, pivot);
        let cost = self.cost_from(portal, pivot);
        if rate < self.rate {
            return Self::open(pivot + before * PIVOT_INSET, cost, rate, earlier);
        }
        let along = (pivot - corner).normalize_or_zero().dot(before.perp()) * self.rate / rate;
        let heading = before.perp() * along + before * (1.0 - along * along).sqrt();
        let depth = (pivot.distance(corner) * rate / self.rate).clamp(PIVOT_INSET, DEEPEST_APEX);
        Self::open(pivot - heading * depth, cost - depth * rate, rate, portal).narrowed(portal, earlier)
    }

    /// At a corner that [`Self::last_corner`] has given for this point.
    pub fn bend_at(&self, corner: Vec2, point: Vec2) -> f32 {
        if corner == self.apex { self.bend } else { (corner - point).perp_dot(self.apex - corner) }
    }

    pub fn least_cost(&self, portal: [Vec2; 2]) -> f32 {
        (self.apex_cost + nearest_on_segment(portal[0], portal[1], self.apex).distance(self.apex) * self.rate)
            .max(0.0)
    }

    /// The cost from a point that may lie on the goal's side of the portal, and so has to come
    /// round to it first.
    pub fn cost_through(&self, portal: [Vec2; 2], point: Vec2) -> f32 {
        if side(portal[0], portal[1], point) >= 0.0 {
            return self.cost_from(portal, point);
        }
        let along = (portal[1] - portal[0]).normalize_or_zero();
        let offset = point - portal[0];
        self.cost_from(portal, portal[0] + along * (2.0 * along.dot(offset)) - offset)
    }

    /// Carries the view from `portal` back to `earlier`, which the walker passes first.
    pub fn narrowed(&self, portal: [Vec2; 2], earlier: [Vec2; 2]) -> Self {
        let [right, left] = self.edges;
        let out_of_view = earlier.iter().all(|end| side(self.apex, right, *end) >= 0.0)
            || earlier.iter().all(|end| side(self.apex, left, *end) <= 0.0);
        if out_of_view {
            let middle = earlier[0].midpoint(earlier[1]);
            let (corner, cost) = self.last_corner(portal, middle);
            return Self {
                bend: self.bend_at(corner, middle),
                ..Self::open(corner, cost, self.rate, earlier)
            };
        }
        let right = if side(self.apex, right, earlier[0]) <= 0.0 { earlier[0] } else { right };
        let left = if side(self.apex, left, earlier[1]) >= 0.0 { earlier[1] } else { left };
        Self { edges: [right, left], ..*self }
    }
}
