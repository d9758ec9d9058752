//! A body that is off the ground: on a planned flight, or in a fall.

use crate::world::nav::ledges::{Platforms, Standing, Stop, Trajectory};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// In metres a second.
const FASTEST_FALL: f32 = 30.0;
const WAY_OUT_SPEED: f32 = 12.0;
/// A lift may rise to meet a falling body by this many metres in a tick.
const CATCHING_HEIGHT: f32 = 0.1;
/// The shares of a hop's height that are tried, until one fits under the ceiling.
const HOP_SHARES: [f32; 3] = [1.0, 0.5, 0.25];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Flight {
    pub arc: Trajectory,
    pub time: f32,
    /// How far its two ends are from where they were planned, since a lift is never exactly at its stop.
    pub offsets: [Vec2; 2],
    onto: Option<Stop>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Air {
    Flying(Box<Flight>),
    Falling { speed: f32, distance: f32 },
}

impl Flight {
    fn advance(&mut self, delta: f32, platforms: &Platforms) -> Vec2 {
        self.time += delta;
        if let Some((stop, lift)) = self.onto.and_then(|stop| Some((stop, platforms.lift(stop.lift)?))) {
            self.offsets[1] = lift.at + lift.velocity * (self.arc.duration - self.time).max(0.0) - stop.at;
        }
        let offset = self.offsets[0].lerp(self.offsets[1], (self.time / self.arc.duration).min(1.0));
        platforms.as_far_as(self.arc.point(self.time), offset)
    }

    pub fn ends(&self) -> [Vec2; 2] {
        [self.arc.from + self.offsets[0], self.arc.to + self.offsets[1]]
    }
}

impl Air {
    pub const DROPPED: Self = Self::Falling { speed: 0.0, distance: 0.0 };

    pub fn jump(feet: Vec2, arc: Trajectory, onto: Option<Stop>) -> Self {
        Self::Flying(Box::new(Flight { offsets: [feet - arc.from, Vec2::ZERO], arc, time: 0.0, onto }))
    }

    /// `None` if there is no room for one.
    pub fn hop([from, to]: [Vec2; 2], height: f32, platforms: &Platforms) -> Option<Self> {
        let arc = |share: f32| {
            Trajectory::new(from, to, height * share + (from.y - to.y).max(0.0), platforms.gravity())
        };
        Some(Self::jump(from, HOP_SHARES.into_iter().map(arc).find(|arc| platforms.has_room_for(arc))?, None))
    }

    /// Returns where the feet get to, and whether they are down.
    pub fn advance(&mut self, feet: Vec2, delta: f32, platforms: &Platforms) -> (Vec2, bool) {
        match self {
            Self::Flying(flight) => {
                let to = flight.advance(delta, platforms);
                if !platforms.is_solid(to) {
                    return (to, flight.time >= flight.arc.duration);
                }
                // Something has been put in its way.
                *self = Self::DROPPED;
                (feet, false)
            }
            Self::Falling { .. } if platforms.is_solid(feet) => {
                let way_out = platforms.nearest(feet).map_or(feet, |floor| floor.feet);
                (feet.move_towards(way_out, WAY_OUT_SPEED * delta), true)
            }
            Self::Falling { speed, distance } => {
                *speed = (*speed + platforms.gravity() * delta).min(FASTEST_FALL);
                let floor: Option<Standing> =
                    platforms.standing_at(feet, [CATCHING_HEIGHT, *speed * delta], None);
                let to = floor.map_or_else(|| platforms.fall(feet, *speed * delta), |floor| floor.feet);
                *distance += to.y - feet.y;
                (to, floor.is_some())
            }
        }
    }
}
