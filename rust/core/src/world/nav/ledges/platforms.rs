//! All that a body can stand on or walk into, in one tick. Any thread may read it.

use super::climber::Climber;
use super::graph::Graph;
use super::props::{Track, top_of};
use super::span::Span;
use super::square::{SEAM, STEP_HEIGHT};
use crate::world::nav::obstacles::{Door, ObstacleId};
use crate::world::nav::plan::Rect;
use glam::Vec2;
use std::sync::Arc;

/// It stops this many halves of its width before it would fall off an edge.
const EDGE_MARGIN: f32 = 1.5;
// These are in metres.
/// Floor is looked for this far to each side of a point, and first this far below it, and then this far.
const SIDE_REACH: f32 = 0.5;
const DEPTHS: [f32; 2] = [3.0, 40.0];
/// A point that has no floor below it belongs to the nearest, within this distance.
const FARTHEST_FLOOR: f32 = 6.0;
/// Feet that are less deep in a solid only graze it.
const GRAZE: f32 = 0.03;

#[derive(Clone, Copy)]
pub(crate) struct Lift {
    pub id: u64,
    /// The middle of its top.
    pub at: Vec2,
    pub velocity: Vec2,
    half_width: f32,
}

/// A lift or a door.
pub(super) struct Fitting {
    /// The places of the feet at which the body touches it.
    bounds: Rect,
    lift: Option<Lift>,
    door: Option<(ObstacleId, Door)>,
    is_solid: bool,
}

impl Fitting {
    pub fn lift(track: &Track, climber: &Climber) -> Self {
        let (bounds, velocity) = (track.prop.bounds, track.velocity);
        let lift = Lift {
            id: track.prop.id,
            at: top_of(bounds),
            velocity,
            half_width: (bounds.max.x - bounds.min.x) * 0.5,
        };
        Self {
            bounds: bounds.swept(climber.sweep()),
            lift: Some(lift),
            door: None,
            is_solid: track.is_solid(),
        }
    }

    pub fn door(door: (ObstacleId, Door), bounds: Rect, climber: &Climber) -> Self {
        Self { bounds: bounds.swept(climber.sweep()), lift: None, door: Some(door), is_solid: true }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Ground {
    Ledge(u32),
    Lift(Lift),
}

#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub feet: Vec2,
    pub ground: Ground,
}

pub(crate) struct Walk {
    pub end: Standing,
    /// A lift or a door has stopped it.
    pub is_barred: bool,
    pub door: Option<(ObstacleId, Door)>,
}

pub struct Platforms {
    pub(super) graph: Arc<Graph>,
    /// It changes with the ledges.
    pub(crate) revision: u32,
    /// That of the level, in the world.
    pub(crate) origin: Vec2,
    /// From left to right.
    fittings: Vec<Fitting>,
    widest: f32,
}

impl Platforms {
    pub(super) fn new(graph: Arc<Graph>, revision: u32, origin: Vec2, mut fittings: Vec<Fitting>) -> Self {
        fittings.sort_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
        let widest = fittings.iter().map(|it| it.bounds.max.x - it.bounds.min.x).fold(0.0, f32::max);
        Self { graph, revision, origin, fittings, widest }
    }

    /// Until then it has no ledges, since those of a large level take a moment.
    pub(crate) fn is_ready(&self) -> bool {
        self.revision > 0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.graph.layout.nodes.is_empty()
    }

    /// Of the body that it is for.
    pub(crate) fn half_size(&self) -> Vec2 {
        self.graph.climber.half_size
    }

    pub(crate) fn gravity(&self) -> f32 {
        self.graph.climber.gravity
    }

    fn fittings_in(&self, area: Rect) -> impl Iterator<Item = &Fitting> {
        let later =
            &self.fittings[self.fittings.partition_point(|it| it.bounds.min.x < area.min.x - self.widest)..];
        later
            .iter()
            .take_while(move |it| it.bounds.min.x <= area.max.x)
            .filter(move |it| it.bounds.overlaps(area))
    }

    pub(crate) fn lift(&self, id: u64) -> Option<Lift> {
        self.fittings.iter().find_map(|it| it.lift.filter(|lift| lift.id == id))
    }

