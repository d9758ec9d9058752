//! Keeps spots, corpses, shadows and the count of allies up to date, and raises alarms.

use super::events::SimEvent;
use super::simulation::Simulation;
use crate::base::body::Body;
use crate::base::ids::{ActorId, HordeId, TargetGroupId};
use crate::brain::{Brain, Scenery};
use crate::config::{Config, Fact, FactValue, Role};
use crate::world::actors::ActorRegistry;
use crate::world::rays::Rays;
use glam::Vec3;

impl Simulation {
    /// At the start of a tick.
    pub(super) fn tend_scenery(&mut self, delta: f32) {
        self.settle_spots();
        let Self { scenery: Scenery { shades, corpses, census, .. }, roster, hordes, actors, .. } = self;
        let had_shades = !shades.is_empty();
        shades.index();
        if had_shades || !shades.is_empty() {
            actors.shade(|feet| shades.visibility_at(feet));
        }
        corpses.begin_tick(delta, |id| match HordeId::of(id) {
            Some((_, enemy)) => hordes.of_actor(id)?.corpse_of(enemy),
            None => roster.of_actor(id).filter(|agent| agent.is_dead()).map(|agent| agent.body.feet()),
        });
        if census.begin_tick(delta) {
            let hunters = || {
                roster
                    .agents
                    .values()
                    .filter(|it| it.config.role == Role::Hunter && !it.is_dead() && !it.is_paused)
            };
            let mut factions = Vec::new();
            for faction in hunters().map(|agent| agent.config.senses.faction) {
                if !factions.contains(&faction) {
                    factions.push(faction);
                    let side = hunters().filter(|agent| agent.config.senses.faction == faction);
                    census.add(faction, side.map(|agent| (agent.body.id, agent.body.feet())), false);
                }
            }
            hordes.all.iter().filter(|horde| horde.runs()).for_each(|horde| horde.stand_for(census));
        }
    }

    /// A claim lasts only while its user's brain says so. So no death, pool or load can leave a spot taken.
    fn settle_spots(&mut self) {
        let mut spots = std::mem::take(&mut self.scenery.spots);
        self.events.extend(spots.vacated.drain(..).map(|(id, user)| SimEvent::SpotLeft(id, user)));
        for entry in spots.due_claims() {
            let read = |brain: &mut Brain, _: &Body, config: &Config| {
                let trouble = brain.scene_of_trouble();
                let visit = brain.visit_mut().filter(|visit| visit.spot == Some(entry.id))?;
                let deed = std::mem::take(&mut visit.is_complete).then_some((config.senses.faction, trouble));
                Some((visit.is_on_spot(), deed))
            };
            let visit = entry.user().and_then(|user| Some((user, self.with_brain(user, read)??)));
            entry.set_user(visit.map(|visit| visit.0));
            let on_spot = visit.filter(|(_, (is_on_spot, _))| *is_on_spot).map(|visit| visit.0);
            if entry.entered_by != on_spot {
                self.events.extend(
                    std::mem::replace(&mut entry.entered_by, on_spot)
                        .map(|user| SimEvent::SpotLeft(entry.id, user)),
                );
                self.events.extend(on_spot.map(|user| SimEvent::SpotEntered(entry.id, user)));
            }
            if let Some((user, (_, Some((faction, trouble))))) = visit {
                self.events.extend(entry.spot.is_portable.then_some(SimEvent::SpotTaken(entry.id, user)));
                entry.spot.raises_alarm.then(|| self.raise_alarm(faction, trouble.unwrap_or(entry.spot.at)));
            }
        }
        spots.begin_tick();
        self.scenery.spots = spots;
    }

    /// All of this faction run there to search, however far off they are.
    pub fn raise_alarm(&mut self, faction: Option<TargetGroupId>, at: Vec3) {
        let hears = |config: &Config| config.role == Role::Hunter && config.senses.faction == faction;
        let agents =
            self.roster.agents.values_mut().filter(|it| hears(&it.config) && !it.is_remote && !it.is_dead());
        agents.for_each(|agent| agent.brain_mut().hear_alarm(at));
        self.hordes
            .all
            .iter_mut()
            .filter(|horde| hears(horde.config()) && !horde.is_remote)
            .for_each(|horde| horde.hear_alarm(at));
    }

    /// For an agent or a member of a horde. `work` must not change its state.
    pub fn with_brain<R>(
        &mut self,
        actor: ActorId,
        work: impl FnOnce(&mut Brain, &Body, &Config) -> R,
    ) -> Option<R> {
        self.among_scenery(actor, |brain, (body, config), _| work(brain, body, config))
    }

    /// As [`Self::with_brain`], with what is round it.
    pub fn among_scenery<R>(
        &mut self,
        actor: ActorId,
        work: impl FnOnce(&mut Brain, (&Body, &Config), (&ActorRegistry, &Scenery)) -> R,
    ) -> Option<R> {
        let world = (&self.actors, &self.scenery);
        match HordeId::of(actor) {
            Some((horde, enemy)) => self
                .hordes
                .find(horde)?
                .with_brain(enemy, |brain, body, config| work(brain, (body, config), world)),
            None => {
                let id = self.roster.find(actor)?;
                let agent = self.roster.agents.get_mut(id)?;
                Some(work(&mut agent.controller.brain, (&agent.body, &agent.config), world))
            }
        }
    }

    /// As one of its conditions would read it.
    pub fn fact_of(&mut self, actor: ActorId, fact: Fact) -> Option<FactValue> {
        self.among_scenery(actor, |brain, own, world| brain.fact(fact, own, world))?
    }

    /// Whether it would notice something that is there.
    pub fn can_see(&mut self, actor: ActorId, point: Vec3, rays: &mut dyn Rays) -> bool {
        self.among_scenery(actor, |brain, own, (_, scenery)| brain.can_see(point, own, scenery, rays))
            == Some(true)
    }
}
