//! Where a shot is aimed, and whom it meets. Bodies count as upright cylinders or as boxes, so a
//! target needs no collider.

use super::arc;
use crate::base::ids::ActorId;
use crate::base::math::{at_height, cylinder_entry, flat};
use crate::base::random::Random;
use crate::config::{Attack, AttackType, Config, View};
use crate::world::actors::{Actor, ActorRegistry, MemberList};
use crate::world::spatial::Crowd;
use glam::{Vec2, Vec3};
use std::cell::{Cell, RefCell};

/// In metres.
pub(crate) const SHOT_RADIUS: f32 = 0.05;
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
pub(crate) fn lob_point(feet: Vec3, shape: &crate::base::body::Shape, attack: &Attack) -> Vec3 {
    feet + Vec3::Y * shape.height * if attack.blast_radius > 0.0 { 0.1 } else { 0.5 }
}

/// The unit direction of a shot at a point that moves with `velocity`. For an arc it is shorter: its length is the
/// share of the attack's speed to throw at. [`spread`] comes after.
pub(crate) fn aim(from: Vec3, point: Vec3, velocity: Vec2, attack: &Attack) -> Vec3 {
    if attack.arcs() {
        let flight = arc::throws(from, point, attack).next().map_or(0.0, |throw| throw.time);
        let point = point + at_height(velocity * flight.min(LONGEST_LEAD_TIME) * attack.lead, 0.0);
        let throw = arc::throws(from, point, attack).next();
        return throw.map_or_else(|| arc::longest_throw(from, point, attack), |it| it.velocity)
            / attack.projectile_speed;
    }
    let mut meeting = point;
    if attack.kind == AttackType::Projectile {
        for _ in 0..LEAD_REFINEMENTS {
            let time = (from.distance(meeting) / attack.projectile_speed.max(0.01)).min(LONGEST_LEAD_TIME);
            meeting = point + at_height(velocity * time * attack.lead, 0.0);
        }
    }
    (meeting - from).normalize_or(Vec3::NEG_Z)
}

/// Whether a straight shot from here can point at any part of a target.
#[inline]
pub(crate) fn is_within_aim(from: Vec3, actor: &Actor, config: &Config) -> bool {
    config.combat.aim_limit >= 90.0 || {
        let (view, offset) = (config.view(), actor.shape.point(actor.origin, 0.5) - from);
        let half_height = if view == View::Side { actor.shape.half_size.y } else { actor.shape.height * 0.5 };
        let run = view.across(offset).length();
        view == View::TopDown
            || offset.dot(view.up()).abs() - half_height <= run * config.combat.aim_limit.to_radians().tan()
    }
}

/// The nearest direction that a straight shot may have.
pub(crate) fn limit_aim(direction: Vec3, ahead: Vec3, config: &Config) -> Vec3 {
    let (view, (sin, cos)) = (config.view(), config.combat.aim_limit.to_radians().sin_cos());
    let rise = direction.dot(view.up());
    if rise.abs() <= sin {
        return direction;
    }
    view.across(direction).normalize_or(ahead) * cos + view.up() * sin.copysign(rise)
}

