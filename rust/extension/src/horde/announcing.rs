//! Turns a horde's events into signals, damage and projectiles. All of this reaches scripts.

use super::view::HordeView;
use crate::enemy::combat::{DamageRoute, Dealer, Supporter, land};
use crate::resources::loop_message;
use crate::space::actor_node;
use glam::Vec3;

use super::audience::Deed;
use crate::enemy::movement::patrol_route::NO_WAY_TO_GOAL;
use crate::runtime;
use crate::runtime::{HitDealer, Maker, actor_names};

use crate::support::convert::{actor_id, widen};
use crate::support::report;
use enemy_ai_core::base::ids::{ActorId, EnemyId};
use enemy_ai_core::base::names::NOBODY;
use enemy_ai_core::config::Combat;
use enemy_ai_core::horde::HordeEvent;
use enemy_ai_core::rules::damage::Hit;
use godot::prelude::*;
use std::rc::{Rc, Weak};

struct Shooter {
    view: Weak<HordeView>,
    enemy: EnemyId,
    loads: u32,
}

impl HitDealer for Shooter {
    fn is_void(&self) -> bool {
        self.view.upgrade().is_none_or(|view| view.loads.get() != self.loads)
    }

    fn maker(&self) -> Maker {
        self.view.upgrade().map_or(Maker::Gone(None), |view| Maker::Node(view.node_id))
    }

    fn deal(&self, hit: &Hit) {
        self.view.upgrade().and_then(|view| deal(&view, self.enemy, hit));
    }
}

pub(super) fn announce(view: &Rc<HordeView>) {
    let (mut events, loads) = (view.horde.with(|horde| std::mem::take(&mut horde.events)), view.loads.get());
    events.drain(..).take_while(|_| view.loads.get() == loads).for_each(|event| _ = deliver(view, event));
    // The list is handed back for its capacity.
    view.horde.with(|horde| {
        events.append(&mut horde.events);
        horde.events = events;
    });
}

fn deliver(view: &Rc<HordeView>, event: HordeEvent) -> Option<()> {
    let mut node = view.node()?;
    match event {
        HordeEvent::Died(enemy, at) => {
            view.audiences.note_death(enemy, at);
            let at = node.space().to_variant(at);
            node.emit_signal("enemy_died", vslice![enemy.0, at]);
        }
        HordeEvent::Damaged(enemy, amount, at) => {
            let at = node.space().to_variant(at);
            node.emit_signal("enemy_damaged", vslice![enemy.0, widen(amount), at]);
        }
        HordeEvent::Arrived(enemy) => _ = node.emit_signal("enemy_arrived", vslice![enemy.0]),
        HordeEvent::Stuck { id, is_cut_off } => {
            is_cut_off.then(|| warn_once(view, NO_WAY_TO_GOAL));
            node.emit_signal("enemy_stuck", vslice![id.0]);
        }
        HordeEvent::CorpseFound(enemy, feet) => {
            view.audiences.note_attack(enemy, NOBODY, Deed::CorpseFound(feet));
            announce_corpse(view, enemy, feet)?
        }
        HordeEvent::Stomped(enemy, stomper) => {
            view.audiences.note_attack(enemy, stomper, Deed::Stomped);
            show_stomp(view, enemy, stomper);
            let (damage, attacker) = (
                view.profile().config.combat.stomp_damage,
                view.attacker_behind(actor_names::node_of(stomper)),
            );
            view.listen_for_damage();
            view.horde.with(|horde| horde.damage(enemy, damage, attacker));
        }
        HordeEvent::Looped(row, other) => {
            warn_once(view, &loop_message(&view.profile().config.behaviour, [row, other]))?
        }
        HordeEvent::Hit(enemy, hit) => deal(view, enemy, &hit)?,
        HordeEvent::Fired(enemy, volley) if node.is_inside_tree() => {
            let (attack, dealer) = (volley.aim.attack, dealer_of(view, enemy));
            view.audiences.note_attack(enemy, volley.target(), Deed::Volley(volley.aim));
            runtime::fire(volley.into_shots(), Some(dealer), view.profile().weapon(attack), &node, |_, _| {})?
        }
        HordeEvent::Telegraphed(enemy, telegraph) => {
            view.audiences.note_attack(enemy, NOBODY, Deed::Telegraph(telegraph))
        }
        HordeEvent::Supported(enemy, _, Combat::ON_DEATH)
            if view.profile().config.combat.splits() && view.settings.borrow().summon_spawner.is_none() =>
        {
            view.horde.with(|horde| horde.split(enemy))?
        }
        HordeEvent::Supported(enemy, friend, attack) => {
            let (feet, radius) =
                view.horde.with(|horde| Some((horde.feet_of(enemy)?, horde.shape.radius)))?;
            let (world, summon_spawner) =
                (view.node_in_tree()?.world()?, view.settings.borrow().summon_spawner);
            Supporter { node_id: view.node_id, world, feet, radius, summon_spawner }
                .carry_out(view.profile().config.combat.attack(attack), friend)?
        }
        HordeEvent::DoorRequested(door) => {
            let asker = actor_id(view.node_id);
            runtime::request_opening(node.space().ask_at_door(door, asker)?, asker)?
        }
        HordeEvent::MetSolid(ray) => {
            let (world, mask) =
                (view.node_in_tree()?.world()?, view.horde.with(|horde| horde.navigation.collision_mask));
            let key = view.map_key()?;
            runtime::with_world(world, |context| context.learn_solid(&key, ray, mask))?
        }
        HordeEvent::Failed => report::fault(view.node_id),
        _ => {}
    }
    Some(())
}

fn warn_once(view: &HordeView, message: &str) -> Option<()> {
    runtime::with_world(view.node_in_tree()?.world()?, |it| it.warn_once(view.node_id, message))
}

pub(super) fn announce_corpse(view: &HordeView, enemy: EnemyId, feet: Vec3) -> Option<()> {
    let mut node = view.node()?;
    let at = node.space().to_variant(feet);
    node.emit_signal("corpse_found", vslice![enemy.0, at]);
    Some(())
}

pub(super) fn show_stomp(view: &HordeView, enemy: EnemyId, stomper: ActorId) -> Option<()> {
    let stomper = actor_node(stomper);
    stomper.iter().for_each(|node| node.space().bounce(node, view.profile().config.combat.stomp_bounce));
    view.node()?.emit_signal("enemy_stomped", vslice![enemy.0, stomper.map(Gd::<Node>::from)]);
    Some(())
}

fn deal(view: &HordeView, enemy: EnemyId, hit: &Hit) -> Option<()> {
    let (node, profile) = (view.node_in_tree()?, view.profile());
    let (world, game_listens) = (node.world()?, node.has_connections("attack_hit"));
    let route = DamageRoute { method: &profile.damage_method, game_listens };
    let damage = land(hit, Dealer { world, source: Some(node.into()), speaker: Some(view.node_id), route })?;
    view.audiences.note_attack(enemy, hit.victim, Deed::Hit(damage as f32));
    game_listens.then(|| announce_hit(view, enemy, actor_names::node_of(hit.victim), damage))?
}

pub(super) fn announce_hit(
    view: &HordeView,
    enemy: EnemyId,
    victim: Option<Gd<Node>>,
    damage: f64,
) -> Option<()> {
    view.node()?.emit_signal("attack_hit", vslice![enemy.0, victim, damage]);
    Some(())
}

pub(super) fn dealer_of(view: &Rc<HordeView>, enemy: EnemyId) -> Rc<dyn HitDealer> {
    Rc::new(Shooter { view: Rc::downgrade(view), enemy, loads: view.loads.get() })
}
