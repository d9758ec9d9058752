//! Keeps the ledges of one kind of body in step with a level. A change makes only the squares near it again.

use super::climber::Climber;
use super::fixture::{Fixture, FixtureKind, differences};
use super::graph::Graph;
use super::jumps::{self, Jump};
use super::layout::Layout;
use super::platforms::{Fitting, Platforms};
use super::props::{Prop, Tracks};
use super::solid::Solid;
use super::span::Span;
use super::square::{Ledge, SEAM, SIDE, Square, area_of, keys_in};
use crate::base::background::Background;
use crate::base::steps;
use crate::base::workers::Workers;
use crate::world::nav::obstacles::{Obstacle, ObstacleId, ObstacleKind};
use crate::world::nav::plan::{Agility, Block, FloorPlan, PieceKind, Rect, Traveller};
use glam::{IVec2, Vec2};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Of a block that takes more squares than this, only the outline is looked at, within so many metres of the origin.
const MOST_IN_A_BLOCK: usize = 256;
const FARTHEST_OUTLINE: f32 = 8192.0;
/// A change is made in the background, unless it takes more squares than this, or more than this share of all.
const MOST_IN_BACKGROUND: usize = 64;
const URGENT_SHARE: f32 = 0.25;
/// That takes so many ticks, one more for each square, and one more for so many edges of the whole level.
const LEAST_TICKS: usize = 3;
const EDGES_IN_A_TICK: usize = 4000;
/// The first graph takes a tick for so many pieces, and is made in the background if that comes to a number in this range.
/// A smaller level is no hitch, and on a larger one enemies would stand for too long.
const PIECES_IN_A_TICK: usize = 250;
const FIRST_TICKS: RangeInclusive<usize> = 2..=60;
/// Making a square costs about as much as updating this many agents.
const JOBS_EACH: usize = 100;
/// A stop is at least this long, in metres.
const SHORTEST_STOP: f32 = 0.1;

/// Shared by all bakers, so that an enemy who outlives its level notices the next one.
static REVISIONS: AtomicU32 = AtomicU32::new(1);

type Key = [i32; 2];

pub struct LedgeBaker {
    graph: Arc<Graph>,
    /// It changes with the graph, and is 0 until the first.
    revision: u32,
    tracks: Tracks,
    /// In the order of their ids.
    fixtures: Arc<[Fixture]>,
    /// The revision of the plan that it has seen.
    seen: Option<usize>,
    /// The places of the feet at which something has changed.
    changes: Vec<Rect>,
    baking: Option<Background<Arc<Graph>>>,
}

impl LedgeBaker {
    /// The gravity is in metres a second squared.
    pub fn new(traveller: &Traveller, agility: Agility, gravity: f32) -> Self {
        let climber =
            Climber { half_size: traveller.silhouette.half_size(), mask: traveller.mask, gravity, agility };
        Self {
            graph: Graph::new(climber, Layout::default(), Vec::new()).into(),
            revision: 0,
            tracks: Tracks::default(),
            fixtures: Arc::default(),
            seen: None,
            changes: Vec::new(),
            baking: None,
        }
    }

    pub fn gravity(&self) -> f32 {
        self.graph.climber.gravity
    }

    /// Call once a tick, with the seconds of play that have passed. Without them it only takes in a new level.
    pub fn update(
        &mut self,
        plan: &FloorPlan,
        (props, obstacles): (&[Prop], &[(ObstacleId, Obstacle)]),
        delta: Option<f32>,
        workers: &Workers,
    ) -> Platforms {
        let climber = self.graph.climber;
        let placed = props.iter().map(|prop| Prop { bounds: prop.bounds.moved(-plan.origin), ..*prop });
        self.tracks.update(placed, delta.unwrap_or(0.0));
        let mut fittings: Vec<_> = self.tracks.lifts().map(|lift| Fitting::lift(lift, &climber)).collect();
        let mut fixtures: Vec<_> = self.tracks.fixtures(climber.half_size.x).collect();
        for (id, Obstacle { outline, kind }) in obstacles {
            let bounds = Rect::around(outline.corners().iter().copied()).moved(-plan.origin);
            let kind = match *kind {
                ObstacleKind::Door(door) if climber.agility.passes(door) => {
                    fittings.push(Fitting::door((*id, door), bounds, &climber));
                    FixtureKind::Doorway
                }
                ObstacleKind::Door(_) | ObstacleKind::Wall => FixtureKind::Wall,
                _ => continue,
            };
            fixtures.push(Fixture { id: (id.0, u32::MAX), bounds, kind });
        }
        fixtures.sort_by_key(|fixture| fixture.id);
        self.note_changes(plan, fixtures);
        if self.is_ready() || self.baking.is_some() {
            self.bake_changes(plan, delta.is_some(), workers);
        } else {
            self.bake_first(plan, workers);
        }
        Platforms::new(self.graph.clone(), self.revision, plan.origin, fittings)
    }

