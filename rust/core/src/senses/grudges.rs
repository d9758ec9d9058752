//! The threat that damage builds, for the few who have done the most.

use super::{ActorId, Cast};

const MOST_GRUDGES: usize = 8;
/// Threat that has faded below this is forgotten.
const NEGLIGIBLE: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Grudges(pub Vec<(ActorId, f32)>);

impl Grudges {
    pub fn against(&self, id: ActorId) -> f32 {
        self.0.iter().find(|grudge| grudge.0 == id).map_or(0.0, |grudge| grudge.1)
    }

    /// A negative amount lowers the threat.
    pub fn add(&mut self, id: ActorId, amount: f32) {
        let threat = (self.against(id) + amount).min(1e9);
        self.0.retain(|grudge| grudge.0 != id);
        if threat > 0.0 {
            self.0.insert(self.0.partition_point(|grudge| grudge.1 >= threat), (id, threat));
            self.0.truncate(MOST_GRUDGES);
        }
    }

    pub fn strongest(&self) -> Option<ActorId> {
        self.0.first().map(|grudge| grudge.0)
    }

    #[inline]
    pub fn fade(&mut self, half_life: f32, delta: f32, cast: &Cast) {
        if !self.0.is_empty() {
            let kept = 0.5_f32.powf(delta / half_life.max(1e-3));
            self.0.iter_mut().for_each(|grudge| grudge.1 *= kept);
            self.0.retain(|grudge| grudge.1 >= NEGLIGIBLE && cast.living(grudge.0).is_some());
        }
    }
}
