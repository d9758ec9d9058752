//! The health that an `AIHealth` shows, and the order in which a change of it is told.

use crate::{registry, scene};
use enemy_ai_core::combat::Health;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

/// The amount, and the source.
pub type Damage = (f64, Option<Gd<Node>>);

pub enum HealthSignal {
    Damaged(Damage),
    Changed,
    Died,
}

/// An `AIHealth`.
pub trait HealthNode {
    fn vitals(&self) -> Rc<Vitals>;
}

impl registry::NodeKind for dyn HealthNode {
    const CLASSES: &[&str] = &["AIHealth"];
}

/// The brain whose agent has this health.
pub trait HealthOwner {
    /// Whether another peer decides its health.
    fn is_remote(&self) -> bool;
    /// This reaches no script.
    fn on_health_changed(&self, health: Health, damage: Option<&Damage>);
    /// Sends the signals for whatever its agent has done about it.
    fn announce(self: Rc<Self>);
}

/// Shared with the node, so that nothing has to be bound while its handlers run.
pub struct Vitals {
    pub node: InstanceId,
    health: Cell<Health>,
    owner: RefCell<Option<Weak<dyn HealthOwner>>>,
    emit: fn(InstanceId, HealthSignal),
}

impl Vitals {
    pub fn new(node: InstanceId, health: Health, emit: fn(InstanceId, HealthSignal)) -> Rc<Self> {
        Rc::new(Self { node, health: health.into(), owner: RefCell::default(), emit })
    }

    pub fn of(body: &Node) -> Option<Rc<Self>> {
        Some(registry::children::<dyn HealthNode>(body).next()?.dyn_bind().vitals())
    }

    /// Those of a target, which may be a marker or a hurt box on a body.
    pub fn serving(target: &Gd<Node3D>) -> Option<Rc<Self>> {
        Self::of(target).or_else(|| Self::of(&scene::owning_body(target.clone())))
    }

    pub fn owner(&self) -> Option<Rc<dyn HealthOwner>> {
        self.owner.borrow().as_ref()?.upgrade()
    }

    pub fn set_owner(&self, owner: Weak<dyn HealthOwner>) {
        self.owner.replace(Some(owner));
    }

    #[inline]
    pub fn get(&self) -> Health {
        self.health.get()
    }

    /// Tells nobody, and returns what it was.
    pub fn replace_quietly(&self, health: Health) -> Health {
        self.health.replace(health)
    }

    /// Games often run their weapons on every peer, so a call on the wrong one is no mistake.
    pub fn is_remote(&self) -> bool {
        self.owner().is_some_and(|owner| owner.is_remote())
    }

    pub fn take_damage(&self, amount: f64, source: Option<Gd<Node>>) {
        if !self.is_remote() && !self.get().is_dead() {
            self.change(self.get().changed_by(-amount as f32), Some((amount, source)));
        }
    }

    pub fn announce_health(&self) {
        (self.emit)(self.node, HealthSignal::Changed);
    }

    /// The brain learns first, so that every handler sees a state that matches the health.
    pub fn change(&self, health: Health, damage: Option<Damage>) {
        let (before, owner) = (self.health.replace(health), self.owner());
        if let Some(owner) = &owner {
            owner.on_health_changed(health, damage.as_ref());
        }
        let signals = [
            damage.map(HealthSignal::Damaged),
            (before.current() != health.current()).then_some(HealthSignal::Changed),
            (health.is_dead() && !before.is_dead()).then_some(HealthSignal::Died),
        ];
        signals.into_iter().flatten().for_each(|signal| (self.emit)(self.node, signal));
        owner.into_iter().for_each(HealthOwner::announce);
    }
}
