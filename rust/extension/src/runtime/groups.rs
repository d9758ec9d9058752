//! Lists the members of the groups and physics layers that brains look among, once for all.

use super::actors::WatchedActors;
use crate::resources::GroupSource;
use crate::space::d3::Rays;
use crate::support::convert::{actor_id, to_engine};
use enemy_ai_core::ids::TargetGroupId;
use enemy_ai_core::math::Bounds;
use enemy_ai_core::perception::ActorRegistry;
use glam::Vec3;
use godot::classes::{BoxShape3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use std::collections::BTreeMap;

const LIST_INTERVAL: f32 = 0.08;
/// Up to this size, a group is indexed in every tick.
const SMALL: usize = 16;
/// Brains repeat their wish more often than this. A group that nobody wants is dropped.
const CENSUS_INTERVAL: f32 = 1.0;
/// Room for the seekers to move between two of their wishes.
const SEEKER_MARGIN: f32 = 8.0;

enum Source {
    Group(StringName),
    Layer(Gd<PhysicsShapeQueryParameters3D>, Gd<BoxShape3D>),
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
        rays: &mut Rays,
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
        rays: &mut Rays,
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
            GroupSource::Layer(layer) => {
                let (mut query, volume) = (PhysicsShapeQueryParameters3D::new_gd(), BoxShape3D::new_gd());
                query.set_shape(&volume);
                query.set_collision_mask(1 << (layer - 1));
                Source::Layer(query, volume)
            }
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

    fn list(&mut self, tree: &Gd<SceneTree>, rays: &mut Rays) {
        let mut most = self.members.len() * 2 + 32;
        self.members.clear();
        match &mut self.source {
            Source::Group(name) => self
                .members
                .extend(tree.get_nodes_in_group(&*name).iter_shared().map(|node| node.instance_id())),
            Source::Layer(query, volume) => {
                let Bounds { min, max } = self.wanted_in[0].union(self.wanted_in[1]);
                volume.set_size(to_engine(max - min));
                query.set_transform(Transform3D::IDENTITY.translated(to_engine(min.midpoint(max))));
                // The query stops silently at its limit, so a full answer is asked for again.
                let mut hits = rays.overlaps(query, most);
                while hits.len() == most {
                    most *= 4;
                    hits = rays.overlaps(query, most);
                }
                let ids = hits
                    .iter_shared()
                    .filter_map(|hit| InstanceId::try_from_i64(hit.get("collider_id")?.try_to().ok()?));
                self.members.extend(ids);
                self.members.sort_unstable();
                self.members.dedup();
            }
        }
        self.ever_had_members |= !self.members.is_empty();
        self.list_in = LIST_INTERVAL;
    }
}
