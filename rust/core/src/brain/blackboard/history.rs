//! What an enemy has done lately, where, and why, in a few bytes each.

use crate::base::ids::ActorId;
use crate::base::math::{at_height, flat};
use crate::base::symbol::Symbol;
use crate::config::StateId;
use crate::rules::attack::Verdicts;
use glam::{I8Vec2, I16Vec2, I16Vec3, Vec3};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::sync::{PoisonError, RwLock};

/// Its own place wraps round after 8 km, and is read as the one that is nearest to where it is now.
const STEPS_A_METRE: f32 = 8.0;
const TARGET_STEPS_A_METRE: f32 = 2.0;
const NO_DESTINATION: I16Vec2 = I16Vec2::MIN;
/// The bits of [`Entry::senses`]. The others hold its suspicion.
const IS_PLACED: u8 = 0x80;
const HAS_TARGET: u8 = 0x40;
const SENSES_TARGET: u8 = 0x20;
const FULL_SUSPICION: u8 = 0x1f;
/// The number of a reason that is not in [`REASONS`].
const OWN_REASON: u8 = u8::MAX;
const LONGEST_REASON: usize = 300;
/// A game's own states are numbered from here.
const FIRST_CUSTOM: u16 = 32;

/// The built-in ones that have been given so far.
static REASONS: RwLock<Vec<&'static str>> = RwLock::new(Vec::new());

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Occurrence {
    State {
        from: StateId,
        to: StateId,
        reason: Cow<'static, str>,
    },
    Target(Option<ActorId>),
    /// `count` is how often in a row it has made this choice. It is 0 if no attack suited.
    Attack {
        verdicts: Verdicts,
        count: u8,
    },
}

/// An enemy at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub feet: Vec3,
    pub yaw: f32,
    /// Where it takes its target to be, and whether it senses that.
    pub target: Option<(Vec3, bool)>,
    pub destination: Option<Vec3>,
    pub suspicion: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// The seconds that it had lived.
    pub time: f64,
    pub occurrence: Occurrence,
    /// `None` until it has had a tick.
    pub snapshot: Option<Snapshot>,
}

#[derive(Clone, Copy, PartialEq)]
enum Packed {
    State { reason: u8, from: u16, to: u16, destination: I16Vec2 },
    Target([u8; 8]),
    Attack { count: u8, verdicts: Verdicts },
}

#[derive(Clone, Copy)]
struct Entry {
    milliseconds: u32,
    feet: I16Vec3,
    /// From its feet.
    target: I8Vec2,
    yaw: u8,
    senses: u8,
    occurrence: Packed,
}

#[derive(Default)]
pub(crate) struct History {
    /// The oldest first. It never grows beyond the capacity that it starts with.
    entries: Vec<Entry>,
    /// For each entry that has an [`OWN_REASON`].
    #[expect(clippy::box_collection, reason = "few have any, and each enemy has this field")]
    reasons: Option<Box<VecDeque<Box<str>>>>,
}

fn number_of_state(state: StateId) -> u16 {
    if let StateId::Custom(symbol) = state { FIRST_CUSTOM + symbol.0 } else { state.place().into() }
}

fn state_of(number: u16) -> StateId {
    let built_in = || StateId::at_place(number as u8).unwrap_or(StateId::Idle);
    number.checked_sub(FIRST_CUSTOM).map_or_else(built_in, |number| StateId::Custom(Symbol(number)))
}

fn number_of_reason(reason: &'static str) -> u8 {
    let place = |all: &[&str]| all.iter().position(|known| *known == reason);
    let known = place(&REASONS.read().unwrap_or_else(PoisonError::into_inner));
    let place = known.unwrap_or_else(|| {
        let mut all = REASONS.write().unwrap_or_else(PoisonError::into_inner);
        place(&all).unwrap_or_else(|| {
            all.push(reason);
            all.len() - 1
        })
    });
    place.try_into().unwrap_or(OWN_REASON)
}

fn to_steps(point: Vec3) -> I16Vec3 {
    (point * STEPS_A_METRE).round().as_ivec3().as_i16vec3()
}

