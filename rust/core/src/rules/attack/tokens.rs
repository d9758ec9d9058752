//! Attack tokens: only so many may attack one target at once, first come first served.
//!
//! Each enemy keeps its own [`TokenClaim`], with its timers. The shared queue only hands out places, and a target has
//! one queue for all nodes and hordes.

use crate::base::ids::ActorId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Turn {
    Mine,
    /// It may close in, but not attack. One that has attacked keeps the token until its cooldown is over.
    Spent,
    /// Behind this many others who wait.
    Waiting(u32),
}

/// What an agent tells the queue after each tick in which it wants to stay in it.
#[derive(Clone, Copy)]
pub(crate) struct TokenRequest {
    target: ActorId,
    /// It goes to the back.
    is_new: bool,
    is_spent: bool,
    /// For how long a spent token stays taken, should its holder leave or be paused, in seconds.
    taken_for: f32,
    /// It keeps its place in the order, but is not counted until it gets within reach.
    is_set_aside: bool,
}

impl TokenRequest {
    fn new(target: ActorId) -> Self {
        Self { target, is_new: true, is_spent: false, taken_for: 0.0, is_set_aside: false }
    }
}

#[derive(Default)]
pub(crate) struct TokenClaim {
    request: Option<TokenRequest>,
    was_renewed: bool,
    /// Runs while it has the token.
    time_left: Option<f32>,
    /// Its number in the queue, kept here for a save.
    pub ticket: u64,
}

/// A place in the queue for a target. Every name here is part of the saved format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedTurn<Name> {
    target: Name,
    ticket: u64,
    is_spent: bool,
    is_set_aside: bool,
    time_left: Option<f32>,
}

impl TokenClaim {
    /// Must be asked in every tick. A token that is not used within `patience` is lost.
    pub fn ask(
        &mut self,
        (id, target): (ActorId, ActorId),
        limit: u32,
        patience: f32,
        is_in_reach: bool,
        tokens: &AttackTokens,
    ) -> Turn {
        let request = self.request.get_or_insert(TokenRequest::new(target));
        // A claim on a former target lapses first.
        self.was_renewed = request.target == target;
        match tokens.queued.get(&id).filter(|_| !request.is_new) {
            _ if request.is_spent || !self.was_renewed => Turn::Spent,
            None => tokens.length_of_queue(target).checked_sub(limit).map_or(Turn::Spent, Turn::Waiting),
            _ if request.is_set_aside && !is_in_reach => Turn::Spent,
            _ if std::mem::take(&mut request.is_set_aside) => Turn::Waiting(0),
            Some(queued) if queued.place >= limit => {
                self.time_left = None;
                Turn::Waiting(queued.place - limit)
            }
            Some(_) => {
                self.time_left.get_or_insert(patience);
                Turn::Mine
            }
        }
    }

    pub fn save<Name>(&self, name_of: &dyn Fn(ActorId) -> Option<Name>) -> Option<SavedTurn<Name>> {
        let TokenRequest { target, is_spent, is_set_aside, .. } = self.request.filter(|it| !it.is_new)?;
        Some(SavedTurn {
            target: name_of(target)?,
            ticket: self.ticket,
            is_spent,
            is_set_aside,
            time_left: self.time_left,
        })
    }

    /// [`AttackTokens::resume`] must follow.
    pub fn load<Name>(saved: &SavedTurn<Name>, find: &dyn Fn(&Name) -> Option<ActorId>) -> Option<Self> {
        let &SavedTurn { ticket, is_spent, is_set_aside, time_left, .. } = saved;
        let taken_for = time_left.filter(|_| is_spent).unwrap_or(0.0);
        let request =
            TokenRequest { target: find(&saved.target)?, is_new: false, is_spent, taken_for, is_set_aside };
        Some(Self { request: Some(request), was_renewed: false, time_left, ticket })
    }

    /// Whether it first asked in this tick, and so has no place yet.
    pub fn is_unanswered(&self) -> bool {
        self.request.is_some_and(|request| request.is_new)
    }

    pub fn set_aside(&mut self) {
        if let Some(request) = &mut self.request {
            (request.is_set_aside, self.time_left) = (true, None);
        }
    }

    pub fn spend(&mut self, time_left: f32) {
        if let Some(request) = &mut self.request {
            (request.is_spent, self.time_left) = (true, Some(time_left));
        }
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        self.request.is_some()
    }

    /// Whoever has stopped asking leaves the queue, and whoever has had its time goes to the back.
    pub fn end_tick(&mut self, delta: f32) -> Option<TokenRequest> {
        let mut request = self.request.take()?;
        let was_renewed = std::mem::take(&mut self.was_renewed);
        self.time_left = self.time_left.map(|time_left| time_left - delta);
        if self.time_left.take_if(|time_left| *time_left <= delta * 0.5).is_some() {
            request = TokenRequest::new(request.target);
        }
        if !(was_renewed || request.is_spent) {
            self.time_left = None;
            return None;
        }
        request.taken_for = self.time_left.filter(|_| request.is_spent).unwrap_or(0.0);
        self.request = Some(TokenRequest { is_new: false, ..request });
        Some(request)
    }
}

struct Queued {
    request: TokenRequest,
    ticket: u64,
    place: u32,
    was_renewed: bool,
    /// For how much longer its last request stands, in seconds.
    stands_for: f32,
    is_paused: bool,
}

#[derive(Default)]
pub(crate) struct AttackTokens {
    queued: FxHashMap<ActorId, Queued>,
    /// By ticket. One who has gone to the back is also here with its old ticket, until the next tick.
    order: Vec<(ActorId, u64)>,
    queue_lengths: FxHashMap<ActorId, u32>,
    tickets: u64,
    /// Someone has been loaded since the last tick.
    has_resumed: bool,
}

