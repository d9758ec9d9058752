//! Tells the other peers of a spawner's markers and progress.

use super::controller::SpawnController;
use super::host::Host;
use super::mirror::{Place, Progress};
use super::telegraphs::Telegraph;
use crate::network::{Listener, Topic};
use crate::support::convert::{is_in_bounds, lookup};
use glam::Vec3;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The pressure is sent in so many steps.
const PRESSURE_STEPS: f32 = 50.0;

#[derive(Serialize, Deserialize)]
enum News {
    Progress(Progress),
    /// Those that have come, and those that have gone.
    Markers(Vec<Place>, Vec<Place>),
}

pub struct SpawnerTopic<T: GodotClass> {
    pub node: InstanceId,
    pub controller_of: fn(&Gd<T>) -> Rc<SpawnController>,
}

impl<T: GodotClass> SpawnerTopic<T> {
    fn with(&self, work: impl FnOnce(&SpawnController, &Gd<T>)) {
        if let Some(node) = lookup(Some(self.node)) {
            work(&(self.controller_of)(&node), &node);
        }
    }
}

impl<T: GodotClass> Topic for SpawnerTopic<T>
where
    Gd<T>: Host,
{
    fn publish(&self, listener: &mut Listener) {
        self.with(|controller, node| _ = publish(controller, node, listener));
    }

    fn receive(&self, bytes: &[u8]) {
        self.with(|controller, node| receive(controller, node, bytes));
    }

    fn start_over(&self, _: bool) {
        self.with(|controller, node| controller.forget_mirror(node));
    }
}

fn publish(controller: &SpawnController, host: &dyn Host, listener: &mut Listener) -> Option<()> {
    let (settings, scheduler) = (host.settings()?, controller.scheduler());
    let progress = Progress {
        is_running: scheduler.is_running(&settings.config),
        alive: controller.alive_count(),
        wave: scheduler.waves.wave(),
        upcoming: scheduler.upcoming_count(&settings.config, &settings.waves),
        pressure: (scheduler.director.pressure() * PRESSURE_STEPS).round() / PRESSURE_STEPS,
        phase: scheduler.phase(&settings.config),
    };
    listener.send_if_changed(&News::Progress(progress));
    let shown = scheduler.queue.announced().filter(|_| settings.spawn_delay > 0.0);
    let now: BTreeSet<Place> = shown.map(|it| it.place.feet.to_array().map(f32::to_bits)).collect();
    let before = listener.memory::<RefCell<BTreeSet<Place>>>().replace(now.clone());
    if now != before {
        listener.send(
            &News::Markers(
                now.difference(&before).copied().collect(),
                before.difference(&now).copied().collect(),
            ),
            false,
        );
    }
    Some(())
}

/// This runs scripts.
fn receive(controller: &SpawnController, host: &dyn Host, bytes: &[u8]) {
    match postcard::from_bytes(bytes) {
        Ok(News::Progress(progress)) => controller.mirror.borrow_mut().progress = Some(progress),
        Ok(News::Markers(come, gone)) => {
            let hide = |marker: Option<Telegraph>| {
                marker.into_iter().for_each(|it| controller.telegraphs.hide(host, it))
            };
            for place in gone {
                let marker = controller.mirror.borrow_mut().markers.remove(&place);
                hide(marker);
            }
            for place in come {
                let feet =
                    Some(Vec3::from_array(place.map(f32::from_bits))).filter(|feet| is_in_bounds(*feet));
                let marker = feet.and_then(|feet| controller.telegraphs.show(host, feet));
                let replaced =
                    marker.and_then(|marker| controller.mirror.borrow_mut().markers.insert(place, marker));
                hide(replaced);
            }
        }
        Err(_) => {}
    }
}
