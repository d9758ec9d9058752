//! The bodies that an enemy could bump into. Its navmesh keeps it off the walls, and the crowd keeps it off other
//! enemies, so only near a player, a crate or a moving wall does it need physics. That is most of a 2D enemy's cost.

use crate::space::d2::census;
use crate::space::d2::shapes;
use crate::support::convert::lookup;
use godot::classes::{Engine, PhysicsBody2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// The bodies are listed and measured again after this many ticks.
const LISTING_TICKS: u64 = 6;
/// A body may have come this many pixels nearer since it was read.
const MARGIN: f32 = 4.0;

#[derive(Default)]
struct Traffic {
    /// With how many movers hold each.
    driven: FxHashMap<InstanceId, u32>,
    /// Each with how far it reaches from its origin, and its layers.
    others: Vec<(Gd<PhysicsBody2D>, f32, u32)>,
    /// Those of this tick, from left to right.
    places: Vec<(Vector2, f32, u32)>,
    widest: f32,
    read_in: Option<u64>,
    listed_in: u64,
}

thread_local! {
    static TRAFFIC: RefCell<Traffic> = RefCell::default();
}

/// While this lasts, a body is an enemy's.
pub(super) struct Driven(InstanceId);

impl Driven {
    pub fn new(body: InstanceId) -> Self {
        TRAFFIC.with_borrow_mut(|traffic| *traffic.driven.entry(body).or_default() += 1);
        Self(body)
    }
}

impl Drop for Driven {
    fn drop(&mut self) {
        _ = TRAFFIC.try_with(|traffic| {
            let driven = &mut traffic.borrow_mut().driven;
            driven.entry(self.0).and_modify(|count| *count -= 1);
            (driven.get(&self.0) == Some(&0)).then(|| driven.remove(&self.0));
        });
    }
}

pub fn is_driven(body: InstanceId) -> bool {
    TRAFFIC.with_borrow(|traffic| traffic.driven.contains_key(&body))
}

impl Traffic {
    fn read(&mut self, tick: u64) {
        if self.read_in.replace(tick).is_none() || tick >= self.listed_in + LISTING_TICKS {
            let measure = |body: Gd<PhysicsBody2D>| {
                let (pose, shapes) = (body.get_global_transform(), shapes::of(&body.clone().upcast()));
                let areas = shapes.into_iter().map(|(shape, place)| pose * place * shape.get_rect());
                let reach = areas
                    .map(|area| area.center().distance_to(pose.origin) + area.size.length() * 0.5)
                    .reduce(f32::max)?;
                let layers = body.get_collision_layer();
                Some((body, reach, layers))
            };
            let others = census::moving_bodies().into_iter().filter(|id| !self.driven.contains_key(id));
            self.others = others.filter_map(|id| measure(lookup(Some(id))?)).collect();
            (self.widest, self.listed_in) =
                (self.others.iter().map(|other| other.1).fold(0.0, f32::max), tick);
        }
        let present = self.others.iter().filter(|other| crate::support::scene::is_in_tree(&other.0));
        self.places.clear();
        self.places
            .extend(present.map(|(body, reach, layers)| (body.get_global_position(), *reach, *layers)));
        self.places.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
    }
}

/// Whether a body on one of these layers may be within so many pixels.
pub(super) fn is_near(at: Vector2, reach: f32, mask: u32) -> bool {
    TRAFFIC.with_borrow_mut(|traffic| {
        let tick = Engine::singleton().get_physics_frames();
        (traffic.read_in != Some(tick)).then(|| traffic.read(tick));
        let (reach, span) = (reach + MARGIN, reach + MARGIN + traffic.widest);
        let first = traffic.places.partition_point(|other| other.0.x < at.x - span);
        let mut beside = traffic.places[first..].iter().take_while(|other| other.0.x <= at.x + span);
        beside.any(|(place, own, layers)| layers & mask != 0 && place.distance_to(at) <= reach + own)
    })
}
