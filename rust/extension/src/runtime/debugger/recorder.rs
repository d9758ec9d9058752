//! Notes where enemies are between the entries of their histories, in a game that the editor has started.

use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::brain::Snapshot;
use enemy_ai_core::config::StateId;
use enemy_ai_core::sim::Simulation;
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A minute, at the rate of the reports.
const MOST_SAMPLES: usize = 300;
/// The one that is chosen in the debugger comes on top.
const MOST_ENEMIES: usize = 256;
const MOST_CORNERS: usize = 8;

#[derive(Clone)]
pub(super) struct Sample {
    /// The seconds that it had lived.
    pub time: f64,
    pub state: StateId,
    pub snapshot: Snapshot,
    pub corners: Box<[Vec3]>,
}

#[derive(Default)]
pub(super) struct Recorder {
    /// Each with whether it has been found since the last sweep.
    trails: FxHashMap<ActorId, (VecDeque<Sample>, bool)>,
}

impl Recorder {
    pub fn record(&mut self, sim: &mut Simulation, chosen: Option<ActorId>) {
        let members = sim.hordes().iter().flat_map(|horde| horde.living().map(|(id, _)| horde.id.actor(id)));
        for enemy in sim.agents().map(|(_, agent)| agent.body.id).chain(members).take(MOST_ENEMIES * 2) {
            if self.trails.len() < MOST_ENEMIES {
                self.trails.entry(enemy).or_default();
            }
        }
        chosen.into_iter().for_each(|enemy| _ = self.trails.entry(enemy).or_default());
        for (enemy, (trail, is_found)) in &mut self.trails {
            let route = sim
                .find_agent(*enemy)
                .and_then(|id| sim.agent(id))
                .map(|agent| agent.controller.mover.route());
            let corners = route.into_iter().flatten().take(MOST_CORNERS).collect();
            let sample = sim.with_brain(*enemy, |brain, body, _| Sample {
                time: brain.age(),
                state: brain.state(),
                snapshot: brain.snapshot(body),
                corners,
            });
            let Some(sample) = sample else { continue };
            // A load or a new life has set its clock back.
            trail.retain(|known| known.time < sample.time);
            trail.drain(..(trail.len() + 1).saturating_sub(MOST_SAMPLES));
            trail.push_back(sample);
            *is_found = true;
        }
    }

    /// Forgets those who were in no world.
    pub fn sweep(&mut self) {
        self.trails.retain(|_, (_, is_found)| std::mem::take(is_found));
    }

    /// The oldest first.
    pub fn samples(&self, enemy: ActorId) -> impl Iterator<Item = &Sample> {
        self.trails.get(&enemy).into_iter().flat_map(|trail| &trail.0)
    }
}
