//! The start of a new life, from a pool, a save or another peer.

use super::scripting;
use super::view::{NodeView, Pending, Setup};
use std::rc::Rc;

/// Makes it as it was before its first life. No signal is sent.
pub fn reset(view: &Rc<NodeView>, setup: &Setup, spare_seed: u64) {
    view.configure(|own| *own = setup.clone());
    view.agent.with(|agent| agent.restart(if setup.seed == 0 { spare_seed } else { setup.seed as u64 }));
    view.in_optional_state(|optional| optional.last_load.take());
    scripting::forget_steps(view);
    begin(view);
}

/// Undoes what dying did to the body.
pub(super) fn begin(view: &NodeView) {
    view.count(|counters| &mut counters.lives);
    view.links().vitals.iter().for_each(|vitals| vitals.forget_hits());
    view.desired_velocity.take();
    view.request(Pending::Sync);
    // Restoring can run scripts, so the rig is lent out for it.
    if let Some(mut rig) = view.with_rig(|_| ()).and_then(|()| view.rig.take()) {
        rig.restore();
        view.rig.replace(Some(rig));
    }
}

/// A shot from before a load must not land after it.
pub fn cancel_projectiles(view: &NodeView) {
    view.count(|counters| &mut counters.loads);
}
