//! Stepping out of a doorway, so that those behind can get at the target too.

use crate::base::math::flat;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::locomotion::{Gait, Goal, Intent};
use crate::tactics::PositionQuery;
use crate::world::actors::Actor;
use crate::world::nav::mesh::NavPoint;
use glam::{Vec2, Vec3};

/// It looks behind it this often, and walks for at most this long, in seconds.
const LOOK_INTERVAL: f32 = 0.3;
const LONGEST_WALK: f32 = 2.5;
/// Someone waits behind it if their body is within this many metres, and slower than this in metres a second.
const WAITING_DISTANCE: f32 = 0.6;
const WAITING_SPEED: f32 = 0.5;
/// A gap is narrow if the navmesh there is less than this many metres wide.
const NARROW_WIDTH: f32 = 2.2;
/// The places that it tries lie round the target in these steps of 25 degrees, from where it is.
const STEP: f32 = 0.436;
const STEPS: std::ops::RangeInclusive<u8> = 2..=7;

/// The walk to another place round the target, while it has one to make.
#[inline]
pub(super) fn walk(actor: &Actor, blackboard: &mut Blackboard, context: &TickContext) -> Option<Intent> {
    // The cooldown serves as its clock, so that a crowd needs no memory for this.
    let clock = blackboard.arsenal.cooldown;
    if !blackboard.footwork.makes_room()
        && (clock / LOOK_INTERVAL).floor() != ((clock + context.delta) / LOOK_INTERVAL).floor()
    {
        let place =
            blocks_a_gap(actor, blackboard, context).then(|| free_place(actor, blackboard, context))??;
        blackboard.footwork.positioning().room = Some((place, LONGEST_WALK));
    }
    let room = blackboard.footwork.makes_room().then(|| &mut blackboard.footwork.positioning().room)?;
    *room = room.filter(|(place, time_left)| *time_left > 0.0 && !context.trip.has_ended_at(*place));
    let (place, time_left) = room.as_mut()?;
    *time_left -= context.delta;
    let go = Intent::go(Goal::place(*place), context.config.motion.run_speed);
    Some(Intent { gait: Gait::Strafing, face_at_rest: Some(actor.origin), ..go })
}

fn blocks_a_gap(actor: &Actor, blackboard: &Blackboard, context: &TickContext) -> bool {
    let (Some(mesh), Some(target)) = (context.nav.mesh_under(context.spot), blackboard.sight.target()) else {
        return false;
    };
    let (forward, access) =
        (flat(actor.origin - context.body.origin).normalize_or_zero(), context.access.with_doors_shut());
    let is_narrow = |spot: NavPoint| {
        let room = |side: Vec2| {
            flat(mesh.trace(spot, flat(spot.at) + side * NARROW_WIDTH, access).end.at - spot.at).length()
        };
        room(forward.perp()) + room(-forward.perp()) < NARROW_WIDTH
    };
    let mut blocks = false;
    context.crowd.for_each_near(
        flat(context.body.origin),
        context.body.shape.radius + WAITING_DISTANCE,
        |other, offset| {
            let waits = other.target == Some(target.id)
                && !other.holds_ground
                && other.velocity.length() < WAITING_SPEED;
            blocks = blocks
                || waits
                    && offset.dot(forward) < 0.0
                    && is_narrow(mesh.trace(context.spot, other.at, access).end);
        },
    );
    blocks
}

/// The furthest round that is free, which leaves the near ones to those who follow.
fn free_place(actor: &Actor, blackboard: &Blackboard, context: &TickContext) -> Option<Vec3> {
    let (mesh, access) = (context.nav.mesh_under(context.spot)?, context.access.with_doors_shut());
    let (centre, offset) = (mesh.locate(actor.feet(), access)?, flat(context.body.origin - actor.origin));
    let angles = STEPS.rev().flat_map(|step| [STEP, -STEP].map(|angle| angle * f32::from(step)));
    let walks = angles
        .map(|angle| mesh.trace(centre, flat(actor.origin) + Vec2::from_angle(angle).rotate(offset), access));
    let places = walks.filter(|walk| walk.wall.is_none()).map(|walk| walk.end.at);
    let is_free = |place: &Vec3| {
        context.crowd.has_room(*place, &context.body.shape)
            && blackboard.post.is_within_leash(*place, 0.0, context.config)
    };
    PositionQuery::over(places).filter(is_free).first()
}
