//! Carrying out what the game says: go there, face that, attack.

use super::blackboard::{ActiveOrder, Blackboard, Order};
use super::context::TickContext;
use super::fighting::{attack, chase, swinging};
use super::state::Decision;
use super::visits;
use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::base::math::{flat, yaw_between, yaw_of};
use crate::locomotion::{Goal, Intent, Progress};
use crate::rules::attack::Swing;
use glam::Vec3;

/// It faces a point that is within this many radians of straight ahead, or within this many metres.
const FACING_TOLERANCE: f32 = 0.02;

enum Outcome {
    Running(Intent),
    Ended { succeeded: bool },
}

const FAILED: Outcome = Outcome::Ended { succeeded: false };
const SUCCEEDED: Outcome = Outcome::Ended { succeeded: true };

pub(super) fn carry_out(blackboard: &mut Blackboard, context: &TickContext) -> Intent {
    let Some(mut active) = blackboard.order.take() else { return Intent::REST };
    let has_started = std::mem::replace(&mut active.has_started, true);
    let or_run = |speed| if speed > 0.0 { speed } else { context.config.motion.run_speed };
    let outcome = match active.order {
        Order::Move { to, .. } if has_started && context.trip.has_ended_at(to) => {
            Outcome::Ended { succeeded: context.trip.progress == Progress::Arrived }
        }
        Order::Move { to, speed } => Outcome::Running(Intent::go(Goal::place(to), or_run(speed))),
        Order::Use { activity, speed } => {
            if !has_started && blackboard.activity().visit.is_none() {
                visits::begin(Some(activity), or_run(speed), blackboard);
            }
            match visits::update(blackboard, context) {
                visits::Progress::Going(intent) => Outcome::Running(intent),
                visits::Progress::Done => SUCCEEDED,
                visits::Progress::Failed(_) => FAILED,
            }
        }
        Order::Face(at) => face(at, context.body),
        Order::Attack(target) => engage(target, &mut active, has_started, blackboard, context),
        Order::AttackWith(target, attack) => {
            if !(active.has_struck || blackboard.swing.is_under_way() || blackboard.arsenal.is_in_combo()) {
                blackboard.arsenal.insist_on(attack);
            }
            engage(target, &mut active, has_started, blackboard, context)
        }
    };
    blackboard.order = Some(active);
    match outcome {
        Outcome::Running(intent) => intent,
        Outcome::Ended { succeeded } => {
            blackboard.finish_order(succeeded);
            Intent::REST
        }
    }
}

fn face(at: Vec3, body: &Body) -> Outcome {
    let offset = flat(at - body.origin);
    if offset.length().min(yaw_between(body.yaw, yaw_of(offset)).abs()) < FACING_TOLERANCE {
        return SUCCEEDED;
    }
    Outcome::Running(Intent { face_at_rest: Some(at), ..Intent::REST })
}

fn engage(
    target: ActorId,
    ActiveOrder { is_in_reach, has_struck, .. }: &mut ActiveOrder,
    has_started: bool,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Outcome {
    let Some(actor) = context.actors.living(target).filter(|_| target != context.body.id) else {
        // An attack that killed its target has done its job.
        return Outcome::Ended { succeeded: *has_struck || blackboard.swing.has_landed() };
    };
    let was_swinging = blackboard.swing.is_under_way();
    *has_struck |= blackboard.arsenal.is_in_combo();
    if *has_struck && !was_swinging && !blackboard.arsenal.is_in_combo() {
        return SUCCEEDED;
    }
    blackboard.sight.lock_on(target, actor, &context.config.senses, context.actors);
    if !(*is_in_reach || was_swinging) {
        let is_hopeless =
            has_started && matches!(context.trip.progress, Progress::Unreachable | Progress::Stuck);
        match chase::update(blackboard, context) {
            Decision::Act(_) if is_hopeless && !blackboard.token.is_unanswered() => return FAILED,
            Decision::Act(intent) => return Outcome::Running(intent),
            _ => blackboard.swing = Swing::Arriving,
        }
    }
    if swinging::is_ending(blackboard, context) {
        return SUCCEEDED;
    }
    let decision = attack::update(blackboard, context);
    *is_in_reach = matches!(decision, Decision::Act(_));
    match decision {
        Decision::Act(intent) => Outcome::Running(intent),
        _ if was_swinging && !blackboard.arsenal.is_in_combo() && !*has_struck => FAILED,
        _ => Outcome::Running(Intent::REST),
    }
}
