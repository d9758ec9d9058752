//! Whether an arcing attack should be thrown now.

use crate::base::math::flat;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::config::Attack;
use crate::rules::attack::{clear_throw, lob_point};
use crate::world::rays::Rays;

/// In seconds.
const REVIEW_TIME: f32 = 0.4;
/// One who also has a gun keeps its grenades for a target that has been hidden for this long.
const HIDING_TIME: f32 = 0.8;

pub(super) fn review(blackboard: &mut Blackboard, context: &TickContext, rays: &mut dyn Rays) {
    let has_clear_arc = would_throw(blackboard, context, rays).is_some();
    let own = blackboard.tactical();
    (own.has_clear_arc, own.arc_in) = (has_clear_arc, REVIEW_TIME);
}

fn would_throw(blackboard: &Blackboard, context: &TickContext, rays: &mut dyn Rays) -> Option<()> {
    let ((target, actor), config) = (blackboard.target(context)?, context.config);
    let (feet, attacks) = (target.believed_feet(&actor), config.combat.attacks());
    let is_in_range = |attack: &&Attack| {
        (attack.ranges().0..=attack.ranges().1).contains(&feet.distance(context.body.feet()))
    };
    let attack =
        blackboard.arsenal.options(&config.combat).filter(|attack| attack.arcs()).find(is_in_range)?;
    let is_grenade = attack.blast_radius > 0.0;
    let is_worth_it = match is_grenade {
        true if attacks.iter().any(Attack::is_gunshot) => {
            blackboard.tactical.as_ref()?.unseen_time > HIDING_TIME
        }
        _ => is_grenade || target.sensed,
    };
    let is_friend = |id| {
        id == context.body.id
            || id != target.id && !blackboard.sight.would_hunt(id, &config.senses, context.actors)
    };
    let mut endangers_friend = false;
    context.crowd.for_each_near(flat(feet), attack.blast_radius, |other, _| {
        endangers_friend |= (other.feet_height - feet.y).abs() < attack.blast_radius && is_friend(other.id);
    });
    endangers_friend |= context.actors.member_lists().iter().any(|list| {
        !list.is_known()
            || list
                .nearest(feet, attack.blast_radius + context.body.shape.radius, |id, _, _| is_friend(id))
                .is_some()
    });
    // Players are not in the crowd.
    let reach = attack.blast_radius + context.body.shape.radius;
    let is_side_there =
        |side| context.actors.nearest(side, feet, reach, |id, _, _| id != target.id).is_some();
    let is_leader_there = blackboard
        .leader()
        .and_then(|id| context.actors.living(id))
        .is_some_and(|it| it.distance_to(feet) < reach);
    let is_safe = !is_grenade
        || !(endangers_friend || is_leader_there || config.senses.faction.is_some_and(is_side_there));
    let to = lob_point(feet, &actor.shape, attack);
    (is_worth_it && is_safe)
        .then(|| clear_throw(context.body.eyes(), to, attack, config.senses.sight_mask, rays))?
        .map(drop)
}
