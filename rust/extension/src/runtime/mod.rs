//! The one loop that runs every brain and spawner, once a physics tick.
//!
//! While the stages are borrowed, nothing may reach a game's scripts. Whatever can (signals,
//! hooks, adding nodes) happens before or after, so a script may call back into any node.

mod actors;
pub mod debugger;
mod monitors;
mod pools;
pub mod projectiles;
mod rays;
mod stage;

pub use rays::Rays;
pub use stage::Stage;

use crate::pawn::Pawn;
use godot::classes::{Engine, World3D};
use godot::prelude::*;
use monitors::Figures;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

type StageWork = Box<dyn Fn(&mut Stage)>;
/// Called with its object and the tick's length, after the brains. The object may have been freed.
type Ticker = fn(InstanceId, f32);

#[derive(Default)]
struct Runtime {
    stages: RefCell<Vec<Stage>>,
    /// Brains that entered the tree since the last tick.
    arrivals: RefCell<Vec<Rc<Pawn>>>,
    tickers: RefCell<Vec<(InstanceId, Ticker)>>,
    /// Brains with something to announce. These two are kept only for their capacity.
    outbox: RefCell<Vec<Rc<Pawn>>>,
    due_tickers: RefCell<Vec<(InstanceId, Ticker)>>,
    postponed: RefCell<Vec<StageWork>>,
    connection: RefCell<Option<Callable>>,
    figures: Cell<Figures>,
}

thread_local! {
    static RUNTIME: Runtime = Runtime::default();
}

fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

pub fn admit(pawn: Rc<Pawn>) {
    RUNTIME.with(|runtime| {
        runtime.connect();
        runtime.arrivals.borrow_mut().push(pawn);
    });
}

pub fn set_ticker(id: InstanceId, tick: Option<Ticker>) {
    RUNTIME.with(|runtime| {
        runtime.connect();
        runtime.tickers.borrow_mut().retain(|known| known.0 != id);
        runtime.tickers.borrow_mut().extend(tick.map(|tick| (id, tick)));
    });
}

/// `None` in the middle of a tick, which only a transform notification can interrupt.
pub fn with_stage<R>(world: &Gd<World3D>, work: impl FnOnce(&mut Stage) -> R) -> Option<R> {
    RUNTIME.with(|runtime| {
        let mut stages = runtime.stages.try_borrow_mut().ok()?;
        let index = stages.iter().position(|stage| stage.world == world.instance_id()).unwrap_or_else(|| {
            stages.push(Stage::new(world));
            stages.len() - 1
        });
        Some(work(stages[index].wake()))
    })
}

/// In the middle of a tick, the work waits for the tick's end.
pub fn for_each_stage(work: impl Fn(&mut Stage) + 'static) {
    RUNTIME.with(|runtime| match runtime.stages.try_borrow_mut() {
        Ok(mut stages) => stages.iter_mut().for_each(work),
        Err(_) => runtime.postponed.borrow_mut().push(Box::new(work)),
    });
}

/// Lets go of every engine object while the engine is still there to take them.
pub fn shut_down() {
    RUNTIME.with(|runtime| {
        if let Some(callable) = runtime.connection.take() {
            monitors::remove();
            debugger::disconnect();
            if let Some(mut tree) = scene_tree().filter(|tree| tree.is_connected("physics_frame", &callable))
            {
                tree.disconnect("physics_frame", &callable);
            }
        }
        drop((runtime.stages.take(), runtime.arrivals.take(), runtime.tickers.take()));
    });
}

impl Runtime {
    /// The tree's own signal needs no node in the user's scene, and no script can replace it.
    fn connect(&self) {
        if self.connection.borrow().is_none()
            && let Some(mut tree) = scene_tree()
        {
            let callable = Callable::from_fn("EnemyAI.tick", |_| RUNTIME.with(Runtime::tick));
            tree.connect("physics_frame", &callable);
            self.connection.replace(Some(callable));
            debugger::connect();
            monitors::add(|| RUNTIME.with(|runtime| runtime.figures.get()));
        }
    }

    fn tick(&self) {
        let Some(tree) = scene_tree() else { return };
        let delta = tree.get_root().map_or(0.0, |root| root.get_physics_process_delta_time() as f32);
        debugger::report(&mut self.stages.borrow_mut());
        if delta < 1e-6 {
            return;
        }
        let start = std::time::Instant::now();
        for pawn in self.arrivals.take() {
            pawn.enlist();
        }

        let mut outbox = self.outbox.take();
        self.stages.borrow_mut().retain_mut(|stage| stage.tick(&tree, delta, &mut outbox));
        for pawn in outbox.drain(..) {
            pawn.follow_up(delta);
        }
        self.outbox.replace(outbox);

        let mut impacts = Vec::new();
        for stage in self.stages.borrow_mut().iter_mut() {
            projectiles::advance(stage, delta, &mut impacts);
        }
        impacts.into_iter().for_each(projectiles::Impact::deliver);
        self.postponed.take().into_iter().for_each(for_each_stage);

        let mut due = self.due_tickers.take();
        due.clone_from(&self.tickers.borrow());
        due.iter().for_each(|(id, tick)| tick(*id, delta));
        self.due_tickers.replace(due);

        let mut figures = Figures { milliseconds: start.elapsed().as_secs_f64() * 1e3, ..Figures::default() };
        self.stages.borrow().iter().for_each(|stage| stage.add_figures(&mut figures));
        self.figures.set(figures);
    }
}
