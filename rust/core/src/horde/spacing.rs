//! Keeps a horde's bodies apart. Each keeps its gap only from those who are nearer their goal, so a crowd
//! queues without pressure. It may lean on the others a little, which moves them, so that no two block each other.

use super::context::Context;
use super::grid::{Neighbour, Surrounding};
use super::rows::{HOLDS_GROUND, Motion, Presence};
use crate::base::ids::HordeId;
use crate::base::math::{at_height, flat, scramble};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// It heeds those who are within this many metres of touching.
pub(super) const LOOK_AHEAD: f32 = 0.35;
/// A gap is closed, and an overlap undone, over about this many seconds.
const CLOSING_TIME: f32 = 0.12;
/// One who is ahead may stop in mid-stride. So while it touches them, it counts on this much less of their speed for
/// each second of its stride.
const DOUBT_RATE: f32 = 4.0;
/// It is in a heap if its overlaps add up to this many radii. It leaves that at between these speeds, in m/s.
const HEAP_DEPTH: f32 = 4.0;
const HEAP_SPEEDS: [f32; 2] = [1.2, 3.5];
const MOST_NEIGHBOURS: usize = 16;
/// Bounds the work for a body inside a heap of others.
pub(super) const LONGEST_RUN: usize = 24;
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
/// And this share of their radius into smaller bodies.
const LEAN_ON_SMALLER: f32 = 0.1;
/// Another opposes it if they face it and are ahead of it, both within 60 degrees, and this many metres from touching.
const OPPOSING_COSINE: f32 = 0.5;
const OPPOSING_GAP: f32 = 0.4;
/// Two in one queue differ by less than this in how far they have to go, in metres.
const SAME_QUEUE: f32 = 4.0;

/// A body that is so many times as wide as others does not wait for them, but keeps this share of its speed.
const GIANT_RATIO: f32 = 3.0;
const GIANT_PACE: f32 = 0.45;

/// The lower bits of a key, which hold the member's id.
const ID_BITS: u32 = 20;

/// How a member deals with those in its way.
#[derive(Clone, Copy)]
pub(super) struct Passing {
    pub may_circle: bool,
    /// It walks through those who should give way.
    pub barges: bool,
    /// As its last [`Passage`] had it.
    pub leaves_heap: bool,
}

#[derive(Default)]
pub(super) struct Passage {
    pub velocity: Vec2,
    pub meets_agent: bool,
    pub is_opposed: bool,
    /// It is opposed by one with another goal, or follows one who veers. So a whole crowd turns aside.
    pub veers: bool,
    /// It runs straight on until it has room. Pushes alone would take minutes to undo a heap.
    pub leaves_heap: bool,
}

#[inline]
pub(super) fn as_neighbour(motion: &Motion, context: &Context) -> Neighbour {
    neighbour(motion, context.id, context.packed_radius)
}

#[inline]
pub(super) fn neighbour(motion: &Motion, horde: HordeId, radius: u16) -> Neighbour {
    Neighbour {
        at: flat(motion.feet),
        velocity: flat(motion.velocity),
        feet_height: motion.feet.y,
        radius: motion.scale(radius) * u16::from(motion.presence == Presence::Living),
        course: motion.course,
        remaining: motion.remaining,
        key: motion.id.0.wrapping_add(first_key(horde)),
    }
}

/// A member's key among all hordes is its id plus this. It rises with the horde's id, so that ties between two
/// hordes go the same way when their level is made again.
#[inline]
pub(super) fn first_key(horde: HordeId) -> u32 {
    horde.0 << ID_BITS
}

/// For a choice by lot, which must not depend on how many hordes were made before.
#[inline]
fn without_horde(key: u32) -> u32 {
    key % (1 << ID_BITS)
}

