//! Which way a fighter can step without losing anything by it.

use crate::base::math::{at_height, flat};
use crate::brain::blackboard::{Blackboard, Positioning, Sidestep};
use crate::brain::context::TickContext;
use crate::brain::line_of_fire::endangers_ally;
use crate::locomotion::{Gait, Go, Intent};
use crate::tactics::PositionQuery;
use crate::world::rays::Rays;
use glam::Vec2;

/// How far a step must be safe for, in metres.
const ROOM_TO_STEP: f32 = 1.0;
/// An answer is kept until this share of that room is used up, and for this many seconds at most.
const TRUSTED_SHARE: f32 = 0.4;
const LONGEST_TRUST: f32 = 0.25;
/// An answer also serves a direction within about 25 degrees.
const SIMILAR_COSINE: f32 = 0.9;
/// Straight back, or else to a side, in radians.
const WAYS_BACK: [f32; 5] = [0.0, 0.7, -0.7, 1.3, -1.3];
/// The shares of that step at which the line to the target is checked.
const CHECKED_SHARES: [f32; 2] = [1.0, 0.5];

/// `standing` with a step in about this direction, or as it is while the answer is awaited. `None` if
/// there is no safe step.
pub(crate) fn step(
    sidestep: &mut Sidestep,
    wanted: Vec2,
    standing: Intent,
    context: &TickContext,
) -> Option<Intent> {
    sidestep.time_left -= context.delta;
    let is_similar = sidestep.wanted.dot(wanted) > SIMILAR_COSINE;
    if !is_similar || sidestep.time_left <= context.delta {
        (sidestep.wanted, sidestep.is_asked) = (wanted, true);
    }
    if !is_similar {
        return Some(standing);
    }
    sidestep.found.map(|way| Intent { go: Go::Along(way), gait: Gait::Strafing, ..standing })
}

pub(crate) fn serve(blackboard: &mut Blackboard, context: &TickContext, rays: &mut dyn Rays) {
    let (body, config, target) = (context.body, context.config, blackboard.target(context));
    let Blackboard { footwork, post, sight, .. } = blackboard;
    // It has floor, is inside its leash, and keeps its line to the target.
    let mut is_safe = |way: &Vec2| {
        let step = at_height(*way * ROOM_TO_STEP, 0.0);
        let keeps_line = |share: f32| {
            let eyes = body.eyes() + step * share;
            target.as_ref().is_some_and(|(target, actor)| {
                target.visible_part.map(|part| actor.chest() + part).is_none_or(|aim| {
                    rays.is_clear(eyes, aim, config.senses.sight_mask)
                        && !endangers_ally(eyes, aim, target, sight, context)
                })
            })
        };
        context.nav.has_floor_along(context.spot, flat(step), context.access.with_doors_shut())
            && post.is_within_leash(body.feet() + step, 0.0, config)
            && CHECKED_SHARES.into_iter().all(keeps_line)
    };
    let Positioning { retreat, ring_step, .. } = footwork.positioning();
    for (sidestep, turns) in [(retreat, &WAYS_BACK[..]), (ring_step, &[0.0])] {
        if std::mem::take(&mut sidestep.is_asked) {
            let ways = turns.iter().map(|turn| Vec2::from_angle(*turn).rotate(sidestep.wanted));
            sidestep.found = PositionQuery::over(ways).filter(&mut is_safe).first();
            sidestep.time_left = (ROOM_TO_STEP * TRUSTED_SHARE / config.motion.run_speed).min(LONGEST_TRUST);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;
    use glam::{Quat, Vec3};

    #[test]
    fn archers_do_not_back_behind_pillars() {
        let pillar = |index: u8| {
            wall(f32::from(index % 7) * 5.0 - 12.5, f32::from(index / 7) * 5.0 - 12.5, 1.5, 1.5, 3.0)
        };
        let mut world = TestWorld::new(60.0, &(0..49).map(pillar).collect::<Vec<_>>());
        let player = world.add_player(point(0.5, 0.3));
        let place = |index: u8| Quat::from_rotation_y(f32::from(index) * 1.05 + 0.1) * point(4.5, 0.0);
        let shooters: Vec<_> = (0..6).map(|index| world.add_agent(place(index), archer())).collect();
        shooters.iter().for_each(|shooter| world.damage(*shooter, 1.0, Some(player)));
        world.run(20.0);
        for shooter in shooters {
            assert_within(world.states_of(shooter).len(), 2..=4);
            assert_within(world.shots_of(shooter), 9..=11);
        }
    }

    #[test]
    fn a_leashed_archer_does_not_back_out_of_its_leash() {
        let (mut world, mut config) = (TestWorld::new(60.0, &[]), archer());
        config.hunt.leash_distance = 6.0;
        let (player, shooter) = (world.add_player(point(0.0, -12.0)), world.add_agent(Vec3::ZERO, config));
        world.run_with(2.5, |world| world.move_player(player, point(0.0, 4.0 * world.time - 12.0)));
        world.log.clear();
        world.run(20.0);
        assert_eq!((world.states_of(shooter), world.shots_of(shooter)), (vec![], 10));
        assert_within(world.position(shooter).length(), 3.0..=6.0);
    }
}
