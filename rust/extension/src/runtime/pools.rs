//! Lists the members of the groups and physics layers that brains look among, once for all.

use super::actors::Actors;
use super::rays::Rays;
use crate::convert::{actor_id, to_engine};
use crate::profiles::PoolSource;
use enemy_ai_core::ids::TargetGroupId;
use enemy_ai_core::math::Bounds;
use glam::Vec3;
use godot::classes::{BoxShape3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;

const LIST_INTERVAL: f32 = 0.08;
/// Up to this size, a pool is indexed in every tick.
const SMALL: usize = 16;
/// Brains repeat their wish more often than this. A pool that nobody wants is dropped.
const CENSUS_INTERVAL: f32 = 1.0;
/// Room for the seekers to move between two of their wishes.
const SEEKER_MARGIN: f32 = 8.0;

enum Source {
    Group(StringName),
    Layer(Gd<PhysicsShapeQueryParameters3D>, Gd<BoxShape3D>),
}

struct Pool {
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
pub struct Pools(Vec<Pool>);

impl Pools {
    /// Returns whether the pool is new.
    pub fn want(&mut self, id: TargetGroupId, at: Vec3, range: f32) -> bool {
        let known = self.0.len();
        let index = self.0.iter().position(|pool| pool.id == id).unwrap_or_else(|| {
            self.0.push(Pool::new(id));
            self.0.len() - 1
        });
        let wanted_in = &mut self.0[index].wanted_in[0];
        *wanted_in = wanted_in.union(Bounds::around([at]).grown(Vec3::splat(range + SEEKER_MARGIN)));
        index == known
    }

    /// A layer lists only what is near, so its being empty means nothing.
    pub fn is_unheard_of(&self, id: TargetGroupId) -> bool {
        self.0
            .iter()
            .any(|pool| pool.id == id && !pool.ever_had_members && matches!(pool.source, Source::Group(_)))
    }

    /// True once for each pool.
    pub fn first_complaint(&mut self, id: TargetGroupId) -> bool {
        self.0.iter_mut().any(|pool| pool.id == id && !std::mem::replace(&mut pool.complained, true))
    }

    pub fn refresh(&mut self, tree: &Gd<SceneTree>, delta: f32, actors: &mut Actors, rays: &mut Rays) {
        if tree.is_paused() && self.0.iter().all(|pool| pool.wanted_in[0] == Bounds::EMPTY) {
            return;
        }
        self.0.retain_mut(|pool| {
            pool.census_in -= delta;
            if pool.census_in <= 0.0 {
                (pool.census_in, pool.wanted_in) = (CENSUS_INTERVAL, [Bounds::EMPTY, pool.wanted_in[0]]);
            }
            if pool.wanted_in == [Bounds::EMPTY; 2] {
                actors.cast.index_group(pool.id, []);
                return false;
            }
            pool.list_in -= delta;
            let small = pool.members.len() <= SMALL;
            let head_count_changed = || match &pool.source {
                Source::Group(name) => tree.get_node_count_in_group(name) as usize != pool.members.len(),
                Source::Layer(..) => false,
            };
            let one_is_gone = || pool.members.iter().any(|id| !id.lookup_validity());
            let due = pool.list_in <= 0.0 || small && (head_count_changed() || one_is_gone());
            if due {
                pool.list(tree, rays);
                pool.members.iter().for_each(|id| actors.watch(*id, rays));
            }
            if due || small {
                actors.cast.index_group(pool.id, pool.members.iter().copied().map(actor_id));
            }
            true
        });
    }
}

impl Pool {
    fn new(id: TargetGroupId) -> Self {
        let source = match PoolSource::of(id) {
            PoolSource::Group(name) => Source::Group(StringName::from(&name)),
            PoolSource::Layer(layer) => {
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
