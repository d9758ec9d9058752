//! The boxes of every `AINavVolume` and `AIDoor` that is in a tree.

use crate::space::d3::convert::box_corners;
use crate::space::placed::{Placing, fresh_id};
use crate::support::convert::{actor_id, is_in_bounds, lookup};
use crate::support::vitals::Vitals;
use crate::support::{report, scene};
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::math::flat;
use enemy_ai_core::world::nav::obstacles::{Door, Obstacle, ObstacleId, ObstacleKind, Outline};
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A door's parent is searched for health this seldom, in ticks.
const HEALTH_TICKS: u64 = 30;
/// Someone who has been away from a door for this many ticks asks again.
const ASKING_TICKS: u64 = 60;
/// One who still waits asks again after this many seconds, since someone may have pushed the door shut.
const KNOCKING_TIME: u64 = 3;
/// For this many ticks after it has opened, a door's leaf is still the door and no obstacle.
const SWINGING_TICKS: u64 = 120;
/// A solid this near to a door's box is its leaf, in metres.
const LEAF_DISTANCE: f32 = 0.3;

/// Shared with the node, so that it need not be bound.
pub struct Volume {
    pub size: Cell<Vector3>,
    /// For a door, that it is shut.
    pub is_blocked: Cell<bool>,
    pub is_locked: Cell<bool>,
    pub travel_cost: Cell<f32>,
    is_door: bool,
    id: ObstacleId,
}

impl Volume {
    pub fn area(size: Vector3) -> Rc<Self> {
        Self::new(size, false)
    }

    pub fn door(size: Vector3) -> Rc<Self> {
        Self::new(size, true)
    }

    fn new(size: Vector3, is_door: bool) -> Rc<Self> {
        let (is_blocked, is_locked, travel_cost) = (true.into(), false.into(), 1.0.into());
        Rc::new(Self { size: size.into(), is_blocked, is_locked, travel_cost, is_door, id: fresh_id() })
    }
}

/// By parent, in one tick. All doors search in the same tick, since many may share a parent that is a whole level.
type FoundHealth = FxHashMap<InstanceId, Option<Rc<Vitals>>>;

struct Entry {
    volume: Rc<Volume>,
    node: InstanceId,
    world: InstanceId,
    /// The transform and the size that `obstacle` was made for.
    shaped_for: Option<(Transform3D, Vector3)>,
    obstacle: Option<Obstacle>,
    has_warned: bool,
    vitals: Option<Rc<Vitals>>,
    /// The ticks at which the health was looked for, and at which it was last shut.
    searched_at: Option<u64>,
    shut_at: Option<u64>,
    /// Each with the ticks at which it last waited, and last asked.
    askers: Vec<(ActorId, u64, u64)>,
}

thread_local! {
    static ENTRIES: RefCell<BTreeMap<ObstacleId, Entry>> = RefCell::default();
}

fn now() -> u64 {
    Engine::singleton().get_physics_frames()
}

pub fn enter(volume: &Rc<Volume>, node: &Gd<Node3D>) {
    let Some(world) = node.get_world_3d().filter(|_| !scene::in_editor()) else { return };
    let entry = Entry {
        volume: volume.clone(),
        node: node.instance_id(),
        world: world.instance_id(),
        shaped_for: None,
        obstacle: None,
        has_warned: false,
        vitals: None,
        searched_at: None,
        shut_at: None,
        askers: Vec::new(),
    };
    ENTRIES.with_borrow_mut(|entries| entries.insert(volume.id, entry));
}

/// `None` unless it is finite, and within bounds.
pub fn outline_of(transform: Transform3D, size: Vector3) -> Option<Outline> {
    let corners = box_corners(transform, size);
    Outline::around(&corners, 0.0).filter(|_| corners.into_iter().all(is_in_bounds))
}

pub fn leave(volume: &Volume) {
    ENTRIES.with_borrow_mut(|entries| entries.remove(&volume.id));
}

pub(super) fn first_in(world: InstanceId) -> Option<InstanceId> {
    ENTRIES.with_borrow(|entries| entries.values().find(|entry| entry.world == world).map(|entry| entry.node))
}

pub(super) fn place(world: InstanceId, placing: &mut Placing) {
    ENTRIES.with_borrow_mut(|entries| {
        let mut found = FoundHealth::default();
        for (id, entry) in entries.iter_mut().filter(|entry| entry.1.world == world) {
            entry.obstacle(&mut found).into_iter().for_each(|obstacle| placing.want(*id, obstacle));
        }
    });
}

/// All that make a difference to anyone.
#[cfg(not(d3))]
pub(super) fn obstacles(world: InstanceId) -> Vec<(ObstacleId, Obstacle)> {
    ENTRIES.with_borrow_mut(|entries| {
        let (mut found, own) =
            (FoundHealth::default(), entries.iter_mut().filter(|entry| entry.1.world == world));
        own.filter_map(|(id, entry)| Some((*id, entry.obstacle(&mut found)?.clone()))).collect()
    })
}

