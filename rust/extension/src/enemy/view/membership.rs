//! The head count, kept right however an enemy leaves: killed, despawned or freed by the game.

use crate::resources::AIVariant;
use glam::Vec3;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Default)]
pub struct Ledger {
    pub alive: Cell<u32>,
    pub closed: Cell<bool>,
    /// Roots of enemies whose membership has ended.
    pub departed: RefCell<Vec<InstanceId>>,
    /// Those that the spawner should make, each with the root of the enemy that has split.
    pub pieces: RefCell<Vec<(InstanceId, Piece)>>,
    /// For so many more seconds, one who has died may yet split.
    pub splits_for: Cell<f32>,
}

#[derive(Clone)]
pub struct Piece {
    pub feet: Vec3,
    pub yaw: f32,
    pub variant: Gd<AIVariant>,
}

/// Held by a spawned enemy's view. Dropping it hands the enemy back.
pub struct Membership {
    ledger: Rc<Ledger>,
    root: InstanceId,
    counted: bool,
}

impl Membership {
    pub fn new(ledger: &Rc<Ledger>, root: InstanceId) -> Self {
        ledger.alive.set(ledger.alive.get() + 1);
        Self { ledger: ledger.clone(), root, counted: true }
    }

    pub fn is_counted(&self) -> bool {
        self.counted
    }

    pub fn set_counted(&mut self, counted: bool) {
        let was_counted = std::mem::replace(&mut self.counted, counted);
        self.ledger.alive.set(self.ledger.alive.get() + u32::from(counted) - u32::from(was_counted));
    }

    /// Keeps its wave from ending for so many seconds.
    pub fn await_pieces(&self, time: f32) {
        self.ledger.splits_for.update(|known| known.max(time));
    }

    pub fn ask_for(&self, piece: Piece) {
        self.ledger.pieces.borrow_mut().push((self.root, piece));
    }

    /// False once the spawner has been freed and the enemy has outlived it.
    pub fn has_spawner(&self) -> bool {
        !self.ledger.closed.get()
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.set_counted(false);
        self.ledger.departed.borrow_mut().push(self.root);
    }
}