impl Entry {
    fn place(&mut self, Snapshot { feet, yaw, target, destination, suspicion }: Snapshot) {
        (self.feet, self.yaw) = (to_steps(feet), (yaw / TAU * 256.0).round() as i32 as u8);
        self.senses = IS_PLACED | (suspicion.clamp(0.0, 1.0) * f32::from(FULL_SUSPICION)).round() as u8;
        if let Some((at, is_sensed)) = target {
            self.target =
                (flat(at - feet) * TARGET_STEPS_A_METRE).clamp_length_max(127.0).round().as_i8vec2();
            self.senses |= HAS_TARGET | if is_sensed { SENSES_TARGET } else { 0 };
        }
        if let (Packed::State { destination: steps, .. }, Some(at)) = (&mut self.occurrence, destination) {
            *steps = (flat(at - feet) * STEPS_A_METRE).round().as_i16vec2();
        }
    }

    fn snapshot(&self, near: Vec3) -> Option<Snapshot> {
        let near = (near * STEPS_A_METRE).round();
        let feet = (near + self.feet.wrapping_sub(near.as_ivec3().as_i16vec3()).as_vec3()) / STEPS_A_METRE;
        let target = feet + at_height(self.target.as_vec2() / TARGET_STEPS_A_METRE, 0.0);
        let destination = match self.occurrence {
            Packed::State { destination, .. } if destination != NO_DESTINATION => Some(destination.as_vec2()),
            _ => None,
        };
        (self.senses & IS_PLACED != 0).then(|| Snapshot {
            feet,
            yaw: f32::from(self.yaw as i8) / 256.0 * TAU,
            target: (self.senses & HAS_TARGET != 0).then_some((target, self.senses & SENSES_TARGET != 0)),
            destination: destination.map(|steps| feet + at_height(steps / STEPS_A_METRE, 0.0)),
            suspicion: f32::from(self.senses & FULL_SUSPICION) / f32::from(FULL_SUSPICION),
        })
    }

    fn is_state(&self) -> bool {
        matches!(self.occurrence, Packed::State { .. })
    }
}

impl History {
    /// In entries. The second is for the members of a large horde.
    pub const DEPTH: usize = 20;
    pub const SHALLOW_DEPTH: usize = 6;

    pub fn with_depth(depth: usize) -> Self {
        Self { entries: Vec::with_capacity(depth), reasons: None }
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.reasons = None;
    }

    pub fn add(&mut self, time: f64, occurrence: Occurrence) {
        if let Occurrence::Attack { verdicts, count } = occurrence
            && let Some(Packed::Attack { count: so_far, verdicts: last }) =
                self.entries.last_mut().map(|it| &mut it.occurrence)
            && *last == verdicts
        {
            *so_far = so_far.saturating_add(count);
            return;
        }
        if self.entries.len() == self.entries.capacity() && self.make_room().is_none() {
            return;
        }
        let occurrence = match occurrence {
            Occurrence::State { from, to, reason } => {
                let number =
                    if let Cow::Borrowed(reason) = reason { number_of_reason(reason) } else { OWN_REASON };
                if number == OWN_REASON {
                    self.reasons
                        .get_or_insert_default()
                        .push_back(reason[..reason.floor_char_boundary(LONGEST_REASON)].into());
                }
                Packed::State {
                    reason: number,
                    from: number_of_state(from),
                    to: number_of_state(to),
                    destination: NO_DESTINATION,
                }
            }
            Occurrence::Target(target) => Packed::Target(target.map_or(0, |id| id.0).to_le_bytes()),
            Occurrence::Attack { verdicts, count } => Packed::Attack { count, verdicts },
        };
        let milliseconds = (time * 1e3).round() as u32;
        self.entries.push(Entry {
            milliseconds,
            feet: I16Vec3::ZERO,
            target: I8Vec2::ZERO,
            yaw: 0,
            senses: 0,
            occurrence,
        });
    }

    /// A long fight must not push out how it began, so attacks and targets keep to half of the room.
    fn make_room(&mut self) -> Option<()> {
        let lesser = self.entries.iter().filter(|entry| !entry.is_state()).count();
        let place =
            self.entries.iter().position(|entry| lesser * 2 < self.entries.len() || !entry.is_state())?;
        if let Packed::State { reason: OWN_REASON, .. } = self.entries.remove(place).occurrence {
            self.reasons.as_mut()?.pop_front();
        }
        Some(())
    }

