//! What every member of a horde may read during its tick.

use super::grid::Surrounding;
use super::ground::Ground;
use super::rows::{Member, Motion};
use crate::base::body::Body;
use crate::base::ids::{ActorId, HordeId};
use crate::base::math::flat;
use crate::base::symbol::Symbol;
use crate::brain::{MapView, WorldView};
use crate::config::Config;
use crate::locomotion::{Drive, FlyVolume, Intent, Surroundings};
use crate::rules::leash::{Destination, PatrolPoint};
use crate::world::nav::obstacles::Access;
use crate::world::nav::path::SharedSearches;
use glam::Vec3;
use std::sync::Arc;

pub(super) struct Context<'a> {
    pub id: HordeId,
    pub tick: u32,
    pub config: &'a Arc<Config>,
    /// Any member's, but for its id and its place.
    pub body: Body,
    pub assigned_target: Option<ActorId>,
    pub hunts: bool,
    pub patrol_route: &'a Arc<[PatrolPoint]>,
    pub goal: Option<Destination>,
    pub spot_clips: &'a [Symbol],
    pub reports_damage: bool,
    pub fly_volume: Option<&'a Arc<FlyVolume>>,
    pub collision_mask: u32,
    pub world: &'a WorldView<'a>,
    pub map: &'a MapView,
    /// As most members see it, and as those who are larger do.
    pub grids: [Surrounding<'a>; 2],
    /// As a neighbour has it.
    pub packed_radius: u16,
    /// Where it may plan to go, and where it can step.
    pub access: Access,
    pub stepping: Access,
    /// In ticks.
    pub longest_stride: u32,
    pub strides_per_decision: u32,
    /// In metres from its target.
    pub double_strides_beyond: f32,
    /// The next tick builds a grid from where this one leaves them.
    pub lists_neighbours: bool,
    /// If not, no member has any. Likewise the next.
    pub has_effects: bool,
    pub has_telegraphs: bool,
}

/// What a stride reads beside the context. It cannot be read while requests are served.
#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    pub ground: &'a Ground,
    pub searches: &'a SharedSearches,
}

impl Context<'_> {
    #[inline]
    pub fn body(&self, motion: &Motion, member: &Member) -> Body {
        motion.body(self.id, member, self.body)
    }

    #[inline]
    pub fn grid(&self, motion: &Motion) -> Surrounding<'_> {
        self.grids[usize::from(motion.is_large())]
    }

    /// In seconds.
    #[inline]
    pub fn stride_time(&self, motion: &Motion) -> f32 {
        f32::from(motion.stride_ticks) * self.world.delta
    }

    /// For a stride that is made as an agent's step is.
    #[inline]
    pub fn drive<'a>(&'a self, body: &'a Body, intent: &'a Intent, motion: &Motion) -> Drive<'a> {
        Drive {
            body,
            intent,
            motion: &self.config.motion,
            access: self.access,
            collision_mask: self.collision_mask,
            arrival_distance: 0.0,
            volume: self.fly_volume,
            wants_contact: &|| None,
            push: None,
            review_scale: 1.0,
            around: Surroundings {
                delta: self.stride_time(motion),
                feel_intervals: [f32::MAX; 2],
                nav: self.map.floor(&self.config.motion),
                crowd: self.world.crowd,
                actors: self.world.actors,
                server: None,
            },
        }
    }

    pub fn is_straight_to(&self, member: &Member, feet: Vec3) -> bool {
        let nav = &self.map.nav;
        let Some(mesh) = nav.mesh_under(member.spot) else { return !nav.has_floor() };
        let walk = mesh.trace(member.spot, flat(feet), self.stepping);
        walk.wall.is_none()
            && !walk.cost_changed
            && (walk.end.at.y - feet.y).abs() < self.body.shape.height.max(1.0)
    }
}
