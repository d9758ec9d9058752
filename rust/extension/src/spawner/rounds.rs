//! The spawner's tick: announce a batch, then bring it in. Any step can run a game's scripts, so
//! the node is bound only briefly, and may be gone after each.

use super::EnemySpawner;
use super::placement::Request;
use super::stock::Breed;
use super::telegraph::Marker;
use crate::convert::to_engine;
use crate::profiles::values::Scene;
use crate::{runtime, scene};
use glam::Vec3;
use godot::prelude::*;

/// Whatever `max_spawns_per_tick` says, so that handlers which spawn more cannot hang a tick.
const MOST_IN_A_TICK: u32 = 100_000;

pub(super) struct Announcement {
    pub feet: Vec3,
    pub marker: Option<Marker>,
    pub scene: Scene,
    pub yaw: f32,
    pub time_left: f32,
}

impl EnemySpawner {
    pub fn tick(mut this: Gd<Self>, delta: f32) {
        Self::check_authority(&mut this);
        Self::collect(&mut this);
        Self::collect_markers(&mut this);
        if !scene::is_in_tree(&this) || !this.can_process() || this.bind().is_puppet {
            return;
        }
        Self::prewarm(&mut this);
        let Some(phase) = scene::is_in_tree(&this).then(|| this.bind_mut().direct(delta)) else { return };
        let news = this.bind_mut().advance_clocks(delta);
        for (signal, arguments) in
            phase.map(|phase| ("pacing_changed", vec![phase.to_variant()])).into_iter().chain(news)
        {
            this.is_instance_valid().then(|| this.emit_signal(signal, &arguments));
        }
        if this.is_instance_valid() && this.bind_mut().finish_waves() {
            this.emit_signal("all_waves_finished", &[]);
        }
        let Some(most) = this.is_instance_valid().then(|| this.bind().max_spawns_per_tick as u32) else {
            return;
        };
        for step in [Self::announce_one, Self::bring_in_one] {
            for _ in 0..if most == 0 { MOST_IN_A_TICK } else { most } {
                if !scene::is_in_tree(&this) || step(&mut this).is_none() {
                    break;
                }
            }
        }
        Self::collect_markers(&mut this);
    }

    fn room(&self) -> u32 {
        self.pace().room(self.stock.alive_count() + self.announced.len() as u32)
    }

    /// Returns a signal to send.
    fn advance_clocks(&mut self, delta: f32) -> Option<(&'static str, Vec<Variant>)> {
        self.announced.iter_mut().for_each(|announcement| announcement.time_left -= delta);
        self.placement.begin_tick();
        let autostart = self.autostart;
        self.running.get_or_insert(autostart).then_some(())?;
        // Keeps the copy of the map current while there are no enemies.
        let world = self.base().get_world_3d()?;
        runtime::with_stage(&world, |stage| stage.map_index(world.get_navigation_map()));
        let room = if self.is_relaxing() { 0 } else { self.room() };
        if let Some(problem) = self.placement.stall.update(room > 0 && !self.unplaced.is_empty(), delta) {
            self.complain(problem);
        }
        if self.has_waves() {
            return self.advance_waves(room.saturating_sub(self.unplaced.len() as u32), delta);
        }
        let (pace, taken) = (self.pace(), self.stock.alive_count() + self.announced.len() as u32);
        let batch = if self.is_relaxing() { 0 } else { self.schedule.update(&pace, taken, delta) };
        // Rounds do not pile up behind one that finds no room.
        self.unplaced.resize(self.unplaced.len().max(batch as usize).min(room as usize), None);
        None
    }

    /// Those who were announced have no place again.
    pub(super) fn call_off(&mut self) {
        for announcement in std::mem::take(&mut self.announced).into_iter().rev() {
            self.placement.release(announcement.feet);
            self.telegraphs.retire(announcement.marker);
            self.unplaced.push_front(announcement.scene);
        }
    }

