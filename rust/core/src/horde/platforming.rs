//! The stride of a member in a side view. It is a [`Platformer`] as any agent's is, with longer steps on a floor.

use super::context::Context;
use super::events::Request;
use super::grid::Neighbour;
use super::rows::{Cue, HAS_NO_GOAL, HOLDS_GROUND, Member, Motion};
use super::spacing::{LONGEST_RUN, as_neighbour};
use crate::base::body::Body;
use crate::base::math::{at_height, forward_of};
use crate::locomotion::{Go, Leader, Locomotion, Platformer};
use crate::world::nav::NavWorld;
use glam::Vec3;

/// `None` if it has to wait for `nav`. Else it may have something to ask.
pub(super) fn run_on_ledges(
    motion: &mut Motion,
    member: &mut Member,
    context: &Context,
    nav: Option<&mut NavWorld>,
) -> Option<Option<Request>> {
    // The ledges are those of the usual size, so a larger one stands with its middle higher up.
    let body = context.body(motion, member);
    let excess = Vec3::Z * (body.shape.half_size.y - context.body.shape.half_size.y);
    let body = &Body { origin: body.origin + excess, ..body };
    let platformer: &mut Platformer = member.platformer.get_or_insert_default();
    if platformer.needs_short_steps() && nav.is_none() {
        motion.set_stride(1);
    }
    let (me, grid, time) = (as_neighbour(motion, context), context.grid(motion), context.stride_time(motion));
    let leaders = |_, visit: &mut dyn FnMut(Leader)| {
        for layer in grid.heeded {
            layer.for_each_run(me.at, |run| {
                for other in
                    run.iter().take(LONGEST_RUN).filter(|other| other.key != me.key && other.radius > 0)
                {
                    let holds_ground = other.remaining == HOLDS_GROUND || other.remaining == Neighbour::AGENT;
                    if holds_ground
                        || other.course.has_goal_of(me.course)
                            && (other.remaining, other.key) < (me.remaining, me.key)
                    {
                        let offset = other.at + other.velocity * grid.age - me.at;
                        visit(Leader {
                            offset,
                            radius: other.radius(),
                            speed: other.velocity.length(),
                            holds_ground,
                        });
                    }
                }
            });
        }
    };
    let drive = context.drive(body, &member.intent, motion);
    let step = platformer.step_among(&drive, nav, &leaders)?;
    (motion.velocity, motion.facing) = (at_height(step.velocity, 0.0), forward_of(step.yaw));
    // What a lift adds does not show as walking.
    (motion.feet, member.spot.at) = (step.feet - excess - motion.velocity * time, step.feet - excess);
    motion.cue = platformer.starting_jump().map_or(motion.cue, |time| Cue::Jump(Cue::jump_steps(time)));
    motion.remaining = match member.intent.go {
        Go::To(_) => platformer.remaining(),
        _ if member.intent.holds_ground => HOLDS_GROUND,
        _ => HAS_NO_GOAL,
    };
    if member.length_ahead < f32::INFINITY && member.intent.goal().is_some() {
        member.distance_left = platformer.remaining() + member.length_ahead;
    }
    member.door = platformer.door().copied().map(Box::new);
    Some(
        platformer.door().filter(|door| door.asks_to_open(&context.config.motion)).map(|_| Request::OpenDoor),
    )
}