    /// As they are, with no lifts or doors.
    pub fn platforms(&self, plan: &FloorPlan) -> Platforms {
        Platforms::new(self.graph.clone(), self.revision, plan.origin, Vec::new())
    }

    /// Whether the first graph has been made.
    pub fn is_ready(&self) -> bool {
        self.revision > 0
    }

    /// Waits for the first graph, for a question that needs its answer now.
    pub fn get_ready(&mut self) {
        if !self.is_ready() {
            self.finish_baking();
        }
    }

    fn note_changes(&mut self, plan: &FloorPlan, fixtures: Vec<Fixture>) {
        let sweep = self.graph.climber.sweep().grown(SEAM + SHORTEST_STOP);
        let changes = self.seen.and_then(|seen| plan.changes_since(seen));
        self.seen = changes.as_ref().map(|_| plan.revision());
        let all = changes.into_iter().flatten().chain(differences(&self.fixtures, &fixtures));
        self.changes.extend(all.map(|change| change.swept(sweep)));
        if *self.fixtures != fixtures {
            self.fixtures = fixtures.into();
        }
    }

    /// `None` if the whole level has to be made again.
    fn stale_squares(&self) -> Option<BTreeSet<Key>> {
        self.seen?;
        let keys: Option<Vec<_>> =
            self.changes.iter().map(|change| keys_in(*change, MOST_IN_A_BLOCK)).collect();
        Some(keys?.into_iter().flatten().map(Key::from).collect())
    }

    fn bake_first(&mut self, plan: &FloorPlan, workers: &Workers) {
        let wait = plan.blocks().map(|block| block.pieces.len()).sum::<usize>() / PIECES_IN_A_TICK;
        let job = self.job(None, plan);
        self.start(job, FIRST_TICKS.contains(&wait).then_some(wait), workers);
    }

    fn bake_changes(&mut self, plan: &FloorPlan, ticks: bool, workers: &Workers) {
        let stale = self.stale_squares();
        let share = (self.graph.layout.squares.len() as f32 * URGENT_SHARE) as usize;
        let most = if self.is_ready() { share.min(MOST_IN_BACKGROUND) } else { MOST_IN_BACKGROUND };
        let is_urgent = stale.as_ref().is_none_or(|stale| stale.len() > most);
        if is_urgent {
            self.finish_baking();
        } else if let Some(graph) = self.baking.as_mut().filter(|_| ticks).and_then(Background::poll) {
            self.install(graph);
        }
        if self.baking.is_some() || stale.as_ref().is_some_and(BTreeSet::is_empty) {
            return;
        }
        let job = self.job(stale, plan);
        let wait = LEAST_TICKS + job.squares.len() + self.graph.edges.len() / EDGES_IN_A_TICK;
        self.start(job, (!is_urgent).then_some(wait), workers);
    }

    /// With no ticks to wait, it is done at once.
    fn start(&mut self, job: Job, wait: Option<usize>, workers: &Workers) {
        let Some(wait) = wait else { return self.install(steps::take_all(job.run(workers))) };
        self.baking = Some(Background::start(wait as u32, async { job.run(&Workers::new(1)).await }));
    }

    fn finish_baking(&mut self) {
        while let Some(baking) = &mut self.baking {
            baking.poll().into_iter().for_each(|graph| self.install(graph));
        }
    }

    fn install(&mut self, graph: Arc<Graph>) {
        if !Arc::ptr_eq(&self.graph, &graph) {
            self.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
        }
        (self.graph, self.baking) = (graph, None);
    }

    fn job(&mut self, stale: Option<BTreeSet<Key>>, plan: &FloorPlan) -> Job {
        let (mut old, mut changes) = (self.graph.clone(), std::mem::take(&mut self.changes));
        let sweep = old.climber.sweep();
        let keys = stale.unwrap_or_else(|| {
            (old, changes) = (Graph::new(old.climber, Layout::default(), Vec::new()).into(), Vec::new());
            all_squares(plan, &self.fixtures, sweep.grown(SEAM))
        });
        self.seen = Some(plan.revision());
        let with_blocks = |key: Key| (key, plan.blocks_in(area_of(key.into()).swept(sweep.mirrored())));
        Job {
            old,
            squares: keys.into_iter().map(with_blocks).collect(),
            fixtures: self.fixtures.clone(),
            changes,
        }
    }
}

fn all_squares(plan: &FloorPlan, fixtures: &[Fixture], sweep: Rect) -> BTreeSet<Key> {
    let mut keys = BTreeSet::new();
    let mut add =
        |area: Rect| keys_in(area.swept(sweep), MOST_IN_A_BLOCK).map(|all| keys.extend(all.map(Key::from)));
    fixtures.iter().for_each(|fixture| _ = add(fixture.bounds));
    let large: Vec<_> = plan.blocks().filter(|block| add(block.bounds).is_none()).collect();
    for corners in large.into_iter().flat_map(|block| &block.pieces).map(|piece| piece.corners()) {
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (way, length) = (*to - *from).normalize_and_length();
            let near = Span::at(-from.dot(way)).grown(FARTHEST_OUTLINE).overlap(Span::between(0.0, length));
            let Some(near) = near else { continue };
            let point = |step: u32| *from + way * near.nearest(near.left + step as f32 * SIDE);
            (0..=(near.length() / SIDE) as u32)
                .for_each(|step| _ = add(Rect::around([point(step), point(step + 1)])));
        }
    }
    keys
}