/// The boxes of all doors, shut or open.
#[cfg(not(d3))]
pub(super) fn doorways(world: InstanceId) -> Vec<Outline> {
    let outline = |entry: &Entry| {
        outline_of(lookup::<Node3D>(Some(entry.node))?.get_global_transform(), entry.volume.size.get())
    };
    ENTRIES.with_borrow(|entries| {
        entries
            .values()
            .filter(|entry| entry.world == world && entry.volume.is_door)
            .filter_map(outline)
            .collect()
    })
}

/// Whether a solid at this point belongs to a door that is shut, or has only just opened.
pub(super) fn is_door_leaf(world: InstanceId, point: Vec3) -> bool {
    let is_at = |entry: &Entry| {
        entry.obstacle.as_ref().is_some_and(|Obstacle { outline, .. }| {
            let reach = outline.reach(0.0);
            outline.distance(flat(point)) <= LEAF_DISTANCE && (reach.min.y..=reach.max.y).contains(&point.y)
        })
    };
    let is_door =
        |entry: &&Entry| entry.world == world && entry.shut_at.is_some_and(|at| now() < at + SWINGING_TICKS);
    ENTRIES.with_borrow(|entries| entries.values().filter(is_door).any(is_at))
}

/// Notes that someone waits at a door. Returns the door's node, unless they have just asked.
pub fn ask(door: ObstacleId, asker: ActorId) -> Option<InstanceId> {
    ENTRIES.with_borrow_mut(|entries| {
        let (entry, now) = (entries.get_mut(&door)?, now());
        let interval = KNOCKING_TIME * Engine::singleton().get_physics_ticks_per_second() as u64;
        entry
            .askers
            .retain(|(_, waited_at, asked_at)| now < waited_at + ASKING_TICKS && now < asked_at + interval);
        if let Some(known) = entry.askers.iter_mut().find(|known| known.0 == asker) {
            known.1 = now;
            return None;
        }
        entry.askers.push((asker, now, now));
        Some(entry.node)
    })
}

pub fn node_of(door: ObstacleId) -> Option<Gd<Node3D>> {
    lookup(ENTRIES.with_borrow(|entries| entries.get(&door).map(|entry| entry.node)))
}

impl Entry {
    /// `None` while it makes no difference to anyone.
    fn obstacle(&mut self, found: &mut FoundHealth) -> Option<&Obstacle> {
        let node = lookup::<Node3D>(Some(self.node))?;
        let (is_blocked, cost) = (self.volume.is_blocked.get(), self.volume.travel_cost.get());
        let kind = if self.volume.is_door {
            let door = is_blocked.then(|| self.shut_door(&node, found)).flatten();
            self.askers.retain(|_| door.is_some());
            ObstacleKind::Door(door?)
        } else if is_blocked {
            ObstacleKind::Wall
        } else {
            (cost != 1.0).then_some(ObstacleKind::Cost(cost))?
        };
        let (transform, size) = (node.get_global_transform(), self.volume.size.get());
        if self.shaped_for.replace((transform, size)) != Some((transform, size)) {
            self.obstacle = outline_of(transform, size).map(|outline| Obstacle { outline, kind });
            let is_sound = self.obstacle.is_some();
            if !is_sound && !std::mem::replace(&mut self.has_warned, true) {
                report::warn(
                    self.node,
                    "it is ignored, because its box is not finite, or is over 10,000 km out. Check its position and its scale.",
                );
            }
        }
        let obstacle = self.obstacle.as_mut()?;
        obstacle.kind = kind;
        Some(obstacle)
    }

    /// `None` once it has been broken down.
    fn shut_door(&mut self, node: &Node3D, found: &mut FoundHealth) -> Option<Door> {
        let (parent, now) = (node.get_parent().and_then(|parent| parent.try_cast().ok()), now());
        if self.searched_at.is_none_or(|at| now / HEALTH_TICKS != at / HEALTH_TICKS) {
            let search = |parent: &Gd<Node3D>| {
                found.entry(parent.instance_id()).or_insert_with(|| Vitals::of(parent)).clone()
            };
            (self.vitals, self.searched_at) = (parent.as_ref().and_then(search), Some(now));
        }
        if self.vitals.as_ref().is_some_and(|vitals| vitals.get().is_dead()) {
            return None;
        }
        self.shut_at = Some(now);
        Some(Door {
            is_locked: self.volume.is_locked.get(),
            victim: parent.filter(|_| self.vitals.is_some()).map(|parent| actor_id(parent.instance_id())),
        })
    }
}
