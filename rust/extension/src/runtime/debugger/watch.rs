//! Hears what the editor wants to see, and reports that.

use super::lights::Original;
use super::recorder::Recorder;
use super::timeline::{self, Ghost};
use super::{horde_report, words};
use crate::resources::{EnemyProfile, Profile, ProfileSource};
use crate::runtime::actor_names;
use crate::runtime::world::WorldRuntime;
use crate::runtime::worlds::WORLDS;
use crate::space::{self, DebugLines};
use enemy_ai_core::base::ids::{ActorId, EnemyId, HordeId};
use enemy_ai_core::horde::Horde;
use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;
use std::cell::RefCell;

const CHANNEL: &str = "enemy_ai";
const REPORTS_A_SECOND: i32 = 5;
/// The filter is applied here, so that a crowd does not flood the connection or the list.
const MOST_ROWS: usize = 200;
/// Of the chosen horde, so many who are nearest to the camera are listed.
const MOST_MEMBERS: usize = 50;

#[derive(Default)]
struct Wish {
    is_tab_open: bool,
    words: Vec<String>,
    /// The id of a brain, of a horde or of a member.
    chosen: i64,
    /// In seconds of the chosen one's life. `None` is now.
    moment: Option<f64>,
    graph: Option<Original>,
}

#[derive(Default)]
struct Watch {
    wish: Wish,
    recorder: Recorder,
    /// The chosen one's, as of the last report.
    actor: Option<ActorId>,
}

/// What the tab is told.
#[derive(Default)]
struct Report {
    total: i32,
    matches: i32,
    rows: VarArray,
    details: VarDictionary,
    timeline: VarDictionary,
    /// With the node that it is drawn under.
    ghost: Option<(InstanceId, Ghost)>,
}

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
    static DRAWING: RefCell<Option<(InstanceId, Box<dyn DebugLines>)>> = const { RefCell::new(None) };
}

pub(in crate::runtime) fn connect() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.is_active() {
        WATCH.set(Some(Watch::default()));
        debugger.register_message_capture(CHANNEL, &Callable::from_fn("EnemyAI.watch", receive));
        // What the editor sent before now was dropped, so it is asked to say it again.
        debugger.send_message(&format!("{CHANNEL}:hello"), &VarArray::new());
    }
}

pub(in crate::runtime) fn disconnect() {
    drop((WATCH.take(), DRAWING.take()));
    if EngineDebugger::singleton().has_capture(CHANNEL) {
        EngineDebugger::singleton().unregister_message_capture(CHANNEL);
    }
}

/// The message holds whether the tab is open, the filter, the chosen id, the moment, and the graph's file and path.
fn receive(arguments: &[&Variant]) -> bool {
    let data = arguments.get(1).and_then(|data| data.try_to::<VarArray>().ok()).unwrap_or_default();
    let field = |index| data.get(index).unwrap_or_default();
    let wish = Wish {
        is_tab_open: field(0).booleanize(),
        words: field(1).to_string().to_lowercase().split_whitespace().map(String::from).collect(),
        chosen: field(2).try_to().unwrap_or(0),
        moment: field(3).try_to().ok(),
        graph: field(4).try_to().ok().zip(field(5).try_to().ok()).map(|(file, path)| Original { file, path }),
    };
    WATCH.with_borrow_mut(|watch| watch.as_mut().map(|watch| watch.wish = wish));
    // A game that the editor has paused has no ticks.
    send_report(false);
    true
}

/// Call once a tick, with nothing borrowed. This reaches scripts.
pub(in crate::runtime) fn report() {
    let is_due = || {
        let engine = Engine::singleton();
        engine
            .get_physics_frames()
            .is_multiple_of((engine.get_physics_ticks_per_second() / REPORTS_A_SECOND).max(1) as u64)
    };
    (WATCH.with_borrow(Option::is_some) && is_due()).then(|| send_report(true));
}

fn send_report(takes_sample: bool) -> Option<()> {
    draw(WORLDS.with(|worlds| {
        let mut worlds = worlds.try_borrow_mut().ok()?;
        WATCH.with_borrow_mut(|watch| Some(watch.as_mut()?.send(&mut worlds.all, takes_sample)))
    })?)
}

fn draw(ghost: Option<(InstanceId, Ghost)>) -> Option<()> {
    let mut drawing = DRAWING.take();
    let is_outdated = |known: &mut (_, Box<dyn DebugLines>)| {
        ghost.as_ref().is_none_or(|it| it.0 != known.0) || !known.1.is_intact()
    };
    drawing.take_if(is_outdated).into_iter().for_each(|mut known| known.1.remove());
    let (id, ghost) = ghost?;
    let mut lines = drawing
        .map(|known| known.1)
        .or_else(|| space::find(Some(id)).map(|node| node.space().debug_lines(&node)))?;
    lines.is_intact().then(|| lines.show(&ghost.label, ghost.label_at, &ghost.sketch.0));
    DRAWING.set(Some((id, lines)));
    Some(())
}

