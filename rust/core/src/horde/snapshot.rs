//! A horde for other peers, in small packets. Each stands alone, so any of them may be lost.

use super::context::Context;
use super::events::Request;
use super::members::Horde;
use super::rows::{Cue, Member, Motion, Presence};
use crate::base::ids::EnemyId;
use crate::base::math::{forward_of, yaw_of};
use crate::brain::Event;
use crate::rules::transitions::StateId;
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::f32::consts::TAU;

const STEPS_A_METRE: f32 = 32.0;
/// So many fit a packet that no network splits, however large their numbers.
const ENTRIES_A_PACKET: usize = 44;
/// An entry is reckoned at this many bytes.
const USUAL_ENTRY_BYTES: usize = 12;
/// Those within this many metres of their goal are sent in every round that has room.
const NEAR_DISTANCE: f32 = 20.0;
/// One who has not changed is sent once in so many rounds, for the sake of losses and late joiners.
const REPEAT_ROUNDS: u32 = 20;
/// A peer glides over the time between two reports of an enemy, within these limits in seconds.
const GLIDE_TIMES: (f32, f32) = (0.1, 3.0);
const TELEPORT_DISTANCE: f32 = 20.0;

/// What an enemy is like, but for its place.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Status {
    /// The state, and in the top bits a count of its attacks.
    state: u8,
    attack: u8,
    health: u8,
}

/// Its place is the step from the entry before it, which a variable-length integer makes small.
#[derive(Serialize, Deserialize)]
struct Entry(u32, [i32; 3], u8, Status);

