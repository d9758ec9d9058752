//! Running from whoever has frightened it. That takes no search, so a whole horde can do it at once.

use crate::base::math::{flat, forward_of};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::locomotion::{Go, Intent};
use glam::Vec2;

/// The ways that it tries, in radians from straight away.
const TURNS: [f32; 4] = [0.0, 0.6, 1.2, 1.7];
/// A way needs floor for this many metres.
const ROOM: f32 = 1.2;

/// With no way on, it cowers.
pub(super) fn run(blackboard: &Blackboard, context: &TickContext) -> Intent {
    let (body, ahead) = (context.body, forward_of(context.body.yaw));
    let feared =
        blackboard.modifiers().feared.or(blackboard.target_id).and_then(|id| context.actors.living(id));
    let away = feared.map_or(ahead, |actor| flat(body.origin - actor.origin).normalize_or(ahead));
    // It keeps to the side that it has turned to, or it would dither at a wall.
    let side = away.perp_dot(ahead).signum();
    let ways = [side, -side]
        .into_iter()
        .flat_map(|side| TURNS.map(|turn| Vec2::from_angle(turn * side).rotate(away)));
    let has_floor =
        |way: &Vec2| context.nav.has_floor_along(context.spot, *way * ROOM, context.access.with_doors_shut());
    let go = ways.into_iter().find(has_floor).map_or(Go::Nowhere, Go::Along);
    Intent { go, speed: context.config.motion.run_speed, ..Intent::REST }
}
