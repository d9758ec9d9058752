//! Lands a hit, whether a node or a member of a horde has dealt it or takes it. This reaches scripts.

use super::damage::{DamageRoute, deal_damage};
use super::damage_method::has_damage_method;
use super::knockback::knock_back;
use crate::enemy::view::NodeView;
use crate::runtime;
use crate::space::{Spatial, World, actor_node};
use crate::support::convert::{actor_instance, widen};
use crate::support::{report, scene};
use enemy_ai_core::base::ids::HordeId;
use enemy_ai_core::rules::damage::{Attacker, Hit};
use glam::Vec3;
use godot::prelude::*;

/// Whom a hit is from. A shot can outlive both nodes.
pub struct Dealer<'a> {
    pub world: World,
    /// What the victim's scripts are told has hurt it: a body, or a horde.
    pub source: Option<Gd<Node>>,
    /// The node that a mistake is said of.
    pub speaker: Option<InstanceId>,
    pub route: DamageRoute<'a>,
}

/// Hurts and pushes the victim, and returns the damage. `None` if the victim has gone.
pub fn land(hit: &Hit, dealer: Dealer) -> Option<f64> {
    let is_member = HordeId::of(hit.victim).is_some();
    let attacker = runtime::with_world(dealer.world, |context| {
        actor_instance(hit.attacker).filter(|_| is_member).into_iter().for_each(|node| context.watch(node));
        let mut sim = context.sim.borrow_mut();
        let attacker = sim.note_hit(hit);
        if is_member { sim.land_on_member(hit, attacker).map(|()| attacker) } else { Some(attacker) }
    })??;
    // A node is known by its `source`.
    let member = HordeId::of(hit.attacker).map(|_| attacker);
    if is_member { Some(widen(hit.damage)) } else { land_on_node(hit, member, dealer) }
}

fn land_on_node(hit: &Hit, member: Option<Attacker>, dealer: Dealer) -> Option<f64> {
    let (victim, Dealer { source, speaker, mut route, .. }) = (actor_node(hit.victim)?, dealer);
    let speaker = speaker.unwrap_or(victim.instance_id());
    // A game may want no more than the push.
    route.game_listens |= hit.push != Vec3::ZERO
        && victim.has_method("knock_back")
        && !has_damage_method(&victim, route.method);
    let (damage, outcome) = deal_damage(victim, hit, (source, member), route);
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
