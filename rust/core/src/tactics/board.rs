//! What squads, companions and users of cover know of each other, as of the last tick.

use super::danger::Dangers;
use crate::base::ids::{ActorId, SquadId};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

/// A squad keeps track of so many foes.
const MOST_SIGHTINGS: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub id: ActorId,
    pub feet: Vec3,
    pub velocity: Vec2,
}

pub(crate) struct Report {
    pub id: ActorId,
    pub squad: Option<SquadId>,
    pub leader: Option<ActorId>,
    /// The cover or the place to search that it has taken.
    pub claim: Option<Vec3>,
    /// Only what it senses itself.
    pub sighting: Option<Sighting>,
    pub is_flanking: bool,
    pub reads_targets: bool,
}

#[derive(Default)]
pub(crate) struct Squad {
    pub size: u32,
    pub flankers: u32,
    pub sightings: [Option<Sighting>; MOST_SIGHTINGS],
}

/// An agent's squad, and its number there and among the companions of its leader.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standing {
    pub squad: Option<SquadId>,
    pub squad_rank: u32,
    pub follower_rank: u32,
}

#[derive(Default)]
pub(crate) struct Board {
    pub dangers: Dangers,
    /// Places that the game has marked as cover.
    pub markers: Vec<Vec3>,
    pub reports: Vec<Report>,
    claims: Vec<(ActorId, Vec3)>,
    standings: FxHashMap<ActorId, Standing>,
    squads: FxHashMap<SquadId, Squad>,
    followers: FxHashMap<ActorId, u32>,
}

impl Board {
    pub fn begin_tick(&mut self, delta: f32) {
        self.dangers.age(delta);
        self.claims.clear();
        self.standings.clear();
        self.squads.clear();
        self.followers.clear();
        let next = |count: &mut u32| std::mem::replace(count, *count + 1);
        for report in self.reports.drain(..) {
            self.claims.extend(report.claim.map(|claim| (report.id, claim)));
            let follower_rank =
                report.leader.map_or(0, |leader| next(self.followers.entry(leader).or_default()));
            let squad_rank = report.squad.map_or(0, |squad| {
                let squad = self.squads.entry(squad).or_default();
                squad.flankers += u32::from(report.is_flanking);
                let fits = |slot: &&mut Option<Sighting>| {
                    slot.is_none_or(|it| report.sighting.is_some_and(|new| new.id == it.id))
                };
                squad.sightings.iter_mut().find(fits).into_iter().for_each(|slot| *slot = report.sighting);
                next(&mut squad.size)
            });
            self.standings.insert(report.id, Standing { squad: report.squad, squad_rank, follower_rank });
        }
    }

    #[inline]
    pub fn standing(&self, id: ActorId) -> Standing {
        self.standings.get(&id).copied().unwrap_or_default()
    }

    pub fn squad_of(&self, id: ActorId) -> Option<&Squad> {
        self.squads.get(&self.standing(id).squad?)
    }

    pub fn is_leader(&self, id: ActorId) -> bool {
        self.followers.contains_key(&id)
    }

    pub fn claims_of_others(&self, id: ActorId) -> impl Iterator<Item = Vec3> {
        self.claims.iter().filter(move |claim| claim.0 != id).map(|claim| claim.1)
    }
}
