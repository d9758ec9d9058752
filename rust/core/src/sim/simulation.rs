//! The owner of a world's agents, projectiles and maps, and its tick.

use super::agent::{Agent, AgentId, Control};
use super::controller::{Phase, WorldView};
use super::events::{Outcome, ProjectileId, SimEvent, Snapshot};
use super::hordes::{Hordes, Surroundings};
use super::map::{Map, MapId, MapTable, MapView};
use super::roster::Roster;
use super::surveying;
use super::tick::{Queue, Tick};
use crate::behavior::Event;
use crate::combat::{AttackTokens, Health, Hit, Impact, Projectile};
use crate::horde::{Horde, HordeEvent, HordeId};
use crate::ids::{ActorId, TargetGroupId};
use crate::math::{at_height, flat, forward_of, yaw_of};
use crate::nav::NavWorld;
use crate::nav::mesh::{GroundMotion, MeshEdit};
use crate::perception::{Actor, ActorRegistry, Rays, Sound, Sounds};
use crate::spatial::Crowd;
use crate::tactics::{Board, CROUCH_SHARE, Danger, Survey};
use crate::workers::Workers;
use glam::Vec3;
use slotmap::{DenseSlotMap, SecondaryMap, SlotMap};

/// Walkers take turns to look ahead for solids: about this many in a tick, and each after at least this many
/// ticks. In a horde, each looks less often and further.
const FEELERS_IN_A_TICK: usize = 24;
const LEAST_FEEL_TICKS: usize = 3;
/// A projectile goes with ground that moves this many metres in a tick, which only a shifted origin does.
const ORIGIN_SHIFT: f32 = 2.0;

/// The same seeds and the same inputs give the same results, on any number of threads.
#[derive(Default)]
pub struct Simulation {
    roster: Roster,
    hordes: Hordes,
    actors: ActorRegistry,
    projectiles: DenseSlotMap<ProjectileId, Projectile>,
    map_ids: SlotMap<MapId, ()>,
    maps: MapTable<Map>,
    map_views: MapTable<MapView>,
    crowd: Crowd,
    tokens: AttackTokens,
    sounds: Sounds,
    board: Board,
    ray_queue: Queue,
    search_queue: Queue,
    workers: Workers,
    outcomes: Vec<Outcome>,
    outcome_of: SecondaryMap<AgentId, u32>,
    events: Vec<SimEvent>,
}

impl Simulation {
    pub fn with_workers(workers: Workers) -> Self {
        Self { workers, ..Self::default() }
    }

    /// One tick. While the whole game is paused, do not call it.
    pub fn step(&mut self, snapshot: &Snapshot, rays: &mut dyn Rays) {
        self.take_in(snapshot);

        let (delta, count) = (snapshot.delta, self.outcomes.len());
        let world = WorldView {
            delta,
            feel_interval: (count / FEELERS_IN_A_TICK).max(LEAST_FEEL_TICKS) as f32 * delta,
            actors: &self.actors,
            crowd: &self.crowd,
            tokens: &self.tokens,
            sounds: &self.sounds,
            board: &self.board,
        };
        let agents = self.roster.agents.values_as_mut_slice();
        let mut tick = Tick { agents, outcomes: &mut self.outcomes, maps: &self.map_views, world };
        // Update. Most agents get through in the first pass; those who have to look wait for their rays.
        tick.update(Phase::Sensing, count, &self.workers);
        let have_looked = tick.cast_rays(&mut self.ray_queue, rays);
        tick.update(Phase::HasLooked, have_looked, &self.workers);

        // Resolve.
        tick.serve_requests(&mut self.search_queue, &mut self.maps, rays);
        self.collect_reports(delta, rays);
        if self.hordes.is_in_use() {
            self.step_hordes(delta, rays);
        }
        self.move_projectiles(delta, rays);
    }

