//! The nodes that furnish a world, such as spots and shadows. Each is read only when it has changed.

use crate::support::convert::lookup;
use enemy_ai_core::base::ids::ActorId;
use godot::classes::Engine;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::ops::Bound;
use std::sync::{Mutex, MutexGuard, PoisonError};

const POLLS_A_TICK: usize = 4;

/// With the physics tick in which it is due.
type Delayed = (u64, InstanceId, fn(InstanceId));

thread_local! {
    static DELAYED: RefCell<VecDeque<Delayed>> = RefCell::default();
    /// With the last that has had its turn.
    static POLLED: RefCell<(BTreeSet<InstanceId>, Option<InstanceId>)> = RefCell::default();
}

/// What someone has done with a spot.
#[derive(Clone, Copy)]
pub enum SpotUse {
    Entered(ActorId),
    Left(ActorId),
    Taken(ActorId),
}

pub trait Fixture {
    /// Tells its world of itself. This reaches no script.
    fn furnish(&mut self);

    /// Returns the signal to send, once the node is no longer bound, and whom that is about.
    fn note_use(&mut self, _: SpotUse) -> Option<(&'static str, ActorId)> {
        None
    }
}

/// Scripts in process groups set properties from several threads.
fn changed() -> MutexGuard<'static, BTreeSet<InstanceId>> {
    static CHANGED: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());
    CHANGED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn find(node: InstanceId) -> Option<DynGd<Node, dyn Fixture>> {
    lookup::<Node>(Some(node))?.try_dynify().ok()
}

/// It is read before the next step.
pub fn mark_changed(node: InstanceId) {
    changed().insert(node);
}

/// For a node that is not told of all its changes. A few of those are read in each tick, in turn.
pub fn poll(node: InstanceId, is_wanted: bool) {
    POLLED.with_borrow_mut(|(all, _)| if is_wanted { all.insert(node) } else { all.remove(&node) });
}

/// In seconds of play. The node may have been freed by then.
pub fn after(delay: f64, node: InstanceId, work: fn(InstanceId)) {
    let engine = Engine::singleton();
    let due = engine.get_physics_frames() + (delay * f64::from(engine.get_physics_ticks_per_second())) as u64;
    DELAYED.with_borrow_mut(|all| all.push_back((due, node, work)));
}

pub(super) fn begin_tick() {
    let is_due = |first: &mut Delayed| first.0 <= Engine::singleton().get_physics_frames();
    while let Some((_, node, work)) = DELAYED.with_borrow_mut(|all| all.pop_front_if(is_due)) {
        work(node);
    }
    POLLED.with_borrow_mut(|(all, last)| {
        let rest = all.range((last.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded));
        *last = rest.take(POLLS_A_TICK).inspect(|node| mark_changed(**node)).last().copied();
    });
    furnish_worlds();
}

/// Nothing may be borrowed.
pub fn furnish_worlds() {
    let nodes = std::mem::take(&mut *changed());
    nodes.into_iter().filter_map(find).for_each(|mut node| node.dyn_bind_mut().furnish());
}

/// This reaches scripts.
pub(super) fn announce_use(spot: InstanceId, deed: SpotUse) -> Option<()> {
    let mut spot = find(spot)?;
    let (signal, user) = spot.dyn_bind_mut().note_use(deed)?;
    spot.emit_signal(signal, vslice![super::actor_names::node_of(user)]);
    Some(())
}
