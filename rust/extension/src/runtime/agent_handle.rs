//! A view's way to its agent, wherever that is.

use enemy_ai_core::agent::{Agent, AgentId};
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::world::actors::ActorRegistry;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// It is only ever borrowed where no script can run.
pub type SharedSimulation = Rc<RefCell<Simulation>>;

thread_local! {
    pub(super) static RUNS_THE_SIMULATIONS: Cell<bool> = const { Cell::new(false) };
}

/// Scripts in process groups ask their own enemies from several threads, while the main one waits.
#[inline]
pub(super) fn take_turn() -> Option<MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    (!RUNS_THE_SIMULATIONS.get()).then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

enum Home {
    /// Its node is out of the tree, in a pool perhaps, and can still be asked and told things.
    Detached(Box<Agent>),
    World(SharedSimulation, AgentId),
}

pub struct AgentHandle(RefCell<Home>);

impl AgentHandle {
    pub fn new(agent: Agent) -> Self {
        Self(Home::Detached(Box::new(agent)).into())
    }

    #[inline]
    pub fn is_attached(&self) -> bool {
        matches!(*self.0.borrow(), Home::World(..))
    }

    #[inline]
    pub(super) fn is_at(&self, sim: &SharedSimulation, id: AgentId) -> bool {
        matches!(&*self.0.borrow(), Home::World(own, own_id) if *own_id == id && Rc::ptr_eq(own, sim))
    }

    /// `work` must not reach a script, or another agent.
    #[inline]
    pub fn with<R>(&self, work: impl FnOnce(&mut Agent) -> R) -> R {
        match &mut *self.0.borrow_mut() {
            Home::Detached(agent) => work(agent),
            Home::World(sim, id) => {
                let _turn = take_turn();
                work(sim.borrow_mut().agent_mut(*id).expect("only its handle removes an agent"))
            }
        }
    }

    /// As [`Self::with`]. `None` while it is in no simulation.
    pub fn among_actors<R>(&self, work: impl FnOnce(&mut Agent, &mut ActorRegistry) -> R) -> Option<R> {
        let Home::World(sim, id) = &*self.0.borrow() else { return None };
        let _turn = take_turn();
        sim.borrow_mut().agent_among_actors(*id).map(|(agent, actors)| work(agent, actors))
    }

    /// As [`Self::among_actors`], for what takes the whole simulation.
    pub fn in_simulation<R>(&self, work: impl FnOnce(&mut Simulation, AgentId) -> Option<R>) -> Option<R> {
        let Home::World(sim, id) = &*self.0.borrow() else { return None };
        let _turn = take_turn();
        work(&mut sim.borrow_mut(), *id)
    }

    pub(super) fn attach(&self, sim: &SharedSimulation) -> AgentId {
        RUNS_THE_SIMULATIONS.set(true);
        self.detach();
        let home = self.0.replace(Home::World(sim.clone(), AgentId::default()));
        let Home::Detached(agent) = home else { unreachable!("it was just detached") };
        let id = sim.borrow_mut().add_agent(*agent);
        self.0.replace(Home::World(sim.clone(), id));
        id
    }

    pub fn detach(&self) {
        let mut home = self.0.borrow_mut();
        let Home::World(sim, id) = &*home else { return };
        let agent = sim.borrow_mut().remove_agent(*id);
        if let Some(agent) = agent {
            *home = Home::Detached(Box::new(agent));
        }
    }
}
