//! What a hunter knows of the one that it is after, and how long it remembers.

use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::config::{Config, Senses};
use crate::rules::senses::{Observer, view};
use crate::world::actors::Actor;
use crate::world::rays::Rays;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The longest wait between two rays for anyone with a target in range, in seconds.
pub(super) const LONGEST_RAY_WAIT: f32 = 0.8;

/// The shortest wait between two rays, in seconds, and the wait for each metre of distance.
const SHORTEST_RAY_WAIT: f32 = 0.1;
const RAY_WAIT_PER_METRE: f32 = 0.025;
/// A target this far beyond the reach of an attack is watched as if it were within it, in metres.
const REACH_MARGIN: f32 = 1.0;
/// The run to a remembered place may take this many seconds, and this many times the straight run.
const CLOSING_IN_TIME: f32 = 1.0;
const DETOUR_RATIO: f32 = 1.5;
/// That run is timed at no less than this, in metres a second.
const LEAST_ASSUMED_SPEED: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct TargetMemory {
    pub id: ActorId,
    pub memory: Memory,
    /// What the last rays reached, as an offset from its chest.
    pub visible_part: Option<Vec3>,
    /// In range and, if that is required, in view.
    pub sensed: bool,
    pub(super) since_ray: f32,
}

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Memory {
    /// Where its feet were when it was last sensed, and how it was moving.
    pub last_seen: Vec3,
    pub velocity: Vec2,
    pub(super) rank: u16,
    pub(super) forgotten_in: f32,
    pub(super) held_for: f32,
    /// Time left to get to where it was, during which range and memory do not run out.
    pub(super) closing_in: f32,
    /// Time left in which it outranks everyone else.
    #[serde(rename = "grudge")]
    pub(super) retaliation: f32,
    /// Time left in which it keeps to this target by its own choice.
    #[serde(default)]
    pub(super) focus: f32,
}

impl TargetMemory {
    /// Someone who is known to be at `feet`, and has not been looked at yet.
    pub(super) fn at(id: ActorId, feet: Vec3, rank: u16, senses: &Senses) -> Self {
        let memory = Memory {
            last_seen: feet,
            velocity: Vec2::ZERO,
            rank,
            forgotten_in: senses.memory_time,
            held_for: 0.0,
            closing_in: 0.0,
            retaliation: 0.0,
            focus: 0.0,
        };
        Self::remembered(id, memory)
    }

    pub(super) fn remembered(id: ActorId, memory: Memory) -> Self {
        Self { id, memory, visible_part: None, sensed: false, since_ray: LONGEST_RAY_WAIT }
    }

    /// How far off this actor can be sensed. However dim it is, it is not lost at arm's length.
    #[inline]
    pub fn range(actor: &Actor, config: &Config) -> f32 {
        let range = config.senses.keep_range();
        if actor.visibility < 1.0 {
            (range * actor.visibility).max(range.min(config.combat.melee_range() + REACH_MARGIN))
        } else {
            range
        }
    }

    pub fn has_hit_lately(&self) -> bool {
        self.memory.retaliation > 0.0
    }

    /// A melee attack needs more than a glimpse of a head.
    pub fn chest_is_clear(&self) -> bool {
        self.visible_part == Some(Vec3::ZERO)
    }

    pub(super) fn see(&mut self, actor: &Actor, part: Option<Vec3>) {
        (self.visible_part, self.since_ray) = (part, 0.0);
        if part.is_some() {
            self.locate(actor);
        }
    }

    /// Where it takes the feet to be.
    pub(crate) fn believed_feet(&self, actor: &Actor) -> Vec3 {
        if self.sensed { actor.feet() } else { self.memory.last_seen }
    }

    pub(super) fn look_soon(&mut self) {
        self.since_ray = LONGEST_RAY_WAIT;
    }

    pub(super) fn locate(&mut self, actor: &Actor) {
        (self.memory.last_seen, self.memory.velocity) = (actor.feet(), actor.velocity);
    }

    pub(super) fn cast_rays(&mut self, body: &Body, actor: &Actor, senses: &Senses, rays: &mut dyn Rays) {
        let in_view = || view::visible_part(body.eyes(), actor, senses.sight_mask, rays);
        self.see(actor, (actor.visibility > 0.0).then(in_view).flatten());
    }

