//! What a host can ask a brain.

use super::Brain;
use super::order::OrderStatus;
use super::patrol::PatrolPoint;
use super::state::{State, StateId};
use crate::ids::ActorId;
use crate::locomotion::Go;
use crate::perception::Sight;
use crate::tactics::flee::Stop;
use glam::Vec3;

impl Brain {
    #[inline]
    pub fn state(&self) -> StateId {
        self.state.id()
    }

    pub fn previous_state(&self) -> StateId {
        self.previous
    }

    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Whom it hunts or, for prey, the nearest one that it flees from.
    pub fn target(&self) -> Option<ActorId> {
        self.target
    }

    pub fn sight(&self) -> &Sight {
        &self.blackboard.sight
    }

    pub fn senses_target(&self) -> bool {
        self.blackboard.sight.focus().map_or(self.target.is_some(), |focus| focus.sensed)
    }

    /// Everyone whom the host must keep in the cast for it.
    pub fn acquaintances(&self) -> impl Iterator<Item = ActorId> {
        let ordered = self.blackboard.order.as_ref().and_then(|active| active.target());
        self.blackboard
            .sight
            .acquaintances()
            .chain(self.target)
            .chain(self.blackboard.threats.attacker())
            .chain(ordered)
    }

    pub fn home(&self) -> Option<Vec3> {
        self.blackboard.home.map(|home| home.at)
    }

    pub fn destination(&self) -> Option<Vec3> {
        match (&self.state, self.intent.go) {
            (State::Flee(flight), _) => flight.destination(),
            (_, Go::To(goal)) => Some(goal.at),
            _ => None,
        }
    }

    /// The flight that it has planned, if it is fleeing by a plan.
    pub fn planned_flight(&self) -> &[Stop] {
        match &self.state {
            State::Flee(flight) => flight.stops(),
            _ => &[],
        }
    }

    /// Whether the hitbox should be live.
    #[inline]
    pub fn is_striking(&self) -> bool {
        self.blackboard.swing.is_striking()
    }

    #[inline]
    pub fn is_swinging(&self) -> bool {
        self.blackboard.swing.is_under_way()
    }

    /// The place in the rules of the attack that it started last.
    pub fn last_attack(&self) -> u8 {
        self.blackboard.arsenal.last_drawn
    }

    pub fn is_waiting_for_turn(&self) -> bool {
        self.blackboard.footwork.is_waiting
    }

    pub fn order_status(&self) -> OrderStatus {
        self.blackboard.order_status
    }

    /// Whether the host carries out the current state.
    #[inline]
    pub fn is_scripted(&self) -> bool {
        matches!(self.state, State::Scripted(_))
    }

    /// From 0 to 1 while the corpse sinks or fades.
    pub fn removal_progress(&self) -> f32 {
        match &self.state {
            State::Dead(corpse) => corpse.removal_progress(),
            _ => 0.0,
        }
    }

    pub fn patrol_route(&self) -> &[PatrolPoint] {
        &self.blackboard.route.points
    }

    pub fn has_patrol_route(&self) -> bool {
        !self.blackboard.route.is_empty()
    }

    /// Whether the senses and a stagger may end the current state.
    pub(super) fn is_interruptible(&self) -> bool {
        match self.state() {
            id @ StateId::Custom(_) => {
                self.scripted.iter().all(|state| state.id != id || state.is_interruptible)
            }
            id => id != StateId::Dead,
        }
    }

    pub(super) fn is_replaced(&self, id: StateId) -> bool {
        self.scripted.iter().any(|state| state.id == id)
    }
}
