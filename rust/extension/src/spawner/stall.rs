//! Why a spawner has long found no place. A crowd is no mistake, and so is not among the causes.

const PATIENCE: f32 = 10.0;
/// Once there has been a place, the player may just be standing in the way for a while.
const LATER_PATIENCE: f32 = 30.0;

/// A place that fails a later one has passed those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle {
    Void,
    Collider,
    Fairness,
}

#[derive(Default)]
pub(super) struct Stall {
    obstacle: Option<Obstacle>,
    time: f32,
    has_had_a_place: bool,
}

impl Stall {
    pub fn note(&mut self, obstacle: Obstacle) {
        self.obstacle = self.obstacle.max(Some(obstacle));
    }

    pub fn end(&mut self) {
        *self = Self { has_had_a_place: true, ..Self::default() };
    }

    /// Returns a warning, once it has waited for too long.
    pub fn update(&mut self, is_waiting: bool, delta: f32) -> Option<&'static str> {
        self.time = if is_waiting { self.time + delta } else { 0.0 };
        self.obstacle = self.obstacle.filter(|_| is_waiting);
        let patience = if self.has_had_a_place { LATER_PATIENCE } else { PATIENCE };
        Some(match self.obstacle.filter(|_| self.time > patience)? {
            Obstacle::Void => {
                "nothing spawns while there is neither navmesh nor a collider under its area. Bake a NavigationRegion3D, or move the spawner."
            }
            Obstacle::Collider => {
                "nothing spawns while every place is inside a collider. Bake the navmesh again, or move the spawner."
            }
            Obstacle::Fairness => {
                "nothing spawns while no place is far enough from the player and out of sight. Lower min_player_distance or concealment, or give it more places."
            }
        })
    }
}
