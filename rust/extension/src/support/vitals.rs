//! The health that an `AIHealth` shows, and the order in which a change of it is told.

use super::convert::lookup;
use super::registry;
use enemy_ai_core::config::{Effect, Resistances};
use enemy_ai_core::rules::damage::{Attacker, Health};
use enemy_ai_core::rules::effects::{Modifiers, Status};
use glam::Vec3;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

/// What has lowered a health.
pub struct Damage {
    pub amount: f64,
    /// What scripts are told of, and whom a brain turns on.
    pub source: Option<Gd<Node>>,
    pub attacker: Option<Attacker>,
    /// It is an effect's, and so no hit.
    pub is_gradual: bool,
}

/// What is remembered of the damage in one life.
#[derive(Clone, Copy, Default)]
pub struct LastHit {
    pub attacker: Option<InstanceId>,
    /// Of the hit that killed, as a unit vector.
    pub direction: Option<Vec3>,
    /// Knockback that the corpse has taken, and that its ragdoll has yet to show. In metres.
    pub corpse_push: Vec3,
}

pub enum HealthSignal {
    Damaged(Damage),
    Changed,
    Died,
    EffectStarted(String),
    EffectEnded(String),
}

/// An `AIHealth`.
pub trait HealthNode {
    fn vitals(&self) -> Rc<Vitals>;
}

impl registry::NodeKind for dyn HealthNode {
    const CLASSES: &[&str] = &["AIHealth"];
}

/// The brain of the body that has this health.
pub trait HealthOwner {
    /// Whether another peer decides its health.
    fn is_remote(&self) -> bool;
    /// This comes before any signal.
    fn on_health_changed(&self, health: Health, damage: Option<&Damage>);
    /// Has the profile's `max_health` passed on again, though it has not changed.
    fn forget_profile_health(&self);
    /// The share of a hit that gets past its dodge or its block. This reaches no script.
    fn defend(&self, attacker: &dyn Fn() -> Option<Attacker>) -> f32;
    fn resistance(&self, damage_type: &str) -> f32;
    fn body_node(&self) -> Option<Gd<Node>>;
    /// These two reach no script.
    fn set_modifiers(&self, modifiers: Modifiers);
    fn resent_effect(&self, effect: &Effect, attacker: Attacker);
    /// Sends the signals for whatever its agent has done about it.
    fn announce(self: Rc<Self>);
}

/// Shared with the node, so that nothing has to be bound while its handlers run.
pub struct Vitals {
    pub node: InstanceId,
    health: Cell<Health>,
    pub is_invulnerable: Cell<bool>,
    /// Its maximum comes from its brain's profile.
    pub follows_profile: Cell<bool>,
    /// Most of a crowd is never hit.
    last_hit: RefCell<Option<Box<LastHit>>>,
    pub status: RefCell<Option<Box<Status>>>,
    /// Its effects are being advanced.
    pub is_afflicted: Cell<bool>,
    /// Those of the node, beside its brain's.
    pub resistances: RefCell<Option<Box<dyn Fn() -> Resistances>>>,
    owner: RefCell<Option<Weak<dyn HealthOwner>>>,
    pub emit: fn(InstanceId, HealthSignal),
}

impl Vitals {
    pub fn new(node: InstanceId, health: Health, emit: fn(InstanceId, HealthSignal)) -> Rc<Self> {
        Rc::new(Self {
            node,
            health: health.into(),
            is_invulnerable: false.into(),
            follows_profile: false.into(),
            last_hit: RefCell::default(),
            status: RefCell::default(),
            is_afflicted: false.into(),
            resistances: RefCell::default(),
            owner: RefCell::default(),
            emit,
        })
    }

    pub fn of(body: &Node) -> Option<Rc<Self>> {
        Some(registry::children::<dyn HealthNode>(body).next()?.dyn_bind().vitals())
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

    pub fn last_hit<R>(&self, work: impl FnOnce(&mut LastHit) -> R) -> R {
        work(self.last_hit.borrow_mut().get_or_insert_default())
    }

    pub fn last_attacker(&self) -> Option<Gd<Node>> {
        lookup(self.last_hit.borrow().as_ref()?.attacker)
    }

    pub fn read_status<R>(&self, read: impl FnOnce(&Status) -> R) -> R {
        read(self.status.borrow().as_deref().unwrap_or(&Status::default()))
    }

    pub fn resistance(&self, damage_type: &str) -> f32 {
        if damage_type.is_empty() {
            return 1.0;
        }
        let own = self.resistances.borrow().as_ref().map_or(1.0, |read| read().against(damage_type));
        own * self.owner().map_or(1.0, |owner| owner.resistance(damage_type))
    }

    pub fn forget_hits(&self) {
        self.last_hit.take();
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
