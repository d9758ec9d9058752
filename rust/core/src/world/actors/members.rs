//! The members of one horde, as actors. They are listed only while someone asks for them, so a horde that
//! nobody hunts, heals or shoots at costs nothing here.

use super::actor::Actor;
use crate::base::body::Shape;
use crate::base::ids::{ActorId, EnemyId, HordeId, TargetGroupId};
use crate::base::math::Bounds;
use crate::base::use_mark::UseMark;
use crate::world::spatial::PointTree;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// The list is kept up for this many seconds after the last question.
const PATIENCE: f32 = 1.5;
/// A line is tried on all who are within this many metres of it.
const LINE_MARGIN: f32 = 0.3;

pub(crate) struct MemberList {
    pub horde: HordeId,
    pub faction: Option<TargetGroupId>,
    /// In the order of the horde's rows.
    members: Vec<(EnemyId, Actor)>,
    indices: FxHashMap<EnemyId, u32>,
    /// That of its largest member.
    pub shape: Shape,
    tree: PointTree,
    asked: UseMark,
    wanted_for: f32,
}

impl MemberList {
    pub(super) fn new(horde: HordeId) -> Self {
        Self {
            horde,
            faction: None,
            members: Vec::new(),
            indices: FxHashMap::default(),
            shape: Shape::default(),
            tree: PointTree::default(),
            asked: UseMark::default(),
            wanted_for: 0.0,
        }
    }

    /// Call once a tick. Returns whether it has to be filled again, and empties it if not.
    pub fn is_wanted(&mut self, delta: f32) -> bool {
        self.wanted_for = if self.asked.take() { PATIENCE } else { self.wanted_for - delta };
        if self.wanted_for <= 0.0 && !self.members.is_empty() {
            *self = Self { faction: self.faction, ..Self::new(self.horde) };
        }
        self.wanted_for > 0.0
    }

    /// For a question that cannot wait for the next tick. Returns whether it has to be filled first.
    pub fn want(&mut self) -> bool {
        std::mem::replace(&mut self.wanted_for, PATIENCE) <= 0.0
    }

    /// False until the tick after the first question. Until then, a member could be anywhere.
    pub fn is_known(&self) -> bool {
        self.asked.set();
        self.wanted_for > 0.0
    }

    /// Only the living are found by place. `is_ordered` says that they come in spatial order.
    pub fn fill(&mut self, members: impl ExactSizeIterator<Item = (EnemyId, Actor)>, is_ordered: bool) {
        let forget = |indices: &mut FxHashMap<_, _>, id, index| {
            if indices.get(&id) == Some(&index) {
                indices.remove(&id);
            }
        };
        while self.members.len() > members.len()
            && let Some((id, _)) = self.members.pop()
        {
            forget(&mut self.indices, id, self.members.len() as u32);
        }
        // Most rows hold whom they held, so few ids are looked up.
        for (index, member) in (0_u32..).zip(members) {
            let id = member.0;
            match self.members.get_mut(index as usize).map(|slot| (slot.0, slot)) {
                Some((before, slot)) => {
                    *slot = member;
                    if before == id {
                        continue;
                    }
                    forget(&mut self.indices, before, index);
                }
                None => self.members.push(member),
            }
            self.indices.insert(id, index);
        }
        let living = self.members.iter().zip(0..).filter(|((_, actor), _)| actor.alive);
        self.tree.refit(living.map(|((_, actor), index)| (actor.origin, index)), is_ordered);
    }

    #[inline]
    pub(super) fn get(&self, id: EnemyId) -> Option<&Actor> {
        self.asked.set();
        Some(&self.members[*self.indices.get(&id)? as usize].1)
    }

    pub(super) fn actors_mut(&mut self) -> impl Iterator<Item = &mut Actor> {
        self.members.iter_mut().map(|member| &mut member.1)
    }

    fn id_at(&self, index: u32) -> ActorId {
        self.horde.actor(self.members[index as usize].0)
    }

    /// As [`super::ActorRegistry::nearest`].
    pub fn nearest(
        &self,
        from: Vec3,
        range: f32,
        accept: impl Fn(ActorId, Vec3, f32) -> bool,
    ) -> Option<(ActorId, f32)> {
        self.asked.set();
        let score = |feet: Vec3, index| {
            let squared = feet.distance_squared(from);
            (squared <= range * range && accept(self.id_at(index), feet, squared.sqrt())).then_some(squared)
        };
        let (index, squared) =
            self.tree.best(range * range, |feet| feet.nearest(from).distance_squared(from), score)?;
        Some((self.id_at(index), squared.sqrt()))
    }

    /// As [`super::ActorRegistry::sweep`].
    pub fn sweep(&self, from: Vec3, to: Vec3, mut entry: impl FnMut(ActorId, &Actor) -> Option<f32>) {
        self.asked.set();
        let (radius, height) = (self.shape.radius + LINE_MARGIN, self.shape.height);
        let soonest_in =
            |feet: &Bounds| feet.round_cylinders(radius, height).entry(from, to).unwrap_or(f32::MAX);
        self.tree.best(1.0, soonest_in, |_, index| entry(self.id_at(index), &self.members[index as usize].1));
    }
}
