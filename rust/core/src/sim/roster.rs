//! The agents, by their own ids and by those of their actors.

use crate::agent::{Agent, AgentId};
use crate::base::ids::ActorId;
use crate::world::spatial::PointTree;
use rustc_hash::FxHashMap;
use slotmap::DenseSlotMap;

#[derive(Default)]
pub(super) struct AgentIndex {
    pub is_current: bool,
    /// Of their feet, with their places in `ids`.
    pub tree: PointTree,
    pub ids: Vec<AgentId>,
    /// The most radius and height among them.
    pub reach: f32,
}

#[derive(Default)]
pub(super) struct Roster {
    pub agents: DenseSlotMap<AgentId, Agent>,
    /// Those who have come since the last tick.
    pub newcomers: Vec<AgentId>,
    /// Counts ticks, for work that agents take turns at.
    pub turn: usize,
    /// Of the living, for those who look for enemies between two ticks. It is made when it is first asked for.
    pub index: AgentIndex,
    by_actor: FxHashMap<ActorId, AgentId>,
}

impl Roster {
    pub fn add(&mut self, agent: Agent) -> AgentId {
        let actor = agent.body.id;
        let id = self.agents.insert(agent);
        self.by_actor.insert(actor, id);
        self.newcomers.push(id);
        self.index.is_current = false;
        id
    }

    pub fn remove(&mut self, id: AgentId) -> Option<Agent> {
        let agent = self.agents.remove(id)?;
        if self.by_actor.get(&agent.body.id) == Some(&id) {
            self.by_actor.remove(&agent.body.id);
        }
        self.index.is_current = false;
        Some(agent)
    }

    pub fn find(&self, actor: ActorId) -> Option<AgentId> {
        self.by_actor.get(&actor).copied()
    }

    pub fn of_actor(&self, actor: ActorId) -> Option<&Agent> {
        self.agents.get(self.find(actor)?)
    }
}
