//! A shot on its way. An instant shot is one that goes its whole range at once.

use super::hit::Hit;
use super::shot::Shooter;
use crate::config::{Attack, AttackType, Config};
use crate::ids::ActorId;
use crate::perception::{ActorRegistry, Rays};
use crate::spatial::Crowd;
use glam::Vec3;
use std::sync::Arc;

/// A shot goes this many times the attack's range, since it may have been aimed ahead of the target.
const RANGE_RATIO: f32 = 1.5;
/// The slowest projectile ends after this many seconds.
const LONGEST_FLIGHT_TIME: f32 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Impact {
    Hit(Hit),
    Wall,
    OutOfRange,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Projectile {
    pub at: Vec3,
    /// Of length 1.
    pub direction: Vec3,
    pub is_paused: bool,
    range_left: f32,
    shooter: Shooter,
    attack: u8,
    config: Arc<Config>,
}

impl Projectile {
    pub(crate) fn new(at: Vec3, direction: Vec3, shooter: Shooter, attack: u8, config: Arc<Config>) -> Self {
        let mut shot = Self { at, direction, is_paused: false, range_left: 0.0, shooter, attack, config };
        let farthest =
            if shot.is_instant() { f32::MAX } else { shot.attack().projectile_speed * LONGEST_FLIGHT_TIME };
        shot.range_left = shot.range().min(farthest);
        shot
    }

    fn attack(&self) -> &Attack {
        self.config.combat.attack(self.attack)
    }

    pub fn is_instant(&self) -> bool {
        self.attack().kind != AttackType::Projectile
    }

    /// How far it gets if it meets nothing.
    pub fn range(&self) -> f32 {
        self.attack().ranges().1 * RANGE_RATIO
    }

    /// Moves it on by one tick. Returns what ended it, if anything did.
    pub(crate) fn advance(
        &mut self,
        delta: f32,
        actors: &ActorRegistry,
        crowd: &Crowd,
        rays: &mut dyn Rays,
    ) -> Option<Impact> {
        let distance =
            if self.is_instant() { self.range_left } else { self.attack().projectile_speed * delta };
        let (from, end) = (self.at, self.at + self.direction * distance.min(self.range_left));
        let wall = rays.obstacle(from, end, self.config.senses.sight_mask);
        let to = wall.unwrap_or(end);
        let victim = self.shooter.first_victim(from, to, &self.config, actors, crowd);
        self.at = victim.map_or(to, |(_, share)| from.lerp(to, share));
        self.range_left -= distance;
        match (victim, wall) {
            (Some((victim, _)), _) => {
                Some(Impact::Hit(Hit::new(self.shooter.id, victim, self.attack(), self.direction)))
            }
            (_, Some(_)) => Some(Impact::Wall),
            _ => (self.range_left <= 0.0).then_some(Impact::OutOfRange),
        }
    }

    pub(crate) fn target(&self) -> ActorId {
        self.shooter.target
    }
}
