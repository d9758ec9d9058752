//! What an agent senses, and what it does about a target that it has lost.

use crate::base::ids::TargetGroupId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AfterLosing {
    Idle,
    Wander,
    Search,
}

/// For prey, the two ranges are where fleeing starts and where it stops.
#[derive(Clone, Debug)]
pub struct Senses {
    pub sight_range: f32,
    pub lose_range: f32,
    /// The whole cone, in degrees.
    pub field_of_view: f32,
    pub requires_line_of_sight: bool,
    pub sight_mask: u32,
    pub memory_time: f32,
    pub detection_time: f32,
    /// How long full suspicion takes to drain.
    pub suspicion_drain_time: f32,
    pub hearing_range: f32,
    /// The share of its reach that a sound keeps behind a wall.
    pub hearing_through_walls: f32,
    /// The target group of its own side.
    pub faction: Option<TargetGroupId>,
    pub threat_half_life: f32,
    /// An attacker needs this many times the target's threat to replace it.
    pub threat_switch_ratio: f32,
    pub chases_on_sight: bool,
    pub retaliates: bool,
    pub notices_corpses: bool,
    /// Where to look for targets, each with its rank, the best (lowest) rank first.
    pub target_groups: Vec<(TargetGroupId, u16)>,
}

impl Default for Senses {
    fn default() -> Self {
        Self {
            sight_range: 10.0,
            lose_range: 12.0,
            field_of_view: 120.0,
            requires_line_of_sight: true,
            sight_mask: 1,
            memory_time: 3.0,
            detection_time: 0.0,
            suspicion_drain_time: 4.0,
            hearing_range: 20.0,
            hearing_through_walls: 0.5,
            faction: None,
            threat_half_life: 5.0,
            threat_switch_ratio: 1.2,
            chases_on_sight: true,
            retaliates: true,
            notices_corpses: true,
            target_groups: vec![(TargetGroupId::PLAYERS, 0)],
        }
    }
}

/// Whose corpses it minds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Faction(TargetGroupId),
    /// It has no faction, and this is the first group that it hunts.
    Against(TargetGroupId),
}

impl Senses {
    /// `None` for one who has no allies.
    pub(crate) fn side(&self) -> Option<Side> {
        self.faction.map(Side::Faction).or_else(|| Some(Side::Against(self.target_groups.first()?.0)))
    }

    /// What is noticed cannot be out of range already, whichever range is set larger.
    pub fn keep_range(&self) -> f32 {
        self.lose_range.max(self.sight_range)
    }
}

#[derive(Clone, Debug)]
pub struct Hunt {
    pub after_losing: AfterLosing,
    /// It walks over to look once its suspicion passes this; 1 never does.
    pub investigate_at_suspicion: f32,
    pub search_time: f32,
    pub search_radius: f32,
    pub alert_range: f32,
    /// 0 is no leash.
    pub leash_distance: f32,
    pub heals_on_return: bool,
}

impl Default for Hunt {
    fn default() -> Self {
        Self {
            after_losing: AfterLosing::Idle,
            investigate_at_suspicion: 1.0,
            search_time: 8.0,
            search_radius: 8.0,
            alert_range: 0.0,
            leash_distance: 0.0,
            heals_on_return: false,
        }
    }
}
