//! What the other peers see of a spawner, beside its enemies: its markers, and how far it has got.

use super::controller::SpawnController;
use super::host::Host;
use super::telegraphs::Telegraph;
use crate::network::Listener;
use crate::support::convert::is_in_bounds;
use enemy_ai_core::spawn::Phase;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// The pressure is sent in so many steps.
const PRESSURE_STEPS: f32 = 50.0;

/// The bits of a marker's position.
type Place = [u32; 3];

/// What its getters answer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Progress {
    pub is_running: bool,
    pub alive: u32,
    pub wave: u32,
    pub upcoming: u64,
    pub pressure: f32,
    pub phase: Phase,
}

#[derive(Serialize, Deserialize)]
enum News {
    Progress(Progress),
    /// Those that have come, and those that have gone.
    Markers(Vec<Place>, Vec<Place>),
}

#[derive(Default)]
pub(super) struct Mirror {
    progress: Option<Progress>,
    markers: BTreeMap<Place, Telegraph>,
}

impl SpawnController {
    /// That of the authority, on a peer that has been told of it.
    pub fn shown_progress(&self) -> Option<Progress> {
        self.mirror.borrow().progress
    }
}

pub fn publish(controller: &SpawnController, host: &dyn Host, listener: &mut Listener) -> Option<()> {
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
pub fn receive(controller: &SpawnController, host: &dyn Host, bytes: &[u8]) {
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

/// This runs scripts.
pub fn forget(controller: &SpawnController, host: &dyn Host) {
    controller
        .mirror
        .take()
        .markers
        .into_values()
        .for_each(|marker| controller.telegraphs.hide(host, marker));
}
