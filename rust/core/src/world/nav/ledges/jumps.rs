//! Chooses, of all that a ledge can get to, the few jumps that are worth making. This can be done on any thread.

use super::climber::{CLEARANCE, Climber, LANDING_ROOM, TOLERANCE};
use super::layout::{Entry, Layout, Node};
use super::reach::{Landing, Space, Sweep, Takeoff};
use super::solid::SKIN;
use super::span::Span;
use super::square::{SEAM, STEP_HEIGHT, Stop};
use super::trajectory::Trajectory;
use crate::world::nav::plan::Rect;
use glam::Vec2;

// All in metres.
/// It takes off from points of a slope that are this far apart, and goes straight through a one-way platform at these.
const SLOPE_SPACING: f32 = 1.0;
const UPRIGHT_SPACING: f32 = 2.0;
/// It would rather land this far inside an edge, and this far beyond the one that it has dropped from.
const LANDING_MARGIN: f32 = 0.1;
const STEP_OUT: f32 = 0.7;
/// It would rather take off this far before something that it jumps onto.
const RUN_UP: f32 = 0.45;
/// A jump of no more strain than this is not bettered by a higher one. Keeping to its pace is a strain of 1.
const EASY: f32 = 1.05;
const STRAIN_PER_METRE_MISSED: f32 = 2.0;

#[derive(Clone)]
pub(super) struct Jump {
    /// The place of its ledge in its square.
    pub ledge: u32,
    pub flight: Trajectory,
    pub onto: Option<Stop>,
}

/// The parts of a run that a jump to it may aim for.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    LeftEnd,
    RightEnd,
    OffLeftEdge,
    OffRightEdge,
    /// It is kept only if there is no other.
    Anywhere,
}

struct Candidate {
    run: u32,
    aim: Aim,
    strain: f32,
    flight: Trajectory,
    onto: Option<Stop>,
}

pub(super) fn from_square(entry: &Entry, layout: &Layout, climber: &Climber) -> Vec<Jump> {
    let (mut jumps, mut sweep) = (Vec::new(), Sweep::default());
    for ledge in (0..entry.square.ledges.len() as u32).filter(|_| climber.agility.leaves_its_floor()) {
        let source = layout.node(entry.first_node + ledge);
        for takeoff in takeoffs(source) {
            let finder = Finder { source, takeoff, layout, climber };
            let upright = finder.upright().map(|flight| (flight, None));
            let found = finder.steered(&mut sweep).into_iter().map(|it| (it.flight, it.onto)).chain(upright);
            jumps.extend(found.map(|(flight, onto)| Jump { ledge, flight, onto }));
        }
    }
    jumps
}

/// The multiples of a spacing within a span.
fn multiples(span: Span, spacing: f32) -> impl Iterator<Item = f32> {
    ((span.left / spacing).ceil() as i32..=(span.right / spacing).floor() as i32)
        .map(move |it| it as f32 * spacing)
}

fn takeoffs(Node { ledge, next, .. }: &Node) -> Vec<Takeoff> {
    let span = ledge.span();
    if ledge.is_level() {
        return vec![Takeoff { span, y: ledge.left.y }];
    }
    let ends = [span.left, span.right].into_iter().zip(next);
    let ends = ends.filter(|end| end.1.is_none() || span.length() > SLOPE_SPACING * 0.5).map(|end| end.0);
    multiples(span, SLOPE_SPACING)
        .chain(ends)
        .map(|x| Takeoff { span: Span::at(x), y: ledge.at(x).y })
        .collect()
}

struct Finder<'a> {
    source: &'a Node,
    takeoff: Takeoff,
    layout: &'a Layout,
    climber: &'a Climber,
}

