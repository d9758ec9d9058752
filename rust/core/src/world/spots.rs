//! Beds, benches and bells: places that one enemy at a time can use.

use crate::base::ids::ActorId;
use crate::base::math::{Bounds, flat_distance};
use crate::base::names::NOBODY;
use crate::base::symbol::Symbol;
use crate::config::Expression;
use crate::world::spatial::Bvh;
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const CHECKS_A_TICK: usize = 256;
/// In ticks.
const LONGEST_STRIDE: usize = 8;
/// About how much more a step through the tree costs than one through a list.
const FEW_RATIO: usize = 8;
/// A player is on a spot with its origin this near to the side, and between these heights over it. In metres.
const PLAYER_RADIUS: f32 = 0.6;
const PLAYER_HEIGHTS: std::ops::Range<f32> = -0.3..1.5;

/// The host chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpotId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub activity: Symbol,
    /// Where its user's feet go, and the way that the user faces.
    pub at: Vec3,
    pub yaw: f32,
    /// 0 is for as long as its condition holds.
    pub use_time: f32,
    /// Of getting on, and again of getting off.
    pub settle_time: f32,
    pub condition: Option<Arc<Expression>>,
    /// For getting on, for using it, and for getting off.
    pub clips: [Option<Symbol>; 3],
    pub is_for_sleep: bool,
    pub raises_alarm: bool,
    pub is_portable: bool,
    /// Nobody chooses one that is off, and its user gets off it.
    pub is_enabled: bool,
}

impl Spot {
    /// Its user stands before it, and not on it.
    pub(crate) fn is_handled(&self) -> bool {
        self.raises_alarm || self.is_portable
    }
}

pub(crate) struct Entry {
    pub id: SpotId,
    pub spot: Spot,
    /// Only ever written while one thread runs.
    user: AtomicU64,
    /// Whom the host knows to be on it.
    pub entered_by: Option<ActorId>,
    group: usize,
}

impl Entry {
    pub fn user(&self) -> Option<ActorId> {
        Some(ActorId(self.user.load(Ordering::Relaxed))).filter(|user| *user != NOBODY)
    }

    pub fn is_vacant(&self) -> bool {
        self.spot.is_enabled && self.user().is_none()
    }

    pub fn set_user(&self, user: Option<ActorId>) {
        self.user.store(user.unwrap_or(NOBODY).0, Ordering::Relaxed);
    }
}

/// The spots of one activity that have the same condition.
pub(crate) struct Group {
    pub activity: Symbol,
    pub condition: Option<Arc<Expression>>,
    /// As of the start of the tick.
    pub vacant: Vec<u32>,
    tree: Bvh,
}

#[derive(Default)]
pub struct Spots {
    pub(crate) entries: Vec<Entry>,
    pub(crate) groups: Vec<Group>,
    places: FxHashMap<SpotId, usize>,
    is_indexed: bool,
    /// It changes with every edit.
    pub version: u32,
    ticks: usize,
    /// Spots that have been taken away from under their users.
    pub(crate) vacated: Vec<(SpotId, ActorId)>,
    /// The origins of the players, whether or not anyone hunts them.
    pub players: Vec<Vec3>,
}

impl Spots {
    /// `None` removes it. One that stays keeps its user.
    pub fn set(&mut self, id: SpotId, spot: Option<Spot>) {
        match (self.places.get(&id).copied(), spot) {
            (Some(place), Some(spot)) if self.entries[place].spot == spot => return,
            (Some(place), Some(spot)) => self.entries[place].spot = spot,
            (None, Some(spot)) => {
                self.places.insert(id, self.entries.len());
                self.entries.push(Entry { id, spot, user: NOBODY.0.into(), entered_by: None, group: 0 });
            }
            (Some(place), None) => {
                self.places.remove(&id);
                self.vacated.extend(self.entries.swap_remove(place).entered_by.map(|user| (id, user)));
                self.entries.get(place).map(|moved| self.places.insert(moved.id, place));
            }
            (None, None) => return,
        }
        (self.is_indexed, self.version) = (false, self.version.wrapping_add(1));
    }

