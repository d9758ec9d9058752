//! Finds enemies for a game's weapons, among the agents and the members of all hordes.

use super::simulation::Simulation;
use crate::agent::{Agent, AgentId};
use crate::base::body::Shape;
use crate::base::ids::{ActorId, HordeId, TargetGroupId};
use crate::base::math::{Bounds, flat_distance};
use crate::base::ranking::Ranking;
use crate::horde::Horde;
use crate::rules::damage::{HitLog, Sweep, is_exposed};
use crate::world::actors::Actor;
use crate::world::rays::Rays;
use glam::Vec3;
use slotmap::{Key, KeyData};

/// One whom a wall has sheltered is looked at again after this many seconds.
const SHELTER_TIME: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rank {
    Nearest,
    /// The shortest way to its goal or, without one, to its target.
    First,
    Last,
    Strongest,
    Weakest,
}

/// Whom a weapon is for. It spares that one, its followers and its faction.
#[derive(Clone, Copy)]
pub struct Seeker<'a> {
    /// These are asked only once they matter.
    pub id: &'a dyn Fn() -> Option<ActorId>,
    pub faction: &'a dyn Fn() -> Option<TargetGroupId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    pub id: ActorId,
    /// The middle of its body.
    pub centre: Vec3,
}

/// A living enemy who is near a place.
struct Candidate<'a> {
    id: ActorId,
    feet: Vec3,
    shape: Shape,
    holder: Holder<'a>,
}

#[derive(Clone, Copy)]
enum Holder<'a> {
    Agent(AgentId, &'a Agent),
    Row(&'a Horde, usize),
}

impl Candidate<'_> {
    #[inline]
    fn found(&self) -> Found {
        Found { id: self.id, centre: self.feet + Vec3::Y * self.shape.height * 0.5 }
    }

    /// A body from a pool has the id of its last life, and its agent does not.
    #[inline]
    fn life(&self) -> u64 {
        if let Holder::Agent(id, _) = self.holder { id.data().as_ffi() } else { self.id.0 }
    }

    #[inline]
    fn distance_left(&self) -> f32 {
        match self.holder {
            Holder::Row(horde, index) => horde.distance_left_at(index),
            Holder::Agent(_, agent) => {
                let to_target =
                    || Some(flat_distance(agent.brain().sight().target()?.memory.last_seen, self.feet));
                agent.brain().distance_left().or_else(to_target).unwrap_or(f32::MAX)
            }
        }
    }
}

impl Seeker<'_> {
    fn sides_with(&self, faction: Option<TargetGroupId>) -> bool {
        faction.is_some() && (self.faction)() == faction
    }
}

impl Simulation {
    fn index_agents(&mut self) {
        if std::mem::replace(&mut self.roster.index.is_current, true) {
            return;
        }
        let mut index = std::mem::take(&mut self.roster.index);
        let living = || self.roster.agents.iter().filter(|(_, agent)| !agent.is_dead());
        // The host has moved their bodies since it last said where those are.
        let feet = |(id, agent): (AgentId, &Agent)| {
            let step = self.outcome(id).and_then(|outcome| outcome.step());
            step.map_or(agent.body.feet(), |step| step.feet.with_y(agent.body.feet().y))
        };
        index.tree.refit(living().map(feet).zip(0..), false);
        index.ids.clear();
        index.ids.extend(living().map(|(id, _)| id));
        index.reach =
            living().map(|(_, it)| it.body.shape.radius.max(it.body.shape.height)).fold(0.0, f32::max);
        self.roster.index = index;
    }

