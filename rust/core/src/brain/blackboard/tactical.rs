//! What only squads, companions and clever fighters remember. Others have none of it.

use crate::base::ids::{ActorId, SquadId};
use crate::base::math::Carried;
use crate::rules::damage::Defence;
use crate::tactics::CoverSpot;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A healing or a summoning that is being wound up.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Cast {
    pub attack: u8,
    pub patient: ActorId,
    pub time_left: f32,
}

/// What the state `cover` is doing in this tick.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Posture {
    pub is_in_cover: bool,
    pub is_hiding: bool,
    pub is_crouching: bool,
    /// It shoots at a hidden target, to keep that down.
    pub is_suppressing: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tactical {
    /// The host gives it these two.
    #[serde(skip)]
    pub squad: Option<SquadId>,
    #[serde(skip)]
    pub leader: Option<ActorId>,
    /// The count of hits on its leader that it has answered.
    #[serde(skip)]
    pub leader_hits: Option<u32>,
    pub cover: Option<CoverSpot>,
    pub posture: Posture,
    /// The place that it is going to search.
    pub search_place: Option<Vec3>,
    pub is_flanking: bool,
    /// It goes by whom others hunt.
    pub reads_targets: bool,
    pub has_flanked: bool,
    pub failed_searches: usize,
    /// For how long it has been looking and has not seen its target, and has been in this cover.
    pub unseen_time: f32,
    pub cover_time: f32,
    /// For how long a target has stayed out of range without coming nearer.
    pub waiting_time: f32,
    /// These count down to the next look at its cover, at its foes, at its arc, and for a friend to heal.
    pub cover_in: f32,
    pub focus_in: f32,
    pub arc_in: f32,
    pub support_in: f32,
    pub has_clear_arc: bool,
    /// Time left in which it shoots past its squad mates, since it has found no way round them.
    pub boxed_in_for: f32,
    /// A friend may need healing, and rays have to show who is in view.
    pub looks_for_patient: bool,
    pub was_reloading: bool,
    pub cast: Option<Cast>,
    pub defence: Defence,
    /// The way that it circles, as 1 or -1, and the time until it turns back.
    pub circling: (f32, f32),
    /// The places of its last search, for the debugger. Those that were no use score minus infinity.
    #[serde(skip)]
    pub scores: Vec<(Vec3, f32)>,
}

impl Tactical {
    pub fn carry(&mut self, carried: Carried) {
        let cover = self.cover.iter_mut().flat_map(|spot| [&mut spot.at, &mut spot.peek]);
        cover.chain(&mut self.search_place).for_each(|place| *place = carried(*place));
    }

    pub fn leave_cover(&mut self) {
        (self.cover, self.is_flanking, self.cover_time) = (None, false, 0.0);
        self.posture.is_in_cover = false;
    }
}
