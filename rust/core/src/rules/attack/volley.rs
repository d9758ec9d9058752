//! The shots that an attack fires at one moment.

use super::projectile::Projectile;
use super::shot::{Shooter, spread};
use super::zone::Zone;
use crate::base::ids::ActorId;
use crate::base::random::Random;
use crate::config::{Attack, AttackType, Config};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const FULL_TURN: f32 = 360.0;

/// Some of an attack's shots, by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shots {
    pub first: u16,
    pub count: u16,
}

impl Shots {
    pub const ONE: Self = Self { first: 0, count: 1 };
}

/// All that another peer needs to show a volley. The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    /// Its place in the config.
    pub attack: u8,
    pub shots: Shots,
    pub from: Vec3,
    /// Of the middle of a fan. For an arc, its length is the share of the attack's speed.
    pub direction: Vec3,
    /// For the spread of several shots. That of a single one is in its direction already.
    pub seed: u32,
}

impl Aim {
    pub(crate) fn direction_of(&self, shot: u16, attack: &Attack) -> Vec3 {
        let (count, number) = (f32::from(attack.shots()), f32::from(shot));
        let turn = match attack.fan_angle {
            _ if count == 1.0 => return self.direction,
            FULL_TURN.. => FULL_TURN * number / count,
            angle => angle * (number / (count - 1.0) - 0.5),
        };
        let random = &mut Random::new(u64::from(self.seed) << 16 | u64::from(shot));
        spread(Quat::from_rotation_y(turn.to_radians()) * self.direction, attack, random)
    }
}

#[derive(Clone, Debug)]
pub struct Volley {
    pub aim: Aim,
    pub(crate) shooter: Shooter,
    pub(crate) config: Arc<Config>,
    pub(crate) damage_scale: f32,
    /// What it has been committed to.
    pub(crate) zone: Option<Arc<Zone>>,
}

impl Volley {
    /// For a host that only shows it.
    pub fn shown(aim: Aim, [id, target]: [ActorId; 2], config: Arc<Config>) -> Self {
        Self {
            aim,
            shooter: Shooter { id, target, hunts_groups: true },
            config,
            damage_scale: 1.0,
            zone: None,
        }
    }

    pub fn target(&self) -> ActorId {
        self.shooter.target
    }

    pub fn into_shots(self) -> impl Iterator<Item = Projectile> {
        let (Shots { first, count }, all) =
            (self.aim.shots, self.config.combat.attack(self.aim.attack).shots());
        (first..first.saturating_add(count).min(all)).map(move |shot| self.shot(shot))
    }

    fn shot(&self, number: u16) -> Projectile {
        let Self { aim, shooter, config, damage_scale, zone } = self;
        let attack = config.combat.attack(aim.attack);
        let mark =
            zone.as_ref().filter(|_| Self::marks_ground(attack)).map(|zone| Arc::new(zone.of_shot(number)));
        let direction = aim.direction_of(number, attack);
        Projectile::new(aim.from, direction, *shooter, aim.attack, config.clone()).with(*damage_scale, mark)
    }

    /// Whether a committed attack hits all in its zone at once. Other shots fly down their lanes.
    pub(crate) fn marks_ground(attack: &Attack) -> bool {
        attack.kind == AttackType::Melee || attack.blast_radius > 0.0 || attack.arcs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::{flat, yaw_of};
    use crate::testing::bow;

    fn yaws(shot_count: u32, fan_angle: f32) -> Vec<i32> {
        let attack = Attack { shot_count, fan_angle, ..bow(0.0, 9.0) };
        let aim = Aim { attack: 0, shots: Shots::ONE, from: Vec3::ZERO, direction: Vec3::NEG_Z, seed: 0 };
        let yaw = |shot| {
            (yaw_of(flat(aim.direction_of(shot, &attack))).to_degrees().round() as i32).rem_euclid(360)
        };
        (0..attack.shots()).map(yaw).collect()
    }

    #[test]
    fn a_fan_spans_its_angle_and_a_ring_has_no_shot_twice() {
        assert_eq!([yaws(3, 60.0), yaws(4, 360.0)], [vec![330, 0, 30], vec![0, 90, 180, 270]]);
        assert_eq!([yaws(0, 90.0), yaws(2, 0.0)], [vec![0], vec![0, 0]]);
    }
}
