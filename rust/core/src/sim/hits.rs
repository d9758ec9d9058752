//! Shots and hits, which a host carries out between two ticks.

use super::events::ProjectileId;
use super::simulation::Simulation;
use crate::base::ids::{ActorId, HordeId};
use crate::rules::attack::{Impact, Projectile, Telegraph};
use crate::rules::damage::{Attacker, Hit};
use crate::tactics::Danger;
use crate::world::rays::Rays;
use glam::Vec3;

impl Simulation {
    /// Takes an instant shot to its end. The host lands its hits, which for a blast may be many.
    pub fn shoot(&mut self, shot: &mut Projectile, rays: &mut dyn Rays) -> (Impact, Vec<Hit>) {
        self.hordes.list_members_now(&mut self.actors, |horde| horde.is_exposed_to(shot));
        let impact =
            shot.advance((0.0, 1.0), (&self.actors, &self.crowd), rays).unwrap_or(Impact::OutOfRange);
        let hits = match &impact {
            Impact::Hit(hit) => vec![hit.clone()],
            Impact::Blast(_) => shot.blast_hits(&self.actors, rays),
            _ => Vec::new(),
        };
        (impact, hits)
    }

    /// Everyone gets away from where a grenade will land.
    pub fn launch(&mut self, projectile: Projectile, rays: &mut dyn Rays) -> ProjectileId {
        if let Some((at, radius, time_left)) = projectile.landing(rays) {
            self.report_danger(Danger { at, radius, time_left });
        }
        self.projectiles.insert(projectile)
    }

    /// All that should be drawn now.
    pub fn telegraphs(&self) -> impl Iterator<Item = Telegraph> {
        let agents = self.outcomes.iter().filter(|it| it.may_telegraph).filter_map(|it| self.agent(it.agent));
        let of_agents =
            agents.filter_map(|agent| agent.brain().telegraph(agent.body.id, &agent.config.combat));
        let of_members = self.hordes.all.iter().flat_map(|horde| horde.telegraphs());
        of_agents.chain(of_members).chain(self.projectiles.values().filter_map(Projectile::telegraph))
    }

    #[inline]
    pub fn projectile_mut(&mut self, id: ProjectileId) -> Option<&mut Projectile> {
        self.projectiles.get_mut(id)
    }

    pub fn remove_projectile(&mut self, id: ProjectileId) -> Option<Projectile> {
        self.projectiles.remove(id)
    }

    /// Lets others go after this member of a horde, though none has looked for it.
    pub fn introduce(&mut self, member: ActorId) {
        self.hordes.list_members_now(&mut self.actors, |horde| {
            HordeId::of(member).is_some_and(|(id, _)| id == horde.id)
        });
    }

    /// Call it before a hit is landed, so that the victim and its companions can turn on the attacker.
    pub fn note_hit(&mut self, hit: &Hit) -> Attacker {
        let minds = |victim| HordeId::of(victim).is_some() || self.roster.find(victim).is_some();
        if minds(hit.victim) || self.board.is_leader(hit.victim) {
            self.introduce(hit.attacker);
        }
        self.actors.note_hit(hit.victim, hit.attacker);
        Attacker { id: hit.attacker, at: self.place_of(hit.attacker) }
    }

    fn place_of(&self, actor: ActorId) -> Option<Vec3> {
        match HordeId::of(actor) {
            Some((_, enemy)) => self.hordes.of_actor(actor)?.feet_of(enemy),
            None => Some(self.roster.of_actor(actor)?.body.origin),
        }
    }

    /// Hurts and pushes a victim who is a member of a horde. The host does that to anyone else.
    pub fn land_on_member(&mut self, hit: &Hit, attacker: Attacker) -> Option<()> {
        let (horde, enemy) = HordeId::of(hit.victim)?;
        let horde = self.hordes.find(horde)?;
        horde.hit(enemy, hit.damage, hit.payload.as_deref(), Some(attacker)).then_some(())?;
        if hit.push != Vec3::ZERO {
            horde.knock_back(enemy, hit.push);
        }
        Some(())
    }

    /// `None` unless it is a living member of a horde.
    pub fn heal_member(&mut self, member: ActorId, amount: f32) -> Option<()> {
        let (horde, enemy) = HordeId::of(member)?;
        self.hordes.find(horde)?.heal(enemy, amount).then_some(())
    }
}
