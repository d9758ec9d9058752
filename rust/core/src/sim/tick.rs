//! The phases of a tick in which each agent has its turn.

use super::agent::{Agent, Control};
use super::controller::{Controller, Inputs, Phase, TickState, WorldView};
use super::events::Outcome;
use super::map::{Map, MapId, MapTable, MapView};
use crate::body::{Body, Shape};
use crate::perception::Rays;
use crate::tactics::CROUCH_SHARE;
use crate::workers::Workers;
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
        self.serve_in_order(queue, &[Phase::AwaitsRays], |controller, tick, inputs, _| {
            controller.cast_rays(tick, inputs, &mut rays);
            rays.refused
        })
    }

    pub fn serve_requests(&mut self, queue: &mut Queue, maps: &mut MapTable<Map>, rays: &mut dyn Rays) {
        self.serve_in_order(
            queue,
            &[Phase::AwaitsServices, Phase::AwaitsPath],
            |controller, tick, inputs, map| {
                let map = maps.get_mut(map);
                controller.serve(tick, inputs, map, rays);
                map.nav.budget.refused
            },
        );
    }

    /// `serve` returns whether a budget has been found spent.
    fn serve_in_order(
        &mut self,
        queue: &mut Queue,
        phases: &[Phase],
        mut serve: impl FnMut(&mut Controller, &mut TickState, &Inputs, MapId) -> bool,
    ) -> usize {
        let (first, mut first_refused, mut served) = (queue.first.min(self.agents.len()), None, 0);
        for index in (first..self.agents.len()).chain(0..first) {
            let outcome = &mut self.outcomes[index];
            if phases.contains(&outcome.tick.phase) {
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
        outcome.tick = TickState::SKIPPED;
        return;
    }
    let Agent { body, navigation, config, flee_config, controller, .. } = agent;
    let piece = || {
        if agent.control == Control::Remote {
            controller.brain.decay(&config.life, world.delta);
            outcome.tick = TickState::SKIPPED;
        } else {
            let crouched = controller.brain.is_crouching().then(|| crouched(body));
            let inputs = Inputs {
                body: crouched.as_ref().unwrap_or(body),
                navigation,
                config,
                flee_config: flee_config.as_deref(),
                map: maps.get(agent.map),
                world,
            };
            work(controller, &mut outcome.tick, &inputs);
        }
    };
    if catch_unwind(AssertUnwindSafe(piece)).is_err() {
        (agent.has_failed, outcome.needs_resolving, outcome.tick) = (true, true, TickState::SKIPPED);
    } else if outcome.tick.phase == Phase::Done {
        conclude(agent, outcome);
    }
}

#[cold]
fn crouched(body: &Body) -> Body {
    Body { shape: Shape { height: body.shape.height * CROUCH_SHARE, ..body.shape }, ..*body }
}

#[inline]
fn conclude(agent: &mut Agent, outcome: &mut Outcome) {
    let (brain, walker) = (agent.brain(), &agent.controller.walker);
    outcome.has_run = true;
    outcome.needs_host =
        brain.has_events() || brain.is_scripted() || brain.is_striking() || brain.is_crouching();
    outcome.corpse_removal = agent.is_dead().then(|| brain.removal_progress());
    outcome.needs_resolving = brain.has_reports()
        || walker.needs_rays()
        || walker.door().is_some()
        || agent.control == Control::Simulation && brain.has_events();
    if let Some(step) = outcome.tick.step.filter(|_| agent.control == Control::Simulation) {
        (agent.body.origin, agent.body.yaw) =
            (step.feet + Vec3::Y * agent.body.shape.origin_height, step.yaw);
    }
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
