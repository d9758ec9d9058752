//! The planner against chases that are small enough to solve exactly.

use crate::base::math::{at_height, flat};
use crate::base::random::Random;
use crate::config::Config;
use crate::testing::*;
use crate::world::nav::mesh::NavMesh;
use glam::Vec2;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

const SIDE: usize = 4;
/// Each corridor is this many steps of this length.
const STEPS: usize = 15;
const STEP: f32 = 0.4;
const HALF_WIDTH: f32 = 0.05;
const HUNTER_SPEED: f32 = 4.0;
const CATCH: f32 = 1.0;
const LIMIT: f32 = 60.0;

/// Junctions on a grid, joined by a random tree of thin corridors and a few more.
struct Corridors {
    points: Vec<Vec2>,
    neighbours: Vec<Vec<usize>>,
    /// The number of steps between every two points.
    steps: Vec<Vec<usize>>,
    mesh: Arc<NavMesh>,
}

impl Corridors {
    fn new(random: &mut Random, mut loops: usize) -> Self {
        let across = (0..SIDE * SIDE).filter(|index| index % SIDE < SIDE - 1).map(|index| (index, index + 1));
        let mut unused: Vec<_> =
            across.chain((0..SIDE * (SIDE - 1)).map(|index| (index, index + SIDE))).collect();
        let (mut group, mut open): (Vec<usize>, Vec<_>) = ((0..SIDE * SIDE).collect(), Vec::new());
        while !unused.is_empty() {
            let (a, b) = unused.swap_remove(random.below(unused.len()));
            let (kept, merged) = (group[a], group[b]);
            if kept != merged || loops > 0 {
                loops -= usize::from(kept == merged);
                group.iter_mut().filter(|own| **own == merged).for_each(|own| *own = kept);
                open.push((a, b));
            }
        }
        let pitch = STEPS as f32 * STEP;
        let junction = |index: usize| Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) * pitch;
        let mut points: Vec<Vec2> = (0..SIDE * SIDE).map(junction).collect();
        let mut neighbours = vec![Vec::new(); points.len() + open.len() * (STEPS - 1)];
        for &(a, b) in &open {
            let inner = points.len()..points.len() + STEPS - 1;
            points.extend((1..STEPS).map(|step| junction(a).lerp(junction(b), step as f32 / STEPS as f32)));
            for pair in [a].into_iter().chain(inner).chain([b]).collect::<Vec<_>>().windows(2) {
                neighbours[pair[0]].push(pair[1]);
                neighbours[pair[1]].push(pair[0]);
            }
        }
        let lines: Vec<f32> = (0..SIDE)
            .flat_map(|line| [-HALF_WIDTH, HALF_WIDTH].map(|edge| line as f32 * pitch + edge))
            .collect();
        let mesh = mesh_of(cells(&lines, &lines, |x, z| {
            let from = z / 2 * SIDE + x / 2;
            match (x % 2, z % 2) {
                (0, 0) => true,
                (1, 0) => open.contains(&(from, from + 1)),
                (0, _) => open.contains(&(from, from + SIDE)),
                _ => false,
            }
        }));
        let mut corridors = Self { points, neighbours, steps: Vec::new(), mesh: Arc::new(mesh) };
        corridors.steps = (0..corridors.points.len()).map(|origin| corridors.steps_from(origin)).collect();
        corridors
    }

    fn steps_from(&self, origin: usize) -> Vec<usize> {
        let (mut steps, mut open) = (vec![usize::MAX; self.points.len()], VecDeque::from([(origin, 0)]));
        while let Some((point, count)) = open.pop_front() {
            if steps[point] == usize::MAX {
                steps[point] = count;
                open.extend(self.neighbours[point].iter().map(|next| (*next, count + 1)));
            }
        }
        steps
    }

    /// The hunter's next point: it always takes a shortest way.
    fn nearer(&self, prey: usize, hunter: usize) -> usize {
        *self.neighbours[hunter].iter().min_by_key(|next| self.steps[prey][**next]).unwrap()
    }

    /// The longest that any prey can last, found by following every move that it could make.
    fn solve(&self, prey: usize, hunter: usize, prey_speed: f32) -> f32 {
        let mut alive = BTreeSet::from([(prey, hunter)]);
        let (mut prey_time, mut hunter_time) = (STEP / prey_speed, STEP / HUNTER_SPEED);
        loop {
            let time = prey_time.min(hunter_time);
            let moved: Vec<_> = if prey_time <= hunter_time {
                prey_time += STEP / prey_speed;
                let moves = |&(prey, hunter): &(usize, usize)| {
                    self.neighbours[prey].iter().copied().chain([prey]).map(move |to| (to, hunter))
                };
                alive.iter().flat_map(moves).collect()
            } else {
                hunter_time += STEP / HUNTER_SPEED;
                alive.iter().map(|&(prey, hunter)| (prey, self.nearer(prey, hunter))).collect()
            };
            alive = moved
                .into_iter()
                .filter(|(prey, hunter)| self.points[*prey].distance(self.points[*hunter]) > CATCH)
                .collect();
            if alive.is_empty() || time >= LIMIT {
                return time.min(LIMIT);
            }
        }
    }

    /// How long the planner lasts against the same hunter.
    fn play(&self, prey: usize, hunter: usize, prey_speed: f32) -> f32 {
        let mut config = Config::prey();
        (config.motion.run_speed, config.senses.sight_range) = (prey_speed, 200.0);
        let mut pack = Pack::new(self.mesh.clone(), config, at_height(self.points[hunter], 0.0));
        pack.add(self.points[prey], 1);
        let mut heading_for = hunter;
        while pack.world.time < LIMIT && flat(pack.player).distance(pack.positions()[0]) > CATCH {
            pack.tick();
            let mut left = HUNTER_SPEED * TICK;
            let distance = flat(pack.player).distance(self.points[heading_for]);
            if distance <= left {
                let from_prey = |point: &usize| self.points[*point].distance(pack.positions()[0]);
                let prey =
                    (0..self.points.len()).min_by(|a, b| from_prey(a).total_cmp(&from_prey(b))).unwrap();
                (pack.player, left) = (at_height(self.points[heading_for], 0.0), left - distance);
                heading_for = self.nearer(prey, heading_for);
            }
            pack.player = pack.player.move_towards(at_height(self.points[heading_for], 0.0), left);
        }
        pack.world.time.min(LIMIT)
    }
}

#[test]
fn on_small_graphs_it_lasts_95_per_cent_of_the_exactly_solved_time() {
    for ratio in [0.9, 1.0, 1.1] {
        let (mut solved, mut played) = (0.0, 0.0);
        for seed in 0..24 {
            let random = &mut Random::new(seed);
            let corridors = Corridors::new(random, seed as usize % 4);
            let prey = random.below(SIDE * SIDE);
            let steps = &corridors.steps[prey];
            let fair: Vec<usize> =
                (0..steps.len()).filter(|point| (20..=35).contains(&steps[*point])).collect();
            let hunter = fair[random.below(fair.len())];
            solved += corridors.solve(prey, hunter, HUNTER_SPEED * ratio);
            played += corridors.play(prey, hunter, HUNTER_SPEED * ratio);
        }
        println!("at {ratio} of the hunter's speed: {:.1}% of the solved time", 100.0 * played / solved);
        assert!(played >= solved * 0.95, "at {ratio} of the hunter's speed: {played} s of {solved} s");
    }
}
