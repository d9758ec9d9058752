//! What the game has told an agent to do.

use crate::base::ids::ActorId;
use crate::base::symbol::Symbol;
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
    /// Likewise, with the attack at this place in the config.
    AttackWith(Target, u8),
    /// Go to a free spot of this activity, and use it. A speed of 0 runs.
    Use {
        activity: Symbol,
        speed: f32,
    },
}

impl<Target> Order<Target> {
    pub(crate) fn retargeted<Other>(
        &self,
        convert: impl FnOnce(&Target) -> Option<Other>,
    ) -> Option<Order<Other>> {
        Some(match self {
            Self::Move { to, speed } => Order::Move { to: *to, speed: *speed },
            Self::Face(at) => Order::Face(*at),
            Self::Use { activity, speed } => Order::Use { activity: *activity, speed: *speed },
            Self::Attack(target) => Order::Attack(convert(target)?),
            Self::AttackWith(target, attack) => Order::AttackWith(convert(target)?, *attack),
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

pub(crate) struct ActiveOrder {
    pub order: Order,
    /// Until it has taken a step, the last trip says nothing about it.
    pub has_started: bool,
    pub is_in_reach: bool,
    /// The first attack of a combo is over.
    pub has_struck: bool,
}

impl ActiveOrder {
    pub fn target(&self) -> Option<ActorId> {
        if let Order::Attack(target) | Order::AttackWith(target, _) = self.order {
            Some(target)
        } else {
            None
        }
    }
}
