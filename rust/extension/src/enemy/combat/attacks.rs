//! Carries out a brain's attacks on nodes. All of this can reach a game's scripts.

use super::damage::DamageRoute;
use super::damage_method::has_damage_method;
use super::landing::{Dealer, land};
use crate::enemy::view::{BrainSignal, Counters, Hitboxes, NodeView};
use crate::resources::{Profile, ProfileSource};
use crate::runtime::{HitDealer, Maker};
use crate::space::{Spatial, World, actor_node};
use crate::support::convert::actor_id;
use crate::support::vitals::Vitals;
use crate::{runtime, space};

use enemy_ai_core::agent::Agent;
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::ids::HordeId;
use enemy_ai_core::config::AttackType;
use enemy_ai_core::rules::attack::{Shots, Volley};
use enemy_ai_core::rules::damage::Hit;
use godot::prelude::*;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// It can outlive the enemy that it stands for.
struct Striker {
    view: Weak<NodeView>,
    /// As they were when it attacked.
    counters: Counters,
    profile: Arc<Profile>,
    resource: Option<Gd<Resource>>,
    world: World,
}

impl Striker {
    /// `None` once it has been freed, or has begun another life.
    fn view(&self) -> Option<Rc<NodeView>> {
        self.view.upgrade().filter(|view| view.counters().lives == self.counters.lives)
    }

    fn new(view: &Rc<NodeView>) -> Option<Self> {
        let world = view.body().filter(Spatial::is_in_tree)?.world()?;
        Some(Self {
            view: Rc::downgrade(view),
            counters: view.counters(),
            profile: view.profile(),
            resource: view.setup().active_profile().resource(),
            world,
        })
    }
}

impl HitDealer for Striker {
    fn is_void(&self) -> bool {
        self.view.upgrade().is_some_and(|view| view.counters().loads != self.counters.loads)
    }

    fn maker(&self) -> Maker {
        let view = self.view().filter(|view| view.agent.is_attached());
        view.map_or_else(|| Maker::Gone(self.resource.clone()), |view| Maker::Node(view.node_id))
    }

    fn deal(&self, hit: &Hit) {
        let view = self.view();
        let game_listens = view
            .as_ref()
            .is_none_or(|view| view.listeners(&BrainSignal::AttackHit(None, 0.0)).next().is_some());
        let dealer = Dealer {
            world: self.world,
            source: view.as_ref().and_then(|view| view.body()).map(Gd::from),
            speaker: view.as_ref().map(|view| view.node_id),
            route: DamageRoute { method: &self.profile.damage_method, game_listens },
        };
        if let Some((damage, view)) = land(hit, dealer).zip(view) {
            view.count(|counters| &mut counters.hits_landed);
            view.edit_counters(|counters| counters.last_damage_dealt = damage as f32);
            view.emit(BrainSignal::AttackHit(actor_node(hit.victim), damage));
        }
    }
}

/// Whoever deals the hits of a shot that comes out of a save, with the profile of that shot.
pub fn dealer_of(view: &Rc<NodeView>) -> Option<(Rc<dyn HitDealer>, Arc<Profile>)> {
    Some((Rc::new(Striker::new(view)?), view.profile()))
}

/// As [`dealer_of`], for a shooter who has gone.
pub fn dealer_for_nobody(
    source: ProfileSource,
    world: World,
    is_in_side_view: bool,
) -> (Rc<dyn HitDealer>, Arc<Profile>) {
    let (profile, resource) =
        (source.snapshot().in_view(world.space.view(is_in_side_view)), source.resource());
    (
        Rc::new(Striker {
            view: Weak::new(),
            counters: Counters::default(),
            profile: profile.clone(),
            resource,
            world,
        }),
        profile,
    )
}

/// Its body has moved since the snapshot, and a handler may have edited its profile.
fn with_placed_agent<R>(view: &NodeView, work: impl FnOnce(&mut Agent) -> R) -> Option<R> {
    let origin = view.body()?.position()?;
    Some(view.with_current_agent(|agent| {
        agent.body.origin = origin;
        work(agent)
    }))
}

