//! How far an enemy has got with the steps of its state.

use godot::prelude::*;
use serde::{Deserialize, Serialize};

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct StepProgress {
    /// Its place in the state's `steps`.
    pub index: usize,
    /// `None` until the step has begun.
    pub time_left: Option<f32>,
    /// The seconds since the first step. It waits while they are below 0.
    pub age: f32,
    pub is_over: bool,
    /// The node that it has chosen from a group.
    #[serde(skip)]
    pub place: Option<InstanceId>,
}
