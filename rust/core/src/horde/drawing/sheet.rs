//! One chunk of a horde, as a renderer gets it.

use super::detail::{Detail, LEVELS};
use super::painter::{Instance, Painter};
use crate::base::math::Bounds;
use crate::horde::rows::{Look, Motion, Presence};
use glam::{Vec3, Vec3A};

pub const CHUNK_SIZE: usize = 1024;

/// For each level of a chunk, room for [`CHUNK_SIZE`] instances, or none if the level is not needed.
pub type Buffers<'a> = [&'a mut [f32]; LEVELS];

/// Those of a chunk who have one level of detail.
#[derive(Clone, Copy)]
pub struct Batch {
    pub is_needed: bool,
    pub count: usize,
    /// Round their feet.
    pub bounds: Bounds,
}

impl Default for Batch {
    fn default() -> Self {
        Self { is_needed: false, count: 0, bounds: Bounds::EMPTY }
    }
}

#[derive(Clone, Default)]
pub struct Sheet {
    /// If not, what was last drawn of it stays.
    pub is_due: bool,
    pub batches: [Batch; LEVELS],
    /// The seconds since it was drawn.
    pub(super) elapsed: f32,
}

impl Sheet {
    pub(super) fn bounds(&self) -> Bounds {
        self.batches.iter().map(|batch| batch.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// A member who needs a level that has no buffer gets the nearest that has one.
    pub(super) fn paint(
        &mut self,
        (motions, looks): (&mut [Motion], &mut [Look]),
        mut painter: Painter,
        detail: &Detail,
        buffers: Buffers,
    ) {
        painter.frame.delta = std::mem::take(&mut self.elapsed);
        let has_room = |level: &usize| self.batches[*level].is_needed && !buffers[*level].is_empty();
        let ends = (0..LEVELS).find(has_room).zip((0..LEVELS).rfind(has_room));
        let mut filled = [(0, Vec3A::INFINITY, Vec3A::NEG_INFINITY); LEVELS];
        let shown = motions.iter_mut().zip(looks).filter(|(motion, _)| motion.presence != Presence::Promoted);
        if let Some((finest, coarsest)) = ends {
            for (motion, look) in shown {
                let level = match finest == coarsest {
                    true => finest,
                    false => usize::from(detail.level_of(motion, look)).clamp(finest, coarsest),
                };
                let ((count, min, max), feet) = (&mut filled[level], Vec3A::from(motion.feet));
                let room: &mut [Instance] = buffers[level].as_chunks_mut().0;
                let Some(instance) = room.get_mut(*count) else { continue };
                (look.level, *instance) = (level as u8, painter.paint(motion, look));
                (*count, *min, *max) = (*count + 1, min.min(feet), max.max(feet));
            }
        }
        for (batch, (count, min, max)) in self.batches.iter_mut().zip(filled) {
            (batch.count, batch.bounds) = (count, Bounds { min: Vec3::from(min), max: Vec3::from(max) });
        }
    }
}
