//! What every enemy of a horde may read during its tick.

use super::enemy::{HordeId, Mind, Motion, Presence};
use super::grid::Grid;
use super::ground::Ground;
use super::members::Horde;
use crate::body::{Body, Shape};
use crate::config::Config;
use crate::ids::ActorId;
use crate::locomotion::FlyVolume;
use crate::nav::NavView;
use crate::nav::obstacles::Access;
use crate::nav::path::SharedSearches;
use crate::perception::{Actor, ActorRegistry, Sounds};
use crate::tactics::Dangers;
use std::borrow::Cow;
use std::sync::Arc;

/// Everyone who can be a foe.
#[derive(Clone, Copy)]
pub(crate) struct HordeWorld<'a> {
    pub actors: &'a ActorRegistry,
    pub others: &'a [Horde],
}

impl<'a> HordeWorld<'a> {
    /// `None` if it is dead or gone.
    pub fn foe(self, id: ActorId) -> Option<Cow<'a, Actor>> {
        let Some((horde, enemy)) = HordeId::of(id) else { return self.actors.living(id).map(Cow::Borrowed) };
        let horde = self.others.iter().find(|other| other.id == horde)?;
        let motion =
            horde.motions.get(horde.index_of(enemy)?).filter(|it| it.presence == Presence::Living)?;
        Some(Cow::Owned(horde.as_actor(motion)))
    }
}

pub(super) struct Context<'a> {
    pub id: HordeId,
    pub delta: f32,
    pub tick: u32,
    pub config: &'a Config,
    pub shape: Shape,
    pub named: Option<ActorId>,
    pub world: HordeWorld<'a>,
    pub sounds: &'a Sounds,
    pub dangers: &'a Dangers,
    /// `None` unless they fly.
    pub flock: Option<Flock<'a>>,
    pub grid: &'a Grid,
    pub ground: &'a Ground,
    pub nav: &'a NavView,
    pub searches: &'a SharedSearches,
    /// Where it may plan to go, and where it can step.
    pub access: Access,
    pub stepping: Access,
    pub longest_range: f32,
    /// The cosine of half its field of view.
    pub cone: f32,
}

impl Context<'_> {
    /// It has no yaw, which costs an arc tangent.
    pub fn body(&self, motion: &Motion) -> Body {
        Body { shape: self.shape, ..Body::gliding(self.id.actor(motion.id), motion.feet) }
    }

    pub fn is_straight_to(&self, mind: &Mind, feet: glam::Vec3) -> bool {
        let Some(mesh) = self.nav.mesh_under(mind.spot) else { return !self.nav.has_floor() };
        let walk = mesh.trace(mind.spot, crate::math::flat(feet), self.stepping);
        walk.wall.is_none()
            && !walk.cost_changed
            && (walk.end.at.y - feet.y).abs() < self.shape.height.max(1.0)
    }
}

/// What is the same for all of a horde that flies.
#[derive(Clone, Copy)]
pub(super) struct Flock<'a> {
    pub config: &'a Config,
    pub shape: Shape,
    pub mask: u32,
    pub volume: Option<&'a Arc<FlyVolume>>,
    pub delta: f32,
}
