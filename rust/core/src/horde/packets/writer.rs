//! Tells one peer what it does not know yet.

use super::format::{Content, Entry, JUMPING, Looks, Packet, Status, TINT_STEPS, steps, to_steps};
use crate::base::ids::EnemyId;
use crate::base::math::yaw_of;
use crate::config::StateId;
use crate::horde::members::Horde;
use crate::horde::rows::{Cue, Presence, Route};
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::f32::consts::TAU;

/// So many fit a packet that no network splits, however large their numbers.
const ENTRIES_A_PACKET: usize = 44;
const ARRIVALS_A_PACKET: usize = 32;
/// So many fit one that every kind of connection takes.
const IDS_A_PACKET: usize = 2000;
/// An entry is reckoned at this many bytes, and an arrival at this many.
const USUAL_BYTES: [usize; 2] = [12, 16];
/// Those whom the peer has most wrong go first. Within this many metres of their goal, an error counts so many times.
const NEAR_DISTANCE: f32 = 20.0;
const NEAR_WEIGHT: u32 = 4;
/// A change of state or health counts as an error of so many steps.
const STATUS_STEPS: u32 = 64;
/// One who has not changed is sent once in so many rounds, for the sake of losses.
const REPEAT_ROUNDS: u32 = 20;

#[derive(Clone, Copy)]
struct Sent {
    place: IVec3,
    yaw: u8,
    status: Status,
    tint: [u8; 3],
    is_dead: bool,
    round: u32,
}

#[derive(Default)]
pub struct PacketWriter {
    sent: FxHashMap<EnemyId, Sent>,
    deaths: Vec<u32>,
    early_deaths: Vec<(u32, [i32; 3])>,
    round: u32,
}

impl Sent {
    fn of(horde: &Horde, index: usize, round: u32) -> Self {
        let (motion, member) = (&horde.motions[index], &horde.members[index]);
        let (state, health) = (member.brain.state().place(), (member.health.share() * 255.0).ceil() as u8);
        let jump = if let Route::Jumping(jump) = &member.route { jump.duration() } else { None };
        let shown = if member.brain.state() == StateId::Wander {
            motion.spot_clip.0
        } else {
            member.brain.last_attack()
        };
        let attack = jump.map_or(shown, |duration| JUMPING + Cue::jump_steps(duration));
        Self {
            place: to_steps(motion.feet),
            yaw: (yaw_of(motion.facing) / TAU * 256.0) as i32 as u8,
            status: Status { state: state | member.swings << 4, attack, health },
            tint: (horde.looks[index].tint * TINT_STEPS).round().as_u8vec3().into(),
            is_dead: motion.presence == Presence::Dead,
            round,
        }
    }
}

impl PacketWriter {
    /// A corpse may be gone before the next round, and a load makes corpses of whom nobody must be told.
    pub fn note_death(&mut self, id: EnemyId, feet: Vec3) {
        match self.sent.get_mut(&id).filter(|sent| !sent.is_dead) {
            Some(sent) => {
                sent.is_dead = true;
                self.deaths.push(id.0);
            }
            None => self.early_deaths.push((id.0, to_steps(feet).into())),
        }
    }

    /// One round, of about this many bytes at the most. What matters most goes first. Deaths and removals take a
    /// byte or two each, and never wait.
    pub fn write(&mut self, horde: &Horde, bytes: usize) -> Vec<Packet> {
        self.round += 1;
        let mut removed: Vec<_> =
            self.sent.extract_if(|id, _| horde.index_of(*id).is_none()).map(|gone| gone.0.0).collect();
        removed.sort_unstable();
        self.deaths.sort_unstable();
        let mut packets: Vec<_> =
            self.deaths.chunks(IDS_A_PACKET).map(|ids| Content::Deaths(steps(ids))).collect();
        packets.extend(self.early_deaths.chunks(IDS_A_PACKET).map(|run| Content::EarlyDeaths(run.into())));
        packets.extend(removed.chunks(IDS_A_PACKET).map(|ids| Content::Removals(steps(ids))));
        (self.deaths, self.early_deaths) = Default::default();

        let (arrivals, moves) = self.choose(horde, bytes);
        for run in arrivals.chunks(ARRIVALS_A_PACKET) {
            packets.push(Content::Arrivals(self.entries(horde, run).collect()));
        }
        for run in moves.chunks(ENTRIES_A_PACKET) {
            packets.push(Content::Moves(self.entries(horde, run).map(|entry| entry.0).collect()));
        }
        packets.into_iter().map(Packet).collect()
    }

    /// The rows of those who arrive, and of those who move.
    fn choose(&self, horde: &Horde, bytes: usize) -> (Vec<usize>, Vec<usize>) {
        let urgency = |index: usize| {
            let (now, motion) = (Sent::of(horde, index, self.round), &horde.motions[index]);
            let is_known = |last: &&Sent| (last.is_dead, last.tint) == (now.is_dead, now.tint);
            let last = self.sent.get(&motion.id).filter(is_known);
            let Some(last) = last else { return Some((Reverse(u32::MAX), index, true)) };
            let waited = self.round - last.round;
            let is_same = (now.place, now.yaw, now.status) == (last.place, last.yaw, last.status);
            let error = (now.place - last.place).abs().max_element().unsigned_abs().min(1 << 16)
                + STATUS_STEPS * u32::from(now.status != last.status);
            let weight = if motion.remaining < NEAR_DISTANCE { NEAR_WEIGHT } else { 1 };
            (!is_same || waited >= REPEAT_ROUNDS).then(|| (Reverse(error * weight + waited), index, false))
        };
        let mut due: Vec<_> = (0..horde.len()).filter_map(urgency).collect();
        let most = (bytes / USUAL_BYTES[usize::from(due.iter().any(|row| row.2))]).max(1);
        if due.len() > most {
            due.select_nth_unstable(most);
            due.truncate(most);
        }
        due.sort_unstable_by_key(|row| row.1);
        let rows = |arrives: bool| due.iter().filter(|row| row.2 == arrives).map(|row| row.1).collect();
        (rows(true), rows(false))
    }

    fn entries(&mut self, horde: &Horde, rows: &[usize]) -> impl Iterator<Item = (Entry, Looks)> {
        let mut last_place = IVec3::ZERO;
        rows.iter().map(move |&index| {
            let (id, now) = (horde.motions[index].id, Sent::of(horde, index, self.round));
            self.sent.insert(id, now);
            let step = now.place - std::mem::replace(&mut last_place, now.place);
            let variant = horde.members[index].status.as_ref().and_then(|own| own.status.variant.as_deref());
            let scales = variant.map(|variant| [variant.size_scale, variant.health_scale]);
            (Entry(id.0, step.into(), now.yaw, now.status), Looks { tint: now.tint, scales })
        })
    }
}
