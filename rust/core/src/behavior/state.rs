//! The states, and the one place that dispatches to them.

use super::blackboard::Blackboard;
use super::corpse::Corpse;
use super::flight::FleeState;
use super::investigate::Investigate;
use super::patrol::Patrol;
use super::roam::{Idle, Wander};
use super::{TickContext, attack, order, pursuit, returning, stagger};
use crate::agent::World;
use crate::locomotion::Intent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateId {
    Idle,
    Wander,
    Patrol,
    Pursuit,
    Attack,
    Investigate,
    Returning,
    Stagger,
    Flee,
    Ordered,
    Dead,
    /// One of the game's own, by the host's numbering.
    Custom(u16),
}

impl StateId {
    pub const BUILT_IN: [(Self, &str); 11] = [
        (Self::Idle, "idle"),
        (Self::Wander, "wander"),
        (Self::Patrol, "patrol"),
        (Self::Pursuit, "pursuit"),
        (Self::Attack, "attack"),
        (Self::Investigate, "investigate"),
        (Self::Returning, "returning"),
        (Self::Stagger, "stagger"),
        (Self::Flee, "flee"),
        (Self::Ordered, "ordered"),
        (Self::Dead, "dead"),
    ];

    pub fn is_fighting(self) -> bool {
        matches!(self, Self::Pursuit | Self::Attack)
    }

    pub fn suits_prey(self) -> bool {
        matches!(self, Self::Idle | Self::Wander | Self::Flee | Self::Dead)
    }
}

/// A state that the host carries out, by giving orders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scripted {
    pub id: StateId,
    /// Whether the senses and a stagger may end it. A built-in state keeps its own rules on that.
    pub is_interruptible: bool,
}

/// A state to change to, and the reason.
pub(super) type Next = (StateId, &'static str);

/// What to do in this tick, or the state that should decide instead.
pub(super) type Decision = Result<Intent, Next>;

pub(super) enum State {
    Idle(Idle),
    Wander(Wander),
    Patrol(Patrol),
    Pursuit,
    Attack,
    Investigate(Box<Investigate>),
    Returning,
    Stagger,
    Flee(Box<FleeState>),
    Ordered,
    Dead(Corpse),
    Scripted(StateId),
}

impl State {
    /// Entering needs no context, so that a game can change the state between ticks.
    pub fn enter(id: StateId, scripted: &[Scripted]) -> Self {
        match id {
            StateId::Dead => Self::Dead(Corpse::default()),
            StateId::Custom(_) => Self::Scripted(id),
            _ if scripted.iter().any(|state| state.id == id) => Self::Scripted(id),
            StateId::Idle => Self::Idle(Idle::default()),
            StateId::Wander => Self::Wander(Wander::default()),
            StateId::Patrol => Self::Patrol(Patrol::default()),
            StateId::Pursuit => Self::Pursuit,
            StateId::Attack => Self::Attack,
            StateId::Investigate => Self::Investigate(Box::default()),
            StateId::Returning => Self::Returning,
            StateId::Stagger => Self::Stagger,
            StateId::Flee => Self::Flee(Box::default()),
            StateId::Ordered => Self::Ordered,
        }
    }

    #[inline]
    pub fn id(&self) -> StateId {
        match self {
            Self::Idle(_) => StateId::Idle,
            Self::Wander(_) => StateId::Wander,
            Self::Patrol(_) => StateId::Patrol,
            Self::Pursuit => StateId::Pursuit,
            Self::Attack => StateId::Attack,
            Self::Investigate(_) => StateId::Investigate,
            Self::Returning => StateId::Returning,
            Self::Stagger => StateId::Stagger,
            Self::Flee(_) => StateId::Flee,
            Self::Ordered => StateId::Ordered,
            Self::Dead(_) => StateId::Dead,
            Self::Scripted(id) => *id,
        }
    }

    pub fn update(
        &mut self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        world: &mut World,
    ) -> Decision {
        match self {
            Self::Idle(idle) => idle.update(blackboard, context, world),
            Self::Wander(wander) => wander.update(blackboard, context, world),
            Self::Patrol(patrol) => patrol.update(blackboard, context, world),
            Self::Pursuit => pursuit::update(blackboard, context, world),
            Self::Attack => attack::update(blackboard, context, world),
            Self::Investigate(investigate) => investigate.update(blackboard, context, world),
            Self::Returning => returning::update(blackboard, context),
            Self::Stagger => stagger::update(blackboard, context, world),
            Self::Flee(flight) => flight.update(blackboard, context, world),
            // A finished order is announced first, so that its handler can give the next.
            Self::Ordered if blackboard.order.is_none() => Err((
                if blackboard.sight.focus().is_some() { StateId::Pursuit } else { StateId::Idle },
                "the order is over",
            )),
            Self::Ordered | Self::Scripted(_) => {
                let end = match self.id() {
                    StateId::Attack => attack::end_of_replaced(blackboard, context, world),
                    StateId::Pursuit => pursuit::end_of_replaced(blackboard, context, world),
                    _ => None,
                };
                end.map_or_else(|| Ok(order::carry_out(blackboard, context, world)), Err)
            }
            Self::Dead(corpse) => Ok(corpse.update(blackboard, &context.config.life, world.delta)),
        }
    }
}
