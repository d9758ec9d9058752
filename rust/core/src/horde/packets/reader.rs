//! Shows a horde that another peer runs.

use super::format::{Content, Entry, JUMPING, Looks, Packet, STEPS_A_METRE, Status, TINT_STEPS, ids};
use crate::base::ids::EnemyId;
use crate::base::math::forward_of;
use crate::brain::{Event, SentTelegraph};
use crate::config::{StateId, Variant};
use crate::horde::context::Context;
use crate::horde::events::{HordeEvent, Request};
use crate::horde::members::Horde;
use crate::horde::rows::{Cue, Member, Motion, Presence};
use crate::horde::spot_clip::SpotClip;
use crate::locomotion::Progress;
use glam::{IVec3, U8Vec3, Vec2, Vec3};
use std::collections::VecDeque;
use std::f32::consts::TAU;

/// A peer glides over the time between two reports of an enemy, within these limits in seconds.
const GLIDE_TIMES: (f32, f32) = (0.1, 3.0);
const TELEPORT_DISTANCE: f32 = 20.0;

struct Report {
    id: EnemyId,
    feet: Vec3,
    facing: Vec2,
    status: Status,
}

impl Report {
    fn state(&self) -> Option<StateId> {
        StateId::at_place(self.status.state & 15)
    }
}

fn reports<'a>(entries: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = Report> {
    entries.scan(IVec3::ZERO, |place, &Entry(id, step, yaw, status)| {
        *place = place.wrapping_add(step.into());
        let facing = forward_of(f32::from(yaw) / 256.0 * TAU);
        Some(Report { id: EnemyId(id), feet: place.as_vec3() / STEPS_A_METRE, facing, status })
    })
}

impl Horde {
    pub fn read(&mut self, Packet(content): &Packet) {
        match content {
            Content::Moves(entries) => reports(entries.iter()).for_each(|report| _ = self.show_move(&report)),
            Content::Arrivals(arrivals) => {
                let reports = reports(arrivals.iter().map(|arrival| &arrival.0));
                reports.zip(arrivals).for_each(|(report, arrival)| _ = self.show_arrival(&report, arrival.1));
            }
            Content::Deaths(steps) => ids(steps).for_each(|id| _ = self.show_death(EnemyId(id))),
            Content::Removals(steps) => ids(steps).for_each(|id| _ = self.despawn(EnemyId(id))),
            Content::EarlyDeaths(deaths) => self.events.extend(deaths.iter().map(|(id, place)| {
                HordeEvent::Died(EnemyId(*id), IVec3::from(*place).as_vec3() / STEPS_A_METRE)
            })),
        }
    }

    pub fn show_telegraph(&mut self, id: EnemyId, telegraph: SentTelegraph) -> Option<()> {
        let index = self.index_of(id)?;
        self.members[index].brain.mirror_telegraph(telegraph);
        self.telegraphing.push(id);
        Some(())
    }

    fn show_arrival(&mut self, report: &Report, Looks { tint, scales }: Looks) -> Option<()> {
        let is_dead = report.state()? == StateId::Dead;
        // A load on the authority can bring it back to life.
        if !is_dead && self.living_index(report.id).is_none() {
            self.despawn(report.id);
        }
        let has_room = self.len() < Self::MOST_ENEMIES;
        let index = self.index_of(report.id).or_else(|| {
            let index = has_room.then(|| self.insert(report.id, report.feet, report.facing))?;
            self.members[index].swings = report.status.state >> 4;
            Some(index)
        })?;
        self.last_id = self.last_id.max(report.id.0);
        let variant =
            scales.map(|[size_scale, health_scale]| Variant { size_scale, health_scale, ..Variant::PLAIN });
        if let Some(variant) = variant.filter(Variant::is_sound) {
            self.set_variant(index, Some(variant.into()));
        }
        self.set_tint(report.id, U8Vec3::from(tint).as_vec3() / TINT_STEPS);
        self.show_move(report);
        if is_dead {
            let told = self.events.len();
            self.show_death(report.id);
            self.events.truncate(told);
        }
        self.index_of(report.id).map(|index| self.motions[index].cue = Cue::None)
    }

    /// It may have overtaken a death or an arrival, so it neither kills nor revives.
    fn show_move(&mut self, report: &Report) -> Option<()> {
        let index =
            self.index_of(report.id).filter(|index| self.motions[*index].presence != Presence::Promoted)?;
        let (motion, member, status) = (&mut self.motions[index], &mut self.members[index], report.status);
        if motion.feet.distance(report.feet) > TELEPORT_DISTANCE {
            motion.feet = report.feet;
        }
        member.route_in = (std::mem::take(&mut member.held_time) * 1.2).clamp(GLIDE_TIMES.0, GLIDE_TIMES.1);
        (member.spot.at, motion.facing) = (report.feet, report.facing);
        let state =
            report.state().filter(|state| *state != StateId::Dead && motion.presence != Presence::Dead)?;
        let health =
            member.health.with_current(f32::from(status.health.max(1)) / 255.0 * member.health.max());
        let (progress, attack) = match status.attack {
            ..JUMPING if state == StateId::Wander => (Progress::Resting, member.brain.last_attack()),
            ..JUMPING => (Progress::Resting, status.attack),
            _ => (Progress::CrossingLink, member.brain.last_attack()),
        };
        motion.spot_clip =
            SpotClip(if state == StateId::Wander && status.attack < JUMPING { status.attack } else { 0 });
        let takes_off = std::mem::replace(&mut member.progress, progress) != progress
            && progress == Progress::CrossingLink;
        if std::mem::replace(&mut member.swings, status.state >> 4) != member.swings {
            motion.cue = Cue::Attack(attack);
        } else if takes_off {
            motion.cue = Cue::Jump(status.attack - JUMPING);
        } else if health.current() < member.health.current() {
            motion.cue = Cue::Hit;
        }
        let lost = std::mem::replace(&mut member.health, health).current() - health.current();
        self.report_damage(index, lost, self.events.len());
        self.tell(index, |member, _, _| member.brain.mirror(state, "".into(), None, (false, attack)));
        Some(())
    }

    /// The node of a promoted member is its corpse.
    fn show_death(&mut self, id: EnemyId) -> Option<()> {
        let index = self.living_index(id)?;
        let is_promoted = self.motions[index].presence == Presence::Promoted;
        self.tell(index, |member, _, _| member.brain.die("another peer says so"));
        is_promoted.then(|| _ = self.despawn(id))
    }
}

/// A member glides to its spot, where the last packet had it. Its `route_in` is the time left for that, and its
/// `held_time` the time since that packet.
pub(in crate::horde) fn follow(
    motion: &mut Motion,
    member: &mut Member,
    context: &Context,
    events: &mut VecDeque<Event>,
    ask: &mut impl FnMut(Request),
) {
    let elapsed = context.stride_time(motion);
    motion.set_stride(2);
    if motion.presence == Presence::Promoted {
        return;
    }
    (member.route_in, member.held_time) = (member.route_in - elapsed, member.held_time + elapsed);
    motion.velocity = (member.spot.at - motion.feet) / member.route_in.max(context.stride_time(motion));
    if motion.presence == Presence::Dead || context.has_telegraphs {
        member.brain.swap_events(events);
        member.brain.decay(&context.config.life, elapsed);
        member.brain.swap_events(events);
        motion.removal = (member.brain.removal_progress() * 255.0) as u8;
        events.drain(..).filter(|event| *event == Event::Removed).for_each(|_| ask(Request::Remove));
    }
}
