//! The simulation of one world, and the views that feed it and show it.

use super::context::WorldContext;
use super::fixtures::SpotUse;
use super::monitors::Figures;
use super::projectiles::Flying;
use super::view::{AgentView, halt, isolated};
use crate::space::World;
use crate::support::facts;
use enemy_ai_core::agent::AgentId;
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::workers::Workers;
use enemy_ai_core::rules::attack::Impact;
use enemy_ai_core::sim::SimEvent;
use enemy_ai_core::world::spots::SpotId;
use glam::Vec3;
use godot::prelude::*;

use std::rc::Rc;

/// What has to wait until no world is borrowed, since it reaches scripts.
#[derive(Default)]
pub(super) struct Outbox {
    pub views: Vec<Rc<dyn AgentView>>,
    pub landings: Vec<Landing>,
    /// The worlds that have telegraphs, or have just had any.
    pub telegraphing: Vec<World>,
    /// Each door, and who waits at it.
    pub door_requests: Vec<(InstanceId, ActorId)>,
    pub spot_uses: Vec<(InstanceId, SpotUse)>,
}

pub(super) struct Landing {
    pub flying: Flying,
    pub at: Vec3,
    pub impact: Impact,
    pub world: World,
}

struct Member {
    agent: AgentId,
    view: Rc<dyn AgentView>,
    /// Rays see through it.
    collider: Option<Rid>,
}

pub(super) struct WorldRuntime {
    pub context: WorldContext,
    /// In the order of joining. One who has left stays until the next tick.
    members: Vec<Member>,
}

impl WorldRuntime {
    /// `None` if the world has been freed.
    pub fn new(world: World, workers: Workers) -> Option<Self> {
        Some(Self {
            context: WorldContext::new(world, world.space.rays(world)?, workers),
            members: Vec::new(),
        })
    }

    /// Snapshot, step and apply. No script is called, though moving a body may notify one.
    pub fn tick(&mut self, tree: &Gd<SceneTree>, delta: f32, outbox: &mut Outbox) {
        let is_empty = self.members.is_empty()
            && self.context.projectiles.flying.is_empty()
            && self.context.sim.borrow().hordes().is_empty();
        if !self.context.stays_awake(!is_empty) {
            return;
        }
        let anything_runs = self.snapshot(delta);
        self.context.sim.borrow_mut().is_game_paused = tree.is_paused();
        if tree.is_paused() && !anything_runs {
            return self.context.paused_noises.get_or_insert_default().clear();
        }
        self.context.observe_actors(tree, delta);
        self.step(delta, outbox);
        self.apply(delta, outbox);
    }

    fn snapshot(&mut self, delta: f32) -> bool {
        let context = &mut self.context;
        context.rays.begin_tick(self.members.len());
        context.update_maps(delta);
        let mut anything_runs = context.projectiles.snapshot(&mut context.sim.borrow_mut());
        anything_runs |= context.sim.borrow().hordes().iter().any(|horde| !horde.is_paused);
        self.members.retain(|Member { agent, view, collider }| {
            let is_present = view.agent().is_at(&context.sim, *agent);
            if is_present {
                anything_runs |= isolated(&**view, || view.snapshot(context, delta));
            } else if let Some(body) = collider {
                context.rays.stop_seeing_through(*body);
            }
            is_present
        });
        anything_runs
    }

    fn step(&mut self, delta: f32, outbox: &mut Outbox) {
        let WorldContext { world, sim, rays, maps, paused_noises, .. } = &mut self.context;
        let mut sim = sim.borrow_mut();
        paused_noises.take().into_iter().flatten().for_each(|noise| _ = sim.make_sound(noise));
        sim.scenery.facts.clone_from(&facts::shared());
        if !sim.scenery.spots.is_empty() {
            sim.scenery.spots.players.clear();
            sim.scenery.spots.players.extend(world.players().filter_map(|player| player.position()));
        }
        sim.step(delta, &mut **rays);

        let mut failed = Vec::new();
        let mut note_use =
            |spot: SpotId, deed| outbox.spot_uses.push((InstanceId::from_i64(spot.0 as i64), deed));
        for event in sim.events() {
            match *event {
                SimEvent::Failed(id) => failed.push(id),
                SimEvent::SpotEntered(spot, user) => note_use(spot, SpotUse::Entered(user)),
                SimEvent::SpotLeft(spot, user) => note_use(spot, SpotUse::Left(user)),
                SimEvent::SpotTaken(spot, user) => note_use(spot, SpotUse::Taken(user)),
                SimEvent::DoorRequested(id, door) => {
                    let body = sim.agent(id).map(|agent| agent.body.id);
                    outbox
                        .door_requests
                        .extend(body.and_then(|body| Some((world.space.ask_at_door(door, body)?, body))));
                }
                SimEvent::MetSolid(id, ray) => {
                    let Some(agent) = sim.agent(id) else { continue };
                    let map = maps.iter_mut().filter(|map| map.id() == agent.map);
                    map.for_each(|map| {
                        map.learn_solid(ray, agent.navigation.collision_mask, &sim, &mut **rays)
                    });
                }
                _ => {}
            }
        }
        drop(sim);
        let failed = failed.iter().filter_map(|id| self.members.iter().find(|member| member.agent == *id));
        failed.for_each(|member| halt(&*member.view));
    }

    fn apply(&mut self, delta: f32, outbox: &mut Outbox) {
        let WorldContext { world, sim, rays, projectiles, telegraphs, .. } = &mut self.context;
        for Member { agent, view, .. } in &self.members {
            // It is copied, since the simulation must be free while a body moves.
            let Some(outcome) = sim.borrow().outcome(*agent).copied().filter(|outcome| outcome.has_run)
            else {
                continue;
            };
            // A notification from an earlier move may have taken it out of the tree.
            if view.agent().is_attached() && isolated(&**view, || view.apply(&outcome, &mut **rays, delta)) {
                outbox.views.push(view.clone());
            }
        }
        projectiles.apply(sim, delta, |flying, at, impact| {
            outbox.landings.push(Landing { flying, at, impact, world: *world })
        });
        if !telegraphs.is_empty() || sim.borrow().telegraphs().next().is_some() {
            outbox.telegraphing.push(*world);
        }
    }

    pub fn add(&mut self, view: Rc<dyn AgentView>, collider: Option<Rid>) {
        collider.into_iter().for_each(|body| self.context.rays.see_through(body));
        self.members.push(Member { agent: view.agent().attach(&self.context.sim), view, collider });
    }

    pub fn views(&self) -> Vec<Rc<dyn AgentView>> {
        let present =
            self.members.iter().filter(|member| member.view.agent().is_at(&self.context.sim, member.agent));
        present.map(|member| member.view.clone()).collect()
    }

    pub fn add_figures(&self, figures: &mut Figures) {
        let (context, sim) = (&self.context, self.context.sim.borrow());
        if !self.members.is_empty() || !sim.hordes().is_empty() {
            figures.agents +=
                self.members.len() + sim.hordes().iter().map(|horde| horde.len()).sum::<usize>();
            figures.rays += context.rays.cast_this_tick();
            figures.path_queries +=
                context.maps.iter().map(|map| sim.nav(map.id()).searches_started()).sum::<u32>();
        }
    }
}

/// Views outlive their world, and the simulation must not, since it holds threads and engine objects.
impl Drop for WorldRuntime {
    fn drop(&mut self) {
        self.views().iter().for_each(|view| view.agent().detach());
    }
}
