//! Everything of a pawn's that can reach a game's scripts. No borrow is held across those calls.

use super::debug_draw::DebugDraw;
use super::rig::Rig;
use super::strike::Strike;
use super::{Pawn, state_names};
use crate::convert::{actor_node, to_engine};
use crate::report;
use enemy_ai_core::behavior::{Event, StateId};
use enemy_ai_core::config::Role;
use godot::prelude::*;
use std::rc::Rc;

/// Handlers that change the state back and forth for ever get the rest in the next tick.
const MOST_EVENTS: usize = 64;

impl Pawn {
    pub(super) fn with_rig<R>(&self, work: impl FnOnce(&mut Rig) -> R) -> Option<R> {
        self.rig.try_borrow_mut().ok()?.as_mut().map(work)
    }

    /// Lends the strike out of the rig, since scripts may run while it is in use.
    pub(super) fn with_strike<R>(&self, work: impl FnOnce(&mut Strike) -> R) -> Option<R> {
        let mut strike = self.with_rig(|rig| std::mem::take(&mut rig.strike))?;
        let result = work(&mut strike);
        self.with_rig(|rig| rig.strike = strike);
        Some(result)
    }

    /// The rest of the tick, once every body has moved.
    pub fn follow_up(self: &Rc<Self>, delta: f32) {
        if self.enlisted.get() && self.with_rig(|rig| rig.needs_furnishing) == Some(true) {
            self.furnish();
        }
        self.pass_on_max_health();
        if self.has_extras() {
            self.follow_authority();
        }
        self.announce();
        if self.enlisted.get() && self.has_extras() {
            self.update_script(delta);
        }
        if self.enlisted.get() && !self.is_puppet.get() {
            self.swing_hitboxes();
        }
        if self.enlisted.get() {
            self.draw();
        }
    }

    /// Sends the queued events in order. Those that a handler causes join the end of the queue.
    pub fn announce(self: &Rc<Self>) {
        if self.announcing.replace(true) {
            return;
        }
        for _ in 0..MOST_EVENTS {
            let Some(event) = self.agent.borrow_mut().brain.next_event() else { break };
            self.deliver(event);
        }
        self.announcing.set(false);
    }

    fn deliver(self: &Rc<Self>, event: Event) {
        match event {
            Event::StateChanged { from, to, reason } => {
                crate::runtime::debugger::note_transition(self.node, from, to, &reason);
                self.announced_reason.replace(Some(reason));
                if to == StateId::Dead {
                    self.pass_away();
                }
                self.switch_script(from, to);
                self.emit_on_both("state_changed", vslice![state_names::name(from), state_names::name(to)]);
                self.announced_reason.take();
            }
            Event::Proposed { from, to, reason } => self.consult(from, to, reason),
            Event::Heard(at, source) => {
                self.emit(Role::Hunter, "noise_heard", vslice![to_engine(at), source.and_then(actor_node)])
            }
            Event::TargetAcquired(target) => self.emit_about("target_acquired", actor_node(target)),
            Event::TargetLost => self.emit(Role::Hunter, "target_lost", &[]),
            Event::AttackStarted(target, _) => {
                self.swings.set(self.swings.get().wrapping_add(1));
                self.with_strike(Strike::start_swing);
                self.emit_about("attack_started", actor_node(target));
            }
            Event::Struck(target, attack) => {
                if let Some(target) = actor_node(target) {
                    self.hit(target, attack);
                }
            }
            Event::Fired(target, attack) => _ = self.fire(target, attack),
            Event::MissedCue => {
                if self.settings().borrow().first_complaint_of_missed_cue() {
                    report::warn(
                        self.node,
                        "its hits come 3 s late, because an attack is timed by animation and nothing called land_hit(). Add a method track that calls it.",
                    );
                }
            }
            Event::OrderFinished(succeeded) => self.emit(Role::Hunter, "order_finished", vslice![succeeded]),
            Event::Recovered if self.agent.borrow().brain.state() == StateId::Dead => {}
            Event::Recovered => self.set_health(f32::MAX),
            Event::ReachedLink(from, to) => {
                // Finding the link takes a look at every link of the map.
                let nodes = [self.node(), self.partner().and_then(|partner| partner.node())];
                let is_wanted = nodes.iter().flatten().any(|node| node.has_connections("link_reached"));
                let map = self.with_rig(|rig| rig.map).filter(|_| is_wanted);
                let link = map.and_then(|map| crate::navigation::link_between(map, from, to));
                self.emit_on_both("link_reached", vslice![link, to_engine(from), to_engine(to)]);
            }
            Event::Stuck => self.emit_on_both("stuck", &[]),
            Event::Cornered => self.emit(Role::Prey, "cornered", &[]),
            Event::Died => self.emit_on_both("died", &[]),
            // The authority decides when the node goes.
            Event::Removed if self.is_puppet.get() => {
                if let Some(mut body) = self.body() {
                    body.hide();
                }
            }
            Event::Removed => {
                if !self.membership.take().is_some_and(|membership| membership.has_spawner())
                    && let Some(mut body) = self.body()
                {
                    body.queue_free();
                }
            }
        }
    }

    /// On whichever of the two nodes has that role, if either.
    pub(super) fn emit(&self, role: Role, signal: &str, arguments: &[Variant]) {
        let node =
            if role == self.role { self.node() } else { self.partner().and_then(|partner| partner.node()) };
        // Emitting allocates, and most of a horde's signals have no listener.
        if let Some(mut node) = node.filter(|node| node.has_connections(signal)) {
            node.emit_signal(signal, arguments);
        }
    }

    fn emit_on_both(&self, signal: &str, arguments: &[Variant]) {
        self.emit(Role::Hunter, signal, arguments);
        self.emit(Role::Prey, signal, arguments);
    }

    fn emit_about(&self, signal: &str, target: Option<Gd<Node3D>>) {
        if let Some(target) = target {
            self.emit(Role::Hunter, signal, vslice![target]);
        }
    }

    fn draw(&self) {
        let Some((wanted, drawing, shape)) =
            self.with_rig(|rig| (rig.wants_drawing, rig.drawing.take(), rig.mover.shape))
        else {
            return;
        };
        let Some(node) = self.node().filter(|_| wanted) else {
            if let Some(drawing) = drawing {
                drawing.remove();
            }
            return;
        };
        let mut drawing =
            drawing.filter(|drawing| drawing.is_intact()).unwrap_or_else(|| Box::new(DebugDraw::under(node)));
        if let Some(body) = self.body().filter(|body| body.is_inside_tree() && drawing.is_intact()) {
            drawing.update(
                &self.agent.borrow(),
                &self.settings().borrow().config,
                body.get_global_transform(),
                &shape,
            );
        }
        self.with_rig(|rig| rig.drawing = Some(drawing));
    }
}
