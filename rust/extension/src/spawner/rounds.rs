//! The spawner's tick: announce a batch, then bring it in. Any step can run a game's scripts, so
//! the node is bound only briefly, and may be gone after each.

use super::EnemySpawner;
use super::placement::Request;
use super::telegraph::Marker;
use crate::convert::to_engine;
use crate::{runtime, scene};
use enemy_ai_core::Shape;
use glam::Vec3;
use godot::prelude::*;

pub(super) struct Announcement {
    pub feet: Vec3,
    pub marker: Option<Marker>,
    yaw: f32,
    time_left: f32,
}

impl EnemySpawner {
    pub fn tick(mut this: Gd<Self>, delta: f32) {
        Self::collect(&mut this);
        Self::collect_markers(&mut this);
        if !scene::is_in_tree(&this) || !this.can_process() {
            return;
        }
        Self::prewarm(&mut this);
        let most = this.bind_mut().advance_clocks(delta);
        for step in [Self::announce_one, Self::bring_in_one] {
            for _ in 0..most {
                if !scene::is_in_tree(&this) || step(&mut this).is_none() {
                    break;
                }
            }
        }
        Self::collect_markers(&mut this);
    }

    fn taken(&self) -> u32 {
        self.stock.alive_count() + self.announced.len() as u32
    }

    /// Returns how many may be announced, and how many spawned, in this tick.
    fn advance_clocks(&mut self, delta: f32) -> u32 {
        self.announced.iter_mut().for_each(|announcement| announcement.time_left -= delta);
        self.placement.begin_tick();
        let autostart = self.autostart;
        if *self.running.get_or_insert(autostart) {
            let (pace, taken) = (self.pace(), self.taken());
            // Rounds do not pile up behind one that finds no room.
            self.unplaced =
                self.unplaced.max(self.schedule.update(&pace, taken, delta)).min(pace.room(taken));
            // Keeps the copy of the map current while there are no enemies.
            self.base().get_world_3d().and_then(|world| {
                runtime::with_stage(&world, |stage| stage.map_index(world.get_navigation_map()))
            });
        }
        if self.max_spawns_per_tick == 0 { u32::MAX } else { self.max_spawns_per_tick as u32 }
    }

    fn find_place(&mut self, near: Option<Vec3>, shape: Shape) -> Option<(Vec3, f32)> {
        let node = self.to_gd().upcast::<Node3D>();
        let world = node.get_world_3d()?;
        let request = Request {
            spawner: node,
            area_size: self.area_size,
            target: self.get_target(),
            shape,
            layers: self.stock.navigation_layers,
            near,
        };
        let found = runtime::with_stage(&world, |stage| {
            self.placement.find(&request, world.get_navigation_map(), stage, &mut self.random)
        })?;
        found.inspect_err(|problem| problem.iter().for_each(|problem| self.complain(problem))).ok()
    }

    fn announce_one(this: &mut Gd<Self>) -> Option<()> {
        if this.bind().unplaced == 0 || this.bind().pace().room(this.bind().taken()) == 0 {
            return None;
        }
        let shape = Self::enemy_shape(this)?;
        let (feet, yaw) = this.bind_mut().find_place(None, shape)?;
        let time_left = this.bind().spawn_delay as f32;
        {
            let spawner = &mut *this.bind_mut();
            spawner.unplaced = spawner.unplaced.saturating_sub(1);
            spawner.placement.reserve(feet);
            spawner.announced.push_back(Announcement { feet, marker: None, yaw, time_left });
        }
        let marker = if time_left > 0.0 { Self::show_marker(this, feet) } else { None };
        {
            let spawner = &mut *this.is_instance_valid().then(|| this.bind_mut())?;
            match spawner.announced.back_mut().filter(|last| last.feet == feet) {
                Some(last) => last.marker = marker,
                None => spawner.telegraphs.retire(marker),
            }
        }
        this.emit_signal("spawn_telegraphed", vslice![to_engine(feet)]);
        Some(())
    }

    fn bring_in_one(this: &mut Gd<Self>) -> Option<()> {
        let index = this.bind().announced.iter().position(|announcement| announcement.time_left <= 1e-4)?;
        let shape = Self::enemy_shape(this);
        let (feet, yaw, shape) = {
            let spawner = &mut *this.bind_mut();
            let due = spawner.announced.remove(index)?;
            spawner.placement.release(due.feet);
            spawner.telegraphs.retire(due.marker);
            // Someone may have walked onto the marker, or the limit may have been lowered.
            let shape = shape.filter(|_| spawner.pace().room(spawner.taken()) > 0)?;
            let Some((feet, _)) = spawner.find_place(Some(due.feet), shape) else {
                spawner.unplaced += 1;
                return Some(());
            };
            spawner.placement.occupy(feet);
            (feet, due.yaw, shape)
        };
        Self::launch(this, feet, yaw, &shape);
        Some(())
    }

    pub(super) fn spawn_now(mut this: Gd<Self>, at: Vec3) -> Option<Gd<Node3D>> {
        let shape = Self::enemy_shape(&mut this)?;
        let (feet, yaw) = {
            let spawner = &mut *this.bind_mut();
            let (feet, yaw) =
                (spawner.pace().room(spawner.taken()) > 0).then(|| spawner.find_place(Some(at), shape))??;
            spawner.placement.occupy(feet);
            (feet, yaw)
        };
        Self::launch(&mut this, feet, yaw, &shape)
    }
}
