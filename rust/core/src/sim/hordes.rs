//! The hordes of a simulation, and how they and its agents become known to each other.

use super::agent::Agent;
use super::map::{Map, MapId, MapTable};
use crate::combat::Hit;
use crate::combat::Projectile;
use crate::horde::{self, Grid, Horde, HordeEvent, HordeId, HordeWorld, Neighbour, Shared};
use crate::ids::{ActorId, TargetGroupId};
use crate::nav::path::Path;
use crate::perception::{ActorRegistry, Rays, Sounds, in_cone};
use crate::spatial::Member;
use crate::tactics::Dangers;
use crate::workers::Workers;
use glam::Vec3;
use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The grid is built in one of so many ticks, and each agent looks for a horde's enemies in one of so many.
const GRID_TICKS: u32 = 2;
const GUEST_TICKS: u32 = 8;
/// An enemy that no agent has looked up for this many ticks stops being an actor.
const GUEST_REVIEW_TICKS: u32 = 30;
/// A wider agent counts as this wide to a horde, in metres.
const WIDEST_AGENT: f32 = 1.0;

#[derive(Default)]
pub(super) struct Hordes {
    pub all: Vec<Horde>,
    /// One for each horde.
    maps: Vec<MapId>,
    grid: Grid,
    agents: Vec<Neighbour>,
    /// The enemies that are actors too, since an agent may hunt them or a shot is after them.
    guests: Vec<ActorId>,
    path: Path,
    tick: u32,
}

pub(super) struct Surroundings<'a> {
    pub delta: f32,
    pub actors: &'a ActorRegistry,
    pub maps: &'a mut MapTable<Map>,
    pub sounds: &'a mut Sounds,
    pub workers: &'a Workers,
    pub dangers: &'a Dangers,
}

impl Hordes {
    pub fn find(&mut self, id: HordeId) -> Option<&mut Horde> {
        self.all.iter_mut().find(|horde| horde.id == id)
    }

    pub fn add(&mut self, horde: Horde, map: MapId) {
        self.remove(horde.id);
        self.all.push(horde);
        self.maps.push(map);
    }

    pub fn remove(&mut self, id: HordeId) -> Option<Horde> {
        let index = self.all.iter().position(|horde| horde.id == id)?;
        self.maps.remove(index);
        Some(self.all.remove(index))
    }

    pub fn on_map(&mut self, map: MapId) -> impl Iterator<Item = &mut Horde> {
        self.all.iter_mut().zip(&self.maps).filter(move |pair| *pair.1 == map).map(|pair| pair.0)
    }

    /// Does nothing unless the victim is an enemy of a horde.
    pub fn land(&mut self, hit: &Hit, actors: &ActorRegistry) -> Option<()> {
        let (horde, enemy) = HordeId::of(hit.victim)?;
        let attacker = HordeWorld { actors, others: &self.all }.foe(hit.attacker).map(Cow::into_owned);
        let horde = self.find(horde)?;
        let foe = attacker.filter(|attacker| !attacker.sides_with(horde.config.senses.faction));
        horde.damage(enemy, hit.damage, foe.map(|foe| (hit.attacker, foe.feet())));
        (hit.push != Vec3::ZERO).then(|| _ = horde.knock_back(enemy, hit.push))
    }

    /// The hits of a blast, on actors and on the enemies of hordes.
    pub fn blast(&mut self, shot: &Projectile, actors: &ActorRegistry, rays: &mut dyn Rays) -> Vec<Hit> {
        let mut caught = shot.caught(actors);
        for horde in self.all.iter_mut().filter(|horde| shot.hurts_side(horde.config.senses.faction)) {
            let touched = horde.within_sphere(shot.blast_centre(), shot.blast_radius());
            caught.extend(touched.into_iter().map(|enemy| horde.id.actor(enemy)));
        }
        caught.sort_unstable();
        caught.dedup();
        let world = HordeWorld { actors, others: &self.all };
        caught.into_iter().filter_map(|id| shot.blast_hit(id, &*world.foe(id)?, rays)).collect()
    }

    pub fn is_in_use(&self) -> bool {
        !self.all.is_empty() || !self.guests.is_empty()
    }

