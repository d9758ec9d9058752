//! The spawner's one way to brains and to health.

use crate::nodes::AIHealth;
use crate::pawn::membership::Membership;
use crate::pawn::{Pawn, Setup};
use crate::saved::LoadError;
use crate::{scene, server};
use enemy_ai_core::combat::Health;
use godot::prelude::*;
use std::rc::Rc;

pub(super) use crate::pawn::SavedPawn as SavedBrain;
pub(super) use crate::pawn::membership::Ledger;

pub(super) fn health_of(player: &Gd<Node3D>) -> Option<Health> {
    Some(AIHealth::serving(player)?.bind().vitals.get())
}

pub(super) fn contains_brain(root: &Node) -> bool {
    scene::descendants(root).into_iter().any(|node| Pawn::of(node).is_some())
}

/// The main brain of a spawned enemy.
#[derive(Clone)]
pub(super) struct Brain(Rc<Pawn>);

/// The properties of each brain on one body.
pub(super) struct Setups(Vec<(Rc<Pawn>, Setup)>);

/// What a life changes in an enemy, beyond its nodes and its brains' properties.
pub(super) struct Condition {
    health: Health,
    profile_health: f32,
    visibility: f32,
}

impl Brain {
    pub fn under(root: &Node) -> Option<Self> {
        let nearest = scene::descendants(root).into_iter().find_map(Pawn::of)?;
        Pawn::on(&*nearest.body()?).map(Self)
    }

    pub fn body(&self) -> Option<Gd<Node3D>> {
        self.0.body()
    }

    pub fn faction_group(&self) -> Option<StringName> {
        self.0.faction_group()
    }

    pub fn target(&self) -> Option<InstanceId> {
        self.0.setup().named
    }

    pub fn set_target(&self, target: Gd<Node3D>) {
        self.0.name(Some(target));
    }

    /// From now on it counts as one of the ledger's living.
    pub fn join(&self, ledger: &Rc<Ledger>, root: InstanceId) {
        self.0.membership.replace(Some(Membership::new(ledger, root)));
    }

    /// Alive, or a corpse that is still there.
    pub fn is_member(&self) -> bool {
        self.0.membership.borrow().is_some()
    }

    pub fn is_alive(&self) -> bool {
        self.0.membership.borrow().as_ref().is_some_and(Membership::is_counted)
    }

    /// Sets it thinking, once it is in the tree. This runs scripts.
    pub fn activate(&self) {
        self.0.enlist();
        self.0.pass_on_max_health();
    }

    /// This runs scripts.
    pub fn deactivate(&self) {
        self.0.membership.take();
        self.0.leave_roster();
        self.0.wind_down();
    }

    /// This runs scripts.
    pub fn announce_health(&self) {
        AIHealth::announce_health(self.0.health());
    }

    pub fn cancel_projectiles(&self) {
        self.0.void_shots();
    }

    pub fn save(&self) -> Option<SavedBrain> {
        self.0.save()
    }

    pub fn check_save(&self, saved: &SavedBrain) -> Result<(), LoadError> {
        self.0.check_save(saved)
    }

    /// This runs scripts.
    pub fn load(&self, saved: &SavedBrain) {
        self.0.load(saved);
    }
}

impl Setups {
    pub fn beside(brain: &Brain) -> Self {
        let body = brain.body();
        let pawns = body.iter().flat_map(|body| scene::children(body)).filter_map(Pawn::of);
        Self(pawns.map(|pawn| (pawn.clone(), pawn.setup().clone())).collect())
    }

    /// Makes each brain new. `seed` is for those that have none of their own.
    pub fn reset_brains(&self, seed: u64) {
        self.0.iter().for_each(|(pawn, setup)| pawn.reset(setup, seed));
    }

    /// Changes the target that is kept for one brain, if it is `old`.
    pub fn replace_target(&mut self, brain: &Brain, old: InstanceId, new: Option<InstanceId>) {
        for (pawn, setup) in &mut self.0 {
            if Rc::ptr_eq(pawn, &brain.0) && setup.named == Some(old) {
                setup.named = new;
            }
        }
    }
}

impl Condition {
    pub fn of(Brain(pawn): &Brain) -> Self {
        Self {
            health: pawn.health().bind().vitals.get(),
            profile_health: pawn.profile_health.get(),
            visibility: pawn.body().map_or(1.0, |body| server::visibility_of(&body)),
        }
    }

    pub fn restore(&self, Brain(pawn): &Brain) {
        pawn.health().bind().vitals.set(self.health);
        pawn.profile_health.set(self.profile_health);
        if let Some(mut body) = pawn.body().filter(|body| server::visibility_of(body) != self.visibility) {
            server::set_visibility_of(&mut body, self.visibility);
        }
    }
}