impl AttackTokens {
    /// One who does not think in every tick says for how many seconds its request stands. Returns its ticket.
    pub(crate) fn renew(&mut self, id: ActorId, request: Option<TokenRequest>, stands_for: f32) -> u64 {
        let Some(request) = request else {
            self.queued.get_mut(&id).into_iter().for_each(|queued| queued.stands_for = 0.0);
            return 0;
        };
        if let Some(queued) = self.queued.get_mut(&id).filter(|_| !request.is_new) {
            (queued.request, queued.was_renewed, queued.stands_for) = (request, true, stands_for);
            return queued.ticket;
        }
        self.tickets += 1;
        self.enter(id, request, self.tickets, stands_for);
        self.tickets
    }

    /// Gives one who has been loaded the place that it had, if any. It last renewed that `age` seconds ago.
    pub(crate) fn resume(&mut self, id: ActorId, claim: &TokenClaim, [age, stands_for]: [f32; 2]) {
        self.queued.remove(&id);
        self.has_resumed = true;
        if let Some(request) = claim.request.filter(|request| age <= stands_for.max(request.taken_for)) {
            self.tickets = self.tickets.max(claim.ticket);
            let request = TokenRequest { taken_for: request.taken_for - age, ..request };
            self.enter(id, request, claim.ticket, stands_for - age);
        }
    }

    /// After a load, old tickets are put in order, and those whom it removed hold nobody up.
    pub(crate) fn settle_load(&mut self, exists: impl Fn(ActorId) -> bool) {
        if std::mem::take(&mut self.has_resumed) {
            self.queued.retain(|id, _| exists(*id));
            self.order.sort_unstable_by_key(|(id, ticket)| (*ticket, *id));
            self.order.dedup();
        }
    }

    fn enter(&mut self, id: ActorId, request: TokenRequest, ticket: u64, stands_for: f32) {
        self.order.push((id, ticket));
        self.queued.insert(
            id,
            Queued { request, ticket, place: u32::MAX, was_renewed: true, stands_for, is_paused: false },
        );
    }

    /// One who is paused keeps its place in the order, and holds nobody up beyond its cooldown.
    pub(crate) fn assign_places(&mut self, delta: f32, is_paused: impl Fn(ActorId) -> bool) {
        self.queue_lengths.clear();
        self.order.retain(|(id, ticket)| {
            let Some(queued) = self.queued.get_mut(id).filter(|queued| queued.ticket == *ticket) else {
                return false;
            };
            let was_renewed = std::mem::take(&mut queued.was_renewed);
            let was_paused = std::mem::replace(&mut queued.is_paused, is_paused(*id));
            queued.request.taken_for -= if was_renewed { 0.0 } else { delta };
            queued.stands_for -= if was_renewed || was_paused { 0.0 } else { delta };
            let stays = was_renewed
                || was_paused
                || queued.stands_for > 0.0
                || queued.request.taken_for > delta * 0.5;
            if !stays {
                self.queued.remove(id);
            }
            stays
        });
        // Those who have attacked come first, since they cannot give their tokens back.
        for is_spent in [true, false] {
            for (id, _) in &self.order {
                let counts = |queued: &&mut Queued| {
                    let request = queued.request;
                    request.is_spent == is_spent
                        && (is_spent || !request.is_set_aside)
                        && (!queued.is_paused || request.taken_for > delta * 0.5)
                };
                if let Some(queued) = self.queued.get_mut(id).filter(counts) {
                    let length = self.queue_lengths.entry(queued.request.target).or_default();
                    queued.place = std::mem::replace(length, *length + 1);
                }
            }
        }
    }

    fn length_of_queue(&self, target: ActorId) -> u32 {
        self.queue_lengths.get(&target).copied().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const DELTA: f32 = 0.1;
    const PATIENCE: f32 = 1.0;

    /// Those who ask do so for the same target.
    fn tick(
        tokens: &mut AttackTokens,
        claims: &mut [TokenClaim],
        limit: u32,
        asks: impl Fn(usize) -> bool,
    ) -> Vec<Option<Turn>> {
        tokens.assign_places(DELTA, |_| false);
        let turn = |(index, claim): (usize, &mut TokenClaim)| {
            let id = ActorId(index as u64);
            let turn = asks(index).then(|| claim.ask((id, ActorId(99)), limit, PATIENCE, true, tokens));
            tokens.renew(id, claim.end_tick(DELTA), 0.0);
            turn
        };
        claims.iter_mut().enumerate().map(turn).collect()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn no_more_hold_a_token_than_the_limit(
            limit in 1..4_u32,
            rounds in prop::collection::vec(any::<u8>(), 1..30),
        ) {
            let (mut tokens, mut claims) = (AttackTokens::default(), <[TokenClaim; 8]>::default());
            for askers in rounds.into_iter().flat_map(|askers| [askers; 3]) {
                let turns = tick(&mut tokens, &mut claims, limit, |index| askers >> index & 1 == 1);
                let holders = turns.iter().filter(|turn| **turn == Some(Turn::Mine)).count();
                prop_assert!(holders <= limit as usize);
            }
        }
    }

    #[test]
    fn an_unused_token_goes_round_in_the_order_of_asking() {
        let (mut tokens, mut claims) = (AttackTokens::default(), <[TokenClaim; 3]>::default());
        tick(&mut tokens, &mut claims, 1, |index| index == 2);
        let holder =
            |_| tick(&mut tokens, &mut claims, 1, |_| true).iter().position(|turn| *turn == Some(Turn::Mine));
        assert_eq!(
            (0..40).map(holder).collect::<Vec<_>>(),
            [2, 0, 1, 2].map(|holder| [Some(holder); 10]).concat()
        );
    }
}