    /// Whether its floor goes up or down within so many metres.
    pub(crate) fn slopes_near(&self, Standing { feet, ground }: Standing, reach: f32) -> bool {
        let (layout, Ground::Ledge(node)) = (&self.graph.layout, ground) else { return false };
        let first = layout.node(layout.along(node, feet.x - reach));
        std::iter::successors(Some(first), |node| Some(layout.node(node.next[1]?)))
            .take_while(|node| node.ledge.left.x <= feet.x + reach)
            .any(|node| !node.ledge.is_level() || (node.ledge.left.y - feet.y).abs() > SEAM)
    }

    pub(crate) fn lift_under(&self, feet: Vec2) -> Option<Lift> {
        let Ground::Lift(lift) = self.standing_at(feet, [STEP_HEIGHT; 2], None)?.ground else { return None };
        Some(lift)
    }

    pub(super) fn on_ledge(&self, node: u32, x: f32) -> Standing {
        Standing { feet: self.graph.layout.node(node).ledge.nearest(x), ground: Ground::Ledge(node) }
    }

    fn on_lifts(&self, area: Rect, x: f32) -> impl Iterator<Item = Standing> {
        let lifts = self.fittings_in(area).filter_map(|it| Some((it.lift?, it.bounds)));
        lifts.filter(move |(lift, _)| lift.at.y >= area.min.y).map(move |(lift, Rect { min, max })| {
            Standing { feet: lift.at.with_x(x.clamp(min.x, max.x)), ground: Ground::Lift(lift) }
        })
    }

    /// What is no more than so far above these feet, and so far below. One who is `riding` a lift stays on that.
    pub(crate) fn standing_at(
        &self,
        feet: Vec2,
        [above, below]: [f32; 2],
        riding: Option<u64>,
    ) -> Option<Standing> {
        let ledge =
            self.graph.layout.node_at(feet, [above, below], None).map(|node| self.on_ledge(node, feet.x));
        let takes_over = |it: &Standing| {
            let (Ground::Lift(lift), Some(ledge)) = (it.ground, ledge) else { return true };
            riding == Some(lift.id)
                || (feet.x - lift.at.x).abs() < lift.half_width - SEAM
                    && lift.at.y <= ledge.feet.y + SEAM * 0.5
        };
        let mut lifts =
            self.on_lifts(Rect { min: feet - Vec2::Y * above, max: feet + Vec2::Y * below }, feet.x);
        lifts.find(|it| takes_over(it) && !self.is_solid(it.feet)).or(ledge)
    }

    /// The floor that a point belongs to, which may be someone's feet, the middle of a body, or a marker in the air.
    pub(crate) fn below(&self, at: Vec2) -> Option<Standing> {
        let (half, layout) = (self.half_size(), &self.graph.layout);
        // On a slope, its feet are above the ground.
        let highest = at.y - half.x - STEP_HEIGHT;
        let misfit = |it: &Standing| {
            let offset = it.feet - at;
            offset.y.max(offset.y * -3.0) + offset.x.abs() * 4.0
        };
        let within = |depth: f32| {
            let area =
                Rect { min: Vec2::new(at.x - SIDE_REACH, highest), max: at + Vec2::new(SIDE_REACH, depth) };
            let ledges = layout.nodes_in(area).filter(|(_, node)| node.ledge.stop.is_none());
            let all = ledges.map(|(node, _)| self.on_ledge(node, at.x)).chain(self.on_lifts(area, at.x));
            all.filter(|it| it.feet.y >= highest).min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
        };
        let is_in_the_open = |it: &Standing| {
            let start = at.y + half.y * 2.0;
            it.feet.y <= start || layout.first_solid(it.feet.with_y(start), it.feet).is_none()
        };
        DEPTHS.into_iter().find_map(within).filter(is_in_the_open).or_else(|| self.nearest(at))
    }

    pub(crate) fn nearest(&self, to: Vec2) -> Option<Standing> {
        let (node, feet) =
            self.graph.layout.nearest(to, Rect::around([to]).grown(FARTHEST_FLOOR), |_| true)?;
        Some(Standing { feet, ground: Ground::Ledge(node) })
    }

