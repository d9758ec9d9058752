//! Multiplayer: what the authority publishes, and how the other peers act it out.

use crate::enemy::combat::stomp;
use crate::enemy::combat::{attacks, health, phases, variants};
use crate::enemy::view::{
    BrainSignal, Counters, Counts, NodeView, Notice, Report, SUSPICION_STEPS, SentStatus,
};
use crate::enemy::{events, life, scripting};
use crate::runtime::actor_names;
use crate::space::actor_node;
use crate::support::convert::widen;
use crate::support::vitals::Damage;
use crate::support::{report, scene, state_names};
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::names::NOBODY;
use enemy_ai_core::brain::Event;
use enemy_ai_core::config::StateId;
use enemy_ai_core::rules::damage::Health;
use glam::Vec3;
use godot::prelude::*;

use std::rc::Rc;

/// Reports that arrive between two ticks are all acted out, up to this many.
const MOST_QUEUED: usize = 32;

pub fn network_state(view: &Rc<NodeView>) -> VarArray {
    varray![&PackedByteArray::from(report_of(view))]
}

pub fn report_of(view: &Rc<NodeView>) -> Vec<u8> {
    let leader = view.leader();
    let health = health::known(&leader)
        .map_or_else(|| Health::full(leader.profile().config.life.max_health), |vitals| vitals.get());
    let (shots, volleys) = leader
        .in_optional_state(|optional| Some((optional.mirror.shots, optional.mirror.volleys.clone())))
        .unwrap_or_default();
    let Counters {
        swings, hits_landed, hits_taken, last_damage_dealt, callouts, last_callout, jumps, ..
    } = leader.counters();
    let (callout, phase) =
        (last_callout.zip(Some(callouts)), phases::current(&leader).map(|phase| phase as u8));
    let status =
        health::known(&leader).and_then(|vitals| vitals.status.borrow().as_deref().map(SentStatus::of));
    let (notice_count, notices) =
        leader.in_optional_state(|optional| Some(optional.mirror.notices.clone())).unwrap_or_default();
    let profile = leader.profile();
    leader.brain(|brain| {
        let name = |id: Option<ActorId>| actor_names::name_of(&*leader.node()?, id?);
        let (level, suspect) = brain.sight().suspicion();
        let suspicion = Some((level * SUSPICION_STEPS).ceil() as u8)
            .filter(|steps| *steps > 0 && brain.target().is_none());
        let (last_attack, is_swinging) = (brain.last_attack(), brain.is_swinging());
        let report = Report {
            state: state_names::name(brain.state()).to_string(),
            reason: brain.reason().into(),
            target: name(brain.target()).unwrap_or_default(),
            counts: Counts {
                swings,
                hits_landed,
                hits_taken,
                shots,
                last_attack,
                is_swinging,
                is_in_cover: brain.is_in_cover(),
                is_crouching: brain.is_crouching(),
                phase,
                callout,
                jumps: (jumps.0, (jumps.1 * 100.0) as u16),
                notices: notice_count,
            },
            amounts: Vec3::new(health.current(), health.max(), last_damage_dealt),
            volleys,
            telegraph: brain.telegraph_to_send(&profile.config.combat),
            status,
            suspicion: suspicion.map(|steps| (steps, name(suspect).unwrap_or_default())),
            clip: brain.clip(),
            notices,
            is_gone: false,
        };
        report.to_bytes()
    })
}

pub fn receive(view: &Rc<NodeView>, array: &VarArray) {
    let bytes = array.get(0).and_then(|bytes| bytes.try_to::<PackedByteArray>().ok());
    receive_report(view, bytes.unwrap_or_default().as_slice());
}

/// It may come before the node is in the tree, so it waits for the next tick.
pub fn receive_report(view: &Rc<NodeView>, bytes: &[u8]) {
    view.pair_up();
    let leader = view.leader();
    let thinks = leader.node().is_some_and(|node| node.is_inside_tree()) && !leader.check_remote();
    let Some(report) = Report::from_bytes(bytes).filter(|_| !thinks) else {
        return report::error(
            view.node_id,
            "network_state is unchanged. Leave it to a MultiplayerSynchronizer, which copies it from the authority to the other peers.",
        );
    };
    queue(&leader, report);
}

/// For a placed enemy that the authority does not have, since it has died there before this peer came or loaded.
pub(super) fn show_absence(view: &Rc<NodeView>) {
    let (state, amounts) = (state_names::name(StateId::Dead).to_string(), Vec3::Y * view.max_health());
    let shown = view.in_optional_state(|optional| optional.mirror.shown.clone());
    queue(view, Report { state, target: String::new(), is_gone: true, amounts, ..shown.unwrap_or_default() });
}

fn queue(view: &NodeView, report: Report) {
    let queued = &mut view.optional_state().mirror.queued;
    queued.truncate(MOST_QUEUED - 1);
    queued.push_back(report);
}

