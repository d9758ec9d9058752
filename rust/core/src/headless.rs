//! A small host with no engine, for tests and as an example. It does what a game's host does, in the same order:
//! it tells the simulation where the bodies are, steps it, moves them, and lands the hits. It keeps no
//! effects for its agents.

use crate::agent::{Agent, AgentId};
use crate::base::body::{Body, Shape};
use crate::base::ids::{ActorId, HordeId, TargetGroupId};
use crate::base::math::{at_height, flat, forward_of, yaw_of};
use crate::brain::{Event, MapId};
use crate::config::Config;
use crate::horde::HordeEvent;
use crate::rules::attack::{Impact, Volley};
use crate::rules::damage::{Attacker, Health, Hit, Victim, apply_damage};
use crate::sim::{SimEvent, Simulation};
use crate::world::actors::Actor;
use crate::world::nav::mesh::MeshEdit;
use crate::world::rays::Rays;
use glam::Vec3;
use std::sync::Arc;

/// What a tick has brought.
#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    Brain(AgentId, Event),
    /// It has been landed.
    Hit(Hit),
    Sim(SimEvent),
}

/// A player, or the body of an agent.
struct Character {
    /// An agent keeps its own.
    origin: Vec3,
    groups: Vec<TargetGroupId>,
    /// A player has none.
    agent: Option<(AgentId, Health)>,
}

#[derive(Default)]
pub struct Game {
    pub sim: Simulation,
    /// The host's user takes these.
    pub happenings: Vec<Happening>,
    /// The first has the id 1.
    characters: Vec<Character>,
    groups: Vec<TargetGroupId>,
}

/// With the type of the damage.
struct Struck<'a>(&'a mut Agent, &'a mut Health, Option<Attacker>, &'a str);

impl Victim for Struck<'_> {
    fn health(&self) -> Option<Health> {
        Some(*self.1)
    }

    fn defend(&mut self) -> f32 {
        self.0.defend(self.2)
    }

    fn resistance(&self) -> f32 {
        self.0.config.reaction.resistances.against(self.3)
    }

    fn suffer(&mut self, health: Health, amount: f64) {
        *self.1 = health;
        self.0.suffer(health, amount as f32, self.2);
    }
}

impl Game {
    pub fn new(sim: Simulation) -> Self {
        Self { sim, ..Self::default() }
    }

    /// Someone with no brain, who cannot be hurt.
    pub fn add_player(&mut self, origin: Vec3, groups: &[TargetGroupId]) -> ActorId {
        self.characters.push(Character { origin, groups: groups.to_vec(), agent: None });
        let id = ActorId(self.characters.len() as u64);
        self.sim.actors_mut().insert(id, Actor::new(origin, Shape::default()));
        self.groups.extend(groups.iter().filter(|group| !self.groups.contains(group)).collect::<Vec<_>>());
        id
    }

    pub fn move_player(&mut self, id: ActorId, to: Vec3) {
        self.characters[id.0 as usize - 1].origin = to;
    }

    /// It is in the group of its faction.
    pub fn add_agent(&mut self, origin: Vec3, config: Arc<Config>, seed: u64) -> AgentId {
        let (id, health) =
            (self.add_player(origin, config.senses.faction.as_slice()), Health::full(config.life.max_health));
        let agent = self.sim.add_agent(Agent::new(Body::gliding(id, origin), config, seed));
        self.characters[id.0 as usize - 1].agent = Some((agent, health));
        agent
    }

    fn body_of(&mut self, actor: ActorId) -> Option<(&mut Agent, &mut Health)> {
        let (agent, health) =
            self.characters.get_mut(usize::try_from(actor.0).ok()?.checked_sub(1)?)?.agent.as_mut()?;
        Some((self.sim.agent_mut(*agent)?, health))
    }

    pub fn health(&mut self, actor: ActorId) -> Option<Health> {
        self.body_of(actor).map(|(_, health)| *health)
    }

    /// For an agent or a member of a horde.
    pub fn damage(&mut self, victim: ActorId, amount: f32, attacker: Option<Attacker>) {
        if let Some((horde, enemy)) = HordeId::of(victim) {
            self.sim.horde_mut(horde).map(|horde| horde.damage(enemy, amount, attacker));
        } else if let Some((agent, health)) = self.body_of(victim) {
            apply_damage(&mut Struck(agent, health, attacker, ""), amount.into());
        }
    }

    /// The bodies go with any ground that moves.
    pub fn edit_map(&mut self, edit: MeshEdit) {
        let ground = self.sim.edit_map(MapId::default(), edit);
        let Some(mesh) = self.sim.nav(MapId::default()).mesh().cloned() else { return };
        for (agent, _) in self.characters.iter().filter_map(|character| character.agent) {
            if let Some(agent) = self.sim.agent_mut(agent)
                && let Some(carried) = ground.carry_on(&mesh, agent.triangle())
            {
                let Body { origin, yaw, .. } = &mut agent.body;
                *yaw = yaw_of(flat(carried(*origin + at_height(forward_of(*yaw), 0.0)) - carried(*origin)));
                *origin = carried(*origin);
            }
        }
    }

