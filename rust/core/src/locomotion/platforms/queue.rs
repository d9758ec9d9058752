//! Queueing behind others. A ledge has no room to go round them, so a body walks through all whom it does not wait for.

use crate::base::body::Body;
use glam::Vec2;

/// It waits for one who holds its ground within this many metres of its goal.
const CROWDED_GOAL: f32 = 3.0;
/// Close behind one who is faster than so many metres a second, it goes at this share of its speed.
const MOVING_SPEED: f32 = 0.3;
const FOLLOWING_PACE: f32 = 0.6;
/// Of two on one point, the other is ahead.
const SAME_POINT: f32 = 0.01;

/// A neighbour who holds its ground, or is after the same target and nearer to that.
pub(crate) struct Leader {
    pub offset: Vec2,
    pub radius: f32,
    pub speed: f32,
    pub holds_ground: bool,
}

/// Visits those whose edge is within some metres.
pub(crate) type Leaders<'a> = &'a dyn Fn(f32, &mut dyn FnMut(Leader));

/// The share of its speed at which it can go on. `way` is 1 or -1, and `to_goal` is along x, if that is on its floor.
pub(super) fn pace(body: &Body, gap: f32, (way, to_goal): (f32, Option<f32>), leaders: Leaders) -> f32 {
    let (mut pace, room) = (1.0_f32, body.shape.radius + gap);
    leaders(room, &mut |Leader { offset, radius, speed, holds_ground }| {
        let is_in_the_way =
            (-SAME_POINT..room + radius).contains(&(offset.x * way)) && offset.y.abs() < room + radius;
        let is_at_goal = || to_goal.is_some_and(|x| (0.0..CROWDED_GOAL).contains(&((x - offset.x) * way)));
        if is_in_the_way && (!holds_ground || is_at_goal()) {
            pace = pace.min(FOLLOWING_PACE * f32::from(speed > MOVING_SPEED));
        }
    });
    pace
}