    /// Of the spots of these activities, in the order of their names.
    pub fn clips(&self, activities: &[Symbol]) -> Vec<Symbol> {
        let mut found = Vec::new();
        for Entry { spot, .. } in
            self.entries.iter().filter(|entry| activities.contains(&entry.spot.activity))
        {
            for clip in
                [spot.clips[0], spot.clips[1].or(Some(spot.activity)), spot.clips[2]].into_iter().flatten()
            {
                found.extend((!found.contains(&clip)).then_some(clip));
            }
        }
        found.sort_by_cached_key(|clip| clip.name());
        found
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether its user would have to get into a player.
    pub(crate) fn has_player_on(&self, spot: &Spot) -> bool {
        let is_on = |at: &Vec3| {
            flat_distance(*at, spot.at) < PLAYER_RADIUS && PLAYER_HEIGHTS.contains(&(at.y - spot.at.y))
        };
        !spot.is_handled() && self.players.iter().any(is_on)
    }

    pub fn offers(&self, activity: Symbol) -> bool {
        self.entries.iter().any(|entry| entry.spot.activity == activity)
    }

    #[inline]
    pub(crate) fn get(&self, id: SpotId) -> Option<&Entry> {
        Some(&self.entries[*self.places.get(&id)?])
    }

    /// Those whose claims are checked in this tick. Where there are many, they take turns, but for bells and items.
    pub(crate) fn due_claims(&mut self) -> impl Iterator<Item = &mut Entry> {
        let (stride, ticks) =
            ((self.entries.len() / CHECKS_A_TICK + 1).next_power_of_two().min(LONGEST_STRIDE), self.ticks);
        let is_due = move |(entry, place): &(&mut Entry, usize)| {
            place.wrapping_add(ticks) & (stride - 1) == 0 || entry.spot.is_handled()
        };
        self.entries
            .iter_mut()
            .zip(0..)
            .filter(is_due)
            .map(|it| it.0)
            .filter(|entry| entry.user().or(entry.entered_by).is_some())
    }

    pub(crate) fn begin_tick(&mut self) {
        self.ticks = self.ticks.wrapping_add(1);
        if !std::mem::replace(&mut self.is_indexed, true) {
            self.index();
        }
        self.groups.iter_mut().for_each(|group| group.vacant.clear());
        for (entry, place) in self.entries.iter().zip(0..).filter(|it| it.0.is_vacant()) {
            self.groups[entry.group].vacant.push(place);
        }
    }

    fn index(&mut self) {
        let (mut numbers, mut members) = (FxHashMap::default(), Vec::<Vec<_>>::new());
        self.groups.clear();
        for (Entry { spot, group, .. }, place) in self.entries.iter_mut().zip(0..) {
            let key = (spot.activity, spot.condition.as_ref().map(|condition| condition.text.as_str()));
            *group = *numbers.entry(key).or_insert(members.len());
            if *group == members.len() {
                let (activity, condition) = (spot.activity, spot.condition.clone());
                self.groups.push(Group { activity, condition, vacant: Vec::new(), tree: Bvh::default() });
                members.push(Vec::new());
            }
            members[*group].push((Bounds::around([spot.at]), place));
        }
        self.groups.iter_mut().zip(members).for_each(|(group, members)| group.tree.rebuild(members));
    }

    /// As [`Self::nearest`], among the vacant. Where those are few, the tree would be searched to its last leaf.
    pub(crate) fn nearest_vacant(
        &self,
        group: &Group,
        from: Vec3,
        accept: impl Fn(&Entry) -> bool,
    ) -> Option<(&Entry, f32)> {
        let accept = |entry: &Entry| entry.is_vacant() && accept(entry);
        if group.vacant.len().pow(2) > self.entries.len() * FEW_RATIO {
            return self.nearest(group, (from, f32::MAX), accept);
        }
        let vacant =
            group.vacant.iter().map(|place| &self.entries[*place as usize]).filter(|entry| accept(entry));
        vacant.map(|entry| (entry, entry.spot.at.distance(from))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The nearest within `range` that `accept` takes, with its distance.
    pub(crate) fn nearest(
        &self,
        group: &Group,
        (from, range): (Vec3, f32),
        accept: impl Fn(&Entry) -> bool,
    ) -> Option<(&Entry, f32)> {
        let score = |place: u32| {
            Some(&self.entries[place as usize]).filter(|it| accept(it)).map(|it| it.spot.at.distance(from))
        };
        let (place, distance) =
            group.tree.best(range, |bounds| bounds.nearest(from).distance(from), score)?;
        Some((&self.entries[place as usize], distance))
    }
}
