//! Meeting traffic: keep to the right, and back off where that is not enough.
//!
//! Two dense crowds that only dodge end up as one plug. So whoever is on the wrong side walks backwards,
//! and those behind it do too, until there is room to fall in on the right.

use crate::world::spatial::{Crowd, Occupant};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Traffic is minded from this far ahead, and in a crowd from this far to the right. In metres.
const LOOK_AHEAD: f32 = 6.0;
const SORTING_WIDTH: f32 = 2.8;
/// Someone comes the other way if they head more than 120 degrees from it.
const ONCOMING_COSINE: f32 = -0.5;
/// With fewer than this many coming, each is passed on whichever side is nearer.
const CROWD: u32 = 3;
/// Sideways and backwards, it goes at these shares of its speed.
const SIDE_PACE: f32 = 0.7;
const BACK_PACE: f32 = 0.6;
/// It is face to face with someone whose body is within this many metres of its own.
const FACE_TO_FACE: f32 = 0.45;
/// Each must also head within about 75 degrees of the other.
const TOWARDS_COSINE: f32 = 0.25;
/// It is on the wrong side if the wall on its right is this much further than that on its left, in metres.
const OFF_CENTRE: f32 = 0.3;
/// A gap is closed in no less than this many seconds, and to no less than this many metres.
const CLOSING_TIME: f32 = 0.25;
const LEAST_GAP: f32 = 0.03;
const MOST_NEAR: usize = 12;
/// All who go more this way than not have the right of way. It lies along no axis, as corridors do.
const RIGHT_OF_WAY: Vec2 = Vec2::new(0.93, 0.37);

/// What others need to know of someone in traffic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Lane {
    pub is_wrong_side: bool,
    pub is_backing: bool,
}

pub(super) struct Traffic {
    /// To the right, from -1 to 1.
    shift: f32,
    /// Of someone whom it is face to face with: whether they are on the wrong side, and their heading.
    facing: Option<(bool, Vec2)>,
    is_pushed_back: bool,
}

impl Traffic {
    /// `None` if nobody comes its way. `is_crossed` says that a stranger on the move is holding it up.
    pub fn ahead_of(
        me: &Occupant,
        direction: Vec2,
        gap: f32,
        is_crossed: bool,
        crowd: &Crowd,
    ) -> Option<Self> {
        let range = LOOK_AHEAD.min(me.remaining);
        let middle = me.at + direction * range * 0.5;
        if !is_crossed && !crowd.has_traffic_against(middle, range * 0.5, direction) {
            return None;
        }
        let mut traffic = Self { shift: 0.0, facing: None, is_pushed_back: false };
        let (mut count, mut sorting, mut nearest) = (0, 0.0_f32, f32::MAX);
        crowd.for_each_near(middle, range * 0.5 + me.radius, |other, _| {
            let (offset, heading) = (other.at - me.at, other.heading());
            let (ahead, rightward) = (offset.dot(direction), offset.dot(direction.perp()));
            let is_stranger = me.target.is_none() || me.target != other.target && me.target != Some(other.id);
            let contact = me.half_width() + other.half_width();
            let room = contact + gap.max(LEAST_GAP);
            // At a corner, two can be in each other's way without being opposed.
            let is_face_to_face = offset.length() < contact + FACE_TO_FACE
                && ahead.min(-offset.dot(heading)) > offset.length() * TOWARDS_COSINE;
            let is_opposed = heading.dot(direction) < ONCOMING_COSINE || is_crossed && is_face_to_face;
            let comes = is_opposed && (other.is_backing || is_stranger && ahead < other.remaining);
            if !comes || ahead <= 0.0 || other.id == me.id || !me.is_level_with(other) {
                return;
            }
            count += 1;
            if rightward < SORTING_WIDTH && !other.is_backing {
                sorting = sorting.max(((room + rightward) / gap.max(LEAST_GAP)).min(1.0));
            }
            if rightward.abs() < room && ahead < nearest {
                (nearest, traffic.shift) = (ahead, if rightward > contact * 0.25 { -1.0 } else { 1.0 });
            }
            if is_face_to_face {
                traffic.is_pushed_back |= other.is_backing;
                traffic.facing =
                    traffic.facing.or((!other.is_backing).then_some((other.is_wrong_side, heading)));
            }
        });
        if count >= CROWD {
            traffic.shift = sorting.max(traffic.shift.abs());
        }
        (count > 0).then_some(traffic)
    }

    /// The velocity, as a share of its speed. `room` gives the distance to the wall in a direction.
    pub fn steer(
        &self,
        me: &Occupant,
        (direction, speed): (Vec2, f32),
        is_held_up: bool,
        crowd: &Crowd,
        room: impl Fn(Vec2) -> f32,
    ) -> (Vec2, Lane) {
        let right = direction.perp();
        let (right_room, left_room) = (room(right), room(-right));
        let is_wrong_side = right_room > left_room + OFF_CENTRE;
        let must_yield = |(is_also_wrong, heading): (bool, Vec2)| match (is_wrong_side, is_also_wrong) {
            (true, false) => true,
            (false, true) => false,
            _ => (direction - heading).dot(RIGHT_OF_WAY) < 0.0,
        };
        let is_backing = self.is_pushed_back || is_held_up && self.facing.is_some_and(must_yield);
        // With a wall on the nearer side, it passes on the other.
        let shift = if self.shift < 0.0 && left_room < OFF_CENTRE { 1.0 } else { self.shift };
        let aside = (shift * SIDE_PACE)
            .clamp(-left_room / (speed * CLOSING_TIME), right_room / (speed * CLOSING_TIME));
        let wanted = direction * if is_backing { -BACK_PACE } else { 1.0 } + right * aside;
        (
            without_collisions(me, wanted.clamp_length_max(1.0) * speed, crowd) / speed,
            Lane { is_wrong_side, is_backing },
        )
    }
}

/// Slides along those who are near, where looking for a free direction would stand still.
fn without_collisions(me: &Occupant, mut velocity: Vec2, crowd: &Crowd) -> Vec2 {
    let (mut limits, mut count) = ([(Vec2::ZERO, 0.0); MOST_NEAR], 0);
    crowd.for_each_near(me.at, me.radius + (velocity.length() * CLOSING_TIME).min(1.0), |other, offset| {
        if other.id != me.id && me.is_level_with(other) && count < MOST_NEAR {
            let (offset, touching) = me.approach(other, offset);
            let (towards, gap) = (offset.normalize_or_zero(), offset.length() - touching - LEAST_GAP);
            limits[count] = (towards, gap.max(0.0) / CLOSING_TIME + other.velocity.dot(towards).max(0.0));
            count += 1;
        }
    });
    for (towards, most) in limits[..count].iter().cycle().take(count * 3) {
        velocity -= *towards * (velocity.dot(*towards) - most).max(0.0);
    }
    velocity
}
