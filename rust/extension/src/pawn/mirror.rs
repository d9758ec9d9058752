//! Multiplayer: what the authority publishes, and how the other peers act it out.

use super::speedometer::Speedometer;
use super::{Pawn, state_names};
use crate::convert::{actor_id, actor_node, is_place, to_core, to_engine, widen};
use crate::nodes::AIHealth;
use crate::{report, scene};
use enemy_ai_core::Agent;
use enemy_ai_core::behavior::{Event, StateId};
use enemy_ai_core::combat::Health;
use enemy_ai_core::config::Role;
use enemy_ai_core::ids::ActorId;
use glam::Vec3;
use godot::prelude::*;
use std::collections::VecDeque;
use std::rc::Rc;

/// Reports that arrive between two ticks are all acted out, up to this many.
const MOST_QUEUED: usize = 32;

/// Events are sent as counts, so that a report stands alone and a late joiner replays none.
#[derive(Clone)]
struct Report {
    state: StringName,
    reason: GString,
    target: GString,
    counts: Counts,
    /// Health, maximum health, and the damage of the last hit.
    amounts: Vector3,
    /// The start and the direction of the last shot.
    shot: [Vector3; 2],
}

#[derive(Clone, Copy)]
struct Counts {
    swings: u32,
    hits_landed: u32,
    hits_taken: u32,
    shots: u32,
    last_attack: u8,
    is_swinging: bool,
}

impl Counts {
    fn pack(self) -> PackedInt32Array {
        let Self { swings, hits_landed, hits_taken, shots, last_attack, is_swinging } = self;
        let counts = [swings, hits_landed, hits_taken, shots, last_attack.into(), is_swinging.into()];
        counts.map(u32::cast_signed).into()
    }

    fn unpack(array: PackedInt32Array) -> Option<Self> {
        let counts = <[i32; 6]>::try_from(array.as_slice()).ok()?.map(i32::cast_unsigned);
        let [swings, hits_landed, hits_taken, shots, last_attack, is_swinging] = counts;
        let (last_attack, is_swinging) = (last_attack as u8, is_swinging != 0);
        Some(Self { swings, hits_landed, hits_taken, shots, last_attack, is_swinging })
    }
}

impl Report {
    fn pack(&self) -> VarArray {
        let (counts, [from, direction]) = (self.counts.pack(), self.shot);
        varray![&self.state, &self.reason, &self.target, &counts, self.amounts, from, direction]
    }

    fn unpack(array: &VarArray) -> Option<Self> {
        let vector = |index| array.get(index)?.try_to().ok().filter(|vector: &Vector3| vector.is_finite());
        let report = Self {
            state: array.get(0)?.try_to().ok()?,
            reason: array.get(1)?.try_to().ok()?,
            target: array.get(2)?.try_to().ok()?,
            counts: Counts::unpack(array.get(3)?.try_to().ok()?)?,
            amounts: vector(4)?,
            shot: [vector(5)?, vector(6)?],
        };
        (report.amounts.y > 0.0 && is_place(report.shot[0])).then_some(report)
    }
}

#[derive(Default)]
pub(super) struct Mirror {
    shots: u32,
    last_shot: [Vec3; 2],
    queued: VecDeque<Report>,
    shown: Option<Report>,
    pub speedometer: Speedometer,
}

impl Mirror {
    pub fn note_shot(&mut self, from: Vec3, direction: Vec3) {
        (self.shots, self.last_shot) = (self.shots.wrapping_add(1), [from, direction]);
    }
}

impl Pawn {
    pub fn network_state(self: &Rc<Self>) -> VarArray {
        let leader = self.leader();
        let health =
            crate::convert::lookup::<AIHealth>(leader.health.get()).map(|health| health.bind().vitals.get());
        let health =
            health.unwrap_or_else(|| Health::full(leader.settings().borrow().config.life.max_health));
        let (shots, shot) = leader
            .extras
            .borrow()
            .as_ref()
            .map(|extras| (extras.mirror.shots, extras.mirror.last_shot))
            .unwrap_or_default();
        let (brain, (hits_landed, damage)) = (&leader.agent.borrow().brain, leader.hits_landed.get());
        let target = || scene::path_between(&*leader.node()?, &brain.target().and_then(actor_node)?);
        let report = Report {
            state: state_names::name(brain.state()),
            reason: brain.reason().into(),
            target: (&target().unwrap_or_default()).into(),
            counts: Counts {
                swings: leader.swings.get(),
                hits_landed,
                hits_taken: leader.hits_taken.get(),
                shots,
                last_attack: brain.last_attack(),
                is_swinging: brain.is_swinging(),
            },
            amounts: Vector3::new(health.current(), health.max(), damage),
            shot: shot.map(to_engine),
        };
        report.pack()
    }

