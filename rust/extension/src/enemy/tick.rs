//! A view's part in the runtime's tick, and in a change of health.

use super::combat::{attacks, health, phases, variants};
use super::debug::explain;
use super::movement::{footing, navigation_agent};
use super::network::{motion, replication};
use super::saving::spare;
use super::view::{NodeView, Pending};
use super::{debug, events, register, scripting, sync};
use crate::resources::{EditWatch, Profile};
use crate::runtime::{AgentHandle, AgentView, WorldContext};
use std::sync::Arc;

use crate::space::Rays;
use crate::support::convert::is_in_bounds;
use crate::support::vitals::{Damage, HealthOwner};
use enemy_ai_core::config::Effect;
use enemy_ai_core::locomotion::Footing;
use enemy_ai_core::rules::damage::{Attacker, Health};
use enemy_ai_core::rules::effects::Modifiers;
use enemy_ai_core::sim::Outcome;
use godot::prelude::*;
use std::rc::Rc;

impl AgentView for NodeView {
    fn node_id(&self) -> InstanceId {
        self.node_id
    }

    fn agent(&self) -> &AgentHandle {
        &self.agent
    }

    fn register(self: Rc<Self>) {
        register::register(&self);
    }

    fn snapshot(&self, context: &mut WorldContext, delta: f32) -> bool {
        let mut rig = self.rig.borrow_mut();
        let Some(rig) = rig.as_mut() else { return false };
        rig.sync_in -= delta;
        let has_new_authority = |(node, authority): &(Gd<Node>, i32)| {
            node.is_instance_valid() && node.get_multiplayer_authority() != *authority
        };
        let pending = if rig.authority.as_deref().is_some_and(has_new_authority) {
            self.pending.take().max(Pending::Sync)
        } else {
            self.pending.take()
        };
        if pending == Pending::Sync
            || rig.sync_in <= 0.0
            || rig.profile_watches.iter().flatten().any(EditWatch::was_edited)
        {
            sync::sync(self, rig, pending == Pending::Sync, context);
        } else if pending == Pending::NewAttacker {
            context.watch_acquaintances(&self.agent);
        }
        let runs = rig.can_process && {
            rig.age += delta;
            if context.ground_has_moved {
                footing::ride(self, rig, context);
            }
            let (origin, yaw) = rig.mover.read(delta);
            is_in_bounds(origin) && yaw.is_finite()
        };
        if rig.can_process && !runs {
            context.warn_once(self.node_id, "it is halted, because its body's transform is not finite, or is over 10,000 km out. Look for a division by zero in what moves it.");
        }
        if runs && rig.mover.lacks_ground() && !rig.glides && footing::should_hover(self, rig, context) {
            (rig.hovers, rig.glides) = (true, true);
        }
        self.agent.with(|agent| {
            agent.is_paused = !runs;
            if runs {
                agent.body = rig.body();
                // Few go by it, and a crowd is limited by the memory that it touches.
                if agent.config.reaction.flee_below_health > 0.0
                    || !agent.config.behaviour.is_empty()
                    || agent.brain().is_scripted()
                {
                    agent.body.health = health::share(self);
                }
            }
        });
        runs
    }