    /// For the entries that have come since the last call.
    pub fn place(&mut self, snapshot: Snapshot) {
        self.entries
            .iter_mut()
            .rev()
            .take_while(|entry| entry.senses == 0)
            .for_each(|entry| entry.place(snapshot));
    }

    /// The oldest first, for one who stands about `here`.
    pub fn moments(&self, here: Vec3) -> Vec<Moment> {
        let known = REASONS.read().unwrap_or_else(PoisonError::into_inner);
        let mut own = self.reasons.iter().flat_map(|all| all.iter());
        let mut unpack = |packed| match packed {
            Packed::State { reason, from, to, .. } => {
                let reason = match reason {
                    OWN_REASON => own.next().map(|text| text.to_string()).unwrap_or_default().into(),
                    _ => known[usize::from(reason)].into(),
                };
                Occurrence::State { from: state_of(from), to: state_of(to), reason }
            }
            Packed::Target(bytes) => {
                Occurrence::Target(Some(ActorId(u64::from_le_bytes(bytes))).filter(|id| id.0 != 0))
            }
            Packed::Attack { count, verdicts } => Occurrence::Attack { verdicts, count },
        };
        let moment = |entry: &Entry| Moment {
            time: f64::from(entry.milliseconds) / 1e3,
            occurrence: unpack(entry.occurrence),
            snapshot: entry.snapshot(here),
        };
        self.entries.iter().map(moment).collect()
    }

    pub fn replace(&mut self, moments: Vec<Moment>) {
        self.clear();
        for Moment { time, occurrence, snapshot } in moments {
            self.add(time, occurrence);
            snapshot.into_iter().for_each(|snapshot| self.place(snapshot));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::attack::Verdict;
    use proptest::prelude::*;

    fn change(reason: Cow<'static, str>) -> Occurrence {
        Occurrence::State { from: StateId::Patrol, to: StateId::named("ring").unwrap(), reason }
    }

    fn attack(verdict: Verdict) -> Occurrence {
        Occurrence::Attack { verdicts: [Verdict::Chosen, verdict].into_iter().collect(), count: 1 }
    }

    #[test]
    fn it_takes_half_a_kilobyte() {
        assert!(size_of::<History>() + History::DEPTH * size_of::<Entry>() <= 512);
    }

    #[test]
    fn the_same_choice_is_counted_and_a_long_fight_keeps_its_start() {
        let mut history = History::with_depth(History::DEPTH);
        history.add(0.0, change("noticed".into()));
        (0..3).for_each(|_| history.add(1.0, attack(Verdict::TooFar)));
        assert!(matches!(
            history.moments(Vec3::ZERO)[1..],
            [Moment { occurrence: Occurrence::Attack { count: 3, .. }, .. }]
        ));
        (0..100).for_each(|turn| history.add(2.0, attack([Verdict::Suited, Verdict::TooNear][turn % 2])));
        let moments = history.moments(Vec3::ZERO);
        assert_eq!((moments.len(), &moments[0].occurrence), (History::DEPTH, &change("noticed".into())));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn the_newest_changes_keep_their_reasons_and_places(
            own in prop::collection::vec(any::<bool>(), 1..60),
            x in -90_000.0_f32..90_000.0,
        ) {
            let (mut history, mut expected) = (History::with_depth(History::DEPTH), Vec::new());
            for (turn, is_own) in own.into_iter().enumerate() {
                let occurrence = change(if is_own { format!("reason {turn}").into() } else { "built in".into() });
                let feet = Vec3::new(x + turn as f32 * 50.0, 3.0, -x);
                history.add(turn as f64, occurrence.clone());
                history.place(Snapshot { feet, ..Snapshot::default() });
                expected.push((occurrence, feet));
            }
            let moments = history.moments(expected[expected.len() - 1].1);
            prop_assert_eq!(moments.len(), expected.len().min(History::DEPTH));
            for (moment, (occurrence, feet)) in moments.iter().rev().zip(expected.iter().rev()) {
                prop_assert_eq!(&moment.occurrence, occurrence);
                prop_assert!(moment.snapshot.unwrap().feet.distance(*feet) < 0.15);
            }
        }
    }
}
