//! The dead whom an ally could find.

use crate::base::ids::ActorId;
use crate::base::math::Bounds;
use crate::config::Side;
use crate::world::spatial::PointTree;
use glam::Vec3;
use std::collections::VecDeque;

/// For this many seconds a death can be witnessed, even if the body goes at once.
pub(crate) const FRESH_TIME: f32 = 0.7;
/// Bodies are looked up this often, in seconds, since a game may drag them away.
const REVIEW_TIME: f32 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Remains {
    pub id: ActorId,
    pub feet: Vec3,
    pub side: Side,
    /// In seconds.
    pub age: f32,
}

impl Remains {
    pub fn is_fresh(&self) -> bool {
        self.age < FRESH_TIME
    }
}

#[derive(Default)]
pub(crate) struct Corpses {
    /// The newest last.
    all: VecDeque<Remains>,
    /// These three are as of the last review.
    listed: Vec<Remains>,
    ids: Vec<ActorId>,
    tree: PointTree,
    since_review: f32,
}

impl Corpses {
    /// Only the newest count.
    pub const MOST: usize = 256;

    pub fn add(&mut self, remains: Remains) {
        if self.all.len() == Self::MOST {
            self.all.pop_front();
        }
        self.all.push_back(remains);
    }

    /// `find` gives the feet of one who is still there, and still dead.
    pub fn begin_tick(&mut self, delta: f32, find: impl Fn(ActorId) -> Option<Vec3>) {
        self.since_review += delta;
        if self.since_review < REVIEW_TIME && !self.listed.is_empty() {
            return;
        }
        let elapsed = std::mem::take(&mut self.since_review);
        self.all.retain_mut(|remains| {
            remains.age += elapsed;
            find(remains.id).map(|feet| remains.feet = feet).is_some() || remains.is_fresh()
        });
        if !(self.all.is_empty() && self.listed.is_empty()) {
            self.listed.clear();
            self.listed.extend(&self.all);
            self.ids.clear();
            self.ids.extend(self.all.iter().map(|remains| remains.id));
            self.ids.sort_unstable();
            self.tree.refit(self.all.iter().map(|remains| remains.feet).zip(0..), false);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn contains(&self, id: ActorId) -> bool {
        self.ids.binary_search(&id).is_ok()
    }

    /// The nearest within `range` that `accept` takes, given its distance.
    pub fn nearest(
        &self,
        from: Vec3,
        range: f32,
        accept: impl Fn(&Remains, f32) -> bool,
    ) -> Option<(&Remains, f32)> {
        let score = |feet: Vec3, index: u32| {
            Some(feet.distance(from))
                .filter(|distance| *distance <= range && accept(&self.listed[index as usize], *distance))
        };
        let (index, distance) =
            self.tree.best(range, |bounds: &Bounds| bounds.nearest(from).distance(from), score)?;
        Some((&self.listed[index as usize], distance))
    }
}
