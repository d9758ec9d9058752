//! A brain as plain data. Every name in these types is part of the saved format.

use super::thinking::Brain;
use crate::base::ids::ActorId;
use crate::base::random::Random;
use crate::brain::blackboard::{
    Activity, Blackboard, Clues, Commitment, Condition, Hold, Lead, Order, OrderStatus, OwnBehaviour,
    Tactical,
};
use crate::brain::states::{ActiveState, SavedTimers};
use crate::config::StateId;
use crate::locomotion::Intent;
use crate::rules::attack::{Arsenal, SavedTurn, Swing, TokenClaim};
use crate::rules::damage::Shove;
use crate::rules::leash::Home;
use crate::rules::targeting::SavedSight;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// All but the names of its states, which are the host's. Other actors appear by the host's names. A horde
/// packs it, so its fields follow the rules of [`crate::base::packed::Packed`].
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedBrain<Name = String> {
    reason: Cow<'static, str>,
    timers: Option<SavedTimers>,
    random: Random,
    sight: SavedSight<Name>,
    fright: Option<Name>,
    arsenal: Arsenal,
    swing: Swing,
    shove: Shove,
    lead: Option<Lead>,
    home: Option<Home>,
    is_leashed: bool,
    given_up_at: Option<Vec3>,
    /// Its steadiness.
    poise: f32,
    last_stand: f32,
    patrol_point: u32,
    patrols_backwards: bool,
    previous_patrol_point: u32,
    order: Option<Order<Name>>,
    order_status: OrderStatus,
    #[serde(default = "Option::default")]
    turn: Option<SavedTurn<Name>>,
    #[serde(default = "Option::default")]
    combat: Option<Box<SavedCombat<Name>>>,
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    behaviour: Option<Box<SavedBehaviour<Name>>>,
}

/// For one who has transitions, facts, spots or clues.
#[derive(Clone, Serialize, Deserialize)]
struct SavedBehaviour<Name> {
    clock: f64,
    entered_at: f64,
    own: Option<Box<OwnBehaviour>>,
    activity: Option<Box<Activity>>,
    clue: Option<Vec3>,
    alarm: Option<Vec3>,
    corpses: Vec<Name>,
}

impl<Name> SavedBehaviour<Name> {
    fn of(blackboard: &Blackboard, name_of: &dyn Fn(ActorId) -> Option<Name>) -> Option<Box<Self>> {
        let Blackboard { clock, entered_at, own_behaviour, activity, clues, has_rows, .. } = blackboard;
        let clues = clues.as_deref();
        (*has_rows || own_behaviour.is_some() || activity.is_some() || clues.is_some()).then(|| {
            Box::new(Self {
                clock: *clock,
                entered_at: *entered_at,
                own: own_behaviour.clone(),
                activity: activity.clone(),
                clue: clues.and_then(|own| own.last),
                alarm: clues.and_then(|own| own.alarm),
                corpses: clues
                    .iter()
                    .flat_map(|own| &own.found)
                    .filter_map(|found| name_of(found.0))
                    .collect(),
            })
        })
    }

    fn give_to(saved: Option<&Self>, blackboard: &mut Blackboard) {
        (blackboard.clock, blackboard.entered_at) = saved.map_or((0.0, 0.0), |it| (it.clock, it.entered_at));
        (blackboard.has_rows, blackboard.hold, blackboard.allies_near) =
            (saved.is_some(), Hold::None, (0, 0));
        blackboard.own_behaviour = saved.and_then(|it| it.own.clone());
        let carried = blackboard.activity.take().is_some_and(|own| own.carries_item);
        blackboard.activity = saved.and_then(|it| it.activity.clone());
        blackboard.activity.iter_mut().for_each(|own| own.carries_item = carried);
        blackboard.clues = saved
            .filter(|it| it.clue.or(it.alarm).is_some())
            .map(|it| Box::new(Clues { last: it.clue, alarm: it.alarm, ..Clues::default() }));
        blackboard.history.clear();
    }
}

/// What few have.
#[derive(Clone, Serialize, Deserialize)]
struct SavedCombat<Name> {
    commitment: Option<Box<Commitment>>,
    struck: Vec<Name>,
    condition: Option<Box<Condition>>,
}

impl<Name> SavedBrain<Name> {
    /// For a swing that has hit someone. Whom is not saved, so it would hit them again.
    pub fn end_strike(&mut self) {
        if let Swing::Striking(time_left) = self.swing {
            self.swing = Swing::FollowingThrough(time_left);
        }
    }
}

