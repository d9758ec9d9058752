use crate::base::body::Shape;
use crate::base::ids::TargetGroupId;
use crate::base::math::{at_height, flat};
use crate::base::random::Random;
use crate::base::workers::Workers;
use crate::brain::MapId;
use crate::config::{Config, View};
use crate::headless::Game;
use crate::world::nav::Floor;
use crate::world::nav::ledges::{LedgeBaker, Platforms};
use crate::world::nav::plan::{
    Agility, BlockId, FloorPlan, Piece, PieceKind, Rect, Silhouette, Terrain, Traveller,
};
use crate::world::rays::OpenAir;
use glam::{Vec2, Vec3};

const HALF_SIZE: Vec2 = Vec2::new(0.3, 0.45);
/// A body is taken to be 2 cm shorter, so that it fits a gap of its size, and heights are rounded by 2 mm.
const SQUEEZE: f32 = 0.023;
const SEEDS: std::ops::Range<u64> = 0..12;
const PLAYERS: TargetGroupId = TargetGroupId(1);

struct Level {
    plan: FloorPlan,
    solids: Vec<Rect>,
    config: Config,
    random: Random,
}

impl Level {
    /// A floor between two walls, with boxes and boards strewn over it.
    fn strewn(seed: u64) -> Self {
        let (mut config, mut random) = (Config::hunter(), Random::new(seed));
        (config.motion.jump_height, config.motion.drop_height) = (random.between(1.0, 4.0), 30.0);
        (config.motion.jump_distance, config.senses.target_groups) =
            (random.between(2.0, 5.0), vec![(PLAYERS, 0)]);
        (config.senses.sight_range, config.senses.field_of_view) = (99.0, 360.0);
        let mut level = Self {
            plan: FloorPlan::default(),
            solids: Vec::new(),
            config: config.in_view(View::Side),
            random,
        };
        for [min, max] in
            [[(-1.0, 0.0), (41.0, 1.0)], [(-1.0, -40.0), (0.0, 0.0)], [(40.0, -40.0), (41.0, 0.0)]]
        {
            level.add(Rect { min: min.into(), max: max.into() }, false);
        }
        (0..30).for_each(|_| level.strew());
        level
    }

    fn add(&mut self, area: Rect, is_one_way: bool) {
        let kind = if is_one_way { PieceKind::OneWay(1) } else { PieceKind::Solid(1) };
        self.plan
            .set(BlockId(self.random.seed(), [0; 2]), Vec::from_iter(Piece::around(area.corners(), kind)));
        self.solids.extend((!is_one_way).then_some(area));
    }

    fn strew(&mut self) {
        let min = Vec2::new(self.random.between(3.0, 35.0), self.random.between(-16.0, -1.0));
        let (size, is_one_way) = (
            Vec2::new(self.random.between(1.0, 4.0), self.random.between(0.2, 1.0)),
            self.random.unit() < 0.4,
        );
        self.add(Rect { min, max: min + size }, is_one_way);
    }

    fn baker(&self) -> LedgeBaker {
        let (agility, silhouette) = (Agility::of(&self.config.motion), Silhouette::boxed(HALF_SIZE));
        LedgeBaker::new(
            &Traveller { silhouette, mask: 1, terrain: Terrain::Ledges(agility), is_in_side_view: true },
            agility,
            30.0,
        )
    }

    fn bake(&self, baker: &mut LedgeBaker) -> Platforms {
        baker.update(&self.plan, (&[], &[]), Some(1.0 / 60.0), &Workers::new(1))
    }

    fn is_in_solid(&self, middle: Vec3) -> bool {
        let body = Rect { min: flat(middle) - HALF_SIZE, max: flat(middle) + HALF_SIZE }.grown(-SQUEEZE);
        self.solids.iter().any(|solid| solid.overlaps(body))
    }
}