impl Watch {
    fn send(&mut self, worlds: &mut [WorldRuntime], takes_sample: bool) -> Option<(InstanceId, Ghost)> {
        if takes_sample {
            worlds
                .iter()
                .for_each(|world| self.recorder.record(&mut world.context.sim.borrow_mut(), self.actor));
            self.recorder.sweep();
        }
        let send = |topic, message: VarArray| {
            EngineDebugger::singleton().send_message(&format!("{CHANNEL}:{topic}"), &message)
        };
        self.wish.graph.iter().for_each(|graph| send("states", varray![&graph.count_states(worlds)]));
        self.wish.is_tab_open.then_some(())?;
        let mut report = Report::default();
        self.actor = None;
        for world in worlds {
            self.add_hordes(world, &mut report);
            self.add_nodes(world, &mut report);
        }
        send(
            "agents",
            varray![report.total, report.matches, &report.rows, &report.details, &report.timeline],
        );
        report.ghost
    }

    /// Returns whether it matches the filter.
    fn list(&self, id: i64, summary: impl FnOnce() -> [String; 3], rows: &mut VarArray) -> bool {
        let summary = (rows.len() < MOST_ROWS || !self.wish.words.is_empty()).then(summary);
        let text = summary.as_ref().map(|summary| summary.join(" ").to_lowercase()).unwrap_or_default();
        let matches = self.wish.words.iter().all(|word| text.contains(word));
        if let Some([name, state, target]) = summary.filter(|_| matches && rows.len() < MOST_ROWS) {
            rows.push(&varray![id, name, state, target].to_variant());
        }
        matches
    }

    fn add_nodes(&mut self, world: &mut WorldRuntime, report: &mut Report) {
        for view in world.views() {
            report.total += 1;
            report.matches +=
                i32::from(self.list(view.node_id().to_i64(), || view.summary(), &mut report.rows));
            if view.node_id().to_i64() == self.wish.chosen {
                report.explain(view.explain(&mut world.context));
                self.add_past(
                    (view.agent().with(|agent| agent.body.id), view.node_id()),
                    &view.profile(),
                    world,
                    report,
                );
            }
        }
    }

    fn add_hordes(&mut self, world: &mut WorldRuntime, report: &mut Report) {
        let chosen = ActorId(self.wish.chosen as u64);
        let ids: Vec<_> = world.context.sim.borrow().hordes().iter().map(|horde| horde.id).collect();
        for (id, node) in ids.into_iter().filter_map(|id| Some((id, actor_names::horde_node(id)?))) {
            let member = HordeId::of(chosen).filter(|found| found.0 == id).map(|found| found.1);
            let info = world.context.sim.borrow_mut().horde_mut(id).and_then(|horde| {
                self.list_horde(horde, &node, member, report);
                horde.get(member?)
            });
            if let Some(info) = info {
                report.explain(words::explain_brain(chosen, &mut world.context).unwrap_or_default());
                report.explain(vec![("Health", format!("{:.0}", info.health))]);
                report.explain(
                    info.is_promoted
                        .then(|| ("Node", "it is a node now, and is listed as that".into()))
                        .into_iter()
                        .collect(),
                );
                let profile =
                    ProfileSource::from(node.get("profile").try_to::<Gd<EnemyProfile>>().ok()).snapshot();
                self.add_past((chosen, node.instance_id()), &profile, world, report);
            }
        }
    }

    /// Its members are listed while it or one of them is chosen, and one whose `#id` is in the filter always is.
    fn list_horde(&self, horde: &mut Horde, node: &Gd<Node>, chosen: Option<EnemyId>, report: &mut Report) {
        let is_chosen = node.instance_id().to_i64() == self.wish.chosen;
        report.total += 1;
        report.matches += i32::from(self.list(
            node.instance_id().to_i64(),
            || horde_report::summary(horde, node.instance_id()),
            &mut report.rows,
        ));
        is_chosen.then(|| report.explain(horde_report::details(horde)));
        let camera =
            || space::of(node.clone()).and_then(|node| node.space().viewpoint(&node).or(node.position()));
        let near = (is_chosen || chosen.is_some())
            .then(camera)
            .flatten()
            .map(|at| horde.nearest(at, f32::MAX, MOST_MEMBERS));
        let typed =
            self.wish.words.iter().filter_map(|word| word.strip_prefix('#')?.parse().ok().map(EnemyId));
        let mut members: Vec<_> =
            typed.chain(chosen).filter_map(|id| horde.get(id)).chain(near.into_iter().flatten()).collect();
        members.sort_by_key(|member| member.id.0);
        members.dedup_by_key(|member| member.id);
        for member in members {
            self.list(
                horde.id.actor(member.id).0 as i64,
                || horde_report::summary_of_member(&member),
                &mut report.rows,
            );
        }
    }

    fn add_past(
        &mut self,
        (enemy, node): (ActorId, InstanceId),
        profile: &Profile,
        world: &WorldRuntime,
        report: &mut Report,
    ) {
        self.actor = Some(enemy);
        let past = timeline::compose(
            enemy,
            self.wish.moment,
            profile,
            &mut world.context.sim.borrow_mut(),
            &self.recorder,
        );
        let (timeline, ghost) = past.unwrap_or_default();
        (report.timeline, report.ghost) = (timeline, ghost.map(|ghost| (node, ghost)));
    }
}

impl Report {
    fn explain(&mut self, lines: Vec<(&'static str, String)>) {
        lines.into_iter().for_each(|(heading, text)| self.details.set(heading, text.as_str()));
    }
}
