//! The agents, by their own ids and by those of their actors.

use crate::agent::{Agent, AgentId};
use crate::base::ids::ActorId;
use rustc_hash::FxHashMap;
use slotmap::DenseSlotMap;

#[derive(Default)]
pub(super) struct Roster {
    pub agents: DenseSlotMap<AgentId, Agent>,
    /// Those who have come since the last tick.
    pub newcomers: Vec<AgentId>,
    /// Counts ticks, for work that agents take turns at.
    pub turn: usize,
    by_actor: FxHashMap<ActorId, AgentId>,
}

impl Roster {
    pub fn add(&mut self, agent: Agent) -> AgentId {
        let actor = agent.body.id;
        let id = self.agents.insert(agent);
        self.by_actor.insert(actor, id);
        self.newcomers.push(id);
        id
    }

    pub fn remove(&mut self, id: AgentId) -> Option<Agent> {
        let agent = self.agents.remove(id)?;
        if self.by_actor.get(&agent.body.id) == Some(&id) {
            self.by_actor.remove(&agent.body.id);
        }
        Some(agent)
    }

    pub fn find(&self, actor: ActorId) -> Option<AgentId> {
        self.by_actor.get(&actor).copied()
    }

    pub fn of_actor(&self, actor: ActorId) -> Option<&Agent> {
        self.agents.get(self.find(actor)?)
    }
}
