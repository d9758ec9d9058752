//! The ledges of a map's copy, for one kind of body in a side view.

use super::level::Level;
use super::volumes;
use crate::space::d2::body::is_driven;
use crate::space::d2::convert::to_ground;
use crate::space::d2::{census, shapes};
use crate::support::convert::{actor_id, lookup};
use crate::support::scene;
use enemy_ai_core::brain::MapId;
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::world::nav::Floor;
use enemy_ai_core::world::nav::ledges::{LedgeBaker, Prop, PropKind};
use enemy_ai_core::world::nav::plan::{Agility, Rect, Traveller};
use godot::classes::physics_server_2d::AreaParameter;
use godot::classes::{PhysicsBody2D, PhysicsServer2D, World2D};
use godot::prelude::*;

/// For a project that has turned gravity off, and has its own in scripts. In pixels a second squared.
const USUAL_GRAVITY: f32 = 980.0;
/// The bodies that can move are listed and measured again after this many ticks.
const LISTING_TICKS: u8 = 10;

pub(super) struct Ledges {
    agility: Agility,
    world: InstanceId,
    /// With what [`identity`] gave for its level.
    baker: Option<(LedgeBaker, [u32; 2])>,
    /// Each with the box round its shapes, in its own coordinates.
    bodies: Vec<(Gd<PhysicsBody2D>, Rect2, PropKind)>,
    until_listing: u8,
}

impl Ledges {
    pub fn new(agility: Agility, world: InstanceId) -> Self {
        Self { agility, world, baker: None, bodies: Vec::new(), until_listing: 0 }
    }

    /// `delta` is as for [`LedgeBaker::update`].
    pub fn update(
        &mut self,
        (level, traveller): (&Level, &Traveller),
        delta: Option<f32>,
        map: MapId,
        sim: &mut Simulation,
    ) {
        self.until_listing =
            self.until_listing.checked_sub(1).filter(|_| delta.is_some()).unwrap_or(LISTING_TICKS);
        if self.until_listing == LISTING_TICKS {
            let is_part_of_level = |id: &InstanceId| !is_driven(*id) && !sim.actors().contains(actor_id(*id));
            let ids =
                census::moving_bodies().into_iter().chain(level.moved_bodies()).filter(is_part_of_level);
            let ids = std::collections::BTreeSet::from_iter(ids);
            self.bodies =
                ids.into_iter().filter_map(|id| measure(lookup(Some(id))?, traveller.mask)).collect();
        }
        let gravity = self.gravity();
        self.baker.take_if(|(baker, made_for)| *made_for != identity(level) || baker.gravity() != gravity);
        let (baker, _) = self.baker.get_or_insert_with(|| {
            sim.nav_mut(map).set_floor(Floor::Ledges);
            (LedgeBaker::new(traveller, self.agility, gravity), identity(level))
        });
        if !level.is_drawn() {
            return sim.set_platforms(map, baker.platforms(&level.plan));
        }
        let props: Vec<_> = self.bodies.iter().filter_map(prop).collect();
        let platforms =
            baker.update(&level.plan, (&props, &volumes::obstacles(self.world)), delta, sim.workers());
        sim.set_platforms(map, platforms);
    }

    pub fn is_ready_for(&self, level: &Level) -> bool {
        self.baker.as_ref().is_some_and(|(baker, made_for)| *made_for == identity(level) && baker.is_ready())
    }

    /// As [`LedgeBaker::get_ready`].
    pub fn get_ready(&mut self) {
        self.baker.iter_mut().for_each(|(baker, _)| baker.get_ready());
    }

    /// In metres a second squared.
    fn gravity(&self) -> f32 {
        let space = lookup::<World2D>(Some(self.world)).map(|world| world.get_space());
        let set = space.and_then(|it| {
            PhysicsServer2D::singleton().area_get_param(it, AreaParameter::GRAVITY).try_to().ok()
        });
        to_ground(
            Vector2::DOWN * set.filter(|gravity: &f32| (1.0..1e6).contains(gravity)).unwrap_or(USUAL_GRAVITY),
        )
        .y
    }
}

/// Each new level gets a new baker, since only a first graph is made in the background whatever its size.
fn identity(level: &Level) -> [u32; 2] {
    [level.generation, level.replacements]
}

fn measure(body: Gd<PhysicsBody2D>, mask: u32) -> Option<(Gd<PhysicsBody2D>, Rect2, PropKind)> {
    (body.get_collision_layer() & mask != 0 && !body.is_class("CharacterBody2D")).then_some(())?;
    let shapes = shapes::listed(&body.clone().upcast());
    let area = shapes.iter().map(|(shape, place, _)| *place * shape.get_rect()).reduce(Rect2::merge)?;
    let is_one_way = shapes.iter().all(|shape| shape.2);
    let kind =
        if body.is_class("StaticBody2D") { PropKind::Platform { is_one_way } } else { PropKind::Crate };
    Some((body, area, kind))
}

fn prop((body, area, kind): &(Gd<PhysicsBody2D>, Rect2, PropKind)) -> Option<Prop> {
    let area = scene::is_in_tree(body)
        .then(|| body.get_global_transform() * *area)
        .filter(|area| area.is_finite())?;
    let bounds = Rect::around([area.position, area.end()].map(to_ground));
    Some(Prop { id: body.instance_id().to_i64() as u64, bounds, kind: *kind })
}
