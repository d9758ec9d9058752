//! A small world for tests: a square floor, with walls that block both walking and rays.

use crate::agent::{Agent, AgentId};
use crate::base::ids::{ActorId, TargetGroupId};
use crate::base::math::Bounds;
use crate::base::workers::Workers;
use crate::brain::{Brain, Event, MapId};
use crate::config::{AfterLosing, Attack, AttackType, Config, StateId};
use crate::headless::{Game, Happening};
use crate::rules::damage::{Attacker, Hit};
use crate::rules::leash::PatrolPoint;
use crate::sim::Simulation;
use crate::world::actors::Actor;
use crate::world::nav::Floor;
use crate::world::nav::mesh::{MeshEdit, MeshSource, NavMesh, Polygons, RegionSource};
use crate::world::nav::obstacles::{Obstacle, ObstacleId, ObstacleKind, Outline};
use crate::world::rays::Rays;
use crate::world::sounds::Sound;
use glam::Vec3;
use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub const TICK: f32 = 1.0 / 60.0;
/// The floor ends this far before a wall, as a baked one does.
const WALL_CLEARANCE: f32 = 0.5;

pub fn point(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// A box that stands on the floor, by its middle.
pub fn wall(x: f32, z: f32, width: f32, depth: f32, height: f32) -> Bounds {
    let half = point(width, depth) * 0.5;
    Bounds { min: point(x, z) - half, max: point(x, z) + half + Vec3::Y * height }
}

/// A square region of `cells` by `cells` polygons, from its lowest corner.
pub fn tile(corner: Vec3, side: f32, cells: u32) -> RegionSource {
    let grid = |count: u32| (0..count).flat_map(move |z| (0..count).map(move |x| (x, z)));
    let vertex = |(x, z): (u32, u32)| corner + point(x as f32, z as f32) * side / cells as f32;
    let mut polygons = Polygons::new(grid(cells + 1).map(vertex).collect());
    for (x, z) in grid(cells) {
        polygons.push([(x, z), (x + 1, z), (x + 1, z + 1), (x, z + 1)].map(|(x, z)| z * (cells + 1) + x));
    }
    RegionSource::new(polygons)
}

/// A hunter that stays where it is until it has a reason to move. It faces -Z.
pub fn sentry() -> Config {
    let mut config = Config::hunter();
    (config.roam.idle_time_min, config.roam.idle_time_max) = (1000.0, 1000.0);
    config
}

/// A sentry that sees all round, however far.
pub fn keen_sentry() -> Config {
    let mut config = sentry();
    (config.senses.sight_range, config.senses.field_of_view) = (1000.0, 360.0);
    config
}

pub fn sentry_with(change: impl FnOnce(&mut Config)) -> Config {
    let mut config = sentry();
    change(&mut config);
    config
}

/// A sentry with the numbers of the addon's archer preset.
pub fn archer() -> Config {
    let mut config = sentry();
    (config.senses.sight_range, config.senses.lose_range, config.senses.field_of_view) = (18.0, 24.0, 160.0);
    (config.combat.cooldown, config.combat.preferred_distance) = (2.0, 10.0);
    (config.hunt.after_losing, config.motion.run_speed) = (AfterLosing::Search, 3.2);
    config.combat.basic = Attack {
        damage: 12.0,
        windup: 0.6,
        projectile_speed: 18.0,
        spread: 3.0,
        lead: 0.8,
        ..bow(0.0, 16.0)
    };
    config
}

pub fn bow(min_range: f32, range: f32) -> Attack {
    Attack { kind: AttackType::Projectile, min_range, range, ..Attack::default() }
}

/// The same cases in every run, so there are no failures to keep in files.
pub fn seeded_cases() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[track_caller]
pub fn assert_within<T: PartialOrd + Debug>(value: T, range: RangeInclusive<T>) {
    assert!(range.contains(&value), "{value:?} is not within {range:?}");
}

pub struct Walls {
    pub boxes: Vec<Bounds>,
    /// The rays that could wait, for each tick.
    pub budget: usize,
    pub cast_this_tick: usize,
}

impl Rays for Walls {
    fn is_clear(&mut self, from: Vec3, to: Vec3, _mask: u32) -> bool {
        self.cast_this_tick += 1;
        self.boxes.iter().all(|wall| wall.entry(from, to).is_none())
    }

    fn is_cube_free(&mut self, centre: Vec3, half_side: f32, _mask: u32) -> bool {
        let cube = Bounds::around([centre]).grown(Vec3::splat(half_side));
        self.boxes.iter().all(|wall| !wall.overlaps(&cube))
    }

    fn is_ball_free(&mut self, centre: Vec3, radius: f32, _mask: u32) -> bool {
        self.boxes.iter().all(|wall| wall.nearest(centre).distance(centre) > radius)
    }

    fn has_budget(&mut self) -> bool {
        self.cast_this_tick < self.budget
    }
}

pub struct TestWorld {
    pub game: Game,
    /// Changing them changes the rays, and not the floor.
    pub walls: Walls,
    pub time: f32,
    /// All so far, with their times.
    pub log: Vec<(f32, Happening)>,
    actors: u64,
}

impl TestWorld {
    /// The floor is centred on the origin.
    pub fn new(side: f32, walls: &[Bounds]) -> Self {
        Self::on_threads(1, side, walls)
    }

    pub fn on_threads(threads: usize, side: f32, walls: &[Bounds]) -> Self {
        let mut sim = Simulation::with_workers(Workers::new(threads));
        sim.nav_mut(MapId::default()).set_floor(Floor::Mesh(Arc::new(floor_round(walls, side))));
        let walls = Walls { boxes: walls.to_vec(), budget: usize::MAX, cast_this_tick: 0 };
        Self { game: Game::new(sim), walls, time: 0.0, log: Vec::new(), actors: 0 }
    }

    pub fn edit_map(&mut self, change: impl FnOnce(&mut MeshEdit)) {
        let mut edit = MeshEdit::default();
        change(&mut edit);
        self.game.edit_map(edit);
    }

    /// A `kind` of `None` removes it.
    pub fn set_obstacle(&mut self, id: u64, Bounds { min, max }: Bounds, kind: Option<ObstacleKind>) {
        let outline = Outline::around(&[min, max, point(min.x, max.z), point(max.x, min.z)], 0.0).unwrap();
        self.edit_map(|edit| edit.set_obstacle(ObstacleId(id), kind.map(|kind| Obstacle { outline, kind })));
    }

    pub fn add_player(&mut self, at: Vec3) -> ActorId {
        self.add_to_groups(at, &[TargetGroupId::PLAYERS])
    }

    /// Someone with no brain, whom the test moves.
    pub fn add_to_groups(&mut self, at: Vec3, groups: &[TargetGroupId]) -> ActorId {
        self.actors += 1;
        self.game.add_player(at, groups)
    }

    pub fn move_player(&mut self, id: ActorId, to: Vec3) {
        self.game.move_player(id, to);
    }

    /// As a game's weapon would.
    pub fn hurt(&mut self, victim: ActorId, amount: f32, attacker: Option<ActorId>) {
        let attacker = attacker
            .map(|id| Attacker { id, at: self.game.sim.actors().living(id).map(|actor| actor.origin) });
        self.game.damage(victim, amount, attacker);
    }

    pub fn damage(&mut self, id: AgentId, amount: f32, attacker: Option<ActorId>) {
        let victim = self.agent(id).body.id;
        self.hurt(victim, amount, attacker);
    }

    pub fn health_of(&mut self, id: AgentId) -> f32 {
        let actor = self.agent(id).body.id;
        self.game.health(actor).unwrap().current()
    }

    pub fn actor(&mut self, id: ActorId) -> &mut Actor {
        self.game.sim.actors_mut().get_mut(id).unwrap()
    }

    pub fn make_noise(&mut self, at: Vec3, radius: f32, source: Option<ActorId>) {
        let faction = source.and_then(|source| self.actor(source).faction);
        self.game.sim.make_sound(Sound { at, radius, source, faction, report: None });
    }

    pub fn add_agent(&mut self, at: Vec3, config: impl Into<Arc<Config>>) -> AgentId {
        self.actors += 1;
        self.game.add_agent(at, config.into(), self.actors)
    }

    pub fn agent(&mut self, id: AgentId) -> &mut Agent {
        self.game.sim.agent_mut(id).unwrap()
    }

    pub fn brain(&self, id: AgentId) -> &Brain {
        self.game.sim.agent(id).unwrap().brain()
    }

    /// Changes the state as the game would.
    pub fn request(&mut self, id: AgentId, state: StateId) {
        let agent = self.agent(id);
        agent.controller.brain.request(state, "was told to".into(), &agent.config, true).unwrap();
    }

    pub fn set_patrol(&mut self, id: AgentId, stops: &[Vec3]) {
        self.agent(id)
            .brain_mut()
            .set_patrol_route(stops.iter().map(|at| PatrolPoint { at: *at, is_stop: true }));
    }

    pub fn state(&self, id: AgentId) -> StateId {
        self.brain(id).state()
    }

    pub fn position(&self, id: AgentId) -> Vec3 {
        self.game.sim.agent(id).unwrap().body.origin
    }

    pub fn tick(&mut self) {
        (self.time, self.walls.cast_this_tick) = (self.time + TICK, 0);
        self.game.tick(TICK, &mut self.walls);
        self.log.extend(self.game.happenings.drain(..).map(|happening| (self.time, happening)));
    }

    pub fn run(&mut self, seconds: f32) {
        self.run_with(seconds, |_| {});
    }

    pub fn run_with(&mut self, seconds: f32, mut before_each_tick: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / TICK).round() as u32 {
            before_each_tick(self);
            self.tick();
        }
    }

    /// Fails unless this holds in time. Returns how long it took.
    #[track_caller]
    pub fn until(&mut self, seconds: f32, mut holds: impl FnMut(&mut Self) -> bool) -> f32 {
        let start = self.time;
        while !holds(self) {
            assert!(self.time < start + seconds, "it did not happen within {seconds} s");
            self.tick();
        }
        self.time - start
    }

    /// Fails unless the agent is in that state in time.
    #[track_caller]
    pub fn until_state(&mut self, id: AgentId, state: StateId, seconds: f32) {
        let deadline = self.time + seconds;
        while self.state(id) != state {
            assert!(self.time < deadline, "it is in {:?}, and not in {state:?}", self.state(id));
            self.tick();
        }
    }

    /// One agent's events so far, with their times.
    pub fn events_of(&self, id: AgentId) -> impl Iterator<Item = (f32, &Event)> {
        self.log.iter().filter_map(move |(time, event)| match event {
            Happening::Brain(agent, event) if *agent == id => Some((*time, event)),
            _ => None,
        })
    }

    pub fn times_of(&self, id: AgentId, is_wanted: impl Fn(&Event) -> bool) -> Vec<f32> {
        self.events_of(id).filter(|event| is_wanted(event.1)).map(|event| event.0).collect()
    }

    /// When each of its attacks started.
    pub fn attacks_of(&self, id: AgentId) -> Vec<f32> {
        self.times_of(id, |event| matches!(event, Event::AttackStarted(..)))
    }

    pub fn shots_of(&self, id: AgentId) -> usize {
        self.times_of(id, |event| matches!(event, Event::Fired(..))).len()
    }

    /// The states that it has entered so far.
    pub fn states_of(&self, id: AgentId) -> Vec<StateId> {
        let entered = |(_, event): (f32, &Event)| {
            if let Event::StateChanged { to, .. } = event { Some(*to) } else { None }
        };
        self.events_of(id).filter_map(entered).collect()
    }

    pub fn hits(&self) -> impl Iterator<Item = (f32, Hit)> {
        self.log.iter().filter_map(|(time, event)| {
            if let Happening::Hit(hit) = event { Some((*time, hit.clone())) } else { None }
        })
    }
}

