//! Decides which chunks are drawn anew in a frame, and at which levels of detail.

use super::clips::Clips;
use super::detail::Detail;
use super::painter::{Frame, Painter};
use super::seating::Seating;
use super::sheet::{Buffers, CHUNK_SIZE, Sheet};
use crate::base::math::Bounds;
use crate::base::workers::Workers;
use crate::horde::members::Horde;
use glam::Vec3;

/// A far chunk stays as it is until a runner would have moved this many pixels, but for no more than these seconds.
const STILL_PIXELS: f32 = 1.0;
const LONGEST_STILL_TIME: f32 = 0.14;
/// They may have left their chunk's last box by this many metres.
const DRIFT: f32 = 1.0;

/// In each frame, [`Self::plan`] says which buffers are needed, and [`Self::paint`] fills them.
#[derive(Default)]
pub struct Canvas {
    sheets: Vec<Sheet>,
    frames: usize,
    seating: Option<Seating>,
}

impl Canvas {
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// About how many were last drawn small enough for an impostor.
    pub fn far_count(&self, detail: &Detail) -> usize {
        let batches = self.sheets.iter().flat_map(|sheet| &sheet.batches).filter(|batch| batch.count > 0);
        batches.filter(|batch| detail.reaches_impostors(&batch.bounds)).map(|batch| batch.count).sum()
    }

    /// With `keeps_seats`, each member keeps its place in the buffers, for a renderer that looks at how things move.
    pub fn plan(
        &mut self,
        horde: &mut Horde,
        (clips, detail, frame): (&Clips, &Detail, Frame),
        keeps_seats: bool,
        workers: &Workers,
    ) {
        if keeps_seats {
            return self.seating.get_or_insert_default().plan(
                horde,
                (clips, detail, frame),
                workers,
                &mut self.sheets,
            );
        }
        if self.seating.take().is_some() {
            self.sheets.clear();
        }
        self.frames += 1;
        self.sheets.resize_with(horde.len().div_ceil(CHUNK_SIZE), Sheet::default);
        let speed = horde.config.motion.run_speed.max(horde.config.motion.walk_speed).max(1.0);
        for (index, (sheet, motions)) in
            self.sheets.iter_mut().zip(horde.motions.chunks(CHUNK_SIZE)).enumerate()
        {
            let has_changed = horde.changed_chunks.get_mut(index).is_some_and(std::mem::take);
            let is_new = has_changed || sheet.bounds() == Bounds::EMPTY;
            let feet = if is_new { Bounds::around(motions.iter().map(|it| it.feet)) } else { sheet.bounds() };
            let feet = feet.grown(Vec3::splat(DRIFT));
            let still_time = STILL_PIXELS / (speed * detail.pixels_per_metre(|eye| feet.nearest(eye)));
            let frames =
                if frame.delta > 0.0 { still_time.min(LONGEST_STILL_TIME) / frame.delta } else { 0.0 };
            sheet.elapsed += frame.delta;
            // Those that are equally far take turns.
            sheet.is_due =
                is_new || (self.frames + index).is_multiple_of(1 << (frames as usize).max(1).ilog2());
            if sheet.is_due {
                let [finest, coarsest] = detail.levels_in(&feet);
                for (level, batch) in (0..).zip(&mut sheet.batches) {
                    batch.is_needed =
                        (finest..=coarsest).contains(&level) && detail.shown_as.contains(&level);
                }
            }
        }
    }

    /// It takes buffers for each sheet that is due.
    pub fn paint<'a>(
        &mut self,
        horde: &mut Horde,
        (clips, detail, frame): (&Clips, &Detail, Frame),
        buffers: impl Iterator<Item = Buffers<'a>> + Send,
        workers: &Workers,
    ) {
        if let Some(seating) = &mut self.seating {
            return seating.paint(&mut self.sheets, buffers);
        }
        let Horde { motions, looks, config, shape, .. } = horde;
        let painter = Painter::new(clips, frame, config, shape.height);
        let jobs = self.sheets.iter().filter(|sheet| sheet.is_due).count() * CHUNK_SIZE / 16;
        let rows = motions.chunks_mut(CHUNK_SIZE).zip(looks.chunks_mut(CHUNK_SIZE));
        let due = self.sheets.iter_mut().zip(rows).filter(|(sheet, _)| sheet.is_due);
        workers.share(due.zip(buffers), jobs, |((sheet, rows), buffers)| {
            sheet.paint(rows, painter, detail, buffers)
        });
    }
}
