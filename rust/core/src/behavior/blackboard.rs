//! What outlasts any one state.

use super::Event;
use super::arsenal::Arsenal;
use super::attack::Swing;
use super::footwork::Footwork;
use super::investigate::Lead;
use super::order::{ActiveOrder, OrderStatus};
use super::patrol::PatrolRoute;
use super::returning::Home;
use super::stagger::Shove;
use super::state::StateId;
use crate::body::Body;
use crate::config::{AfterLosing, Config};
use crate::perception::{Sight, Threats};
use crate::random::Random;
use glam::Vec3;
use std::collections::VecDeque;

/// What every tick reads comes first, since a horde is limited by the memory that it touches.
#[repr(C)]
pub(super) struct Blackboard {
    pub sight: Sight,
    pub arsenal: Arsenal,
    /// These two are here, and not in their states, because an order to attack uses them too.
    pub swing: Swing,
    pub footwork: Footwork,
    pub events: VecDeque<Event>,
    pub order: Option<Box<ActiveOrder>>,
    /// From 0 to 1.
    pub health: f32,
    /// Time left in which damage does not stagger it.
    pub poise: f32,
    /// Time left in which it fights however hurt it is.
    pub last_stand: f32,
    /// It is on its way back from the end of its leash, and minds nobody.
    pub is_leashed: bool,
    pub order_status: OrderStatus,
    pub lead: Option<Lead>,
    pub home: Option<Home>,
    /// Where its target stood when its leash last stopped it.
    pub given_up_at: Option<Vec3>,
    /// The state before this one.
    pub interrupted: StateId,
    pub random: Random,
    pub shove: Shove,
    pub threats: Threats,
    pub route: PatrolRoute,
}

impl Default for Blackboard {
    fn default() -> Self {
        Self {
            random: Random::new(0),
            sight: Sight::default(),
            arsenal: Arsenal::default(),
            swing: Swing::default(),
            footwork: Footwork::default(),
            events: VecDeque::with_capacity(4),
            home: None,
            given_up_at: None,
            interrupted: StateId::Idle,
            is_leashed: false,
            health: 1.0,
            poise: 0.0,
            last_stand: 0.0,
            order: None,
            order_status: OrderStatus::None,
            lead: None,
            shove: Shove::default(),
            threats: Threats::default(),
            route: PatrolRoute::default(),
        }
    }
}

impl Blackboard {
    #[inline]
    pub fn begin_tick(&mut self, body: &Body, delta: f32) {
        self.home.get_or_insert(Home { at: body.feet(), yaw: Some(body.yaw) });
        self.arsenal.cool(delta);
        self.poise = (self.poise - delta).max(0.0);
        self.last_stand = (self.last_stand - delta).max(0.0);
    }

    pub fn leave(&mut self, from: StateId, to: StateId) {
        if to == StateId::Stagger && self.swing.has_landed() {
            self.finish_order(true);
        }
        (self.swing, self.footwork, self.interrupted) = (Swing::default(), Footwork::default(), from);
        if from == StateId::Flee {
            self.threats.calm_down();
        }
        if !matches!((from, to), (StateId::Ordered, StateId::Stagger) | (StateId::Stagger, StateId::Ordered))
        {
            self.finish_order(false);
        }
    }

    /// What to go on with after an interruption.
    pub fn resumed_state(&self, config: &Config) -> StateId {
        let keeps_a_post =
            config.hunt.after_losing == AfterLosing::Search || config.hunt.leash_distance > 0.0;
        match self.sight.focus() {
            _ if self.order.is_some() => StateId::Ordered,
            _ if self.is_leashed => StateId::Returning,
            Some(_) => StateId::Pursuit,
            None if matches!(self.interrupted, StateId::Investigate | StateId::Returning) => {
                StateId::Returning
            }
            None if self.interrupted.is_fighting() && keeps_a_post => StateId::Returning,
            None => StateId::Idle,
        }
    }
}
