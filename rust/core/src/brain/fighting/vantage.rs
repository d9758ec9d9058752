//! Moving to where a shot is clear, and in range.

use crate::base::math::{at_height, flat};
use crate::brain::blackboard::{Blackboard, VantageRequest};
use crate::brain::context::TickContext;
use crate::brain::line_of_fire::endangers_ally;
use crate::brain::map::Services;
use crate::config::{Attack, AttackType};
use crate::locomotion::{Gait, Goal, Intent};
use crate::rules::attack::is_within_aim;
use crate::rules::targeting::TargetMemory;
use crate::tactics::PositionQuery;
use crate::world::actors::Actor;
use crate::world::rays::Rays;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// The wait after a search that found nothing, and the longest walk to what one found, in seconds.
const RETRY_TIME: f32 = 1.0;
const LONGEST_WALK: f32 = 3.0;
/// With no place to go to, shots that cannot hurt its squad pass through that for this many seconds.
const BOXED_IN_TIME: f32 = 4.0;
/// The lengths of the steps that are tried, in metres, each in this many directions.
const STEPS: [f32; 3] = [1.5, 3.0, 6.0];
const DIRECTIONS: usize = 8;
/// Two more steps are this many metres longer than the least range, and than twice that, which leads past the target.
const STEP_BEYOND_MIN_RANGE: f32 = 2.0;
/// A vantage is at least this far off, and this far inside the leash, in metres.
const SHORTEST_STEP: f32 = 0.5;
const LEASH_MARGIN: f32 = 0.3;
/// The shares of the attack's least and most range between which a vantage lies.
const RANGE_RATIOS: (f32, f32) = (1.1, 0.95);
/// Someone who went behind cover is taken to have gone on for this many seconds, and this many metres at most.
const HIDDEN_TRAVEL: (f32, f32) = (0.5, 1.0);

