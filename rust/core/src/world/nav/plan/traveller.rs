//! Whom a map of a flat level is made for.

use super::piece::Piece;
use super::silhouette::Silhouette;
use crate::config::Motion;
use crate::world::nav::obstacles::Door;
use std::sync::Arc;

/// Its speed in the air is rounded to a power of this ratio, so that enemies who are nearly alike share their jumps.
const PACE_RATIO: f32 = 1.25;
/// In metres a second.
const PACES: (f32, f32) = (3.0, 30.0);

/// What it can get over, in a side view. The lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agility {
    pub(crate) rise: f32,
    pub(crate) drop: f32,
    pub(crate) distance: f32,
    /// The speed at which it likes to steer a jump.
    pub(crate) pace: f32,
    opens_doors: bool,
    breaks_doors: bool,
}

impl Agility {
    pub fn of(motion: &Motion) -> Self {
        let Motion { jump_height: rise, jump_distance: distance, opens_doors, breaks_doors, .. } = *motion;
        let own = Self { rise, drop: motion.deepest_drop(), distance, pace: 0.0, opens_doors, breaks_doors };
        let pace = PACE_RATIO.powf(motion.run_speed.clamp(PACES.0, PACES.1).log(PACE_RATIO).round());
        Self { pace: pace * f32::from(own.leaves_its_floor()), ..own }
    }

    pub(crate) fn leaves_its_floor(&self) -> bool {
        self.drop + self.distance > 0.0
    }

    pub(crate) fn passes(&self, door: Door) -> bool {
        self.opens_doors && !door.is_locked || self.breaks_doors && door.victim.is_some()
    }
}

/// Where a body may go, walls aside.
#[derive(Clone, Debug, PartialEq)]
pub enum Terrain {
    /// On the floors of the plan or, if that has none, anywhere.
    Floors,
    Anywhere,
    /// Measured from the world's origin.
    Within(Arc<[Piece]>),
    /// On top of things. Such a map has no navmesh.
    Ledges(Agility),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Traveller {
    pub silhouette: Silhouette,
    /// The physics layers that stop it.
    pub mask: u32,
    pub terrain: Terrain,
    /// One-way platforms are walls only in a view from above.
    pub is_in_side_view: bool,
}
