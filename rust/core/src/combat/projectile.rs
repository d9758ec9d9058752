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

    /// It ends where it is, in its next tick, and hits nobody.
    pub fn cancel(&mut self) {
        self.range_left = 0.0;
    }

    /// Moves it on by one tick. Returns what ended it, if anything did.
    pub(crate) fn advance(
        &mut self,
        delta: f32,
        actors: &ActorRegistry,
        crowd: &Crowd,
        rays: &mut dyn Rays,
    ) -> Option<Impact> {
        if self.range_left <= 0.0 {
            return Some(Impact::OutOfRange);
        }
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
                let hit = Hit::new(self.shooter.id, victim, self.attack(), self.direction);
                Some(Impact::Hit(Hit { point: Some(self.at), ..hit }))
            }
            (_, Some(_)) => Some(Impact::Wall),
            _ => (self.range_left <= 0.0).then_some(Impact::OutOfRange),
        }
    }

    pub(crate) fn target(&self) -> ActorId {
        self.shooter.target
    }
}

#[cfg(test)]
mod tests {
    use super::Impact;
    use crate::math::Bounds;
    use crate::sim::SimEvent;
    use crate::testing::*;
    use glam::Vec3;

    /// When, where and how a shot along -Z from the origin ends.
    fn shoot(speed: f32, target: Vec3, walls: &[Bounds]) -> (f32, Vec3, Impact) {
        let (mut world, mut config) = (TestWorld::new(60.0, walls), sentry());
        (config.combat.basic, config.senses.chases_on_sight) = (bow(0.0, 12.0), false);
        config.combat.basic.projectile_speed = speed;
        let (player, shooter) = (world.add_player(target), world.add_agent(Vec3::ZERO, config));
        let shot = world.agent(shooter).shot(0, player, Vec3::Y, Vec3::NEG_Z);
        world.sim.launch(shot);
        world.run(2.0);
        let end = |(time, event): &(f32, SimEvent)| match event {
            SimEvent::ProjectileEnded(_, at, impact) => Some((*time, *at, *impact)),
            _ => None,
        };
        world.log.iter().find_map(end).unwrap()
    }

    #[test]
    fn a_projectile_takes_its_time_and_ends_on_its_victim() {
        let (time, at, impact) = shoot(20.0, point(0.0, -10.0), &[]);
        assert!(matches!(impact, Impact::Hit(hit) if hit.damage == 10.0));
        assert_within(time, 0.47..=0.5);
        assert_within(at.z, -9.56..=-9.54);
    }

    #[test]
    fn a_thin_wall_stops_a_projectile_at_any_speed() {
        for speed in [20.0, 90.0, 5000.0] {
            let (_, at, impact) = shoot(speed, point(0.0, -10.0), &[wall(0.0, -9.0, 10.0, 0.05, 3.0)]);
            assert_eq!(impact, Impact::Wall);
            assert_within(at.z, -8.976..=-8.95);
        }
    }

    #[test]
    fn a_projectile_that_misses_ends_at_half_as_much_again_as_its_range() {
        let (_, at, impact) = shoot(23.0, point(0.5, -10.0), &[]);
        assert_eq!(impact, Impact::OutOfRange);
        assert_within(at.z, -18.01..=-17.99);
    }
}
