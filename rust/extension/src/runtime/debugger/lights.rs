//! Counts the states of all copies of the enemy that the editor's graph shows.

use crate::runtime::actor_names;
use crate::runtime::world::WorldRuntime;
use crate::support::convert::lookup;
use crate::support::scene;
use godot::prelude::*;
use std::collections::BTreeMap;

/// A node as the editor knows it: the file of the open scene, and the path in that.
pub(super) struct Original {
    pub file: GString,
    pub path: NodePath,
}

impl Original {
    fn has_copy(&self, node: Option<Gd<Node>>) -> bool {
        let root = || scene::ancestry(node.clone()?).find(|root| root.get_scene_file_path() == self.file);
        root().is_some_and(|root| root.get_node_or_null(&self.path) == node)
    }

    /// From the name of each state to the number who are in it.
    pub fn count_states(&self, worlds: &[WorldRuntime]) -> VarDictionary {
        let mut counts = BTreeMap::<_, i64>::new();
        for world in worlds {
            for view in world.views().iter().filter(|view| self.has_copy(lookup(Some(view.node_id())))) {
                *counts.entry(view.agent().with(|agent| agent.brain().state().name())).or_default() += 1;
            }
            for horde in world
                .context
                .sim
                .borrow()
                .hordes()
                .iter()
                .filter(|it| self.has_copy(actor_names::horde_node(it.id)))
            {
                let mut states = horde.all().map(|member| member.state).collect::<Vec<_>>();
                while let Some((state, before)) = states.last().copied().zip(Some(states.len())) {
                    states.retain(|other| *other != state);
                    *counts.entry(state.name()).or_default() += (before - states.len()) as i64;
                }
            }
        }
        counts
            .into_iter()
            .map(|(name, count)| (GString::from(&*name).to_variant(), count.to_variant()))
            .collect()
    }
}
