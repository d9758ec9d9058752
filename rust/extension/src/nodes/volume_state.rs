//! What changes of an `AIDoor` or an `AINavVolume` in play, for saves and for other peers.

use crate::network::{Listener, Topic};
use crate::support::convert::{is_in_bounds, lookup, to_core, to_engine, widen};
use crate::support::vitals::Vitals;
use glam::Vec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

/// Every name here is part of the saved format.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum VolumeState {
    Door {
        size: Vec3,
        is_open: bool,
        locked: bool,
        /// That of its parent. At 0 it has been broken down.
        health: Option<f32>,
    },
    Volume {
        size: Vec3,
        blocked: bool,
        travel_cost: f32,
        /// The rows of its basis, and its position in its parent.
        transform: [Vec3; 4],
    },
}

fn vitals_of(door: &Gd<Node3D>) -> Option<std::rc::Rc<Vitals>> {
    Vitals::of(&*door.get_parent()?)
}

impl VolumeState {
    /// `None` for any other node.
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let is_door = node.is_class("AIDoor");
        let node = (is_door || node.is_class("AINavVolume")).then(|| node.clone().cast::<Node3D>())?;
        let (size, flag) =
            (to_core(node.get("size").try_to().ok()?), |name: &str| node.get(name).booleanize());
        if is_door {
            let health = vitals_of(&node).map(|vitals| vitals.get().current());
            return Some(Self::Door { size, is_open: flag("is_open"), locked: flag("locked"), health });
        }
        let Transform3D { basis: Basis { rows: [x, y, z] }, origin } = node.get_transform();
        let (transform, travel_cost) =
            ([x, y, z, origin].map(to_core), node.get("travel_cost").try_to::<f64>().ok()? as f32);
        transform.into_iter().all(is_in_bounds).then(|| Self::Volume {
            size,
            blocked: flag("blocked"),
            travel_cost,
            transform,
        })
    }

    /// Nothing happens to a node of another class. This reaches scripts.
    pub fn give_to(&self, node: &Gd<Node>) -> Option<()> {
        Self::of(node)
            .filter(|own| own != self && std::mem::discriminant(own) == std::mem::discriminant(self))?;
        let mut node = node.clone().cast::<Node3D>();
        match *self {
            Self::Door { size, is_open, locked, health } => {
                let vitals = vitals_of(&node);
                node.set("size", &to_engine(size).to_variant());
                node.set("locked", &locked.to_variant());
                node.set("is_open", &is_open.to_variant());
                let (vitals, health) = vitals.zip(health).filter(|pair| pair.1.is_finite())?;
                vitals.change(vitals.get().with_current(health), None);
            }
            Self::Volume { size, blocked, travel_cost, transform } => {
                node.set("size", &to_engine(size).to_variant());
                node.set("blocked", &blocked.to_variant());
                node.set("travel_cost", &widen(travel_cost).to_variant());
                let [x, y, z, origin] =
                    transform.into_iter().all(is_in_bounds).then_some(transform)?.map(to_engine);
                node.set_transform(Transform3D::new(Basis::from_rows(x, y, z), origin));
            }
        }
        Some(())
    }
}

pub(super) struct VolumeTopic(pub InstanceId);

impl Topic for VolumeTopic {
    fn publish(&self, listener: &mut Listener) {
        lookup(Some(self.0))
            .and_then(|node| VolumeState::of(&node))
            .iter()
            .for_each(|state| listener.send_if_changed(state));
    }

    fn receive(&self, bytes: &[u8]) {
        let state = postcard::from_bytes::<VolumeState>(bytes).ok();
        state.zip(lookup(Some(self.0))).and_then(|(state, node)| state.give_to(&node));
    }
}
