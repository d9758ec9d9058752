//! What a squad shares, and what a companion owes its leader.

use crate::base::ids::ActorId;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Callout;
use crate::config::StateId;
use crate::rules::leash::Home;
use crate::rules::targeting::{PerceptionEvent, picks_fight};
use crate::rules::transitions::Trigger;
use crate::tactics::{Report, Sighting};

/// After this many seconds without a sight of its own target, it takes one that its squad sees.
const LOYALTY_TIME: f32 = 1.5;
/// A companion leaves a fight from this many times `follow_distance`, and from at least this many metres.
const STRAYING_RATIO: f32 = 4.0;
const LEAST_STRAYING: f32 = 15.0;

/// `event` is what its own senses have reported.
pub(crate) fn listen_to_squad(
    event: Option<PerceptionEvent>,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<PerceptionEvent> {
    let (squad, config) = (context.board.squad_of(context.body.id)?, context.config);
    let (target, mut sightings) = (blackboard.sight.target().copied(), squad.sightings.iter().flatten());
    let is_news = |id: ActorId| sightings.clone().all(|seen| seen.id != id);
    if matches!(event, Some(PerceptionEvent::Found(_))) && target.is_some_and(|target| is_news(target.id)) {
        blackboard.call_out(Callout::Spotted);
    }
    let is_loyal = target.is_some() && blackboard.tactical().unseen_time < LOYALTY_TIME;
    let is_foe = |seen: &&Sighting| {
        !is_loyal
            && seen.id != context.body.id
            && blackboard.leader() != Some(seen.id)
            && blackboard.sight.assigned_target().is_none_or(|named| named == seen.id)
            && blackboard.post.is_worth_going(seen.feet, config)
            && context.actors.living(seen.id).is_some_and(|actor| {
                !actor.sides_with(config.senses.faction)
                    && picks_fight(actor, [Some(context.body.id), blackboard.leader()], config)
                    && !actor.is_out_of_reach(context.body.feet(), context.body.shape.height, config)
            })
    };
    target.is_none_or(|target| !target.sensed).then_some(())?;
    let own = sightings.clone().find(|seen| target.is_some_and(|target| target.id == seen.id));
    let seen = own.or_else(|| sightings.find(is_foe).filter(|_| blackboard.ordered_target().is_none()))?;
    blackboard.sight.share(seen.id, (seen.feet, seen.velocity), &config.senses, context.actors);
    own.is_none().then_some(PerceptionEvent::Found("a squad mate saw a target"))
}

pub(super) fn watch_leader(blackboard: &mut Blackboard, context: &TickContext) -> Option<()> {
    let leader = context.actors.living(blackboard.leader()?)?;
    blackboard.post.home = Some(Home { at: leader.feet(), yaw: None });
    let hits = leader.last_hit.map_or(0, |hit| hit.1);
    let is_new = blackboard.tactical().leader_hits.replace(hits).is_some_and(|known| known != hits);
    let attacker = leader.last_hit.filter(|_| is_new && !blackboard.post.is_leashed)?.0;
    blackboard.sight.resent(attacker, 1.0);
    Some(())
}

pub(super) fn leader_trigger(
    state: StateId,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Trigger> {
    let leader = context.actors.living(blackboard.leader()?)?;
    if !state.is_fighting() && state != StateId::Investigate {
        return Some(Trigger::HasLeader);
    }
    let farthest = (context.config.tactics.follow_distance * STRAYING_RATIO).max(LEAST_STRAYING);
    blackboard.post.is_leashed = leader.origin.distance(context.body.origin) > farthest;
    blackboard.post.is_leashed.then_some(Trigger::LeftBehind)
}

pub(crate) fn report(id: ActorId, blackboard: &Blackboard) -> Option<Report> {
    let (own, target) =
        (blackboard.tactical.as_ref()?, blackboard.sight.target().filter(|target| target.sensed));
    Some(Report {
        id,
        squad: own.squad,
        leader: own.leader,
        claim: own.cover.map(|spot| spot.at).or(own.search_place),
        sighting: target.map(|it| Sighting {
            id: it.id,
            feet: it.memory.last_seen,
            velocity: it.memory.velocity,
        }),
        is_flanking: own.is_flanking,
        reads_targets: own.reads_targets,
    })
}
