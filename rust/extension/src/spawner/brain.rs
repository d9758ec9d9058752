//! The spawner's one way to brains and to health.

use crate::enemy::combat::{health, variants};
use crate::enemy::{
    Ledger, Membership, NodeView, SavedAgent, Setup, commands, life, queries, register, saving,
};
use crate::resources::AIVariant;
use crate::runtime;
use crate::space::Spatial;
use crate::support::save::LoadError;
use crate::support::{registry, scene};
use enemy_ai_core::rules::damage::Health;
use godot::prelude::*;
use std::rc::Rc;

pub(super) type VariantChoice<'a> = &'a dyn Fn(Option<Gd<AIVariant>>) -> Option<Gd<AIVariant>>;

pub(super) fn health_of(player: &Spatial) -> Option<Health> {
    Some(player.vitals()?.get())
}

pub(super) fn contains_brain(root: &Node) -> bool {
    scene::descendants(root).into_iter().any(|node| NodeView::of(node).is_some())
}

/// The main brain of a spawned enemy.
#[derive(Clone)]
pub(super) struct SpawnedBrain(Rc<NodeView>);

/// The properties of each brain on one body.
pub(super) struct Setups(Vec<(Rc<NodeView>, Setup)>);

/// What a life changes in an enemy, beyond its nodes and its brains' properties.
pub(super) struct Condition {
    health: Health,
    is_invulnerable: bool,
    profile_health: Option<f32>,
    visibility: f32,
}

impl SpawnedBrain {
    pub fn under(root: &Node) -> Option<Self> {
        let nearest = scene::descendants(root).into_iter().find_map(NodeView::of)?;
        NodeView::on(&nearest.body()?.node()).map(Self)
    }

    pub fn body(&self) -> Option<Spatial> {
        self.0.body()
    }

    pub fn uses_model_front(&self) -> bool {
        self.0.setup().uses_model_front
    }

    pub fn flies(&self) -> bool {
        self.0.profile().config.motion.flies()
    }

    pub fn faction_group(&self) -> Option<StringName> {
        queries::faction_group(&self.0)
    }

    pub fn target(&self) -> Option<InstanceId> {
        self.0.setup().assigned_target
    }

    pub fn set_target(&self, target: InstanceId) {
        commands::assign_target(&self.0, Some(target));
    }

    /// Unless it has its own.
    pub fn lend_way(&self, goal: Option<InstanceId>, route: Option<InstanceId>) {
        goal.into_iter()
            .for_each(|goal| self.0.configure_optional(|optional| _ = optional.goal.get_or_insert(goal)));
        route
            .into_iter()
            .for_each(|route| self.0.configure(|setup| _ = setup.patrol_route.get_or_insert(route)));
    }

    /// `pick` is given that of its scene. This runs scripts.
    pub fn choose_variant(&self, pick: VariantChoice) {
        variants::set(&self.0, pick(variants::resource(&self.0)));
    }

    pub fn hunt(&self) {
        self.0.brain(|brain| brain.hunt());
        self.body().and_then(|body| runtime::want_targets_anywhere(&body, &self.0.profile().config.senses));
    }

    /// From now on it counts as one of the ledger's living.
    pub fn join(&self, ledger: &Rc<Ledger>, root: InstanceId) {
        self.0.links().membership = Some(Membership::new(ledger, root));
    }

    /// Alive, or a corpse that is still there.
    pub fn is_member(&self) -> bool {
        self.0.links().membership.is_some()
    }

    pub fn is_alive(&self) -> bool {
        self.0.links().membership.as_ref().is_some_and(Membership::is_counted)
    }

    /// Sets it thinking, once it is in the tree. This runs scripts.
    pub fn activate(&self) {
        register::register(&self.0);
        health::pass_on_max(&self.0);
    }

    /// This runs scripts.
    pub fn deactivate(&self) {
        commands::wind_down(&self.0);
    }

    /// This runs scripts.
    pub fn announce_health(&self) {
        health::vitals(&self.0).announce_health();
    }

    pub fn cancel_projectiles(&self) {
        life::cancel_projectiles(&self.0);
    }

    pub fn save(&self) -> Option<SavedAgent> {
        saving::save(&self.0)
    }

    pub fn check_save(&self, saved: &SavedAgent) -> Result<(), LoadError> {
        saving::check_save(&self.0, saved)
    }

    /// This runs scripts.
    pub fn load(&self, saved: &SavedAgent) {
        saving::load(&self.0, saved);
    }
}

impl Setups {
    pub fn beside(brain: &SpawnedBrain) -> Self {
        let body = brain.body();
        let views = body.iter().flat_map(|body| scene::children(body)).filter_map(NodeView::of);
        Self(views.map(|view| (view.clone(), view.setup().clone())).collect())
    }

    /// Makes each brain new. `seed` is for those that have none of their own.
    pub fn reset_brains(&self, seed: u64) {
        self.0.iter().for_each(|(view, setup)| life::reset(view, setup, seed));
    }

    /// Changes the target that is kept for one brain, if it is `old`.
    pub fn replace_target(&mut self, brain: &SpawnedBrain, old: InstanceId, new: Option<InstanceId>) {
        for (view, setup) in &mut self.0 {
            if Rc::ptr_eq(view, &brain.0) && setup.assigned_target == Some(old) {
                setup.assigned_target = new;
            }
        }
    }
}

impl Condition {
    pub fn of(SpawnedBrain(view): &SpawnedBrain) -> Self {
        Self {
            health: health::vitals(view).get(),
            is_invulnerable: health::vitals(view).is_invulnerable.get(),
            profile_health: view.links().profile_health,
            visibility: view.body().map_or(1.0, |body| registry::visibility_of(&body)),
        }
    }

    pub fn restore(&self, SpawnedBrain(view): &SpawnedBrain) {
        health::vitals(view).replace_quietly(self.health);
        health::vitals(view).is_invulnerable.set(self.is_invulnerable);
        view.links().profile_health = self.profile_health;
        if let Some(mut body) = view.body().filter(|body| registry::visibility_of(body) != self.visibility) {
            runtime::set_visibility(&mut body, self.visibility);
        }
    }
}
