//! Attacks that heal a friend, or summon helpers.

use crate::base::ids::ActorId;
use crate::brain::blackboard::{Blackboard, Cast};
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::config::{Attack, StateId};
use crate::rules::senses::view;
use crate::world::actors::Actor;
use crate::world::rays::Rays;
use std::cell::RefCell;

/// It heals a friend with less than this share of full health.
const HURT_SHARE: f32 = 0.75;
/// It looks for one this often, in seconds.
const LOOK_INTERVAL: f32 = 0.3;
/// It tries to see so many hurt friends at a time.
const MOST_LOOKS: u32 = 12;

pub(super) fn update(state: StateId, blackboard: &mut Blackboard, context: &TickContext) -> Option<()> {
    let own = blackboard.tactical.as_mut()?;
    own.support_in -= context.delta;
    if let Some(cast) = &mut own.cast {
        cast.time_left -= context.delta;
        let cast = own.cast.take_if(|cast| context.is_due(cast.time_left))?;
        blackboard.events.push_back(Event::Supported(cast.patient, cast.attack));
        blackboard.events.push_back(Event::AttackFinished);
        return None;
    }
    // Its look has to come before the first attack that its cooldown allows.
    let has_cooled = context.is_due(blackboard.arsenal.cooldown);
    let is_busy = matches!(state, StateId::Stagger | StateId::Flee | StateId::Ordered | StateId::Custom(_));
    own.support_in *= f32::from(has_cooled);
    (has_cooled && own.support_in <= 0.0 && !is_busy && !blackboard.swing.is_under_way()).then_some(())?;
    own.support_in = LOOK_INTERVAL;
    blackboard.tactical().looks_for_patient = choose(blackboard, context, &|_| true).is_some();
    Some(())
}

/// The place of an attack that is of use now, and whom it is for.
fn choose(
    blackboard: &Blackboard,
    context: &TickContext,
    is_in_view: &dyn Fn(&Actor) -> bool,
) -> Option<(usize, ActorId)> {
    let is_ready = |(index, attack): &(usize, &Attack)| {
        attack.is_support() && attack.weight > 0.0 && blackboard.arsenal.is_ready(*index)
    };
    let mut ready = context.config.combat.attacks().iter().enumerate().filter(is_ready);
    ready.find_map(|(index, attack)| Some((index, patient(attack, blackboard, context, is_in_view)?)))
}

pub(super) fn start(blackboard: &mut Blackboard, context: &TickContext, rays: &mut dyn Rays) -> Option<()> {
    let (combat, looks) = (&context.config.combat, RefCell::new((rays, 0..MOST_LOOKS)));
    let is_in_view = |friend: &Actor| {
        let (rays, left) = &mut *looks.borrow_mut();
        left.next().is_some()
            && view::visible_part(context.body.eyes(), friend, context.config.senses.sight_mask, *rays)
                .is_some()
    };
    let (index, patient) = choose(blackboard, context, &is_in_view)?;
    blackboard.arsenal.start(index, combat);
    blackboard.tactical().cast =
        Some(Cast { attack: index as u8, patient, time_left: combat.attacks()[index].windup });
    blackboard.events.push_back(Event::AttackStarted(patient, index as u8));
    Some(())
}

/// For a summoning, that is its target.
fn patient(
    attack: &Attack,
    blackboard: &Blackboard,
    context: &TickContext,
    is_in_view: &dyn Fn(&Actor) -> bool,
) -> Option<ActorId> {
    let (body, range) = (context.body, attack.ranges().1);
    if attack.summon_count > 0 {
        let (target, actor) = blackboard.target(context)?;
        return (target.sensed && actor.origin.distance(body.origin) <= range).then_some(target.id);
    }
    let needs_it = |id: ActorId| {
        let is_hurt = |friend: &Actor| {
            friend.health < HURT_SHARE && friend.origin.distance(body.origin) <= range && is_in_view(friend)
        };
        id != body.id && context.actors.living(id).is_some_and(is_hurt)
    };
    let of_its_side = || {
        Some(
            context
                .actors
                .nearest(context.config.senses.faction?, body.origin, range, |id, _, _| needs_it(id))?
                .0,
        )
    };
    blackboard.leader().filter(|leader| needs_it(*leader)).or_else(of_its_side)
}
