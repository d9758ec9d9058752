//! What changes of an `AISpot`, an `AIClock` or an `AIVisibilityArea` in play, for saves and for other peers.

use crate::network::{self, Listener, Topic};
use crate::runtime::{self, fixtures};
use crate::support::convert::lookup;
use crate::support::registry::{self, NodeKind};
use glam::Vec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// Other peers run a clock themselves, and are told its hour so often in an hour.
const CORRECTIONS_AN_HOUR: f64 = 4.0;

/// Every name here is part of the saved format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FixtureState {
    Spot {
        enabled: bool,
        /// Actors go by their names.
        user: Option<String>,
        carrier: Option<String>,
        /// The origin and the yaw of one that is portable, and is not being carried.
        pose: Option<(Vec3, f32)>,
    },
    Clock {
        hour: f64,
        day_length: f64,
    },
    Shade {
        visibility: f64,
    },
}

pub(super) trait Stateful {
    fn state(&self) -> FixtureState;
    /// What gives a state to a node of this class. That reaches scripts, so the node must not be bound.
    fn restorer(&self) -> fn(Gd<Node>, FixtureState) -> Option<()>;
}

impl NodeKind for dyn Stateful {
    const CLASSES: &[&str] = &["AISpot", "AIClock", "AIVisibilityArea"];
}

impl FixtureState {
    /// `None` for any other node.
    pub fn of(node: Gd<Node>) -> Option<Self> {
        Some(registry::cast::<dyn Stateful>(node)?.dyn_bind().state())
    }

    /// Nothing happens to a node of another class. This reaches scripts.
    pub fn give_to(self, node: Gd<Node>) -> Option<()> {
        let restore = registry::cast::<dyn Stateful>(node.clone())?.dyn_bind().restorer();
        restore(node, self)
    }

    fn roughly(&self) -> Self {
        match *self {
            Self::Clock { hour, day_length } => {
                Self::Clock { hour: (hour * CORRECTIONS_AN_HOUR).floor(), day_length }
            }
            _ => self.clone(),
        }
    }
}

struct FixtureTopic(InstanceId);

impl Topic for FixtureTopic {
    fn publish(&self, listener: &mut Listener) {
        let (last, state) = (
            listener.memory::<RefCell<Option<FixtureState>>>(),
            lookup(Some(self.0)).and_then(FixtureState::of),
        );
        let is_news = |state: &FixtureState| last.replace(Some(state.roughly())) != Some(state.roughly());
        state.filter(is_news).iter().for_each(|state| listener.send(state, false));
    }

    fn receive(&self, bytes: &[u8]) {
        let state = postcard::from_bytes::<FixtureState>(bytes).ok();
        state.zip(lookup(Some(self.0))).and_then(|(state, node)| state.give_to(node));
    }
}

/// For one that has entered the tree of a running game.
pub(super) fn enter(node: InstanceId) {
    runtime::connect();
    fixtures::mark_changed(node);
    network::offer(node, Rc::new(FixtureTopic(node)));
}