    /// Keeps the target for as long as the run to where it was should take.
    pub(super) fn close_in(&mut self, body: &Body, config: &Config) {
        let motion = &config.motion;
        let speed = if motion.run_distance > 0.0 { motion.walk_speed } else { motion.run_speed };

        self.memory.closing_in = CLOSING_IN_TIME
            + DETOUR_RATIO * self.memory.last_seen.distance(body.feet()) / speed.max(LEAST_ASSUMED_SPEED);
    }

    /// Whether its senses reach the target, and whether they would without the run to close in.
    #[inline]
    fn is_watched(&self, distance: f32, actor: &Actor, config: &Config) -> (bool, bool) {
        let in_range = actor.visibility > 0.0 && distance <= Self::range(actor, config);
        (in_range || self.memory.closing_in > 0.0 && actor.visibility > 0.0, in_range)
    }

    /// Even one who senses through walls does not attack through them.
    #[inline]
    fn uses_rays(actor: &Actor, observer: &Observer) -> bool {
        let config = observer.config;
        config.senses.requires_line_of_sight
            || actor.is_near(observer.body, config.combat.longest_range(), REACH_MARGIN)
    }

    #[inline]
    fn ray_wait(distance: f32) -> f32 {
        (distance * RAY_WAIT_PER_METRE).clamp(SHORTEST_RAY_WAIT, LONGEST_RAY_WAIT)
    }

    /// Whether [`Self::track`] would like to cast rays in this tick.
    #[inline]
    pub(super) fn needs_rays(&self, actor: &Actor, observer: &Observer) -> bool {
        Self::uses_rays(actor, observer) && {
            let distance = actor.origin.distance(observer.body.origin);
            self.since_ray + observer.delta >= Self::ray_wait(distance)
                && self.is_watched(distance, actor, observer.config).0
        }
    }

    /// Returns why the target is forgotten, once it is.
    #[inline]
    pub(super) fn track(
        &mut self,
        actor: &Actor,
        observer: &Observer,
        rays: Option<&mut (dyn Rays + '_)>,
    ) -> Option<&'static str> {
        let (body, senses, delta) = (observer.body, &observer.config.senses, observer.delta);
        let distance = actor.origin.distance(body.origin);
        self.since_ray += delta;
        self.memory.held_for += delta;
        self.memory.closing_in -= delta;
        self.memory.retaliation -= delta;
        self.memory.focus -= delta;
        let (watching, in_range) = self.is_watched(distance, actor, observer.config);
        if !watching || !Self::uses_rays(actor, observer) {
            (self.visible_part, self.since_ray) = (None, LONGEST_RAY_WAIT);
        } else if let Some(rays) = rays
            && (self.since_ray >= LONGEST_RAY_WAIT
                || self.since_ray >= Self::ray_wait(distance) && rays.has_budget())
        {
            self.cast_rays(body, actor, senses, rays);
        }
        self.sensed = watching && (self.visible_part.is_some() || !senses.requires_line_of_sight);
        if self.sensed && !senses.requires_line_of_sight {
            self.locate(actor);
        }
        // The way to an attacker may lead out of range, round a wall.
        if self.sensed && in_range && !self.has_hit_lately() {
            self.memory.closing_in = 0.0;
        }
        if self.sensed || self.memory.closing_in > 0.0 {
            self.memory.forgotten_in = senses.memory_time;
            return None;
        }
        self.memory.forgotten_in -= delta;
        let reason = if in_range { "lost sight of the target" } else { "the target is beyond lose_range" };
        (self.memory.forgotten_in <= 0.0).then_some(reason)
    }
}

#[cfg(test)]
mod tests {
    use crate::config::StateId;
    use crate::testing::*;
    use glam::Vec3;

    #[test]
    fn a_target_is_kept_up_to_the_lose_range_and_then_for_the_memory_time() {
        let mut world = TestWorld::new(60.0, &[]);
        let player = world.add_player(point(0.0, -8.0));
        let guard = world.add_agent(Vec3::ZERO, sentry_with(|config| config.motion.run_speed = 0.0));
        world.until_state(guard, StateId::Pursuit, 0.3);
        world.move_player(player, point(0.0, 11.9));
        world.run(4.0);
        assert!(world.brain(guard).senses_target());
        world.move_player(player, point(0.0, 12.1));
        assert_within(world.until(3.2, |world| world.state(guard) == StateId::Idle), 2.95..=3.05);
    }
}
