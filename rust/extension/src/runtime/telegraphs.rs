//! Keeps the nodes that show telegraphs in step with the simulation. None can be left behind, since that alone says
//! which there are.

use super::context::ShownTelegraph;
use super::shots::level_of;
use super::{actor_names, worlds};
use crate::space::{self, World};
use crate::support::convert::lookup;
use enemy_ai_core::rules::attack::Telegraph;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use std::sync::Arc;

/// This reaches scripts.
pub(super) fn show(world: World) -> Option<()> {
    let (wanted, mut before) = worlds::with_world(world, |context| {
        (context.sim.borrow().telegraphs().collect::<Vec<_>>(), std::mem::take(&mut context.telegraphs))
    })?;
    let keep_or_make = |telegraph: Telegraph| {
        let key = Arc::as_ptr(&telegraph.zone) as usize;
        let mut shown = before.remove(&key).unwrap_or_else(|| make(&telegraph, world));
        if std::mem::replace(&mut shown.fill, telegraph.fill) != telegraph.fill {
            shown
                .nodes
                .iter()
                .filter(|node| node.is_in_tree())
                .for_each(|node| world.space.fill_telegraph(node, telegraph.fill));
        }
        (key, shown)
    };
    let now = wanted.into_iter().map(keep_or_make).collect();
    for mut node in before.into_values().flat_map(|shown| shown.nodes).filter(|node| node.is_instance_valid())
    {
        node.queue_free();
    }
    worlds::with_world(world, |context| context.telegraphs = now)
}

fn make(telegraph: &Telegraph, world: World) -> ShownTelegraph {
    let make_nodes = || {
        let mut level = level_of(&space::of(actor_names::node_of(telegraph.attacker)?)?)?;
        let own = lookup::<PackedScene>(telegraph.look.and_then(InstanceId::try_from_i64));
        let of_own =
            own.map(|scene| (world.space.make_telegraph(&scene, &telegraph.zone), scene.instance_id()));
        let nodes = match of_own {
            Some((nodes, _)) if !nodes.is_empty() => nodes,
            _ => {
                let usual = worlds::with_world(world, |context| {
                    let problem = &format!(
                        "a red area shows instead of this telegraph_scene, because its root is not a Node{}. Change its type.",
                        world.space.name()
                    );
                    of_own.into_iter().for_each(|(_, scene)| context.warn_once(scene, problem));
                    context.telegraph_scene.get_or_init(|| world.space.telegraph_scene()).clone()
                })??;
                world.space.make_telegraph(&usual, &telegraph.zone)
            }
        };
        for node in nodes.iter().filter(|node| node.is_instance_valid()) {
            match level.is_instance_valid() {
                true => level.add_child_ex(&**node).internal(InternalMode::BACK).done(),
                false => node.node().free(),
            }
        }
        Some(nodes)
    };
    ShownTelegraph { nodes: make_nodes().unwrap_or_default(), fill: -1.0, _zone: telegraph.zone.clone() }
}
