//! Watches the nodes that are, or could be, someone's target.

use super::Rays;
use crate::convert::{actor_id, lookup, to_core};
use crate::nodes::{AIHealth, Vitals};
use crate::{body, scene};
use enemy_ai_core::senses::{Actor, Cast};
use godot::classes::{CollisionObject3D, PhysicsBody3D};
use godot::prelude::*;

/// How often each actor's size and health node are looked up again, or it is dropped as unused.
const REVIEW_TICKS: usize = 60;

struct Watched {
    id: InstanceId,
    node: Gd<Node3D>,
    vitals: Option<Vitals>,
    collider: Option<Rid>,
    /// False while it is out of the tree or in another world.
    present: bool,
    until_review: usize,
}

pub struct Actors {
    pub cast: Cast,
    world: InstanceId,
    watched: Vec<Watched>,
}

impl Actors {
    pub fn new(world: InstanceId) -> Self {
        Self { cast: Cast::default(), world, watched: Vec::new() }
    }

    /// Starts watching a node, or keeps it from being dropped.
    pub fn watch(&mut self, id: InstanceId, rays: &mut Rays) {
        if self.cast.keep(actor_id(id)) {
            return;
        }
        let Some(node) = lookup::<Node3D>(Some(id)).filter(|node| node.is_inside_tree()) else { return };
        let collider = collider_of(&node);
        collider.into_iter().for_each(|body| rays.see_through(body));
        let mut actor = Actor::new(to_core(node.get_global_position()), body::measure(&node));
        let until_review = REVIEW_TICKS + self.watched.len() % REVIEW_TICKS;
        let mut watched = Watched { id, node, vitals: None, collider, present: false, until_review };
        watched.review(self.world);
        actor.alive = watched.is_alive() && actor.origin.is_finite();
        self.cast.insert(actor_id(id), actor);
        self.watched.push(watched);
    }

    pub fn observe(&mut self, delta: f32, rays: &mut Rays) {
        self.watched.retain_mut(|watched| {
            let Some(actor) = self.cast.get_mut(actor_id(watched.id)) else { return false };
            watched.until_review -= 1;
            let review_is_due = watched.until_review == 0;
            if !watched.node.is_instance_valid() || review_is_due && !actor.take_used() {
                watched.collider.into_iter().for_each(|body| rays.stop_seeing_through(body));
                self.cast.remove(actor_id(watched.id));
                return false;
            }
            if review_is_due {
                watched.until_review = REVIEW_TICKS;
            }
            if !watched.node.is_inside_tree() {
                watched.present = false;
            } else if review_is_due || !watched.present {
                watched.review(self.world);
            }
            let origin = watched
                .present
                .then(|| to_core(watched.node.get_global_position()))
                .filter(|origin| origin.is_finite());
            origin.into_iter().for_each(|origin| actor.observe(origin, delta));
            actor.alive = origin.is_some() && watched.is_alive();
            true
        });
    }
}

impl Watched {
    fn review(&mut self, world: InstanceId) {
        self.present = self.node.get_world_3d().is_some_and(|own| own.instance_id() == world);
        // While its node exists, the health is shared with it.
        if self.vitals.as_ref().is_none_or(|vitals| std::rc::Rc::strong_count(vitals) == 1) {
            self.vitals = AIHealth::serving(&self.node).map(|health| health.bind().vitals.clone());
        }
    }

    fn is_alive(&self) -> bool {
        self.present && self.vitals.as_ref().is_none_or(|vitals| !vitals.get().is_dead())
    }
}

/// A target may be a marker on a body, or a root above one.
fn collider_of(node: &Gd<Node3D>) -> Option<Rid> {
    let own = scene::owning_body(node.clone()).try_cast::<CollisionObject3D>().ok();
    own.or_else(|| scene::children::<PhysicsBody3D>(node).next().map(Gd::upcast))
        .map(|collider| collider.get_rid())
}
