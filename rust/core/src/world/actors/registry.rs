//! Everyone who could be a target or a threat, indexed so that nobody looks at all of them.

use super::actor::Actor;
use super::members::MemberList;
use crate::base::ids::{ActorId, HordeId, TargetGroupId};
use crate::base::math::{Bounds, Carried, scramble};
use crate::world::spatial::Bvh;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// Most bodies reach no further from their origins, and none moves further between two indexings. In metres.
const USUAL_EXTENT: f32 = 2.1;
const INDEX_DRIFT: f32 = 1.5;

#[derive(Default)]
struct TargetGroup {
    members: Vec<(ActorId, Vec3)>,
    tree: Bvh,
    /// Those whose bodies reach far from their origins, in a tree of their bodies.
    large: Bvh,
    /// In order.
    ids: Vec<ActorId>,
}

impl TargetGroup {
    fn index(&mut self, actors: &FxHashMap<ActorId, Actor>) {
        self.tree
            .rebuild(self.members.iter().zip(0..).map(|(member, index)| (Bounds::around([member.1]), index)));
        let large = self.members.iter().zip(0..).filter_map(|((id, origin), index)| {
            let bounds = actors[id].bounds();
            ((bounds.max - *origin).max(*origin - bounds.min).max_element() > USUAL_EXTENT)
                .then_some((bounds, index))
        });
        self.large.rebuild(large);
        self.ids.clear();
        self.ids.extend(self.members.iter().map(|member| member.0));
        self.ids.sort_unstable();
    }
}

#[derive(Default)]
pub struct ActorRegistry {
    actors: FxHashMap<ActorId, Actor>,
    groups: FxHashMap<TargetGroupId, TargetGroup>,
    /// The members of a horde are in the group of its faction.
    hordes: Vec<MemberList>,
    arrivals: u32,
}

impl ActorRegistry {
    /// Round the origins of the living who are not members of a horde.
    pub fn whereabouts(&self) -> Bounds {
        Bounds::around(self.actors.values().filter(|actor| actor.alive).map(|actor| actor.origin))
    }

    /// Alive or not. This does not count as a use of it.
    pub fn contains(&self, id: ActorId) -> bool {
        self.actors.contains_key(&id)
    }

    /// So that the speeds of those who stand on moving ground are measured over that ground.
    pub(crate) fn carry(&mut self, carried: Carried) {
        for actor in self.actors.values_mut() {
            actor.origin += carried(actor.feet()) - actor.feet();
        }
    }

    pub(crate) fn shade(&mut self, visibility_at: impl Fn(Vec3) -> f32) {
        let members = self.hordes.iter_mut().flat_map(MemberList::actors_mut);
        self.actors.values_mut().chain(members).for_each(|actor| actor.shade(&visibility_at));
    }

    pub fn insert(&mut self, id: ActorId, actor: Actor) {
        self.actors.insert(id, Actor { ordinal: self.arrivals, ..actor });
        self.arrivals = self.arrivals.wrapping_add(1);
    }

    /// It follows from the order in which actors came, whereas the host's ids differ from game to game.
    pub(crate) fn ordinal(&self, id: ActorId) -> Option<u32> {
        let Some((horde, enemy)) = HordeId::of(id) else { return Some(self.actors.get(&id)?.ordinal) };
        let place = self.hordes.iter().position(|list| list.horde == horde)?;
        Some(scramble(place as u32 + 1).wrapping_add(enemy.0))
    }

    pub fn remove(&mut self, id: ActorId) {
        self.actors.remove(&id);
    }

    /// Counts an actor as used. False if there is no such actor.
    pub fn keep(&self, id: ActorId) -> bool {
        self.find(id).is_some()
    }

