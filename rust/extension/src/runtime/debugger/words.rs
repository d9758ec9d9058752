//! What the debugger says of any enemy, whether it is a node or a member of a horde.

use crate::runtime::context::WorldContext;
use crate::runtime::history::name_of;
use crate::space::Rays;
use enemy_ai_core::base::body::Body;
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::brain::Brain;
use enemy_ai_core::config::{Config, Fact, FactValue, Role};
use enemy_ai_core::world::actors::ActorRegistry;
use std::collections::BTreeMap;

/// Pairs of a heading and a sentence.
pub fn explain_brain(enemy: ActorId, context: &mut WorldContext) -> Option<Vec<(&'static str, String)>> {
    let (mut lines, facts) =
        context.sim.borrow_mut().among_scenery(enemy, |brain, (body, config), (actors, _)| {
            let mut lines = vec![
                ("State", format!("{}: {}", brain.state().name(), brain.reason())),
                ("Target", brain.target().map_or("none".into(), name_of)),
                ("Senses", explain_senses(brain, (body, config), actors, &mut *context.rays)),
            ];
            lines.extend(
                brain
                    .visit_stage()
                    .map(|(activity, stage)| ("Spot", format!("{stage} a spot for \"{}\"", activity.name()))),
            );
            (lines, facts_that_matter(brain, config))
        })?;
    let describe = |(name, fact): (String, Fact)| match context.fact_of(enemy, fact) {
        Some(FactValue::YesOrNo(holds)) => format!("{name} = {holds}"),
        Some(FactValue::Number(number)) => format!("{name} = {}", (number * 100.0).round() / 100.0),
        Some(FactValue::Text(text)) => format!("{name} = \"{text}\""),
        None => format!("{name} has no value"),
    };
    lines.extend(
        (!facts.is_empty())
            .then(|| ("Facts", facts.into_iter().map(describe).collect::<Vec<_>>().join(", "))),
    );
    Some(lines)
}

/// Its own, and those that its transitions read.
fn facts_that_matter(brain: &Brain, config: &Config) -> BTreeMap<String, Fact> {
    let conditions = config.behaviour.rows.iter().filter_map(|row| row.condition.as_ref());
    let own = brain
        .own_facts()
        .into_iter()
        .flat_map(|facts| facts.by_name().into_keys())
        .filter_map(|name| Fact::named(&name));
    conditions
        .flat_map(|it| it.facts())
        .map(|found| found.0)
        .chain(own)
        .map(|fact| (fact.name().to_string(), fact))
        .collect()
}

fn explain_senses(
    brain: &Brain,
    (body, config): (&Body, &Config),
    actors: &ActorRegistry,
    rays: &mut dyn Rays,
) -> String {
    let (sight, origin) = (brain.sight(), body.origin);
    if brain.is_asleep() {
        return "it is asleep, and sees nothing".into();
    }
    if let Some(id) = brain.target() {
        let place = sight.target().filter(|target| !target.sensed).map(|target| target.memory.last_seen);
        let distance =
            place.or(actors.living(id).map(|actor| actor.origin)).map_or(0.0, |place| place.distance(origin));
        let how = if place.is_some() { "last sensed" } else { "senses" };
        return format!(
            "{how} {} {distance:.1} m away, with a threat of {:.0}",
            name_of(id),
            sight.threat_from(id)
        );
    }

    match sight.nearest_candidate(body, &config.senses, actors, rays) {
        None => "nobody alive is in the groups or on the layers that it looks among".into(),
        Some((id, distance, _)) if config.role == Role::Prey => {
            format!("{} is {distance:.1} m away, beyond detect_range", name_of(id))
        }
        Some((id, distance, obstacle)) => {
            format!(
                "{} is {distance:.1} m away and {}. Suspicion is {:.0}%",
                name_of(id),
                obstacle.unwrap_or("in view"),
                sight.suspicion().0 * 100.0
            )
        }
    }
}
