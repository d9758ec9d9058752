//! One enemy or animal, and its tick: sense, decide, move.

use crate::brain::{Brain, Event, Facts, StateId};
use crate::combat::Turns;
use crate::motion::{Crowd, Fall, Step, Walker};
use crate::rules::{Rules, Strategy};
use crate::senses::{ActorId, Cast, Rays, Sounds};
use crate::terrain::Terrain;
use glam::Vec3;

/// A body as an upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub radius: f32,
    /// Half of its narrow side, which for a gate or a car is far less than its radius.
    pub inner_radius: f32,
    pub height: f32,
    /// How far the origin is above the feet.
    pub origin_height: f32,
}

impl Default for Shape {
    fn default() -> Self {
        Self { radius: 0.4, inner_radius: 0.4, height: 1.8, origin_height: 0.0 }
    }
}

impl Shape {
    /// The point at a fraction of the way from the feet to the top of the head.
    #[inline]
    pub fn point(&self, origin: Vec3, fraction: f32) -> Vec3 {
        origin + Vec3::Y * (self.height * fraction - self.origin_height)
    }

    #[inline]
    pub fn feet(&self, origin: Vec3) -> Vec3 {
        origin - Vec3::Y * self.origin_height
    }

    #[inline]
    pub fn eyes(&self, origin: Vec3) -> Vec3 {
        self.point(origin, 0.85)
    }

    #[inline]
    pub fn chest(&self, origin: Vec3) -> Vec3 {
        self.point(origin, 0.65)
    }
}

/// What the host knows of an agent's body in this tick.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub id: ActorId,
    pub origin: Vec3,
    /// Radians.
    pub yaw: f32,
    pub shape: Shape,
    /// The navigation layers that it may walk on.
    pub layers: u32,
    /// True if the body will be put exactly where a step says, false if physics moves it.
    pub glides: bool,
    /// The game moves it, at whatever speed it likes.
    pub is_game_driven: bool,
    pub has_hitbox: bool,
}

impl Body {
    /// Of a person's size, on the first navigation layer, and put wherever its steps say.
    pub fn gliding(id: ActorId, origin: Vec3) -> Self {
        Self {
            id,
            origin,
            yaw: 0.0,
            shape: Shape::default(),
            layers: 1,
            glides: true,
            is_game_driven: false,
            has_hitbox: false,
        }
    }

    #[inline]
    pub fn feet(&self) -> Vec3 {
        self.shape.feet(self.origin)
    }

    pub fn eyes(&self) -> Vec3 {
        self.shape.eyes(self.origin)
    }
}

/// What all agents on one map share.
pub struct World<'a> {
    pub delta: f32,
    pub terrain: &'a mut Terrain,
    pub crowd: &'a mut Crowd,
    pub cast: &'a Cast,
    pub rays: &'a mut dyn Rays,
    pub turns: &'a mut Turns,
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
    pub fn tick(&mut self, body: &Body, rules: &Rules, flight: Option<&Rules>, world: &mut World) -> Step {
        if flight.is_some_and(|flight| flight.flee.strategy == Strategy::Planned) {
            // Asking starts the work on the graph, so that it is ready before it is needed.
            world.terrain.planner(body.layers);
        }
        let fallen = self.fall.update(body.origin.y, self.walker.link().is_some(), world.delta);
        if fallen > rules.life.fatal_fall_height && rules.life.fatal_fall_height > 0.0 {
            self.brain.die("fell past fatal_fall_height");
        }
        let spot = self.walker.find_footing(body, world.terrain);
        let facts = Facts { body, spot, rules, flight, trip: self.walker.trip() };
        let intent = self.brain.update(&facts, world);
        let step = self.walker.step(body, intent, &rules.motion, world);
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