    pub fn step<'a>(
        &mut self,
        around: Surroundings,
        agents: impl Iterator<Item = &'a Member>,
        rays: &mut dyn Rays,
    ) {
        let Surroundings { delta, actors, maps, sounds, workers, dangers } = around;
        self.tick = self.tick.wrapping_add(1);
        self.grid.age += delta;
        if self.tick.is_multiple_of(GRID_TICKS) {
            self.rebuild_grid(agents);
        }
        // Each is taken from the front and put at the back, so that the rest can be read meanwhile.
        for index in 0..self.all.len() {
            let (mut horde, map) = (self.all.remove(0), self.maps[index]);
            if !horde.is_paused && !horde.has_failed {
                let is_hunted = |other: &&mut Horde| hunts(&horde.config.senses.pools, other);
                self.all.iter_mut().filter(is_hunted).for_each(Horde::refit);
                let (world, Map { nav, sky, .. }) =
                    (HordeWorld { actors, others: &self.all }, maps.get_mut(map));
                nav.follow_targets(|target| Some(world.foe(target)?.feet()));
                let shared = Shared {
                    delta,
                    world,
                    grid: &self.grid,
                    nav,
                    sky,
                    sounds,
                    path: &mut self.path,
                    rays,
                    workers,
                    dangers,
                };
                horde.has_failed =
                    catch_unwind(AssertUnwindSafe(|| horde::step(&mut horde, shared))).is_err();
                horde.events.extend(horde.has_failed.then_some(HordeEvent::Failed));
            }
            self.all.push(horde);
        }
    }

    fn rebuild_grid<'a>(&mut self, agents: impl Iterator<Item = &'a Member>) {
        self.agents.clear();
        self.agents.extend(agents.map(|member| Neighbour {
            at: member.at,
            velocity: member.velocity,
            feet_height: member.feet_height,
            radius: member.radius.min(WIDEST_AGENT),
            // An agent does not see a horde, so the horde has to give way.
            remaining: f32::MIN,
            key: 0,
        }));
        let radii = self
            .agents
            .iter()
            .map(|agent| agent.radius)
            .chain(self.all.iter().map(|horde| horde.shape.radius));
        let widest = radii.fold(0.0, f32::max);
        let reach = self.all.iter().map(|horde| horde.reach(widest)).fold(0.1, f32::max);
        self.grid.rebuild(self.all.iter().map(Horde::neighbours).chain([self.agents.as_slice()]), reach);
    }

    /// Makes an enemy an actor for a while.
    pub fn invite(&mut self, guest: ActorId, actors: &mut ActorRegistry) -> Option<()> {
        let (horde, enemy) = HordeId::of(guest).filter(|_| !actors.keep(guest))?;
        actors.insert(guest, self.find(horde)?.actor(enemy)?);
        self.guests.push(guest);
        Some(())
    }

    /// Each agent gets to know the nearest enemy of each horde that it hunts, and the nearest in its cone.
    pub fn introduce(&mut self, agents: &[Agent], actors: &mut ActorRegistry) {
        for agent in agents.iter().skip((self.tick % GUEST_TICKS) as usize).step_by(GUEST_TICKS as usize) {
            let (body, senses) = (&agent.body, &agent.config.senses);
            for index in 0..self.all.len() {
                let horde = &mut self.all[index];
                if agent.is_paused || agent.is_dead() || !hunts(&senses.pools, horde) {
                    continue;
                }
                horde.refit();
                let nearest = |cone: f32| {
                    horde.nearest(body.feet(), senses.sight_range, |feet| in_cone(body, feet, cone))
                };
                for (guest, _) in [nearest(360.0), nearest(senses.field_of_view)].into_iter().flatten() {
                    self.invite(guest, actors);
                }
            }
        }
        self.update_guests(actors);
    }

    fn update_guests(&mut self, actors: &mut ActorRegistry) {
        let (hordes, is_review) = (&self.all, self.tick.is_multiple_of(GUEST_REVIEW_TICKS));
        self.guests.retain(|guest| {
            let now = HordeId::of(*guest)
                .and_then(|(horde, enemy)| hordes.iter().find(|it| it.id == horde)?.actor(enemy));
            let known = actors.get_mut(*guest).filter(|known| !is_review || known.take_used());
            let Some((known, now)) = known.zip(now) else {
                actors.remove(*guest);
                return false;
            };
            (known.origin, known.velocity, known.faction) = (now.origin, now.velocity, now.faction);
            true
        });
        actors.index_guests(&self.guests);
    }
}

fn hunts(pools: &[(TargetGroupId, u16)], horde: &Horde) -> bool {
    pools.iter().any(|pool| Some(pool.0) == horde.config.senses.faction)
}
