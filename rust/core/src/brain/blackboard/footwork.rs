//! Where a fighter is headed when it is not striking. It starts afresh with each state.

use crate::base::math::Carried;
use crate::rules::doors::DoorWait;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Maneuver {
    #[default]
    Holding,
    Advancing,
    Retreating,
}

/// Whether a step in some direction is safe. That takes rays, so the answer comes a tick later and is
/// kept for a moment.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Sidestep {
    pub wanted: Vec2,
    pub found: Option<Vec2>,
    pub time_left: f32,
    pub is_asked: bool,
}

/// Asks for a place from which a shot at `chest` is clear, and between two ranges.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct VantageRequest {
    pub chest: Vec3,
    pub ranges: (f32, f32),
}

/// What only shooters and those who wait for a token need, kept aside so that a crowd stays small.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Positioning {
    pub maneuver: Maneuver,
    pub retreat: Sidestep,
    /// The way that it is moving along the ring: -1, 0 or 1.
    pub ring_direction: f32,
    pub ring_step: Sidestep,
    /// Where its walk in from the ring was last going well, and how long ago.
    pub approach: (Vec3, f32),
    pub vantage: Option<Vec3>,
    pub vantage_in: f32,
    pub vantage_request: Option<VantageRequest>,
    /// Where it is going to make room for others, and the time left for that.
    pub room: Option<(Vec3, f32)>,
    /// The time left of a wind-up against a door.
    pub door_windup: Option<f32>,
    pub door_wait: Option<DoorWait>,
    pub withdrawal: Withdrawal,
    pub opening: Opening,
}

/// For one whose target is off the navmesh and behind a wall.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Opening {
    /// A place with a line to the target, and where the target stood then.
    pub found: Option<[Vec3; 2]>,
    pub retry_in: f32,
    pub is_asked: bool,
}

/// For one who is hit by a target that it cannot get at.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Withdrawal {
    pub to: Option<Vec3>,
    pub review_in: f32,
    pub is_asked: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Footwork {
    pub is_waiting: bool,
    positioning: Option<Box<Positioning>>,
}

impl Footwork {
    pub fn reset(&mut self) {
        self.is_waiting = false;
        if let Some(positioning) = &mut self.positioning {
            **positioning = Positioning::default();
        }
    }

    pub fn positioning(&mut self) -> &mut Positioning {
        self.positioning.get_or_insert_default()
    }

    pub fn carry(&mut self, carried: Carried) {
        if let Some(own) = &mut self.positioning {
            (own.approach.0, own.vantage) = (carried(own.approach.0), own.vantage.map(carried));
            own.withdrawal.to = own.withdrawal.to.map(carried);
            own.opening.found = own.opening.found.map(|places| places.map(carried));
            own.door_wait.iter_mut().for_each(|wait| wait.at = carried(wait.at));
            own.room = own.room.map(|(place, time_left)| (carried(place), time_left));
        }
    }

    #[inline]
    pub fn waits_at_door(&self) -> bool {
        self.positioning.as_ref().is_some_and(|own| own.door_wait.is_some())
    }

    pub fn strikes_door(&self) -> bool {
        self.positioning.as_ref().is_some_and(|own| own.door_windup.is_some())
    }

    #[inline]
    pub fn makes_room(&self) -> bool {
        self.positioning.as_ref().is_some_and(|own| own.room.is_some())
    }

    #[inline]
    pub fn withdraws(&self) -> bool {
        self.positioning.as_ref().is_some_and(|own| own.withdrawal.to.is_some())
    }

    #[inline]
    pub fn opening(&self) -> Option<[Vec3; 2]> {
        self.positioning.as_ref()?.opening.found
    }

    pub fn has_vantage(&self) -> bool {
        self.positioning.as_ref().is_some_and(|own| own.vantage.is_some())
    }

    #[inline]
    pub fn has_requests(&self) -> bool {
        self.positioning.as_ref().is_some_and(|own| {
            own.retreat.is_asked
                || own.withdrawal.is_asked
                || own.opening.is_asked
                || own.ring_step.is_asked
                || own.vantage_request.is_some()
        })
    }
}
