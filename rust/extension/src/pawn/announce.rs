//! Everything of a pawn's that can reach a game's scripts. No borrow is held across those calls.

use super::debug_draw::DebugDraw;
use super::strike::{self, Strike};
use super::{Pawn, Rig};
use crate::convert::{actor_id, actor_node, lookup, widen};
use crate::nodes::AIHealth;
use crate::{runtime, scene};
use enemy_ai_core::brain::{Event, StateId};
use enemy_ai_core::rules::Role;
use godot::prelude::*;
use std::rc::Rc;

/// Handlers that change the state back and forth for ever get the rest in the next tick.
const MOST_EVENTS: usize = 64;

impl Pawn {
    fn with_rig<R>(&self, work: impl FnOnce(&mut Rig) -> R) -> Option<R> {
        self.rig.try_borrow_mut().ok()?.as_mut().map(work)
    }

    /// Lends the strike out of the rig, since scripts may run while it is in use.
    fn with_strike<R>(&self, work: impl FnOnce(&mut Strike) -> R) -> Option<R> {
        let mut strike = self.with_rig(|rig| std::mem::take(&mut rig.strike))?;
        let result = work(&mut strike);
        self.with_rig(|rig| rig.strike = strike);
        Some(result)
    }

    /// The rest of the tick, once every body has moved.
    pub fn follow_up(self: &Rc<Self>) {
        if self.enlisted.get() && self.with_rig(|rig| rig.needs_furnishing) == Some(true) {
            self.furnish();
        }
        self.pass_on_max_health();
        self.announce();
        if self.enlisted.get() {
            self.swing_hitboxes();
        }
        if self.enlisted.get() {
            self.draw();
        }
    }

    pub fn pass_on_max_health(&self) {
        let max = self.settings().borrow().rules.life.max_health;
        let outdated = self.with_rig(|rig| {
            rig.health_is_outdated = false;
            rig.health_is_ours && self.profile_health.replace(max) != max
        });
        if let Some(health) = lookup::<AIHealth>(self.health.get()).filter(|_| outdated == Some(true)) {
            let resized = health.bind().vitals.get().with_max(max);
            AIHealth::change(health, resized, None);
        }
    }

    /// Sends the queued events in order. Those that a handler causes join the end of the queue.
    pub fn announce(&self) {
        if self.announcing.replace(true) {
            return;
        }
        for _ in 0..MOST_EVENTS {
            let Some(event) = self.agent.borrow_mut().brain.next_event() else { break };
            self.deliver(event);
        }
        self.announcing.set(false);
    }

    fn deliver(&self, event: Event) {
        match event {
            Event::StateChanged { from, to } => {
                if to == StateId::Dead {
                    self.pass_away();
                }
                self.emit_on_both(
                    "state_changed",
                    vslice![StringName::from(from.name()), StringName::from(to.name())],
                );
            }
            Event::TargetAcquired(target) => self.emit_about("target_acquired", actor_node(target)),
            Event::TargetLost => self.emit(Role::Hunter, "target_lost", &[]),
            Event::AttackStarted(target) => {
                self.swings.set(self.swings.get().wrapping_add(1));
                self.with_strike(Strike::start_swing);
                self.emit_about("attack_started", actor_node(target));
            }
            Event::Struck(target) => actor_node(target).into_iter().for_each(|target| self.hit(target)),
            Event::Stuck => self.emit(Role::Hunter, "stuck", &[]),
            Event::Cornered => self.emit(Role::Prey, "cornered", &[]),
            Event::Died => self.emit_on_both("died", &[]),
            Event::Removed => {
                if !self.membership.take().is_some_and(|membership| membership.has_spawner()) {
                    self.body().into_iter().for_each(|mut body| body.queue_free());
                }
            }
        }
    }

    /// Whatever killed it, its health and its spawner's count agree before anyone is told.
    fn pass_away(&self) {
        self.leave_head_count();
        if let Some(health) = lookup::<AIHealth>(self.health.get()) {
            let spent = health.bind().vitals.get().with_current(0.0);
            AIHealth::change(health, spent, None);
        }
    }

    /// On whichever of the two nodes has that role, if either.
    fn emit(&self, role: Role, signal: &str, arguments: &[Variant]) {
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
        target.into_iter().for_each(|target| self.emit(Role::Hunter, signal, vslice![target]));
    }

    fn hit(&self, target: Gd<Node3D>) {
        if self.agent.borrow().brain.state() == StateId::Dead {
            return;
        }
        let (damage, id) = (widen(self.settings().borrow().rules.attack.damage), target.instance_id());
        strike::deal_damage(target, damage, self.body());
        self.emit(Role::Hunter, "attack_hit", vslice![lookup::<Node3D>(Some(id)), damage]);
    }

    fn swing_hitboxes(&self) {
        if self.with_rig(|rig| rig.strike.has_hitbox()) != Some(true) {
            return;
        }
        let striking = || self.enlisted.get() && self.agent.borrow().brain.is_striking();
        self.with_strike(|strike| strike.set_live(striking()));
        while striking()
            && let Some(victim) = self.with_strike(|strike| self.next_victim(strike)).flatten()
        {
            self.hit(victim);
        }
    }

    /// A swing hits its target, and anyone else in the way who could have been it.
    fn next_victim(&self, strike: &mut Strike) -> Option<Gd<Node3D>> {
        let (body, target) = (self.body()?, self.agent.borrow().brain.target().and_then(actor_node)?);
        let (settings, named) = (self.settings(), self.setup().named.is_some());
        let rules = &settings.borrow().rules;
        runtime::with_stage(&body.get_world_3d()?, |stage| {
            match strike.can_touch(&target) {
                Some(true) => {}
                Some(false) => stage.warn_once(self.node, "its AIHitbox cannot touch the target. Add the target's layer to the hitbox's collision_mask."),
                None if !target.is_inside_tree() => {}
                None => {
                    let in_range = target.get_global_position().distance_to(body.get_global_position()) <= rules.attack.range;
                    if in_range && strike.mark_hit(&target) {
                        return Some(target.clone());
                    }
                }
            }
            strike.next_victim(|collider| {
                let owner = scene::owning_body(collider.clone());
                if owner == scene::owning_body(target.clone()) || target.is_ancestor_of(&collider) {
                    return Some(target.clone());
                }
                let wanted = rules
                    .senses
                    .pools
                    .iter()
                    .any(|pool| stage.actors.cast.is_in_pool(pool.0, actor_id(owner.instance_id())));
                (wanted && !named && owner != body).then_some(owner)
            })
        })?
    }

    fn draw(&self) {
        let Some((wanted, drawing, shape)) =
            self.with_rig(|rig| (rig.wants_drawing, rig.drawing.take(), rig.mover.shape))
        else {
            return;
        };
        let Some(node) = self.node().filter(|_| wanted) else {
            return drawing.into_iter().for_each(|drawing| drawing.remove());
        };
        let mut drawing =
            drawing.filter(|drawing| drawing.is_intact()).unwrap_or_else(|| Box::new(DebugDraw::under(node)));
        if let Some(body) = self.body().filter(|body| body.is_inside_tree() && drawing.is_intact()) {
            drawing.update(
                &self.agent.borrow(),
                &self.settings().borrow().rules,
                body.get_global_transform(),
                &shape,
            );
        }
        self.with_rig(|rig| rig.drawing = Some(drawing));
    }
}
