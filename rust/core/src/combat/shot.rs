//! Where a shot is aimed, and whom it meets. Bodies count as upright cylinders or as boxes, so a
//! target needs no collider.

use super::arc;
use crate::config::{Attack, AttackType, Config};
use crate::ids::ActorId;
use crate::math::{at_height, flat};
use crate::perception::ActorRegistry;
use crate::random::Random;
use crate::spatial::Crowd;
use glam::{Vec2, Vec3};
use std::cell::{Cell, RefCell};

/// In metres.
const SHOT_RADIUS: f32 = 0.05;
/// The crowd is asked about one stretch of this many metres at a time.
const STRETCH: f32 = 3.0;
/// A shot is aimed at most this many seconds ahead of its target.
const LONGEST_LEAD_TIME: f32 = 3.0;
/// How many times the meeting point of a projectile and its target is refined.
const LEAD_REFINEMENTS: u32 = 6;
/// With friendly fire, a line of fire must pass an ally by this many metres.
const ALLY_CLEARANCE: f32 = 0.2;
/// A blast looks this many metres further for the origins of bodies that it touches.
const BODY_REACH: f32 = 3.0;
/// A longer shot has longer stretches, and no more of them.
const MOST_STRETCHES: f32 = 256.0;

/// Where an arc is aimed, for a target with these feet.
pub(crate) fn lob_point(feet: Vec3, shape: &crate::body::Shape, attack: &Attack) -> Vec3 {
    feet + Vec3::Y * shape.height * if attack.blast_radius > 0.0 { 0.1 } else { 0.5 }
}

/// The unit direction of a shot at a point that moves with `velocity`. For an arc it is shorter: its length is the
/// share of the attack's speed to throw at.
pub fn aim(from: Vec3, point: Vec3, velocity: Vec2, attack: &Attack, random: &mut Random) -> Vec3 {
    if attack.arcs() {
        let flight = arc::throws(from, point, attack).next().map_or(0.0, |throw| throw.time);
        let point = point + at_height(velocity * flight.min(LONGEST_LEAD_TIME) * attack.lead, 0.0);
        let throw = arc::throws(from, point, attack).next();
        return stray(
            throw.map_or_else(|| arc::longest_throw(from, point, attack), |it| it.velocity),
            attack,
            random,
        );
    }
    let mut meeting = point;
    if attack.kind == AttackType::Projectile {
        for _ in 0..LEAD_REFINEMENTS {
            let time = (from.distance(meeting) / attack.projectile_speed.max(0.01)).min(LONGEST_LEAD_TIME);
            meeting = point + at_height(velocity * time * attack.lead, 0.0);
        }
    }
    spread((meeting - from).normalize_or(Vec3::NEG_Z), attack, random)
}

/// What [`aim`] answers for a throw at this velocity.
pub(crate) fn stray(velocity: Vec3, attack: &Attack, random: &mut Random) -> Vec3 {
    spread(velocity.normalize_or(Vec3::Y), attack, random) * velocity.length() / attack.projectile_speed
}

fn spread(direction: Vec3, attack: &Attack, random: &mut Random) -> Vec3 {
    if attack.spread == 0.0 {
        return direction;
    }
    let (error, (right, up)) =
        (random.in_ring(0.0, attack.spread.to_radians() * 0.5), direction.any_orthonormal_pair());
    let (sin, cos) = error.length().sin_cos();
    direction * cos + (right * error.x + up * error.y).normalize_or_zero() * sin
}

#[derive(Clone, Copy, Debug)]
pub struct Shooter {
    pub id: ActorId,
    pub target: ActorId,
    /// False if it hunts only the one that it was given.
    pub hunts_pools: bool,
}

impl Shooter {
    /// The first whom a shot hurts between two points, and the share of the way that it gets.
    pub fn first_victim(
        &self,
        from: Vec3,
        to: Vec3,
        config: &Config,
        actors: &ActorRegistry,
        crowd: &Crowd,
    ) -> Option<(ActorId, f32)> {
        let first = Cell::new(None::<(ActorId, f32)>);
        let meet = |id: ActorId, share: Option<f32>| {
            let is_sooner = |share: &f32| id != self.id && first.get().is_none_or(|first| *share < first.1);
            first.set(share.filter(is_sooner).map(|share| (id, share)).or(first.get()));
        };
        let (senses, friendly_fire) = (&config.senses, config.combat.friendly_fire);
        let meet_actor = |id: ActorId| {
            let may_hurt = friendly_fire || id == self.target;
            let actor = actors
                .living(id)
                .filter(|actor| id != self.id && (may_hurt || !actor.sides_with(senses.faction)))?;
            let share = match &actor.footprint {
                Some(footprint) => footprint.entry(from - actor.origin, to - actor.origin),
                None => entry(from, to, actor.feet(), actor.shape.radius, actor.shape.height),
            };
            meet(id, share);
            share
        };
        meet_actor(self.target);
        let foes = senses.pools.iter().map(|group| group.0).filter(|_| self.hunts_pools);
        for group in foes.chain(senses.faction.filter(|_| friendly_fire)) {
            actors.sweep(group, from, to, meet_actor);
        }
        if friendly_fire {
            for_each_in_line(from, to, 0.0, crowd, |id, share| meet(id, Some(share)));
        }
        first.get()
    }