/// A step aside that would give a shooter a clear line to where it believes its target is.
pub(crate) fn seek(
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Intent> {
    let combat = &context.config.combat;
    let is_ready_shot = |(index, attack): &(usize, &Attack)| {
        attack.kind != AttackType::Melee && !attack.is_support() && blackboard.arsenal.is_ready(*index)
    };
    let shots = combat.attacks().iter().enumerate().filter(is_ready_shot);
    let (least, range) = Attack::span(shots.map(|shot| shot.1))?;
    let onward = (target.memory.velocity * HIDDEN_TRAVEL.0).clamp_length_max(HIDDEN_TRAVEL.1);
    let remembered = target.memory.last_seen + at_height(onward, 0.0);
    let chest = actor.chest() - actor.feet() + if target.sensed { actor.feet() } else { remembered };
    if chest.distance(context.body.eyes()) > range {
        return None;
    }
    let positioning = blackboard.footwork.positioning();
    positioning.vantage_in -= context.delta;
    let is_due = match positioning.vantage {
        Some(at) => context.trip.has_ended_at(at) || positioning.vantage_in <= RETRY_TIME - LONGEST_WALK,
        None => positioning.vantage_in <= 0.0,
    };
    positioning.vantage_request = is_due.then_some(VantageRequest { chest, ranges: (least, range) });
    let go = Intent::go(Goal::place(positioning.vantage?), context.config.motion.run_speed);
    Some(Intent { gait: Gait::Strafing, face_at_rest: Some(chest), ..go })
}

pub(crate) fn serve(blackboard: &mut Blackboard, context: &TickContext, services: &mut Services) {
    if let Some(request) = blackboard.footwork.positioning().vantage_request.take()
        && services.nav.budget.allows_search()
    {
        let found = find(request, blackboard, context, services.rays);
        // A mate may stand in the way to the last one, as in a corridor.
        let is_boxed_in = found.is_none() || blackboard.footwork.has_vantage();
        if let Some(own) =
            blackboard.tactical.as_mut().filter(|_| is_boxed_in && !context.config.combat.friendly_fire)
        {
            own.boxed_in_for = BOXED_IN_TIME;
        }
        let positioning = blackboard.footwork.positioning();
        (positioning.vantage, positioning.vantage_in) = (found, RETRY_TIME);
    }
}

fn find(
    VantageRequest { chest, ranges: (least, most) }: VantageRequest,
    blackboard: &Blackboard,
    context: &TickContext,
    rays: &mut dyn Rays,
) -> Option<Vec3> {
    let (body, here, target) = (context.body, context.spot, blackboard.sight.target()?);
    let mut is_clear = |eyes: Vec3| {
        rays.is_clear(eyes, chest, context.config.senses.sight_mask)
            && !endangers_ally(eyes, chest, target, &blackboard.sight, context)
    };
    // If that place is in view from here and empty, the trail is worth more than another view of it.
    if !target.sensed && is_clear(body.eyes()) {
        return None;
    }
    let sideways = flat(chest - body.origin).normalize_or(Vec2::X).perp();
    // Straight sideways comes first, on either side.
    let turn = |index: usize| (index / 2) as f32 * TAU / DIRECTIONS as f32 + (index % 2) as f32 * TAU * 0.5;
    let longer = [least, least * 2.0].map(|length| length + STEP_BEYOND_MIN_RANGE);
    let steps = STEPS.into_iter().chain(longer.into_iter().filter(|_| least > 0.0));
    let offsets = steps.flat_map(|step| {
        (0..DIRECTIONS).map(move |index| Vec2::from_angle(turn(index)).rotate(sideways) * step)
    });
    let walk = |offset: Vec2| context.nav.walk_straight(here, offset, context.access.with_doors_shut());
    let places = offsets.map(|offset| walk(offset).unwrap_or(here.at + at_height(offset, 0.0)));
    let actor = context.actors.living(target.id);
    let serves = |place: &Vec3| {
        let eyes = *place + body.eyes() - here.at;
        place.distance(here.at) > SHORTEST_STEP
            && blackboard.post.is_within_leash(*place, -LEASH_MARGIN, context.config)
            && (least * RANGE_RATIOS.0..=most * RANGE_RATIOS.1).contains(&eyes.distance(chest))
            && actor.is_none_or(|actor| is_within_aim(eyes, actor, context.config))
            && is_clear(eyes)
    };
    PositionQuery::over(places).filter(serves).first()
}

#[cfg(test)]
mod tests {
    use crate::config::Attack;
    use crate::testing::*;
    use glam::Vec3;

    #[test]
    fn a_shooter_slips_out_of_a_corner_to_get_its_distance() {
        let mut world =
            TestWorld::new(60.0, &[wall(0.0, 3.0, 10.0, 0.5, 3.0), wall(2.0, 0.0, 0.5, 10.0, 3.0)]);
        let mut config = keen_sentry();
        config.combat.basic = bow(4.0, 12.0);
        let (player, shooter) =
            (world.add_player(point(-4.0, -4.0)), world.add_agent(point(0.0, 1.0), config));
        world.run_with(4.0, |world| {
            world.move_player(player, point(-4.0, -4.0).move_towards(Vec3::NEG_X, 3.0 * world.time))
        });
        world.log.clear();
        world.run(10.0);
        assert_within(world.shots_of(shooter), 7..=10);
    }

    #[test]
    fn one_whose_leash_keeps_it_from_closing_in_steps_back_to_shoot() {
        let (mut world, mut config) = (TestWorld::new(60.0, &[]), keen_sentry());
        config.combat.listed = vec![Attack::default(), Attack { cooldown: 3.0, ..bow(4.0, 12.0) }];
        config.hunt.leash_distance = 10.0;
        world.add_player(point(0.0, -5.0));
        let shooter = world.add_agent(point(0.0, 8.0), config);
        world.run(10.0);
        world.log.clear();
        world.run(20.0);
        assert_within(world.shots_of(shooter), 4..=7);
    }
}
