//! Keeps each member at one place in the renderer's buffers.
//!
//! A renderer takes an instance's motion from what was at its place in the last frame. Rows are sorted again as
//! the horde moves, so in their order whole crowds would seem to jump.

use super::clips::Clips;
use super::detail::{Detail, LEVELS};
use super::painter::{FLOATS_EACH, Frame, Instance, Painter};
use super::sheet::{Batch, Buffers, CHUNK_SIZE, Sheet};
use crate::base::math::{Bounds, flat};
use crate::base::workers::Workers;
use crate::horde::members::Horde;
use crate::horde::rows::{Look, Presence};
use crate::world::nav::mesh::NONE;
use glam::{Vec2, Vec3};

/// An empty seat costs as much to draw as a taken one, so there is at most one for this many members, and
/// this many more.
const MEMBERS_PER_SPARE_SEAT: usize = 4;
const LEAST_SPARE_SEATS: usize = 16;
/// Members change chunks once these cover this many times the ground that they need to, since culling suffers.
const MOST_SPREAD: f32 = 2.0;
/// Each change is one frame of wrong motion, so in a frame there is one for this many members.
const MEMBERS_PER_SWAP: usize = 400;

#[derive(Default)]
pub(super) struct Seating {
    /// One for each row.
    staged: Vec<Instance>,
    levels: [Seats; LEVELS],
}

/// Those of one level of detail.
#[derive(Default)]
struct Seats {
    rows: Vec<u32>,
    /// For each seat, its occupant's place in `rows`.
    occupants: Vec<u32>,
    is_spread: bool,
}

fn area(bounds: Bounds) -> f32 {
    flat(bounds.max - bounds.min).max(Vec2::ZERO).element_product()
}

fn feet(instance: &Instance) -> Vec3 {
    Vec3::new(instance[3], instance[7], instance[11])
}

impl Seating {
    pub fn plan(
        &mut self,
        Horde { motions, looks, config, shape, .. }: &mut Horde,
        (clips, detail, frame): (&Clips, &Detail, Frame),
        workers: &Workers,
        sheets: &mut Vec<Sheet>,
    ) {
        let (painter, count) = (Painter::new(clips, frame, config, shape.height), motions.len());
        self.staged.resize(count, [0.0; FLOATS_EACH]);
        let rows = motions.chunks_mut(CHUNK_SIZE).zip(looks.chunks_mut(CHUNK_SIZE));
        workers.share(
            rows.zip(self.staged.chunks_mut(CHUNK_SIZE)),
            count / 16,
            |((motions, looks), staged)| {
                for ((motion, look), instance) in motions.iter_mut().zip(looks).zip(staged) {
                    let level = detail.level_of(motion, look);
                    let is_shown = motion.presence != Presence::Promoted;
                    if std::mem::replace(&mut look.level, level) != level || !is_shown {
                        look.seat = NONE;
                    }
                    if is_shown {
                        *instance = painter.paint(motion, look);
                    }
                }
            },
        );
        self.levels.iter_mut().for_each(|seats| seats.rows.clear());
        for (row, (motion, look)) in (0..).zip(motions.iter().zip(&*looks)) {
            if motion.presence != Presence::Promoted {
                self.levels[usize::from(look.level)].rows.push(row);
            }
        }
        sheets.resize_with(count.div_ceil(CHUNK_SIZE), Sheet::default);
        for (level, seats) in self.levels.iter_mut().enumerate() {
            seats.assign(looks, sheets.len() * CHUNK_SIZE);
            if seats.is_spread {
                seats.regroup(looks);
            }
            for (index, sheet) in sheets.iter_mut().enumerate() {
                (sheet.is_due, sheet.batches[level].is_needed) =
                    (true, index * CHUNK_SIZE < seats.occupants.len());
            }
        }
    }

    /// An empty seat gets an instance of no size.
    pub fn paint<'a>(&mut self, sheets: &mut [Sheet], buffers: impl Iterator<Item = Buffers<'a>>) {
        for (index, (sheet, buffers)) in sheets.iter_mut().zip(buffers).enumerate() {
            for ((batch, floats), seats) in sheet.batches.iter_mut().zip(buffers).zip(&self.levels) {
                *batch = Batch { is_needed: batch.is_needed, ..Batch::default() };
                let occupants = seats.occupants.iter().skip(index * CHUNK_SIZE);
                for (place, (occupant, instance)) in occupants.zip(floats.as_chunks_mut().0).enumerate() {
                    let Some(row) = seats.rows.get(*occupant as usize) else {
                        *instance = [0.0; FLOATS_EACH];
                        continue;
                    };
                    *instance = self.staged[*row as usize];
                    (batch.count, batch.bounds) =
                        (place + 1, batch.bounds.union(Bounds::around([feet(instance)])));
                }
            }
        }
        for (level, seats) in self.levels.iter_mut().enumerate() {
            let box_of =
                |rows: &[u32]| Bounds::around(rows.iter().map(|row| feet(&self.staged[*row as usize])));
            let needed: f32 = seats.rows.chunks(CHUNK_SIZE).map(box_of).map(area).sum();
            let covered: f32 = sheets.iter().map(|sheet| area(sheet.batches[level].bounds)).sum();
            seats.is_spread = covered > needed * MOST_SPREAD;
        }
    }
}

impl Seats {
    fn assign(&mut self, looks: &mut [Look], most: usize) {
        let count = self.rows.len();
        let wanted = count + count / MEMBERS_PER_SPARE_SEAT + LEAST_SPARE_SEATS;
        self.occupants.clear();
        self.occupants.resize(if count == 0 { 0 } else { wanted.min(most) }, NONE);
        for (occupant, row) in (0..).zip(&self.rows) {
            let seat = &mut looks[*row as usize].seat;
            match self.occupants.get_mut(*seat as usize).filter(|taken| **taken == NONE) {
                Some(free) => *free = occupant,
                None => *seat = NONE,
            }
        }
        let mut free = (0..).zip(&mut self.occupants).filter(|seat| *seat.1 == NONE);
        for (occupant, row) in (0..).zip(&self.rows) {
            let look = &mut looks[*row as usize];
            if look.seat == NONE
                && let Some((seat, taken)) = free.next()
            {
                (look.seat, *taken) = (seat, occupant);
            }
        }
    }

    /// Moves a few members to the chunks that their neighbours are in.
    fn regroup(&mut self, looks: &mut [Look]) {
        let home = |occupant: u32| occupant as usize / CHUNK_SIZE;
        let (mut swaps_left, mut next_seat) = (self.rows.len().div_ceil(MEMBERS_PER_SWAP), 0);
        for (occupant, row) in (0..).zip(&self.rows) {
            let (seat, chunk) = (looks[*row as usize].seat, home(occupant));
            if home(seat) == chunk {
                continue;
            }
            let end = self.occupants.len().min((chunk + 1) * CHUNK_SIZE);
            let mut seats = next_seat.max(chunk * CHUNK_SIZE)..end;
            let Some(other) = seats.find(|other| home(self.occupants[*other]) != chunk) else { continue };
            if let Some(displaced) = self.rows.get(self.occupants[other] as usize) {
                looks[*displaced as usize].seat = seat;
            }
            looks[*row as usize].seat = other as u32;
            self.occupants.swap(seat as usize, other);
            (next_seat, swaps_left) = (other + 1, swaps_left - 1);
            if swaps_left == 0 {
                return;
            }
        }
    }
}
