//! The owner of a world's agents, projectiles and maps, and its tick.

use super::events::{Outcome, ProjectileId, SimEvent};
use super::hordes::Hordes;
use super::roster::Roster;
use super::surveying;
use super::tick::{Queue, Tick};
use crate::agent::{Agent, AgentId, Phase};
use crate::base::ids::{ActorId, HordeId};
use crate::base::workers::Workers;
use crate::brain::{Map, MapId, MapTable, MapView, Scenery, WorldView};
use crate::config::Role;
use crate::horde::Horde;
use crate::locomotion::is_closing_in;
use crate::rules::attack::{AttackTokens, Impact, Projectile};
use crate::tactics::{Board, CROUCH_SHARE, Danger, Survey};
use crate::world::actors::ActorRegistry;
use crate::world::corpses::Remains;
use crate::world::rays::Rays;
use crate::world::sounds::{Sound, Sounds};
use crate::world::spatial::Crowd;
use glam::Vec3;
use slotmap::{DenseSlotMap, SecondaryMap, SlotMap};

/// Walkers take turns to look ahead for solids: about this many in a tick, and each after at least this many
/// ticks. In a crowd, each looks less often and further. Those who close in on a target take turns of their own.
const FEELERS_IN_A_TICK: usize = 24;
const LEAST_FEEL_TICKS: usize = 3;
/// Where many shots fly, each looks for walls less often and further ahead, by up to this many ticks.
const SHOT_RAYS_IN_A_TICK: usize = 300;
const LONGEST_FORESIGHT: usize = 20;

/// The same seeds and the same inputs give the same results, on any number of threads.
#[derive(Default)]
pub struct Simulation {
    /// While it is not, a paused enemy has been put away, and weapons do not find it.
    pub is_game_paused: bool,
    pub scenery: Scenery,
    pub(super) roster: Roster,
    pub(super) hordes: Hordes,
    pub(super) actors: ActorRegistry,
    pub(super) projectiles: DenseSlotMap<ProjectileId, Projectile>,
    pub(super) map_ids: SlotMap<MapId, ()>,
    pub(super) maps: MapTable<Map>,
    pub(super) map_views: MapTable<MapView>,
    pub(super) crowd: Crowd,
    pub(super) tokens: AttackTokens,
    pub(super) sounds: Sounds,
    pub(super) board: Board,
    ray_queue: Queue,
    search_queue: Queue,
    workers: Workers,
    pub(super) outcomes: Vec<Outcome>,
    pub(super) outcome_of: SecondaryMap<AgentId, u32>,
    pub(super) events: Vec<SimEvent>,
    /// Since the last tick.
    pub(super) has_shifted_shots: bool,
}

impl Simulation {
    pub fn with_workers(workers: Workers) -> Self {
        Self { workers, ..Self::default() }
    }

    /// One tick of so many seconds. While the whole game is paused, do not call it.
    pub fn step(&mut self, delta: f32, rays: &mut dyn Rays) {
        let closing_in =
            self.outcomes.iter().filter(|it| it.tick.occupant.as_ref().is_some_and(is_closing_in)).count();
        self.find_jumps(rays);
        self.take_in(delta);
        let count = self.outcomes.len();
        let world = WorldView {
            delta,
            feel_intervals: [count / FEELERS_IN_A_TICK, closing_in / FEELERS_IN_A_TICK]
                .map(|ticks| ticks.max(LEAST_FEEL_TICKS) as f32 * delta),
            actors: &self.actors,
            crowd: &self.crowd,
            tokens: &self.tokens,
            sounds: &self.sounds,
            board: &self.board,
            scenery: &self.scenery,
        };
        let agents = self.roster.agents.values_as_mut_slice();
        let mut tick = Tick { agents, outcomes: &mut self.outcomes, maps: &self.map_views, world };

        // Update. Most agents get through in the first pass; those who have to look wait for their rays.
        tick.update(Phase::Sensing, count, &self.workers);
        let have_looked = tick.cast_rays(&mut self.ray_queue, rays);
        tick.update(Phase::HasLooked, have_looked, &self.workers);

        // Resolve.
        tick.serve_requests(&mut self.search_queue, &mut self.maps, rays);
        tick.probe(&mut self.events, rays);
        if !self.hordes.all.is_empty() {
            let agents = self.outcomes.iter().filter_map(|outcome| outcome.tick.occupant.as_ref());
            self.hordes.step(&world, (&self.map_views, &mut self.maps), agents, &self.workers, rays);
        }
        self.collect_reports(delta);
        self.move_projectiles(delta, rays);
        self.roster.index.is_current = false;
    }

