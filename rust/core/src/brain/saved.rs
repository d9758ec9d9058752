//! A brain as plain data. Every name in these types is part of the saved format.

use super::arsenal::Arsenal;
use super::attack::Swing;
use super::corpse::Corpse;
use super::investigate::{Investigate, Lead};
use super::patrol::Patrol;
use super::returning::Home;
use super::roam::{Idle, Wander};
use super::stagger::Shove;
use super::state::State;
use super::{Brain, Order, OrderStatus, StateId};
use crate::motion::Intent;
use crate::random::Random;
use crate::senses::{ActorId, SavedSight};
use serde::{Deserialize, Serialize};

/// The timers of the current state, for those that have any.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Timers {
    Idle(Idle),
    Wander(Wander),
    Patrol(Patrol),
    Investigate(Box<Investigate>),
    Dead(Corpse),
}

/// All but the names of its states, which are the host's. Other actors appear by the host's names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedBrain {
    reason: String,
    timers: Option<Timers>,
    random: Random,
    sight: SavedSight,
    fright: Option<String>,
    arsenal: Arsenal,
    swing: Swing,
    shove: Shove,
    lead: Option<Lead>,
    home: Option<Home>,
    is_leashed: bool,
    given_up_at: Option<glam::Vec3>,
    poise: f32,
    last_stand: f32,
    patrol_point: u32,
    patrols_backwards: bool,
    previous_patrol_point: u32,
    order: Option<Order<String>>,
    order_status: OrderStatus,
}

impl SavedBrain {
    /// For a blow that has hit someone. Whom is not saved, so it would hit them again.
    pub fn end_blow(&mut self) {
        if let Swing::Striking(time_left) = self.swing {
            self.swing = Swing::FollowingThrough(time_left);
        }
    }
}

impl Brain {
    pub fn save(&self, name_of: &dyn Fn(ActorId) -> Option<String>) -> SavedBrain {
        let mind = &self.mind;
        SavedBrain {
            reason: self.reason.to_string(),
            timers: match &self.state {
                State::Idle(idle) => Some(Timers::Idle(idle.clone())),
                State::Wander(wander) => Some(Timers::Wander(wander.clone())),
                State::Patrol(patrol) => Some(Timers::Patrol(patrol.clone())),
                State::Investigate(investigate) => Some(Timers::Investigate(investigate.clone())),
                State::Dead(corpse) => Some(Timers::Dead(corpse.clone())),
                _ => None,
            },
            random: mind.random.clone(),
            sight: mind.sight.save(name_of),
            fright: mind.threats.attacker().and_then(name_of),
            arsenal: mind.arsenal.clone(),
            swing: mind.swing,
            shove: mind.shove,
            lead: mind.lead,
            home: mind.home,
            is_leashed: mind.is_leashed,
            given_up_at: mind.given_up_at,
            poise: mind.poise,
            last_stand: mind.last_stand,
            patrol_point: mind.route.index as u32,
            patrols_backwards: mind.route.backwards,
            previous_patrol_point: mind.route.came_from as u32,
            order: mind.order.as_ref().and_then(|errand| errand.order.retargeted(|id| name_of(*id))),
            order_status: mind.order_status,
        }
    }

    /// Queued events are dropped, and an order under way fails. Call [`Self::load_actors`] next.
    pub fn load(&mut self, saved: &SavedBrain, state: StateId, previous: StateId) {
        self.state = match (State::enter(state, &self.scripted), saved.timers.clone()) {
            (State::Idle(_), Some(Timers::Idle(idle))) => State::Idle(idle),
            (State::Wander(_), Some(Timers::Wander(wander))) => State::Wander(wander),
            (State::Patrol(_), Some(Timers::Patrol(patrol))) => State::Patrol(patrol),
            (State::Investigate(_), Some(Timers::Investigate(investigate))) => {
                State::Investigate(investigate)
            }
            (State::Dead(_), Some(Timers::Dead(corpse))) => State::Dead(corpse.resumed()),
            (fresh, _) => fresh,
        };
        (self.previous, self.reason, self.intent) = (previous, saved.reason.clone().into(), Intent::REST);
        let mind = &mut self.mind;
        mind.events.clear();
        mind.finish_order(false);
        (mind.interrupted, mind.given_up_at) = (previous, saved.given_up_at);
        (mind.random, mind.arsenal, mind.shove) = (saved.random.clone(), saved.arsenal.clone(), saved.shove);
        (mind.lead, mind.home, mind.is_leashed) = (saved.lead, saved.home, saved.is_leashed);
        (mind.poise, mind.last_stand) = (saved.poise, saved.last_stand);
        (mind.route.index, mind.route.backwards) = (saved.patrol_point as usize, saved.patrols_backwards);
        mind.route.came_from = saved.previous_patrol_point as usize;
    }

    /// Restores whom it was after. It can be repeated, once more of them exist.
    pub fn load_actors(&mut self, saved: &SavedBrain, find: &dyn Fn(&str) -> Option<ActorId>) {
        let is_dead = self.state() == StateId::Dead;
        let find = &|name: &str| find(name).filter(|_| !is_dead);
        let takes_orders = matches!(self.state, State::Ordered | State::Stagger | State::Scripted(_));
        let mind = &mut self.mind;
        mind.sight.load(&saved.sight, find);
        mind.threats.calm_down();
        if let Some(id) = saved.fright.as_deref().and_then(find) {
            mind.threats.frighten(id);
        }
        mind.order = None;
        mind.order_status =
            if saved.order_status == OrderStatus::Running { OrderStatus::Failed } else { saved.order_status };
        let order = saved.order.as_ref().and_then(|order| order.retargeted(|name| find(name)));
        if let Some(order) = order.filter(|_| takes_orders) {
            mind.start_order(order);
        }
        let can_swing = matches!(self.state, State::Attack)
            || mind.order.as_ref().is_some_and(|errand| errand.target().is_some());
        mind.swing = if can_swing && mind.sight.focus().is_some() { saved.swing } else { Swing::default() };
        self.target = mind.sight.focus().map(|focus| focus.id);
    }
}
