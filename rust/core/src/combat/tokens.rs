//! The queue of those who want to attack one target, first come first served.

use crate::ids::ActorId;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Mine,
    /// It may close in, but not attack. One that has attacked keeps the turn until its cooldown is over.
    Spent,
    /// Behind this many others who wait.
    Waiting(u32),
}

struct Claim {
    target: ActorId,
    place: u32,
    was_renewed: bool,
    is_spent: bool,
    /// It keeps its place in the order, but is not counted until it gets within reach.
    is_set_aside: bool,
    /// Runs while it has the turn.
    time_left: Option<f32>,
}

#[derive(Default)]
pub struct AttackTokens {
    claims: FxHashMap<ActorId, Claim>,
    order: Vec<ActorId>,
    queue_lengths: FxHashMap<ActorId, u32>,
}

impl AttackTokens {
    /// Whoever has stopped asking, or has had its time, leaves the queue.
    pub fn begin_tick(&mut self, delta: f32) {
        self.queue_lengths.clear();
        self.order.retain(|id| {
            let Some(claim) = self.claims.get_mut(id) else { return false };
            claim.time_left = claim.time_left.map(|time_left| time_left - delta);
            let stays = (std::mem::take(&mut claim.was_renewed) || claim.is_spent)
                && claim.time_left.is_none_or(|time_left| time_left > delta * 0.5);
            if !stays {
                self.claims.remove(id);
            } else if claim.is_spent {
                claim.place = join(&mut self.queue_lengths, claim.target);
            }
            stays
        });
        for id in &self.order {
            if let Some(claim) =
                self.claims.get_mut(id).filter(|claim| !claim.is_spent && !claim.is_set_aside)
            {
                claim.place = join(&mut self.queue_lengths, claim.target);
            }
        }
    }

    /// Must be asked in every tick. A turn that is not used within `patience` is lost.
    pub(crate) fn ask(
        &mut self,
        id: ActorId,
        target: ActorId,
        limit: u32,
        patience: f32,
        is_in_reach: bool,
    ) -> Turn {
        let claim = self.claims.entry(id).or_insert_with(|| {
            self.order.push(id);
            let place = join(&mut self.queue_lengths, target);
            Claim { target, place, was_renewed: true, is_spent: false, is_set_aside: false, time_left: None }
        });
        // A claim on a former target lapses first.
        claim.was_renewed = claim.target == target;
        match claim.place.checked_sub(limit) {
            _ if claim.is_spent || !claim.was_renewed => Turn::Spent,
            _ if claim.is_set_aside && !is_in_reach => Turn::Spent,
            _ if std::mem::take(&mut claim.is_set_aside) => Turn::Waiting(0),
            Some(ahead) => {
                claim.time_left = None;
                Turn::Waiting(ahead)
            }
            None => {
                claim.time_left.get_or_insert(patience);
                Turn::Mine
            }
        }
    }

    pub(crate) fn set_aside(&mut self, id: ActorId) {
        if let Some(claim) = self.claims.get_mut(&id) {
            (claim.is_set_aside, claim.time_left) = (true, None);
        }
    }

    pub(crate) fn spend(&mut self, id: ActorId, time_left: f32) {
        if let Some(claim) = self.claims.get_mut(&id) {
            (claim.is_spent, claim.time_left) = (true, Some(time_left));
        }
    }
}

fn join(queue_lengths: &mut FxHashMap<ActorId, u32>, target: ActorId) -> u32 {
    let length = queue_lengths.entry(target).or_default();
    std::mem::replace(length, *length + 1)
}