/// The velocity nearest to the wanted one that touches nobody in the next `time` seconds.
pub(super) fn keep_apart(
    me: &Neighbour,
    wanted: Vec2,
    passing: Passing,
    [gap, height, time]: [f32; 3],
    grid: Surrounding,
) -> Passage {
    // The distances are tested with no branch, since that one could not be predicted.
    let (mut near, mut count, mut larger) = ([me; MOST_NEIGHBOURS + 1], 0, 0);
    // The large come first, since the list may fill up.
    for layer in grid.heeded.iter().rev() {
        let reach = me.radius() + layer.widest + gap + LOOK_AHEAD;
        larger = count;
        layer.for_each_run(
            me.at,
            #[inline(always)]
            |mut run| {
                if run.len() > LONGEST_RUN {
                    run = &run[without_horde(me.key) as usize % (run.len() - LONGEST_RUN)..][..LONGEST_RUN];
                }
                for other in run {
                    let is_near = (other.at.distance_squared(me.at) < reach * reach)
                        & ((other.feet_height - me.feet_height).abs() < height)
                        & (other.key != me.key);
                    near[count] = other;
                    count = (count + usize::from(is_near)).min(MOST_NEIGHBOURS);
                }
            },
        );
    }
    let rate = 1.0 / (CLOSING_TIME + time * 0.5);
    let trust = (1.0 - time * DOUBT_RATE).max(0.0);
    let mut passage = match count {
        0 => Passage { velocity: wanted, ..Passage::default() },
        _ => pass(me, (&near[..count], larger), wanted, passing, [gap, rate, trust, grid.age]),
    };
    if !grid.smaller.is_empty() {
        passage.velocity = lean_on_smaller(me, passage.velocity, [height, rate], grid);
    }
    passage
}

/// The first `larger` of those who are near have the right of way.
#[inline]
fn pass(
    me: &Neighbour,
    (near, larger): (&[&Neighbour], usize),
    wanted: Vec2,
    Passing { may_circle, barges, leaves_heap }: Passing,
    [gap, rate, trust, age]: [f32; 4],
) -> Passage {
    let (mut velocity, mut push, mut limits) = (wanted, Vec2::ZERO, [(Vec2::ZERO, 0.0); MOST_NEIGHBOURS]);
    let (mut meets_agent, mut is_opposed, mut veers) = (false, false, false);
    let mut crush = 0.0;
    let (radius, least_ahead) = (me.radius(), wanted.length() * OPPOSING_COSINE);
    for (index, (other, limit)) in near.iter().zip(&mut limits).enumerate() {
        let offset = other.at + other.velocity * age - me.at;
        let distance = offset.length();
        meets_agent |= other.remaining == Neighbour::AGENT;
        let towards = if distance > 1e-3 { offset / distance } else { parting(me.key, other.key) };
        let gives_way = (index < larger)
            | (other.remaining < me.remaining)
            | (other.remaining == me.remaining) & (other.key < me.key);
        let skin = distance - radius - other.radius();
        crush -= (skin + radius * LEAN).min(0.0) * f32::from(index >= larger);
        let room = skin - if gives_way { gap } else { 0.0 };
        let share = if gives_way { 1.0 } else { 0.5 * f32::from(me.remaining != HOLDS_GROUND) };
        push += towards * (room + SLACK).min(0.0) * share;
        if skin < OPPOSING_GAP {
            let alignment = other.course.facing().dot(wanted);
            let has_same_goal = other.course.has_goal_of(me.course);
            let opposes = (towards.dot(wanted) > least_ahead) & (alignment < -least_ahead);
            // Two goals may share a number, but their followers then hardly have equally far to go.
            is_opposed |= opposes & (!has_same_goal | ((other.remaining - me.remaining).abs() > SAME_QUEUE));
            veers |=
                if has_same_goal { gives_way & other.course.veers() & (alignment > 0.0) } else { opposes };
        }
        // Once it is deeper than a lean, it does not follow one who moves off, or each jostle would add to that.
        let deepest = skin + radius * LEAN;
        let free = if gives_way { room.max(deepest.min(0.0)) } else { deepest };
        let leaving = other.velocity.dot(towards).max(0.0) * if skin < 0.0 { trust } else { 1.0 };
        let allowed = (free * rate + leaving).max(0.0);
        *limit = (towards * f32::from(gives_way || !barges), allowed);
        velocity -= limit.0 * (velocity.dot(limit.0) - allowed).max(0.0);
    }
    if crush > if leaves_heap { 0.0 } else { radius * HEAP_DEPTH } {
        return Passage { velocity: way_out_of_heap(me), meets_agent, is_opposed, veers, leaves_heap: true };
    }
    let limits = &limits[..near.len()];
    let allowed = |velocity: Vec2| {
        let free_share =
            |(towards, allowed): &(Vec2, f32)| (allowed + 1e-2) / velocity.dot(*towards).max(1e-6);
        velocity * limits.iter().map(free_share).fold(1.0, f32::min)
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
        push = limits.iter().fold((push * rate * PUSH_SHARE).clamp_length_max(FASTEST_PUSH), short_of);
    }
    Passage {
        velocity: best * f32::from(is_worthwhile) + push,
        meets_agent,
        is_opposed,
        veers,
        leaves_heap: false,
    }
}

