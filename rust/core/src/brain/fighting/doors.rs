//! Breaking down a door that is in the way.

use crate::base::ids::ActorId;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::config::{Attack, AttackType};
use crate::rules::doors::{DoorAhead, DoorWait};

/// A wait goes on while the door is open, if the body gets no further than so many metres in so many seconds.
const SAME_WAIT: (f32, f32) = (0.5, 1.0);

/// `shut` is `None` while the door is open, since someone may slam it again.
pub(crate) fn wait(shut: Option<&DoorAhead>, blackboard: &mut Blackboard, context: &TickContext) {
    let (feet, motion) = (context.body.feet(), &context.config.motion);
    if !motion.breaks_doors {
        return;
    }
    let slot = &mut blackboard.footwork.positioning().door_wait;
    let earlier = slot.filter(|wait| wait.at.distance(feet) < SAME_WAIT.0 && wait.open_for < SAME_WAIT.1);
    let waited = earlier.map_or(0.0, |wait| wait.waited) + context.delta;
    *slot = match shut {
        Some(&door) => Some(DoorWait { door, at: feet, waited, open_for: 0.0 }),
        None => earlier.map(|wait| DoorWait { waited, open_for: wait.open_for + context.delta, ..wait }),
    };
    if let Some(victim) = slot.and_then(|wait| wait.door.victim(waited, motion)) {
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
        blackboard.events.push_back(Event::AttackFinished);
    }
}
