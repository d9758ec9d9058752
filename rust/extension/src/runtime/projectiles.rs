//! The nodes that show projectiles. They are only for looks, and are kept for the next shot.

use super::agent_handle::SharedSimulation;
use crate::space::{Rays, SceneRoot, Spatial};
use crate::support::scene;
use enemy_ai_core::rules::attack::Impact;
use enemy_ai_core::rules::damage::Hit;
use enemy_ai_core::sim::{ProjectileId, SimEvent, Simulation};
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use std::cell::OnceCell;

/// What a save keeps of whoever fired a shot.
pub enum Maker {
    /// A brain or a horde.
    Node(InstanceId),
    /// The profile of one who has gone.
    Gone(Option<Gd<Resource>>),
}

/// Whoever fired a shot, as far as the shot is concerned.
pub trait HitDealer {
    /// Whether the shot must not land any more.
    fn is_void(&self) -> bool;

    fn maker(&self) -> Maker;
    /// This reaches scripts.
    fn deal(&self, hit: Hit);
}

pub(super) struct Visual {
    pub node: Spatial,
    pub root: Box<dyn SceneRoot>,
    pub scene: Option<InstanceId>,
    /// As its scene has it.
    pub process_mode: ProcessMode,
    /// Its own, which its ray must not hit.
    pub colliders: Vec<Rid>,
}

pub(super) struct Flying {
    pub visual: Visual,
    /// `None` on a peer that only shows the shot.
    pub dealer: Option<Box<dyn HitDealer>>,
    pub blast_scene: Option<InstanceId>,
    pub blast_hits: Vec<Hit>,
}

#[derive(Default)]
pub struct ProjectileViews {
    pub(super) flying: SecondaryMap<ProjectileId, Flying>,
    /// Hidden and disabled, and freed with the level that they are in.
    pub(super) spare: FxHashMap<Option<InstanceId>, Vec<Visual>>,
    pub(super) bolt_look: OnceCell<Gd<Resource>>,
}

impl ProjectileViews {
    /// Tells the simulation which are paused or gone. Returns whether any is moving.
    pub(super) fn snapshot(&mut self, sim: &mut Simulation) -> bool {
        let mut any_moves = false;
        self.flying.retain(|id, flying| {
            let node = &flying.visual.node;
            let Some(projectile) = sim.projectile_mut(id).filter(|_| scene::is_in_tree(node)) else {
                sim.remove_projectile(id);
                return false;
            };
            projectile.is_paused = !node.can_process();
            if flying.dealer.as_ref().is_some_and(|dealer| dealer.is_void()) {
                projectile.cancel();
            }
            any_moves |= !projectile.is_paused;
            true
        });
        any_moves
    }

    /// Moves the nodes, and hands over those whose flight has ended.
    pub(super) fn apply(&mut self, sim: &SharedSimulation, mut ended: impl FnMut(Flying, Impact)) {
        let mut index = 0;
        // Moving a node can send it a notification, so the simulation is not borrowed meanwhile.
        while let Some(event) = { sim.borrow().events().get(index).cloned() } {
            index += 1;
            if let SimEvent::BlastHit(id, hit) = event {
                self.flying.get_mut(id).into_iter().for_each(|flying| flying.blast_hits.push(hit));
            }
            if let SimEvent::ProjectileEnded(id, at, impact) = event
                && let Some(mut flying) = self.flying.remove(id)
            {
                flying.visual.root.put(at);
                ended(flying, impact);
            }
        }
        for (id, flying) in &mut self.flying {
            let pose =
                sim.borrow_mut().projectile_mut(id).map(|it| (it.at, it.arcs().then_some(it.direction)));
            if let Some((at, direction)) = pose {
                direction.into_iter().for_each(|direction| flying.visual.root.point(direction));
                flying.visual.root.put(at);
            }
        }
    }

    pub(super) fn take_spare(&mut self, scene: Option<InstanceId>, rays: &mut dyn Rays) -> Option<Visual> {
        self.spare.retain(|_, spares| !spares.is_empty());
        let spares = self.spare.get_mut(&scene)?;
        std::iter::from_fn(|| spares.pop()).find(|visual| {
            let is_usable = scene::is_in_tree(&visual.node) && !visual.node.is_queued_for_deletion();
            visual.colliders.iter().filter(|_| !is_usable).for_each(|body| rays.stop_seeing_through(*body));
            is_usable
        })
    }
}