pub fn follow_authority(view: &Rc<NodeView>) {
    let Some(node) = view.is_remote().then(|| view.node()).flatten() else { return };
    let mut reports = std::mem::take(&mut view.optional_state().mirror.queued);
    // The target may reach this peer after the report that names it.
    let lacks_target =
        |shown: &Report| !shown.target.is_empty() && view.brain(|brain| brain.target()).is_none();
    if reports.is_empty() {
        reports.extend(view.optional_state().mirror.shown.clone().filter(lacks_target));
    }
    for report in reports {
        if scene::is_in_tree(&node) {
            let (steps, suspect) = report.suspicion.clone().unwrap_or_default();
            let [target, suspect] = [&report.target, &suspect].map(|name| actor_names::find(&node, name));
            let is_gone = report.is_gone;
            act_out(view, report, target);
            view.brain(|brain| {
                brain.mirror_suspicion((f32::from(steps) / SUSPICION_STEPS).min(1.0), suspect)
            });
            view.body().filter(|_| is_gone).into_iter().for_each(|body| body.set_visible(false));
        }
    }
}

fn rise(view: &NodeView) {
    view.agent.with(|agent| agent.restart(0));
    life::begin(view);
    if let Some(body) = view.body() {
        body.set_visible(true);
    }
    if let Some(body) = view.body() {
        body.rewind_animations();
    }
}

fn act_out(view: &Rc<NodeView>, report: Report, target: Option<ActorId>) {
    let Some(state) = StateId::named(&report.state) else { return };
    let shown = view.optional_state().mirror.shown.replace(report.clone());
    let (now, last_target) = (report.counts, view.brain(|brain| brain.target()));
    let (before, attack) = (shown.as_ref().map_or(now, |shown| shown.counts), now.last_attack);
    let (was_dead, is_dead) = (view.brain(|brain| brain.state()) == StateId::Dead, state == StateId::Dead);
    let died_long_ago = is_dead && (shown.is_none() || report.is_gone);
    if was_dead && !is_dead {
        rise(view);
    } else if died_long_ago && !was_dead {
        life::begin(view);
    }
    view.edit_counters(|counters| counters.hits_taken = now.hits_taken);
    view.brain(|brain| {
        brain.mirror(state, report.reason.clone().into(), target, (now.is_swinging, attack));
        brain.mirror_posture(now.is_in_cover, now.is_crouching);
        if shown.as_ref().and_then(|it| it.clip) != report.clip
            || brain.clip().is_some() != report.clip.is_some()
        {
            brain.play_clip(report.clip.map(|it| it.0));
        }
        if let Some((callout, _)) = now.callout.filter(|_| now.callout != before.callout) {
            brain.announce(Event::Callout(callout));
        }
        if now.jumps.0 != before.jumps.0 {
            brain.announce(Event::Jumped(f32::from(now.jumps.1) / 100.0));
        }
        if died_long_ago {
            brain.hush_death();
        }
        // On moving ground the same one is sent again and again.
        let was_shown =
            shown.as_ref().is_some_and(|it| it.telegraph.is_some() && it.counts.swings == now.swings);
        let is_new = !report.is_gone && (!was_shown || is_dead != was_dead);
        report
            .telegraph
            .clone()
            .filter(|_| is_new)
            .into_iter()
            .for_each(|telegraph| brain.mirror_telegraph(telegraph));
        if let Some(target) = target.filter(|_| now.swings != before.swings) {
            brain.announce(Event::AttackStarted(target, attack));
        }
    });
    let (vitals, health) =
        (health::vitals(view), Health::full(report.amounts.y).with_current(report.amounts.x));
    if died_long_ago {
        vitals.replace_quietly(health);
        vitals.announce_health();
    } else {
        let lost = vitals.get().current() - report.amounts.x;
        let was_hit = now.hits_taken != before.hits_taken || is_dead;
        vitals.change(
            health,
            (lost > 0.0 && was_hit).then(|| Damage {
                amount: widen(lost),
                source: None,
                attacker: None,
                is_gradual: false,
            }),
        );
    }
    if shown.as_ref().is_none_or(|shown| shown.status != report.status) || was_dead != is_dead {
        vitals.edit_status(|status| {
            *status = report.status.as_ref().map(SentStatus::to_status).unwrap_or_default()
        });
        variants::adopt(view);
    }
    phases::enter(view, now.phase.map(usize::from));
    events::announce(view);
    let (target, unseen) =
        (target.or(last_target).unwrap_or(NOBODY), now.shots.wrapping_sub(before.shots) as usize);
    for aim in &report.volleys[report.volleys.len().saturating_sub(unseen)..] {
        attacks::shoot(view, view.with_current_agent(|agent| agent.volley(target, *aim)), None);
    }
    for notice in &report.notices
        [report.notices.len().saturating_sub(now.notices.wrapping_sub(before.notices).into())..]
    {
        pass_on(view, notice);
    }
    if now.hits_landed != before.hits_landed {
        view.emit(BrainSignal::AttackHit(actor_node(target), widen(report.amounts.z)));
    }
}

fn pass_on(view: &Rc<NodeView>, notice: &Notice) -> Option<()> {
    match notice {
        Notice::Signal(state, name) => {
            scripting::emit_signal(scripting::node_for(view, StateId::find(state)?)?, name)
        }
        Notice::Stomp(name) => stomp::show(view, actor_names::find(&*view.node()?, name)),
        Notice::Corpse(name) => {
            let corpse = actor_names::find(&*view.node()?, name).and_then(actor_names::node_of);
            view.emit(BrainSignal::CorpseFound(corpse.map(|corpse| corpse.instance_id())));
        }
    }
    Some(())
}