#[derive(Default, Serialize, Deserialize)]
pub struct Packet {
    entries: Vec<Entry>,
    /// Those who are gone. It has to arrive.
    pub removed: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Sent {
    place: IVec3,
    yaw: u8,
    status: Status,
    round: u32,
}

#[derive(Default)]
pub struct SnapshotWriter {
    sent: FxHashMap<EnemyId, Sent>,
    round: u32,
}

fn report(horde: &Horde, index: usize, round: u32) -> Sent {
    let (motion, member) = (&horde.motions[index], &horde.members[index]);
    let state = StateId::BUILT_IN.iter().position(|known| known.0 == member.brain.state()).unwrap_or(0) as u8;
    let health = (member.health.share() * 255.0).ceil() as u8;
    Sent {
        place: (motion.feet * STEPS_A_METRE).round().as_ivec3(),
        yaw: (yaw_of(motion.facing) / TAU * 256.0) as i32 as u8,
        status: Status { state: state | member.swings << 4, attack: member.brain.last_attack(), health },
        round,
    }
}

impl SnapshotWriter {
    /// One round, of about this many bytes at the most. What matters most goes first.
    pub fn write(&mut self, horde: &Horde, bytes: usize) -> Vec<Packet> {
        self.round += 1;
        let urgency = |index: usize| {
            let (now, motion) = (report(horde, index, self.round), &horde.motions[index]);
            let last = self.sent.get(&motion.id).copied().unwrap_or_default();
            let weight = match () {
                _ if last.round == 0 || now.status != last.status => 64,
                _ if (now.place, now.yaw) == (last.place, last.yaw) => {
                    u32::from(self.round - last.round >= REPEAT_ROUNDS)
                }
                _ if motion.remaining < NEAR_DISTANCE => 16,
                _ => 2,
            };
            (weight > 0).then(|| (std::cmp::Reverse(weight * (self.round - last.round).min(1 << 16)), index))
        };
        let mut due: Vec<_> = (0..horde.len()).filter_map(urgency).collect();
        let most = (bytes / USUAL_ENTRY_BYTES).max(1);
        if due.len() > most {
            due.select_nth_unstable(most);
            due.truncate(most);
        }
        due.sort_unstable_by_key(|entry| entry.1);
        let mut packets = Vec::new();
        for run in due.chunks(ENTRIES_A_PACKET) {
            let mut last_place = IVec3::ZERO;
            let entries = run.iter().map(|&(_, index)| {
                let (id, now) = (horde.motions[index].id, report(horde, index, self.round));
                self.sent.insert(id, now);
                Entry(
                    id.0,
                    (now.place - std::mem::replace(&mut last_place, now.place)).into(),
                    now.yaw,
                    now.status,
                )
            });
            packets.push(Packet { entries: entries.collect(), removed: Vec::new() });
        }
        let removed: Vec<_> =
            self.sent.extract_if(|id, _| horde.index_of(*id).is_none()).map(|gone| gone.0.0).collect();
        packets.extend((!removed.is_empty()).then_some(Packet { entries: Vec::new(), removed }));
        packets
    }
}

#[derive(Default)]
pub struct SnapshotReader {
    /// A late packet must not bring these back. Each with the time at which it went.
    gone: FxHashMap<u32, f64>,
}

impl SnapshotReader {
    /// `now` is in seconds.
    pub fn read(&mut self, horde: &mut Horde, packet: &Packet, now: f64) {
        if !packet.removed.is_empty() {
            self.gone.retain(|_, went| now - *went < f64::from(GLIDE_TIMES.1));
        }
        for id in &packet.removed {
            horde.despawn(EnemyId(*id));
            self.gone.insert(*id, now);
        }
        let mut place = IVec3::ZERO;
        for Entry(id, step, yaw, status) in &packet.entries {
            place = place.wrapping_add((*step).into());
            if self.gone.get(id).is_none_or(|went| now - went > f64::from(GLIDE_TIMES.1)) {
                show(
                    horde,
                    EnemyId(*id),
                    place.as_vec3() / STEPS_A_METRE,
                    f32::from(*yaw) / 256.0 * TAU,
                    *status,
                );
            }
        }
    }
}

fn show(horde: &mut Horde, id: EnemyId, feet: Vec3, yaw: f32, status: Status) -> Option<()> {
    let (state, swings) = (StateId::BUILT_IN.get(usize::from(status.state & 15))?.0, status.state >> 4);
    let is_dead = |index: &usize| horde.motions[*index].presence == Presence::Dead;
    // A load on the authority can bring it back to life.
    if state != StateId::Dead && horde.index_of(id).filter(is_dead).is_some() {
        horde.despawn(id);
    }
    let known = horde.index_of(id);
    let has_room = state != StateId::Dead && horde.len() < Horde::MOST_ENEMIES;
    let index = known.or_else(|| has_room.then(|| horde.insert(id, feet, forward_of(yaw))))?;
    horde.last_id = horde.last_id.max(id.0);
    let (motion, member) = (&mut horde.motions[index], &mut horde.members[index]);
    let health = member.health.with_current(f32::from(status.health) / 255.0 * member.health.max());
    if state != StateId::Dead {
        if known.is_some() && swings != member.swings {
            motion.cue = Cue::Attack(status.attack);
        } else if known.is_some() && health.current() < member.health.current() {
            motion.cue = Cue::Hit;
        }
        if motion.feet.distance(feet) > TELEPORT_DISTANCE {
            motion.feet = feet;
        }
        member.route_in = (std::mem::take(&mut member.held_time) * 1.2).clamp(GLIDE_TIMES.0, GLIDE_TIMES.1);
        (member.spot.at, member.health, member.swings, motion.facing) =
            (feet, health, swings, forward_of(yaw));
    }
    horde.tell(index, |member, _, _| member.brain.mirror(state, "".into(), None, (false, status.attack)));
    Some(())
}

/// On a peer that only shows the horde, a member glides to its spot, where the last snapshot had it. Its
/// `route_in` is the time left for that, and its `held_time` the time since that snapshot.
pub(super) fn follow(
    motion: &mut Motion,
    member: &mut Member,
    context: &Context,
    events: &mut VecDeque<Event>,
    ask: &mut impl FnMut(Request),
) {
    let elapsed = context.stride_time(motion);
    motion.set_stride(2);
    if motion.presence != Presence::Dead {
        (member.route_in, member.held_time) = (member.route_in - elapsed, member.held_time + elapsed);
        motion.velocity = (member.spot.at - motion.feet) / member.route_in.max(context.stride_time(motion));
        return;
    }
    member.brain.swap_events(events);
    member.brain.decay(&context.config.life, elapsed);
    member.brain.swap_events(events);
    motion.removal = (member.brain.removal_progress() * 255.0) as u8;
    events.drain(..).filter(|event| *event == Event::Removed).for_each(|_| ask(Request::Remove));
}