    fn apply(&self, outcome: &Outcome, rays: &mut dyn Rays, delta: f32) -> bool {
        let mut rig = self.rig.borrow_mut();
        let Some(rig) = rig.as_mut() else { return false };
        let Some(mut step) = outcome.step().copied() else {
            if motion::follow(self, &mut *rig.mover) {
                rig.mover.freeze(true);
            }
            self.optional_state().mirror.speedometer.update(rig.mover.pose().0, delta);
            if let Some(progress) = outcome.corpse_removal {
                rig.mover.lie(None, true, rig.corpse_removal, progress, delta, rays);
            }
            return true;
        };
        self.desired_velocity.set(step.velocity);
        if rig.is_carried {
            rig.mover.carry(&mut step);
        }
        if rig.game_turns {
            step.yaw = rig.mover.pose().1;
        }
        match outcome.corpse_removal {
            _ if step.footing == Footing::HandedOver => {}
            Some(progress) => {
                rig.mover.lie(Some(&step), rig.glides, rig.corpse_removal, progress, delta, rays)
            }
            None if rig.game_moves => rig.mover.turn_only(&step, delta, rays),
            None => rig.mover.apply(&step, rig.glides, delta, rays),
        }
        if rig.hovers && !rig.mover.hover(rays) {
            rig.hovers = false;
            self.request(Pending::Sync);
        }
        rig.navigator.iter().for_each(|navigator| navigator.show_step(&*rig.mover, &step));
        outcome.needs_host
            || rig.navigator.as_ref().is_some_and(|navigator| navigator.trip.is_some())
            || rig.has_work
            || rig.mover.is_crouching()
            || rig.hitboxes.as_ref().is_some_and(|hitboxes| hitboxes.is_live())
            || rig.wants_drawing
            || rig.drawing.is_some()
            || scripting::running(self).is_some()
    }

    fn follow_up(self: Rc<Self>, delta: f32) {
        // Any step can run a script that takes it out of the world.
        let is_present = || self.agent.is_attached();
        if self.with_rig(|rig| std::mem::take(&mut rig.has_work)) == Some(true) {
            if is_present() && self.with_rig(|rig| rig.lacks_children) == Some(true) {
                register::ensure_children(&self);
            }
            health::pass_on_max(&self);
            variants::catch_up(&self);
        }
        replication::follow_authority(&self);
        let crouches = self.brain(|brain| brain.is_crouching()) && is_present();
        self.with_rig(|rig| rig.mover.crouch(crouches));
        navigation_agent::announce(&self);
        events::announce(&self);
        if is_present() && self.optional_state.borrow().is_some() {
            scripting::enter_current(&self);
            events::announce(&self);
            is_present().then(|| scripting::update(&self, delta));
            is_present().then(|| scripting::carry_out_steps(&self, delta));
        }
        if is_present() && !self.is_remote() {
            attacks::swing_hitboxes(&self);
        }
        if is_present() {
            debug::draw(&self);
        }
    }

    fn profile(&self) -> Arc<Profile> {
        self.profile()
    }

    fn summary(&self) -> [String; 3] {
        explain::summary(self)
    }

    fn explain(&self, context: &mut WorldContext) -> Vec<(&'static str, String)> {
        explain::details(self, context).unwrap_or_default()
    }
}

impl HealthOwner for NodeView {
    fn is_remote(&self) -> bool {
        self.is_remote()
    }

    fn on_health_changed(&self, health: Health, damage: Option<&Damage>) {
        if health.is_dead() {
            spare::keep(self);
        }
        health::tell_agent(self, health, damage);
    }

    fn forget_profile_health(&self) {
        self.links().profile_health = None;
    }

    fn defend(&self, attacker: &dyn Fn() -> Option<Attacker>) -> f32 {
        let attacker = self.profile().config.may_avoid_hits().then(attacker).flatten();
        attacker.map_or(1.0, |attacker| self.with_current_agent(|agent| agent.defend(Some(attacker))))
    }

    fn resistance(&self, damage_type: &str) -> f32 {
        self.profile().config.reaction.resistances.against(damage_type)
    }

    fn body_node(&self) -> Option<Gd<Node>> {
        self.body().map(Gd::from)
    }

    fn set_modifiers(&self, modifiers: Modifiers) {
        if !self.is_remote() && self.brain(|brain| brain.modifiers()) != modifiers {
            self.request(Pending::NewAttacker);
            self.with_current_agent(|agent| agent.set_modifiers(modifiers));
        }
    }

    fn resent_effect(&self, effect: &Effect, attacker: Attacker) {
        self.request(Pending::NewAttacker);
        self.with_current_agent(|agent| {
            agent.controller.brain.resent_effect(effect, Some(attacker), &agent.config)
        });
    }

    fn announce(self: Rc<Self>) {
        if let Some(vitals) = health::known(&self).filter(|_| !self.is_remote()) {
            phases::advance(&self, vitals.get());
        }
        events::announce(&self);
    }
}
