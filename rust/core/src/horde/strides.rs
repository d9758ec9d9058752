//! How long a member's strides are, and after which of them its brain decides.

use super::context::Context;
use super::rows::{Member, Motion, Urgency};

/// Within each of these distances from its target, in metres, a stride lasts so many ticks.
const STRIDES: [(f32, u32); 3] = [(8.0, 1), (16.0, 2), (32.0, 4)];
const LONGEST_STRIDE: u32 = 8;
/// No stride is longer than this many seconds, however slow the ticks.
const LONGEST_STRIDE_TIME: f32 = 0.14;
/// In a horde of this many, one who runs steadily towards a target beyond this many metres takes two in one. That is
/// unless it would then go more than this many metres, and so overshoot corners.
const DOUBLE_STRIDES_FROM: (usize, f32) = (16_384, 48.0);
const LONGEST_DOUBLE_STRIDE: f32 = 1.4;
/// From each of these head counts, a brain decides once in so many strides, or once in two of the longest.
/// With [`Urgency::Slight`] that is four of the longest.
const CROWDING: [(usize, u32); 2] = [(8192, 4), (2048, 2)];
/// In seconds: the longest that a brain with anything to report goes without deciding.
pub(super) const LONGEST_SILENCE: f32 = LONGEST_STRIDE_TIME * 3.0;

/// In ticks of this many seconds. It is a power of two, as every stride is.
pub(super) fn longest_stride(delta: f32) -> u32 {
    LONGEST_STRIDE.min(1 << ((LONGEST_STRIDE_TIME / delta) as u32).max(1).ilog2())
}

/// In metres.
pub(super) fn double_strides_beyond(head_count: usize) -> f32 {
    let (least_count, distance) = DOUBLE_STRIDES_FROM;
    if head_count >= least_count { distance } else { f32::INFINITY }
}

pub(super) fn strides_per_decision(head_count: usize) -> u32 {
    CROWDING.iter().find(|level| head_count >= level.0).map_or(1, |level| level.1)
}

#[inline]
fn usual_stride(member: &Member, context: &Context) -> u32 {
    if member.is_steady
        && member.urgency == Urgency::Slight
        && member.target_distance > context.double_strides_beyond
        && member.intent.speed * LONGEST_STRIDE_TIME * 2.0 <= LONGEST_DOUBLE_STRIDE
    {
        return context.longest_stride * 2;
    }
    let by_distance =
        || STRIDES.iter().find(|stride| member.target_distance < stride.0).map(|stride| stride.1);
    let ticks = if member.urgency == Urgency::Constant { Some(1) } else { by_distance() };
    ticks.unwrap_or(LONGEST_STRIDE).min(context.longest_stride)
}

/// `turn` staggers the strides of many over the ticks.
#[inline]
pub(super) fn start_stride(motion: &mut Motion, member: &Member, turn: u32, context: &Context) {
    let usual = usual_stride(member, context);
    motion.set_stride(usual - (context.tick.wrapping_add(turn) & (usual - 1)));
}

/// For a member whose stride has ended.
#[inline]
pub(super) fn is_decision_due(motion: &Motion, member: &Member, turn: u32, context: &Context) -> bool {
    let longest = context.longest_stride * if member.urgency == Urgency::Slight { 4 } else { 2 };
    let interval = (usual_stride(member, context) * context.strides_per_decision).min(longest);
    let walk = || context.config.motion.run_speed * LONGEST_SILENCE + context.body.shape.radius;
    let dangers = &context.world.board.dangers;
    member.urgency > Urgency::Routine
        || context.tick.wrapping_add(turn) & (interval - 1) == 0
        || context.tick.wrapping_sub(member.decided_in) >= interval
        || !dangers.0.is_empty() && dangers.are_within(walk(), motion.feet)
}
