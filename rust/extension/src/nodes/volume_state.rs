//! What changes of an `AIDoor` or an `AINavVolume` in play, for saves and for other peers.

use crate::network::{Listener, Topic};
use crate::support::convert::{is_in_bounds, lookup, numbers_of, set_numbers, to_core, to_engine, widen};
use crate::support::registry;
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

fn vitals_of(door: &Gd<Node>) -> Option<std::rc::Rc<Vitals>> {
    Vitals::of(&*door.get_parent()?)
}

/// In 2D: its two axes, nothing, and its position.
fn transform_of(node: &Gd<Node>) -> Option<[Vec3; 4]> {
    match_class! { node.clone(),
        node @ Node3D => {
            let Transform3D { basis: Basis { rows: [x, y, z] }, origin } = node.get_transform();
            Some([x, y, z, origin].map(to_core))
        },
        node @ Node2D => {
            let Transform2D { a, b, origin } = node.get_transform();
            Some([a, b, Vector2::ZERO, origin].map(|it| Vec3::new(it.x, it.y, 0.0)))
        },
        _ => None,
    }
}

fn set_transform(node: Gd<Node>, parts: [Vec3; 4]) {
    let ([x, y, z, origin], [a, b, _, at]) = (parts.map(to_engine), parts.map(|it| Vector2::new(it.x, it.y)));
    match_class! { node,
        mut node @ Node3D => node.set_transform(Transform3D::new(Basis::from_rows(x, y, z), origin)),
        mut node @ Node2D => node.set_transform(Transform2D::from_cols(a, b, at)),
        _ => {}
    }
}

impl VolumeState {
    /// `None` for any other node.
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let is_door = registry::is(node, "AIDoor");
        let size =
            (is_door || registry::is(node, "AINavVolume")).then(|| numbers_of(&node.get("size")))??;
        let flag = |name: &str| node.get(name).booleanize();
        if is_door {
            let health = vitals_of(node).map(|vitals| vitals.get().current());
            return Some(Self::Door { size, is_open: flag("is_open"), locked: flag("locked"), health });
        }
        let (transform, travel_cost) =
            (transform_of(node)?, node.get("travel_cost").try_to::<f64>().ok()? as f32);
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
        let mut node = node.clone();
        match *self {
            Self::Door { size, is_open, locked, health } => {
                let vitals = vitals_of(&node);
                set_numbers(&mut node, "size", size);
                node.set("locked", &locked.to_variant());
                node.set("is_open", &is_open.to_variant());
                let (vitals, health) = vitals.zip(health).filter(|pair| pair.1.is_finite())?;
                vitals.change(vitals.get().with_current(health), None);
            }
            Self::Volume { size, blocked, travel_cost, transform } => {
                set_numbers(&mut node, "size", size);
                node.set("blocked", &blocked.to_variant());
                node.set("travel_cost", &widen(travel_cost).to_variant());
                transform.into_iter().all(is_in_bounds).then(|| set_transform(node, transform))?;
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
