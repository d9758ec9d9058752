//! Dodging and blocking.

use crate::base::random::Random;
use crate::config::Tactics;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A dodge or a block lasts this many seconds, and no dodge follows either for this many more.
const DEFENCE_TIME: f32 = 0.35;
const DODGE_COOLDOWN: f32 = 0.8;
/// It blocks what comes from within 60 degrees of straight ahead.
const BLOCK_COSINE: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Parry {
    Dodge,
    Block,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Defence {
    /// The way that it dodges. It is zero for a block.
    way: Vec2,
    time_left: f32,
    dodge_in: f32,
}

impl Defence {
    pub fn advance(&mut self, delta: f32) {
        self.time_left -= delta;
        self.dodge_in -= delta;
    }

    /// The unit direction of a dodge that is under way.
    pub fn dodge(&self) -> Option<Vec2> {
        (self.time_left > 0.0 && self.way != Vec2::ZERO).then_some(self.way)
    }

    /// `ahead` and `towards` the attacker are unit directions.
    pub fn meet(
        &mut self,
        ahead: Vec2,
        towards: Vec2,
        tactics: &Tactics,
        random: &mut Random,
    ) -> Option<Parry> {
        let (parry, way) = if self.dodge_in <= 0.0 && random.unit() < tactics.dodge_chance {
            (Parry::Dodge, towards.perp() * (random.unit() - 0.5).signum())
        } else if ahead.dot(towards) >= BLOCK_COSINE && random.unit() < tactics.block_chance {
            (Parry::Block, Vec2::ZERO)
        } else {
            return None;
        };
        *self = Self { way, time_left: DEFENCE_TIME, dodge_in: DEFENCE_TIME + DODGE_COOLDOWN };
        Some(parry)
    }
}
