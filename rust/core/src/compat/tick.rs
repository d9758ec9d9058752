//! Ticking one agent at a time, for a host that runs its own loop.

use super::map::Terrain;
use crate::behavior::Brain;
use crate::body::Body;
use crate::combat::AttackTokens;
use crate::config::{Config, Senses};
use crate::locomotion::{Intent, Navigation, Step, Trip};
use crate::nav::mesh::NavPoint;
use crate::perception::{ActorRegistry, Observer, PerceptionEvent, Rays, Sight, Sounds};
use crate::sim::{Controller, Inputs, Map, Phase, TickState, WorldView};
use crate::spatial::Crowd;
use crate::tactics::Board;
use glam::Vec3;

/// What all agents on one map share.
#[deprecated(note = "use `sim::Simulation`, which owns all this")]
pub struct World<'a> {
    pub delta: f32,
    pub terrain: &'a mut Terrain,
    pub crowd: &'a mut Crowd,
    pub cast: &'a ActorRegistry,
    pub rays: &'a mut dyn Rays,
    pub turns: &'a mut AttackTokens,
    pub sounds: &'a mut Sounds,
}

#[deprecated(note = "a `sim::Simulation` tells its brains what they need")]
pub struct Facts<'a> {
    pub body: &'a Body,
    pub spot: NavPoint,
    pub rules: &'a Config,
    pub flight: Option<&'a Config>,
    pub trip: Trip,
}

impl World<'_> {
    fn lend(
        &mut self,
        body: &Body,
        config: &Config,
        flee_config: Option<&Config>,
        work: impl FnOnce(&Inputs, &mut Map, &mut dyn Rays),
    ) {
        let world = &WorldView {
            delta: self.delta,
            actors: self.cast,
            crowd: self.crowd,
            tokens: self.turns,
            sounds: self.sounds,
            board: &Board::default(),
            feel_interval: f32::MAX,
        };
        self.terrain.metered(|map, view| {
            map.describe(view);
            let navigation = &Navigation::default();
            work(&Inputs { navigation, body, config, flee_config, map: view, world }, map, self.rays);
        });
    }
}

impl Controller {
    /// `flight` are the settings for fleeing, if the agent can. For prey they are `rules` again.
    #[deprecated(note = "use `sim::Simulation::step`")]
    pub fn tick(&mut self, body: &Body, rules: &Config, flight: Option<&Config>, world: &mut World) -> Step {
        let mut tick = TickState::START;
        loop {
            world.lend(body, rules, flight, |inputs, map, rays| match tick.phase {
                Phase::Sensing | Phase::HasLooked => self.update(&mut tick, inputs),
                Phase::AwaitsRays => self.cast_rays(&mut tick, inputs, rays),
                _ => self.serve(&mut tick, inputs, map, rays),
            });
            if let Some(step) = tick.step {
                tick.member.into_iter().for_each(|member| world.crowd.add(member));
                self.brain.report(body.id, world.delta, world.turns, world.sounds);
                return step;
            }
        }
    }
}

impl Brain {
    #[deprecated(note = "use `sim::Simulation::step`")]
    pub fn update(&mut self, facts: &Facts, world: &mut World) -> &Intent {
        world.lend(facts.body, facts.rules, facts.flight, |inputs, map, rays| {
            let context = &inputs.context(facts.spot, facts.trip);
            if let Some(mesh) = inputs.unprepared_flee_mesh() {
                map.flee_planner.prepare(mesh, context.nav.version, context.access.with_doors_shut());
            }
            self.begin_tick(context);
            self.sense(context, Some(rays));
            self.decide(context, None);
            self.serve(context, &mut map.services(rays));
        });
        self.report(facts.body.id, world.delta, world.turns, world.sounds);
        &self.intent
    }
}

impl Sight {
    /// A `busy` agent keeps a target that it can. `minds` says where it may look for a new one.
    #[deprecated(note = "use `sim::Simulation::step`")]
    pub fn update(
        &mut self,
        body: &Body,
        rules: &Config,
        busy: bool,
        minds: &dyn Fn(Vec3) -> bool,
        world: &mut World,
    ) -> Option<PerceptionEvent> {
        let observer = Observer {
            body,
            config: rules,
            actors: world.cast,
            delta: world.delta,
            is_busy: busy,
            leader: None,
            would_notice: minds,
        };
        self.perceive(&observer, Some(world.rays))
    }

    #[deprecated(note = "use `sim::Simulation::step`")]
    pub fn check_line(&mut self, body: &Body, senses: &Senses, world: &mut World) {
        self.refresh_line(body, senses, world.cast, world.rays);
    }
}

impl AttackTokens {
    #[deprecated(note = "use `sim::Simulation::step`")]
    pub fn begin_tick(&mut self, delta: f32) {
        self.assign_places(delta, |_| false);
    }
}
