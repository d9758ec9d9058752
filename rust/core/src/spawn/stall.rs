//! Why a spawner has long found no place. A crowd is no mistake, and so is not among the causes.

/// How long it waits for its first place before it names a cause, in seconds.
const FIRST_PATIENCE: f32 = 10.0;
/// In seconds. Once there has been a place, the player may just be standing in the way for a while.
const LATER_PATIENCE: f32 = 30.0;

/// A mistake in the level that leaves no place. A place that fails a later one has passed those before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SpawnProblem {
    /// A ring needs a target.
    NoRingCentre,
    /// No spawn point is on navmesh that leads to the target.
    PointsUnreachable,
    /// No navmesh in the area leads to the target.
    AreaUnreachable,
    /// There is neither navmesh nor a collider under the area.
    NoGround,
    InsideCollider,
    /// Too near to a player, or in sight.
    Unfair,
}

#[derive(Default)]
pub(crate) struct Stall {
    cause: Option<SpawnProblem>,
    time: f32,
    has_had_a_place: bool,
}

impl Stall {
    pub fn note(&mut self, cause: Option<SpawnProblem>) {
        self.cause = self.cause.max(cause);
    }

    pub fn end(&mut self) {
        *self = Self { has_had_a_place: true, ..Self::default() };
    }

    /// Returns the cause, once it has waited for too long.
    pub fn update(&mut self, is_waiting: bool, delta: f32) -> Option<SpawnProblem> {
        self.time = if is_waiting { self.time + delta } else { 0.0 };
        self.cause = self.cause.filter(|_| is_waiting);
        let patience = if self.has_had_a_place { LATER_PATIENCE } else { FIRST_PATIENCE };
        self.cause.filter(|_| self.time > patience)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds_until_named(stall: &mut Stall) -> Option<u32> {
        (1..100).find(|_| stall.update(true, 1.0).is_some())
    }

    #[test]
    fn it_is_more_patient_once_there_has_been_a_place() {
        let stall = &mut Stall::default();
        stall.note(Some(SpawnProblem::Unfair));
        assert_eq!(seconds_until_named(stall), Some(11));
        stall.end();
        stall.note(Some(SpawnProblem::Unfair));
        assert_eq!(seconds_until_named(stall), Some(31));
    }

    #[test]
    fn the_check_that_the_best_place_failed_is_blamed() {
        let mut stall = Stall::default();
        for cause in [SpawnProblem::NoGround, SpawnProblem::Unfair, SpawnProblem::InsideCollider] {
            stall.note(Some(cause));
        }
        assert_eq!(stall.update(true, 60.0), Some(SpawnProblem::Unfair));
    }

    #[test]
    fn a_break_in_the_waiting_forgets_the_cause() {
        let stall = &mut Stall::default();
        stall.note(Some(SpawnProblem::Unfair));
        stall.update(false, 1.0);
        assert_eq!(seconds_until_named(stall), None);
    }
}
