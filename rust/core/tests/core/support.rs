//! Generated levels, and a minimal host for agents.

use enemy_ai_core::brain::Event;
use enemy_ai_core::combat::Turns;
use enemy_ai_core::math::{at_height, flat};
use enemy_ai_core::mesh::{MeshSource, Polygons, RegionSource, Spot, WalkMesh};
use enemy_ai_core::motion::Crowd;
use enemy_ai_core::random::Random;
use enemy_ai_core::rules::{Role, Rules};
use enemy_ai_core::senses::{Actor, ActorId, Cast, PoolId, Rays, Sounds};
use enemy_ai_core::terrain::{Floor, Terrain};
use enemy_ai_core::{Agent, Body, Shape, World};
use glam::{Vec2, Vec3};
use std::sync::Arc;

pub const TICK: f32 = 1.0 / 60.0;
const PLAYER: ActorId = ActorId(0);

/// A quad for each open cell between the given lines along x and z.
pub fn cells(xs: &[f32], zs: &[f32], mut is_open: impl FnMut(usize, usize) -> bool) -> RegionSource {
    let vertices = zs.iter().flat_map(|z| xs.iter().map(|x| Vec3::new(*x, 0.0, *z))).collect();
    let mut polygons = Polygons::new(vertices);
    for (x, z) in (0..zs.len() - 1).flat_map(|z| (0..xs.len() - 1).map(move |x| (x, z))) {
        if is_open(x, z) {
            polygons
                .push([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(dx, dz)| ((z + dz) * xs.len() + x + dx) as u32));
        }
    }
    RegionSource::new(polygons)
}

pub fn room(size: f32) -> RegionSource {
    cells(&[0.0, size], &[0.0, size], |_, _| true)
}

pub fn mesh_of(region: RegionSource) -> WalkMesh {
    WalkMesh::build(&MeshSource::new(vec![region]))
}

/// Cells of very uneven size, a fifth of them solid, turned to an odd angle.
pub fn rubble(random: &mut Random, origin: Vec3) -> WalkMesh {
    let mut lines = || {
        let widths = (0..10).map(|_| random.between(0.6, 2.6).powi(2));
        widths.scan(0.0, |sum, width| Some(std::mem::replace(sum, *sum + width))).collect::<Vec<f32>>()
    };
    let (xs, zs) = (lines(), lines());
    let mut region = cells(&xs, &zs, |_, _| random.unit() > 0.2);
    let angle = [0.0, random.unit()][random.below(2)];
    region.transform = glam::Affine3A::from_rotation_translation(glam::Quat::from_rotation_y(angle), origin);
    mesh_of(region)
}

pub fn random_spot(mesh: &WalkMesh, random: &mut Random) -> Spot {
    let triangle = random.below(mesh.triangles().len()) as u32;
    let [a, b, c] = mesh.triangle(triangle).corners;
    mesh.spot_inside(triangle, a.lerp(b.lerp(c, random.unit()), random.unit()))
}

struct OpenAir;

impl Rays for OpenAir {
    fn is_clear(&mut self, _: Vec3, _: Vec3, _: u32) -> bool {
        true
    }
}

/// Agents that glide, and one player whom the test moves.
pub struct Game {
    pub rules: Rules,
    pub terrain: Terrain,
    pub agents: Vec<(Agent, Body)>,
    pub player: Vec3,
    pub events: Vec<(f32, Event)>,
    pub time: f32,
    crowd: Crowd,
    cast: Cast,
    turns: Turns,
    sounds: Sounds,
}

impl Game {
    pub fn new(mesh: impl Into<Arc<WalkMesh>>, rules: Rules, player: Vec3) -> Self {
        let (mut terrain, mut cast) = (Terrain::default(), Cast::default());
        terrain.set_floor(Floor::Mesh(mesh.into()));
        cast.insert(PLAYER, Actor::new(player, Shape::default()));
        Self {
            rules,
            terrain,
            agents: Vec::new(),
            player,
            events: Vec::new(),
            time: 0.0,
            crowd: Crowd::default(),
            cast,
            turns: Turns::default(),
            sounds: Sounds::default(),
        }
    }

    /// Hunters that know where the player is, anywhere.
    pub fn of_chasers(mesh: impl Into<Arc<WalkMesh>>, player: Vec3) -> Self {
        let mut rules = Rules::hunter();
        (rules.senses.sight_range, rules.senses.field_of_view) = (1000.0, 360.0);
        Self::new(mesh, rules, player)
    }

    pub fn add(&mut self, at: Vec2, seed: u64) {
        let body = Body::gliding(ActorId(self.agents.len() as u64 + 1), at_height(at, 0.0));
        self.agents.push((Agent::new(seed), body));
    }

    pub fn positions(&self) -> Vec<Vec2> {
        self.agents.iter().map(|agent| flat(agent.1.origin)).collect()
    }

    pub fn tick(&mut self) {
        self.time += TICK;
        self.cast.get_mut(PLAYER).unwrap().observe(self.player, TICK);
        self.cast.index_pool(PoolId::PLAYERS, [PLAYER]);
        self.terrain.begin_tick();
        self.crowd.begin_tick();
        self.turns.begin_tick(TICK);
        self.sounds.begin_tick();
        let mut world = World {
            delta: TICK,
            terrain: &mut self.terrain,
            crowd: &mut self.crowd,
            cast: &self.cast,
            rays: &mut OpenAir,
            turns: &mut self.turns,
            sounds: &mut self.sounds,
        };
        for (agent, body) in &mut self.agents {
            let flight = (self.rules.role == Role::Prey).then_some(&self.rules);
            let step = agent.tick(body, &self.rules, flight, &mut world);
            (body.origin, body.yaw) = (step.feet, step.yaw);
            while let Some(event) = agent.brain.next_event() {
                self.events.push((self.time, event));
            }
        }
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / TICK).round() as u32).for_each(|_| self.tick());
    }
}