/// All that it takes to make the next graph, on any thread.
struct Job {
    old: Arc<Graph>,
    squares: Vec<(Key, Vec<Arc<Block>>)>,
    fixtures: Arc<[Fixture]>,
    changes: Vec<Rect>,
}

impl Job {
    async fn run(self, workers: &Workers) -> Arc<Graph> {
        let Graph { climber, layout: before, jumps: known, .. } = &*self.old;
        let mut made: Vec<_> = self.squares.iter().map(|(key, _)| (*key, Square::default())).collect();
        let jobs = self.squares.iter().zip(&mut made);
        workers
            .share_in_steps(jobs, self.squares.len() * JOBS_EACH, |((key, blocks), slot)| {
                slot.1 = self.square(*key, blocks)
            })
            .await;
        made.retain(|(key, square)| {
            before.place_of((*key).into()).map_or(&Square::default(), |place| &before.squares[place].square)
                != square
        });
        if made.is_empty() {
            return self.old;
        }
        let reach = climber.range().mirrored().grown(SEAM);
        let near = self.changes.iter().flat_map(|change| before.squares_in(change.swept(reach)));
        let stale: BTreeSet<Key> =
            near.map(|entry| entry.key.into()).chain(made.iter().map(|it| it.0)).collect();
        let mut squares: BTreeMap<Key, _> =
            before.squares.iter().map(|it| (it.key.into(), it.square.clone())).collect();
        squares.extend(made.into_iter().map(|(key, square)| (key, square.into())));
        squares.retain(|_, square| **square != Square::default());
        let layout = Layout::new(squares.into_iter().map(|(key, square)| (IVec2::from(key), square)));

        let kept = |key: IVec2| before.place_of(key).filter(|_| !stale.contains(&Key::from(key)));
        let mut jumps: Vec<Option<Arc<[Jump]>>> =
            layout.squares.iter().map(|entry| kept(entry.key).map(|place| known[place].clone())).collect();
        let jobs: Vec<_> = layout.squares.iter().zip(&mut jumps).filter(|job| job.1.is_none()).collect();
        workers
            .share_in_steps(jobs.into_iter(), stale.len() * JOBS_EACH, |(entry, slot)| {
                *slot = Some(jumps::from_square(entry, &layout, climber).into())
            })
            .await;
        Graph::new(*climber, layout, jumps.into_iter().flatten().collect()).into()
    }

    fn square(&self, key: Key, blocks: &[Arc<Block>]) -> Square {
        let (area, climber) = (area_of(key.into()), &self.old.climber);
        let (sweep, mask) = (climber.sweep(), climber.mask);
        let is_near = |bounds: Rect| bounds.swept(sweep).overlaps(area);
        let is_lift = |block: &Block| {
            let place = self.fixtures.binary_search_by_key(&(block.node, 0), |it| it.id);
            place.is_ok_and(|place| self.fixtures[place].kind == FixtureKind::Lift)
        };
        let (mut solids, mut doorways, mut surfaces) = (Vec::new(), Vec::new(), Vec::new());
        let pieces = blocks.iter().filter(|block| !is_lift(block)).flat_map(|block| &block.pieces);
        for piece in pieces.filter(|piece| is_near(piece.bounds())) {
            match piece.kind {
                PieceKind::Solid(layers) if layers & mask != 0 => {
                    solids.push(Solid::swept(piece.corners(), sweep))
                }
                PieceKind::OneWay(layers) if layers & mask != 0 => {
                    let whole = Solid::swept(piece.corners(), sweep);
                    surfaces.extend(whole.tops().map(|[left, right]| Ledge { left, right, stop: None }));
                }
                _ => {}
            }
        }
        for Fixture { bounds, kind, .. } in self.fixtures.iter().filter(|it| is_near(it.bounds)) {
            match *kind {
                FixtureKind::Wall => solids.push(Solid::swept(&bounds.corners(), sweep)),
                FixtureKind::Doorway => doorways.push(Solid::swept(&bounds.corners(), sweep)),
                FixtureKind::Stop(stop) => {
                    // A rider keeps all of its body on the lift.
                    let half =
                        Vec2::X * ((bounds.max.x - stop.at.x) - climber.half_size.x).max(SHORTEST_STOP * 0.5);
                    surfaces.push(Ledge { left: stop.at - half, right: stop.at + half, stop: Some(stop) });
                }
                FixtureKind::Lift => {}
            }
        }
        Square::new(area, solids, doorways, &surfaces)
    }
}
