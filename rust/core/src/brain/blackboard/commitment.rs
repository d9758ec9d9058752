//! An attack whose aim was fixed as its wind-up started: a charge, a leap, a cleave, or one with a telegraph.

use crate::base::ids::ActorId;
use crate::base::math::{Carried, at_height, flat};
use crate::locomotion::Leap;
use crate::rules::attack::{Aim, Zone};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The names of these fields are part of the saved format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Commitment {
    /// Its place in the config.
    pub attack: u8,
    /// The unit direction that it faces, and its feet at the start.
    pub way: Vec2,
    pub from: Vec3,
    /// Both are `None` until it has had its rays.
    pub zone: Option<Arc<Zone>>,
    pub aim: Option<Aim>,
    /// Where a charge or a leap ends, and the height and the duration of the latter.
    pub to: Vec3,
    pub height: f32,
    pub duration: f32,
    pub awaits_rays: bool,
    /// Something has come into its way since.
    pub is_blocked: bool,
    /// The seconds since it had its zone, and since it set off.
    pub elapsed: f32,
    pub travel_time: f32,
    /// For how long another peer should show it.
    pub lifetime: f32,
    /// Those whom a charge has hit.
    #[serde(skip)]
    pub struck: Vec<ActorId>,
}

impl Commitment {
    pub fn new(attack: u8, from: Vec3, way: Vec2) -> Box<Self> {
        Box::new(Self { attack, way, from, to: from, awaits_rays: true, ..Self::default() })
    }

    pub fn leap(&self) -> Leap {
        Leap { to: self.to, height: self.height, duration: self.duration }
    }

    /// A point to face, however far it goes.
    pub fn ahead(&self, origin: Vec3) -> Vec3 {
        origin + at_height(self.way * 100.0, 0.0)
    }

    pub fn carry(&mut self, carried: Carried) {
        let from = carried(self.from);
        if from == self.from {
            return;
        }
        let way = flat(carried(self.from + at_height(self.way, 0.0)) - from).normalize_or(self.way);
        self.zone.iter_mut().for_each(|zone| Arc::make_mut(zone).carry(carried));
        if let Some(aim) = &mut self.aim {
            (aim.direction, aim.from) =
                (carried(aim.from + aim.direction) - carried(aim.from), carried(aim.from));
        }
        (self.from, self.to, self.way) = (from, carried(self.to), way);
    }
}

/// A telegraph, as it is sent to other peers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SentTelegraph {
    pub(crate) attack: u8,
    pub zone: Arc<Zone>,
    pub(crate) lifetime: f32,
}

impl PartialEq for SentTelegraph {
    fn eq(&self, other: &Self) -> bool {
        self.zone == other.zone
    }
}
