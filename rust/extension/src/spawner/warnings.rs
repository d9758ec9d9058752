//! Says each set-up mistake once.

use crate::support::report;
use godot::prelude::*;
use std::cell::RefCell;

#[derive(Default)]
pub struct Warnings {
    said: RefCell<Vec<&'static str>>,
}

impl Warnings {
    pub fn say_once(&self, spawner: InstanceId, message: &'static str) {
        if !self.said.borrow().contains(&message) {
            self.said.borrow_mut().push(message);
            report::warn(spawner, message);
        }
    }
}
