//! A game's own choice of a place: candidates in a ring, filtered by sight, and scored by weights.

use crate::base::math::{flat, flat_distance};
use glam::{Vec2, Vec3};

/// Steps of the golden angle spread any number of points evenly.
const GOLDEN_ANGLE: f32 = 2.399_963;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Body,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SightRule {
    Any,
    Visible,
    Hidden,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    pub anchor: Anchor,
    pub min_radius: f32,
    pub max_radius: f32,
    pub count: u32,
    pub sight: SightRule,
    /// The score of each metre from the body, and of each from the target.
    pub distance_weight: f32,
    pub target_distance_weight: f32,
    /// The score of each radian round the target, from where the body is.
    pub flank_weight: f32,
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            anchor: Anchor::Body,
            min_radius: 0.0,
            max_radius: 10.0,
            count: 48,
            sight: SightRule::Any,
            distance_weight: -1.0,
            target_distance_weight: 0.0,
            flank_weight: 0.0,
        }
    }
}

impl Survey {
    pub(crate) fn centre(&self, feet: Vec3, target: Option<Vec3>) -> Option<Vec3> {
        if self.anchor == Anchor::Body { Some(feet) } else { target }
    }

    pub(crate) fn candidates(&self, centre: Vec3) -> impl Iterator<Item = Vec2> {
        (0..self.count).map(move |index| {
            let (inner, outer) = (self.min_radius.powi(2), self.max_radius.powi(2));
            let radius = (inner + (outer - inner) * (index as f32 + 0.5) / self.count as f32).sqrt();
            flat(centre) + Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * radius
        })
    }

    pub(crate) fn is_in_ring(&self, place: Vec3, centre: Vec3) -> bool {
        let (least, most) = (self.min_radius.min(self.max_radius), self.min_radius.max(self.max_radius));
        (least - 0.01..=most + 0.01).contains(&flat_distance(place, centre))
    }

    pub(crate) fn score(&self, place: Vec3, feet: Vec3, target: Option<Vec3>) -> f32 {
        let of_target = |target: Vec3| {
            let (own, other) = (flat(feet - target), flat(place - target));
            other.length() * self.target_distance_weight
                + own.perp_dot(other).atan2(own.dot(other)).abs() * self.flank_weight
        };
        place.distance(feet) * self.distance_weight + target.map_or(0.0, of_target)
    }
}