    fn find_place(&mut self, near: Option<Vec3>, breed: &Breed, is_fair: bool) -> Option<(Vec3, f32)> {
        let node = self.to_gd().upcast::<Node3D>();
        let world = node.is_inside_tree().then(|| node.get_world_3d())??;
        let request = Request {
            spawner: node,
            area_size: self.area_size,
            target: self.get_target(),
            shape: breed.shape,
            layers: breed.layers,
            near,
            fairness: if is_fair { self.fairness() } else { Default::default() },
        };
        let found = runtime::with_stage(&world, |stage| {
            self.placement.find(&request, world.get_navigation_map(), stage, &mut self.random)
        })?;
        found.inspect_err(|problem| problem.iter().for_each(|problem| self.complain(problem))).ok()
    }

    fn announce_one(this: &mut Gd<Self>) -> Option<()> {
        let may_go =
            |spawner: &Self| spawner.running == Some(true) && spawner.room() > 0 && !spawner.is_relaxing();
        let scene = this.bind().unplaced.front().cloned().filter(|_| may_go(&this.bind()))?;
        let breed = Self::breed(this, &scene);
        let (feet, time_left) = {
            let spawner = &mut *this.is_instance_valid().then(|| this.bind_mut())?;
            let Some(breed) = breed else {
                // A wave must not wait for ever on an enemy that cannot be made.
                return spawner.unplaced.pop_front().map(drop);
            };
            let (feet, yaw) = spawner.find_place(None, &breed, true)?;
            spawner.unplaced.pop_front()?;
            let time_left = spawner.spawn_delay as f32;
            spawner.placement.reserve(feet);
            spawner.announced.push_back(Announcement { feet, marker: None, scene, yaw, time_left });
            (feet, time_left)
        };
        if time_left > 0.0 {
            Self::mark(this, feet);
        }
        this.is_instance_valid().then(|| _ = this.emit_signal("spawn_telegraphed", vslice![to_engine(feet)]))
    }

    /// Shows the marker of the announcement that was made last.
    pub(super) fn mark(this: &mut Gd<Self>, feet: Vec3) {
        let marker = Self::show_marker(this, feet);
        if this.is_instance_valid() {
            let spawner = &mut *this.bind_mut();
            match spawner.announced.back_mut().filter(|last| last.feet == feet && last.marker.is_none()) {
                Some(last) => last.marker = marker,
                None => spawner.telegraphs.retire(marker),
            }
        }
    }

    fn bring_in_one(this: &mut Gd<Self>) -> Option<()> {
        let due = {
            let spawner = &mut *this.bind_mut();
            let index = spawner.announced.iter().position(|announcement| announcement.time_left <= 1e-4)?;
            let mut due = spawner.announced.remove(index)?;
            spawner.placement.release(due.feet);
            spawner.telegraphs.retire(due.marker.take());
            due
        };
        let breed = Self::breed(this, &due.scene)?;
        let feet = {
            let spawner = &mut *this.bind_mut();
            // Someone may have walked onto the marker, or the limit may have been lowered.
            let Some((feet, _)) =
                (spawner.room() > 0).then(|| spawner.find_place(Some(due.feet), &breed, true)).flatten()
            else {
                spawner.unplaced.push_back(due.scene);
                return Some(());
            };
            spawner.placement.occupy(feet);
            feet
        };
        Self::launch(this, &breed, feet, due.yaw, None);
        Some(())
    }

    pub(super) fn spawn_now(mut this: Gd<Self>, at: Vec3) -> Option<Gd<Node3D>> {
        let breed = Self::breed(&mut this, &None)?;
        let (feet, yaw) = {
            let spawner = &mut *this.bind_mut();
            let (feet, yaw) = (spawner.room() > 0).then(|| spawner.find_place(Some(at), &breed, false))??;
            spawner.placement.occupy(feet);
            (feet, yaw)
        };
        Self::launch(&mut this, &breed, feet, yaw, None)
    }
}