/// It keeps the length of the aim.
pub(crate) fn spread(aim: Vec3, attack: &Attack, random: &mut Random) -> Vec3 {
    if attack.spread == 0.0 {
        return aim;
    }
    if attack.stays_level() {
        return glam::Quat::from_rotation_y(random.in_ring(0.0, attack.spread.to_radians() * 0.5).x) * aim;
    }
    let direction = aim.normalize_or(Vec3::Y);
    let (error, (right, up)) =
        (random.in_ring(0.0, attack.spread.to_radians() * 0.5), direction.any_orthonormal_pair());
    let (sin, cos) = error.length().sin_cos();
    (direction * cos + (right * error.x + up * error.y).normalize_or_zero() * sin) * aim.length()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shooter {
    pub id: ActorId,
    pub target: ActorId,
    /// False if it hunts only the one that it was given.
    pub hunts_groups: bool,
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
        let foes = senses.target_groups.iter().map(|group| group.0).filter(|_| self.hunts_groups);
        for group in foes.chain(senses.faction.filter(|_| friendly_fire)) {
            actors.sweep(group, from, to, meet_actor);
        }
        if friendly_fire {
            for_each_in_line(from, to, 0.0, crowd, actors.member_lists(), |id, share| {
                meet(id, Some(share));
                id != self.id
            });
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
        let is_touched = |id: ActorId| {
            let actor =
                actors.living(id).filter(|actor| id != self.id && actor.distance_to(centre) <= radius);
            actor.is_some_and(|actor| friendly_fire || id == self.target || !actor.sides_with(senses.faction))
        };
        let caught = RefCell::new(Vec::from_iter(Some(self.target).filter(|id| is_touched(*id))));
        let foes = senses.target_groups.iter().map(|group| group.0).filter(|_| self.hunts_groups);
        for group in foes.chain(senses.faction.filter(|_| friendly_fire)) {
            actors.nearest(group, centre, radius + BODY_REACH, |id, _, _| {
                caught.borrow_mut().extend(Some(id).filter(|id| is_touched(*id)));
                false
            });
        }
        let mut caught = caught.into_inner();
        caught.sort_unstable();
        caught.dedup();
        caught
    }

    /// Whether anyone that `is_foe` does not accept stands in the line of fire.
    pub(crate) fn is_blocked(
        &self,
        from: Vec3,
        to: Vec3,
        crowd: &Crowd,
        hordes: &[MemberList],
        is_foe: impl Fn(ActorId) -> bool,
    ) -> bool {
        let mut blocked = hordes.iter().filter(|list| !list.is_known()).count() > 0;
        for_each_in_line(from, to, ALLY_CLEARANCE, crowd, hordes, |id, _| {
            blocked |= id != self.id && id != self.target && !is_foe(id);
            blocked
        });
        blocked
    }
}

/// `visit` returns whether those who are further along no longer matter.
fn for_each_in_line(
    from: Vec3,
    to: Vec3,
    margin: f32,
    crowd: &Crowd,
    hordes: &[MemberList],
    mut visit: impl FnMut(ActorId, f32) -> bool,
) {
    for list in hordes {
        list.sweep(from, to, |id, actor| {
            entry(from, to, actor.feet(), actor.shape.radius + margin, actor.shape.height)
                .filter(|share| visit(id, *share))
        });
    }
    let stretches = (flat(to - from).length() / STRETCH).ceil().clamp(1.0, MOST_STRETCHES);
    let reach = flat(to - from).length() / stretches * 0.5 + margin + SHOT_RADIUS;
    for index in 0..stretches as u32 {
        crowd.for_each_near(flat(from.lerp(to, (index as f32 + 0.5) / stretches)), reach, |occupant, _| {
            let feet = at_height(occupant.at, occupant.feet_height);
            if let Some(share) = entry(from, to, feet, occupant.radius + margin, occupant.height) {
                visit(occupant.id, share);
            }
        });
    }
}

fn entry(from: Vec3, to: Vec3, feet: Vec3, radius: f32, height: f32) -> Option<f32> {
    cylinder_entry(from, to, feet, radius + SHOT_RADIUS, height)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::body::Shape;
    use crate::testing::{assert_within, bow, point};
    use crate::world::actors::Actor;
    use proptest::prelude::*;

    #[test]
    fn spread_fills_its_cone_and_no_more() {
        let (attack, mut random) = (Attack { spread: 20.0, ..Attack::default() }, Random::new(1));
        let error = |_| spread(Vec3::NEG_Z, &attack, &mut random).angle_between(Vec3::NEG_Z);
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
            let direction = aim(Vec3::ZERO, start, Vec2::new(x, z), &attack);
            let closing = direction * attack.projectile_speed - point(x, z);
            prop_assert!(start.reject_from(closing).length() < 0.05);
        }
    }

    #[test]
    fn a_shot_enters_a_body_where_stepping_along_it_finds_the_body() {
        let (random, shape, mut actors) = (&mut Random::new(2), Shape::default(), ActorRegistry::default());
        actors.insert(ActorId(1), Actor::new(Vec3::ZERO, shape));
        let shooter = Shooter { id: ActorId(2), target: ActorId(1), hunts_groups: false };
        let mut hits = 0;
        for _ in 0..2000 {
            let [from, to] = [(); 2].map(|()| at_height(random.in_ring(0.0, 2.0), random.between(-1.0, 3.0)));
            let is_inside = |share: &f32| {
                let point = from.lerp(to, *share);
                point.with_y(0.0).length() <= shape.radius + 0.05 && (0.0..=shape.height).contains(&point.y)
            };
            let stepped = (0..=4000).map(|step| step as f32 / 4000.0).find(is_inside);
            let found = shooter.first_victim(from, to, &Config::hunter(), &actors, &Crowd::default());
            assert_eq!(found.is_some(), stepped.is_some(), "{from} {to}");
            assert!(found.zip(stepped).is_none_or(|(found, stepped)| (found.1 - stepped).abs() < 1e-3));
            hits += u32::from(found.is_some());
        }
        assert!(hits > 300, "{hits}");
    }
}
