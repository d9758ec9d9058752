//! One enemy's turn: it senses, decides, and plans its next stride. This runs on any thread.

use super::context::Context;
use super::context::Flock;
use super::enemy::{HAS_NO_GOAL, Mind, Motion, Presence, Route};
use super::events::Request;
use super::fighting::fight;
use super::flying;
use super::grid::Neighbour;
use super::roaming::{Wish, react, reel, roam};
use super::routing::{adjust_berth, may_swerve};
use super::sensing::sense;
use super::spacing::keep_apart;
use crate::behavior::{StateId, Trigger};
use crate::config::CorpseRemoval;
use crate::math::{at_height, flat};
use crate::nav::mesh::{NONE, NavPoint};
use crate::tactics::Evasion;
use glam::{Vec2, Vec3};

/// Within each of these distances from its target, in metres, a stride lasts so many ticks.
const STRIDES: [(f32, u32); 3] = [(8.0, 1), (16.0, 2), (32.0, 4)];
const LONGEST_STRIDE: u32 = 8;
/// No stride is longer than this many seconds, however slow the ticks.
const LONGEST_STRIDE_TIME: f32 = 0.14;
/// In metres a second squared.
const ACCELERATION: f32 = 24.0;
/// A corpse sinks or fades for this many seconds.
const REMOVAL_TIME: f32 = 1.0;
/// From further than this many metres it walks onto the navmesh.
const SNAP_DISTANCE: f32 = 0.25;
/// It faces the way that it wants to go, unless it moves faster than this, in metres a second.
const FACING_SPEED: f32 = 1.0;

pub(super) fn as_neighbour(motion: &Motion, context: &Context) -> Neighbour {
    let takes_room = motion.presence == Presence::Living && context.config.motion.keeps_spacing;
    Neighbour {
        at: flat(motion.feet),
        velocity: flat(motion.velocity),
        feet_height: motion.feet.y,
        radius: context.shape.radius * f32::from(takes_room),
        remaining: motion.remaining,
        key: motion.id.0 ^ context.id.0.reverse_bits(),
    }
}

/// `turn` staggers the strides of many over the ticks.
pub(super) fn think(
    motion: &mut Motion,
    mind: &mut Mind,
    turn: u32,
    context: &Context,
    ask: &mut impl FnMut(Request),
) {
    cool(mind, f32::from(motion.stride_ticks) * context.delta);
    let state = mind.state;
    let wish = match state {
        _ if motion.presence == Presence::Lent => return set_stride(motion, LONGEST_STRIDE),
        StateId::Dead => {
            decay(motion, mind, context, ask);
            let falls = |_: &Flock| !mind.wings.as_ref().is_some_and(|wings| wings.flier.has_landed());
            motion.velocity = Vec3::ZERO;
            return context
                .flock
                .filter(falls)
                .into_iter()
                .for_each(|flock| fly(motion, mind, &Wish::REST, flock, context, ask));
        }
        _ if matches!(mind.route, Route::Jumping(_)) => return jump(motion, mind, context),
        _ if mind.spot.triangle == NONE && !find_footing(motion, mind, context) => return,
        StateId::Stagger => reel(motion, mind, context),
        _ => evade(decide(motion, mind, context, ask), motion, mind, context),
    };
    let usual =
        STRIDES.iter().find(|stride| wish.distance < stride.0).map_or(LONGEST_STRIDE, |stride| stride.1);
    let usual = usual.min(1 << ((LONGEST_STRIDE_TIME / context.delta) as u32).max(1).ilog2().min(8));
    set_stride(motion, usual - (context.tick.wrapping_add(turn) & (usual - 1)));
    match context.flock {
        Some(flock) => fly(motion, mind, &wish, flock, context, ask),
        None => walk(motion, mind, &wish, context, ask),
    }
}

fn fly(
    motion: &mut Motion,
    mind: &mut Mind,
    wish: &Wish,
    flock: Flock,
    context: &Context,
    ask: &mut impl FnMut(Request),
) {
    motion.remaining = wish.remaining;
    let push = super::spacing::separation(
        &as_neighbour(motion, context),
        context.config.motion.spacing,
        context.grid,
    );
    flying::intend(motion, mind, wish, push * context.config.motion.run_speed, flock);
    if flying::fly(motion, mind, flock, None).is_none() {
        motion.velocity = Vec3::ZERO;
        ask(Request::Fly);
    }
}

fn set_stride(motion: &mut Motion, ticks: u32) {
    (motion.stride_ticks, motion.ticks_left) = (ticks as u8, ticks as u8);
}

fn cool(mind: &mut Mind, elapsed: f32) {
    for timer in [
        &mut mind.route_in,
        &mut mind.sense_in,
        &mut mind.state_time,
        &mut mind.cooldown,
        &mut mind.stagger_cooldown,
    ] {
        *timer -= elapsed;
    }
    mind.own_cooldowns.iter_mut().for_each(|timer| *timer -= elapsed);
    mind.swing.iter_mut().for_each(|swing| swing.1 -= elapsed);
}

fn decide(motion: &mut Motion, mind: &mut Mind, context: &Context, ask: &mut impl FnMut(Request)) -> Wish {
    if mind.sense_in <= 0.0 {
        let trigger = sense(motion, mind, context, ask);
        if matches!(trigger, Trigger::TargetFound(_)) && context.config.hunt.alert_range > 0.0 {
            ask(Request::CallForHelp);
        }
        if !(trigger == Trigger::TargetKept && mind.state.is_fighting()) {
            react(mind, trigger, context.config);
        }
    }
    if mind.state.is_fighting() {
        fight(motion, mind, context, ask)
    } else {
        roam(motion, mind, context, ask)
    }
}

