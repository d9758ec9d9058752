//! Lists the members of the groups and physics layers that brains look among, once for all.

use super::actors::WatchedActors;
use crate::resources::GroupSource;
use crate::space::Rays;
use crate::support::convert::actor_id;
use enemy_ai_core::base::ids::TargetGroupId;
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::world::actors::ActorRegistry;
use glam::Vec3;
use godot::prelude::*;
use std::collections::BTreeMap;

const LIST_INTERVAL: f32 = 0.08;
/// Up to this size, a group is indexed in every tick.
const SMALL: usize = 16;
/// Brains ask for their groups more often than this. A group that nobody wants is dropped.
const CENSUS_INTERVAL: f32 = 1.0;
/// Room for the seekers to move between two of their requests.
const SEEKER_MARGIN: f32 = 8.0;

enum Source {
    Group(StringName),
    /// As a mask.
    Layer(u32),
}

struct Group {
    id: TargetGroupId,
    source: Source,
    members: Vec<InstanceId>,
    ever_had_members: bool,
    complained: bool,
    list_in: f32,
    census_in: f32,
    /// Where it was wanted during this census and the last.
    wanted_in: [Bounds; 2],
}

#[derive(Default)]
pub struct TargetGroups(BTreeMap<u32, Group>);

impl TargetGroups {
    /// Returns whether the group is new.
    pub fn want(&mut self, id: TargetGroupId, at: Vec3, range: f32) -> bool {
        let known = self.0.len();
        let wanted_in = &mut self.0.entry(id.0).or_insert_with(|| Group::new(id)).wanted_in[0];
        *wanted_in = wanted_in.union(Bounds::around([at]).grown(Vec3::splat(range + SEEKER_MARGIN)));
        self.0.len() > known
    }

    /// For a group that has just become wanted.
    pub fn list_now(
        &mut self,
        id: TargetGroupId,
        tree: &Gd<SceneTree>,
        actors: &mut WatchedActors,
        known: &mut ActorRegistry,
        rays: &mut dyn Rays,
    ) {
        if let Some(group) = self.0.get_mut(&id.0) {
            group.list(tree, rays);
            group.members.iter().for_each(|id| actors.watch(*id, known, rays));
            known.index_group(id, group.members.iter().copied().map(actor_id));
        }
    }

    /// A layer lists only what is near, so its being empty means nothing.
    pub fn is_unheard_of(&self, id: TargetGroupId) -> bool {
        self.0
            .get(&id.0)
            .is_some_and(|group| !group.ever_had_members && matches!(group.source, Source::Group(_)))
    }

    /// True once for each group.
    pub fn first_complaint(&mut self, id: TargetGroupId) -> bool {
        self.0.get_mut(&id.0).is_some_and(|group| !std::mem::replace(&mut group.complained, true))
    }

    pub fn refresh(
        &mut self,
        tree: &Gd<SceneTree>,
        delta: f32,
        actors: &mut WatchedActors,
        known: &mut ActorRegistry,
        rays: &mut dyn Rays,
    ) {
        if tree.is_paused() && self.0.values().all(|group| group.wanted_in[0] == Bounds::EMPTY) {
            return;
        }
        self.0.retain(|_, group| {
            group.census_in -= delta;
            if group.census_in <= 0.0 {
                (group.census_in, group.wanted_in) = (CENSUS_INTERVAL, [Bounds::EMPTY, group.wanted_in[0]]);
            }
            if group.wanted_in == [Bounds::EMPTY; 2] {
                known.index_group(group.id, []);
                return false;
            }
            group.list_in -= delta;
            let small = group.members.len() <= SMALL;
            let head_count_changed = || match &group.source {
                Source::Group(name) => tree.get_node_count_in_group(name) as usize != group.members.len(),
                Source::Layer(..) => false,
            };
            let one_is_gone = || group.members.iter().any(|id| !id.lookup_validity());
            let due = group.list_in <= 0.0 || small && (head_count_changed() || one_is_gone());
            if due {
                group.list(tree, rays);
                group.members.iter().for_each(|id| actors.watch(*id, known, rays));
            }
            if due || small {
                known.index_group(group.id, group.members.iter().copied().map(actor_id));
            }
            true
        });
    }
}

impl Group {
    fn new(id: TargetGroupId) -> Self {
        let source = match GroupSource::of(id) {
            GroupSource::Group(name) => Source::Group(StringName::from(&name)),
            GroupSource::Layer(layer) => Source::Layer(1 << (layer - 1)),
        };
        let wanted_in = [Bounds::EMPTY; 2];
        Self {
            id,
            source,
            members: Vec::new(),
            ever_had_members: false,
            complained: false,
            list_in: 0.0,
            census_in: CENSUS_INTERVAL,
            wanted_in,
        }
    }

    fn list(&mut self, tree: &Gd<SceneTree>, rays: &mut dyn Rays) {
        let expected = self.members.len();
        self.members.clear();
        match &mut self.source {
            Source::Group(name) => self
                .members
                .extend(tree.get_nodes_in_group(&*name).iter_shared().map(|node| node.instance_id())),
            Source::Layer(mask) => {
                let bounds = self.wanted_in[0].union(self.wanted_in[1]);
                rays.bodies_within(bounds, *mask, expected, &mut self.members);
                self.members.sort_unstable();
                self.members.dedup();
            }
        }
        self.ever_had_members |= !self.members.is_empty();
        self.list_in = LIST_INTERVAL;
    }
}
