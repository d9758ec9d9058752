//! A place that is out of a far danger's sight, or else further from it.

use super::query::PositionQuery;
use crate::base::math::{flat, flat_distance};
use crate::world::nav::NavWorld;
use crate::world::nav::mesh::NavPoint;
use crate::world::nav::obstacles::Access;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// Places are tried at these distances, in metres, each in so many directions.
const RADII: [f32; 3] = [3.0, 8.0, 16.0];
const DIRECTIONS: u32 = 10;
/// Any hidden place beats any open one.
const HIDDEN_SCORE: f32 = 1000.0;

pub(crate) struct Retreat {
    pub from: NavPoint,
    pub access: Access,
    pub danger: Vec3,
}

impl Retreat {
    /// The nearest hidden place, or else the furthest from the danger. That may be where it stands.
    pub fn find(
        &self,
        nav: &mut NavWorld,
        is_allowed: impl Fn(Vec3) -> bool,
        mut is_hidden: impl FnMut(Vec3) -> bool,
    ) -> Vec3 {
        let (here, away) = (self.from.at, flat(self.from.at - self.danger).normalize_or(Vec2::X));
        let way = |turn: u32| Vec2::from_angle(TAU * turn as f32 / DIRECTIONS as f32).rotate(away);
        let offsets =
            RADII.into_iter().flat_map(|radius| (0..DIRECTIONS).map(move |turn| way(turn) * radius));
        nav.budget.spend_on_search(DIRECTIONS * RADII.len() as u32);
        let places = offsets.map(|offset| nav.reachable_near(self.from, flat(here) + offset, self.access));
        let score = |place: &Vec3| match is_hidden(*place) {
            true => HIDDEN_SCORE - place.distance(here),
            false => flat_distance(*place, self.danger) - flat_distance(here, self.danger),
        };
        let allowed = [here].into_iter().chain(places.filter(|place| is_allowed(*place)));
        PositionQuery::over(allowed).score(score).good_enough(HIDDEN_SCORE * 0.5).unwrap_or(here)
    }
}
