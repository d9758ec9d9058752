//! Breaking down a door that is in the way.

use crate::base::ids::ActorId;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::config::{Attack, AttackType};
use crate::rules::doors::DoorAhead;

/// A wait within this many metres of the last is at the same door, which may have opened and shut meanwhile.
const SAME_DOOR: f32 = 2.0;

pub(crate) fn wait(door: &DoorAhead, blackboard: &mut Blackboard, context: &TickContext) {
    let (feet, motion) = (context.body.feet(), &context.config.motion);
    if !motion.breaks_doors {
        return;
    }
    let wait = &mut blackboard.footwork.positioning().door_wait;
    let waited =
        wait.filter(|(at, _)| at.distance(feet) < SAME_DOOR).map_or(0.0, |wait| wait.1) + context.delta;
    *wait = Some((feet, waited));
    if let Some(victim) = door.victim(waited, motion) {
        attack(victim, blackboard, context);
    }
}

/// A door cannot dodge, so every attack hits, and a shooter's does at point-blank range.
fn attack(door: ActorId, blackboard: &mut Blackboard, context: &TickContext) {
    let (combat, arsenal) = (&context.config.combat, &mut blackboard.arsenal);
    let windup = &mut blackboard.footwork.positioning().door_windup;
    if let Some(time_left) = windup {
        *time_left -= context.delta;
    } else if context.is_due(arsenal.cooldown) {
        let is_ready =
            |(index, attack): &(usize, &Attack)| attack.offence() > 0.0 && arsenal.is_ready(*index);
        let ready = combat.attacks().iter().enumerate().filter(is_ready);
        if let Some((index, attack)) = ready.min_by_key(|(_, attack)| attack.kind != AttackType::Melee) {
            arsenal.start(index, combat);
            *windup = Some(attack.windup);
            blackboard.events.push_back(Event::AttackStarted(door, index as u8));
        }
    }
    if windup.take_if(|time_left| context.is_due(*time_left)).is_some() {
        blackboard.events.push_back(Event::Struck(door, arsenal.last_drawn));
    }
}
