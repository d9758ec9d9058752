//! Tells each map who jumps on it, and gives it the jumps that it finds for them.

use super::simulation::Simulation;
use crate::agent::Agent;
use crate::brain::{Map, MapTable};
use crate::world::nav::jumps::Jumper;
use crate::world::rays::Rays;

/// An agent's settings and size are looked at once in so many ticks.
const TURNS: usize = 32;

impl Simulation {
    pub(super) fn find_jumps(&mut self, rays: &mut dyn Rays) {
        let (roster, maps) = (&mut self.roster, &mut self.maps);
        roster.turn = (roster.turn + 1) % TURNS;
        for id in roster.newcomers.drain(..) {
            roster.agents.get_mut(id).into_iter().for_each(|agent| admit(agent, maps));
        }
        roster
            .agents
            .values_as_mut_slice()
            .iter_mut()
            .skip(roster.turn)
            .step_by(TURNS)
            .for_each(|agent| admit(agent, maps));
        self.hordes.with_maps().for_each(|(horde, map)| horde.ask_for_jumps(&mut maps.get_mut(map).nav));
        let edits: Vec<_> =
            maps.iter_mut().filter_map(|(id, map)| Some((id, map.nav.find_jumps(rays)?))).collect();
        for (id, edit) in edits {
            self.edit_map(id, edit);
        }
    }
}

fn admit(agent: &mut Agent, maps: &mut MapTable<Map>) {
    if !agent.is_paused && !agent.is_remote {
        let jumper = Jumper::new(&agent.config.motion, &agent.body.shape, agent.navigation.collision_mask);
        agent.navigation.jumper = maps.get_mut(agent.map).nav.admit_jumper(jumper, agent.body.origin);
    }
}
