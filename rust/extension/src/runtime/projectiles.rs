//! What shows projectiles: nodes that are kept for the next shot or, where many fly, batches.

use super::agent_handle::SharedSimulation;
use crate::space::{Rays, SceneRoot, ShotBatch, Spatial};
use crate::support::scene;
use enemy_ai_core::rules::attack::Impact;
use enemy_ai_core::rules::damage::Hit;
use enemy_ai_core::sim::{ProjectileId, SimEvent, Simulation};
use glam::Vec3;
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use std::cell::OnceCell;
use std::rc::Rc;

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
    fn deal(&self, hit: &Hit);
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

/// For all shots of one scene.
pub(super) struct Batch {
    pub scene: Option<InstanceId>,
    /// `None` if the scene has more than meshes.
    pub drawing: Option<Box<dyn ShotBatch>>,
    /// Whether it can process, as of the last snapshot. `None` if it has gone with its level.
    pub runs: Option<bool>,
}

pub(super) enum Look {
    Node(Box<Visual>),
    /// Its place among the batches.
    Batched(usize),
}

pub(super) struct Flying {
    pub look: Look,
    /// `None` on a peer that only shows the shot.
    pub dealer: Option<Rc<dyn HitDealer>>,
    pub blast_scene: Option<InstanceId>,
    pub blast_hits: Vec<Hit>,
}

#[derive(Default)]
pub struct ProjectileViews {
    pub(super) flying: SecondaryMap<ProjectileId, Flying>,
    /// Hidden and disabled, and freed with the level that they are in.
    pub(super) spare: FxHashMap<Option<InstanceId>, Vec<Visual>>,
    pub(super) batches: Vec<Batch>,
    pub(super) bolt_look: OnceCell<Gd<Resource>>,
}

impl ProjectileViews {
    /// Tells the simulation which are paused or gone. Returns whether any is moving.
    pub(super) fn snapshot(&mut self, sim: &mut Simulation) -> bool {
        let mut any_moves = false;
        let runs = |node: &Gd<Node>| scene::is_in_tree(node).then(|| node.can_process());
        for batch in &mut self.batches {
            batch.runs = batch.drawing.as_ref().and_then(|drawing| runs(&drawing.node()?));
        }
        self.flying.retain(|id, flying| {
            let runs = match &flying.look {
                Look::Node(visual) => runs(&visual.node),
                Look::Batched(batch) => self.batches[*batch].runs,
            };
            let Some((projectile, runs)) = sim.projectile_mut(id).zip(runs) else {
                sim.remove_projectile(id);
                return false;
            };
            projectile.is_paused = !runs;
            if flying.dealer.as_ref().is_some_and(|dealer| dealer.is_void()) {
                projectile.cancel();
            }
            any_moves |= !projectile.is_paused;
            true
        });
        any_moves
    }

    /// Moves what shows them, and hands over those whose flight has ended, with where.
    pub(super) fn apply(
        &mut self,
        sim: &SharedSimulation,
        delta: f32,
        mut ended: impl FnMut(Flying, Vec3, Impact),
    ) {
        let mut index = 0;
        // Moving a node can send it a notification, so the simulation is not borrowed meanwhile.
        while let Some(event) = { sim.borrow().events().get(index).cloned() } {
            index += 1;
            match event {
                SimEvent::BlastHit(id, hit) => {
                    _ = self.flying.get_mut(id).map(|flying| flying.blast_hits.push(hit))
                }
                SimEvent::ProjectileEnded(id, at, impact) => {
                    let Some(mut flying) = self.flying.remove(id) else { continue };
                    if let Look::Node(visual) = &mut flying.look {
                        visual.root.put(at);
                    }
                    ended(flying, at, impact);
                }
                _ => {}
            }
        }
        for (id, flying) in &mut self.flying {
            let pose = sim.borrow_mut().projectile_mut(id).map(|it| (it.at, it.velocity(), it.turns()));
            let Some((at, velocity, turns)) = pose else { continue };
            match &mut flying.look {
                Look::Node(visual) => {
                    velocity
                        .try_normalize()
                        .filter(|_| turns)
                        .into_iter()
                        .for_each(|way| visual.root.point(way));
                    visual.root.put(at);
                }
                Look::Batched(batch) => {
                    self.batches[*batch].drawing.iter_mut().for_each(|it| it.add(at, velocity))
                }
            }
        }
        self.batches.iter_mut().flat_map(|batch| &mut batch.drawing).for_each(|drawing| drawing.show(delta));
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
