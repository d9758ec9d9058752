//! Carries out the steps of an `AIState`, mostly by giving orders.

use super::places;
use super::states::{StateNode, node_for, running};
use crate::animation::cue_length;
use crate::enemy::view::{NodeView, Notice, StepProgress};
use crate::resources::{Action, Step};
use crate::support::convert::lookup;
use crate::support::{facts, registry, scene};
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::brain::{ClipCue, Order, OrderStatus};
use enemy_ai_core::config::FactValue;
use godot::prelude::*;

/// Steps that take no time, or fail at once, begin again after this many seconds at the soonest.
const SHORTEST_ROUND: f32 = 1.0;

enum Outcome {
    Running,
    Done,
    Failed,
}

type State = DynGd<Node, dyn StateNode>;

fn current_state(view: &NodeView) -> Option<State> {
    let node = running(view).filter(|node| Some(*node) == node_for(view, view.state()))?;
    registry::cast::<dyn StateNode>(lookup(Some(node))?)
        .filter(|state| state.dyn_bind().steps().iter().next().is_some())
}

/// The first from this place on, with its own place.
fn step_at(state: &State, index: usize) -> Option<(usize, Step)> {
    let (index, step) = state.dyn_bind().steps().numbered().find(|step| step.0 >= index)?;
    Some((index, step.bind().settings.lock().clone()))
}

pub fn repeat_steps(view: &NodeView) {
    view.in_optional_state(|optional| {
        let age = if optional.steps.is_over { (optional.steps.age - SHORTEST_ROUND).min(0.0) } else { 0.0 };
        Some(std::mem::replace(&mut optional.steps, StepProgress { age, ..StepProgress::default() }))
    });
}

/// Call once a tick. This reaches scripts.
pub fn carry_out_steps(view: &NodeView, delta: f32) -> Option<()> {
    let state = current_state(view)?;
    let mut progress = Some(view.optional_state().steps).filter(|it| !it.is_over)?;
    (progress.age, progress.time_left) = (progress.age + delta, progress.time_left.map(|time| time - delta));
    let mut signal = None;
    // A handler may end the state, so a signal is the last step of its tick.
    while progress.age >= 0.0 && !progress.is_over && signal.is_none() {
        let step = step_at(&state, progress.index);
        let outcome = step.as_ref().map(|(index, step)| {
            progress.index = *index;
            go_on(step, &state, view, &mut progress).unwrap_or(Outcome::Failed)
        });
        match outcome {
            Some(Outcome::Running) => break,
            Some(Outcome::Done) => {
                signal = step
                    .map(|it| it.1)
                    .filter(|step| step.action == Action::SendSignal)
                    .map(|step| step.signal_name);
                progress =
                    StepProgress { index: progress.index + 1, age: progress.age, ..StepProgress::default() };
            }
            _ => {
                progress.is_over = true;
                view.brain(|brain| {
                    brain.cancel_order();
                    brain.end_steps(outcome.is_none())
                });
            }
        }
    }
    view.optional_state().steps = progress;
    let name = signal?;
    if scene::is_online(&state) {
        let notice = Notice::Signal(view.state().name().to_string(), name.clone());
        view.optional_state().mirror.note(notice);
    }
    emit_signal(state.instance_id(), &name);
    Some(())
}

pub fn emit_signal(state: InstanceId, name: &str) {
    lookup::<Node>(Some(state))
        .map(|mut state| state.emit_signal("signal_sent", vslice![StringName::from(name)]));
}