impl Finder<'_> {
    fn steered(&self, sweep: &mut Sweep) -> Vec<Candidate> {
        let nodes: Vec<_> = self.layout.nodes_in(self.takeoff.window(self.climber)).collect();
        let mut found = Vec::new();
        if nodes.iter().any(|(id, _)| self.may_land_on(*id)) {
            let space = Space::new(self.takeoff, &nodes, self.layout, self.climber);
            for apex in &space.apexes {
                space.sweep(*apex, sweep);
                let landings = sweep.landings.iter().filter(|landing| self.may_land_on(landing.node));
                landings.for_each(|landing| self.consider(landing, sweep, &mut found));
            }
        }
        let aimed: Vec<_> = found.iter().filter(|it| it.aim != Aim::Anywhere).map(|it| it.run).collect();
        found.retain(|it| it.aim != Aim::Anywhere || !aimed.contains(&it.run));
        found
    }

    fn may_land_on(&self, id: u32) -> bool {
        let (Node { ledge, run, .. }, whole) = (self.layout.node(id), self.layout.run_of(id));
        let (half_width, stops) = (self.climber.half_size.x, [self.source.ledge.stop, ledge.stop]);
        let is_same_lift = matches!(stops, [Some(own), Some(other)] if own.lift == other.lift);
        let is_lip =
            whole.span.length() < half_width * 0.5 && whole.is_open != [false; 2] && ledge.stop.is_none();
        // The ledge of a stop ends inside the lift's edges, and not beyond them.
        let allowed = self.climber.widest_gap() + half_width * 2.0 * stops.iter().flatten().count() as f32;
        *run != self.source.run
            && !is_same_lift
            && !is_lip
            && self.takeoff.span.gap_to(ledge.span()) <= allowed
    }

    /// Each with the x that it would like, and those that it accepts.
    fn aims(&self, landing: &Landing) -> impl Iterator<Item = (Aim, f32, Span)> {
        let (own, run, ledge) =
            (self.takeoff.span, self.layout.run_of(landing.node).span, self.layout.node(landing.node).ledge);
        let inset = if ledge.stop.is_some() { 0.0 } else { self.climber.half_size.x } + LANDING_MARGIN;
        let (inner, edges) = (run.shrunk(inset), self.layout.runs[self.source.run as usize].span);
        let is_lower = ledge.nearest(landing.span.left).y > self.takeoff.y;
        let drops_left = is_lower && own.left <= edges.left + SEAM && inner.right > own.left;
        let drops_right = is_lower && own.right >= edges.right - SEAM && inner.left < own.right;
        let aims = [
            (own.left < inner.left, Aim::LeftEnd, inner.left, Span::between(run.left, inner.left + STEP_OUT)),
            (
                own.right > inner.right,
                Aim::RightEnd,
                inner.right,
                Span::between(run.right, inner.right - STEP_OUT),
            ),
            (
                drops_left,
                Aim::OffLeftEdge,
                own.left - STEP_OUT,
                Span::between(own.left, own.left - LANDING_ROOM),
            ),
            (
                drops_right,
                Aim::OffRightEdge,
                own.right + STEP_OUT,
                Span::between(own.right, own.right + LANDING_ROOM),
            ),
            (true, Aim::Anywhere, own.nearest(inner.left), run),
        ];
        aims.into_iter()
            .filter(|aim| aim.0)
            .map(move |(_, aim, x, accepted)| (aim, inner.nearest(x), accepted))
    }

    fn consider(&self, landing: &Landing, sweep: &Sweep, found: &mut Vec<Candidate>) {
        let Node { ledge, run, .. } = *self.layout.node(landing.node);
        for (aim, wanted, accepted) in self.aims(landing) {
            let Some(to) = landing.span.overlap(accepted).map(|span| ledge.at(span.nearest(wanted))) else {
                continue;
            };
            let miss = (to.x - wanted).abs() * STRAIN_PER_METRE_MISSED;
            let is_rival = |it: &Candidate| it.run == run && (it.aim == aim || aim == Aim::Anywhere);
            let rival = found.iter().position(is_rival);
            let to_beat = rival.map_or(f32::MAX, |rival| found[rival].strain / EASY);
            if 1.0 + miss >= to_beat
                || rival.is_some_and(|rival| found[rival].aim != aim)
                || self.takeoff.y - to.y > self.climber.agility.rise + TOLERANCE
            {
                continue;
            }
            let flight = self.flight_to(to, landing, sweep);
            let strain = self.strain(&flight) + miss;
            if strain < to_beat && !self.passes_through_lift(&flight, ledge.stop) {
                rival.map(|rival| found.remove(rival));
                found.push(Candidate { run, aim, strain, flight, onto: ledge.stop });
            }
        }
    }

    fn strain(&self, flight: &Trajectory) -> f32 {
        (flight.top_speed() / self.climber.agility.pace).max(1.0)
    }

    /// It takes off a little early, if that is no harder.
    fn flight_to(&self, to: Vec2, landing: &Landing, sweep: &Sweep) -> Trajectory {
        let corridor = sweep.corridor(landing, to.x);
        let fly = |x: f32| {
            let from = Vec2::new(self.takeoff.span.nearest(corridor.takeoffs().nearest(x)), self.takeoff.y);
            corridor.steer(Trajectory::new(from, to, sweep.height, self.climber.gravity))
        };
        let (latest, half_width) = (corridor.nearest_takeoff, self.climber.half_size.x);
        let run_up = if to.y < self.takeoff.y - STEP_HEIGHT { half_width.max(RUN_UP) } else { half_width };
        let early = fly(latest - (run_up * f32::from(sweep.height > 0.0)).copysign(to.x - latest));
        if self.strain(&early) <= EASY {
            return early;
        }
        let late = fly(latest);
        let is_harder = self.strain(&early) > self.strain(&late) * 1.3;
        if is_harder || early.top_speed() > self.climber.top_air_speed() { late } else { early }
    }

    fn passes_through_lift(&self, flight: &Trajectory, onto: Option<Stop>) -> bool {
        let is_under = |stop: Stop, feet: Vec2| {
            feet.y > stop.at.y + STEP_HEIGHT && (feet.x - stop.at.x).abs() < stop.solid_reach
        };
        onto.is_some_and(|stop| is_under(stop, flight.from))
            || self.source.ledge.stop.is_some_and(|stop| is_under(stop, flight.to))
    }

    /// Straight up and down, through one-way platforms.
    fn upright(&self) -> impl Iterator<Item = Trajectory> {
        let (Takeoff { span, y }, agility) = (self.takeoff, self.climber.agility);
        let places = multiples(span, UPRIGHT_SPACING).map(move |x| Vec2::new(x, y));
        let limits = [-agility.rise - TOLERANCE, agility.drop + TOLERANCE];
        places
            .flat_map(move |from| limits.into_iter().filter_map(move |limit| self.straight(from, limit)))
            .filter(|flight| !self.passes_through_lift(flight, None))
    }

    /// To the first ledge within `limit` metres below, or above if that is negative.
    fn straight(&self, from: Vec2, limit: f32) -> Option<Trajectory> {
        let column = Rect::around([from, from + Vec2::Y * limit]);
        let others = self
            .layout
            .nodes_in(column)
            .filter(|(_, it)| it.run != self.source.run && it.ledge.stop.is_none());
        let places = others.map(|(id, node)| (id, node.ledge.at(from.x)));
        let (id, to) = places
            .filter(|(_, to)| (SKIN..=limit.abs()).contains(&((to.y - from.y) * limit.signum())))
            .min_by(|a, b| a.1.distance(from).total_cmp(&b.1.distance(from)))?;
        self.layout.run_of(id).span.shrunk(self.climber.half_size.x).overlap(Span::at(to.x))?;
        let apex = if limit < 0.0 { from.y - to.y + CLEARANCE } else { 0.0 };
        let top = from - Vec2::Y * apex;
        self.layout
            .first_solid(top, if limit < 0.0 { from } else { to })
            .is_none()
            .then(|| Trajectory::new(from, to, apex, self.climber.gravity))
    }
}
