//! A node's way to its horde, wherever that is.

use super::actor_names;
use super::agent_handle::{RUNS_THE_SIMULATIONS, SharedSimulation, take_turn};
use super::context::WorldContext;
use enemy_ai_core::base::ids::HordeId;
use enemy_ai_core::base::workers::Workers;
use enemy_ai_core::brain::MapId;
use enemy_ai_core::horde::Horde;
use godot::prelude::*;
use std::cell::RefCell;

enum Home {
    Detached(Box<Horde>),
    World(SharedSimulation, MapId),
}

pub struct HordeHandle {
    pub id: HordeId,
    home: RefCell<Home>,
}

impl Drop for HordeHandle {
    fn drop(&mut self) {
        actor_names::remove_horde(self.id);
    }
}

impl HordeHandle {
    pub fn new(horde: Horde, node: InstanceId) -> Self {
        actor_names::add_horde(horde.id, node);
        Self { id: horde.id, home: Home::Detached(Box::new(horde)).into() }
    }

    /// `work` must not reach a script, an agent or another horde.
    pub fn with<R>(&self, work: impl FnOnce(&mut Horde) -> R) -> R {
        match &mut *self.home.borrow_mut() {
            Home::Detached(horde) => work(horde),
            Home::World(sim, _) => {
                let _turn = take_turn();
                work(sim.borrow_mut().horde_mut(self.id).expect("only its handle removes a horde"))
            }
        }
    }

    /// `None` while it is in no simulation.
    pub fn workers(&self) -> Option<Workers> {
        let Home::World(sim, _) = &*self.home.borrow() else { return None };
        Some(sim.borrow().workers().clone())
    }

    /// Does nothing if it is on that map already.
    pub fn attach(&self, context: &mut WorldContext, map: MapId) {
        if matches!(*self.home.borrow(), Home::World(_, own) if own == map) {
            return;
        }
        RUNS_THE_SIMULATIONS.set(true);
        self.detach();
        if let Home::Detached(horde) = self.home.replace(Home::World(context.sim.clone(), map)) {
            context.sim.borrow_mut().add_horde(*horde, map);
        }
    }

    pub fn detach(&self) {
        let mut home = self.home.borrow_mut();
        let Home::World(sim, _) = &*home else { return };
        let horde = sim.borrow_mut().remove_horde(self.id);
        horde.into_iter().for_each(|horde| *home = Home::Detached(Box::new(horde)));
    }
}
