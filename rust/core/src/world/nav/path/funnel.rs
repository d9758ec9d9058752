//! Pulls a run of portals taut into corners.

use super::waypoints::{Path, Waypoint};
use super::window::Window;
use crate::base::math::{flat, side};
use crate::world::nav::mesh::{NONE, NavMesh, NavPoint, Portal};
use crate::world::nav::obstacles::Access;
use glam::{Vec2, Vec3};

/// Corners are rounded this wide, so that the next one can be seen in spite of rounding errors. In metres.
const CORNER_CLEARANCE: f32 = 0.2;
/// A tight corner lies this far along its portal, in metres.
const CORNER_INSET: f32 = 0.01;

/// A path keeps this far from a change of cost, in metres.
const CHEAP_SIDE_CLEARANCE: f32 = 0.2;
const DEAR_SIDE_CLEARANCE: f32 = 0.02;

/// One way from a portal to the goal.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub window: Window,
    /// [`NONE`] once an edit of the mesh has broken it.
    pub portal: u32,
    /// The way that it goes on by, which is an earlier one.
    pub next: u32,
}

pub(super) struct Corridor<'a> {
    pub mesh: &'a NavMesh,
    pub access: Access,
    pub goal: NavPoint,
    pub ways: &'a [Way],
}

/// The next thing to walk to, for someone who keeps no path.
pub(crate) enum Heading {
    /// With the cost from there on, and a number that is positive if the way bends towards `perp` there.
    Towards(Vec2, f32, f32),
    Link(Vec3, Vec3),
}

enum Turn {
    Corner {
        at: Vec2,
        step: u32,
    },
    /// Where the cost of the ground changes. A cheapest path bends there, as light does.
    Border {
        at: Vec2,
        step: u32,
    },
    Link(u32),
    Goal,
}

