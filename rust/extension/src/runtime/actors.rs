//! Watches the nodes that are, or could be, someone's target.

use super::life_signs::LifeSigns;
use crate::resources::factions;
use crate::space;
use crate::space::{Rays, Spatial, Tracker};
use crate::support::convert::{actor_id, is_in_bounds};
use crate::support::registry;
use crate::support::registry::BrainNode;
use crate::support::vitals::Vitals;
use enemy_ai_core::world::actors::{Actor, ActorRegistry};
use godot::prelude::*;
use std::rc::Rc;

/// How often each actor's size and health node are looked up again, or it is dropped as unused.
const REVIEW_TICKS: usize = 60;
/// A player may crouch, so whoever has no brain is measured more often.
const CROUCH_TICKS: usize = 10;

struct Watched {
    id: InstanceId,
    node: Spatial,
    tracker: Box<dyn Tracker>,
    vitals: Option<Rc<Vitals>>,
    /// For one who has no vitals.
    life_signs: Option<Rc<LifeSigns>>,
    collider: Option<Rid>,
    /// The body that it is or rides in, while that has a footprint.
    hull: Option<Spatial>,
    /// False while it is out of the tree or in another world.
    present: bool,
    until_review: usize,
    measure_ticks: usize,
}

pub struct WatchedActors {
    world: InstanceId,
    watched: Vec<Watched>,
}

impl WatchedActors {
    pub fn new(world: InstanceId) -> Self {
        Self { world, watched: Vec::new() }
    }

    pub fn nodes(&self) -> impl Iterator<Item = InstanceId> {
        self.watched.iter().map(|watched| watched.id)
    }

    /// Starts watching a node, or keeps it from being dropped.
    pub fn watch(&mut self, id: InstanceId, known: &mut ActorRegistry, rays: &mut dyn Rays) {
        if known.keep(actor_id(id)) {
            return;
        }
        let Some(node) = space::find(Some(id)).filter(|node| node.is_inside_tree()) else { return };
        let collider = node.owning_body().collider();
        if let Some(body) = collider {
            rays.see_through(body);
        }
        let mut actor = Actor::new(node.origin(), node.measure());
        let until_review = REVIEW_TICKS + self.watched.len() % REVIEW_TICKS;
        let measure_ticks = if registry::children::<dyn BrainNode>(&node).next().is_some() {
            REVIEW_TICKS
        } else {
            CROUCH_TICKS
        };
        let mut watched = Watched {
            id,
            tracker: node.space().tracker(&node),
            node,
            vitals: None,
            life_signs: None,
            collider,
            hull: None,
            present: false,
            until_review,
            measure_ticks,
        };
        watched.review(self.world, &mut actor);
        actor.set_visibility(registry::visibility_of(&watched.node));
        actor.alive = watched.is_alive() && is_in_bounds(actor.origin);
        known.insert(actor_id(id), actor);
        self.watched.push(watched);
    }

    /// Nobody looks actors up while the game is `paused`, so none is dropped as unused then.
    pub fn observe(&mut self, delta: f32, paused: bool, known: &mut ActorRegistry, rays: &mut dyn Rays) {
        self.watched.retain_mut(|watched| {
            let Some(actor) = known.get_mut(actor_id(watched.id)) else { return false };
            watched.until_review -= 1;
            let review_is_due = watched.until_review == 0;
            if !watched.node.is_instance_valid() || review_is_due && !paused && !actor.take_used() {
                if let Some(body) = watched.collider {
                    rays.stop_seeing_through(body);
                }
                known.remove(actor_id(watched.id));
                return false;
            }
            if review_is_due {
                watched.until_review = REVIEW_TICKS;
            }
            let origin = watched.tracker.origin();
            if origin.is_none() {
                watched.present = false;
            } else if review_is_due || !watched.present {
                watched.review(self.world, actor);
            }
            if watched.present && watched.until_review.is_multiple_of(watched.measure_ticks) {
                actor.shape = watched.node.space().measure_collider(&watched.node).unwrap_or(actor.shape);
            }
            let origin = origin.filter(|origin| watched.present && is_in_bounds(*origin));
            if let Some(origin) = origin {
                actor.observe(origin, delta);
                watched.follow_hull(actor);
            }
            actor.alive = origin.is_some() && watched.is_alive();
            actor.health = watched.vitals.as_ref().map_or(1.0, |vitals| vitals.get().share());
            true
        });
    }
}

impl Watched {
    fn review(&mut self, world: InstanceId, actor: &mut Actor) {
        actor.faction = factions::of(&self.node);
        actor.flies = registry::children::<dyn BrainNode>(&self.node).any(|brain| brain.dyn_bind().flies());
        self.hull = Some(self.node.owning_body());
        self.follow_hull(actor);
        self.present = self.node.world().is_some_and(|own| own.id == world);
        if self.vitals.as_ref().is_none_or(|vitals| !vitals.node.lookup_validity()) {
            self.vitals = self.node.vitals();
        }
        if self.vitals.is_none() {
            self.life_signs.get_or_insert_with(|| LifeSigns::watch(self.id));
        }
    }

    #[inline]
    fn follow_hull(&mut self, actor: &mut Actor) {
        let Some(hull) = &self.hull else { return };
        match hull.is_in_tree().then(|| hull.space().footprint(hull)).flatten() {
            Some(mut footprint) => {
                footprint.centre += hull.origin() - actor.origin;
                **actor.footprint.get_or_insert_with(|| Box::new(footprint)) = footprint;
            }
            None => (self.hull, actor.footprint) = (None, None),
        }
    }

    fn is_alive(&self) -> bool {
        let seems_dead = || self.life_signs.as_ref().is_some_and(|signs| signs.is_dead());
        self.present && !self.vitals.as_ref().map_or_else(seems_dead, |vitals| vitals.get().is_dead())
    }
}