impl Brain {
    pub fn save<Name>(&self, name_of: &dyn Fn(ActorId) -> Option<Name>) -> SavedBrain<Name> {
        let blackboard = &self.blackboard;
        let (commitment, condition) = (
            blackboard.commitment.clone(),
            blackboard.condition.as_ref().filter(|own| own.has_timers()).cloned(),
        );
        let combat = (commitment.is_some() || condition.is_some()).then(|| {
            let struck =
                commitment.iter().flat_map(|own| &own.struck).filter_map(|id| name_of(*id)).collect();
            Box::new(SavedCombat { commitment, struck, condition })
        });
        SavedBrain {
            combat,
            behaviour: SavedBehaviour::of(blackboard, name_of),
            reason: self.reason.clone(),
            timers: self.state.save(),
            random: blackboard.random.clone(),
            sight: blackboard.sight.save(name_of),
            fright: blackboard.fright().and_then(name_of),
            arsenal: blackboard.arsenal.clone(),
            swing: blackboard.swing,
            shove: blackboard.shove,
            lead: blackboard.lead,
            home: blackboard.post.home,
            is_leashed: blackboard.post.is_leashed,
            given_up_at: blackboard.post.given_up_at,
            poise: blackboard.steadiness,
            last_stand: blackboard.last_stand,
            patrol_point: blackboard.post.route().index as u32,
            patrols_backwards: blackboard.post.route().backwards,
            previous_patrol_point: blackboard.post.route().came_from as u32,
            order: blackboard.order.as_ref().and_then(|active| active.order.retargeted(|id| name_of(*id))),
            order_status: blackboard.order_status,
            turn: blackboard.token.save(name_of),
        }
    }

    /// Queued events are dropped. Call [`Self::load_actors`] next.
    pub fn load<Name>(&mut self, saved: &SavedBrain<Name>, state: StateId, previous: StateId) {
        self.state = ActiveState::enter(state, &self.scripts);
        if let Some(timers) = saved.timers.clone() {
            self.state.load(timers);
        }
        if let ActiveState::Dead(corpse) = &mut self.state {
            corpse.resume();
        }
        (self.previous, self.reason, self.intent) = (previous, saved.reason.clone(), Intent::REST);
        let blackboard = &mut self.blackboard;
        blackboard.events.clear();
        SavedBehaviour::give_to(saved.behaviour.as_deref(), blackboard);
        blackboard.has_fallen = state == StateId::Dead;
        if let Some(own) = &mut blackboard.tactical {
            **own = Tactical { squad: own.squad, leader: own.leader, ..Tactical::default() };
        }
        (self.is_asking, blackboard.footwork) = Default::default();
        (blackboard.interrupted, blackboard.post.given_up_at) = (previous, saved.given_up_at);
        (blackboard.random, blackboard.arsenal, blackboard.shove) =
            (saved.random.clone(), saved.arsenal.clone(), saved.shove);
        (blackboard.lead, blackboard.post.home, blackboard.post.is_leashed) =
            (saved.lead, saved.home, saved.is_leashed);
        (blackboard.steadiness, blackboard.last_stand) = (saved.poise, saved.last_stand);
        blackboard.condition = saved.combat.as_ref().and_then(|combat| combat.condition.clone());
        blackboard.condition.iter_mut().for_each(|own| own.modifiers = Default::default());
        blackboard.post.is_home_new = true;
        if (saved.patrol_point, saved.previous_patrol_point, saved.patrols_backwards) != (0, 0, false)
            || !blackboard.post.route().is_empty()
        {
            let route = blackboard.post.route_mut();
            (route.index, route.backwards) = (saved.patrol_point as usize, saved.patrols_backwards);
            route.came_from = saved.previous_patrol_point as usize;
        }
    }

    /// Restores whom it was after. It can be repeated, once more of them exist. An order under way fails, unless
    /// the save has the same.
    pub fn load_actors<Name>(&mut self, saved: &SavedBrain<Name>, find: &dyn Fn(&Name) -> Option<ActorId>) {
        // The dead hold a spent token until its time is up.
        self.blackboard.token =
            saved.turn.as_ref().and_then(|turn| TokenClaim::load(turn, find)).unwrap_or_default();
        let is_dead = self.state() == StateId::Dead;
        let find = &|name: &Name| find(name).filter(|_| !is_dead);
        let takes_orders = matches!(
            self.state,
            ActiveState::Ordered(_) | ActiveState::Stagger(_) | ActiveState::Scripted(_)
        );
        let blackboard = &mut self.blackboard;
        blackboard.sight.load(&saved.sight, find);
        blackboard.calm_down();
        if let Some(id) = saved.fright.as_ref().and_then(find) {
            blackboard.threats().frighten(id);
        }
        let corpses = saved.behaviour.iter().flat_map(|it| &it.corpses).filter_map(find);
        corpses.for_each(|corpse| blackboard.clues().note(corpse));
        // Ending an order and starting one would end its visit.
        let activity = blackboard.activity.take();
        let order = saved.order.as_ref().and_then(|order| order.retargeted(find)).filter(|_| takes_orders);
        blackboard.order.take_if(|active| Some(active.order) == order);
        blackboard.finish_order(false);
        blackboard.order_status =
            if saved.order_status == OrderStatus::Running { OrderStatus::Failed } else { saved.order_status };
        if let Some(order) = order {
            blackboard.start_order(order);
        }
        blackboard.activity = activity;
        let can_swing = matches!(self.state, ActiveState::Attack(_)) || blackboard.ordered_target().is_some();
        let goes_on = is_dead || can_swing && blackboard.sight.target().is_some();
        blackboard.swing = if goes_on { saved.swing } else { Swing::default() };
        blackboard.commitment = saved.combat.as_ref().filter(|_| goes_on).and_then(|combat| {
            let struck = combat.struck.iter().filter_map(find).collect();
            Some(Box::new(Commitment { struck, ..*combat.commitment.clone()? }))
        });
        // Starting an order ends a combo.
        blackboard.arsenal.clone_from(&saved.arsenal);
        self.blackboard.target_id = blackboard.sight.target().map(|target| target.id);
    }
}
