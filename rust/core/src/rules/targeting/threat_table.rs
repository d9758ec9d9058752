//! The threat that damage builds, for the few who have done the most.

use crate::base::ids::ActorId;
use crate::world::actors::ActorRegistry;
use glam::Vec3;

const MOST_ENTRIES: usize = 8;
/// Threat that has faded below this many hit points is forgotten.
const NEGLIGIBLE: f32 = 0.5;
/// Keeps a sum of threat finite, in hit points.
const MOST_THREAT: f32 = 1e9;

#[derive(Clone, Copy, Debug)]
pub(super) struct ThreatEntry {
    pub id: ActorId,
    pub threat: f32,
    /// Where its last hit came from. That is looked up in the tick after the hit.
    pub from: Option<Vec3>,
}

/// The greatest comes first.
#[derive(Clone, Debug, Default)]
pub(super) struct ThreatTable(pub Vec<ThreatEntry>);

impl ThreatTable {
    pub fn find(&self, id: ActorId) -> Option<&ThreatEntry> {
        self.0.iter().find(|entry| entry.id == id)
    }

    pub fn against(&self, id: ActorId) -> f32 {
        self.find(id).map_or(0.0, |entry| entry.threat)
    }

    /// A negative amount lowers the threat.
    pub fn add(&mut self, id: ActorId, amount: f32, from: Option<Vec3>) {
        let threat = (self.against(id) + amount).min(MOST_THREAT);
        let from = if amount < 0.0 { self.find(id).and_then(|entry| entry.from) } else { from };
        self.0.retain(|entry| entry.id != id);
        if threat > 0.0 {
            self.0.insert(
                self.0.partition_point(|entry| entry.threat >= threat),
                ThreatEntry { id, threat, from },
            );
            self.0.truncate(MOST_ENTRIES);
        }
    }

    pub fn strongest(&self) -> Option<ActorId> {
        self.0.first().map(|entry| entry.id)
    }

    #[inline]
    pub fn fade(&mut self, half_life: f32, delta: f32, actors: &ActorRegistry) {
        self.0.retain_mut(|entry| {
            let Some(actor) = actors.living(entry.id) else { return false };
            entry.from.get_or_insert(actor.feet());
            entry.threat *= 0.5_f32.powf(delta / half_life.max(1e-3));
            entry.threat >= NEGLIGIBLE
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::body::Shape;
    use crate::world::actors::Actor;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn the_table_keeps_the_greatest_few_in_order(
            mut threats in prop::collection::vec(1.0_f32..100.0, 0..20),
        ) {
            let mut table = ThreatTable::default();
            threats.iter().zip(0..).for_each(|(threat, id)| table.add(ActorId(id), *threat, None));
            threats.sort_by(|a, b| b.total_cmp(a));
            threats.truncate(MOST_ENTRIES);
            prop_assert_eq!(table.0.iter().map(|entry| entry.threat).collect::<Vec<_>>(), threats);
        }
    }

    #[test]
    fn threat_halves_in_its_half_life_and_the_faint_and_the_gone_are_dropped() {
        let (mut table, mut actors) = (ThreatTable::default(), ActorRegistry::default());
        let [strong, faint, gone] = [1, 2, 3].map(ActorId);
        for id in [strong, faint] {
            actors.insert(id, Actor::new(Vec3::ZERO, Shape::default()));
        }
        for (id, amount) in [(strong, 30.0), (strong, 10.0), (faint, 0.9), (gone, 99.0)] {
            table.add(id, amount, None);
        }
        table.fade(5.0, 5.0, &actors);
        assert_eq!([strong, faint, gone].map(|id| table.against(id)), [20.0, 0.0, 0.0]);
    }
}
