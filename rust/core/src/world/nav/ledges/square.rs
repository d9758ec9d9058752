//! The ledges of one square of the level: the tops of its pieces, where the body has room.

use super::solid::{SKIN, Solid, span_between_heights};
use super::span::Span;
use crate::world::nav::plan::Rect;
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// In metres. The grid is set off from round numbers, where floors lie.
pub(super) const SIDE: f32 = 16.0;
const OFFSET: f32 = 0.371;
/// It walks up and down a step of this many metres.
pub(crate) const STEP_HEIGHT: f32 = 0.15;
/// Ledges whose ends are this many metres apart touch, and a shorter one is rounding.
pub(super) const SEAM: f32 = 0.03;
const SHORTEST: f32 = 0.01;

/// A place that a lift comes to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stop {
    pub lift: u64,
    /// It counts up along the lift's way.
    pub(super) number: u32,
    /// The middle of the lift's top.
    pub at: Vec2,
    /// How far to each side of that nothing can pass through the lift.
    pub(super) solid_reach: f32,
}

/// A straight piece of floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ledge {
    pub left: Vec2,
    pub right: Vec2,
    /// For one that is there only while a lift is.
    pub stop: Option<Stop>,
}

impl Ledge {
    pub fn span(&self) -> Span {
        Span { left: self.left.x, right: self.right.x }
    }

    pub fn bounds(&self) -> Rect {
        Rect::around([self.left, self.right])
    }

    pub fn is_level(&self) -> bool {
        (self.right.y - self.left.y).abs() <= SKIN
    }

    /// On its line, which goes on beyond its ends.
    pub fn at(&self, x: f32) -> Vec2 {
        Vec2::new(x, self.left.y + (self.right.y - self.left.y) * (x - self.left.x) / self.span().length())
    }

    pub fn nearest(&self, x: f32) -> Vec2 {
        self.at(self.span().nearest(x))
    }

    fn part(&self, span: Span) -> Option<Self> {
        (span.length() >= SHORTEST).then(|| Self {
            left: self.at(span.left),
            right: self.at(span.right),
            ..*self
        })
    }
}

pub(super) fn area_of(key: IVec2) -> Rect {
    let min = key.as_vec2() * SIDE + OFFSET;
    Rect { min, max: min + SIDE }
}

/// `None` if they are more than `most`.
pub(super) fn keys_in(area: Rect, most: usize) -> Option<impl Iterator<Item = IVec2>> {
    area.moved(Vec2::splat(-OFFSET)).cells(SIDE, most)
}

#[derive(Default, PartialEq)]
pub(super) struct Square {
    pub solids: Vec<Solid>,
    /// Doors, which are walked through and never jumped through.
    pub doorways: Vec<Solid>,
    /// From left to right.
    pub ledges: Vec<Ledge>,
}

impl Square {
    /// `surfaces` are the tops of one-way platforms, and the stops of lifts.
    pub fn new(area: Rect, solids: Vec<Solid>, doorways: Vec<Solid>, surfaces: &[Ledge]) -> Self {
        // A floor that runs just under a one-way platform leads onto that.
        let depth = Rect { min: Vec2::ZERO, max: Vec2::Y * STEP_HEIGHT };
        let one_ways = surfaces.iter().filter(|it| it.stop.is_none());
        let boards: Vec<_> = one_ways.map(|it| Solid::swept(&[it.left, it.right], depth)).collect();
        let tops = solids.iter().flat_map(Solid::tops).map(|[left, right]| Ledge { left, right, stop: None });
        let (mut ledges, mut spans) = (Vec::new(), Vec::new());
        for top in tops.chain(surfaces.iter().copied()).filter_map(|top| clipped(top, area)) {
            spans.push(top.span());
            for solid in solids.iter().chain(&boards) {
                covered(&top, solid).into_iter().for_each(|span| span.remove_from(&mut spans));
            }
            ledges.extend(spans.drain(..).filter_map(|span| top.part(span)));
        }
        Self { solids, doorways, ledges: merged(ledges) }
    }
}

fn clipped(ledge: Ledge, Rect { min, max }: Rect) -> Option<Ledge> {
    let level = span_between_heights([ledge.left, ledge.right], min.y, max.y)?;
    ledge.part(level.overlap(Span { left: min.x, right: max.x })?)
}

/// A ledge that only runs along a solid's surface is not covered by it.
fn covered(ledge: &Ledge, solid: &Solid) -> Option<Span> {
    solid.passage(ledge.left, ledge.right, SKIN)?;
    let passage = solid.passage(ledge.left, ledge.right, 0.0)?;
    let x_at = |share: f32| ledge.left.x + ledge.span().length() * share;
    Some(Span { left: x_at(passage.enters), right: x_at(passage.leaves) })
}

/// Of two that overlap, the second is joined to the first, or starts where that ends.
fn merged(mut ledges: Vec<Ledge>) -> Vec<Ledge> {
    ledges.sort_by(|a, b| a.left.x.total_cmp(&b.left.x));
    let mut kept: Vec<Ledge> = Vec::new();
    for ledge in ledges {
        let mut rest = Some(ledge);
        for earlier in kept.iter_mut().filter(|it| it.stop == ledge.stop) {
            let is_on_line = |point: Vec2| (earlier.at(point.x).y - point.y).abs() <= SKIN * 2.0;
            let starts_on_it =
                |it: &mut Ledge| earlier.span().distance(it.left.x) <= SKIN && is_on_line(it.left);
            let Some(next) = rest.take_if(starts_on_it).filter(|it| it.right.x > earlier.right.x) else {
                continue;
            };
            if is_on_line(next.right) {
                earlier.right = next.right;
            } else {
                rest = next.part(Span { left: earlier.right.x, ..next.span() });
            }
        }
        kept.extend(rest);
    }
    kept
}
