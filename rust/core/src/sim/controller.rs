//! One agent's way through a tick: sense, decide, plan a path, steer.
//!
//! It goes as far as it can on any thread, and stops where it needs something that agents share.

use super::map::Map;
use super::map::MapView;
use crate::behavior::{Brain, Event, StateId, TickContext};
use crate::body::Body;
use crate::combat::AttackTokens;
use crate::config::{Config, Strategy};
use crate::locomotion::{Fall, Intent, Navigation, Step, Surroundings, Trip, Walker};
use crate::locomotion::{Flier, Flight, FlyVolume, Sky, as_member, separation};
use crate::nav::PathServer;
use crate::nav::mesh::NONE;
use crate::nav::mesh::{GroundMotion, NavMesh, NavPoint};
use crate::nav::obstacles::Access;
use crate::perception::{ActorRegistry, Rays, Sounds};
use crate::spatial::{Crowd, Member};
use crate::tactics::Board;
use glam::Vec3;
use std::sync::Arc;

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
        let (nav, flee_graphs) =
            (if config.motion.flies() { &map.open_air } else { &map.nav }, &map.flee_graphs);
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
    pub fn unprepared_flee_mesh(&self) -> Option<&'a Arc<NavMesh>> {
        let plans = self.flee_config.is_some_and(|config| config.flee.strategy == Strategy::Planned);
        self.map.nav.mesh.as_ref().filter(|_| {
            plans
                && !self.config.motion.flies()
                && !self.map.flee_graphs.is_prepared(self.access().with_doors_shut())
        })
    }
}

/// A flier feels its neighbours this often, in seconds.
const FLOCKING_INTERVAL: f32 = 0.08;

#[derive(Default)]
struct Wings {
    flier: Flier,
    volume: Option<Arc<FlyVolume>>,
    /// The push of its neighbours, and the time until it feels them again.
    push: (Vec3, f32),
}

/// A brain, and the legs or wings that carry out what it decides.
#[repr(C)]
pub struct Controller {
    fall: Fall,
    wings: Option<Box<Wings>>,
    pub walker: Walker,
    pub brain: Brain,
}

impl Controller {
    pub fn new(seed: u64) -> Self {
        let mut controller =
            Self { brain: Brain::default(), walker: Walker::default(), fall: Fall::default(), wings: None };
        controller.reseed(seed);
        controller
    }

    /// One that has not lived yet becomes exactly the one that this seed makes.
    pub fn reseed(&mut self, seed: u64) {
        self.brain.reseed(seed);
        self.walker.set_phase(self.brain.random().unit());
    }

    #[inline]
    pub(crate) fn spot(&self, body: &Body) -> NavPoint {
        let aloft = |flier: &Flier| NavPoint {
            triangle: NONE,
            at: flier.cruising_point(body.feet(), body.shape.height),
        };
        self.flier().map_or(self.walker.spot(), aloft)
    }

    /// `None` for one that walks.
    #[inline]
    pub fn flier(&self) -> Option<&Flier> {
        self.wings.as_ref().map(|wings| &wings.flier)
    }

    #[inline]
    pub fn trip(&self) -> Trip {
        self.flier().map_or(self.walker.trip(), Flier::trip)
    }

    /// For one that flies.
    pub fn set_fly_volume(&mut self, volume: Option<Arc<FlyVolume>>) {
        self.wings.get_or_insert_default().volume = volume;
    }

    /// Forgets its path, for a body that has been put somewhere else.
    pub fn forget_path(&mut self) {
        self.walker.restart();
        self.wings.iter_mut().for_each(|wings| wings.flier = Flier::default());
    }

    #[inline]
    fn context<'a>(&self, inputs: &Inputs<'a>) -> TickContext<'a> {
        inputs.context(self.spot(inputs.body), self.trip())
    }

    /// Runs on any thread.
    #[inline]
    pub(crate) fn update(&mut self, tick: &mut TickState, inputs: &Inputs) {
        if tick.phase == Phase::Sensing {
            self.check_fall(inputs);
            if inputs.config.motion.flies() {
                self.take_off();
            } else {
                self.wings = None;
                self.walker.find_footing(inputs.body, inputs.access(), &inputs.map.nav);
            }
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
        if self.wings.is_some() {
            return self.fly(tick, inputs, None);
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
    pub(crate) fn serve(
        &mut self,
        tick: &mut TickState,
        inputs: &Inputs,
        map: &mut Map,
        rays: &mut dyn Rays,
    ) {
        let context = &self.context(inputs);
        if self.wings.is_some() {
            self.brain.serve(context, &mut map.air_services(rays));
            return self.fly(tick, inputs, Some((&mut map.sky, rays)));
        }
        let services = &mut map.services(rays);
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

    fn take_off(&mut self) {
        self.wings.get_or_insert_default();
        if self.walker.triangle() != NONE {
            self.walker.restart();
        }
    }

    /// Without the sky, it may have to wait for that.
    fn fly(&mut self, tick: &mut TickState, inputs: &Inputs, sky: Option<(&mut Sky, &mut dyn Rays)>) {
        let (Some(wings), Inputs { body, config, world, .. }) = (self.wings.as_deref_mut(), *inputs) else {
            return;
        };
        let (intent, motion, delta) = (&self.brain.intent, &config.motion, world.delta);
        if wings.push.1 <= 0.0 {
            let (quirk, keeps_apart) = (self.walker.phase(), motion.keeps_spacing && intent.takes_room);
            let push = if keeps_apart { separation(body, motion, world.crowd, quirk) } else { Vec3::ZERO };
            wings.push = (push, FLOCKING_INTERVAL * (0.75 + quirk * 0.5));
        }
        let (mask, volume, dives) = (
            inputs.navigation.collision_mask,
            wings.volume.as_ref(),
            self.brain.wants_contact(&config.combat),
        );
        let flight = Flight { body, intent, motion, mask, volume, dives, push: wings.push.0, delta };
        let Some(step) = wings.flier.step(&flight, sky) else { return tick.phase = Phase::AwaitsPath };
        wings.push.1 -= delta;
        let member = intent.takes_room.then(|| as_member(body, step.feet, step.velocity));
        if step.became_stuck {
            self.brain.announce(Event::Stuck);
        }
        *tick = TickState { phase: Phase::Done, step: Some(step), member };
    }

    /// Takes all that it remembers along with ground that has moved.
    pub(crate) fn carry(&mut self, mesh: &NavMesh, ground: &GroundMotion) {
        self.walker.carry(mesh, ground);
        self.brain.carry(&|point| ground.carry(mesh, point));
    }

    #[inline]
    fn check_fall(&mut self, inputs: &Inputs) {
        let fallen = self.fall.update(
            inputs.body.origin.y,
            self.walker.link().is_some() || self.wings.is_some(),
            inputs.world.delta,
        );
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
