//! The ground that an attack hits. A telegraph draws the very triangles that decide who is hit.

use crate::base::ids::ActorId;
use crate::base::math::{Carried, flat, flat_distance, side};
use crate::world::actors::Actor;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

/// The sides of a full circle, and of each end of a lane.
const CIRCLE_SIDES: f32 = 48.0;
const END_SIDES: u32 = 6;
/// Uneven ground is followed in steps of about this many metres, and in no more steps than this.
const DRAPE_STEP: f32 = 1.2;
const MOST_DRAPE_STEPS: f32 = 12.0;
/// Someone is under the ground of a zone if more than this share of their height is.
const DEEPEST_SHARE: f32 = 0.75;

/// Gives the point that is this far from a centre, or where a wall stands before that.
pub(crate) type Reach<'a> = &'a mut dyn FnMut(Vec3, Vec2) -> Vec3;

/// The points that cut a line over uneven ground into steps, with its end and without its start.
pub(crate) fn steps_along(from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
    shares_of(flat_distance(from, to)).map(move |share| from * (1.0 - share) + to * share)
}

fn shares_of(length: f32) -> impl Iterator<Item = f32> {
    let count = (length / DRAPE_STEP).ceil().clamp(1.0, MOST_DRAPE_STEPS);
    (1..=count as u32).map(move |step| step as f32 / count)
}

/// A fan of triangles on the ground. The names of these fields are part of the saved format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub centre: Vec3,
    /// It ends where it starts, unless the centre is a corner.
    pub rim: Vec<Vec3>,
    /// On uneven ground: smaller copies of the rim, from the centre outwards.
    pub rings: Vec<Vec<Vec3>>,
}

fn arc(centre: Vec3, ahead: Vec2, (angle, sides): (f32, u32), reach: Reach) -> Vec<Vec3> {
    let turn = |side: u32| Vec2::from_angle(angle * (side as f32 / sides as f32 - 0.5));
    (0..=sides).map(|side| reach(centre, turn(side).rotate(ahead))).collect()
}

impl Patch {
    /// `ahead` is as long as its radius. An angle of a full turn, in radians, makes a circle.
    pub(crate) fn sector(centre: Vec3, ahead: Vec2, angle: f32, reach: Reach) -> Self {
        let sides = (CIRCLE_SIDES * angle.min(TAU) / TAU).ceil().max(2.0) as u32;
        let mut rim = arc(centre, ahead, (angle.min(TAU), sides), reach);
        if angle >= TAU {
            rim[sides as usize] = rim[0];
        }
        Self { centre, rim, rings: Vec::new() }
    }

    /// What a circle sweeps on its way. `ahead` is as long as its radius.
    pub(crate) fn lane([from, to]: [Vec3; 2], ahead: Vec2, reach: Reach) -> Self {
        let mut rim = arc(to, ahead, (PI, END_SIDES), reach);
        rim.extend(arc(from, -ahead, (PI, END_SIDES), reach));
        rim.push(rim[0]);
        Self { centre: from, rim, rings: Vec::new() }
    }

    /// The same outline in small triangles, each corner of which is as high as `ground` says.
    pub(crate) fn draped(&self, mut ground: impl FnMut(Vec3) -> f32) -> Self {
        let sides = self.rim.windows(2).flat_map(|side| steps_along(side[0], side[1]));
        let rim: Vec<_> = self.rim.iter().copied().take(1).chain(sides).collect();
        let ring = |share: f32| {
            let points = rim.iter().map(|point| self.centre * (1.0 - share) + point * share);
            points.map(|point| point.with_y(ground(point))).collect()
        };
        let mut rings: Vec<_> = shares_of(self.extent()).map(ring).collect();
        Self { centre: self.centre, rim: rings.pop().unwrap_or_default(), rings }
    }

    fn rings_and_rim(&self) -> impl Iterator<Item = &Vec<Vec3>> + Clone {
        self.rings.iter().chain([&self.rim])
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let (rings, innermost) = (self.rings_and_rim(), self.rings.first().unwrap_or(&self.rim));
        let bands = rings
            .clone()
            .zip(rings.skip(1))
            .flat_map(|(inner, outer)| inner.windows(2).zip(outer.windows(2)));
        let fan = innermost.windows(2).map(|side| [self.centre, side[0], side[1]]);
        fan.chain(bands.flat_map(|(near, far)| [[near[0], far[0], far[1]], [near[0], far[1], near[1]]]))
    }

    /// Its sides, in order.
    pub fn outline(&self) -> Vec<[Vec3; 2]> {
        let mut corners = self.rim.clone();
        if self.rim.first() != self.rim.last() {
            corners.extend(self.rings.iter().rev().filter_map(|ring| ring.last()).chain([&self.centre]));
            corners.extend(self.rings_and_rim().filter_map(|ring| ring.first()));
        }
        corners.windows(2).map(|side| [side[0], side[1]]).collect()
    }

    /// How far it gets from its centre.
    pub fn extent(&self) -> f32 {
        self.rim.iter().map(|point| flat_distance(*point, self.centre)).fold(0.0, f32::max)
    }

    /// The height of its ground at a point. `None` outside.
    pub fn ground_at(&self, point: Vec2) -> Option<f32> {
        self.triangles().find_map(|[a, b, c]| {
            let weights =
                Vec3::from([[b, c], [c, a], [a, b]].map(|[from, to]| side(flat(from), flat(to), point)));
            let shares = weights / weights.element_sum();
            (weights.element_sum().abs() > 1e-8 && shares.min_element() >= -1e-5)
                .then(|| shares.dot(Vec3::new(a.y, b.y, c.y)))
        })
    }
}

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    /// One for each shot.
    pub patches: Vec<Patch>,
    /// How far above the ground it hits feet.
    pub(crate) headroom: f32,
}

impl Zone {
    pub(crate) fn catches(&self, actor: &Actor) -> bool {
        self.patches.iter().any(|patch| {
            let (feet, rises) =
                (actor.footing_towards(patch.centre), -actor.shape.height * DEEPEST_SHARE..=self.headroom);
            patch.ground_at(flat(feet)).is_some_and(|ground| rises.contains(&(feet.y - ground)))
        })
    }

    /// The part that one shot hits.
    pub(crate) fn of_shot(&self, index: u16) -> Self {
        Self { patches: self.patches.get(usize::from(index)).cloned().into_iter().collect(), ..*self }
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.patches.iter().flat_map(|patch| patch.rim.iter().copied().chain([patch.centre]))
    }

    pub(crate) fn carry(&mut self, carried: Carried) {
        for Patch { centre, rim, rings } in &mut self.patches {
            rim.iter_mut()
                .chain(rings.iter_mut().flatten())
                .chain([centre])
                .for_each(|point| *point = carried(*point));
        }
    }
}

/// A zone that a host should draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Telegraph {
    pub attacker: ActorId,
    pub zone: Arc<Zone>,
    /// From 0 to 1 over the wind-up.
    pub fill: f32,
    /// As [`crate::config::Attack::telegraph_look`].
    pub look: Option<i64>,
}