#[inline]
fn evade(wish: Wish, motion: &Motion, mind: &Mind, context: &Context) -> Wish {
    let has_floor = |step| context.nav.has_floor_along(mind.spot, step, context.stepping);
    match context.dangers.evade(motion.feet, context.shape.radius, wish.velocity, has_floor) {
        None => wish,
        Some(Evasion::Wait) => Wish { velocity: Vec2::ZERO, remaining: HAS_NO_GOAL, ..wish },
        // It goes before all who are not running.
        Some(Evasion::Run(way)) => Wish {
            velocity: way * context.config.motion.run_speed,
            face: None,
            remaining: -2.0,
            distance: 0.0,
        },
    }
}

fn walk(motion: &mut Motion, mind: &mut Mind, wish: &Wish, context: &Context, ask: &mut impl FnMut(Request)) {
    let (time, settings) = (f32::from(motion.stride_ticks) * context.delta, &context.config.motion);
    motion.remaining = wish.remaining;
    let mut velocity = wish.velocity;
    let mut is_held_up = [false; 2];
    if mind.state != StateId::Stagger {
        velocity = velocity.clamp_length_max(flat(motion.velocity).length() + ACCELERATION * time.max(0.05));
        if settings.keeps_spacing {
            let may_circle = may_swerve(mind);
            let free = velocity;
            velocity = keep_apart(
                &as_neighbour(motion, context),
                velocity,
                may_circle,
                [settings.spacing, context.shape.height, time],
                context.grid,
            );
            is_held_up[0] = velocity.dot(free) < free.length_squared() * 0.5;
        }
    }
    if velocity != Vec2::ZERO {
        let (from, step) = (mind.spot, velocity * time);
        mind.spot = match context.nav.mesh_under(from) {
            Some(mesh) => mesh.slide(from, step, context.stepping),
            None => NavPoint { at: from.at + at_height(step, 0.0), ..from },
        };
        let progress = flat(mind.spot.at - from.at).dot(step) / step.length_squared();
        is_held_up[1] = progress < 0.9;
        if progress < 0.5 {
            mind.route_in = mind.route_in.min(0.1);
            if context.nav.barriers_seen.has_door() && wish.velocity != Vec2::ZERO {
                ask(Request::Door);
            }
        }
    }
    adjust_berth(mind, motion, is_held_up, time);
    let end = if mind.spot.triangle == NONE { mind.spot.at } else { context.ground.feet(mind.spot) };
    motion.velocity = (end - motion.feet) / time;
    if motion.velocity.length_squared() < 1e-4 {
        motion.velocity = Vec3::ZERO;
    }
    let heading = if velocity.length_squared() > FACING_SPEED * FACING_SPEED {
        velocity + wish.velocity
    } else {
        wish.velocity
    };
    if let Some(face) = wish.face.or(heading.try_normalize()) {
        motion.facing = turn(motion.facing, face, settings.turn_speed.to_radians() * time);
    }
}

/// A limit of 0 is none. The chord stands in for the angle.
fn turn(facing: Vec2, to: Vec2, most: f32) -> Vec2 {
    if most == 0.0 || facing.distance_squared(to) <= most * most {
        return to.normalize_or(facing);
    }
    (facing + facing.perp() * most.copysign(facing.perp_dot(to))).normalize()
}

/// False while it is on its way onto the navmesh.
fn find_footing(motion: &mut Motion, mind: &mut Mind, context: &Context) -> bool {
    let Some(spot) = context.nav.mesh.as_ref().and_then(|mesh| mesh.locate(motion.feet, context.stepping))
    else {
        return true;
    };
    if flat(spot.at - motion.feet).length() < SNAP_DISTANCE {
        mind.spot = spot;
        return true;
    }
    set_stride(motion, 2);
    let speed = context.config.motion.run_speed.max(1.0);
    motion.velocity =
        ((context.ground.feet(spot) - motion.feet) / (2.0 * context.delta)).clamp_length_max(speed);
    false
}

fn jump(motion: &mut Motion, mind: &mut Mind, context: &Context) {
    let Route::Jumping(jump) = &mut mind.route else { return };
    set_stride(motion, 1);
    let to = jump.advance(context.delta);
    motion.velocity = (to - motion.feet) / context.delta;
    motion.facing = flat(motion.velocity).normalize_or(motion.facing);
    mind.spot = NavPoint { triangle: NONE, at: to };
    if jump.has_landed() {
        (mind.route, mind.route_in) = (Route::Unknown, 0.0);
    }
}

fn decay(motion: &mut Motion, mind: &mut Mind, context: &Context, ask: &mut impl FnMut(Request)) {
    let removal = context.config.life.corpse_removal;
    let time = if removal == CorpseRemoval::Vanish { 0.0 } else { REMOVAL_TIME };
    let is_going = removal != CorpseRemoval::Keep && mind.state_time <= 0.0;
    set_stride(motion, if is_going { 1 } else { LONGEST_STRIDE });
    if is_going {
        motion.removal = (-mind.state_time / REMOVAL_TIME * 255.0) as u8;
        if -mind.state_time >= time {
            ask(Request::Remove);
        }
    }
}

/// On a peer that only shows the horde, an enemy glides to where the last snapshot had it.
pub(super) fn follow(motion: &mut Motion, mind: &mut Mind, context: &Context, ask: &mut impl FnMut(Request)) {
    cool(mind, f32::from(motion.stride_ticks) * context.delta);
    if mind.state == StateId::Dead {
        return decay(motion, mind, context, ask);
    }
    set_stride(motion, 2);
    motion.velocity = (mind.goal - motion.feet) / mind.route_in.max(2.0 * context.delta);
}