    fn take_in(&mut self, delta: f32) {
        self.crowd.rebuild(self.outcomes.iter().filter_map(|outcome| outcome.tick.occupant.as_ref()));
        self.events.clear();
        self.has_shifted_shots = false;
        self.outcomes.clear();
        self.outcomes.extend(self.roster.agents.keys().map(Outcome::new));
        self.outcome_of.extend(self.roster.agents.keys().zip(0..));
        self.hordes.resume_loaded(&mut self.tokens);
        self.tokens.settle_load(|actor| self.hordes.has(actor) || self.roster.of_actor(actor).is_some());
        self.hordes.shows_targets = self.board.reports.iter().any(|report| report.reads_targets);
        self.hordes.list_members(&mut self.actors, delta);
        for agent in self.roster.agents.values().take_while(|_| self.hordes.shows_targets) {
            let target = agent.brain().sight().target().map(|target| target.id);
            self.actors.get_mut(agent.body.id).into_iter().for_each(|actor| actor.target = target);
        }
        for (id, map) in self.maps.iter_mut() {
            map.begin_tick();
            map.sky.begin_tick(delta);
            map.describe(self.map_views.get_mut(id));
        }
        self.tokens.assign_places(delta, |actor| match self.hordes.of_actor(actor) {
            Some(horde) => horde.is_paused,
            None => self.roster.of_actor(actor).is_some_and(|agent| agent.is_paused),
        });
        self.sounds.begin_tick();
        // The host measures its actors only now and then.
        for agent in self.board.reports.iter().filter_map(|report| self.roster.of_actor(report.id)) {
            if let Some(actor) =
                self.actors.get_mut(agent.body.id).filter(|_| agent.config.tactics.uses_cover)
            {
                actor.shape.height =
                    agent.body.shape.height * if agent.brain().is_crouching() { CROUCH_SHARE } else { 1.0 };
            }
        }
        self.board.begin_tick(delta);
        self.tend_scenery(delta);
    }

    /// What the others will know of in the next tick.
    fn collect_reports(&mut self, delta: f32) {
        let agents = self.roster.agents.values_mut().zip(&self.outcomes);
        for (agent, _) in agents.filter(|(agent, outcome)| outcome.needs_resolving && !agent.has_failed) {
            agent.controller.brain.report(agent.body.id, [delta, 0.0], &mut self.tokens, &mut self.sounds);
            agent.controller.brain.report_to(agent.body.id, &mut self.board);
            let death = agent.controller.brain.report_death().filter(|_| agent.config.role == Role::Hunter);
            if let Some((age, side)) = death.and_then(|age| Some((age, agent.config.senses.side()?))) {
                self.scenery.corpses.add(Remains { id: agent.body.id, feet: agent.body.feet(), side, age });
            }
        }
        for horde in self.hordes.all.iter_mut().filter(|horde| horde.runs()) {
            horde.report(&mut self.tokens, &mut self.sounds, &mut self.scenery.corpses);
        }
    }

    fn move_projectiles(&mut self, delta: f32, rays: &mut dyn Rays) {
        let foresight = (self.projectiles.len() / SHOT_RAYS_IN_A_TICK).clamp(1, LONGEST_FORESIGHT) as f32;
        self.projectiles.retain(|id, projectile| {
            self.actors.keep(projectile.target());
            self.hordes.list_members_now(&mut self.actors, |horde| horde.is_exposed_to(projectile));
            let impact = (!projectile.is_paused)
                .then(|| projectile.advance((delta, foresight), (&self.actors, &self.crowd), rays))
                .flatten();
            if let Some(Impact::Blast(_)) = impact {
                let hits = projectile.blast_hits(&self.actors, rays);
                self.events.extend(hits.into_iter().map(|hit| SimEvent::BlastHit(id, hit)));
            }
            let flies_on = impact.is_none();
            self.events.extend(impact.map(|impact| SimEvent::ProjectileEnded(id, projectile.at, impact)));
            flies_on
        });
    }
}