    /// For a hit that the host has landed.
    pub fn note_hit(&mut self, victim: ActorId, attacker: ActorId) {
        if let Some(Actor { last_hit, .. }) = self.actors.get_mut(&victim) {
            *last_hit = Some((attacker, last_hit.map_or(0, |last| last.1).wrapping_add(1)));
        }
    }

    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.actors.get_mut(&id)
    }

    #[inline]
    pub fn living(&self, id: ActorId) -> Option<&Actor> {
        self.find(id).filter(|actor| actor.alive)
    }

    #[inline]
    fn find(&self, id: ActorId) -> Option<&Actor> {
        match HordeId::of(id) {
            Some((horde, enemy)) => self.hordes.iter().find(|list| list.horde == horde)?.get(enemy),
            None => self.actors.get(&id).inspect(|actor| actor.used.set()),
        }
    }

    /// Indexes a group's members where they stand now.
    pub fn index_group(&mut self, id: TargetGroupId, members: impl IntoIterator<Item = ActorId>) {
        let mut group = self.groups.remove(&id).unwrap_or_default();
        group.members.clear();
        group.members.extend(members.into_iter().filter_map(|id| Some((id, self.living(id)?.origin))));
        group.index(&self.actors);
        self.groups.insert(id, group);
    }

    /// Made on first use.
    pub(crate) fn members_mut(&mut self, horde: HordeId) -> &mut MemberList {
        let index = self.hordes.iter().position(|list| list.horde == horde).unwrap_or_else(|| {
            self.hordes.push(MemberList::new(horde));
            self.hordes.len() - 1
        });
        &mut self.hordes[index]
    }

    pub(crate) fn remove_members(&mut self, horde: HordeId) {
        self.hordes.retain(|list| list.horde != horde);
    }

    /// Of all hordes, whatever their factions.
    pub(crate) fn member_lists(&self) -> &[MemberList] {
        &self.hordes
    }

    fn hordes_in(&self, group: TargetGroupId) -> impl Iterator<Item = &MemberList> {
        self.hordes.iter().filter(move |list| list.faction == Some(group))
    }

    pub fn is_in_group(&self, group: TargetGroupId, id: ActorId) -> bool {
        match HordeId::of(id) {
            Some((horde, _)) => self.hordes_in(group).any(|list| list.horde == horde),
            None => self.groups.get(&group).is_some_and(|group| group.ids.binary_search(&id).is_ok()),
        }
    }

    /// Gives `entry` the members whom a line may meet, until none could be met sooner than it has said. It
    /// returns the share of the way at which the line meets one.
    pub(crate) fn sweep(
        &self,
        group: TargetGroupId,
        from: Vec3,
        to: Vec3,
        mut entry: impl FnMut(ActorId) -> Option<f32>,
    ) {
        if let Some(group) = self.groups.get(&group) {
            for (tree, margin) in [(&group.tree, USUAL_EXTENT + INDEX_DRIFT), (&group.large, INDEX_DRIFT)] {
                let soonest_in =
                    |bounds: &Bounds| bounds.grown(Vec3::splat(margin)).entry(from, to).unwrap_or(f32::MAX);
                tree.best(1.0, soonest_in, |index| entry(group.members[index as usize].0));
            }
        }
        self.hordes_in(group).for_each(|list| list.sweep(from, to, |id, _| entry(id)));
    }

    /// The nearest member within `range` that `accept` takes, given its id, place and distance.
    pub fn nearest(
        &self,
        group: TargetGroupId,
        from: Vec3,
        range: f32,
        accept: impl Fn(ActorId, Vec3, f32) -> bool,
    ) -> Option<(ActorId, f32)> {
        self.nearest_foe(group, None, from, range, accept)
    }

    /// As [`Self::nearest`]. It leaves out the hordes on its own side, which would be thousands to turn down.
    pub(crate) fn nearest_foe(
        &self,
        group: TargetGroupId,
        side: Option<TargetGroupId>,
        from: Vec3,
        range: f32,
        accept: impl Fn(ActorId, Vec3, f32) -> bool,
    ) -> Option<(ActorId, f32)> {
        let mut best = self.groups.get(&group).and_then(|group| {
            let score = |index: u32| {
                let (id, origin) = group.members[index as usize];
                let squared = origin.distance_squared(from);
                accept(id, origin, squared.sqrt()).then_some(squared)
            };
            let (index, squared) = group.tree.best(
                range * range,
                |bounds| bounds.nearest(from).distance_squared(from),
                score,
            )?;
            Some((group.members[index as usize].0, squared.sqrt()))
        });
        for list in self.hordes_in(group).filter(|_| side != Some(group)) {
            best = list.nearest(from, best.map_or(range, |best| best.1), &accept).or(best);
        }
        best
    }
}