    /// Visits at least all who are within `limit` of a box. `visit` may return a lower limit.
    #[inline]
    fn near_box(
        &mut self,
        area: &Bounds,
        mut limit: f32,
        seeker: Seeker,
        mut visit: impl FnMut(Candidate) -> Option<f32>,
    ) {
        let is_game_paused = self.is_game_paused;
        let is_in_play = |is_paused: bool| is_game_paused || !is_paused;
        let hordes = self.hordes.all.iter_mut().filter(|it| !it.is_empty() && is_in_play(it.is_paused));
        for horde in hordes.filter(|it| !seeker.sides_with(it.config().senses.faction)) {
            horde.near_box(area, limit, |horde, index, feet| {
                let (id, shape) = (horde.id.actor(horde.id_at(index)), horde.shape_at(index));
                visit(Candidate { id, feet, shape, holder: Holder::Row(horde, index) })
                    .inspect(|lower| limit = *lower)
            });
        }
        self.index_agents();
        let (index, agents) = (&self.roster.index, &self.roster.agents);
        let area = area.grown(Vec3::splat(index.reach));
        let gap = |feet: &Bounds| (feet.min - area.max).max(area.min - feet.max).max(Vec3::ZERO).length();
        index.tree.best(limit, gap, |feet, place| {
            let id = *index.ids.get(place as usize).filter(|_| area.nearest(feet).distance(feet) <= limit)?;
            let is_friend = |it: &Agent| {
                (seeker.id)().is_some_and(|own| it.body.id == own || it.brain().leader() == Some(own))
                    || seeker.sides_with(it.config.senses.faction)
            };
            let agent =
                agents.get(id).filter(|it| !it.is_dead() && is_in_play(it.is_paused) && !is_friend(it))?;
            visit(Candidate {
                id: agent.body.id,
                feet,
                shape: agent.body.shape,
                holder: Holder::Agent(id, agent),
            })
        });
    }

    /// Up to `count` of those whose middles are within `radius`, the best first. The host knows the health of agents.
    pub fn find_enemies(
        &mut self,
        (at, radius): (Vec3, f32),
        (count, rank): (usize, Rank),
        seeker: Seeker,
        health_of: impl Fn(ActorId) -> f32,
    ) -> impl Iterator<Item = Found> {
        let mut best = Ranking::new(count);
        self.near_box(&Bounds::around([at]), radius, seeker, |it| {
            let (found, health) = (it.found(), || match it.holder {
                Holder::Row(horde, index) => horde.health_at(index),
                Holder::Agent(..) => health_of(it.id),
            });
            let distance = Some(found.centre.distance_squared(at)).filter(|own| *own <= radius * radius)?;
            let score = match rank {
                Rank::Nearest => distance,
                Rank::First => it.distance_left(),
                Rank::Last => -it.distance_left(),
                Rank::Strongest => -health(),
                Rank::Weakest => health(),
            };
            // Of two who are alike, the nearer goes first.
            let tie_break = u64::from(distance.to_bits()) << 32 | it.id.0 & u64::from(u32::MAX);
            best.offer(score, tie_break, || found).filter(|_| rank == Rank::Nearest).map(f32::sqrt)
        });
        best.into_sorted()
    }

    /// The first `most` whom an area touches on its way and may hit, in that order. They are then spared for
    /// `interval` seconds. Walls on `mask` between them and `origin` give shelter.
    pub fn sweep_area(
        &mut self,
        sweeps: &[Sweep],
        (log, interval, most): (&mut HitLog, f32, usize),
        seeker: Seeker,
        (origin, mask, rays): (Vec3, u32, &mut dyn Rays),
    ) -> Vec<Found> {
        let mut touched = Vec::new();
        for sweep in sweeps {
            self.near_box(&sweep.bounds(), 0.0, seeker, |it| {
                let share = sweep.entry(it.feet, &it.shape).filter(|_| !log.spares(it.life()))?;
                touched.push(((share, it.feet.distance_squared(origin)), it.life(), it.found(), it.shape));
                None
            });
        }
        touched.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(a.1.cmp(&b.1)).then(a.1.cmp(&b.1)));
        let mut admit = |(_, life, found, shape): (_, u64, Found, Shape)| {
            (!log.spares(life)).then_some(())?;
            let body = Actor::new(found.centre + Vec3::Y * (shape.origin_height - shape.height * 0.5), shape);
            let is_hit = mask == 0 || is_exposed(&body, origin, mask, rays);
            log.spare(life, if is_hit { interval } else { SHELTER_TIME });
            is_hit.then_some(found)
        };
        let hits = touched.into_iter().filter_map(&mut admit).take(most).collect();
        log.tidy(|life| match HordeId::of(ActorId(life)) {
            Some(_) => self.hordes.has(ActorId(life)),
            None => self.roster.agents.contains_key(KeyData::from_ffi(life).into()),
        });
        hits
    }
}
