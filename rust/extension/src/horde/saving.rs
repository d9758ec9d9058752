//! A horde, with the nodes of its promoted members, as plain data and back.

use super::announcing::dealer_of;
use super::parts::HordeParts;
use super::promotion::{CheckedNodes, SavedNodes};
use crate::resources::Profile;
use crate::runtime::{self, HitDealer, actor_names};
use crate::support::convert::actor_instance;
use crate::support::save::LoadError;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::base::workers::Workers;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub type SavedHorde = enemy_ai_core::horde::SavedHorde<SavedNodes>;

/// A save, with all that it needs.
pub struct CheckedHorde(SavedHorde, Option<CheckedNodes>);

impl HordeParts {
    /// `None` out of the tree.
    pub fn save(&self) -> Option<SavedHorde> {
        let (node, nodes) = (self.view.node_in_tree()?, self.promoter.save(&self.view));
        Some(self.view.horde.with(|horde| horde.save(nodes, &|id| actor_names::name_of(&node, id))))
    }

    pub fn check(&self, mut saved: SavedHorde) -> Result<CheckedHorde, LoadError> {
        if self.view.node_in_tree().is_none() || self.view.is_remote() {
            return Err(LoadError::unready(
                "it is not in the tree, or another peer is its authority. Add it first, and load it there.",
            ));
        }
        saved.check(&self.workers()).map_err(LoadError::damaged)?;
        let nodes = saved.promoted.take().map(|nodes| self.promoter.check(&self.view, nodes)).transpose()?;
        Ok(CheckedHorde(saved, nodes))
    }

    /// Others may be after these, so they come first. This runs scripts.
    pub fn load_nodes(&self, saved: &mut CheckedHorde) {
        self.clear();
        self.join_world();
        saved.1.take().into_iter().for_each(|nodes| self.promoter.load(&self.view, nodes));
    }

    /// This runs scripts.
    pub fn load_members(&self, saved: &CheckedHorde) -> Option<()> {
        let (node, known) = (self.view.node_in_tree()?, RefCell::new(Vec::new()));
        let find = |name: &str| {
            actor_names::find(&node, name).inspect(|id| known.borrow_mut().extend(actor_instance(*id)))
        };
        let workers = self.workers();
        self.view.horde.with(|horde| horde.load(&saved.0, &find, &workers));
        runtime::with_world(node.world()?, |context| {
            known.take().into_iter().for_each(|node| context.watch(node))
        });
        self.join_world();
        self.promoter.match_members(&self.view);
        Some(())
    }

    fn workers(&self) -> Workers {
        self.view.horde.workers().unwrap_or_else(|| Workers::new(1))
    }

    /// Whoever deals the hits of a member's shot that comes out of a save, with the profile of that shot.
    pub fn dealer_of(&self, enemy: EnemyId) -> (Rc<dyn HitDealer>, Arc<Profile>) {
        (dealer_of(&self.view, enemy), self.view.profile())
    }
}
