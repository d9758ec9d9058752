//! Carrying out what the game says: go there, face that, attack.

use super::blackboard::Blackboard;
use super::{Event, TickContext, attack, pursuit};
use crate::agent::World;
use crate::ids::ActorId;
use crate::locomotion::{Goal, Intent, Progress};
use crate::math::{flat, yaw_between, yaw_of};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The names of these variants and fields are part of the saved format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order<Target = ActorId> {
    /// A speed of 0 runs.
    Move {
        to: Vec3,
        speed: f32,
    },
    Face(Vec3),
    /// Chase it, wherever it is, and attack it once.
    Attack(Target),
}

impl<Target> Order<Target> {
    pub(super) fn retargeted<Other>(
        &self,
        convert: impl FnOnce(&Target) -> Option<Other>,
    ) -> Option<Order<Other>> {
        Some(match self {
            Self::Move { to, speed } => Order::Move { to: *to, speed: *speed },
            Self::Face(at) => Order::Face(*at),
            Self::Attack(target) => Order::Attack(convert(target)?),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderStatus {
    None,
    Running,
    Succeeded,
    Failed,
}

pub(super) struct ActiveOrder {
    pub order: Order,
    /// Until it has taken a step, the last trip says nothing about it.
    has_started: bool,
    is_in_reach: bool,
}

impl ActiveOrder {
    pub fn target(&self) -> Option<ActorId> {
        if let Order::Attack(target) = self.order { Some(target) } else { None }
    }
}

impl Blackboard {
    /// A new order takes the place of the last, which is not announced as finished.
    pub fn start_order(&mut self, order: Order) {
        if self.order.as_ref().is_none_or(|active| active.order != order) {
            (self.swing, self.footwork) = Default::default();
            self.order = Some(Box::new(ActiveOrder { order, has_started: false, is_in_reach: false }));
            self.order_status = OrderStatus::Running;
        }
    }

    pub fn finish_order(&mut self, succeeded: bool) {
        if self.order.take().is_some() {
            (self.swing, self.footwork) = Default::default();
            self.order_status = if succeeded { OrderStatus::Succeeded } else { OrderStatus::Failed };
            self.events.push_back(Event::OrderFinished(succeeded));
        }
    }
}

/// What to do, or else whether the order has succeeded.
type Outcome = Result<Intent, bool>;

pub(super) fn carry_out(blackboard: &mut Blackboard, context: &TickContext, world: &mut World) -> Intent {
    let Some(mut active) = blackboard.order.take() else { return Intent::REST };
    let has_started = std::mem::replace(&mut active.has_started, true);
    let outcome = match active.order {
        Order::Move { to, .. } if has_started && context.trip.has_ended_at(to) => {
            Err(context.trip.progress == Progress::Arrived)
        }
        Order::Move { to, speed } => {
            Ok(Intent::go(Goal::place(to), if speed > 0.0 { speed } else { context.config.motion.run_speed }))
        }
        Order::Face(at) => {
            let offset = flat(at - context.body.origin);
            let is_facing =
                offset.length() < 0.02 || yaw_between(context.body.yaw, yaw_of(offset)).abs() < 0.02;
            if is_facing { Err(true) } else { Ok(Intent { face_at_rest: Some(at), ..Intent::REST }) }
        }
        Order::Attack(target) => {
            engage(target, &mut active.is_in_reach, has_started, blackboard, context, world)
        }
    };
    blackboard.order = Some(active);
    outcome.unwrap_or_else(|succeeded| {
        blackboard.finish_order(succeeded);
        Intent::REST
    })
}

fn engage(
    target: ActorId,
    is_in_reach: &mut bool,
    has_started: bool,
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Outcome {
    let actor = world.cast.living(target).filter(|_| target != context.body.id);
    let was_swinging = blackboard.swing.is_under_way();
    // A blow that killed its target has done its job.
    let actor = actor.ok_or(blackboard.swing.has_landed())?;
    blackboard.sight.lock_on(target, actor, &context.config.senses, world.cast);
    if !(*is_in_reach || was_swinging) {
        match pursuit::update(blackboard, context, world) {
            Ok(_)
                if has_started
                    && matches!(context.trip.progress, Progress::Unreachable | Progress::Stuck) =>
            {
                return Err(false);
            }
            Ok(intent) => return Ok(intent),
            Err(_) => blackboard.swing = attack::Swing::Arriving,
        }
    }
    if let attack::Swing::Striking(time_left) | attack::Swing::FollowingThrough(time_left) = blackboard.swing
        && time_left <= world.delta * 1.5
    {
        return Err(true);
    }
    let decision = attack::update(blackboard, context, world);
    *is_in_reach = decision.is_ok();
    if was_swinging { decision.or(Err(false)) } else { Ok(decision.unwrap_or(Intent::REST)) }
}
