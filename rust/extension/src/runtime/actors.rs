//! Watches the nodes that are, or could be, someone's target.

use super::rays::Rays;
use crate::convert::{actor_id, is_place, lookup, to_core, to_engine};
use crate::nodes::{AIHealth, Vitals};
use crate::pawn::Pawn;
use crate::{body, scene};
use enemy_ai_core::perception::{Actor, ActorRegistry};
use godot::prelude::*;

/// How often each actor's size and health node are looked up again, or it is dropped as unused.
const REVIEW_TICKS: usize = 60;
/// A player may crouch, so whoever has no brain is measured more often.
const CROUCH_TICKS: usize = 10;

struct Watched {
    id: InstanceId,
    node: Gd<Node3D>,
    vitals: Option<Vitals>,
    collider: Option<Rid>,
    /// False while it is out of the tree or in another world.
    present: bool,
    until_review: usize,
    measure_ticks: usize,
}

pub struct Actors {
    pub cast: ActorRegistry,
    world: InstanceId,
    watched: Vec<Watched>,
}

impl Actors {
    pub fn new(world: InstanceId) -> Self {
        Self { cast: ActorRegistry::default(), world, watched: Vec::new() }
    }

    /// Starts watching a node, or keeps it from being dropped.
    pub fn watch(&mut self, id: InstanceId, rays: &mut Rays) {
        if self.cast.keep(actor_id(id)) {
            return;
        }
        let Some(node) = lookup::<Node3D>(Some(id)).filter(|node| node.is_inside_tree()) else { return };
        let collider =
            scene::collider_of(&scene::owning_body(node.clone())).map(|collider| collider.get_rid());
        if let Some(body) = collider {
            rays.see_through(body);
        }
        let mut actor = Actor::new(to_core(node.get_global_position()), body::measure(&node));
        let until_review = REVIEW_TICKS + self.watched.len() % REVIEW_TICKS;
        let measure_ticks = if Pawn::on(&node).is_some() { REVIEW_TICKS } else { CROUCH_TICKS };
        let mut watched =
            Watched { id, node, vitals: None, collider, present: false, until_review, measure_ticks };
        watched.review(self.world, &mut actor);
        actor.visibility = crate::server::visibility_of(&watched.node);
        actor.alive = watched.is_alive() && is_place(to_engine(actor.origin));
        self.cast.insert(actor_id(id), actor);
        self.watched.push(watched);
    }

    /// Nobody looks actors up while the game is `paused`, so none is dropped as unused then.
    pub fn observe(&mut self, delta: f32, paused: bool, rays: &mut Rays) {
        self.watched.retain_mut(|watched| {
            let Some(actor) = self.cast.get_mut(actor_id(watched.id)) else { return false };
            watched.until_review -= 1;
            let review_is_due = watched.until_review == 0;
            if !watched.node.is_instance_valid() || review_is_due && !paused && !actor.take_used() {
                if let Some(body) = watched.collider {
                    rays.stop_seeing_through(body);
                }
                self.cast.remove(actor_id(watched.id));
                return false;
            }
            if review_is_due {
                watched.until_review = REVIEW_TICKS;
            }
            // Each use of a handle checks it anew, which a battle notices.
            let node: &Node3D = &watched.node;
            let origin = node.is_inside_tree().then(|| node.get_global_position());
            if origin.is_none() {
                watched.present = false;
            } else if review_is_due || !watched.present {
                watched.review(self.world, actor);
            }
            if watched.present && watched.until_review.is_multiple_of(watched.measure_ticks) {
                actor.shape = body::measure_collider(&watched.node).unwrap_or(actor.shape);
            }
            let origin = origin.filter(|origin| watched.present && is_place(*origin)).map(to_core);
            if let Some(origin) = origin {
                actor.observe(origin, delta);
            }
            actor.alive = origin.is_some() && watched.is_alive();
            true
        });
    }
}

impl Watched {
    fn review(&mut self, world: InstanceId, actor: &mut Actor) {
        actor.faction = crate::profiles::factions::of(&self.node);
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