/// A grid with a line along each side of each wall, less the cells that the walls cover.
fn floor_round(walls: &[Bounds], side: f32) -> NavMesh {
    let holes: Vec<Bounds> = walls.iter().map(|wall| wall.grown(Vec3::splat(WALL_CLEARANCE))).collect();
    let [xs, zs] = [0, 2].map(|axis| {
        let sides = holes.iter().flat_map(|hole| [hole.min[axis], hole.max[axis]]);
        let mut lines: Vec<f32> =
            sides.chain([-side, side]).map(|line| line.clamp(-side * 0.5, side * 0.5)).collect();
        lines.sort_by(f32::total_cmp);
        lines.dedup();
        lines
    });
    let mut polygons = Polygons::new(zs.iter().flat_map(|z| xs.iter().map(|x| point(*x, *z))).collect());
    for (x, z) in (1..zs.len()).flat_map(|z| (1..xs.len()).map(move |x| (x, z))) {
        let middle = point(xs[x - 1].midpoint(xs[x]), zs[z - 1].midpoint(zs[z]));
        if holes.iter().all(|hole| hole.nearest(middle) != middle) {
            polygons.push(
                [(x - 1, z - 1), (x, z - 1), (x, z), (x - 1, z)].map(|(x, z)| (z * xs.len() + x) as u32),
            );
        }
    }
    NavMesh::build(&MeshSource::new(vec![RegionSource::new(polygons)]))
}
