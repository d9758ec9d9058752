//! The agents, and the actors that the simulation keeps up to date for its host.

use super::agent::{Agent, AgentId, Control};
use super::events::Snapshot;
use crate::ids::{ActorId, TargetGroupId};
use crate::perception::{Actor, ActorRegistry};
use rustc_hash::FxHashMap;
use slotmap::DenseSlotMap;

#[derive(Default)]
pub(super) struct Roster {
    pub agents: DenseSlotMap<AgentId, Agent>,
    by_actor: FxHashMap<ActorId, AgentId>,
    /// Those that were added under [`Control::Simulation`].
    simulated: usize,
    groups: Vec<(TargetGroupId, Vec<ActorId>)>,
}

impl Roster {
    pub fn add(&mut self, agent: Agent, actors: &mut ActorRegistry) -> AgentId {
        let (body, faction) = (agent.body, agent.config.senses.faction);
        if agent.control == Control::Simulation {
            self.simulated += 1;
            actors.insert(body.id, Actor::new(body.origin, body.shape));
            faction.into_iter().for_each(|faction| self.join_group(faction, body.id));
        }
        let id = self.agents.insert(agent);
        self.by_actor.insert(body.id, id);
        id
    }

    pub fn remove(&mut self, id: AgentId, actors: &mut ActorRegistry) -> Option<Agent> {
        let agent = self.agents.remove(id)?;
        if self.by_actor.get(&agent.body.id) == Some(&id) {
            self.by_actor.remove(&agent.body.id);
        }
        if agent.control == Control::Simulation {
            self.simulated = self.simulated.saturating_sub(1);
            actors.remove(agent.body.id);
        }
        Some(agent)
    }

    pub fn find(&self, actor: ActorId) -> Option<AgentId> {
        self.by_actor.get(&actor).copied()
    }

    pub fn is_paused(&self, actor: ActorId) -> bool {
        self.find(actor).is_some_and(|id| self.agents[id].is_paused)
    }

    pub fn join_group(&mut self, group: TargetGroupId, actor: ActorId) {
        match self.groups.iter_mut().find(|known| known.0 == group) {
            Some((_, members)) => members.push(actor),
            None => self.groups.push((group, vec![actor])),
        }
    }

    pub fn update_actors(&mut self, snapshot: &Snapshot, actors: &mut ActorRegistry) {
        for (id, origin) in snapshot.positions {
            if let Some(actor) = actors.get_mut(*id) {
                actor.observe(*origin, snapshot.delta);
            }
        }
        // A horde of the host's is not even looked at.
        let agents = (self.simulated > 0).then(|| self.agents.values()).into_iter().flatten();
        for agent in agents.filter(|agent| agent.control == Control::Simulation) {
            if let Some(actor) = actors.get_mut(agent.body.id) {
                actor.observe(agent.body.origin, snapshot.delta);
                (actor.alive, actor.faction) = (!agent.is_dead(), agent.config.senses.faction);
                (actor.health, actor.flies) = (agent.health().share(), agent.config.motion.flies());
            }
        }
        for (group, members) in &mut self.groups {
            members.retain(|id| actors.keep(*id));
            actors.index_group(*group, members.iter().copied());
        }
    }
}
