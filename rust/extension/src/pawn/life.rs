//! The end of one life, and the start of the next.

use super::{Pawn, Setup};
use enemy_ai_core::Agent;
use enemy_ai_core::behavior::StateId;
use std::rc::Rc;

impl Pawn {
    /// Whatever killed it, its health and its spawner's count agree before anyone is told.
    pub(super) fn pass_away(&self) {
        if self.agent.borrow().brain.state() == StateId::Dead {
            self.leave_head_count();
            self.set_health(0.0);
        }
    }

    pub(super) fn leave_head_count(&self) {
        self.membership.borrow_mut().iter_mut().for_each(|membership| membership.set_counted(false));
    }

    /// Makes it as it was before its first life. No signal is sent.
    pub fn reset(self: &Rc<Self>, setup: &Setup, spare_seed: u64) {
        self.configure(|own| *own = setup.clone());
        *self.agent.borrow_mut() = Agent::new(if setup.seed == 0 { spare_seed } else { setup.seed as u64 });
        if let Some(extras) = self.extras.borrow_mut().as_mut() {
            extras.last_load = None;
        }
        self.begin_life();
    }

    /// Undoes what dying did to the body.
    pub(super) fn begin_life(&self) {
        self.life.set(self.life.get().wrapping_add(1));
        self.desired_velocity.take();
        self.chores_due.set(true);
        if let Some(mut rig) = self.rig.try_borrow_mut().ok().and_then(|mut rig| rig.take()) {
            rig.restore();
            self.rig.replace(Some(rig));
        }
    }
}
