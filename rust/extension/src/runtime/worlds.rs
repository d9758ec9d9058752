//! The runtimes of all worlds.
//!
//! While they are borrowed, nothing may call a game's scripts. Whatever can (signals, hooks, adding
//! nodes) happens before or after, so a script may call back into any node.

use super::context::WorldContext;
use super::view::AgentView;
use super::world::WorldRuntime;
use crate::space::{Spatial, World};
use crate::support::convert::actor_id;
use crate::support::registry;
use enemy_ai_core::base::workers::Workers;
use enemy_ai_core::config::Senses;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

type Work = Box<dyn Fn(&mut WorldContext)>;

#[derive(Default)]
pub(super) struct Worlds {
    pub all: Vec<WorldRuntime>,
    workers: OnceCell<Workers>,
}

thread_local! {
    pub(super) static WORLDS: RefCell<Worlds> = RefCell::default();
    static POSTPONED: RefCell<Vec<Work>> = RefCell::default();
}

fn start_workers() -> Workers {
    const MAX_THREADS: &str = "enemy_ai/max_threads";
    let mut settings = ProjectSettings::singleton();
    // A default is not stored, even beside an override, and asking for what is not there is a warning.
    if !settings.has_setting(MAX_THREADS) {
        settings.set_setting(MAX_THREADS, &0.to_variant());
        settings.set_initial_value(MAX_THREADS, &0.to_variant());
    }
    match settings.get_setting_with_override(MAX_THREADS).try_to::<u8>() {
        Ok(most @ 1..) => Workers::new(most.into()),
        _ => Workers::default(),
    }
}

fn with_runtime<R>(world: World, work: impl FnOnce(&mut WorldRuntime) -> R) -> Option<R> {
    WORLDS.with(|worlds| {
        let Worlds { all, workers } = &mut *worlds.try_borrow_mut().ok()?;
        let index = all.iter().position(|known| known.context.world == world).or_else(|| {
            all.push(WorldRuntime::new(world, workers.get_or_init(start_workers).clone())?);
            Some(all.len() - 1)
        })?;
        all[index].context.wake();
        Some(work(&mut all[index]))
    })
}

/// `None` in the middle of a tick, which only a transform notification can interrupt.
pub fn with_world<R>(world: World, work: impl FnOnce(&mut WorldContext) -> R) -> Option<R> {
    with_runtime(world, |runtime| work(&mut runtime.context))
}

/// Puts a view's agent into a world's simulation. False in the middle of a tick.
pub fn join(world: World, view: Rc<dyn AgentView>, collider: Option<Rid>) -> bool {
    with_runtime(world, |runtime| runtime.add(view, collider)).is_some()
}

/// In the middle of a tick, the work waits for the tick's end.
pub fn for_each_world(work: impl Fn(&mut WorldContext) + 'static) {
    WORLDS.with(|worlds| match worlds.try_borrow_mut() {
        Ok(mut worlds) => worlds.all.iter_mut().for_each(|runtime| work(&mut runtime.context)),
        Err(_) => POSTPONED.with_borrow_mut(|postponed| postponed.push(Box::new(work))),
    });
}

pub(super) fn do_postponed_work() {
    POSTPONED.take().into_iter().for_each(for_each_world);
}

pub fn set_visibility(node: &mut Gd<Node>, visibility: f32) {
    registry::store_visibility(node, visibility);
    let id = actor_id(node.instance_id());
    for_each_world(move |context| {
        if let Some(actor) = context.sim.borrow_mut().actors_mut().get_mut(id) {
            actor.set_visibility(visibility);
        }
    });
}

/// Bodies on a layer are listed only near those who look for them.
pub fn want_targets_anywhere(hunter: &Spatial, senses: &Senses) -> Option<()> {
    const WHOLE_LEVEL: f32 = 2000.0;
    let at = hunter.position()?;
    with_world(hunter.world()?, |context| {
        senses.target_groups.iter().for_each(|group| context.want_group(group.0, at, WHOLE_LEVEL))
    })
}
