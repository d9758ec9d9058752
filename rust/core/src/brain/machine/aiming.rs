//! Where a brain aims, by what it knows of its target.

use super::thinking::Brain;
use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::base::math::{at_height, forward_of};
use crate::config::{AttackType, Config};
use crate::rules::attack::{Projectile, Shooter, aim, clear_throw, lob_point, stray};
use crate::rules::damage::Hit;
use crate::rules::transitions::StateId;
use crate::world::actors::ActorRegistry;
use crate::world::rays::Rays;
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// One attack that a brain has released.
#[derive(Clone, Copy)]
pub struct Release<'a> {
    pub body: &'a Body,
    pub config: &'a Arc<Config>,
    /// Its place in the config.
    pub attack: u8,
    pub target: ActorId,
}

impl Brain {
    /// What a melee attack does to a target who stands `at`. `None` if the attacker has died since it swung.
    pub fn melee_hit(&self, Release { body, config, attack, target }: Release, at: Vec3) -> Option<Hit> {
        (self.state() != StateId::Dead)
            .then(|| Hit::new(body.id, target, config.combat.attack(attack), at - body.origin))
    }

    /// A shot from its `muzzle`, or else its eyes. A sweep is a shot that bursts where it starts.
    /// `None` if either of the two has died since it fired.
    pub fn aim(
        &mut self,
        release: Release,
        muzzle: Option<Vec3>,
        actors: &ActorRegistry,
        rays: &mut dyn Rays,
    ) -> Option<Projectile> {
        let Release { body, config, attack, target } = release;
        let actor = actors.living(target).filter(|_| self.state() != StateId::Dead)?;
        let (weapon, eyes, mask) = (config.combat.attack(attack), body.eyes(), config.senses.sight_mask);
        if weapon.kind == AttackType::Melee {
            return Some(self.shot(
                release,
                body.shape.point(body.origin, 0.5),
                at_height(forward_of(body.yaw), 0.0),
            ));
        }
        // A long barrel must not shoot from the far side of a wall.
        let from = muzzle.filter(|muzzle| rays.obstacle(eyes, *muzzle, mask).is_none()).unwrap_or(eyes);
        let known = self.sight().target().copied();
        let hidden =
            known.filter(|known| known.id == target && !known.sensed && known.visible_part.is_none());
        let (feet, velocity) =
            hidden.map_or((actor.feet(), actor.velocity), |it| (it.memory.last_seen, Vec2::ZERO));
        let point = match hidden {
            _ if weapon.arcs() => lob_point(feet, &actor.shape, weapon),
            Some(_) => feet + Vec3::Y * actor.shape.height.max(body.shape.height) * 0.85,
            None => actor.chest() + known.and_then(|known| known.visible_part).unwrap_or_default(),
        };
        let mut throw_at = |to| clear_throw(from, to, weapon, mask, rays);
        let throw = weapon.arcs().then(|| throw_at(point)).flatten().map(|throw| {
            throw_at(point + at_height(velocity * throw.time * weapon.lead, 0.0)).unwrap_or(throw)
        });
        let direction = match throw {
            Some(throw) => stray(throw.velocity, weapon, self.random()),
            None => aim(from, point, velocity, weapon, self.random()),
        };
        Some(self.shot(release, from, direction))
    }

    /// A shot that has been aimed already, by another peer for instance.
    pub fn shot(
        &self,
        Release { body, config, attack, target }: Release,
        from: Vec3,
        direction: Vec3,
    ) -> Projectile {
        let hunts_groups = self.sight().assigned_target().is_none() || config.combat.friendly_fire;
        Projectile::new(
            from,
            direction,
            Shooter { id: body.id, target, hunts_groups },
            attack,
            config.clone(),
        )
    }
}
