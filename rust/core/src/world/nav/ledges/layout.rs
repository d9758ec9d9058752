//! All squares of a level, with their ledges numbered and joined into runs.

use super::solid::{Passage, SKIN};
use super::span::Span;
use super::square::{Ledge, SEAM, SIDE, STEP_HEIGHT, Square, Stop, keys_in};
use crate::base::math::nearest_on_segment;
use crate::world::nav::plan::Rect;
use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// No question is about more squares than this.
const MOST_ASKED: usize = 1 << 18;

pub(super) struct Node {
    pub ledge: Ledge,
    pub run: u32,
    /// The ledges that it leads onto, to the left and to the right.
    pub next: [Option<u32>; 2],
}

/// Ledges that can be walked along from end to end.
pub(super) struct Run {
    pub span: Span,
    /// Whether its left and its right end are edges, and no walls.
    pub is_open: [bool; 2],
}

pub(super) struct Entry {
    pub key: IVec2,
    pub square: Arc<Square>,
    pub first_node: u32,
}

#[derive(Default)]
pub(super) struct Layout {
    pub squares: Vec<Entry>,
    places: FxHashMap<IVec2, u32>,
    pub nodes: Vec<Node>,
    pub runs: Vec<Run>,
}

impl Layout {
    pub fn new(squares: impl Iterator<Item = (IVec2, Arc<Square>)>) -> Self {
        let mut layout = Self::default();
        for (key, square) in squares {
            let first_node = layout.nodes.len() as u32;
            layout.nodes.extend(square.ledges.iter().map(|it| Node { ledge: *it, run: 0, next: [None; 2] }));
            layout.places.insert(key, layout.squares.len() as u32);
            layout.squares.push(Entry { key, square, first_node });
        }
        layout.join_ends();
        layout.find_runs();
        layout
    }

    fn join_ends(&mut self) {
        for id in 0..self.nodes.len() as u32 {
            let Ledge { left, right, stop } = self.node(id).ledge;
            let reach = Vec2::new(SEAM, STEP_HEIGHT + SKIN);
            let follows = |(_, other): &(u32, &Node)| {
                let Node { ledge, next, .. } = other;
                (ledge.left - right).abs().cmple(reach).all()
                    && (ledge.left.x > left.x && ledge.right.x > right.x)
                    && (ledge.stop == stop && next[0].is_none())
            };
            let others = self.nodes_in(Rect { min: right - reach, max: right + reach }).filter(follows);
            let step = |node: &Node| node.ledge.left.distance(right);
            if let Some((next, _)) = others.min_by(|a, b| step(a.1).total_cmp(&step(b.1))) {
                (self.nodes[id as usize].next[1], self.nodes[next as usize].next[0]) = (Some(next), Some(id));
            }
        }
    }

    fn find_runs(&mut self) {
        for first in 0..self.nodes.len() {
            let Node { ledge: Ledge { left, .. }, next: [None, _], .. } = self.nodes[first] else { continue };
            let (mut next, mut right) = (Some(first as u32), left);
            while let Some(node) = next.map(|id| &mut self.nodes[id as usize]) {
                (node.run, next, right) = (self.runs.len() as u32, node.next[1], node.ledge.right);
            }
            let beyond = [left + Vec2::new(-2.0, -1.0) * SEAM, right + Vec2::new(2.0, -1.0) * SEAM];
            let is_open = beyond.map(|point| !self.is_solid(point, 0.0));
            self.runs.push(Run { span: Span { left: left.x, right: right.x }, is_open });
        }
    }

    pub fn node(&self, id: u32) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn run_of(&self, id: u32) -> &Run {
        &self.runs[self.node(id).run as usize]
    }

    /// Its place in [`Self::squares`].
    pub fn place_of(&self, key: IVec2) -> Option<usize> {
        self.places.get(&key).map(|place| *place as usize)
    }

    pub fn squares_in(&self, area: Rect) -> impl Iterator<Item = &Entry> {
        keys_in(area, MOST_ASKED)
            .into_iter()
            .flatten()
            .filter_map(|key| Some(&self.squares[self.place_of(key)?]))
    }

    pub fn nodes_in(&self, area: Rect) -> impl Iterator<Item = (u32, &Node)> {
        let ids =
            self.squares_in(area).flat_map(|it| it.first_node..it.first_node + it.square.ledges.len() as u32);
        ids.map(|id| (id, self.node(id))).filter(move |(_, node)| node.ledge.bounds().overlaps(area))
    }

    /// The nearest that is no more than so far above these feet, and so far below.
    pub fn node_at(&self, feet: Vec2, [above, below]: [f32; 2], stop: Option<Stop>) -> Option<u32> {
        let area = Rect { min: feet - Vec2::new(SEAM, above), max: feet + Vec2::new(SEAM, below) };
        let offsets = self.nodes_in(area).filter(|(_, node)| node.ledge.stop == stop);
        let offsets = offsets.map(|(id, node)| (id, node.ledge.nearest(feet.x) - feet));
        let near = offsets.filter(|(_, offset)| (-above..=below).contains(&offset.y));
        near.min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared())).map(|found| found.0)
    }

    /// The ledge of the same run that is at this x, or is nearest to it.
    pub fn along(&self, mut id: u32, x: f32) -> u32 {
        while let Some(next) = self.node(id).next[0].filter(|next| x <= self.node(*next).ledge.right.x) {
            id = next;
        }
        while let Some(next) = self.node(id).next[1].filter(|_| x > self.node(id).ledge.right.x) {
            id = next;
        }
        id
    }

    /// The nearest point of a fixed ledge within an area.
    pub fn nearest(&self, to: Vec2, within: Rect, accepts: impl Fn(u32) -> bool) -> Option<(u32, Vec2)> {
        let mut reach = to.distance(to.max(within.min).min(within.max)) + SIDE * 0.25;
        loop {
            let searched = Rect::around([to]).grown(reach);
            let area = Rect { min: searched.min.max(within.min), max: searched.max.min(within.max) };
            let nodes = self.nodes_in(area).filter(|(id, node)| node.ledge.stop.is_none() && accepts(*id));
            let points =
                nodes.map(|(id, node)| (id, nearest_on_segment(node.ledge.left, node.ledge.right, to)));
            let best = points.min_by(|a, b| a.1.distance_squared(to).total_cmp(&b.1.distance_squared(to)));
            if searched.holds(within)
                || !reach.is_finite()
                || best.is_some_and(|it| it.1.distance(to) <= reach)
            {
                return best;
            }
            reach *= 2.0;
        }
    }

    pub fn first_solid(&self, from: Vec2, to: Vec2) -> Option<Passage> {
        let solids = self.squares_in(Rect::around([from, to])).flat_map(|it| &it.square.solids);
        solids.filter_map(|solid| solid.passage(from, to, SKIN)).min_by(|a, b| a.enters.total_cmp(&b.enters))
    }

    pub fn is_solid(&self, point: Vec2, depth: f32) -> bool {
        let mut solids = self.squares_in(Rect::around([point])).flat_map(|it| &it.square.solids);
        solids.any(|solid| solid.passage(point, point, depth).is_some())
    }
}
