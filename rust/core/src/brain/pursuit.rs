//! Running after a target, or to where it was last seen.

use super::state::Decision;
use super::{Facts, Mind, StateId, attack};
use crate::World;
use crate::motion::{Goal, Intent, Progress};

/// Closing in a little further than it must keeps a target that edges away within reach.
const APPROACH_RATIO: f32 = 0.85;

pub(super) fn update(mind: &mut Mind, facts: &Facts, world: &World) -> Decision {
    let Some((focus, actor)) = attack::target(mind, world) else { return Ok(Intent::REST) };
    let (body, rules) = (facts.body, facts.rules);
    let distance = actor.origin.distance(body.origin);
    let walking = rules.motion.run_distance > 0.0 && distance > rules.motion.run_distance;
    let speed = if walking { rules.motion.walk_speed } else { rules.motion.run_speed };

    let closing_in = facts.trip.progress == Progress::Moving && speed > 0.0;
    if attack::in_reach(&focus, actor, facts)
        && (distance <= rules.attack.range * APPROACH_RATIO || !closing_in)
    {
        return Err((StateId::Attack, "the target is in reach"));
    }
    let at = if focus.sensed { actor.feet() } else { focus.last_seen };
    let within = if focus.sensed { body.shape.radius + actor.shape.radius + 0.05 } else { 0.3 };
    let goal = Goal { at, within, quarry: Some((focus.id, focus.sensed)) };
    Ok(Intent { face_at_rest: focus.sensed.then_some(at), ..Intent::go(goal, speed) })
}
