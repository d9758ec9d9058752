//! One enemy or animal, and its tick: sense, decide, move.

use crate::behavior::{Brain, Event, StateId, TickContext};
use crate::body::Body;
use crate::combat::AttackTokens;
use crate::config::{Config, Strategy};
use crate::locomotion::{Fall, Step, Walker};
use crate::nav::NavWorld;
use crate::perception::{ActorRegistry, Rays, Sounds};
use crate::spatial::Crowd;

/// What all agents on one map share.
pub struct World<'a> {
    pub delta: f32,
    pub terrain: &'a mut NavWorld,
    pub crowd: &'a mut Crowd,
    pub cast: &'a ActorRegistry,
    pub rays: &'a mut dyn Rays,
    pub turns: &'a mut AttackTokens,
    pub sounds: &'a mut Sounds,
}

#[repr(C)]
pub struct Agent {
    fall: Fall,
    pub walker: Walker,
    pub brain: Brain,
}

impl Agent {
    pub fn new(seed: u64) -> Self {
        let mut agent = Self { brain: Brain::default(), walker: Walker::default(), fall: Fall::default() };
        agent.reseed(seed);
        agent
    }

    /// An agent that has not lived yet becomes exactly the one that this seed makes.
    pub fn reseed(&mut self, seed: u64) {
        self.brain.reseed(seed);
        self.walker.set_phase(self.brain.random().unit());
    }

    /// `flight` are the rules for fleeing, if the agent can. For prey they are `rules` again.
    pub fn tick(&mut self, body: &Body, config: &Config, flight: Option<&Config>, world: &mut World) -> Step {
        if flight.is_some_and(|flight| flight.flee.strategy == Strategy::Planned) {
            // Asking starts the work on the graph, so that it is ready before it is needed.
            world.terrain.planner(body.layers);
        }
        let fallen = self.fall.update(body.origin.y, self.walker.link().is_some(), world.delta);
        if fallen > config.life.fatal_fall_height && config.life.fatal_fall_height > 0.0 {
            self.brain.die("fell past fatal_fall_height");
        }
        let spot = self.walker.find_footing(body, world.terrain);
        let context = TickContext { body, spot, config, flight, trip: self.walker.trip() };
        let intent = self.brain.update(&context, world);
        let step = self.walker.step(body, intent, &config.motion, world);
        if let Some([from, to]) = step.reached_link.then(|| self.walker.link()).flatten() {
            self.brain.announce(Event::ReachedLink(from, to));
        }
        if self.brain.state() == StateId::Dead {
            self.walker.take_back_link();
        }
        if step.became_stuck {
            self.brain.announce(Event::Stuck);
        }
        step
    }
}
