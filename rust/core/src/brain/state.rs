//! The states, and the one place that dispatches to them.

use super::attack::Attack;
use super::corpse::Corpse;
use super::flight::Flight;
use super::patrol::Patrol;
use super::roam::{Idle, Wander};
use super::{Facts, Mind, pursuit};
use crate::World;
use crate::motion::Intent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateId {
    Idle,
    Wander,
    Patrol,
    Pursuit,
    Attack,
    Flee,
    Dead,
}

impl StateId {
    pub const ALL: [Self; 7] =
        [Self::Idle, Self::Wander, Self::Patrol, Self::Pursuit, Self::Attack, Self::Flee, Self::Dead];

    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Wander => "wander",
            Self::Patrol => "patrol",
            Self::Pursuit => "pursuit",
            Self::Attack => "attack",
            Self::Flee => "flee",
            Self::Dead => "dead",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.name() == name)
    }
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
    Attack(Attack),
    Flee(Flight),
    Dead(Corpse),
}

impl State {
    /// Entering needs no facts, so that a game can change the state between ticks.
    pub fn enter(id: StateId) -> Self {
        match id {
            StateId::Idle => Self::Idle(Idle::default()),
            StateId::Wander => Self::Wander(Wander::default()),
            StateId::Patrol => Self::Patrol(Patrol::default()),
            StateId::Pursuit => Self::Pursuit,
            StateId::Attack => Self::Attack(Attack::default()),
            StateId::Flee => Self::Flee(Flight::default()),
            StateId::Dead => Self::Dead(Corpse::default()),
        }
    }

    pub fn id(&self) -> StateId {
        match self {
            Self::Idle(_) => StateId::Idle,
            Self::Wander(_) => StateId::Wander,
            Self::Patrol(_) => StateId::Patrol,
            Self::Pursuit => StateId::Pursuit,
            Self::Attack(_) => StateId::Attack,
            Self::Flee(_) => StateId::Flee,
            Self::Dead(_) => StateId::Dead,
        }
    }

    pub fn update(&mut self, mind: &mut Mind, facts: &Facts, world: &mut World) -> Decision {
        match self {
            Self::Idle(idle) => idle.update(mind, facts, world),
            Self::Wander(wander) => wander.update(mind, facts, world),
            Self::Patrol(patrol) => patrol.update(mind, facts, world),
            Self::Pursuit => pursuit::update(mind, facts, world),
            Self::Attack(attack) => attack.update(mind, facts, world),
            Self::Flee(flight) => flight.update(mind, facts, world),
            Self::Dead(corpse) => Ok(corpse.update(mind, &facts.rules.life, world.delta)),
        }
    }

    pub fn exit(self, mind: &mut Mind) {
        if let Self::Flee(_) = self {
            mind.threats.calm_down();
        }
    }
}