impl Corridor<'_> {
    fn portal(&self, step: u32) -> &Portal {
        self.mesh.portal(self.ways[step as usize].portal)
    }

    fn after(&self, step: u32) -> u32 {
        self.ways[step as usize].next
    }

    fn rates(&self, step: u32) -> [f32; 2] {
        [self.portal(step).from, self.portal(step).to]
            .map(|triangle| self.mesh.triangle(triangle).travel_cost)
    }

    /// What ends a straight stretch at this step, whatever the corners before it.
    fn end_at(&self, step: u32, apex: Vec2) -> Option<Turn> {
        if step == NONE {
            return Some(Turn::Goal);
        }
        let (portal, [near, far]) = (self.portal(step), self.rates(step));
        if portal.is_link() {
            return Some(Turn::Link(step));
        }
        let crossing = || self.ways[step as usize].window.crossing(portal.flat_ends(), apex, near).0;
        (near != far).then(|| Turn::Border { at: crossing(), step })
    }

    /// A spot on each side, so that the legs before and after stay on their own ground.
    fn astride_border(&self, at: Vec2, step: u32) -> [NavPoint; 2] {
        let (portal, [near, far]) = (self.portal(step), self.rates(step));
        let [right, left] = portal.flat_ends();
        let (middle, room) = (right.midpoint(left), right.distance(left) * 0.5 - CORNER_CLEARANCE);
        let at = middle + (at - middle).clamp_length_max(room.max(0.0));
        let [before, after] = if near < far {
            [CHEAP_SIDE_CLEARANCE, DEAR_SIDE_CLEARANCE]
        } else {
            [DEAR_SIDE_CLEARANCE, CHEAP_SIDE_CLEARANCE]
        };
        [(portal.from, before), (portal.to, -after)].map(|(triangle, clearance)| {
            let aside = (left - right).perp().normalize_or_zero() * clearance;
            self.mesh.trace(self.mesh.spot_inside(triangle, at), at + aside, self.access).end
        })
    }

    /// Returns whether the path got all the way to the goal.
    pub fn pull_taut(&self, from: NavPoint, first: u32, most_corners: usize, path: &mut Path) -> bool {
        let mut turn = self.next_turn(flat(from.at), first);
        while path.ahead().len() < most_corners {
            turn = match turn {
                Turn::Goal => {
                    path.push(Waypoint::on_foot(self.goal));
                    return true;
                }
                Turn::Link(index) => {
                    let link = self.portal(index);
                    path.push(Waypoint::on_foot(NavPoint { triangle: link.from, at: link.ends[0] }));
                    path.push(Waypoint {
                        spot: NavPoint { triangle: link.to, at: link.ends[1] },
                        by_link: true,
                    });
                    self.next_turn(flat(link.ends[1]), self.after(index))
                }
                Turn::Border { at, step } => {
                    self.astride_border(at, step)
                        .into_iter()
                        .for_each(|spot| path.push(Waypoint::on_foot(spot)));
                    self.next_turn(at, self.after(step))
                }
                Turn::Corner { at, step } => {
                    let following = self.next_turn(at, self.after(step));
                    let here = path.ahead().last().map_or(from, |last| last.spot);
                    path.push(Waypoint::on_foot(self.round(here, at, step, &following)));
                    following
                }
            };
        }
        false
    }

    /// A point just past the first turn. It is not checked, since the walker slides along any wall.
    pub fn heading(&self, from: Vec2, first: u32, cost: f32) -> Heading {
        let (point, bend) = match self.next_turn(from, first) {
            Turn::Link(index) => {
                return Heading::Link(self.portal(index).ends[0], self.portal(index).ends[1]);
            }
            Turn::Goal => (flat(self.goal.at), 0.0),
            Turn::Border { at, .. } => (at + (at - from).normalize_or_zero() * CORNER_CLEARANCE, 0.0),
            Turn::Corner { at, step } => {
                let after = self.point_of(&self.next_turn(at, self.after(step)));
                (
                    at + self.outward([from, at, after], step) * CORNER_CLEARANCE,
                    (at - from).perp_dot(after - at),
                )
            }
        };
        Heading::Towards(point, (cost - point.distance(from)).max(0.0), bend)
    }

    /// The direction away from the wall, at a bend.
    fn outward(&self, [before, corner, after]: [Vec2; 3], step: u32) -> Vec2 {
        let (arriving, leaving) =
            ((corner - before).normalize_or_zero(), (after - corner).normalize_or_zero());
        let on_the_right = corner == self.portal(step).flat_ends()[0];
        let away_from_wall = (arriving + leaving).perp() * if on_the_right { 1.0 } else { -1.0 };
        (away_from_wall + arriving - leaving).normalize_or_zero()
    }

    fn point_of(&self, turn: &Turn) -> Vec2 {
        match *turn {
            Turn::Corner { at, .. } | Turn::Border { at, .. } => at,
            Turn::Link(index) => flat(self.portal(index).ends[0]),
            Turn::Goal => flat(self.goal.at),
        }
    }

    fn next_turn(&self, apex: Vec2, mut index: u32) -> Turn {
        let (mut right, mut left) = ((apex, NONE), (apex, NONE));
        loop {
            let end = self.end_at(index, apex);
            let [new_right, new_left] = match &end {
                Some(end) => [self.point_of(end); 2],
                None => self.portal(index).flat_ends(),
            };
            // A portal that the apex lies on, or has already passed, hides nothing.
            let passed = end.is_none() && right.1 == NONE && side(new_right, new_left, apex) <= 1e-6;
            if !passed {
                if side(apex, left.0, new_right) > 0.0 && side(apex, right.0, new_right) >= 0.0 {
                    return Turn::Corner { at: left.0, step: left.1 };
                }
                if side(apex, right.0, new_left) < 0.0 && side(apex, left.0, new_left) <= 0.0 {
                    return Turn::Corner { at: right.0, step: right.1 };
                }
                if side(apex, right.0, new_right) >= 0.0 {
                    right = (new_right, index);
                }
                if side(apex, left.0, new_left) <= 0.0 {
                    left = (new_left, index);
                }
            }
            match end {
                Some(end) => return end,
                None => index = self.after(index),
            }
        }
    }

    fn beside(&self, corner: Vec2, step: u32) -> NavPoint {
        let portal = self.portal(step);
        let [right, left] = portal.flat_ends();
        self.mesh.spot_inside(portal.from, corner.move_towards(right.midpoint(left), CORNER_INSET))
    }

    /// A spot on the outside of the bend at `corner`, where there is room for that.
    fn round(&self, before: NavPoint, corner: Vec2, step: u32, following: &Turn) -> NavPoint {
        let after = match *following {
            Turn::Corner { at, step } => flat(self.beside(at, step).at),
            _ => self.point_of(following),
        };
        let outward = self.outward([flat(before.at), corner, after], step);
        let tight = self.beside(corner, step);
        let walk = |from, to| self.mesh.trace(from, to, self.access);
        // Twice as far is tried and half of that is taken, which centres it in a narrow door.
        let far = walk(tight, corner + outward * CORNER_CLEARANCE * 2.0).end;
        let wide = walk(tight, flat(tight.at).midpoint(flat(far.at))).end;
        if walk(before, flat(wide.at)).wall.is_none() && walk(wide, after).wall.is_none() {
            wide
        } else {
            tight
        }
    }
}
