//! The stride of an enemy that flies. It is a [`Flier`] as any agent's is, with longer steps.

use super::context::Flock;
use super::enemy::{HOLDS_GROUND, Mind, Motion, Wings};
use super::roaming::Wish;
use crate::behavior::StateId;
use crate::body::Body;
use crate::ids::ActorId;
use crate::locomotion::{Flight, Gait, Go, Goal, Intent, Sky};
use crate::math::{flat, forward_of, yaw_of};
use crate::nav::mesh::{NONE, NavPoint};
use crate::perception::Rays;
use glam::Vec3;

/// It stops this many metres from its target's middle, beside its own radius.
const CONTACT_DISTANCE: f32 = 0.45;

pub(super) fn intend(motion: &Motion, mind: &mut Mind, wish: &Wish, push: Vec3, flock: Flock) {
    let (way, speed) = wish.velocity.normalize_and_length();
    let face_at_rest = wish.face.map(|face| motion.feet + crate::math::at_height(face, 0.0));
    let go = match mind.target {
        _ if mind.state == StateId::Stagger || wish.remaining < HOLDS_GROUND => Go::Along(way),
        Some(target) if wish.remaining != HOLDS_GROUND => {
            Go::To(Goal::chase(target, mind.goal, true, flock.shape.radius + CONTACT_DISTANCE))
        }
        _ if speed > 0.0 => Go::To(Goal::place(mind.goal)),
        _ => Go::Nowhere,
    };
    let intent = Intent {
        go,
        speed: if speed > 0.0 { speed } else { flock.config.motion.run_speed },
        gait: if mind.state == StateId::Stagger { Gait::Shoved } else { Gait::Forwards },
        face_at_rest,
        takes_room: mind.state != StateId::Dead,
        ..Intent::REST
    };
    let wings = mind.wings.get_or_insert_with(|| Box::new(Wings { flier: Default::default(), intent, push }));
    (wings.intent, wings.push) = (intent, push);
}

/// `None` if it has to wait for the sky.
pub(super) fn fly(
    motion: &mut Motion,
    mind: &mut Mind,
    flock: Flock,
    sky: Option<(&mut Sky, &mut dyn Rays)>,
) -> Option<()> {
    let (Flock { config, shape, mask, volume, .. }, delta) =
        (flock, f32::from(motion.stride_ticks) * flock.delta);
    let Wings { flier, intent, push } = &mut **mind.wings.as_mut()?;
    let body = &Body { shape, yaw: yaw_of(motion.facing), ..Body::gliding(ActorId(0), motion.feet) };
    let has_melee = mind.target.is_some() && config.combat.melee_range() > 0.0;
    let dives = has_melee.then_some(mind.swing.is_some() || mind.cooldown <= 0.0);
    let step = flier.step(
        &Flight { body, intent, motion: &config.motion, mask, volume, dives, push: *push, delta },
        sky,
    )?;
    (motion.velocity, motion.facing) = (flier.velocity(), forward_of(step.yaw));
    mind.spot = NavPoint { triangle: NONE, at: flier.cruising_point(step.feet, shape.height) };
    // Its states go by flat distances, so one that cannot get there is told that it has.
    if matches!(intent.go, Go::To(goal) if goal.target().is_none() && flier.trip().has_ended_at(goal.at)) {
        mind.goal = crate::math::at_height(flat(step.feet), mind.goal.y);
    }
    Some(())
}
