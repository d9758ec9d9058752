//! Turns a brain's events into signals, damage and script hooks. No borrow is held across those.

use super::combat::{attacks, health, phases, stomp, team};
use super::movement::{navigation_agent, patrol_route};
use super::scripting;
use super::view::{BrainSignal, NodeView, Notice};
use crate::resources::loop_message;
use crate::runtime::{self, actor_names};
use crate::space::{Spatial, actor_node};
use crate::support::{report, scene};
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::brain::{Brain, Event};
use enemy_ai_core::config::StateId;
use enemy_ai_core::rules::effects::Status;
use std::rc::Rc;

/// Handlers that change the state back and forth for ever get the rest in the next tick.
const MOST_EVENTS: usize = 64;
/// A split comes at most this many seconds after its wind-up.
const SPLIT_MARGIN: f32 = 0.2;

/// Sends the queued events in order. Those that a handler causes join the end of the queue.
pub(super) fn announce(view: &Rc<NodeView>) {
    if std::mem::replace(&mut view.links().is_announcing, true) {
        return;
    }
    let _even_after_a_panic = Announcing(view);
    for _ in 0..MOST_EVENTS {
        let Some(event) = view.brain(Brain::next_event) else { break };
        deliver(view, event);
    }
}

struct Announcing<'a>(&'a NodeView);

impl Drop for Announcing<'_> {
    fn drop(&mut self) {
        self.0.links().is_announcing = false;
    }
}

fn deliver(view: &Rc<NodeView>, event: Event) {
    match event {
        Event::StateChanged { from, to, reason } => {
            scripting::forget_steps(view);
            view.links().announced_reason = Some(reason);
            // Whatever killed it, its health and its spawner's count agree before anyone is told.
            if to == StateId::Dead && view.state() == StateId::Dead {
                await_pieces(view);
                health::set_counted(view, false);
                health::set_current(view, 0.0);
            }
            scripting::switch(view, from, to);
            view.emit(BrainSignal::StateChanged(from, to));
            view.links().announced_reason = None;
        }
        Event::Proposed { from, to, cause } => scripting::consult(view, from, to, cause),
        Event::Restarted => scripting::repeat_steps(view),
        Event::Looped(row, other) => {
            _ = warn_once(view, &loop_message(&view.profile().config.behaviour, [row, other]))
        }
        Event::CorpseFound(corpse, _) => {
            let name = view
                .node()
                .filter(|node| scene::is_online(node))
                .map(|node| actor_names::name_of(&node, corpse));
            name.into_iter()
                .for_each(|name| view.optional_state().mirror.note(Notice::Corpse(name.unwrap_or_default())));
            view.emit(BrainSignal::CorpseFound(
                actor_names::node_of(corpse).map(|corpse| corpse.instance_id()),
            ));
        }
        Event::Heard(at, source) => view.emit(BrainSignal::NoiseHeard(at, source.and_then(actor_node))),
        Event::TargetAcquired(target) => emit_about(view, target, BrainSignal::TargetAcquired),
        Event::TargetLost => view.emit(BrainSignal::TargetLost),
        Event::AttackStarted(target, _) => {
            view.count(|counters| &mut counters.swings);
            view.with_rig(|rig| rig.hitboxes.iter_mut().for_each(|hitboxes| hitboxes.victims.clear()));
            emit_about(view, target, BrainSignal::AttackStarted);
        }
        Event::Struck(target, attack) => _ = attacks::strike(view, target, attack),
        Event::Stomped(stomper) => _ = stomp::suffer(view, stomper),
        Event::Fired(target, attack, shots) => _ = attacks::fire(view, target, attack, shots),
        Event::AttackFinished => view.emit(BrainSignal::AttackFinished),
        Event::MissedCue if view.profile().first_complaint_of_missed_cue() => report::warn(
            view.node_id,
            "its hits come 3 s late, because an attack is timed by animation and nothing called land_hit(). Add a method track that calls it.",
        ),
        Event::OrderFinished(succeeded) => view.emit(BrainSignal::OrderFinished(succeeded)),
        Event::Recovered if view.state() != StateId::Dead => {
            health::known(view).into_iter().for_each(|vitals| vitals.edit_status(Status::clear_effects));
            health::set_current(view, f32::MAX);
            phases::enter(view, None);
        }
        Event::Callout(callout) => {
            view.edit_counters(|it| {
                (it.callouts, it.last_callout) = (it.callouts.wrapping_add(1), Some(callout))
            });
            view.emit(BrainSignal::Callout(callout.name()));
        }
        Event::CaughtUp(feet) => _ = team::catch_up(view, feet),
        Event::Supported(friend, attack) => _ = team::support(view, friend, attack),
        Event::MissedCue | Event::Recovered | Event::Telegraphed => {}
        Event::ReachedLink(from, to) => {
            navigation_agent::announce_link(view, from, to);
            let signal = |link| BrainSignal::LinkReached(link, from, to);
            // Finding the link takes a look at every link of the map.
            if view.listeners(&signal(None)).next().is_some() {
                let map = view.with_rig(|rig| (rig.body_node.space(), rig.map.map));
                view.emit(signal(map.and_then(|(space, map)| space.link_between(map, from, to))));
            }
        }
        Event::Jumped(duration) => view.edit_counters(|it| it.jumps = (it.jumps.0.wrapping_add(1), duration)),
        Event::Stuck => view.emit(BrainSignal::Stuck),
        Event::Arrived => view.emit(BrainSignal::Arrived),
        Event::CutOff => {
            warn_once(view, patrol_route::NO_WAY_TO_GOAL);
            view.emit(BrainSignal::Stuck)
        }
        Event::Cornered => view.emit(BrainSignal::Cornered),
        Event::Died => view.emit(BrainSignal::Died),
        Event::Removed => _ = remove_corpse(view),
    }
}

fn warn_once(view: &NodeView, message: &str) -> Option<()> {
    runtime::with_world(view.body().filter(Spatial::is_in_tree)?.world()?, |it| {
        it.warn_once(view.node_id, message)
    })
}

fn await_pieces(view: &NodeView) -> Option<()> {
    let profile = view.profile();
    let attack = profile.config.combat.on_death.as_ref().filter(|attack| attack.summon_count > 0)?;
    view.links().membership.as_ref()?.await_pieces(attack.windup + SPLIT_MARGIN);
    Some(())
}

fn emit_about(view: &Rc<NodeView>, target: ActorId, signal: fn(Spatial) -> BrainSignal) {
    actor_node(target).into_iter().for_each(|target| view.emit(signal(target)));
}

fn remove_corpse(view: &NodeView) -> Option<()> {
    // The authority decides when the node goes.
    if view.is_remote() {
        view.body()?.set_visible(false);
    } else if !view.links().membership.take().is_some_and(|membership| membership.has_spawner()) {
        view.body()?.queue_free();
    }
    Some(())
}
