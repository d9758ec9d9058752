//! Carries out a brain's attacks on nodes. All of this can reach a game's scripts.

use super::damage::{DamageRoute, deal_damage};
use super::damage_method::has_damage_method;
use super::health;
use crate::enemy::scripting;
use crate::enemy::view::{BrainSignal, Counters, Hitboxes, NodeView};
use crate::resources::Profile;
use crate::runtime;
use crate::runtime::HitDealer;
use crate::space::{self, Spatial, actor_node};
use crate::support::convert::{actor_id, widen};
use crate::support::vitals::{HealthOwner, Vitals};
use crate::support::{report, scene};
use enemy_ai_core::behavior::StateId;
use enemy_ai_core::combat::{Hit, Impact, Projectile};
use enemy_ai_core::config::AttackType;
use enemy_ai_core::horde::HordeId;
use enemy_ai_core::ids::ActorId;
use enemy_ai_core::sim::Agent;
use glam::Vec3;
use godot::prelude::*;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// In metres.
const LONGEST_THROW: f32 = 100.0;

/// It can outlive the enemy that it stands for.
struct Attacker {
    view: Weak<NodeView>,
    /// As they were when it attacked.
    counters: Counters,
    profile: Arc<Profile>,
}

impl Attacker {
    fn new(view: &Rc<NodeView>) -> Self {
        Self { view: Rc::downgrade(view), counters: view.counters(), profile: view.profile() }
    }
}

impl HitDealer for Attacker {
    fn is_void(&self) -> bool {
        self.view.upgrade().is_some_and(|view| view.counters().loads != self.counters.loads)
    }

    fn deal(&self, hit: Hit) {
        let view = self.view.upgrade().filter(|view| view.counters().lives == self.counters.lives);
        let game_listens = view
            .as_ref()
            .is_none_or(|view| view.listeners(&BrainSignal::AttackHit(None, 0.0)).next().is_some());
        let (source, speaker) = view.as_ref().map(|view| (view.body().map(Gd::from), view.node_id)).unzip();
        let route = DamageRoute { method: &self.profile.damage_method, game_listens };
        let damage = if HordeId::of(hit.victim).is_some() {
            runtime::for_each_world(move |context| context.sim.borrow_mut().land_on_horde(&hit));
            widen(hit.damage)
        } else {
            let Some(damage) = land_on_node(&hit, source.flatten(), speaker, route) else { return };
            damage
        };
        if let Some(view) = view {
            view.agent.among_actors(|_, actors| actors.note_hit(hit.victim, hit.attacker));
            view.count(|counters| &mut counters.hits_landed);
            view.edit_counters(|counters| counters.last_damage_dealt = damage as f32);
            view.emit(BrainSignal::AttackHit(actor_node(hit.victim), damage));
        }
    }
}

/// Hurts and pushes a node, and returns the damage. A mistake is said of `speaker`. This reaches scripts.
pub fn land_on_node(
    hit: &Hit,
    source: Option<Gd<Node>>,
    speaker: Option<InstanceId>,
    mut route: DamageRoute,
) -> Option<f64> {
    let victim = actor_node(hit.victim)?;
    let speaker = speaker.unwrap_or(victim.instance_id());
    // A game may want no more than the push.
    route.game_listens |= hit.push != Vec3::ZERO
        && victim.has_method("knock_back")
        && !has_damage_method(&victim, route.method);
    let (damage, outcome) = deal_damage(victim, hit, widen(hit.damage), source, route);
    outcome.unwrap_or_else(|mistake| report::warn_once(speaker, &mistake));
    if let Some(victim) =
        actor_node(hit.victim).filter(|_| hit.push != Vec3::ZERO).as_ref().map(Spatial::owning_body)
    {
        match NodeView::on(&victim) {
            Some(victim) => knock_back(victim, hit.push),
            None => _ = scene::call_hook(&victim, "knock_back", &[victim.space().to_variant(hit.push)]),
        }
    }
    Some(damage)
}

/// Like damage, it is ignored on other peers.
pub fn knock_back(view: Rc<NodeView>, push: Vec3) {
    if !view.check_remote() {
        if !view.agent.is_attached() {
            scripting::read(&view);
        }
        // Out of the world, its rig may hold a body that it has left, or a freed one.
        if view.state() == StateId::Dead && view.agent.is_attached() {
            let scale = view.profile().config.nerve.knockback_scale;
            let push = (push * scale).clamp_length_max(LONGEST_THROW);
            view.with_rig(|rig| rig.mover.throw(push));
            health::known(&view)
                .into_iter()
                .for_each(|vitals| vitals.last_hit(|last| last.corpse_push += push));
        }
        view.with_current_agent(|agent| agent.knock_back(push));
        HealthOwner::announce(view);
    }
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
    Attacker::new(view).deal(hit);
    Some(())
}

pub fn fire(view: &Rc<NodeView>, target: ActorId, attack: u8) -> Option<()> {
    with_placed_agent(view, |_| ())?;
    let muzzle = space::find(view.setup().muzzle).as_ref().and_then(Spatial::position);
    let shot = runtime::with_world(view.body()?.world()?, |context| {
        view.agent
            .among_actors(|agent, actors| agent.aim(attack, target, muzzle, actors, &mut *context.rays))?
    })??;
    view.optional_state().mirror.note_shot(shot.at, shot.aim());
    shoot(view, shot, attack, Some(Box::new(Attacker::new(view))))
}

/// Without a `dealer`, the shot is only shown.
pub fn shoot(
    view: &Rc<NodeView>,
    mut shot: Projectile,
    attack: u8,
    dealer: Option<Box<dyn HitDealer>>,
) -> Option<()> {
    let (body, from) = (view.body().filter(Spatial::is_in_tree)?, shot.at);
    if !shot.is_instant() {
        let to = shot.at + shot.direction * shot.range();
        runtime::launch_projectile(shot, dealer, view.profile().weapon(attack), &body);
        view.emit(BrainSignal::ShotFired(from, to));
        return Some(());
    }
    let (impact, hits) = runtime::with_world(body.world()?, |context| {
        context.sim.borrow_mut().shoot(&mut shot, &mut *context.rays)
    })?;
    let profile = view.profile();
    if let Impact::Blast(radius) = impact {
        runtime::show_blast(profile.weapon(attack).blast_scene, shot.at, radius, &body);
    }
    if profile.config.combat.attack(attack).kind != AttackType::Melee {
        view.emit(BrainSignal::ShotFired(from, shot.at));
    }
    dealer.into_iter().for_each(|dealer| hits.iter().for_each(|hit| dealer.deal(*hit)));
    Some(())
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
