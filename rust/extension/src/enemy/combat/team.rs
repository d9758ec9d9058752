//! Tells a brain of its squad and its leader, and carries out what it does for its side.

use super::splitting;
use super::support::Supporter;
use crate::enemy::view::{NodeView, Rig};
use crate::runtime::WorldContext;
use crate::space;
use crate::space::Spatial;
use crate::support::convert::actor_id;

use enemy_ai_core::base::ids::{ActorId, SquadId};
use enemy_ai_core::config::{Combat, Config};

use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxBuildHasher;

use std::hash::BuildHasher;

/// This reaches no script.
pub fn sync(view: &NodeView, rig: &Rig, config: &Config, context: &mut WorldContext) -> Option<()> {
    if config.tactics.uses_cover {
        context.refresh_cover_markers();
    }

    if let Some(faction) = config.senses.faction.filter(|_| config.combat.minds_friends()) {
        context.want_group(faction, rig.body().origin, config.senses.keep_range());
    }
    if view.setup().optional.is_none() && view.optional_state.borrow().is_none() {
        return None;
    }
    let leader = tell_brain(view);
    let id = leader.as_ref().map(|leader| leader.instance_id());
    let before = std::mem::replace(&mut view.optional_state().followed, id);
    if before != id {
        let_through(rig, before, false);
        let_through(rig, id, true);
    }
    context.watch(id?);
    // Damage from the game's own weapons shows only in the leader's health.
    let vitals = leader?.vitals()?;
    let health = vitals.get().current();
    (std::mem::replace(&mut view.optional_state().leader_health, health) > health).then_some(())?;
    let attacker = space::actor_behind(vitals.last_attacker()?)?.instance_id();
    context.watch(attacker);
    context.sim.borrow_mut().actors_mut().note_hit(actor_id(id?), actor_id(attacker));
    Some(())
}

/// Of its squad and its leader. Returns the latter.
pub fn tell_brain(view: &NodeView) -> Option<Spatial> {
    let (squad, leader) = view.setup().optional.as_ref().map_or((None, None), |optional| {
        let squad = (!optional.squad.is_empty()).then(|| SquadId(FxBuildHasher.hash_one(&optional.squad)));
        (squad, space::find(optional.leader))
    });
    let leader = leader.filter(|leader| Some(leader) != view.body().as_ref());
    view.brain(|brain| brain.set_team(squad, leader.as_ref().map(|leader| actor_id(leader.instance_id()))));
    leader
}

/// A companion's body neither blocks nor shoves its leader's.
fn let_through(rig: &Rig, leader: Option<InstanceId>, passes: bool) {
    if let Some(leader) = space::find(leader) {
        rig.body_node.space().let_through(&rig.body_node, &leader, passes);
    }
}

pub fn catch_up(view: &NodeView, feet: Vec3) -> Option<()> {
    let body = view.body().filter(Spatial::is_in_tree)?;
    let origin = feet + Vec3::Y * view.with_rig(|rig| rig.mover.shape().origin_height)?;
    body.put(origin, body.yaw(), true);
    Some(())
}

/// This reaches scripts.
pub fn support(view: &NodeView, friend: ActorId, attack: u8) -> Option<()> {
    let (body, shape) = (view.body()?, view.with_rig(|rig| rig.mover.shape())?);
    let supporter = Supporter {
        node_id: view.node_id,
        feet: shape.feet(body.position()?),
        world: body.world()?,
        radius: shape.radius,
        summon_spawner: view.setup().optional.as_ref().and_then(|optional| optional.summon_spawner),
    };
    let profile = view.profile();
    let combat = &profile.config.combat;
    if attack == Combat::ON_DEATH && combat.splits() && supporter.summon_spawner.is_none() {
        return splitting::split(view, combat.attack(attack));
    }
    supporter.carry_out(combat.attack(attack), friend)
}
