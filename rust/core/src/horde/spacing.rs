//! Keeps a horde's bodies apart. Each gives way only to those who are nearer their goal, so a crowd
//! queues without pressure, and no two block each other.

use super::context::Context;
use super::grid::{Grid, Neighbour};
use super::rows::{HOLDS_GROUND, Motion, Presence};
use crate::base::ids::HordeId;
use crate::base::math::flat;
use glam::{BVec4A, Vec2, Vec3, Vec3Swizzles, Vec4};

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
/// Two who are this near, in metres, stand on one point.
const SAME_POINT: f32 = 1e-3;
/// So many neighbours are worked on at once, with no branch for each.
const LANES: usize = 4;

/// The directions of some neighbours, in x and in y, and the speeds at which it may near them.
#[derive(Clone, Copy)]
struct Limits {
    towards: [Vec4; 2],
    speed: Vec4,
}

impl Limits {
    const NONE: Self = Self { towards: [Vec4::ZERO; 2], speed: Vec4::ZERO };

    #[inline]
    fn free_share(&self, velocity: Vec2) -> Vec4 {
        let closing = self.towards[0] * velocity.x + self.towards[1] * velocity.y;
        (self.speed + 1e-2) / closing.max(Vec4::splat(1e-6))
    }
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

/// The velocity nearest to the wanted one that touches nobody in the next `time` seconds, and whether an agent is near.
pub(super) fn keep_apart(
    me: &Neighbour,
    wanted: Vec2,
    may_circle: bool,
    [gap, height, time]: [f32; 3],
    grid: &Grid,
) -> (Vec2, bool) {
    // The distances are tested with no branch, since that one could not be predicted.
    let (mut near, mut count) = ([me; MOST_NEIGHBOURS + 1], 0);
    grid.for_each_run(me.at, |run| {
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
        return (wanted, false);
    }
    let rate = 1.0 / (CLOSING_TIME + time * 0.5);
    let (mut limits, mut push, mut meets_agent) =
        ([Limits::NONE; MOST_NEIGHBOURS / LANES], [Vec4::ZERO; 2], false);
    let (limits, mut velocity) = (&mut limits[..count.div_ceil(LANES)], wanted);
    for (index, (limits, others)) in limits.iter_mut().zip(near.as_chunks::<LANES>().0).enumerate() {
        let lanes = |value: fn(&Neighbour) -> f32| Vec4::from_array(others.map(value));
        let is_there = Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat((count - index * LANES) as f32));
        let (moves, remaining) =
            ([lanes(|it| it.velocity.x), lanes(|it| it.velocity.y)], lanes(|it| it.remaining));
        let offset = [
            lanes(|it| it.at.x) + moves[0] * grid.age - me.at.x,
            lanes(|it| it.at.y) + moves[1] * grid.age - me.at.y,
        ];
        let distance = (offset[0] * offset[0] + offset[1] * offset[1]).sqrt();
        let mut towards = offset.map(|part| part / distance.max(Vec4::splat(SAME_POINT)));
        if (distance.cmple(Vec4::splat(SAME_POINT)) & is_there).any() {
            for lane in (0..LANES).filter(|lane| distance[*lane] <= SAME_POINT) {
                [towards[0][lane], towards[1][lane]] = parting(me.key, others[lane].key).to_array();
            }
        }
        let (own, wins_ties) =
            (Vec4::splat(me.remaining), BVec4A::from_array(others.map(|it| it.key < me.key)));
        let gives_way = (remaining.cmplt(own) | remaining.cmpeq(own) & wins_ties) & is_there;
        let only = |mask, value| Vec4::select(mask, value, Vec4::ZERO);
        meets_agent |= (remaining.cmpeq(Vec4::splat(Neighbour::AGENT)) & is_there).any();
        let room = distance - me.radius - lanes(|it| it.radius) - only(gives_way, Vec4::splat(gap));
        let equal_share = Vec4::splat(0.5 * f32::from(me.remaining != HOLDS_GROUND));
        let overlap =
            (room + SLACK).min(Vec4::ZERO) * Vec4::select(gives_way, Vec4::ONE, only(is_there, equal_share));
        push = [push[0] + towards[0] * overlap, push[1] + towards[1] * overlap];
        *limits = Limits {
            towards: towards.map(|part| only(gives_way, part)),
            speed: room.max(Vec4::ZERO) * rate
                + (moves[0] * towards[0] + moves[1] * towards[1]).max(Vec4::ZERO),
        };
        for lane in 0..LANES {
            let way = Vec2::new(limits.towards[0][lane], limits.towards[1][lane]);
            velocity -= way * (velocity.dot(way) - limits.speed[lane]).max(0.0);
        }
    }
    let push = Vec2::from_array(push.map(Vec4::element_sum));
    let allowed = |velocity: Vec2| {
        velocity * limits.iter().fold(Vec4::ONE, |least, it| least.min(it.free_share(velocity))).min_element()
    };
    let side = wanted.perp_dot(velocity) + (me.key & 1) as f32 * 2e-3 - 1e-3;
    let mut best = allowed(velocity);
    if may_circle && best.dot(wanted) < wanted.length_squared() * HINDERED_SHARE {
        let way = wanted.normalize_or_zero();
        let merit = |velocity: Vec2| velocity.dot(way) + velocity.length() * SWERVE_MERIT;
        for swerve in SWERVES.map(|turn| allowed(turn.with_y(turn.y.copysign(side)).rotate(wanted))) {
            best = if merit(swerve) > merit(best) { swerve } else { best };
        }
    }
    let is_worthwhile = best.dot(wanted) >= 0.0
        && best.length_squared() > wanted.length_squared() * WAITING_SHARE * WAITING_SHARE;
    (best * f32::from(is_worthwhile) + (push * rate).clamp_length_max(FASTEST_PUSH), meets_agent)
}

/// For a flier: the way from its neighbours, which is 1 long for each that it touches.
pub(super) fn separation(me: &Neighbour, gap: f32, grid: &Grid) -> Vec3 {
    let mut push = Vec3::ZERO;
    grid.for_each_run(me.at, |run| {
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
