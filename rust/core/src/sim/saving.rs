//! What a save needs beside its brains: each agent's momentum, and what is in the air between two ticks.

use super::events::Outcome;
use super::simulation::Simulation;
use crate::agent::AgentId;
use crate::base::ids::{ActorId, HordeId};
use crate::base::names::Rename;
use crate::brain::BrainMomentum;
use crate::locomotion::{Fall, Intent, Mover};
use crate::tactics::Danger;
use crate::world::sounds::Sound;
use crate::world::spatial::Occupant;
use serde::{Deserialize, Serialize};

/// An agent's part of [`crate::base::packed::Momentum`].
#[derive(Serialize, Deserialize)]
pub struct AgentMomentum {
    brain: BrainMomentum,
    mover: Mover,
    fall: Fall,
    occupant: Option<Occupant>,
}

fn renamed(occupant: Occupant, id: ActorId, rename: Rename) -> Occupant {
    Occupant { id, target: occupant.target.map(rename), ..occupant }
}

impl Simulation {
    /// `None` for one that has nothing to go on with.
    pub fn momentum_of(&self, id: AgentId, rename: Rename) -> Option<AgentMomentum> {
        let controller = &self.agent(id).filter(|agent| agent.controller.mover.has_momentum())?.controller;
        let (brain, mut mover) = (controller.brain.momentum(&Intent::REST, rename), controller.mover.clone());
        mover.rename(rename);
        let occupant = self.outcome(id).and_then(|outcome| outcome.tick.occupant);
        let occupant = occupant.map(|occupant| renamed(occupant, ActorId(0), rename));
        Some(AgentMomentum { brain, mover, fall: controller.fall.clone(), occupant })
    }

    /// For an agent whose brain has been loaded. The others know of it again, as if it had just had a tick.
    pub fn resume_agent(
        &mut self,
        id: AgentId,
        momentum: Option<AgentMomentum>,
        rename: Rename,
    ) -> Option<()> {
        let agent = self.roster.agents.get_mut(id)?;
        let (own, controller, mut outcome) = (agent.body.id, &mut agent.controller, Outcome::new(id));
        if let Some(AgentMomentum { brain, mover, fall, occupant }) = momentum {
            controller.brain.regain(brain, &Intent::REST, rename);
            (controller.mover, controller.fall) = (mover, fall);
            controller.mover.rename(rename);
            outcome.tick.occupant = occupant.map(|occupant| Occupant {
                spine: Occupant::spine_of(&agent.body),
                ..renamed(occupant, own, rename)
            });
        }
        controller.brain.resume_turn(own, [0.0; 2], &mut self.tokens);
        if controller.brain.is_tactical() {
            self.board.reports.retain(|report| report.id != own);
            controller.brain.report_to(own, &mut self.board);
        }
        self.hordes.lists_all |= agent.config.senses.faction.is_some()
            || controller.brain.acquaintances().any(|id| HordeId::of(id).is_some());
        match self.outcome_mut(id) {
            Some(known) => known.tick.occupant = outcome.tick.occupant,
            None => {
                self.outcome_of.insert(id, self.outcomes.len() as u32);
                self.outcomes.push(outcome);
            }
        }
        Some(())
    }

    pub fn dangers(&self) -> &[Danger] {
        &self.board.dangers.0
    }

    /// Those that the next tick will hear.
    pub fn pending_sounds(&self) -> impl Iterator<Item = &Sound> {
        self.sounds.pending()
    }

    /// Before those of a save take their place.
    pub fn clear_dangers_and_sounds(&mut self) {
        (self.board.dangers, self.sounds) = Default::default();
    }
}