/// Each has a speed of its own, or they would run on together. One whom a wall has slowed tries another way.
#[cold]
fn way_out_of_heap(me: &Neighbour) -> Vec2 {
    let key = without_horde(me.key);
    let share = (scramble(key) >> 24) as f32 / 255.0;
    let speed = HEAP_SPEEDS[0] + (HEAP_SPEEDS[1] - HEAP_SPEEDS[0]) * share;
    let goes_on = (me.velocity.length() - speed).abs() < speed * 0.01;
    speed * if goes_on { me.velocity.normalize() } else { parting(key, (me.at.x + me.at.y * 3.0).to_bits()) }
}

/// It goes no faster than smaller bodies get out of its way, and those that cannot push it back.
#[cold]
fn lean_on_smaller(me: &Neighbour, velocity: Vec2, [height, rate]: [f32; 2], grid: Surrounding) -> Vec2 {
    let (mut share, mut push) = (1.0_f32, Vec2::ZERO);
    for layer in grid.smaller {
        let is_giant = me.radius() > layer.widest * GIANT_RATIO;
        layer.for_each_run_near(me.at, me.radius() + layer.widest + LOOK_AHEAD, |run| {
            for other in run.iter().filter(|other| (other.feet_height - me.feet_height).abs() < height) {
                let (towards, distance) =
                    (other.at + other.velocity * grid.age - me.at).normalize_and_length();
                let room = distance - me.radius() - other.radius() * (1.0 - LEAN_ON_SMALLER);
                let allowed = (room * rate + other.velocity.dot(towards).max(0.0)).max(0.0);
                let closing = velocity.dot(towards);
                if closing > allowed {
                    share = share.min((allowed / closing).max(GIANT_PACE * f32::from(is_giant)));
                }
                push += towards * room.min(0.0) * f32::from(!is_giant);
            }
        });
    }
    velocity * share + (push * rate).clamp_length_max(FASTEST_PUSH)
}

/// For a flier: the way from its neighbours, which is 1 long for each that it touches.
pub(super) fn separation(me: &Neighbour, gap: f32, grid: Surrounding) -> Vec3 {
    let mut push = Vec3::ZERO;
    for layer in grid.heeded.iter().filter(|_| me.radius > 0) {
        layer.for_each_run(me.at, |run| {
            for other in run.iter().take(LONGEST_RUN * 2).filter(|other| other.key != me.key) {
                let offset = at_height(me.at - other.at, me.feet_height - other.feet_height);
                let depth = 1.0 - (offset.length() - me.radius() - other.radius()) / (gap + LOOK_AHEAD);
                if depth > 0.0 {
                    // The nudge lifts one of two who are level.
                    let nudge =
                        parting(me.key, other.key).extend(if me.key < other.key { 1.0 } else { -1.0 });
                    push += (offset + nudge.xzy() * 0.05).normalize_or_zero() * depth;
                }
            }
        });
    }
    push
}

/// For two on one point. They get opposite directions.
#[cold]
fn parting(own: u32, other: u32) -> Vec2 {
    let angle = scramble(without_horde(own) ^ without_horde(other)) >> 16;
    Vec2::from_angle(angle as f32) * if own < other { 1.0 } else { -1.0 }
}
