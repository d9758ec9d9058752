//! One agent's way through a tick: sense, decide, plan a path, steer.
//!
//! It goes as far as it can on any thread, and stops where it needs something that agents share.

use crate::base::body::Body;
use crate::brain::{Brain, Event, History, Map, MapView, TickContext, WorldView};
use crate::config::{Config, StateId, Strategy};
use crate::locomotion::{Drive, Fall, FlyVolume, Footing, Mover, Navigation, Pathing, Step, Surroundings};
use crate::world::nav::mesh::{GroundMotion, NavMesh};
use crate::world::nav::obstacles::Access;
use crate::world::rays::Rays;
use crate::world::spatial::Occupant;
use glam::Vec3;
use std::sync::Arc;

/// A brain has room for so many events from the start, so that a fight allocates nothing.
const USUAL_EVENTS: usize = 3;

/// Where an agent is in its tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Phase {
    Sensing,
    AwaitsRays,
    HasLooked,
    AwaitsServices,

    Done,
}

/// What an agent's tick has come to, so far.
#[derive(Clone, Copy)]
pub(crate) struct TickState {
    pub phase: Phase,
    pub step: Option<Step>,
    /// Its place in the next tick's crowd.
    pub occupant: Option<Occupant>,
}

impl TickState {
    pub const START: Self = Self { phase: Phase::Sensing, step: None, occupant: None };
    pub const SKIPPED: Self = Self { phase: Phase::Done, ..Self::START };
}

#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub body: &'a Body,
    pub navigation: &'a Navigation,
    pub config: &'a Config,
    pub flee_config: Option<&'a Config>,
    pub fly_volume: Option<&'a Arc<FlyVolume>>,
    pub map: &'a MapView,
    pub world: &'a WorldView<'a>,
}

impl<'a> Inputs<'a> {
    #[inline]
    fn access(&self) -> Access {
        self.navigation.access(self.body, &self.config.motion, &self.map.nav)
    }

    /// The mesh that it will need a flee graph of, if work on that has not started.
    #[inline]
    fn unprepared_flee_mesh(&self) -> Option<&'a Arc<NavMesh>> {
        let plans = self.flee_config.is_some_and(|config| config.flee.strategy == Strategy::Planned);
        self.map.nav.mesh.as_ref().filter(|_| {
            plans
                && !self.config.motion.flies()
                && !self.map.flee_graphs.is_prepared(self.access().with_doors_shut())
        })
    }

    #[inline]
    fn drive<R>(&self, brain: &Brain, work: impl FnOnce(&Drive) -> R) -> R {
        let Self { body, navigation, config, map, world, .. } = *self;
        // The points of a patrol or an escape are there to be passed closely.
        let is_told_to = brain.state() == StateId::Ordered || brain.is_scripted();
        work(&Drive {
            body,
            intent: &brain.intent,
            motion: &config.motion,
            access: self.access(),
            collision_mask: navigation.collision_mask,
            arrival_distance: if is_told_to { navigation.arrival_distance } else { 0.0 },
            volume: self.fly_volume,
            wants_contact: &|| brain.wants_contact(&config.combat),
            push: None,
            review_scale: 1.0,
            around: Surroundings {
                delta: world.delta,
                feel_intervals: world.feel_intervals,
                nav: &map.nav,
                crowd: world.crowd,
                actors: world.actors,
                server: None,
            },
        })
    }
}

/// A brain, and the way of moving that carries out what it decides.
#[repr(C)]
pub struct Controller {
    pub(crate) fall: Fall,
    pub mover: Mover,
    pub brain: Brain,
}

impl Controller {
    pub fn new(seed: u64) -> Self {
        let mut controller =
            Self { brain: Brain::new(seed, History::DEPTH), mover: Mover::walking(), fall: Fall::default() };
        controller.brain.swap_events(&mut std::collections::VecDeque::with_capacity(USUAL_EVENTS));
        controller.reseed(seed);
        controller
    }

    /// One that has not lived yet becomes exactly the one that this seed makes.
    pub fn reseed(&mut self, seed: u64) {
        self.brain.reseed(seed);
        self.mover.set_phase(self.brain.random().unit());
    }

