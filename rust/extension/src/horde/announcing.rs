//! Turns a horde's events into signals, damage and projectiles. All of this reaches scripts.

use super::view::HordeView;
use crate::enemy::combat::{DamageRoute, attacks};
use crate::enemy::{NodeView, commands};
use crate::runtime;
use crate::runtime::HitDealer;
use crate::space::actor_node;
use crate::support::convert::{actor_id, lookup, widen};
use crate::support::report;
use enemy_ai_core::combat::Hit;
use enemy_ai_core::horde::{EnemyId, HordeEvent, HordeId};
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

    fn deal(&self, hit: Hit) {
        self.view.upgrade().and_then(|view| deal(&view, self.enemy, &hit));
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
            let at = node.space().to_variant(at);
            node.emit_signal("enemy_died", vslice![enemy.0, at]);
        }
        HordeEvent::Hit(enemy, hit) => deal(view, enemy, &hit)?,
        HordeEvent::Fired(enemy, shot, attack) if !shot.is_instant() && node.is_inside_tree() => {
            let shooter = Shooter { view: Rc::downgrade(view), enemy, loads: view.loads.get() };
            runtime::launch_projectile(shot, Some(Box::new(shooter)), view.profile().weapon(attack), &node)?
        }
        HordeEvent::DoorRequested(door) => {
            let asker = actor_id(view.node_id);
            runtime::request_opening(node.space().ask_at_door(door, asker)?, asker)?
        }
        HordeEvent::MetSolid(ray) => {
            let (world, mask) =
                (view.node_in_tree()?.world()?, view.horde.with(|horde| horde.navigation.collision_mask));
            runtime::with_world(world, |context| context.learn_solid(world.navigation_map(), ray, mask))?
        }
        HordeEvent::Failed => report::fault(view.node_id),
        _ => {}
    }
    Some(())
}

fn deal(view: &HordeView, enemy: EnemyId, hit: &Hit) -> Option<()> {
    let node = view.node()?;
    let game_listens = node.has_connections("attack_hit");
    let (victim, damage) = if let Some((horde, _)) = HordeId::of(hit.victim) {
        // The simulation has dealt the damage.
        let world = view.node_in_tree().filter(|_| game_listens)?.world()?;
        (
            lookup(runtime::with_world(world, |context| context.horde_nodes.get(&horde).copied())?),
            widen(hit.damage),
        )
    } else {
        let route = DamageRoute { method: &view.profile().damage_method, game_listens };
        let damage = attacks::land_on_node(hit, Some(node.into()), Some(view.node_id), route)?;
        provoke(hit);
        (actor_node(hit.victim).map(Gd::from), damage)
    };
    game_listens.then(|| view.node())??.emit_signal("attack_hit", vslice![enemy.0, victim, damage]);
    Some(())
}

/// The damage came from the horde's node, which is nobody to turn on.
fn provoke(hit: &Hit) -> Option<()> {
    let victim = NodeView::on(&actor_node(hit.victim)?.owning_body()).filter(|victim| !victim.is_remote())?;
    commands::command(&victim, "take_damage", |agent| {
        agent.react_to_damage(0.0, Some(hit.attacker), None);
        Ok(())
    });
    Some(())
}