    /// Everyone whom a blast may hurt and whose body it touches, walls aside.
    pub(crate) fn caught_in(
        &self,
        centre: Vec3,
        radius: f32,
        config: &Config,
        actors: &ActorRegistry,
    ) -> Vec<ActorId> {
        let (senses, friendly_fire) = (&config.senses, config.combat.friendly_fire);
        let caught = RefCell::new(vec![self.target]);
        let foes = senses.pools.iter().map(|group| group.0).filter(|_| self.hunts_pools);
        for group in foes.chain(senses.faction.filter(|_| friendly_fire)) {
            actors.nearest(group, centre, radius + BODY_REACH, |id, _, _| {
                caught.borrow_mut().push(id);
                false
            });
        }
        let mut caught = caught.into_inner();
        caught.sort_unstable();
        caught.dedup();
        caught.retain(|id| {
            let actor =
                actors.living(*id).filter(|actor| *id != self.id && actor.distance_to(centre) <= radius);
            actor
                .is_some_and(|actor| friendly_fire || *id == self.target || !actor.sides_with(senses.faction))
        });
        caught
    }

    /// Whether an agent that `is_foe` does not accept stands in the line of fire.
    pub(crate) fn is_blocked(
        &self,
        from: Vec3,
        to: Vec3,
        crowd: &Crowd,
        is_foe: impl Fn(ActorId) -> bool,
    ) -> bool {
        let mut blocked = false;
        for_each_in_line(from, to, ALLY_CLEARANCE, crowd, |id, _| {
            blocked |= id != self.id && id != self.target && !is_foe(id)
        });
        blocked
    }
}

fn for_each_in_line(from: Vec3, to: Vec3, margin: f32, crowd: &Crowd, mut visit: impl FnMut(ActorId, f32)) {
    let stretches = (flat(to - from).length() / STRETCH).ceil().clamp(1.0, MOST_STRETCHES);
    let reach = flat(to - from).length() / stretches * 0.5 + margin + SHOT_RADIUS;
    for index in 0..stretches as u32 {
        crowd.for_each_near(flat(from.lerp(to, (index as f32 + 0.5) / stretches)), reach, |member, _| {
            let feet = at_height(member.at, member.feet_height);
            if let Some(share) = entry(from, to, feet, member.radius + margin, member.height) {
                visit(member.id, share);
            }
        });
    }
}

fn entry(from: Vec3, to: Vec3, feet: Vec3, radius: f32, height: f32) -> Option<f32> {
    cylinder_entry(from, to, feet, radius + SHOT_RADIUS, height)
}

/// The share of the way at which a line enters an upright cylinder.
pub(crate) fn cylinder_entry(from: Vec3, to: Vec3, feet: Vec3, radius: f32, height: f32) -> Option<f32> {
    let (start, along) = (from - feet, to - from);
    let run = flat(along).length_squared().max(1e-12);
    let nearest = -flat(start).dot(flat(along)) / run;
    let depth = radius.powi(2) - (flat(start) + flat(along) * nearest).length_squared();
    let half = (depth >= 0.0).then(|| (depth / run).sqrt())?;
    let rise = if along.y == 0.0 { 1e-9 } else { along.y };
    let (bottom, top) = (-start.y / rise, (height - start.y) / rise);
    let (enters, leaves) =
        ((nearest - half).max(bottom.min(top)).max(0.0), (nearest + half).min(bottom.max(top)).min(1.0));
    (enters <= leaves).then_some(enters)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_within, bow, point};
    use proptest::prelude::*;

    #[test]
    fn spread_fills_its_cone_and_no_more() {
        let (attack, mut random) = (Attack { spread: 20.0, ..Attack::default() }, Random::new(1));
        let error = |_| {
            aim(Vec3::ZERO, point(0.0, -10.0), Vec2::ZERO, &attack, &mut random).angle_between(Vec3::NEG_Z)
        };
        assert_within((0..300).map(error).fold(0.0, f32::max).to_degrees(), 9.8..=10.01);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn a_projectile_meets_a_target_that_keeps_its_course(
            x in -5.0_f32..5.0,
            z in -5.0_f32..5.0,
            distance in 3.0_f32..20.0,
        ) {
            let (start, attack) = (point(0.0, -distance), bow(0.0, 30.0));
            let direction = aim(Vec3::ZERO, start, Vec2::new(x, z), &attack, &mut Random::new(1));
            let closing = direction * attack.projectile_speed - point(x, z);
            prop_assert!(start.reject_from(closing).length() < 0.05);
        }
    }
}
