//! Places that everyone gets out of, such as where a grenade will land.

use crate::base::math::flat;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// Everyone looks at every danger, so a new one takes the place of the oldest beyond this many.
const MOST_DANGERS: usize = 64;
/// A body runs until it is this far outside, and waits as far outside again. In metres.
const MARGIN: f32 = 0.6;
/// The ways out that are tried, in radians from straight out.
const TURNS: [f32; 8] = [0.0, 0.6, -0.6, 1.3, -1.3, 2.2, -2.2, 3.1];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Danger {
    pub at: Vec3,
    pub radius: f32,
    pub time_left: f32,
}

pub(crate) enum Evasion {
    /// In this unit direction.
    Run(Vec2),
    Wait,
}

#[derive(Default)]
pub(crate) struct Dangers(pub Vec<Danger>);

impl Dangers {
    pub fn add(&mut self, danger: Danger) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(MOST_DANGERS));
        self.0.push(danger);
    }

    pub fn age(&mut self, delta: f32) {
        self.0.retain(|danger| danger.time_left > 0.0);
        self.0.iter_mut().for_each(|danger| danger.time_left -= delta);
    }

    pub fn cover(&self, point: Vec3) -> bool {
        self.are_within(0.0, point)
    }

    /// Whether a walk of this length could take a body to where it has to mind one.
    #[inline]
    pub fn are_within(&self, walk: f32, point: Vec3) -> bool {
        self.0.iter().any(|danger| danger.at.distance(point) < danger.radius + MARGIN * 2.0 + walk)
    }

    /// What a body that means to go along `heading` should do instead. `has_floor` is asked about steps.
    pub fn evade(
        &self,
        feet: Vec3,
        radius: f32,
        heading: Vec2,
        has_floor: impl Fn(Vec2) -> bool,
    ) -> Option<Evasion> {
        let depth = |danger: &Danger| danger.radius + radius + MARGIN - danger.at.distance(feet);
        let danger =
            self.0.iter().max_by(|a, b| depth(a).total_cmp(&depth(b))).filter(|it| depth(it) > -MARGIN)?;
        let offset = flat(feet - danger.at);
        if depth(danger) <= 0.0 {
            return (heading.dot(offset) < 0.0).then_some(Evasion::Wait);
        }
        let out = offset.try_normalize().or((-heading).try_normalize()).unwrap_or(Vec2::X);
        let leads_out = |way: &Vec2| {
            let (along, reach) = (way.dot(offset), danger.radius + radius);
            has_floor(
                *way * ((along * along + reach * reach - offset.length_squared()).max(0.0).sqrt() - along)
                    .max(0.1),
            )
        };
        Some(Evasion::Run(
            TURNS.into_iter().map(|turn| Vec2::from_angle(turn).rotate(out)).find(leads_out).unwrap_or(out),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn grenade() -> Dangers {
        Dangers(vec![Danger { at: Vec3::ZERO, radius: 3.0, time_left: 1.0 }])
    }

    #[test]
    fn it_runs_straight_out_unless_there_is_no_floor() {
        let way = |has_floor: fn(Vec2) -> bool| match grenade().evade(
            point(1.0, 0.0),
            0.4,
            Vec2::ZERO,
            has_floor,
        ) {
            Some(Evasion::Run(way)) => way,
            _ => panic!("it stays"),
        };
        assert_eq!(way(|_| true), Vec2::X);
        assert!(way(|step| step.x < 0.5).x < 0.0);
    }

    #[test]
    fn it_waits_at_the_edge_only_if_it_would_walk_in() {
        let evade = |heading| grenade().evade(point(4.3, 0.0), 0.4, heading, |_| true);
        assert!(matches!(evade(Vec2::NEG_X), Some(Evasion::Wait)));
        assert!(evade(Vec2::X).is_none());
    }
}
