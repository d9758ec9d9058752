//! Where everyone stood at the end of the last tick, sorted into a grid.

use crate::base::body::{Body, Shape};
use crate::base::ids::ActorId;
use crate::base::math::{flat, forward_of, nearest_on_segment};
use glam::{I8Vec2, IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The side of a cell, in metres.
const CELL: f32 = 2.0;
/// Bounds the work for a body inside a heap of others.
const MOST_VISITS: usize = 96;
/// The number of the cell at the world's origin.
const ORIGIN_CELL: f32 = 65536.0;
/// The grid has at least this many cells for each occupant, and this many along a side.
const CELLS_PER_MEMBER: usize = 2;
const LEAST_SIDE: u32 = 8;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Occupant {
    pub id: ActorId,
    pub at: Vec2,
    pub velocity: Vec2,
    pub feet_height: f32,
    pub height: f32,
    pub radius: f32,
    /// A long body is all that is near to a line through its middle. This is half of that line, in 127ths of the radius.
    #[serde(skip)]
    pub spine: I8Vec2,
    /// How far it has to go. Of two who are after the same thing, the nearer goes first.
    pub remaining: f32,
    pub target: Option<ActorId>,
    pub holds_ground: bool,
    /// Tells it from others in a way that follows the seed, as ids do not.
    pub quirk: u8,
    /// The way that it is trying to go along a path, in 127ths, or zero.
    pub heading: I8Vec2,
    /// In traffic: it is left of the middle, and it is giving way.
    pub is_wrong_side: bool,
    pub is_backing: bool,
}

impl Occupant {
    #[inline]
    pub fn spine_of(body: &Body) -> I8Vec2 {
        let Shape { overhang, radius, .. } = body.shape;
        if overhang == 0.0 {
            I8Vec2::ZERO
        } else {
            (forward_of(body.yaw) * (overhang / radius * 127.0)).as_i8vec2()
        }
    }

    #[inline]
    fn half_spine(&self) -> Vec2 {
        self.spine.as_vec2() * (self.radius / 127.0)
    }

    #[inline]
    pub fn half_width(&self) -> f32 {
        if self.spine == I8Vec2::ZERO { self.radius } else { self.radius - self.half_spine().length() }
    }

    /// From its nearest point to that of one whose middle is at `offset`, and the length of that at which they touch.
    #[inline]
    pub fn approach(&self, other: &Self, offset: Vec2) -> (Vec2, f32) {
        if self.spine == I8Vec2::ZERO && other.spine == I8Vec2::ZERO {
            return (offset, self.radius + other.radius);
        }
        let (own, its) = (self.half_spine(), other.half_spine());
        let to_other = |from: Vec2| nearest_on_segment(offset - its, offset + its, from) - from;
        let from_own = |to: Vec2| to - nearest_on_segment(-own, own, to);
        let ways = [
            to_other(Vec2::ZERO),
            to_other(own),
            to_other(-own),
            from_own(offset + its),
            from_own(offset - its),
        ];
        let shortest = ways.into_iter().min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        (shortest.unwrap_or(offset), self.half_width() + other.half_width())
    }

    #[inline]
    pub fn heading(&self) -> Vec2 {
        self.heading.as_vec2() / 127.0
    }

    #[inline]
    pub fn set_heading(&mut self, direction: Vec2) {
        self.heading = (direction * 127.0).as_i8vec2();
    }

    #[inline]
    pub fn is_level_with(&self, other: &Self) -> bool {
        (-other.height..=self.height).contains(&(other.feet_height - self.feet_height))
    }
}

/// A bit for each of +x, -x, +z and -z that a heading is within 60 degrees of.
#[inline]
fn compass(heading: I8Vec2) -> u8 {
    u8::from(heading.x > 63)
        | u8::from(heading.x < -63) << 1
        | u8::from(heading.y > 63) << 2
        | u8::from(heading.y < -63) << 3
}

#[derive(Default)]
pub struct Crowd {
    occupants: Vec<Occupant>,
    /// The grid wraps around, so its size follows the head count and not the level.
    cell_starts: Vec<u32>,
    /// For each cell, the ways that its occupants are heading.
    cell_headings: Vec<u8>,
    side: i32,
    widest: f32,
}

impl Crowd {
    #[inline]
    fn cell_of(point: Vec2) -> IVec2 {
        // The offset makes the conversion round down on both sides of zero.
        (point * (1.0 / CELL) + ORIGIN_CELL).as_ivec2()
    }

    #[inline]
    fn slot(&self, x: i32, z: i32) -> usize {
        ((z & (self.side - 1)) * self.side + (x & (self.side - 1))) as usize
    }

    /// Makes these the crowd that queries see.
    pub(crate) fn rebuild<'a>(&mut self, occupants: impl Iterator<Item = &'a Occupant> + Clone) {
        self.occupants.clear();
        self.occupants.extend(occupants.clone());
        self.side = (((self.occupants.len() * CELLS_PER_MEMBER) as f32).sqrt() as u32)
            .next_power_of_two()
            .max(LEAST_SIDE) as i32;
        self.cell_starts.clear();
        self.cell_starts.resize((self.side * self.side) as usize + 1, 0);
        self.cell_headings.clear();
        self.cell_headings.resize(self.cell_starts.len(), 0);
        self.widest = 0.0;
        for occupant in &self.occupants {
            let cell = Self::cell_of(occupant.at);
            let slot = self.slot(cell.x, cell.y);
            self.cell_starts[slot] += 1;
            self.cell_headings[slot] |= compass(occupant.heading);
            self.widest = self.widest.max(occupant.radius);
        }
        let mut end = 0;
        for count in &mut self.cell_starts {
            end += *count;
            *count = end;
        }
        for occupant in occupants {
            let cell = Self::cell_of(occupant.at);
            let slot = self.slot(cell.x, cell.y);
            self.cell_starts[slot] -= 1;
            self.occupants[self.cell_starts[slot] as usize] = *occupant;
        }
    }

    /// Visits those whose edge is within `reach` of `at`, with their offset from it.
    #[inline]
    pub(crate) fn for_each_near(&self, at: Vec2, reach: f32, mut visit: impl FnMut(&Occupant, Vec2)) {
        if self.occupants.is_empty() {
            return;
        }
        let low = Self::cell_of(at - (reach + self.widest));
        let high =
            Self::cell_of(at + (reach + self.widest)).min(low.saturating_add(IVec2::splat(self.side - 1)));
        let mut visits = 0;
        for z in low.y..=high.y {
            for x in low.x..=high.x {
                let slot = self.slot(x, z);
                for occupant in
                    &self.occupants[self.cell_starts[slot] as usize..self.cell_starts[slot + 1] as usize]
                {
                    let offset = occupant.at - at;
                    if offset.length_squared() < (reach + occupant.radius).powi(2) {
                        visit(occupant, offset);
                        visits += 1;
                        if visits == MOST_VISITS {
                            return;
                        }
                    }
                }
            }
        }
    }

    /// False if nobody within about `reach` of `at` heads against `direction`. It reads no occupant.
    #[inline]
    pub(crate) fn has_traffic_against(&self, at: Vec2, reach: f32, direction: Vec2) -> bool {
        let axis = if direction.x.abs() > direction.y.abs() { Vec2::X } else { Vec2::Y };
        let against = compass(((direction * axis).signum() * axis * -127.0).as_i8vec2());
        let (low, high) = (Self::cell_of(at - reach), Self::cell_of(at + reach));
        !self.occupants.is_empty()
            && (low.y..=high.y)
                .any(|z| (low.x..=high.x).any(|x| self.cell_headings[self.slot(x, z)] & against != 0))
    }

    /// Whether a body of this size would stand clear of everyone.
    pub fn has_room(&self, feet: Vec3, shape: &Shape) -> bool {
        let mut free = true;
        self.for_each_near(flat(feet), shape.radius, |occupant, _| {
            free &= (occupant.feet_height - feet.y).abs() > occupant.height.max(shape.height);
        });
        free
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn crowd_of(bodies: &[(f32, f32, f32)]) -> Crowd {
        let (mut crowd, mut occupants) = (Crowd::default(), Vec::new());
        for (&(x, z, radius), id) in bodies.iter().zip(0..) {
            occupants.push(Occupant {
                id: ActorId(id),
                at: Vec2::new(x, z),
                velocity: Vec2::ZERO,
                feet_height: 0.0,
                height: 1.8,
                radius,
                spine: I8Vec2::ZERO,
                remaining: 0.0,
                target: None,
                holds_ground: false,
                quirk: 0,
                heading: I8Vec2::ZERO,
                is_wrong_side: false,
                is_backing: false,
            });
        }
        crowd.rebuild(occupants.iter());
        crowd
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn everyone_within_reach_is_visited_once(
            bodies in prop::collection::vec((-20.0_f32..20.0, -20.0_f32..20.0, 0.1_f32..3.0), 0..60),
            reach in 0.0_f32..25.0,
        ) {
            let mut found = Vec::new();
            crowd_of(&bodies).for_each_near(Vec2::ZERO, reach, |occupant, _| found.push(occupant.id.0 as usize));
            found.sort();
            let is_near = |(x, z, radius): (f32, f32, f32)| x * x + z * z < (reach + radius).powi(2);
            let expected: Vec<_> = (0..bodies.len()).filter(|index| is_near(bodies[*index])).collect();
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn there_is_room_beside_and_above_a_body_but_not_in_it() {
        let crowd = crowd_of(&[(0.0, 0.0, 0.4)]);
        let places = [Vec3::X * 0.75, Vec3::X * 0.85, Vec3::Y * 2.0];
        assert_eq!(places.map(|feet| crowd.has_room(feet, &Shape::default())), [false, true, true]);
    }
}
