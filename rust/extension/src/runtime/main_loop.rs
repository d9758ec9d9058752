//! The one loop that runs every brain and spawner, once a physics tick.

use super::monitors::Figures;
use super::view::{AgentView, isolated};
use super::world::Outbox;
use super::worlds::WORLDS;
use super::{debugger, doors, fixtures, life_signs, monitors, shots, telegraphs, worlds};
use crate::support::{report, scene};
use godot::prelude::*;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Instant;

/// A shorter tick, in seconds, is one in which time stands still.
const SHORTEST_TICK: f32 = 1e-6;

/// A spawner's tick. It is called with its node and the tick's length, after the brains. The object may have been freed.
type Ticker = fn(InstanceId, f32);

#[derive(Default)]
struct MainLoop {
    /// Views that have entered the tree since the last tick.
    arrivals: Vec<Rc<dyn AgentView>>,
    tickers: Vec<(InstanceId, Ticker)>,
    connection: Option<Callable>,
    figures: Figures,
    /// These two are kept only for their capacity.
    outbox: Outbox,
    due_tickers: Vec<(InstanceId, Ticker)>,
}

thread_local! {
    static MAIN_LOOP: RefCell<MainLoop> = RefCell::default();
}

fn tick() {
    let Some(tree) = scene::tree() else { return };
    let delta = tree.get_root().map_or(0.0, |root| root.get_physics_process_delta_time() as f32);
    debugger::report();
    if delta < SHORTEST_TICK {
        return;
    }
    let start = Instant::now();
    let (arrivals, mut outbox) =
        MAIN_LOOP.with_borrow_mut(|own| (std::mem::take(&mut own.arrivals), std::mem::take(&mut own.outbox)));
    arrivals.into_iter().for_each(|view| isolated(&*view, || view.clone().register()));

    life_signs::poll_life_signs();
    fixtures::begin_tick();

    // Snapshot, update, resolve and apply.
    WORLDS.with_borrow_mut(|worlds| {
        worlds.all.retain(|runtime| runtime.context.world.exists());
        worlds.all.iter_mut().for_each(|runtime| runtime.tick(&tree, delta, &mut outbox));
    });

    // Announce, with nothing borrowed.
    outbox.views.drain(..).for_each(|view| isolated(&*view, || view.clone().follow_up(delta)));
    outbox
        .landings
        .drain(..)
        .for_each(|landing| drop(catch_unwind(AssertUnwindSafe(|| shots::end_flight(landing)))));
    outbox.door_requests.drain(..).for_each(|(door, body)| _ = doors::request_opening(door, body));
    outbox.spot_uses.drain(..).for_each(|(spot, deed)| _ = fixtures::announce_use(spot, deed));
    worlds::do_postponed_work();
    run_tickers(delta);
    outbox.telegraphing.drain(..).for_each(|world| _ = telegraphs::show(world));

    let mut figures = Figures { milliseconds: start.elapsed().as_secs_f64() * 1e3, ..Figures::default() };
    WORLDS.with_borrow(|worlds| worlds.all.iter().for_each(|runtime| runtime.add_figures(&mut figures)));
    MAIN_LOOP.with_borrow_mut(|own| (own.figures, own.outbox) = (figures, outbox));
}

fn run_tickers(delta: f32) {
    let due = MAIN_LOOP.with_borrow_mut(|own| {
        own.due_tickers.clone_from(&own.tickers);
        std::mem::take(&mut own.due_tickers)
    });
    for &(id, tick) in &due {
        if catch_unwind(|| tick(id, delta)).is_err() {
            set_ticker(id, None);
            report::fault(id);
        }
    }
    MAIN_LOOP.with_borrow_mut(|own| own.due_tickers = due);
}

/// It is registered at the start of the next tick.
pub fn admit(view: Rc<dyn AgentView>) {
    connect();
    MAIN_LOOP.with_borrow_mut(|own| own.arrivals.push(view));
}

pub fn set_ticker(id: InstanceId, tick: Option<Ticker>) {
    connect();
    MAIN_LOOP.with_borrow_mut(|own| {
        own.tickers.retain(|known| known.0 != id);
        own.tickers.extend(tick.map(|tick| (id, tick)));
    });
}

/// For a ticker that belongs to no node.
pub fn add_shared_ticker(tick: Ticker) {
    if let Some(tree) = scene::tree() {
        connect();
        MAIN_LOOP.with_borrow_mut(|own| own.tickers.push((tree.instance_id(), tick)));
    }
}

/// The tree's own signal needs no node in the user's scene, and no script can replace it.
pub fn connect() {
    if MAIN_LOOP.with_borrow(|own| own.connection.is_none())
        && let Some(mut tree) = scene::tree()
    {
        let callable = Callable::from_fn("EnemyAI.tick", |_| tick());
        tree.connect("physics_frame", &callable);
        MAIN_LOOP.with_borrow_mut(|own| own.connection = Some(callable));
        debugger::connect();
        monitors::add(|| MAIN_LOOP.with_borrow(|own| own.figures));
    }
}

/// Lets go of every engine object and thread, while the engine is still there to take them.
pub fn shut_down() {
    if let Some(callable) = MAIN_LOOP.take().connection {
        monitors::remove();
        debugger::disconnect();
        if let Some(mut tree) = scene::tree().filter(|tree| tree.is_connected("physics_frame", &callable)) {
            tree.disconnect("physics_frame", &callable);
        }
    }
    WORLDS.take();
}
