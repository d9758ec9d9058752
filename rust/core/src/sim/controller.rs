//! One agent's way through a tick: sense, decide, plan a path, steer.
//!
//! It goes as far as it can on any thread, and stops where it needs something that agents share.

use crate::tactics::Board;
use super::map::MapView;
use crate::behavior::{Brain, Event, Services, StateId, TickContext};
use crate::body::Body;
use crate::combat::AttackTokens;
use crate::config::{Config, Strategy};
use crate::locomotion::{Fall, Intent, Navigation, Step, Surroundings, Trip, Walker};
use crate::nav::PathServer;
use crate::nav::mesh::{GroundMotion, NavMesh, NavPoint};
use crate::nav::obstacles::Access;
use crate::perception::{ActorRegistry, Rays, Sounds};
use crate::spatial::{Crowd, Member};

/// Where an agent is in its tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Phase {
    Sensing,
    AwaitsRays,
    HasLooked,
    AwaitsServices,
    AwaitsPath,
    Done,
}

/// What an agent's tick has come to, so far.
#[derive(Clone, Copy)]
pub(crate) struct TickState {
    pub phase: Phase,
    pub step: Option<Step>,
    /// Its place in the next tick's crowd.
    pub member: Option<Member>,
}

impl TickState {
    pub const START: Self = Self { phase: Phase::Sensing, step: None, member: None };
    pub const SKIPPED: Self = Self { phase: Phase::Done, ..Self::START };
}

/// What all agents read, and none changes, during a tick.
#[derive(Clone, Copy)]
pub(crate) struct WorldView<'a> {
    pub delta: f32,
    /// How often each walker looks ahead for solids, in seconds.
    pub feel_interval: f32,
    pub actors: &'a ActorRegistry,
    pub crowd: &'a Crowd,
    pub tokens: &'a AttackTokens,
    pub sounds: &'a Sounds,
    pub board: &'a Board,
}

#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub body: &'a Body,
    pub navigation: &'a Navigation,
    pub config: &'a Config,
    pub flee_config: Option<&'a Config>,
    pub map: &'a MapView,
    pub world: &'a WorldView<'a>,
}

impl<'a> Inputs<'a> {
    #[inline]
    pub fn context(&self, spot: NavPoint, trip: Trip) -> TickContext<'a> {
        let Self { body, config, flee_config, map, world, .. } = *self;
        let WorldView { delta, actors, crowd, tokens, sounds, board, .. } = *world;
        let (nav, flee_graphs) = (&map.nav, &map.flee_graphs);
        TickContext {
            body,
            config,
            flee_config,
            spot,
            access: self.access(),
            trip,
            delta,
            nav,
            flee_graphs,
            actors,
            crowd,
            tokens,
            sounds,
            board,
        }
    }

    #[inline]
    fn access(&self) -> Access {
        self.navigation.access(self.body, &self.config.motion, &self.map.nav)
    }

    /// The mesh that it will need a flee graph of, if work on that has not started.
    #[inline]
    pub fn unprepared_flee_mesh(&self) -> Option<&'a std::sync::Arc<NavMesh>> {
        let plans = self.flee_config.is_some_and(|config| config.flee.strategy == Strategy::Planned);
        self.map
            .nav
            .mesh
            .as_ref()
            .filter(|_| plans && !self.map.flee_graphs.is_prepared(self.access().with_doors_shut()))
    }
}

/// A brain, and the legs that carry out what it decides.
#[repr(C)]
pub struct Controller {
    fall: Fall,
    pub walker: Walker,
    pub brain: Brain,
}

impl Controller {
    pub fn new(seed: u64) -> Self {
        let mut controller =
            Self { brain: Brain::default(), walker: Walker::default(), fall: Fall::default() };
        controller.reseed(seed);
        controller
    }

    /// One that has not lived yet becomes exactly the one that this seed makes.
    pub fn reseed(&mut self, seed: u64) {
        self.brain.reseed(seed);
        self.walker.set_phase(self.brain.random().unit());
    }

    #[inline]
    pub(crate) fn spot(&self) -> NavPoint {
        self.walker.spot()
    }