#[test]
fn every_jump_is_free_and_within_the_limits() {
    for seed in SEEDS {
        let level = Level::strewn(seed);
        let (jumps, motion) =
            (level.bake(&mut level.baker()).jumps_near(Vec3::ZERO, 100.0), &level.config.motion);
        assert!(jumps.len() > 20, "seed {seed}");
        for (points, _) in jumps {
            assert!(
                points[0].z - points[points.len() - 1].z <= motion.jump_height + 0.06,
                "seed {seed}: {points:?}"
            );
            assert!(!points.iter().any(|point| level.is_in_solid(*point)), "seed {seed}: {points:?}");
        }
    }
}

#[test]
fn a_level_that_has_changed_has_the_jumps_of_one_that_was_made_so() {
    for seed in SEEDS {
        let mut level = Level::strewn(seed);
        level.add(Rect { min: Vec2::new(50.0, 0.0), max: Vec2::new(900.0, 1.0) }, false);
        let mut baker = level.baker();
        for _ in 0..4 {
            level.bake(&mut baker);
            level.strew();
        }
        let changed = (0..60).map(|_| level.bake(&mut baker)).last().unwrap();
        let fresh = level.bake(&mut level.baker());
        assert_eq!(changed.jumps_near(Vec3::ZERO, 100.0), fresh.jumps_near(Vec3::ZERO, 100.0), "seed {seed}");
    }
}

#[test]
fn a_large_level_is_ready_after_some_ticks_or_on_demand_and_keeps_what_changed_meanwhile() {
    let mut level = Level::strewn(0);
    for board in 0..2000 {
        let min = Vec2::new(50.0 + (board / 10) as f32 * 3.0, (board % 10) as f32 * -2.0);
        level.add(Rect { min, max: min + Vec2::new(1.5, 0.2) }, true);
    }
    let mut baker = level.baker();
    assert!(level.bake(&mut baker).is_empty());
    level.strew();
    let ticks: Vec<_> = (0..60).map(|_| level.bake(&mut baker)).collect();
    assert_eq!(ticks.iter().position(Platforms::is_ready), Some(7));
    let mut hurried = level.baker();
    level.bake(&mut hurried);
    hurried.get_ready();
    let [waited, hurried] =
        [&ticks[59], &level.bake(&mut hurried)].map(|it| it.jumps_near(Vec3::ZERO, 100.0));
    assert!(waited == hurried && waited != ticks[7].jumps_near(Vec3::ZERO, 100.0));
}

#[test]
fn a_chaser_gets_wherever_a_path_leads_and_never_enters_a_solid() {
    let mut highest = 0.0_f32;
    for seed in SEEDS {
        let (mut level, mut game) = (Level::strewn(seed), Game::default());
        game.sim.nav_mut(MapId::default()).set_floor(Floor::Ledges);
        game.sim.set_platforms(MapId::default(), level.bake(&mut level.baker()));
        let (start, nav) = (at_height(Vec2::new(1.0, -HALF_SIZE.y), 0.0), game.sim.nav_mut(MapId::default()));
        let places = (0..40)
            .map(|_| Vec3::new(level.random.between(1.0, 39.0), 0.0, level.random.between(-18.0, -1.0)));
        let goal = places
            .filter_map(|to| nav.find_path(start, to, 1.into()).pop())
            .min_by(|a, b| a.z.total_cmp(&b.z))
            .unwrap();
        let player = game.add_player(goal, &[PLAYERS]);
        game.sim.actors_mut().get_mut(player).unwrap().shape = Shape::on_screen(HALF_SIZE);
        let agent = game.add_agent(start, level.config.clone().into(), seed);
        game.sim.agent_mut(agent).unwrap().body.shape = Shape::on_screen(HALF_SIZE).for_enemy(true);
        let arrives = (0..3600).any(|_| {
            game.tick(1.0 / 60.0, &mut OpenAir);
            let at = game.sim.agent(agent).unwrap().body.origin;
            assert!(!level.is_in_solid(at), "seed {seed}: {at}");
            at.distance(goal) < 2.5
        });
        assert!(arrives, "seed {seed}");
        highest = highest.max(-goal.z);
    }
    assert!(highest > 10.0);
}