    pub(crate) fn shares_floor(&self, a: Standing, b: Standing) -> bool {
        match (a.ground, b.ground) {
            (Ground::Ledge(a), Ground::Ledge(b)) => {
                self.graph.layout.node(a).run == self.graph.layout.node(b).run
            }
            (Ground::Lift(a), Ground::Lift(b)) => a.id == b.id,
            _ => false,
        }
    }

    /// How far it can walk. With `keeps_back` it stops short of an edge.
    pub(super) fn span_of(&self, ground: Ground, keeps_back: bool) -> Span {
        let (span, is_open) = match ground {
            Ground::Ledge(node) => {
                (self.graph.layout.run_of(node).span, self.graph.layout.run_of(node).is_open)
            }
            Ground::Lift(lift) => {
                (Span::at(lift.at.x).grown(lift.half_width + self.graph.climber.sweep().max.x), [true; 2])
            }
        };
        let [left, right] =
            is_open.map(|is_open| f32::from(is_open && keeps_back) * self.half_size().x * EDGE_MARGIN);
        let share = (span.length() / (left + right)).min(1.0);
        Span { left: span.left + left * share, right: span.right - right * share }
    }

    /// Towards an x, and by no more than `most` metres along the ground.
    pub(crate) fn walk(&self, from: Standing, x: f32, most: f32, keeps_back: bool) -> Walk {
        let (layout, feet) = (&self.graph.layout, from.feet);
        let most = match from.ground {
            Ground::Ledge(node) => {
                most * (layout.node(node).ledge.right - layout.node(node).ledge.left).normalize().x
            }
            Ground::Lift(_) => most,
        };
        let floor = self.span_of(from.ground, keeps_back).union(Span::at(feet.x));
        let mut x = floor.nearest(Span::at(feet.x).grown(most).nearest(x));
        let (mut is_barred, mut door) = (false, None);
        let way = Rect::around([feet, feet.with_x(x)]).grown(SEAM);
        for Fitting { bounds, door: own, .. } in self.fittings_in(way).filter(|it| it.is_solid) {
            let face = if x > feet.x { bounds.min.x } else { bounds.max.x };
            let is_ahead = (face - feet.x) * (x - feet.x).signum() > -SEAM && (face - x) * (x - feet.x) < 0.0;
            if is_ahead && feet.y > bounds.min.y + STEP_HEIGHT {
                (x, is_barred, door) = (Span::between(feet.x, x).nearest(face), true, *own);
            }
        }
        let end = match from.ground {
            Ground::Ledge(node) => self.on_ledge(layout.along(node, x), x),
            Ground::Lift(_) if self.is_solid(feet.with_x(x)) => from,
            Ground::Lift(_) => Standing { feet: feet.with_x(x), ..from },
        };
        Walk { end, is_barred, door }
    }

    pub(crate) fn is_solid(&self, feet: Vec2) -> bool {
        self.graph.layout.is_solid(feet, GRAZE)
    }

    /// Where a straight step ends.
    pub(crate) fn as_far_as(&self, feet: Vec2, step: Vec2) -> Vec2 {
        let hit = (step.length() > SEAM).then(|| self.graph.layout.first_solid(feet, feet + step)).flatten();
        feet + step * hit.map_or(1.0, |hit| hit.enters)
    }

    /// Where a fall of so many metres ends. It slides down what is too steep to stand on.
    pub(crate) fn fall(&self, feet: Vec2, distance: f32) -> Vec2 {
        let advance = |from: Vec2, step: Vec2| {
            let hit = self.graph.layout.first_solid(from, from + step).filter(|hit| hit.normal != Vec2::ZERO);
            hit.map_or((from + step, None), |hit| (from + step * hit.enters + hit.normal * 1e-3, Some(hit)))
        };
        let (end, hit) = advance(feet, Vec2::Y * distance);
        let Some(hit) = hit.filter(|_| self.standing_at(end, [SEAM; 2], None).is_none()) else { return end };
        advance(end, (Vec2::Y * distance * (1.0 - hit.enters)).reject_from_normalized(hit.normal)).0
    }
}
