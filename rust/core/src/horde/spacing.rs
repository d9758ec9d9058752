//! Keeps a horde's bodies apart. Each keeps its gap only from those who are nearer their goal, so a crowd
//! queues without pressure. It may lean on the others a little, which moves them, so that no two block each other.

use super::context::Context;
use super::grid::{Grid, Neighbour};
use super::rows::{HOLDS_GROUND, Motion, Presence};
use crate::base::ids::HordeId;
use crate::base::math::flat;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// It heeds those who are within this many metres of touching.
pub(super) const LOOK_AHEAD: f32 = 0.35;
/// A gap is closed, and an overlap undone, over about this many seconds.
const CLOSING_TIME: f32 = 0.12;
const MOST_NEIGHBOURS: usize = 16;
/// Bounds the work for a body inside a heap of others.
const LONGEST_RUN: usize = 24;
/// A body that can make less than this share of its speed waits.
const WAITING_SHARE: f32 = 0.12;
/// Below this share of its speed it tries these other directions, so that a crowd closes round its goal.
const HINDERED_SHARE: f32 = 0.8;
const SWERVES: [Vec2; 2] = [Vec2::new(0.77, 0.64), Vec2::new(0.17, 0.98)];
/// What moving at all is worth, beside getting nearer.
const SWERVE_MERIT: f32 = 0.5;
/// An overlap of less than this many metres is left alone, so that a crowd comes to rest.
const SLACK: f32 = 0.04;
/// The speed at which an overlap is undone at the most, in metres a second.
const FASTEST_PUSH: f32 = 3.0;
/// Both sides undo an overlap, on old news of each other, so each does only this share of it. More overshoots.
const PUSH_SHARE: f32 = 0.6;
/// It leans this share of its radius into those who should give way.
const LEAN: f32 = 0.25;
/// One who should give way opposes it if they are within 60 degrees of its way, and this many metres of touching.
const OPPOSING_COSINE: f32 = 0.5;
const OPPOSING_GAP: f32 = 0.1;

/// What a member does about those around it.
#[derive(Clone, Copy)]
pub(super) struct Manners {
    pub may_circle: bool,
    /// It walks through those who should give way and do not.
    pub barges: bool,
}

pub(super) struct Passage {
    pub velocity: Vec2,
    pub meets_agent: bool,
    pub is_opposed: bool,
}

#[inline]
pub(super) fn as_neighbour(motion: &Motion, context: &Context) -> Neighbour {
    neighbour(motion, context.id, context.body.shape.radius * f32::from(context.config.motion.keeps_spacing))
}

#[inline]
pub(super) fn neighbour(motion: &Motion, horde: HordeId, radius: f32) -> Neighbour {
    Neighbour {
        at: flat(motion.feet),
        velocity: flat(motion.velocity),
        feet_height: motion.feet.y,
        radius: radius * f32::from(motion.presence == Presence::Living),
        remaining: motion.remaining,
        key: motion.id.0.wrapping_add(first_key(horde)),
    }
}

/// A member's key among all hordes is its id plus this. It rises with the horde's id, so that ties between two
/// hordes go the same way when their level is made again.
#[inline]
pub(super) fn first_key(horde: HordeId) -> u32 {
    horde.0 << 20
}

