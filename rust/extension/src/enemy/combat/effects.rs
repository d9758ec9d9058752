//! The effects on an `AIHealth`, be that an enemy's or a player's. Most of this reaches scripts.

use crate::runtime::actor_names;
use crate::support::convert::lookup;
use crate::support::registry;
use crate::support::vitals::{HealthNode, HealthSignal, Vitals};
use crate::{runtime, space};
use enemy_ai_core::config::Effect;
use enemy_ai_core::rules::damage::Attacker;
use enemy_ai_core::rules::effects::Status;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex, PoisonError};

/// Scripts in process groups apply effects from other threads.
static NEWLY_AFFLICTED: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

thread_local! {
    static AFFLICTED: RefCell<Vec<Weak<Vitals>>> = RefCell::default();
    static IS_TICKING: Cell<bool> = const { Cell::new(false) };
}

/// For a health that enters the tree.
pub fn keep_ticking() {
    if !IS_TICKING.replace(true) {
        runtime::add_shared_ticker(tick);
    }
}

fn tick(_: InstanceId, delta: f32) {
    let arrivals = std::mem::take(&mut *NEWLY_AFFLICTED.lock().unwrap_or_else(PoisonError::into_inner));
    let vitals_of =
        |id| Some(Rc::downgrade(&registry::cast::<dyn HealthNode>(lookup(Some(id))?)?.dyn_bind().vitals()));
    let mut all = AFFLICTED.take();
    all.extend(arrivals.into_iter().filter_map(vitals_of));
    all.retain(|vitals| vitals.upgrade().is_some_and(|vitals| vitals.bear_effects(delta)));
    AFFLICTED.set(all);
}

fn names(status: &Status) -> Vec<String> {
    status.effects().iter().map(|it| it.effect.name.clone()).collect()
}

impl Vitals {
    /// Returns whether it has any left.
    fn bear_effects(&self, delta: f32) -> bool {
        let runs =
            lookup::<Node>(Some(self.node)).is_some_and(|node| node.is_inside_tree() && node.can_process());
        if runs && !self.is_remote() {
            let is_due = self.status.borrow_mut().as_mut().is_some_and(|status| {
                status.advance(delta);
                status.is_due()
            });
            is_due.then(|| self.settle_effects());
        }
        self.is_afflicted.set(self.read_status(|status| !status.effects().is_empty()));
        self.is_afflicted.get()
    }

    fn settle_effects(&self) {
        let mut pulses = Vec::new();
        let before = self.read_status(names);
        let settle = |status: &mut Box<Status>| {
            status.settle(|it, amount| pulses.push((it.effect.clone(), it.source, amount)))
        };
        let has_ended = self.status.borrow_mut().as_mut().is_some_and(settle);
        for (effect, source, amount) in pulses {
            let node = source.and_then(actor_names::node_of);
            self.take_gradual_damage(amount, &effect.damage_type, node);
        }
        if has_ended {
            self.show_status(&before);
        }
    }

    /// False if it is dead or immune, or if another peer decides that.
    pub fn apply_effect(&self, effect: &Arc<Effect>, attacker: Option<Attacker>) -> bool {
        if self.get().is_dead() || self.is_remote() || self.resistance(&effect.damage_type) == 0.0 {
            return false;
        }
        let (owner, source) = (self.owner(), attacker.map(|attacker| attacker.id));
        let before = self.read_status(names);
        let is_new = self.status.borrow_mut().get_or_insert_default().apply(effect, source);
        if let Some((owner, attacker)) = owner.zip(attacker).filter(|_| is_new) {
            owner.resent_effect(effect, attacker);
        }
        self.show_status(&before);
        true
    }

    pub fn edit_status<R>(&self, edit: impl FnOnce(&mut Status) -> R) -> R {
        let before = self.read_status(names);
        let result = edit(self.status.borrow_mut().get_or_insert_default());
        self.show_status(&before);
        result
    }

    /// Tells its brain, its body and its scripts. `before` names the effects that it had.
    fn show_status(&self, before: &[String]) {
        self.status.borrow_mut().take_if(|status| status.is_plain());
        let (now, modifiers, tint) =
            self.read_status(|status| (names(status), status.modifiers(), status.tint()));
        if !now.is_empty() && !self.is_afflicted.replace(true) {
            NEWLY_AFFLICTED.lock().unwrap_or_else(PoisonError::into_inner).push(self.node);
        }
        let owner = self.owner();
        owner.iter().for_each(|owner| owner.set_modifiers(modifiers));
        let parent = lookup::<Node>(Some(self.node)).and_then(|node| node.get_parent());
        if let Some(body) = parent.or_else(|| owner.as_ref()?.body_node()).and_then(space::of) {
            body.space().set_tint(&body, tint);
        }
        let ended = before.iter().filter(|name| !now.contains(name)).cloned().map(HealthSignal::EffectEnded);
        let started =
            now.iter().filter(|name| !before.contains(name)).cloned().map(HealthSignal::EffectStarted);
        ended.chain(started).for_each(|signal| (self.emit)(self.node, signal));
        owner.filter(|_| now != before).into_iter().for_each(|owner| owner.announce());
    }

    /// With the names that a save gives their sources. `None` if there is nothing to save.
    pub fn save_status(&self, from: &Node) -> Option<Status<String>> {
        Some(self.status.borrow().as_ref()?.renamed(|source| actor_names::name_of(from, *source)))
    }

    pub fn load_status(&self, saved: Option<&Status<String>>, from: &Node) {
        let loaded = saved.map(|saved| saved.renamed(|name| actor_names::find(from, name)));
        self.edit_status(|status| *status = loaded.unwrap_or_default());
    }
}