    fn step_hordes(&mut self, delta: f32, rays: &mut dyn Rays) {
        self.hordes.all.iter_mut().for_each(|horde| horde.events_resolved = horde.events.len());
        let Self { actors, maps, sounds, workers, board, .. } = self;
        let agents = self.outcomes.iter().filter_map(|outcome| outcome.tick.member.as_ref());
        self.hordes.step(
            Surroundings { delta, actors, maps, sounds, workers, dangers: &board.dangers },
            agents,
            rays,
        );
        for horde in 0..self.hordes.all.len() {
            for index in self.hordes.all[horde].events_resolved..self.hordes.all[horde].events.len() {
                match self.hordes.all[horde].events[index].clone() {
                    HordeEvent::Hit(_, hit) => self.land(hit),
                    HordeEvent::Fired(enemy, mut shot, _) => {
                        self.hordes.invite(shot.target(), &mut self.actors);
                        let hits = shot.is_instant().then(|| self.shoot(&mut shot, rays).1);
                        for hit in hits.into_iter().flatten() {
                            self.hordes.all[horde].events.push(HordeEvent::Hit(enemy, hit));
                            self.land(hit);
                        }
                    }
                    _ => {}
                }
            }
        }
        self.hordes.introduce(self.roster.agents.values_as_slice(), &mut self.actors);
    }

    fn take_in(&mut self, snapshot: &Snapshot) {
        self.crowd.rebuild(self.outcomes.iter().filter_map(|outcome| outcome.tick.member.as_ref()));
        self.events.clear();
        self.outcomes.clear();
        self.outcomes.extend(self.roster.agents.keys().map(Outcome::new));
        self.outcome_of.extend(self.roster.agents.keys().zip(0..));
        self.roster.update_actors(snapshot, &mut self.actors);
        for (id, map) in self.maps.iter_mut() {
            map.begin_tick();
            map.sky.begin_tick(snapshot.delta);
            map.describe(self.map_views.get_mut(id));
        }

        self.tokens.assign_places(snapshot.delta, |actor| self.roster.is_paused(actor));
        snapshot.noises.iter().for_each(|noise| _ = self.sounds.make(*noise));
        self.sounds.begin_tick();
        // The host measures its actors only now and then.
        for agent in self
            .board
            .reports
            .iter()
            .filter_map(|report| self.roster.agents.get(self.roster.find(report.id)?))
        {
            if let Some(actor) =
                self.actors.get_mut(agent.body.id).filter(|_| agent.config.tactics.uses_cover)
            {
                actor.shape.height =
                    agent.body.shape.height * if agent.brain().is_crouching() { CROUCH_SHARE } else { 1.0 };
            }
        }
        self.board.begin_tick(snapshot.delta);
    }

    fn collect_reports(&mut self, delta: f32, rays: &mut dyn Rays) {
        for index in 0..self.outcomes.len() {
            let Outcome { agent: id, needs_resolving, .. } = self.outcomes[index];
            if !needs_resolving {
                continue;
            }
            let agent = &mut self.roster.agents[id];
            if agent.has_failed {
                self.events.push(SimEvent::Failed(id));
                continue;
            }
            agent.controller.brain.report(agent.body.id, delta, &mut self.tokens, &mut self.sounds);
            agent.controller.brain.report_to(agent.body.id, &mut self.board);
            let (walker, nav) = (&mut agent.controller.walker, &self.map_views.get(agent.map).nav);
            if walker.needs_rays() {
                let (pace, mask) = (agent.controller.brain.intent.speed, agent.navigation.collision_mask);
                let ray = walker.use_rays(&agent.body, pace, mask, nav, rays);
                self.events.extend(ray.map(|ray| SimEvent::MetSolid(id, ray)));
            }
            let door = walker.door().filter(|(_, door)| agent.config.motion.opens_doors && !door.is_locked);
            self.events.extend(door.map(|(door, _)| SimEvent::DoorRequested(id, door)));
            if agent.control == Control::Simulation {
                self.carry_out_events(id, rays);
            }
        }
    }