/// The velocity nearest to the wanted one that touches nobody in the next `time` seconds.
pub(super) fn keep_apart(
    me: &Neighbour,
    wanted: Vec2,
    Manners { may_circle, barges }: Manners,
    [gap, height, time]: [f32; 3],
    grid: &Grid,
) -> Passage {
    // The distances are tested with no branch, since that one could not be predicted.
    let (mut near, mut count) = ([me; MOST_NEIGHBOURS + 1], 0);
    grid.for_each_run(me, |run| {
        let skipped = if run.len() > LONGEST_RUN { me.key as usize % (run.len() - LONGEST_RUN) } else { 0 };
        for other in run[skipped..].iter().take(LONGEST_RUN) {
            let reach = me.radius + other.radius + gap + LOOK_AHEAD;
            let is_near = (other.at.distance_squared(me.at) < reach * reach)
                & ((other.feet_height - me.feet_height).abs() < height)
                & (other.key != me.key);
            near[count] = other;
            count = (count + usize::from(is_near)).min(MOST_NEIGHBOURS);
        }
    });
    if count == 0 {
        return Passage { velocity: wanted, meets_agent: false, is_opposed: false };
    }
    let rate = 1.0 / (CLOSING_TIME + time * 0.5);
    let (mut velocity, mut push, mut limits) = (wanted, Vec2::ZERO, [(Vec2::ZERO, 0.0); MOST_NEIGHBOURS]);
    let (mut meets_agent, mut is_opposed, widest_peer) = (false, false, grid.widest_peer(me));
    let (lean, least_ahead) = (me.radius * LEAN, wanted.length() * OPPOSING_COSINE);
    for (other, limit) in near[..count].iter().zip(&mut limits) {
        let offset = other.at + other.velocity * grid.age - me.at;
        let distance = offset.length();
        meets_agent |= other.remaining == Neighbour::AGENT;
        let towards = if distance > 1e-3 { offset / distance } else { parting(me.key, other.key) };
        let gives_way = (other.remaining, other.key) < (me.remaining, me.key) || other.radius > widest_peer;
        let room = distance - me.radius - other.radius - if gives_way { gap } else { 0.0 };
        let share = if gives_way { 1.0 } else { 0.5 * f32::from(me.remaining != HOLDS_GROUND) };
        push += towards * (room + SLACK).min(0.0) * share;
        is_opposed |= !gives_way & (room < OPPOSING_GAP) & (towards.dot(wanted) > least_ahead);
        let allowed = (room + if gives_way { 0.0 } else { lean }).max(0.0) * rate
            + other.velocity.dot(towards).max(0.0);
        *limit = (towards * f32::from(gives_way || !barges), allowed);
        velocity -= limit.0 * (velocity.dot(limit.0) - allowed).max(0.0);
    }
    let allowed = |velocity: Vec2| {
        let free_share =
            |(towards, allowed): &(Vec2, f32)| (allowed + 1e-2) / velocity.dot(*towards).max(1e-6);
        velocity * limits[..count].iter().map(free_share).fold(1.0, f32::min)
    };
    let merit = |velocity: Vec2| velocity.dot(wanted) / wanted.length() + velocity.length() * SWERVE_MERIT;
    let side = wanted.perp_dot(velocity) + (me.key & 1) as f32 * 2e-3 - 1e-3;
    let mut best = allowed(velocity);
    if may_circle && best.dot(wanted) < wanted.length_squared() * HINDERED_SHARE {
        for swerve in SWERVES.map(|turn| allowed(turn.with_y(turn.y.copysign(side)).rotate(wanted))) {
            best = if merit(swerve) > merit(best) { swerve } else { best };
        }
    }
    let is_worthwhile = best.dot(wanted) >= 0.0
        && best.length_squared() > wanted.length_squared() * WAITING_SHARE * WAITING_SHARE;
    if push != Vec2::ZERO {
        // A push into the next body would only pass the overlap on.
        let short_of = |push: Vec2, (towards, most): &(Vec2, f32)| {
            push - *towards * (push.dot(*towards) - most).max(0.0)
        };
        push =
            limits[..count].iter().fold((push * rate * PUSH_SHARE).clamp_length_max(FASTEST_PUSH), short_of);
    }
    Passage { velocity: best * f32::from(is_worthwhile) + push, meets_agent, is_opposed }
}

/// For a flier: the way from its neighbours, which is 1 long for each that it touches.
pub(super) fn separation(me: &Neighbour, gap: f32, grid: &Grid) -> Vec3 {
    let mut push = Vec3::ZERO;
    grid.for_each_run(me, |run| {
        for other in run.iter().take(LONGEST_RUN * 2).filter(|other| other.key != me.key && me.radius > 0.0) {
            let offset = crate::base::math::at_height(me.at - other.at, me.feet_height - other.feet_height);
            let depth = 1.0 - (offset.length() - me.radius - other.radius) / (gap + LOOK_AHEAD);
            if depth > 0.0 {
                // The nudge lifts one of two who are level.
                let nudge = parting(me.key, other.key).extend(if me.key < other.key { 1.0 } else { -1.0 });
                push += (offset + nudge.xzy() * 0.05).normalize_or_zero() * depth;
            }
        }
    });
    push
}

/// For two on one point. They get opposite directions.
#[cold]
fn parting(own: u32, other: u32) -> Vec2 {
    let angle = (own ^ other).wrapping_mul(0x9e37_79b9) >> 16;
    Vec2::from_angle(angle as f32) * if own < other { 1.0 } else { -1.0 }
}
