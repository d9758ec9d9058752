//! Where a shot is aimed, by what is known of its target.

use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::base::math::{at_height, forward_of};
use crate::brain::blackboard::Blackboard;
use crate::config::{AttackType, Config, View};
use crate::rules::attack::{Aim, Shots, aim, clear_throw, limit_aim, lob_point, spread};
use crate::world::actors::Actor;
use crate::world::rays::Rays;
use glam::{Vec2, Vec3};

/// A fan starts no lower than this share of the shooter's height.
const LOWEST_SHARE: f32 = 0.25;
/// A shot that stays level flies this many metres up, where it meets even a small body.
const LEVEL_HEIGHT: f32 = 0.15;

pub(crate) struct Aimer<'a> {
    pub body: &'a Body,
    pub config: &'a Config,
    /// Its place in the config.
    pub attack: u8,
    pub muzzle: Option<Vec3>,
}

impl Aimer<'_> {
    /// With no target, it aims straight ahead. A sweep is a shot that bursts where it starts.
    pub fn aim(
        &self,
        target: Option<(ActorId, &Actor)>,
        shots: Shots,
        blackboard: &mut Blackboard,
        rays: &mut dyn Rays,
    ) -> Aim {
        let (body, weapon) = (self.body, self.config.combat.attack(self.attack));
        let (from, direction) = match target.filter(|_| weapon.kind != AttackType::Melee) {
            Some(target) => self.line_to(target, blackboard, rays),
            None => (body.shape.point(body.origin, 0.5), at_height(forward_of(body.yaw), 0.0)),
        };
        let ahead = at_height(forward_of(body.yaw), 0.0);
        let direction =
            if weapon.is_gunshot() { limit_aim(direction, ahead, self.config) } else { direction };
        let (direction, seed) = match weapon.shots() {
            _ if weapon.kind == AttackType::Melee => (direction, 0),
            1 => (spread(direction, weapon, &mut blackboard.random), 0),
            _ => (direction, blackboard.random.seed() as u32),
        };
        Aim { attack: self.attack, shots, from, direction, seed }
    }

    fn line_to(
        &self,
        (id, actor): (ActorId, &Actor),
        blackboard: &Blackboard,
        rays: &mut dyn Rays,
    ) -> (Vec3, Vec3) {
        let Self { body, config, attack, muzzle } = *self;
        let (weapon, eyes, mask) = (config.combat.attack(attack), body.eyes(), config.senses.sight_mask);
        let known = blackboard.sight.target().copied();
        let hidden = known.filter(|known| known.id == id && !known.sensed && known.visible_part.is_none());
        let (feet, velocity) =
            hidden.map_or((actor.feet(), actor.velocity), |it| (it.memory.last_seen, Vec2::ZERO));
        // A telegraph starts out under the target.
        let velocity = velocity * f32::from(!weapon.shows_telegraph);
        // One who jumps comes down again.
        let velocity =
            if weapon.view == View::Side && !actor.flies { velocity.with_y(0.0) } else { velocity };
        let point = match hidden {
            _ if weapon.arcs() => lob_point(feet, &actor.shape, weapon),
            Some(_) => feet + Vec3::Y * actor.shape.height.max(body.shape.height) * 0.85,
            None => actor.chest() + known.and_then(|known| known.visible_part).unwrap_or_default(),
        };
        // From a giant's eyes, a ring would pass over those who are near and hit the floor before those who are far.
        let flies_level = (weapon.fan_angle > 0.0 || weapon.shows_telegraph) && !weapon.arcs();
        let level = eyes.with_y(point.y.min(eyes.y).max(body.shape.point(body.origin, LOWEST_SHARE).y));
        let start = muzzle.or(Some(level).filter(|level| flies_level && rays.is_clear(*level, point, mask)));
        // A long barrel must not shoot from the far side of a wall.
        let from = start.filter(|start| rays.obstacle(eyes, *start, mask).is_none()).unwrap_or(eyes);

        let [from, point] =
            [from, point].map(|end| if weapon.stays_level() { end.with_y(LEVEL_HEIGHT) } else { end });
        let mut throw_at = |to| clear_throw(from, to, weapon, mask, rays);
        let throw = weapon.arcs().then(|| throw_at(point)).flatten().map(|throw| {
            throw_at(point + at_height(velocity * throw.time * weapon.lead, 0.0)).unwrap_or(throw)
        });
        (
            from,
            throw.map_or_else(
                || aim(from, point, velocity, weapon),
                |it| it.velocity / weapon.projectile_speed,
            ),
        )
    }
}
