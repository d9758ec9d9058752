//! The phases of a tick in which each agent has its turn.

use super::events::{Outcome, SimEvent};
use crate::agent::{Agent, Controller, Inputs, Phase, TickState};
use crate::base::math::flat_distance;
use crate::base::workers::Workers;
use crate::brain::{Map, MapId, MapTable, MapView, WorldView};
use crate::locomotion::Progress;
use crate::world::rays::Rays;
use glam::Vec3;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) struct Tick<'a> {
    pub agents: &'a mut [Agent],
    /// One for each agent.
    pub outcomes: &'a mut [Outcome],
    pub maps: &'a MapTable<MapView>,
    pub world: WorldView<'a>,
}

/// Whoever first found a budget spent is served first in the next tick, so that nobody starves.
#[derive(Default)]
pub(super) struct Queue {
    first: usize,
}

impl Tick<'_> {
    /// Takes every agent that is in this phase as far as it can go alone.
    pub fn update(&mut self, phase: Phase, count: usize, workers: &Workers) {
        let (maps, world) = (self.maps, &self.world);
        if count > 0 {
            workers.for_each(self.agents, self.outcomes, count, |agent, outcome| {
                if outcome.tick.phase == phase {
                    run(agent, outcome, maps, world, Controller::update);
                }
            });
        }
    }

    /// Returns how many agents it served.
    pub fn cast_rays(&mut self, queue: &mut Queue, rays: &mut dyn Rays) -> usize {
        let mut rays = WatchedBudget { rays, refused: false };
        self.serve_in_order(queue, Phase::AwaitsRays, |controller, tick, inputs, _| {
            controller.cast_rays(tick, inputs, &mut rays);
            rays.refused
        })
    }

    pub fn serve_requests(&mut self, queue: &mut Queue, maps: &mut MapTable<Map>, rays: &mut dyn Rays) {
        self.serve_in_order(queue, Phase::AwaitsServices, |controller, tick, inputs, map| {
            let map = maps.get_mut(map);
            controller.serve(tick, inputs, map, rays);
            map.nav.budget.refused
        });
    }

    /// What the host should know of the way ahead of each agent, and who has failed.
    pub fn probe(&mut self, events: &mut Vec<SimEvent>, rays: &mut dyn Rays) {
        for (agent, outcome) in
            self.agents.iter_mut().zip(&*self.outcomes).filter(|pair| pair.1.needs_resolving)
        {
            let id = outcome.agent;
            if agent.has_failed {
                events.push(SimEvent::Failed(id));
                continue;
            }
            if agent.controller.mover.wants_to_probe() {
                let ray =
                    agent.run(self.maps.get(agent.map), &self.world, |own, inputs| own.probe(inputs, rays));
                events.extend(ray.map(|ray| SimEvent::MetSolid(id, ray)));
            }
            let door = agent.controller.mover.door().filter(|door| door.asks_to_open(&agent.config.motion));
            events.extend(door.map(|door| SimEvent::DoorRequested(id, door.id)));
        }
    }

    /// `serve` returns whether a budget has been found spent.
    fn serve_in_order(
        &mut self,
        queue: &mut Queue,
        phase: Phase,
        mut serve: impl FnMut(&mut Controller, &mut TickState, &Inputs, MapId) -> bool,
    ) -> usize {
        let (first, mut first_refused, mut served) = (queue.first.min(self.agents.len()), None, 0);
        for index in (first..self.agents.len()).chain(0..first) {
            let outcome = &mut self.outcomes[index];
            if outcome.tick.phase == phase {
                let map = self.agents[index].map;
                run(&mut self.agents[index], outcome, self.maps, &self.world, |controller, tick, inputs| {
                    if serve(controller, tick, inputs, map) {
                        first_refused.get_or_insert(index);
                    }
                });
                served += 1;
            }
        }
        queue.first = first_refused.unwrap_or(0);
        served
    }
}

/// One piece of an agent's tick. A panic in it halts that agent alone.
#[inline]
fn run(
    agent: &mut Agent,
    outcome: &mut Outcome,
    maps: &MapTable<MapView>,
    world: &WorldView,
    work: impl FnOnce(&mut Controller, &mut TickState, &Inputs),
) {
    if agent.is_paused || agent.has_failed {
        (outcome.tick, outcome.may_telegraph) = (TickState::SKIPPED, agent.brain().has_commitment());
        return;
    }
    let piece = || {
        if agent.is_remote {
            agent.controller.brain.decay(&agent.config.life, world.delta);
            agent.controller.brain.place_history(&agent.body);
            outcome.tick = TickState::SKIPPED;
        } else {
            agent.run(maps.get(agent.map), world, |controller, inputs| {
                work(controller, &mut outcome.tick, inputs)
            });
        }
    };
    if catch_unwind(AssertUnwindSafe(piece)).is_err() {
        (agent.has_failed, outcome.needs_resolving, outcome.tick) = (true, true, TickState::SKIPPED);
    } else if outcome.tick.phase == Phase::Done {
        conclude(agent, outcome);
    }
}

#[inline]
fn conclude(agent: &mut Agent, outcome: &mut Outcome) {
    if let Some(ahead) = agent.brain_mut().length_ahead() {
        let (trip, walked) = (agent.controller.mover.trip(), outcome.tick.occupant.map(|it| it.remaining));
        let left = if agent.config.motion.flies() {
            Some(flat_distance(trip.goal, agent.body.origin))
        } else {
            walked
        };
        if let Some(left) = left.filter(|_| matches!(trip.progress, Progress::Moving | Progress::Queueing)) {
            agent.brain_mut().note_distance_left(left + ahead);
        }
    }
    let (brain, mover) = (agent.brain(), &agent.controller.mover);
    (outcome.has_run, outcome.may_telegraph) = (true, brain.has_commitment());
    outcome.needs_host =
        brain.has_events() || brain.is_scripted() || brain.is_striking() || brain.is_crouching();
    outcome.corpse_removal = agent.is_dead().then(|| brain.removal_progress());
    outcome.needs_resolving =
        brain.has_reports() || brain.is_tactical() || mover.wants_to_probe() || mover.door().is_some();
}

struct WatchedBudget<'a> {
    rays: &'a mut dyn Rays,
    refused: bool,
}

impl Rays for WatchedBudget<'_> {
    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool {
        self.rays.is_clear(from, to, mask)
    }

    fn has_budget(&mut self) -> bool {
        let has_budget = self.rays.has_budget();
        self.refused |= !has_budget;
        has_budget
    }
}
