//! Where the enemies of each faction stand, for counting allies. It is kept only while someone asks.

use crate::base::ids::{ActorId, TargetGroupId};
use crate::base::math::Bounds;
use crate::base::use_mark::UseMark;
use crate::config::Fact;
use crate::world::spatial::PointTree;
use glam::Vec3;

/// In seconds: how often it is taken, and for how long after the last question.
const INTERVAL: f32 = 0.3;
const PATIENCE: f32 = 3.0;

#[derive(Default)]
struct Side {
    faction: Option<TargetGroupId>,
    ids: Vec<ActorId>,
    tree: PointTree,
}

#[derive(Default)]
pub(crate) struct Census {
    sides: Vec<Side>,
    /// The others are kept for their capacity.
    side_count: usize,
    asked: UseMark,
    wanted_for: f32,
    due_in: f32,
    /// It is never 0 while it is kept.
    serial: u16,
}

impl Census {
    /// Call once a tick. Returns whether it has been emptied, for [`Self::add`] to fill again.
    pub fn begin_tick(&mut self, delta: f32) -> bool {
        self.wanted_for = if self.asked.take() { PATIENCE } else { self.wanted_for - delta };
        if self.wanted_for <= 0.0 {
            (self.sides, self.side_count, self.due_in) = Default::default();
            return false;
        }
        self.due_in -= delta;
        let is_due = self.due_in <= 0.0;
        if is_due {
            (self.side_count, self.due_in, self.serial) = (0, INTERVAL, self.serial.wrapping_add(1).max(1));
        }
        is_due
    }

    /// `is_ordered` says that they come in spatial order.
    pub fn add(
        &mut self,
        faction: Option<TargetGroupId>,
        all: impl Iterator<Item = (ActorId, Vec3)>,
        is_ordered: bool,
    ) {
        self.side_count += 1;
        self.sides.resize_with(self.sides.len().max(self.side_count), Side::default);
        let side = &mut self.sides[self.side_count - 1];
        side.faction = faction;
        side.ids.clear();
        side.tree.refit(all.inspect(|(id, _)| side.ids.push(*id)).map(|(_, feet)| feet).zip(0..), is_ordered);
    }

    /// It changes whenever the answers may. `None` until the tick after the first question.
    #[inline]
    pub fn serial(&self) -> Option<u16> {
        self.asked.set();
        (self.wanted_for > 0.0).then_some(self.serial)
    }

    pub fn count_allies(
        &self,
        (own, feet): (ActorId, Vec3),
        faction: Option<TargetGroupId>,
        range: f32,
    ) -> u8 {
        let (mut count, limit) = (0, range * range);
        for side in self.sides[..self.side_count].iter().filter(|side| side.faction == faction) {
            let gap = |bounds: &Bounds| bounds.nearest(feet).distance_squared(feet);
            side.tree.best(limit, gap, |at, index| {
                let is_ally = at.distance_squared(feet) <= limit && side.ids[index as usize] != own;
                count = (count + u8::from(is_ally)).min(Fact::MOST_ALLIES);
                // A score below every bound ends the search.
                (count == Fact::MOST_ALLIES).then_some(-1.0)
            });
        }
        count
    }
}
