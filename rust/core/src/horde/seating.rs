//! Keeps each member at one place in the renderer's buffers.
//!
//! A renderer takes an instance's motion from what was at its place in the last frame. Rows are sorted again as
//! the horde moves, so in their order whole crowds would seem to jump.

use super::drawing::{Chunk, Clips, Frame, draw};
use super::members::Horde;
use super::rows::Presence;
use crate::base::math::{Bounds, flat};
use crate::base::workers::Workers;
use crate::world::nav::mesh::NONE;
use glam::Vec3;

/// An empty seat costs as much to draw as a taken one, so there is at most one for this many members, and
/// this many more.
const MEMBERS_PER_SPARE_SEAT: usize = 4;
const LEAST_SPARE_SEATS: usize = 16;
/// Members change chunks once these cover this many times the ground that they need to, since culling suffers.
const MOST_SPREAD: f32 = 2.0;
/// Each change is one frame of wrong motion, so in a frame there is one for this many members.
const MEMBERS_PER_SWAP: usize = 400;

type Instance = [f32; Chunk::FLOATS_EACH];

/// A chunk in the order of the rows.
struct Staged {
    floats: Vec<f32>,
    count: usize,
    bounds: Bounds,
}

#[derive(Default)]
pub struct Seating {
    staged: Vec<Staged>,
    /// For each member that is shown, its row and its place among the staged.
    shown: Vec<(u32, u32)>,
    /// For each seat, its occupant's place in `shown`.
    occupants: Vec<u32>,
    is_spread: bool,
}

fn area(bounds: &Bounds) -> f32 {
    flat(bounds.max - bounds.min).max(glam::Vec2::ZERO).element_product()
}

impl Seating {
    /// As [`draw`]. An empty seat gets an instance of no size.
    pub fn draw<'a>(
        &mut self,
        horde: &mut Horde,
        clips: &Clips,
        frame: Frame,
        chunks: impl Iterator<Item = Chunk<'a>>,
        workers: &Workers,
    ) {
        let empty = || Staged {
            floats: vec![0.0; Chunk::SIZE * Chunk::FLOATS_EACH],
            count: 0,
            bounds: Bounds::EMPTY,
        };
        self.staged.resize_with(horde.len().div_ceil(Chunk::SIZE), empty);
        let staged = self.staged.iter_mut().map(|it| Chunk {
            floats: &mut it.floats,
            count: &mut it.count,
            bounds: &mut it.bounds,
        });
        draw(horde, clips, frame, staged, workers);
        self.seat(horde);
        if self.is_spread {
            self.regroup(horde);
        }
        let (mut seats, mut covered) = (self.occupants.chunks(Chunk::SIZE), 0.0);
        for chunk in chunks {
            let occupants = seats.next().unwrap_or_default();
            *chunk.count =
                occupants.iter().rposition(|occupant| *occupant != NONE).map_or(0, |last| last + 1);
            *chunk.bounds = Bounds::EMPTY;
            for (occupant, floats) in occupants.iter().zip(chunk.floats.as_chunks_mut().0) {
                let Some(instance) = self.instance(*occupant) else {
                    *floats = [0.0; _];
                    continue;
                };
                let feet = Vec3::new(instance[3], instance[7], instance[11]);
                (*floats, *chunk.bounds) = (*instance, chunk.bounds.union(Bounds { min: feet, max: feet }));
            }
            covered += area(chunk.bounds);
        }
        self.is_spread = covered > self.staged.iter().map(|it| area(&it.bounds)).sum::<f32>() * MOST_SPREAD;
    }

    fn instance(&self, occupant: u32) -> Option<&Instance> {
        let place = self.shown.get(occupant as usize)?.1 as usize;
        self.staged[place / Chunk::SIZE].floats.as_chunks().0.get(place % Chunk::SIZE)
    }

    fn seat(&mut self, Horde { motions, looks, .. }: &mut Horde) {
        self.shown.clear();
        let mut place = 0;
        for (row, (motion, look)) in (0..).zip(motions.iter().zip(looks.iter_mut())) {
            place = if row % Chunk::SIZE as u32 == 0 { row } else { place };
            if motion.presence == Presence::Promoted {
                look.seat = NONE;
            } else {
                self.shown.push((row, place));
                place += 1;
            }
        }
        let wanted = self.shown.len() + self.shown.len() / MEMBERS_PER_SPARE_SEAT + LEAST_SPARE_SEATS;
        self.occupants.clear();
        self.occupants.resize(wanted.min(self.staged.len() * Chunk::SIZE), NONE);
        for (occupant, (row, _)) in (0..).zip(&self.shown) {
            let seat = &mut looks[*row as usize].seat;
            match self.occupants.get_mut(*seat as usize).filter(|taken| **taken == NONE) {
                Some(free) => *free = occupant,
                None => *seat = NONE,
            }
        }
        let mut free = (0..).zip(&mut self.occupants).filter(|seat| *seat.1 == NONE);
        for (occupant, (row, _)) in (0..).zip(&self.shown) {
            let look = &mut looks[*row as usize];
            if look.seat == NONE
                && let Some((seat, taken)) = free.next()
            {
                (look.seat, *taken) = (seat, occupant);
            }
        }
    }

    /// Moves a few members to the chunks that their neighbours are in.
    fn regroup(&mut self, horde: &mut Horde) {
        let home = |occupant: u32| occupant as usize / Chunk::SIZE;
        let (mut swaps_left, mut next_seat) = (self.shown.len().div_ceil(MEMBERS_PER_SWAP), 0);
        for (occupant, (row, _)) in (0..).zip(&self.shown) {
            let (seat, chunk) = (horde.looks[*row as usize].seat, home(occupant));
            if home(seat) == chunk {
                continue;
            }
            let end = self.occupants.len().min((chunk + 1) * Chunk::SIZE);
            let mut seats = next_seat.max(chunk * Chunk::SIZE)..end;
            let Some(other) = seats.find(|other| home(self.occupants[*other]) != chunk) else { continue };
            if let Some((displaced, _)) = self.shown.get(self.occupants[other] as usize) {
                horde.looks[*displaced as usize].seat = seat;
            }
            horde.looks[*row as usize].seat = other as u32;
            self.occupants.swap(seat as usize, other);
            (next_seat, swaps_left) = (other + 1, swaps_left - 1);
            if swaps_left == 0 {
                return;
            }
        }
    }
}