    #[inline]
    fn context<'a>(&self, inputs: &Inputs<'a>) -> TickContext<'a> {
        let Inputs { body, config, flee_config, map, world, .. } = *inputs;
        let (spot, trip) = (self.mover.spot(body), self.mover.trip());
        TickContext {
            flee_config,
            collision_mask: inputs.navigation.collision_mask,
            ..TickContext::new(body, config, (spot, inputs.access(), trip), map, world)
        }
    }

    /// Runs on any thread.
    #[inline]
    pub(crate) fn update(&mut self, tick: &mut TickState, inputs: &Inputs) {
        if tick.phase == Phase::Sensing {
            self.mover.fit(&inputs.config.motion);
            self.check_fall(inputs);
            if self.brain.perch().is_none() {
                inputs.drive(&self.brain, |drive| self.mover.find_footing(drive));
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
        tick.phase = Phase::AwaitsServices;
        if !(self.brain.has_requests() || context.nav.has_server || inputs.unprepared_flee_mesh().is_some()) {
            self.step(tick, inputs, context, None);
        }
    }

    /// After [`Phase::AwaitsRays`]. It then goes on in [`Self::update`].
    pub(crate) fn cast_rays(&mut self, tick: &mut TickState, inputs: &Inputs, rays: &mut dyn Rays) {
        self.brain.sense(&self.context(inputs), Some(rays));
        tick.phase = Phase::HasLooked;
    }

    /// After [`Phase::AwaitsServices`]. This ends its tick.
    pub(crate) fn serve(
        &mut self,
        tick: &mut TickState,
        inputs: &Inputs,
        map: &mut Map,
        rays: &mut dyn Rays,
    ) {
        let context = &self.context(inputs);
        if let Some(mesh) = inputs.unprepared_flee_mesh() {
            map.flee_planner.prepare(mesh, context.nav.version, context.access.with_doors_shut());
        }
        self.brain.serve(context, &mut map.services(&inputs.config.motion, rays));
        self.step(tick, inputs, context, Some(map.pathing(rays)));
    }

    /// After its step. Returns a ray that meets something solid and unbaked ahead of it.
    pub(crate) fn probe(&mut self, inputs: &Inputs, rays: &mut dyn Rays) -> Option<[Vec3; 2]> {
        inputs.drive(&self.brain, |drive| self.mover.probe(drive, rays))
    }

    /// Takes all that it remembers along with ground that has moved.
    pub(crate) fn carry(&mut self, mesh: &NavMesh, ground: &GroundMotion) {
        self.mover.carry(mesh, ground);
        self.brain.carry(&|point| ground.carry(mesh, point));
    }

    #[inline]
    fn check_fall(&mut self, inputs: &Inputs) {
        let fallen = self.fall.update(inputs.body.origin.y, self.mover.is_aloft(), inputs.world.delta);
        self.brain.suffer_fall(fallen.max(self.mover.fallen()), inputs.config);
    }

    /// Ends its tick, unless that takes `pathing` and there is none.
    #[inline]
    fn step(
        &mut self,
        tick: &mut TickState,
        inputs: &Inputs,
        context: &TickContext,
        pathing: Option<Pathing>,
    ) {
        if let Some(pose) = self.brain.perch() {
            let step = Step::held_at(pose, inputs.body.yaw, &inputs.config.motion, inputs.world.delta);
            return *tick = TickState { step: Some(step), ..TickState::SKIPPED };
        }
        let Some(moved) = inputs.drive(&self.brain, |drive| self.mover.step(drive, pathing)) else { return };
        self.brain.deal_with_door(self.mover.door(), context);
        if let Some([from, to]) = moved.step.reached_link.then(|| self.mover.link()).flatten() {
            self.brain.announce(Event::ReachedLink(from, to));
        }
        if let Some(duration) =
            (moved.step.footing == Footing::InAir).then(|| self.mover.starting_jump()).flatten()
        {
            self.brain.announce(Event::Jumped(duration));
        }
        if self.brain.state() == StateId::Dead {
            self.mover.take_back_link();
        }
        if moved.step.became_stuck {
            self.brain.announce(Event::Stuck);
        }
        *tick = TickState { phase: Phase::Done, step: Some(moved.step), occupant: moved.occupant };
    }
}
