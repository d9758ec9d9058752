//! Carrying out what the game says: go there, face that, attack.

use super::{Event, Facts, Mind, attack, pursuit};
use crate::World;
use crate::math::{flat, yaw_between, yaw_of};
use crate::motion::{Goal, Intent, Progress};
use crate::senses::ActorId;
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

pub(super) struct Errand {
    pub order: Order,
    /// Until it has taken a step, the last trip says nothing about it.
    has_started: bool,
    is_in_reach: bool,
}

impl Errand {
    pub fn target(&self) -> Option<ActorId> {
        if let Order::Attack(target) = self.order { Some(target) } else { None }
    }
}

impl Mind {
    /// A new order takes the place of the last, which is not announced as finished.
    pub fn start_order(&mut self, order: Order) {
        if self.order.as_ref().is_none_or(|errand| errand.order != order) {
            (self.swing, self.footwork) = Default::default();
            self.order = Some(Box::new(Errand { order, has_started: false, is_in_reach: false }));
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

pub(super) fn carry_out(mind: &mut Mind, facts: &Facts, world: &mut World) -> Intent {
    let Some(mut errand) = mind.order.take() else { return Intent::REST };
    let has_started = std::mem::replace(&mut errand.has_started, true);
    let outcome = match errand.order {
        Order::Move { to, .. } if has_started && facts.trip.has_ended_at(to) => {
            Err(facts.trip.progress == Progress::Arrived)
        }
        Order::Move { to, speed } => {
            Ok(Intent::go(Goal::place(to), if speed > 0.0 { speed } else { facts.rules.motion.run_speed }))
        }
        Order::Face(at) => {
            let offset = flat(at - facts.body.origin);
            let is_facing =
                offset.length() < 0.02 || yaw_between(facts.body.yaw, yaw_of(offset)).abs() < 0.02;
            if is_facing { Err(true) } else { Ok(Intent { face_at_rest: Some(at), ..Intent::REST }) }
        }
        Order::Attack(target) => engage(target, &mut errand.is_in_reach, has_started, mind, facts, world),
    };
    mind.order = Some(errand);
    outcome.unwrap_or_else(|succeeded| {
        mind.finish_order(succeeded);
        Intent::REST
    })
}

fn engage(
    target: ActorId,
    is_in_reach: &mut bool,
    has_started: bool,
    mind: &mut Mind,
    facts: &Facts,
    world: &mut World,
) -> Outcome {
    let actor = world.cast.living(target).filter(|_| target != facts.body.id);
    let was_swinging = mind.swing.is_under_way();
    // A blow that killed its target has done its job.
    let actor = actor.ok_or(mind.swing.has_landed())?;
    mind.sight.lock_on(target, actor, &facts.rules.senses, world.cast);
    if !(*is_in_reach || was_swinging) {
        match pursuit::update(mind, facts, world) {
            Ok(_)
                if has_started && matches!(facts.trip.progress, Progress::Unreachable | Progress::Stuck) =>
            {
                return Err(false);
            }
            Ok(intent) => return Ok(intent),
            Err(_) => mind.swing = attack::Swing::Arriving,
        }
    }
    if let attack::Swing::Striking(time_left) | attack::Swing::FollowingThrough(time_left) = mind.swing
        && time_left <= world.delta * 1.5
    {
        return Err(true);
    }
    let decision = attack::update(mind, facts, world);
    *is_in_reach = decision.is_ok();
    if was_swinging { decision.or(Err(false)) } else { Ok(decision.unwrap_or(Intent::REST)) }
}
