//! A shot on its way. An instant shot is one that goes its whole range at once.

use super::shot::Shooter;
use super::zone::{Telegraph, Zone};
use crate::base::ids::{ActorId, HordeId, TargetGroupId};
use crate::base::math::flat_distance;
use crate::base::names::NOBODY;
use crate::config::{Attack, AttackType, Config, View};
use crate::rules::damage::{Hit, is_exposed};
use crate::world::actors::{Actor, ActorRegistry};
use crate::world::rays::Rays;
use crate::world::spatial::Crowd;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A shot goes this many times the attack's range, since it may have been aimed ahead of the target.
const RANGE_RATIO: f32 = 1.5;
/// An arc is longer than its chord.
const ARC_RANGE_RATIO: f32 = 4.0;
/// A grenade's landing is looked for in so many steps of so many seconds.
const FORECAST_STEPS: u32 = 30;
const FORECAST_TIME: f32 = 0.2;
/// In metres.
const BLAST_CLEARANCE: f32 = 0.15;
/// The slowest projectile ends after this many seconds.
const LONGEST_FLIGHT_TIME: f32 = 60.0;
/// A shot that turns by a radian may trust so many metres less of the way that it has found clear.
const TURN_DOUBT: f32 = 40.0;
/// A shot that a wall stops further than this many metres from its mark hurts nobody.
const MARK_MARGIN: f32 = 1.5;
/// A mark bursts this many metres above its ground.
const MARK_HEIGHT: f32 = 0.3;

