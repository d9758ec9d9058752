//! Looks ahead of a walker for solid things that the navmesh does not know of.

use crate::base::body::Body;
use crate::base::math::{at_height, flat};
use crate::world::nav::mesh::{NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use crate::world::rays::Rays;
use crate::world::spatial::Occupant;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// Anything lower is stepped over. In metres, and at most this share of the body's height.
const HEIGHT: f32 = 0.7;
const HEIGHT_SHARE: f32 = 0.75;
/// A body that has snagged also feels at this share of its height, and of its radius to either side.
const SNAG_SHARE: f32 = 0.9;
/// In seconds.
const LONGEST_SWEEP_INTERVAL: f32 = 0.11;
/// It feels again before it gets this near to the end of the last look, in metres.
const MARGIN: f32 = 1.0;
/// A look covers this many intervals of walking beyond that, within these limits in metres.
const INTERVALS_AHEAD: f32 = 1.2;
const LENGTH_LIMITS: (f32, f32) = (0.5, 6.0);
/// A look also serves a direction within about 20 degrees.
const SAME_DIRECTION: f32 = 0.94;
/// A hit is confirmed from this far before it to this far behind, in metres, above the navmesh there.
const CONFIRMING_LENGTH: f32 = 0.5;
const ABOVE_MESH: f32 = 0.1;

/// A player who shuts a gate does it in the face of those who have less than this many metres to go.
pub(crate) const CLOSING_IN_DISTANCE: f32 = 15.0;

#[inline]
pub(crate) fn is_closing_in(walker: &Occupant) -> bool {
    walker.target.is_some() && walker.remaining < CLOSING_IN_DISTANCE && walker.velocity != Vec2::ZERO
}

/// The looks go to the left, ahead and to the right in turn. One line would miss a thin wall that it runs along.
#[inline]
pub(crate) fn sweep(look: Vec2, radius: f32, turn: u32) -> Vec2 {
    look + look.perp().normalize_or_zero() * radius * ((turn % 3) as f32 - 1.0)
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Feeler {
    direction: Vec2,
    /// How much further it may walk on the last look, in metres.
    length_left: f32,
    time_left: f32,
    has_snagged: bool,
    /// Which of its middle and its sides looks next.
    turn: u8,
    pub is_due: bool,
}

impl Feeler {
    #[inline]
    pub fn update(&mut self, direction: Vec2, speed: f32, delta: f32, interval: f32) {
        (self.length_left, self.time_left) =
            (self.length_left - speed * delta, self.time_left.min(interval) - delta);
        self.is_due = speed > 0.0
            && (self.length_left.min(self.time_left) <= 0.0
                || self.direction.dot(direction) < SAME_DIRECTION);
        if self.is_due {
            (self.direction, self.time_left) = (direction, interval);
            self.length_left = (speed * interval * INTERVALS_AHEAD).clamp(LENGTH_LIMITS.0, LENGTH_LIMITS.1);
        }
    }

    pub fn feel_soon(&mut self, has_snagged: bool) {
        (self.time_left, self.has_snagged) = (0.0, self.has_snagged || has_snagged);
    }

    /// The ends of a short ray that meets a solid.
    pub fn feel(
        &mut self,
        body: &Body,
        spot: NavPoint,
        (mesh, access): (&NavMesh, Access),
        mask: u32,
        rays: &mut dyn Rays,
    ) -> Option<[Vec3; 2]> {
        let (shape, direction) = (body.shape, self.direction);
        let low = HEIGHT.min(shape.height * HEIGHT_SHARE);
        let (high, aside) = (shape.height * SNAG_SHARE, shape.half_width() * SNAG_SHARE);
        let offsets = [(0.0, low), (aside, low), (-aside, low), (0.0, high)];
        // One that glides never snags, so it feels with its sides in turn, if it looks often enough for that.
        let sweeps = body.glides && self.time_left <= LONGEST_SWEEP_INTERVAL;
        self.turn = if sweeps { (self.turn + 1) % 3 } else { 0 };
        let turn = usize::from(self.turn);
        let offsets = if std::mem::take(&mut self.has_snagged) { &offsets } else { &offsets[turn..=turn] };
        let walk = |from: NavPoint, step: Vec2| mesh.trace(from, flat(from.at) + step, access).end;
        offsets.iter().find_map(|(aside, height)| {
            let start = if *aside == 0.0 { spot } else { walk(spot, direction.perp() * *aside) };
            let lift = Vec3::Y * (body.feet().y + height - spot.at.y);
            let end = walk(start, direction * (self.length_left + MARGIN));
            let hit = flat(rays.solid(start.at + lift, end.at + lift, mask)?);
            // A straight ray cuts through the top of a stair, which the navmesh leads over.
            let under = walk(start, hit - flat(start.at));
            let floor = under.at.y.max(walk(under, direction * CONFIRMING_LENGTH).at.y);
            let level = floor + lift.y.max(ABOVE_MESH.min(lift.y + shape.height - height));
            let back = CONFIRMING_LENGTH.min(hit.distance(flat(start.at)));
            let ray = [-back, CONFIRMING_LENGTH].map(|along| at_height(hit + direction * along, level));
            rays.solid(ray[0], ray[1], mask).map(|_| ray)
        })
    }
}