    /// It may come before the node is in the tree, so it waits for the next tick.
    pub fn receive(self: &Rc<Self>, array: &VarArray) {
        self.pair_up();
        let leader = self.leader();
        let thinks = leader.node().is_some_and(|node| node.is_inside_tree()) && !leader.check_puppet();
        let Some(report) = Report::unpack(array).filter(|_| !thinks) else {
            return report::error(
                self.node,
                "network_state is unchanged. Leave it to a MultiplayerSynchronizer, which copies it from the authority to the other peers.",
            );
        };
        let queued = &mut leader.extras().mirror.queued;
        queued.truncate(MOST_QUEUED - 1);
        queued.push_back(report);
    }

    pub(super) fn follow_authority(self: &Rc<Self>) {
        let Some(node) = self.node().filter(|_| self.is_puppet.get()) else { return };
        let mut reports = std::mem::take(&mut self.extras().mirror.queued);
        // The target may reach this peer after the report that names it.
        let lacks_target =
            |shown: &Report| !shown.target.is_empty() && self.agent.borrow().brain.target().is_none();
        if reports.is_empty() {
            reports.extend(self.extras().mirror.shown.clone().filter(lacks_target));
        }
        for report in reports {
            if scene::is_in_tree(&node) {
                let target = scene::follow_path(&node, &report.target.to_string());
                self.act_out(report, target.map(|target| actor_id(target.instance_id())));
            }
        }
    }

    fn rise(&self) {
        *self.agent.borrow_mut() = Agent::new(0);
        self.begin_life();
        if let Some(mut body) = self.body() {
            body.show();
        }
        if let Some(body) = self.body() {
            crate::body::rewind_animations(&body);
        }
    }

    fn act_out(self: &Rc<Self>, report: Report, target: Option<ActorId>) {
        let Some(state) = state_names::find_or_add(&report.state.to_string()) else { return };
        let shown = self.extras().mirror.shown.replace(report.clone());
        let (now, last_target) = (report.counts, self.agent.borrow().brain.target());
        let (before, attack) = (shown.as_ref().map_or(now, |shown| shown.counts), now.last_attack);
        let (was_dead, is_dead) =
            (self.agent.borrow().brain.state() == StateId::Dead, state == StateId::Dead);
        let died_long_ago = is_dead && shown.is_none();
        if was_dead && !is_dead {
            self.rise();
        } else if died_long_ago {
            self.begin_life();
        }
        self.hits_taken.set(now.hits_taken);
        {
            let brain = &mut self.agent.borrow_mut().brain;
            brain.mirror(state, report.reason.to_string().into(), target, (now.is_swinging, attack));
            if died_long_ago {
                brain.hush_death();
            }
            if let Some(target) = target.filter(|_| now.swings != before.swings) {
                brain.announce(Event::AttackStarted(target, attack));
            }
        }
        let (health, vitals) = (self.health(), Health::full(report.amounts.y).with_current(report.amounts.x));
        if died_long_ago {
            health.bind().vitals.set(vitals);
            AIHealth::announce_health(health);
        } else {
            let lost = health.bind().vitals.get().current() - report.amounts.x;
            let was_hit = now.hits_taken != before.hits_taken || is_dead;
            AIHealth::change(health, vitals, (lost > 0.0 && was_hit).then(|| (widen(lost), None)));
        }
        self.announce();
        let Some(target) = target.or(last_target) else { return };
        if let Some(direction) = to_core(report.shot[1]).try_normalize().filter(|_| now.shots != before.shots)
        {
            self.shoot(to_core(report.shot[0]), direction, target, attack, None);
        }
        if now.hits_landed != before.hits_landed {
            self.emit(Role::Hunter, "attack_hit", vslice![actor_node(target), widen(report.amounts.z)]);
        }
    }
}
