//! Standing for a while.

use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::state::{Decision, State};
use crate::config::StateId;
use crate::rules::transitions::Trigger;
use serde::{Deserialize, Serialize};

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Idle {
    pub time_left: Option<f32>,
}

impl State for Idle {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        if blackboard.post.is_under_way() {
            return Decision::finished("has a goal");
        }
        let roam = &context.config.roam;
        let time_left = self
            .time_left
            .get_or_insert_with(|| blackboard.random.between(roam.idle_time_min, roam.idle_time_max));
        let waited = *time_left <= 0.0;
        *time_left -= context.delta;
        // After fleeing, or a way home that failed, it first takes a breath.
        let is_rested = waited || !matches!(blackboard.interrupted, StateId::Flee | StateId::Returning);
        let is_astray = || !blackboard.post.is_within_leash(context.body.feet(), 0.0, context.config);
        if is_rested && blackboard.post.route().is_empty() && is_astray() {
            // A hurt one with nothing to gain at home must stay ready to flee.
            blackboard.post.is_leashed =
                context.config.hunt.heals_on_return || !blackboard.wants_to_flee(context);
            return Decision::Leave(Trigger::OutsideLeash);
        }
        if waited { Decision::finished("the idle time is over") } else { Decision::REST }
    }
}

#[cfg(test)]
mod tests {
    use crate::config::StateId;
    use crate::testing::*;
    use glam::Vec3;

    #[test]
    fn its_timer_starts_afresh_only_when_the_state_is_left() {
        for (requests, wait) in
            [(&[StateId::Idle][..], 0.3..=0.36), (&[StateId::Wander, StateId::Idle], 1.0..=1.06)]
        {
            let mut world = TestWorld::new(60.0, &[]);
            let idler = world.add_agent(
                Vec3::ZERO,
                sentry_with(|config| (config.roam.idle_time_min, config.roam.idle_time_max) = (1.0, 1.0)),
            );
            world.run(0.7);
            requests.iter().for_each(|state| world.request(idler, *state));
            assert_within(world.until(1.1, |world| world.state(idler) == StateId::Wander), wait);
        }
    }
}
