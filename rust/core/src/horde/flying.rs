//! The stride of a member that flies. It is a [`Flier`] as any agent's is, with longer steps.

use super::context::Context;
use super::rows::{Member, Motion};
use super::spacing::{as_neighbour, separation};
use crate::base::math::{at_height, forward_of};
use crate::locomotion::{Drive, Flier, Locomotion, Pathing, Surroundings};

/// `None` if it has to wait for `pathing`.
pub(super) fn fly(
    motion: &mut Motion,
    member: &mut Member,
    context: &Context,
    pathing: Option<Pathing>,
) -> Option<()> {
    let (body, config) = (&context.body(motion, member), context.config);
    let push = separation(&as_neighbour(motion, context), config.motion.spacing, context.grid)
        * config.motion.run_speed;
    let drive = Drive {
        body,
        intent: &member.intent,
        motion: &config.motion,
        access: context.access,
        collision_mask: context.collision_mask,
        arrival_distance: 0.0,
        volume: context.fly_volume,
        wants_contact: &|| member.brain.wants_contact(&config.combat),
        push: Some(push),
        around: Surroundings {
            delta: context.stride_time(motion),
            feel_interval: f32::MAX,
            nav: &context.map.open_air,
            crowd: context.world.crowd,
            server: None,
        },
    };
    let flier: &mut Flier = member.flier.get_or_insert_default();
    let step = flier.step(&drive, pathing)?.step;
    (motion.velocity, motion.facing) = (at_height(step.velocity, flier.climb()), forward_of(step.yaw));
    member.spot = flier.spot(&crate::base::body::Body { origin: step.feet, ..*body });
    Some(())
}
