//! The stride of a member that flies. It is a [`Flier`] as any agent's is, with longer steps.

use super::context::Context;
use super::rows::{Member, Motion};
use super::spacing::{as_neighbour, separation};
use crate::base::body::{Body, Shape};
use crate::base::math::{at_height, forward_of};
use crate::locomotion::{Drive, Flier, Locomotion, Pathing};
use glam::Vec3;

/// A long step is tested at points that are a radius apart, and could cut a corner between two of them. So a member
/// keeps this share of its radius clear.
const MARGIN_SHARE: f32 = 0.12;

/// One who is far from its target, in a large horde, looks at its way up to this many times less often.
const MOST_REVIEW_SCALE: f32 = 8.0;

/// `None` if it has to wait for `pathing`.
pub(super) fn fly(
    motion: &mut Motion,
    member: &mut Member,
    context: &Context,
    pathing: Option<Pathing>,
) -> Option<()> {
    let (body, config) = (context.body(motion, member), context.config);
    let margin =
        body.shape.radius.max(body.shape.height * 0.5) * MARGIN_SHARE * f32::from(member.intent.takes_room);
    let (radius, height) = (body.shape.radius + margin, body.shape.height + margin * 2.0);
    let body = &Body { shape: Shape { radius, height, origin_height: margin, ..body.shape }, ..body };
    let push = separation(&as_neighbour(motion, context), config.motion.spacing, context.grid(motion))
        * config.motion.run_speed;
    let drive = Drive {
        wants_contact: &|| member.brain.wants_contact(&config.combat),
        push: Some(push),
        review_scale: (f32::from(motion.stride_ticks) * context.strides_per_decision as f32 / 2.0)
            .clamp(1.0, MOST_REVIEW_SCALE),
        ..context.drive(body, &member.intent, motion)
    };
    let flier: &mut Flier = member.flier.get_or_insert_default();
    let step = flier.step(&drive, pathing)?.step;
    (motion.velocity, motion.facing) = (at_height(step.velocity, flier.climb()), forward_of(step.yaw));
    member.spot = flier.spot(&Body { origin: step.feet + Vec3::Y * margin, ..*body });
    Some(())
}