    /// Only for agents under [`Control::Simulation`]. A host does the same for its own, such as nodes.
    fn carry_out_events(&mut self, id: AgentId, rays: &mut dyn Rays) {
        while let Some(event) = self.roster.agents[id].brain_mut().next_event() {
            self.events.push(SimEvent::Agent(id, event.clone()));
            let agent = &mut self.roster.agents[id];
            match event {
                Event::Struck(victim, attack) => {
                    let hit = self
                        .actors
                        .living(victim)
                        .and_then(|actor| agent.melee_hit(attack, victim, actor.origin));
                    hit.into_iter().for_each(|hit| self.land(hit));
                }
                Event::Fired(target, attack) => match agent.aim(attack, target, None, &self.actors, rays) {
                    Some(mut shot) if shot.is_instant() => {
                        self.shoot(&mut shot, rays).1.into_iter().for_each(|hit| self.land(hit));
                    }
                    Some(shot) => {
                        self.warn_of(&shot, rays);
                        let launched = self.launch(shot);
                        self.events.push(SimEvent::Launched(launched));
                    }
                    None => {}
                },
                Event::Supported(friend, attack) => {
                    let amount = agent.config.combat.attack(attack).heal_amount;
                    if let Some(friend) =
                        self.roster.find(friend).map(|friend| &mut self.roster.agents[friend])
                    {
                        friend.set_health(friend.health().changed_by(amount));
                    }
                }
                Event::CaughtUp(feet) => agent.body.origin = feet + Vec3::Y * agent.body.shape.origin_height,
                Event::Recovered if !agent.is_dead() => agent.set_health(Health::full(agent.health().max())),
                Event::Died => agent.set_health(agent.health().with_current(0.0)),
                _ => {}
            }
        }
    }

    fn move_projectiles(&mut self, delta: f32, rays: &mut dyn Rays) {
        let first = self.events.len();
        self.projectiles.retain(|id, projectile| {
            self.actors.keep(projectile.target());
            let impact = (!projectile.is_paused)
                .then(|| projectile.advance(delta, &self.actors, &self.crowd, rays))
                .flatten();
            if let Some(Impact::Blast(_)) = impact {
                let hits = self.hordes.blast(projectile, &self.actors, rays);
                self.events.extend(hits.into_iter().map(|hit| SimEvent::BlastHit(id, hit)));
            }
            self.events.extend(impact.map(|impact| SimEvent::ProjectileEnded(id, projectile.at, impact)));
            impact.is_none()
        });
        for index in first..self.events.len() {
            if let SimEvent::ProjectileEnded(.., Impact::Hit(hit)) | SimEvent::BlastHit(_, hit) =
                self.events[index]
            {
                self.land(hit);
            }
        }
    }

