//! Enemies of a wave who lie where nobody can get at them, such as in a pit, and would hold it up for ever.

use crate::world::nav::NavWorld;
use crate::world::nav::obstacles::Access;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// They are looked for at every so many calls to hunt.
const CALLS_A_LOOK: u32 = 8;
/// With more than so many alive, the wave is not waiting for a few.
pub const MOST_WATCHED: u32 = 500;
/// In metres: one who is stuck moves less than this between two looks, and is further than this from the players.
const LEAST_MOVE: f32 = 2.0;
const NEAR_PLAYER: f32 = 4.0;

#[derive(Default)]
pub struct Strays {
    calls: u32,
    last_seen: FxHashMap<u64, Vec3>,
}

impl Strays {
    /// Call it at each call to hunt.
    pub fn is_due(&mut self) -> bool {
        self.calls = (self.calls + 1) % CALLS_A_LOOK;
        self.calls == 0
    }

    /// Of the living, each with its key and its feet, keeps those who have stayed put and away from the players.
    pub fn keep_stuck<T>(&mut self, living: &mut Vec<(u64, Vec3, T)>, players: &[Vec3]) {
        let before = std::mem::replace(&mut self.last_seen, living.iter().map(|it| (it.0, it.1)).collect());
        living.retain(|(key, feet, _)| {
            before.get(key).is_some_and(|last| last.distance(*feet) < LEAST_MOVE)
                && players.iter().all(|player| player.distance(*feet) > NEAR_PLAYER)
        });
    }

    /// Whether it has a way to none of the places, and none of them has one to it.
    pub fn is_cut_off(feet: Vec3, places: &[Vec3], access: Access, nav: &mut NavWorld) -> bool {
        let own = nav.locate(feet, access);
        (nav.mesh().is_some() || nav.ledges().is_some_and(|ledges| ledges.has_jumps()))
            && places.iter().all(|place| {
                let other = nav.locate(*place, access);
                !nav.leads_to(own, other, access) && !nav.leads_to(other, own, access)
            })
    }
}
