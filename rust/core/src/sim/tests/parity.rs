//! A member of a horde beside an agent with the same settings. The engine's tests hold the table of rules; these
//! try random settings, and hordes so large that their brains skip strides.

use crate::base::ids::{ActorId, EnemyId, HordeId};
use crate::base::math::at_height;
use crate::base::random::Random;
use crate::brain::MapId;
use crate::config::{AttackType, Config, StateId};
use crate::horde::Horde;
use crate::testing::*;
use glam::{Vec2, Vec3};
use proptest::prelude::*;

const HORDE: HordeId = HordeId(1);
/// The longest that a brain in a large horde goes without deciding, in seconds.
const STRIDE: f32 = 16.0 * TICK;

/// One enemy at the origin. In a horde, it has so many others far off.
struct Trial {
    world: TestWorld,
    enemy: ActorId,
}

impl Trial {
    fn new(config: &Config, others: Option<usize>) -> Self {
        let mut world = TestWorld::new(600.0, &[]);
        let Some(others) = others else {
            let agent = world.add_agent(Vec3::ZERO, config.clone());
            return Self { enemy: world.agent(agent).body.id, world };
        };
        let (mut horde, mut random) = (Horde::new(HORDE, config, 1), Random::new(1));
        let enemy = HORDE.actor(horde.spawn(Vec3::ZERO, Some(0.0)).unwrap());
        (0..others).for_each(|_| _ = horde.spawn(at_height(random.in_ring(150.0, 290.0), 0.0), None));
        world.game.sim.add_horde(horde, MapId::default());
        Self { world, enemy }
    }

    fn look(&self) -> (StateId, Vec3) {
        match self.world.game.sim.hordes().first().and_then(|horde| horde.get(EnemyId(1))) {
            Some(member) => (member.state, member.feet),
            None => self
                .world
                .game
                .sim
                .agents()
                .map(|(_, it)| (it.brain().state(), it.body.origin))
                .next()
                .unwrap(),
        }
    }

    fn time_until(&mut self, holds: impl Fn(StateId) -> bool) -> f32 {
        let start = self.world.time;
        while !holds(self.look().0) {
            assert!(self.world.time < start + 30.0, "it stays in {:?}", self.look().0);
            self.world.tick();
        }
        self.world.time - start
    }

    /// The time to notice, the hits in 6 s, the length of a shove, and the time to forget.
    fn measure(mut self, push: Vec2) -> [f32; 4] {
        let player = self.world.add_player(point(0.0, -7.0));
        let noticing = self.time_until(StateId::is_fighting);
        self.world.until(10.0, |world| world.hits().count() > 0);
        self.world.run(6.0);
        let (hits, before) = (self.world.hits().count() as f32, self.look().1);
        match self.world.game.sim.find_agent(self.enemy) {
            Some(agent) => self.world.agent(agent).knock_back(at_height(push, 0.0)),
            None => {
                _ = self.world.game.sim.horde_mut(HORDE).unwrap().knock_back(EnemyId(1), at_height(push, 0.0))
            }
        }
        self.world.run(0.4);
        let shove = self.look().1.distance(before);
        self.world.move_player(player, point(0.0, -100.0));
        self.time_until(|state| state != StateId::Stagger);
        [noticing, hits, shove, self.time_until(|state| !state.is_fighting())]
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded_cases() })]

    #[test]
    fn a_member_notices_hits_reels_and_forgets_as_an_agent_does(
        (detection, memory, cooldown, scale) in (0.0..3.0_f32, 1.0..5.0_f32, 0.6..2.0_f32, 0.2..1.5_f32),
        kind in prop::sample::select(vec![AttackType::Melee, AttackType::Instant, AttackType::Projectile]),
        others in prop::sample::select(vec![0, 2100, 8200]),
        angle in 0.0..6.3_f32,
    ) {
        let mut config = sentry();
        (config.senses.detection_time, config.senses.memory_time) = (detection, memory);
        (config.combat.cooldown, config.combat.basic.kind, config.reaction.knockback_scale) = (cooldown, kind, scale);
        config.combat.basic.range = if kind == AttackType::Melee { 2.0 } else { 9.0 };
        let [agent, member] = [None, Some(others)].map(|others| Trial::new(&config, others).measure(Vec2::from_angle(angle) * 2.0));
        for (figure, slack) in [STRIDE * 2.0, 1.0, 0.05, STRIDE].into_iter().enumerate() {
            prop_assert!((agent[figure] - member[figure]).abs() <= slack, "{agent:?} and {member:?}");
        }
    }
}

#[test]
fn agents_and_two_hordes_take_turns_in_one_queue() {
    let (mut world, mut config) = (TestWorld::new(40.0, &[]), keen_sentry());
    config.combat.max_attackers = 1;
    world.add_player(Vec3::ZERO);
    let mut places = (0..).map(|index| at_height(Vec2::from_angle(index as f32) * 6.0, 0.0));
    for id in [HORDE, HordeId(2)] {
        let mut horde = Horde::new(id, &config, 1);
        places.by_ref().take(2).for_each(|at| _ = horde.spawn(at, None));
        world.game.sim.add_horde(horde, MapId::default());
        world.add_agent(places.next().unwrap(), config.clone());
    }
    world.run(30.0);
    let hits: Vec<_> = world.hits().collect();
    assert!(hits.windows(2).all(|pair| pair[1].0 - pair[0].0 > 1.0 - TICK * 1.5), "two struck in one turn");
    let attackers: std::collections::BTreeSet<_> = hits.iter().map(|hit| hit.1.attacker).collect();
    assert_eq!(attackers.len(), 6);
}