/// `None` is a failure too.
fn go_on(step: &Step, state: &State, view: &NodeView, progress: &mut StepProgress) -> Option<Outcome> {
    let Some(time_left) = progress.time_left else {
        progress.time_left = Some(begin(step, state, view, progress)?);
        return go_on(step, state, view, progress);
    };
    if step.action == Action::GoTo && view.brain(|brain| brain.order_status()) == OrderStatus::Running {
        let goal = places::find(step, state, view, progress)?;
        view.agent.with(|agent| {
            let reach = goal.room.map_or(0.0, |room| room + agent.body.shape.radius).max(step.stop_distance);
            let (brain, is_there) =
                (&mut agent.controller.brain, goal.feet.distance(agent.body.feet()) <= reach);
            if is_there { brain.complete_order() } else { brain.redirect_order(goal.feet) }
        });
    }
    Some(view.brain(|brain| match (step.action, brain.order_status()) {
        (Action::GoTo | Action::Face | Action::Attack | Action::UseSpot, status) => match status {
            OrderStatus::Running => Outcome::Running,
            OrderStatus::Succeeded => Outcome::Done,
            _ => Outcome::Failed,
        },
        _ if time_left > 0.0 => Outcome::Running,
        _ => {
            brain.play_clip(None);
            Outcome::Done
        }
    }))
}

/// Returns the seconds that it takes, unless an order decides that.
fn begin(step: &Step, state: &State, view: &NodeView, progress: &mut StepProgress) -> Option<f32> {
    let profile = view.profile();
    let speed = if step.runs { 0.0 } else { profile.config.motion.walk_speed };
    let order = match step.action {
        Action::GoTo => Order::Move { to: places::find(step, state, view, progress)?.feet, speed },
        Action::Face => Order::Face(places::find(step, state, view, progress)?.feet),
        Action::UseSpot => Order::Use { activity: Symbol::plain(&step.activity)?, speed },
        Action::Attack if step.attack_name.is_empty() => Order::Attack(view.brain(|brain| brain.target())?),
        Action::Attack => {
            Order::AttackWith(view.brain(|brain| brain.target())?, profile.find_attack(&step.attack_name)?)
        }
        Action::Wait => return Some(step.wait_time),
        Action::PlayClip => return Some(play_clip(step, view).unwrap_or(step.loop_time)),
        Action::SendSignal => return Some(0.0),
        Action::SetFact => return set_fact(step, view).map(|()| 0.0),
        Action::RaiseAlarm => return raise_alarm(view).map(|()| 0.0),
        Action::DropItem => {
            view.brain(|brain| brain.set_carrying(false));
            return Some(0.0);
        }
    };
    view.brain(|brain| brain.give_order(order).ok().map(|()| 0.0))
}

/// Returns its length, if it plays once. A model that lacks it does not hold the steps up.
fn play_clip(step: &Step, view: &NodeView) -> Option<f32> {
    let (name, is_once) =
        (Symbol::exact(&step.clip).filter(|_| !step.clip.is_empty())?, step.loop_time == 0.0);
    let cue = ClipCue { name, duration: is_once.then_some(0.0), is_guess: false };
    view.brain(|brain| brain.play_clip(Some(cue)));
    is_once.then(|| cue_length(&view.node()?, cue))?
}

fn set_fact(step: &Step, view: &NodeView) -> Option<()> {
    let (name, value) = (facts::own_name(&step.fact_name).ok()?, Some(FactValue::Number(step.fact_value)));
    if step.is_for_everyone {
        facts::set_shared(name, value)
    } else {
        view.brain(|brain| brain.set_fact(name, value))
    }
    .then_some(())
}

fn raise_alarm(view: &NodeView) -> Option<()> {
    view.agent.in_simulation(|sim, id| {
        let agent = sim.agent(id)?;
        let (faction, at) =
            (agent.config.senses.faction, agent.brain().scene_of_trouble().unwrap_or(agent.body.feet()));
        sim.raise_alarm(faction, at);
        Some(())
    })
}

/// For the debugger.
pub fn explain_step(view: &NodeView) -> Option<String> {
    let (state, progress) = (current_state(view)?, view.in_optional_state(|optional| Some(optional.steps))?);
    let what = step_at(&state, progress.index)
        .map(|(index, step)| format!("steps[{index}], {}", step.action.description()));
    Some(match what {
        _ if progress.age < 0.0 => "about to begin its steps again".into(),
        Some(what) if progress.is_over => format!("{what}, has failed"),
        Some(what) => what,
        None => "its steps are over".into(),
    })
}