    pub fn tick(&mut self, delta: f32, rays: &mut dyn Rays) {
        self.snapshot(delta);
        self.sim.step(delta, rays);
        let agents: Vec<_> = self.sim.agents().map(|(id, _)| id).collect();
        for &id in &agents {
            let step = self.sim.outcome(id).and_then(|outcome| outcome.step().copied());
            if let Some((step, Agent { body, .. })) = step.zip(self.sim.agent_mut(id)) {
                (body.origin, body.yaw) = (step.feet + Vec3::Y * body.shape.origin_height, step.yaw);
            }
        }
        for id in agents {
            while let Some(event) = self.sim.agent_mut(id).and_then(|agent| agent.brain_mut().next_event()) {
                self.happenings.push(Happening::Brain(id, event.clone()));
                self.carry_out(id, event, rays);
            }
        }
        for event in self.sim.events().to_vec() {
            self.happenings.push(Happening::Sim(event.clone()));
            if let SimEvent::ProjectileEnded(.., Impact::Hit(hit)) | SimEvent::BlastHit(_, hit) = event {
                self.land(hit);
            }
        }
        for id in self.sim.hordes().iter().map(|horde| horde.id).collect::<Vec<_>>() {
            self.carry_out_for_horde(id, rays);
        }
    }

    fn snapshot(&mut self, delta: f32) {
        for (character, id) in self.characters.iter().zip((1..).map(ActorId)) {
            let agent = character.agent.map(|(agent, health)| {
                self.sim.agent_mut(agent).map(|agent| {
                    agent.body.health = health.share();
                    (agent.body, agent.is_dead(), agent.config.clone())
                })
            });
            let Some(actor) = self.sim.actors_mut().get_mut(id) else { continue };
            match agent {
                None => actor.observe(character.origin, delta),
                Some(None) => actor.alive = false,
                Some(Some((body, is_dead, config))) => {
                    actor.observe(body.origin, delta);
                    (actor.alive, actor.health) = (!is_dead, body.health);
                    (actor.faction, actor.flies) = (config.senses.faction, config.motion.flies());
                }
            }
        }
        for group in &self.groups {
            let characters = self.characters.iter().zip((1..).map(ActorId));
            let members = characters.filter(|(character, _)| character.groups.contains(group));
            self.sim.actors_mut().index_group(*group, members.map(|member| member.1));
        }
    }

    fn carry_out(&mut self, id: AgentId, event: Event, rays: &mut dyn Rays) -> Option<()> {
        let (agent, actors) = self.sim.agent_among_actors(id)?;
        let own = agent.body.id;
        match event {
            Event::Struck(target, attack) => {
                let hit = agent.melee_hit(attack, target, actors.living(target)?.origin)?;
                self.land(hit);
            }
            Event::Fired(target, attack, shots) => {
                let volley = agent.aim(attack, target, (shots, None), actors, rays)?;
                self.fire(volley, rays);
            }
            Event::Supported(friend, attack) => {
                let amount = agent.config.combat.attack(attack).heal_amount;
                self.heal(friend, amount);
            }
            Event::Stomped(id) => {
                let damage = agent.config.combat.stomp_damage;
                self.damage(own, damage, Some(Attacker { id, at: None }));
            }
            Event::CaughtUp(feet) => agent.body.origin = feet + Vec3::Y * agent.body.shape.origin_height,
            Event::Recovered => self.heal(own, f32::INFINITY),
            Event::Died => self.heal(own, f32::NEG_INFINITY),
            _ => {}
        }
        Some(())
    }

    fn carry_out_for_horde(&mut self, id: HordeId, rays: &mut dyn Rays) -> Option<()> {
        for event in std::mem::take(&mut self.sim.horde_mut(id)?.events) {
            match event {
                HordeEvent::Hit(_, hit) => self.land(hit),
                HordeEvent::Fired(_, volley) => self.fire(volley, rays),
                HordeEvent::Supported(_, friend, attack) => {
                    let amount = self.sim.horde_mut(id)?.config().combat.attack(attack).heal_amount;
                    self.heal(friend, amount);
                }
                HordeEvent::Stomped(enemy, stomper) => {
                    let damage = self.sim.horde_mut(id)?.config().combat.stomp_damage;
                    self.damage(id.actor(enemy), damage, Some(Attacker { id: stomper, at: None }));
                }
                HordeEvent::Failed => panic!("a horde has failed"),
                _ => {}
            }
        }
        Some(())
    }

    fn fire(&mut self, volley: Volley, rays: &mut dyn Rays) {
        for mut shot in volley.into_shots() {
            if shot.is_instant() {
                self.sim.shoot(&mut shot, rays).1.into_iter().for_each(|hit| self.land(hit));
            } else {
                self.sim.launch(shot, rays);
            }
        }
    }

    fn land(&mut self, hit: Hit) {
        self.happenings.push(Happening::Hit(hit.clone()));
        let attacker = self.sim.note_hit(&hit);
        self.sim.land_on_member(&hit, attacker);
        if let Some((agent, health)) = self.body_of(hit.victim) {
            let damage_type = hit.payload.as_ref().map_or("", |payload| &payload.damage_type);
            apply_damage(&mut Struck(agent, health, Some(attacker), damage_type), hit.damage.into());
            if hit.push != Vec3::ZERO {
                agent.knock_back(hit.push);
            }
        }
    }

    fn heal(&mut self, friend: ActorId, amount: f32) {
        self.sim.heal_member(friend, amount);
        if let Some((_, health)) = self.body_of(friend) {
            *health = health.changed_by(amount);
        }
    }
}
