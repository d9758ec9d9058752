//! Says each set-up mistake once.

use crate::support::report;
use godot::prelude::*;
use std::cell::RefCell;

#[derive(Default)]
pub struct Warnings {
    said: RefCell<Vec<String>>,
}

impl Warnings {
    pub fn say_once(&self, spawner: InstanceId, message: &str) {
        if !self.said.borrow().iter().any(|said| said == message) {
            self.said.borrow_mut().push(message.into());
            report::warn(spawner, message);
        }
    }
}
