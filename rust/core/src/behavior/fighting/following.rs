//! Keeping up, between blows, with a target that is moving away.

use crate::behavior::attack_geometry::AttackGeometry;
use crate::behavior::blackboard::Blackboard;
use crate::behavior::context::TickContext;
use crate::config::AttackType;
use crate::locomotion::{Gait, Goal, Intent, Progress};
use crate::math::flat;
use crate::perception::{Actor, TargetMemory};

const LEAST_RECEDING_SPEED: f32 = 0.1;
/// It follows once less reach than this would be to spare, faster by this rate as that runs out.
const FOLLOWING_MARGIN: f32 = 0.55;
const FOLLOWING_RATE: f32 = 10.0;

/// The step after the target, and whether a swing had better wait, since it would miss now.
#[inline]
pub(crate) fn keep_up(
    geometry: &AttackGeometry,
    focus: &TargetMemory,
    actor: &Actor,
    blackboard: &Blackboard,
    context: &TickContext,
) -> Option<(Intent, bool)> {
    let (body, run_speed) = (context.body, context.config.motion.run_speed);
    let receding = actor.velocity.dot(flat(actor.origin - body.origin).normalize_or_zero());
    if !(LEAST_RECEDING_SPEED..run_speed).contains(&receding)
        || blackboard.post.is_held_back(actor.origin, context)
    {
        return None;
    }
    let (mut shortfall, mut within) = (f32::MIN, actor.contact_distance(body));
    for attack in
        blackboard.arsenal.options(&context.config.combat).filter(|attack| geometry.suits(attack, 1.0))
    {
        let spare = (attack.kind == AttackType::Melee).then(|| geometry.reach_to_spare(attack))?;
        shortfall = shortfall.max(receding * attack.windup - spare);
        within = within.max(attack.ranges().0 + 0.1);
    }
    let gap = flat(actor.origin - body.origin).length() - within;
    let speed = ((shortfall + FOLLOWING_MARGIN) * FOLLOWING_RATE).min(run_speed);
    let go = Intent::go(Goal::chase(focus.id, actor.feet(), true, within), speed);
    let can_gain = gap > 0.2
        && matches!(context.trip.progress, Progress::Moving | Progress::Resting | Progress::AwaitingRoute);
    (speed > 0.0).then_some((
        Intent { gait: Gait::Strafing, face_at_rest: Some(actor.origin), ..go },
        can_gain && shortfall > -0.1,
    ))
}
