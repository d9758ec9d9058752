//! Keeping up, between melee attacks, with a target that is moving away.

use crate::base::math::flat;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::config::AttackType;
use crate::locomotion::{Gait, Goal, Intent, Progress};
use crate::rules::attack::AttackGeometry;
use crate::rules::targeting::TargetMemory;
use crate::world::actors::Actor;

/// A slower target counts as standing still, in metres a second.
const LEAST_RECEDING_SPEED: f32 = 0.1;
/// It follows once fewer metres of reach than this would be to spare.
const FOLLOWING_MARGIN: f32 = 0.55;
/// Its speed, in metres a second for each metre of that margin that is used up.
const FOLLOWING_RATE: f32 = 10.0;
/// It stays this far outside an attack's least range, in metres.
const MIN_RANGE_MARGIN: f32 = 0.1;
/// A swing waits only while it could still get this much nearer, in metres.
const LEAST_GAIN: f32 = 0.2;
/// A swing with this much reach to spare at the end of its wind-up does not wait, in metres.
const SAFE_REACH: f32 = 0.1;

/// The step after the target, and whether a swing had better wait, since it would miss now.
#[inline]
pub(crate) fn keep_up(
    geometry: &AttackGeometry,
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &Blackboard,
    context: &TickContext,
) -> Option<(Intent, bool)> {
    let (body, run_speed) = (context.body, context.config.motion.run_speed);
    let receding = actor.velocity.dot(flat(actor.origin - body.origin).normalize_or_zero());
    if !(LEAST_RECEDING_SPEED..run_speed).contains(&receding)
        || blackboard.post.is_held_back(actor.origin, context.body, context.config)
    {
        return None;
    }
    let (mut shortfall, mut within) = (f32::MIN, actor.contact_distance(body));
    for attack in
        blackboard.arsenal.options(&context.config.combat).filter(|attack| geometry.suits(attack, 1.0))
    {
        let spare = (attack.kind == AttackType::Melee).then(|| geometry.reach_to_spare(attack))?;
        shortfall = shortfall.max(receding * attack.windup - spare);
        within = within.max(attack.ranges().0 + MIN_RANGE_MARGIN);
    }
    let gap = flat(actor.origin - body.origin).length() - within;
    let speed = ((shortfall + FOLLOWING_MARGIN) * FOLLOWING_RATE).min(run_speed);
    let go = Intent::go(Goal::chase(target.id, actor.feet(), true, within), speed);
    let can_gain = gap > LEAST_GAIN
        && matches!(context.trip.progress, Progress::Moving | Progress::Resting | Progress::AwaitingRoute);
    (speed > 0.0).then_some((
        Intent { gait: Gait::Strafing, face_at_rest: Some(actor.origin), ..go },
        can_gain && shortfall > -SAFE_REACH,
    ))
}

#[cfg(test)]
mod tests {
    use crate::agent::AgentId;
    use crate::config::{Attack, Config};
    use crate::testing::*;
    use glam::Vec3;

    fn follow(speed: f32, config: Config) -> (TestWorld, AgentId) {
        let mut world = TestWorld::new(120.0, &[]);
        let (player, fighter) = (world.add_player(Vec3::ZERO), world.add_agent(point(0.0, 4.0), config));
        world.run_with(20.0, |world| world.move_player(player, point(0.0, -speed * world.time)));
        assert_within(world.states_of(fighter).len(), 2..=world.attacks_of(fighter).len() * 2 + 2);
        (world, fighter)
    }

    #[test]
    fn a_target_that_walks_away_is_hit() {
        for speed in [0.2, 0.5, 1.5, 2.5] {
            let (world, fighter) = follow(speed, sentry());
            assert_within(world.hits().count(), (world.attacks_of(fighter).len() - 2).max(12)..=20);
        }
    }

    #[test]
    fn a_spear_does_not_follow_into_its_own_least_range() {
        let spear = Attack { min_range: 2.0, range: 3.0, windup: 0.5, ..Attack::default() };
        let (world, fighter) = follow(2.0, sentry_with(|config| config.combat.basic = spear));
        assert_within(world.attacks_of(fighter).len(), 12..=20);
    }
}
