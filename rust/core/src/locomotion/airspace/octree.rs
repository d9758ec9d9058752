//! Where a ball of one size fits. A cell is asked of physics when it is first needed, and again when that is old.

use super::volume::FlyVolume;
use crate::base::math::Bounds;
use crate::world::rays::Rays;
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The largest cells are 2 to this power of the smallest across. The smallest are one radius across.
pub(crate) const TOP_LEVEL: u8 = 6;
/// With this many radii of room at two neighbouring centres, there is one radius all the way between them.
const CLEARANCE: f32 = 1.13;
/// In seconds: a search trusts an answer for this long, and a top cell that nobody has used for this long goes.
pub(crate) const PLANNING_AGE: f32 = 5.0;
const UNUSED_TIME: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub level: u8,
    pub index: IVec3,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Space {
    /// It, or the larger cell that it lies in. Of a smallest cell, only the centre is known to be free.
    Free(Cell),
    Mixed,
    Blocked,
}

#[derive(Clone, Copy)]
struct Node {
    asked_at: f32,
    is_free: bool,
    /// The first of its eight, or 0.
    children: u32,
}

const UNKNOWN: Node = Node { asked_at: f32::MIN, is_free: false, children: 0 };

pub(crate) struct Octree {
    pub radius: f32,
    pub mask: u32,
    pub volume: Option<Arc<FlyVolume>>,
    /// In seconds since it was made.
    pub now: f32,
    pub queries: u32,
    /// Each with the time of its last use.
    tops: FxHashMap<IVec3, (Vec<Node>, f32)>,
}

impl Octree {
    pub fn new(radius: f32, mask: u32, volume: Option<Arc<FlyVolume>>) -> Self {
        Self { radius, mask, volume, now: 0.0, queries: 0, tops: FxHashMap::default() }
    }

    pub fn begin_tick(&mut self, delta: f32) {
        let (before, now) = (self.now, self.now + delta);
        self.now = now;
        if before.floor() != now.floor() {
            self.tops.retain(|_, top| now - top.1 < UNUSED_TIME);
        }
    }

    /// A clock that has run for long has lost its precision, so the tree is then made anew.
    pub fn is_worn_out(&self) -> bool {
        self.now > UNUSED_TIME && self.tops.is_empty() || self.now > 3600.0
    }

    pub fn leaf_at(&self, point: Vec3) -> Cell {
        Cell {
            level: 0,
            index: (point / self.radius).floor().as_ivec3().clamp(IVec3::MIN / 2, IVec3::MAX / 2),
        }
    }

    pub fn bounds(&self, cell: Cell) -> Bounds {
        let side = self.radius * (1 << cell.level) as f32;
        Bounds { min: cell.index.as_vec3() * side, max: (cell.index + 1).as_vec3() * side }
    }

    /// The part of a free cell in which a ball's centre may be.
    pub fn room_in(&self, cell: Cell) -> Bounds {
        let bounds = self.bounds(cell);
        if cell.level == 0 { Bounds::around([bounds.min.midpoint(bounds.max)]) } else { bounds }
    }

    pub fn fits(&mut self, centre: Vec3, radius: f32, rays: &mut dyn Rays) -> bool {
        self.queries += 1;
        self.volume.as_ref().is_none_or(|volume| volume.contains(centre))
            && rays.is_ball_free(centre, radius, self.mask)
    }

    fn ask(&mut self, cell: Cell, rays: &mut dyn Rays) -> bool {
        let (bounds, margin) = (self.bounds(cell), self.radius * CLEARANCE);
        let centre = bounds.min.midpoint(bounds.max);
        if cell.level == 0 {
            return self.fits(centre, margin, rays);
        }
        self.queries += 1;
        self.volume.as_ref().is_none_or(|volume| volume.holds(&bounds))
            && rays.is_cube_free(centre, self.radius * (1 << cell.level) as f32 * 0.5 + margin, self.mask)
    }

    /// An answer that is more than `max_age` seconds old is renewed.
    pub fn look_up(&mut self, cell: Cell, max_age: f32, rays: &mut dyn Rays) -> Space {
        let above = |level: u8| Cell { level, index: cell.index >> i32::from(level - cell.level) };
        let top = self.tops.entry(above(TOP_LEVEL).index).or_insert_with(|| (vec![UNKNOWN], 0.0));
        top.1 = self.now;
        let (mut nodes, mut place, mut space) = (std::mem::take(&mut top.0), 0, Space::Mixed);
        for level in (cell.level..=TOP_LEVEL).rev() {
            // A cell that has been split stays so, since its parts are renewed.
            if nodes[place].children == 0 && self.now - nodes[place].asked_at > max_age {
                (nodes[place].is_free, nodes[place].asked_at) = (self.ask(above(level), rays), self.now);
            }
            if nodes[place].is_free || level == 0 {
                space = if nodes[place].is_free { Space::Free(above(level)) } else { Space::Blocked };
                break;
            }
            if nodes[place].children == 0 {
                nodes[place].children = nodes.len() as u32;
                nodes.extend([UNKNOWN; 8]);
            }
            if level > cell.level {
                let side = above(level - 1).index & 1;
                place = nodes[place].children as usize + (side.x + side.y * 2 + side.z * 4) as usize;
            }
        }
        self.tops.entry(above(TOP_LEVEL).index).and_modify(|top| top.0 = nodes);
        space
    }

    /// The free box round a point, unless the point is near something.
    pub fn room_at(&mut self, point: Vec3, max_age: f32, rays: &mut dyn Rays) -> Option<Bounds> {
        match self.look_up(Cell { level: 1, index: self.leaf_at(point).index >> 1 }, max_age, rays) {
            Space::Free(cell) => Some(self.bounds(cell)),
            _ => None,
        }
    }

    /// The last point on the way that a ball gets to.
    pub fn trace(&mut self, from: Vec3, to: Vec3, rays: &mut dyn Rays) -> Vec3 {
        let (mut at, mut room) = (from, Bounds::EMPTY);
        for _ in 0..(from.distance(to) / self.radius).ceil() as u32 {
            let next = at.move_towards(to, self.radius);
            if room.nearest(next) != next {
                room = self.room_at(next, PLANNING_AGE, rays).unwrap_or(Bounds::EMPTY);
                if room == Bounds::EMPTY && !self.fits(next, self.radius * CLEARANCE, rays) {
                    return at;
                }
            }
            at = next;
        }
        to
    }

    /// A free cell beside a point, that no wall parts from it, and a point in that cell.
    pub fn free_near(&mut self, point: Vec3, rays: &mut dyn Rays) -> Option<(Cell, Vec3)> {
        let (leaf, mask) = (self.leaf_at(point), self.mask);
        let ring = |size: i32| {
            (0..125)
                .map(|it| IVec3::new(it % 5, it / 25, it / 5 % 5) - 2)
                .filter(move |it| it.abs().element_sum() == size)
        };
        (0..=3).flat_map(ring).find_map(|step| {
            let Space::Free(cell) =
                self.look_up(Cell { level: 0, index: leaf.index + step }, PLANNING_AGE, rays)
            else {
                return None;
            };
            let at = self.room_in(cell).nearest(point);
            (at == point || rays.is_clear(at, point, mask)).then_some((cell, at))
        })
    }
}
