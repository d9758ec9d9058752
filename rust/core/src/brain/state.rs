//! The states, and the one place that dispatches to them.

use super::corpse::Corpse;
use super::flight::Flight;
use super::investigate::Investigate;
use super::patrol::Patrol;
use super::roam::{Idle, Wander};
use super::{Facts, Mind, attack, order, pursuit, returning, stagger};
use crate::World;
use crate::motion::Intent;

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
    Flee(Box<Flight>),
    Ordered,
    Dead(Corpse),
    Scripted(StateId),
}

impl State {
    /// Entering needs no facts, so that a game can change the state between ticks.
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

    pub fn update(&mut self, mind: &mut Mind, facts: &Facts, world: &mut World) -> Decision {
        match self {
            Self::Idle(idle) => idle.update(mind, facts, world),
            Self::Wander(wander) => wander.update(mind, facts, world),
            Self::Patrol(patrol) => patrol.update(mind, facts, world),
            Self::Pursuit => pursuit::update(mind, facts, world),
            Self::Attack => attack::update(mind, facts, world),
            Self::Investigate(investigate) => investigate.update(mind, facts, world),
            Self::Returning => returning::update(mind, facts),
            Self::Stagger => stagger::update(mind, facts, world),
            Self::Flee(flight) => flight.update(mind, facts, world),
            // A finished order is announced first, so that its handler can give the next.
            Self::Ordered if mind.order.is_none() => Err((
                if mind.sight.focus().is_some() { StateId::Pursuit } else { StateId::Idle },
                "the order is over",
            )),
            Self::Ordered | Self::Scripted(_) => {
                let end = match self.id() {
                    StateId::Attack => attack::end_of_replaced(mind, facts, world),
                    StateId::Pursuit => pursuit::end_of_replaced(mind, facts, world),
                    _ => None,
                };
                end.map_or_else(|| Ok(order::carry_out(mind, facts, world)), Err)
            }
            Self::Dead(corpse) => Ok(corpse.update(mind, &facts.rules.life, world.delta)),
        }
    }
}