pub fn strike(view: &Rc<NodeView>, victim: ActorId, attack: u8) -> Option<()> {
    let at = match HordeId::of(victim) {
        Some(_) => Some(view.agent.among_actors(|_, actors| Some(actors.living(victim)?.origin))??),
        None => actor_node(victim)?.position(),
    };
    let hit =
        with_placed_agent(view, |agent| agent.melee_hit(attack, victim, at.unwrap_or(agent.body.origin)))??;
    Striker::new(view)?.deal(&hit);
    Some(())
}

pub fn fire(view: &Rc<NodeView>, target: ActorId, attack: u8, shots: Shots) -> Option<()> {
    with_placed_agent(view, |_| ())?;
    let muzzle = space::find(view.setup().muzzle).as_ref().and_then(Spatial::position);
    let volley = runtime::with_world(view.body()?.world()?, |context| {
        view.agent.among_actors(|agent, actors| {
            agent.aim(attack, target, (shots, muzzle), actors, &mut *context.rays)
        })?
    })??;
    view.optional_state().mirror.note_volley(volley.aim);
    shoot(view, volley, Some(Rc::new(Striker::new(view)?)))
}

/// Without a `dealer`, the shots are only shown.
pub fn shoot(view: &Rc<NodeView>, volley: Volley, dealer: Option<Rc<dyn HitDealer>>) -> Option<()> {
    let (body, attack, profile) = (view.body()?, volley.aim.attack, view.profile());
    let is_shot = profile.config.combat.attack(attack).kind != AttackType::Melee;
    runtime::fire(volley.into_shots(), dealer, profile.weapon(attack), &body, |from, to| {
        is_shot.then(|| view.emit(BrainSignal::ShotFired(from, to)));
    })
}

/// Lends the hitboxes out of the rig, since scripts may run while they are in use.
fn with_hitboxes<R>(view: &NodeView, work: impl FnOnce(&mut Hitboxes) -> R) -> Option<R> {
    let mut hitboxes = view.with_rig(|rig| rig.hitboxes.take())??;
    let result = work(&mut hitboxes);
    view.with_rig(|rig| rig.hitboxes = Some(hitboxes));
    Some(result)
}

pub fn swing_hitboxes(view: &Rc<NodeView>) {
    if view.with_rig(|rig| rig.has_hitbox()) != Some(true) {
        return;
    }
    let is_striking = || view.agent.is_attached() && view.brain(|brain| brain.is_striking());
    with_hitboxes(view, |hitboxes| hitboxes.set_live(is_striking()));
    while is_striking()
        && let Some(victim) = with_hitboxes(view, |hitboxes| next_victim(view, hitboxes)).flatten()
    {
        strike(view, victim, view.brain(|brain| brain.last_attack()));
    }
}

/// A swing hits its target, and anyone else in the way who could have been it.
fn next_victim(view: &NodeView, hitboxes: &mut Hitboxes) -> Option<ActorId> {
    let target_id = with_placed_agent(view, |agent| agent.brain().target())??;
    if HordeId::of(target_id).is_some() {
        let is_in_range = view.agent.among_actors(|agent, actors| {
            actors.living(target_id).is_some_and(|actor| agent.swing_reaches(actor))
        })?;
        return hitboxes.victims.take_next(is_in_range.then_some(target_id));
    }
    let (target, world) = (actor_node(target_id)?, view.body()?.world()?);
    let (can_touch, touched, profile) = (hitboxes.can_touch(&target), hitboxes.touched(), view.profile());
    if can_touch == Some(false) {
        let mistake =
            "its AIHitbox cannot touch the target. Add the target's layer to the hitbox's collision_mask.";
        runtime::with_world(world, |context| context.warn_once(view.node_id, mistake));
    }
    view.agent.among_actors(|agent, actors| {
        let is_in_range =
            can_touch.is_none() && actors.living(target_id).is_some_and(|actor| agent.swing_reaches(actor));
        let victims = touched.into_iter().filter_map(|collider| {
            let owner = collider.owning_body();
            if owner == target.owning_body() || target.is_ancestor_of(&*collider) {
                return Some(target_id);
            }
            let has_health =
                || Vitals::of(&owner).is_some() || has_damage_method(&owner, &profile.damage_method);
            Some(actor_id(owner.instance_id())).filter(|id| agent.hitbox_hurts(*id, has_health, actors))
        });
        hitboxes
            .victims
            .take_next(is_in_range.then_some(target_id))
            .or_else(|| hitboxes.victims.take_next(victims))
    })?
}
