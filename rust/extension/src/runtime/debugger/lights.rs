//! Counts the states of all copies of the enemy that the editor's graph shows.

use crate::runtime::actor_names;
use crate::runtime::world::WorldRuntime;
use crate::support::convert::lookup;
use crate::support::scene;
use enemy_ai_core::config::StateId;
use godot::prelude::*;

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
        let mut counts = Vec::<(StateId, i64)>::new();
        let mut count = |state| match counts.iter_mut().find(|known| known.0 == state) {
            Some(known) => known.1 += 1,
            None => counts.push((state, 1)),
        };
        for world in worlds {
            for view in world.views().iter().filter(|view| self.has_copy(lookup(Some(view.node_id())))) {
                count(view.agent().with(|agent| agent.brain().state()));
            }
            let sim = world.context.sim.borrow();
            for horde in sim.hordes().iter().filter(|it| self.has_copy(actor_names::horde_node(it.id))) {
                horde.all().for_each(|member| count(member.state));
            }
        }
        counts
            .into_iter()
            .map(|(state, count)| (GString::from(&*state.name()).to_variant(), count.to_variant()))
            .collect()
    }
}