/// How far a shot gets if it meets nothing.
pub(crate) fn flight_range(attack: &Attack) -> f32 {
    attack.ranges().1 * if attack.arcs() { ARC_RANGE_RATIO } else { RANGE_RATIO }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Impact {
    Hit(Hit),
    Wall,
    OutOfRange,
    /// It burst, with this radius. Its hits are reported by themselves.
    Blast(f32),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Projectile {
    pub at: Vec3,
    /// Of length 1.
    pub direction: Vec3,
    pub is_paused: bool,
    speed: f32,
    range_left: f32,
    shooter: Shooter,
    attack: u8,
    config: Arc<Config>,
    damage_scale: f32,
    /// The metres ahead in which it has found no wall.
    clear_for: f32,
    /// The ground that it has been committed to. It hits those who are there, and no others.
    mark: Option<Arc<Zone>>,
}

impl Projectile {
    pub(crate) fn new(at: Vec3, direction: Vec3, shooter: Shooter, attack: u8, config: Arc<Config>) -> Self {
        let mut shot = Self {
            at,
            direction,
            is_paused: false,
            speed: 0.0,
            range_left: 0.0,
            shooter,
            attack,
            config,
            damage_scale: 1.0,
            clear_for: 0.0,
            mark: None,
        };
        let share = if shot.attack().arcs() { direction.length().min(1.0) } else { 1.0 };
        (shot.direction, shot.speed) =
            (direction.normalize_or(Vec3::NEG_Z), shot.attack().projectile_speed * share);
        let farthest =
            if shot.is_instant() { f32::MAX } else { shot.attack().projectile_speed * LONGEST_FLIGHT_TIME };
        shot.range_left = shot.range().min(farthest);
        shot
    }

    pub(super) fn with(self, damage_scale: f32, mark: Option<Arc<Zone>>) -> Self {
        Self { damage_scale, mark, ..self }
    }

    fn attack(&self) -> &Attack {
        self.config.combat.attack(self.attack)
    }

    pub fn is_instant(&self) -> bool {
        self.attack().kind != AttackType::Projectile
    }

    pub fn range(&self) -> f32 {
        flight_range(self.attack())
    }

    pub fn velocity(&self) -> Vec3 {
        self.direction * self.speed
    }

    /// Whether its direction changes on the way.
    pub fn turns(&self) -> bool {
        self.attack().arcs() || self.attack().homing > 0.0
    }

    /// Its mark is shown until it gets there.
    #[inline]
    pub(crate) fn telegraph(&self) -> Option<Telegraph> {
        let (zone, attack) = (self.mark.as_ref()?, self.attack());
        let (attacker, look) = (self.shooter.id, attack.telegraph_look);
        attack.shows_telegraph.then(|| Telegraph { attacker, zone: zone.clone(), fill: 1.0, look })
    }

    pub fn blast_radius(&self) -> f32 {
        self.attack().blast_radius
    }

    /// Where a grenade will come down, how wide it will burst, and when.
    pub(crate) fn landing(&self, rays: &mut dyn Rays) -> Option<(Vec3, f32, f32)> {
        let attack = Some(self.attack()).filter(|attack| attack.arcs() && attack.blast_radius > 0.0)?;
        let point = |time: f32| {
            self.at
                + (self.direction * self.speed - attack.view.up() * attack.projectile_gravity * time * 0.5)
                    * time
        };
        (1..=FORECAST_STEPS).map(|step| step as f32 * FORECAST_TIME).find_map(|time| {
            let at =
                rays.obstacle(point(time - FORECAST_TIME), point(time), self.config.senses.sight_mask)?;
            Some((at, attack.blast_radius, time))
        })
    }

    /// The middle of its blast, which must be clear of whatever it has met.
    fn blast_centre(&self) -> Vec3 {
        self.at - self.direction * BLAST_CLEARANCE
    }

    /// The hits of its blast, once it has burst.
    pub(crate) fn blast_hits(&self, actors: &ActorRegistry, rays: &mut dyn Rays) -> Vec<Hit> {
        let extent = |mark: &Arc<Zone>| Some(mark.patches.first()?.extent() + mark.headroom + MARK_MARGIN);
        let radius = self.mark.as_ref().and_then(extent).unwrap_or(self.blast_radius());
        let caught = self.shooter.caught_in(self.blast_centre(), radius, &self.config, actors);
        caught.into_iter().filter_map(|id| self.blast_hit(id, actors.living(id)?, rays)).collect()
    }

    /// Whether it could hurt a member of this horde, which is of this side.
    pub(crate) fn may_hurt(&self, horde: HordeId, faction: Option<TargetGroupId>) -> bool {
        self.config.combat.friendly_fire
            || HordeId::of(self.shooter.target).is_some_and(|(own, _)| own == horde)
            || self.config.senses.target_groups.iter().any(|group| Some(group.0) == faction)
    }

    /// `None` if a wall shields the victim. A shot's damage halves towards the edge, and a sweep's does not.
    fn blast_hit(&self, victim: ActorId, actor: &Actor, rays: &mut dyn Rays) -> Option<Hit> {
        let (centre, attack) = (self.blast_centre(), self.attack());
        let is_reached = match &self.mark {
            Some(mark) => mark.catches(actor),
            None => is_exposed(actor, centre, self.config.senses.sight_mask, rays),
        };
        is_reached.then(|| {
            let edge = (actor.distance_to(centre) / attack.blast_radius).min(1.0)
                * f32::from(attack.kind != AttackType::Melee && attack.blast_radius > 0.0);
            Hit::new(self.shooter.id, victim, attack, actor.chest() - centre)
                .scaled(self.damage_scale * (1.0 - 0.5 * edge))
        })
    }

    /// It ends where it is, in its next tick, and hits nobody.
    pub fn cancel(&mut self) {
        self.range_left = 0.0;
    }

    /// Moves it on by one tick, and looks for walls up to `foresight` ticks ahead. Returns what ended it, if anything
    /// did.
    pub(crate) fn advance(
        &mut self,
        (delta, foresight): (f32, f32),
        (actors, crowd): (&ActorRegistry, &Crowd),
        rays: &mut dyn Rays,
    ) -> Option<Impact> {
        let &Attack { kind, blast_radius, projectile_gravity, homing, shows_telegraph, .. } = self.attack();
        let mark = self.mark.as_ref().and_then(|mark| mark.patches.first()).map(|patch| patch.centre);
        if self.range_left <= 0.0 && (kind != AttackType::Melee || mark.is_none()) {
            return Some(Impact::OutOfRange);
        }
        if kind == AttackType::Melee || kind == AttackType::Instant && mark.is_some() {
            self.at = mark.map_or(self.at, |mark| mark + Vec3::Y * MARK_HEIGHT);
            return Some(Impact::Blast(blast_radius));
        }
        if homing > 0.0 && !shows_telegraph && !self.attack().arcs() {
            self.home_in(homing.to_radians() * delta, actors);
        }
        let fall = self.attack().view.up() * projectile_gravity * delta * 0.5;
        self.accelerate(-fall);
        let distance = if kind == AttackType::Instant { self.range_left } else { self.speed * delta };
        let (from, step) = (self.at, distance.min(self.range_left));
        let wall = self.wall_within(step, foresight, rays);
        let to = wall.unwrap_or(from + self.direction * step);
        let victim = mark
            .is_none()
            .then(|| self.shooter.first_victim(from, to, &self.config, actors, crowd))
            .flatten();
        self.at = victim.map_or(to, |(_, share)| from.lerp(to, share));
        self.range_left -= distance;
        self.accelerate(-fall);
        let has_ended = victim.is_some() || wall.is_some() || self.range_left <= 0.0;
        match (mark, victim) {
            (Some(mark), _) => self.arrive(mark, has_ended),
            _ if !has_ended => None,
            _ if blast_radius > 0.0 => Some(Impact::Blast(blast_radius)),
            (_, Some((victim, _))) => {
                let hit = Hit::new(self.shooter.id, victim, self.attack(), self.direction);
                Some(Impact::Hit(Hit { point: Some(self.at), ..hit.scaled(self.damage_scale) }))
            }
            _ => Some(if wall.is_some() { Impact::Wall } else { Impact::OutOfRange }),
        }
    }

    #[inline]
    fn wall_within(&mut self, step: f32, foresight: f32, rays: &mut dyn Rays) -> Option<Vec3> {
        if self.clear_for > step {
            self.clear_for -= step;
            return None;
        }
        // The fraction keeps those that were fired together from looking together.
        let extra = (foresight - 1.0) * (0.5 + (self.at.element_sum() * 97.0).fract().abs());
        let reach = if self.is_instant() || self.attack().arcs() { step } else { step * (1.0 + extra) };
        let wall = rays.obstacle(self.at, self.at + self.direction * reach, self.config.senses.sight_mask);
        self.clear_for = wall.map_or(reach, |wall| wall.distance(self.at)) - step;
        wall.filter(|_| self.clear_for <= 0.0 || reach == step)
    }

    /// It turns by at most so many radians.
    fn home_in(&mut self, most: f32, actors: &ActorRegistry) -> Option<()> {
        let wanted = (actors.living(self.shooter.target)?.chest() - self.at).try_normalize()?;
        let turned = self.direction.rotate_towards(wanted, most).normalize_or(self.direction);
        self.clear_for -= std::mem::replace(&mut self.direction, turned).distance(turned) * TURN_DOUBT;
        Some(())
    }

    /// It bursts as it passes its mark, unless something has stopped it far from there.
    fn arrive(&mut self, mark: Vec3, has_ended: bool) -> Option<Impact> {
        let has_passed = self.attack().flight_view().across(mark - self.at).dot(self.direction) < 0.0;
        if has_passed || has_ended && flat_distance(mark, self.at) < MARK_MARGIN {
            self.at = mark + Vec3::Y * MARK_HEIGHT;
            return Some(Impact::Blast(self.blast_radius()));
        }
        has_ended.then_some(Impact::Wall)
    }

    fn accelerate(&mut self, change: Vec3) {
        if self.attack().arcs() {
            let velocity = self.direction * self.speed + change;
            (self.direction, self.speed) = (velocity.normalize_or(Vec3::NEG_Y), velocity.length());
        }
    }

    pub fn target(&self) -> ActorId {
        self.shooter.target
    }
}

/// A projectile in flight. Every name here is part of the saved format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedShot {
    pub at: Vec3,
    direction: Vec3,
    speed: f32,
    range_left: f32,
    pub shooter: Option<String>,
    target: Option<String>,
    hunts_groups: bool,
    /// Its place in the config.
    pub attack: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    damage_scale: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mark: Option<Arc<Zone>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_in_side_view: bool,
}

impl Projectile {
    pub fn save(&self, name_of: &dyn Fn(ActorId) -> Option<String>) -> SavedShot {
        SavedShot {
            at: self.at,
            direction: self.direction,
            speed: self.speed,
            range_left: self.range_left,
            shooter: name_of(self.shooter.id),
            target: name_of(self.shooter.target),
            hunts_groups: self.shooter.hunts_groups,
            attack: self.attack,
            damage_scale: Some(self.damage_scale).filter(|scale| *scale != 1.0),
            mark: self.mark.clone(),
            is_in_side_view: self.attack().view == View::Side,
        }
    }

    pub fn load(saved: &SavedShot, config: Arc<Config>, find: &dyn Fn(&str) -> Option<ActorId>) -> Self {
        let &SavedShot { at, direction, speed, range_left, hunts_groups, attack, .. } = saved;
        let [id, target] =
            [&saved.shooter, &saved.target].map(|name| name.as_deref().and_then(find).unwrap_or(NOBODY));
        let direction =
            if direction.is_normalized() { direction } else { direction.normalize_or(Vec3::NEG_Z) };
        let shot = Self::new(at, direction, Shooter { id, target, hunts_groups }, attack, config);
        Self { direction, speed: speed.max(1e-3), range_left, ..shot }
            .with(saved.damage_scale.unwrap_or(1.0).max(0.0), saved.mark.clone())
    }

    pub fn is_over(&self) -> bool {
        self.range_left <= 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::Impact;
    use crate::base::math::Bounds;
    use crate::headless::Happening;
    use crate::rules::attack::{Aim, Shots};
    use crate::sim::SimEvent;
    use crate::testing::*;
    use glam::Vec3;

    /// When, where and how a shot along -Z from the origin ends.
    fn shoot(speed: f32, target: Vec3, walls: &[Bounds]) -> (f32, Vec3, Impact) {
        let (mut world, mut config) = (TestWorld::new(60.0, walls), sentry());
        (config.combat.basic, config.senses.chases_on_sight) = (bow(0.0, 12.0), false);
        config.combat.basic.projectile_speed = speed;
        let (player, shooter) = (world.add_player(target), world.add_agent(Vec3::ZERO, config));
        let aim = Aim { attack: 0, shots: Shots::ONE, from: Vec3::Y, direction: Vec3::NEG_Z, seed: 0 };
        for shot in world.agent(shooter).volley(player, aim).into_shots() {
            world.game.sim.launch(shot, &mut world.walls);
        }
        world.run(2.0);
        let end = |(time, event): &(f32, Happening)| match event {
            Happening::Sim(SimEvent::ProjectileEnded(_, at, impact)) => Some((*time, *at, impact.clone())),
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