    fn land(&mut self, hit: Hit) {
        self.events.push(SimEvent::Hit(hit));
        let simulated = |actor| {
            self.roster.find(actor).filter(|id| self.roster.agents[*id].control == Control::Simulation)
        };
        if HordeId::of(hit.attacker).is_some() || simulated(hit.attacker).is_some() {
            self.hordes.land(&hit, &self.actors);
        }
        self.actors.note_hit(hit.victim, hit.attacker);
        if self.roster.find(hit.victim).is_some() || self.board.is_leader(hit.victim) {
            self.hordes.invite(hit.attacker, &mut self.actors);
        }
        if let Some(victim) = simulated(hit.victim) {
            self.damage(victim, hit.damage, Some(hit.attacker));
            if hit.push != Vec3::ZERO {
                self.roster.agents[victim].knock_back(hit.push);
            }
        }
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

    /// One that the simulation controls also becomes an actor, in the group of its faction.
    pub fn add_agent(&mut self, agent: Agent) -> AgentId {
        self.roster.add(agent, &mut self.actors)
    }

    pub fn remove_agent(&mut self, id: AgentId) -> Option<Agent> {
        self.roster.remove(id, &mut self.actors)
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
        self.hordes.remove(id)
    }

    pub fn horde_mut(&mut self, id: HordeId) -> Option<&mut Horde> {
        self.hordes.find(id)
    }

    pub fn hordes(&self) -> &[Horde] {
        &self.hordes.all
    }

    /// For a hit by one of the host's own agents on an enemy of a horde.
    pub fn land_on_horde(&mut self, hit: &Hit) {
        self.hordes.land(hit, &self.actors);
    }

    /// Lets agents hunt this enemy of a horde, though none has seen it yet.
    pub fn introduce(&mut self, enemy: ActorId) {
        self.hordes.invite(enemy, &mut self.actors);
    }

    /// The threads that it works on, for drawing its hordes.
    pub fn workers(&self) -> &Workers {
        &self.workers
    }

    /// Lowers an agent's health, and lets it react.
    pub fn damage(&mut self, id: AgentId, amount: f32, attacker: Option<ActorId>) {
        if let Some(agent) = self.roster.agents.get_mut(id) {
            let from = attacker.and_then(|attacker| self.actors.living(attacker)).map(|actor| actor.origin);
            let amount = amount * from.map_or(1.0, |from| agent.defend(from));
            agent.set_health(agent.health().changed_by(-amount));
            agent.react_to_damage(amount, attacker, from);
        }
    }

    /// Makes every agent forget an actor whose body has started a new life.
    pub fn forget_actor(&mut self, actor: ActorId) {
        if self.actors.keep(actor) {
            self.roster.agents.values_mut().for_each(|agent| agent.brain_mut().forget(actor));
        }
    }

    /// Someone whom the host moves, such as a player. [`Snapshot::positions`] keeps it up to date.
    pub fn add_actor(&mut self, id: ActorId, actor: Actor, groups: &[TargetGroupId]) {
        self.actors.insert(id, actor);
        groups.iter().for_each(|group| self.roster.join_group(*group, id));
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

    /// Takes an instant shot to its end. The host lands the hit.
    pub fn trace(&self, shot: &mut Projectile, rays: &mut dyn Rays) -> Impact {
        shot.advance(0.0, &self.actors, &self.crowd, rays).unwrap_or(Impact::OutOfRange)
    }

    /// As [`Self::trace`], with all of its hits, which for a blast may be many.
    pub fn shoot(&mut self, shot: &mut Projectile, rays: &mut dyn Rays) -> (Impact, Vec<Hit>) {
        let impact = self.trace(shot, rays);
        match impact {
            Impact::Hit(hit) => (impact, vec![hit]),
            Impact::Blast(_) => (impact, self.hordes.blast(shot, &self.actors, rays)),
            _ => (impact, Vec::new()),
        }
    }

    /// Everyone gets out of it, and keeps out while it lasts.
    pub fn report_danger(&mut self, danger: Danger) {
        self.board.dangers.add(danger);
    }

    /// Reports where a grenade will land. Any other projectile is no danger.
    pub fn warn_of(&mut self, shot: &Projectile, rays: &mut dyn Rays) {
        if let Some((at, radius, time_left)) = shot.landing(rays) {
            self.report_danger(Danger { at, radius, time_left });
        }
    }

    /// Places that are preferred as cover, where they hide a body.
    pub fn set_cover_markers(&mut self, markers: Vec<Vec3>) {
        self.board.markers = markers;
    }

    /// The places that a survey finds for an agent, the best first. Those that were no use come last, with a
    /// score of minus infinity.
    pub fn survey(&mut self, id: ActorId, survey: &Survey, rays: &mut dyn Rays) -> Vec<(Vec3, f32)> {
        let Some(agent) = self.roster.find(id).map(|id| &self.roster.agents[id]) else { return Vec::new() };
        let map = self.maps.get_mut(agent.map);
        let nav = if agent.config.motion.flies() { &mut map.open_air } else { &mut map.nav };
        surveying::run(survey, agent, &self.actors, nav, &self.board, rays)
    }

    pub fn launch(&mut self, projectile: Projectile) -> ProjectileId {
        self.projectiles.insert(projectile)
    }

    pub fn projectile_mut(&mut self, id: ProjectileId) -> Option<&mut Projectile> {
        self.projectiles.get_mut(id)
    }

    pub fn remove_projectile(&mut self, id: ProjectileId) -> Option<Projectile> {
        self.projectiles.remove(id)
    }

    /// For agents that do not walk on the first map.
    pub fn add_map(&mut self) -> MapId {
        let id = self.map_ids.insert(());
        self.maps.added.insert(id, Map::default());
        self.map_views.added.insert(id, MapView::default());
        id
    }

    /// Its agents go to the first map.
    pub fn remove_map(&mut self, id: MapId) {
        self.map_ids.remove(id);
        self.maps.added.remove(id);
        self.map_views.added.remove(id);
    }

    /// Changes a map whose floor is a mesh. What agents remember goes with any ground that moves, and so do the
    /// bodies that the simulation controls.
    pub fn edit_map(&mut self, map: MapId, edit: MeshEdit) -> GroundMotion {
        // The mesh is edited in place only if nobody else holds it.
        self.map_views.get_mut(map).nav.mesh = None;
        let nav = &mut self.maps.get_mut(map).nav;
        let ground = nav.edit(edit);
        let Some(mesh) = nav.mesh().filter(|_| !ground.is_still()) else { return ground };
        for (id, agent) in self.roster.agents.iter_mut().filter(|(_, agent)| agent.map == map) {
            if let Some(carried) = ground.carry_on(mesh, agent.controller.walker.triangle()) {
                let (origin, ahead) =
                    (carried(agent.body.origin), at_height(forward_of(agent.body.yaw), 0.0));
                let outcome =
                    self.outcome_of.get(id).and_then(|index| self.outcomes.get_mut(*index as usize));
                if let Some(member) = outcome.and_then(|outcome| outcome.tick.member.as_mut()) {
                    let feet = carried(at_height(member.at, member.feet_height));
                    (member.at, member.feet_height) = (flat(feet), feet.y);
                }
                if agent.control == Control::Simulation {
                    agent.body.yaw = yaw_of(flat(carried(agent.body.origin + ahead) - origin));
                    agent.body.origin = origin;
                }
            }
            agent.controller.carry(mesh, &ground);
        }
        self.hordes.on_map(map).for_each(|horde| horde.carry(mesh, &ground));
        self.actors.carry(&|point| ground.carry(mesh, point));
        self.board.dangers.0.iter_mut().for_each(|danger| danger.at = ground.carry(mesh, danger.at));
        for projectile in self.projectiles.values_mut() {
            let carried = ground.carry(mesh, projectile.at);
            projectile.at =
                if carried.distance(projectile.at) > ORIGIN_SHIFT { carried } else { projectile.at };
        }
        ground
    }

    pub fn nav(&self, map: MapId) -> &NavWorld {
        &self.maps.get(map).nav
    }

    pub fn nav_mut(&mut self, map: MapId) -> &mut NavWorld {
        &mut self.maps.get_mut(map).nav
    }

    /// What it takes to find a free place on a map.
    pub fn nav_and_crowd(&mut self, map: MapId) -> (&mut NavWorld, &Crowd) {
        (&mut self.maps.get_mut(map).nav, &self.crowd)
    }

    /// Forgets all actors, and what the agents that have left did in their last tick. The maps stay.
    pub fn clear_traces(&mut self) {
        (self.actors, self.crowd, self.tokens, self.sounds, self.outcomes, self.board) = Default::default();
    }
}
