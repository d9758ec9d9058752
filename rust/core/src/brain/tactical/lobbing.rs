//! Whether an arcing attack should be thrown now.

use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::line_of_fire::is_ally_within;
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
    // Its own blast does not hurt it, so one who has nothing else throws and runs.
    let has_another_way = attacks.iter().any(|other| other.offence() > 0.0 && !other.arcs());
    let is_too_near = has_another_way
        && feet.distance(context.body.feet()) < attack.blast_radius + context.body.shape.radius;
    let is_safe = !is_grenade
        || !is_too_near
            && !is_ally_within(
                (feet, attack.blast_radius),
                &target,
                &blackboard.sight,
                blackboard.leader(),
                context,
            );
    let to = lob_point(feet, &actor.shape, attack);
    (is_worth_it && is_safe)
        .then(|| clear_throw(context.body.eyes(), to, attack, config.senses.sight_mask, rays))?
        .map(drop)
}