/// What a host does between ticks.
impl Simulation {
    /// Those of the last tick, in the order in which they happened.
    pub fn events(&self) -> &[SimEvent] {
        &self.events
    }

    /// What an agent did in the last tick. `None` if it has been added since.
    #[inline]
    pub fn outcome(&self, id: AgentId) -> Option<&Outcome> {
        self.outcomes.get(*self.outcome_of.get(id)? as usize).filter(|outcome| outcome.agent == id)
    }

    pub(super) fn outcome_mut(&mut self, id: AgentId) -> Option<&mut Outcome> {
        self.outcomes.get_mut(*self.outcome_of.get(id)? as usize).filter(|outcome| outcome.agent == id)
    }

    pub fn add_agent(&mut self, agent: Agent) -> AgentId {
        self.roster.add(agent)
    }

    pub fn remove_agent(&mut self, id: AgentId) -> Option<Agent> {
        self.outcome_mut(id).into_iter().for_each(|outcome| outcome.tick.occupant = None);
        self.roster.remove(id)
    }

    #[inline]
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.roster.agents.get(id)
    }

    #[inline]
    pub fn agent_mut(&mut self, id: AgentId) -> Option<&mut Agent> {
        self.roster.agents.get_mut(id)
    }

    pub fn find_agent(&self, actor: ActorId) -> Option<AgentId> {
        self.roster.find(actor)
    }

    /// For the agent's methods that need to know where others are.
    pub fn agent_among_actors(&mut self, id: AgentId) -> Option<(&mut Agent, &mut ActorRegistry)> {
        Some((self.roster.agents.get_mut(id)?, &mut self.actors))
    }

    pub fn agents(&self) -> impl ExactSizeIterator<Item = (AgentId, &Agent)> {
        self.roster.agents.iter()
    }

    /// It takes the place of any other with its id.
    pub fn add_horde(&mut self, horde: Horde, map: MapId) {
        self.hordes.add(horde, map);
    }

    pub fn remove_horde(&mut self, id: HordeId) -> Option<Horde> {
        self.actors.remove_members(id);
        self.hordes.remove(id)
    }

    pub fn horde_mut(&mut self, id: HordeId) -> Option<&mut Horde> {
        self.hordes.find(id)
    }

    pub fn hordes(&self) -> &[Horde] {
        &self.hordes.all
    }

    /// The threads that it works on, for drawing its hordes.
    pub fn workers(&self) -> &Workers {
        &self.workers
    }

    /// Makes every enemy forget an actor whose body has started a new life.
    pub fn forget_actor(&mut self, actor: ActorId) {
        if self.actors.keep(actor) {
            self.roster.agents.values_mut().for_each(|agent| agent.brain_mut().forget(actor));
            self.hordes.all.iter_mut().for_each(|horde| horde.forget_actor(actor));
        }
    }

    pub fn actors(&self) -> &ActorRegistry {
        &self.actors
    }

    pub fn actors_mut(&mut self) -> &mut ActorRegistry {
        &mut self.actors
    }

    /// It is heard in the next tick. False if there are too many.
    pub fn make_sound(&mut self, sound: Sound) -> bool {
        self.sounds.make(sound)
    }

    /// Everyone gets out of it, and keeps out while it lasts.
    pub fn report_danger(&mut self, danger: Danger) {
        self.board.dangers.add(danger);
    }

    /// Places that are preferred as cover, where they hide a body.
    pub fn set_cover_markers(&mut self, markers: Vec<Vec3>) {
        self.board.markers = markers;
    }

    /// The places that a survey finds for an agent, the best first. Those that were no use come last, with a
    /// score of minus infinity.
    pub fn survey(&mut self, id: ActorId, survey: &Survey, rays: &mut dyn Rays) -> Vec<(Vec3, f32)> {
        let Some(agent) = self.roster.of_actor(id) else { return Vec::new() };
        let map = self.maps.get_mut(agent.map);
        let nav = if agent.config.motion.flies() { &mut map.open_air } else { &mut map.nav };
        surveying::run(survey, agent, &self.actors, nav, &self.board, rays)
    }

    /// Forgets all actors, and what the agents that have left did in their last tick. The maps stay.
    pub fn clear_traces(&mut self) {
        (self.actors, self.crowd, self.tokens, self.sounds, self.outcomes, self.board) = Default::default();
        (self.scenery.corpses, self.scenery.census) = Default::default();
    }
}
