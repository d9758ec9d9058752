//! The game's end of the editor's "Enemy AI" debugger tab. It does nothing while that is closed.

use super::horde_report;
use super::world::WorldRuntime;
use crate::support::state_names;
use enemy_ai_core::rules::transitions::StateId;
use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const CHANNEL: &str = "enemy_ai";
const REPORT_INTERVAL: Duration = Duration::from_millis(200);
/// The filter is applied here, so that a crowd does not flood the connection or the list.
const MOST_ROWS: usize = 200;
const MOST_TRANSITIONS: usize = 12;

struct Watch {
    words: Vec<String>,
    chosen: i64,
    last_report: Option<Instant>,
    /// For each brain: the physics tick, the two states and the reason.
    transitions: FxHashMap<InstanceId, VecDeque<(u64, StateId, StateId, String)>>,
}

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

pub(super) fn connect() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.is_active() {
        debugger.register_message_capture(CHANNEL, &Callable::from_fn("EnemyAI.watch", receive));
        // What the editor sent before now was dropped, so it is asked to say it again.
        debugger.send_message(&format!("{CHANNEL}:hello"), &VarArray::new());
    }
}

pub(super) fn disconnect() {
    WATCH.take();
    if EngineDebugger::singleton().has_capture(CHANNEL) {
        EngineDebugger::singleton().unregister_message_capture(CHANNEL);
    }
}

/// The message holds whether the tab is open, the filter, and the chosen brain's id.
fn receive(arguments: &[&Variant]) -> bool {
    let data = arguments.get(1).and_then(|data| data.try_to::<VarArray>().ok()).unwrap_or_default();
    let field = |index| data.get(index).unwrap_or_default();
    let transitions = WATCH.take().map(|watch| watch.transitions).unwrap_or_default();
    WATCH.set(field(0).booleanize().then(|| Watch {
        words: field(1).to_string().to_lowercase().split_whitespace().map(String::from).collect(),
        chosen: field(2).try_to().unwrap_or(0),
        last_report: None,
        transitions,
    }));
    true
}

pub fn note_transition(brain: InstanceId, from: StateId, to: StateId, reason: &str) {
    WATCH.with_borrow_mut(|watch| {
        if let Some(transitions) = watch.as_mut().map(|watch| watch.transitions.entry(brain).or_default()) {
            transitions.truncate(MOST_TRANSITIONS - 1);
            transitions.push_front((Engine::singleton().get_physics_frames(), from, to, reason.into()));
        }
    });
}

pub(super) fn report(worlds: &mut [WorldRuntime]) {
    let is_due = |watch: &&mut Watch| watch.last_report.is_none_or(|last| last.elapsed() >= REPORT_INTERVAL);
    if let Some(message) =
        WATCH.with_borrow_mut(|watch| watch.as_mut().filter(is_due).map(|watch| watch.compose(worlds)))
    {
        EngineDebugger::singleton().send_message(&format!("{CHANNEL}:agents"), &message);
    }
}

impl Watch {
    /// Returns 1 if it matches the filter.
    fn list(&self, node: InstanceId, summary: impl FnOnce() -> [String; 3], rows: &mut VarArray) -> i32 {
        let summary = (rows.len() < MOST_ROWS || !self.words.is_empty()).then(summary);
        let text = summary.as_ref().map(|summary| summary.join(" ").to_lowercase()).unwrap_or_default();
        let matches = self.words.iter().all(|word| text.contains(word));
        if let Some([name, state, target]) = summary.filter(|_| matches && rows.len() < MOST_ROWS) {
            rows.push(&varray![node.to_i64(), name, state, target].to_variant());
        }
        matches.into()
    }

    /// The number of agents, the number that match, their rows, and the chosen one's details and past.
    fn compose(&mut self, worlds: &mut [WorldRuntime]) -> VarArray {
        self.last_report = Some(Instant::now());
        self.transitions.retain(|brain, _| brain.lookup_validity());
        let (mut total, mut matches, mut rows, mut details) = (0, 0, VarArray::new(), VarDictionary::new());
        for world in worlds {
            for horde in world.context.sim.borrow().hordes() {
                let Some(node) = super::actor_names::horde_node(horde.id).map(|node| node.instance_id())
                else {
                    continue;
                };
                total += 1;
                matches += self.list(node, || horde_report::summary(horde, node), &mut rows);
                if node.to_i64() == self.chosen {
                    horde_report::details(horde)
                        .into_iter()
                        .for_each(|(heading, text)| details.set(heading, text.as_str()));
                }
            }
            for view in world.views() {
                total += 1;
                if view.node_id().to_i64() == self.chosen {
                    view.explain(&mut world.context)
                        .into_iter()
                        .for_each(|(heading, text)| details.set(heading, text.as_str()));
                }
                matches += self.list(view.node_id(), || view.summary(), &mut rows);
            }
        }
        let (engine, name) = (Engine::singleton(), state_names::name);
        let past = InstanceId::try_from_i64(self.chosen)
            .and_then(|brain| self.transitions.get(&brain))
            .into_iter()
            .flatten();
        let past = past.map(|(tick, from, to, reason)| {
            let age = (engine.get_physics_frames() - tick) as f64
                / f64::from(engine.get_physics_ticks_per_second());
            varray![age, &name(*from), &name(*to), reason.as_str()].to_variant()
        });
        varray![total, matches, &rows, &details, &past.collect::<VarArray>()]
    }
}
