//! Runs a game's survey for one agent.

use crate::agent::Agent;
use crate::tactics::{Board, SightRule, Survey};
use crate::world::actors::ActorRegistry;
use crate::world::nav::NavWorld;
use crate::world::rays::Rays;
use glam::Vec3;

pub(super) fn run(
    survey: &Survey,
    agent: &Agent,
    actors: &ActorRegistry,
    nav: &mut NavWorld,
    board: &Board,
    rays: &mut dyn Rays,
) -> Vec<(Vec3, f32)> {
    let (body, spot, brain) = (&agent.body, agent.controller.mover.spot(&agent.body), agent.brain());
    let known = brain.target().and_then(|id| actors.living(id)).map(|actor| {
        (
            brain.sight().target().map_or(actor.feet(), |target| target.believed_feet(actor)),
            actor.eyes() - actor.feet(),
        )
    });
    let target = known.map(|known| known.0);
    let Some(centre) = survey.centre(body.feet(), target) else { return Vec::new() };
    let access = agent.navigation.access(body, &agent.config.motion, &nav.view);
    let rate = |wanted| {
        let at = nav.reachable_near(spot, wanted, access) - Vec3::Y * (spot.at.y - body.feet().y);
        let mut is_seen = || {
            let chest = at + Vec3::Y * body.shape.height * 0.65;
            known
                .is_some_and(|(feet, eyes)| rays.is_clear(feet + eyes, chest, agent.config.senses.sight_mask))
        };
        let serves = survey.is_in_ring(at, centre)
            && !board.dangers.cover(at)
            && (survey.sight == SightRule::Any || is_seen() == (survey.sight == SightRule::Visible));
        (at, if serves { survey.score(at, body.feet(), target) } else { f32::NEG_INFINITY })
    };
    let mut places: Vec<_> = survey.candidates(centre).map(rate).collect();
    places.sort_by(|a, b| b.1.total_cmp(&a.1));
    places
}