    #[inline]
    fn context<'a>(&self, inputs: &Inputs<'a>) -> TickContext<'a> {
        inputs.context(self.walker.spot(), self.walker.trip())
    }

    /// Runs on any thread.
    #[inline]
    pub(crate) fn update(&mut self, tick: &mut TickState, inputs: &Inputs) {
        if tick.phase == Phase::Sensing {
            self.check_fall(inputs);
            self.walker.find_footing(inputs.body, inputs.access(), &inputs.map.nav);
        }
        let context = &self.context(inputs);
        if tick.phase == Phase::Sensing {
            if self.brain.begin_tick(context) {
                tick.phase = Phase::AwaitsRays;
                return;
            }
            self.brain.sense(context, None);
        }
        self.brain.decide(context, None);
        if self.brain.has_requests() || context.nav.has_server || inputs.unprepared_flee_mesh().is_some() {
            tick.phase = Phase::AwaitsServices;
            return;
        }
        let intent = self.intent(inputs);
        if self.walker.needs_path(&intent, context.delta, context.nav) {
            tick.phase = Phase::AwaitsPath;
        } else {
            self.steer(tick, &intent, context, inputs.world, None);
        }
    }

    /// After [`Phase::AwaitsRays`]. It then goes on in [`Self::update`].
    pub(crate) fn cast_rays(&mut self, tick: &mut TickState, inputs: &Inputs, rays: &mut dyn Rays) {
        self.brain.sense(&self.context(inputs), Some(rays));
        tick.phase = Phase::HasLooked;
    }

    /// After [`Phase::AwaitsServices`] or [`Phase::AwaitsPath`]. This ends its tick.
    pub(crate) fn serve(&mut self, tick: &mut TickState, inputs: &Inputs, services: &mut Services) {
        let context = &self.context(inputs);
        if let Some(mesh) = inputs.unprepared_flee_mesh() {
            services.flee_planner.prepare(mesh, context.nav.version, context.access.with_doors_shut());
        }
        self.brain.serve(context, services);
        let intent = self.intent(inputs);
        if tick.phase == Phase::AwaitsPath || self.walker.needs_path(&intent, context.delta, context.nav) {
            self.walker.plan_path(&intent, services.nav, services.rays);
        }
        self.steer(tick, &intent, context, inputs.world, services.nav.server());
    }

    /// Takes all that it remembers along with ground that has moved.
    pub(crate) fn carry(&mut self, mesh: &NavMesh, ground: &GroundMotion) {
        self.walker.carry(mesh, ground);
        self.brain.carry(&|point| ground.carry(mesh, point));
    }

    #[inline]
    fn check_fall(&mut self, inputs: &Inputs) {
        let fallen = self.fall.update(inputs.body.origin.y, self.walker.link().is_some(), inputs.world.delta);
        let fatal = inputs.config.life.fatal_fall_height;
        if fallen > fatal && fatal > 0.0 {
            self.brain.die("fell past fatal_fall_height");
        }
    }

    #[inline]
    fn intent(&self, inputs: &Inputs) -> Intent {
        // The points of a patrol or an escape are there to be passed closely.
        let is_told_to = self.brain.state() == StateId::Ordered || self.brain.is_scripted();
        let arrival_distance = if is_told_to { inputs.navigation.arrival_distance } else { 0.0 };
        self.walker.feasible(&self.brain.intent, &inputs.config.motion, arrival_distance)
    }

    #[inline]
    fn steer(
        &mut self,
        tick: &mut TickState,
        intent: &Intent,
        context: &TickContext,
        world: &WorldView,
        server: Option<&dyn PathServer>,
    ) {
        let WorldView { delta, feel_interval, crowd, .. } = *world;
        let (motion, around) =
            (&context.config.motion, Surroundings { delta, feel_interval, nav: context.nav, crowd, server });
        let (step, member) = self.walker.step(context.body, intent, motion, &around);
        if let Some(victim) = self.walker.door_to_break(motion) {
            self.brain.attack_door(victim, context);
        }
        if let Some([from, to]) = step.reached_link.then(|| self.walker.link()).flatten() {
            self.brain.announce(Event::ReachedLink(from, to));
        }
        if self.brain.state() == StateId::Dead {
            self.walker.take_back_link();
        }
        if step.became_stuck {
            self.brain.announce(Event::Stuck);
        }
        *tick = TickState { phase: Phase::Done, step: Some(step), member };
    }
}
