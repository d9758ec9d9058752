//! Turns a horde into sprites, in strips across the screen. A renderer sorts each strip against the game's own sprites.

use super::clips::Clips;
use super::painter::{Frame, Painter};
use super::sheet::CHUNK_SIZE;
use crate::animation::{Heading, topple_angle};
use crate::base::math::flat;
use crate::base::workers::Workers;
use crate::horde::members::Horde;
use crate::horde::rows::{Act, Cue, Look, Motion, Presence};
use glam::Vec2;

pub const SPRITE_FLOATS: usize = 16;
/// Each is a draw call. They are a power of two of pixels high, so that they end where rows of tiles do.
const MOST_STRIPS: f32 = 300.0;
/// Within a strip, sprites are sorted to this fraction of a pixel, and then by id.
const SORTING_STEPS: f32 = 16.0;

/// A picture of an atlas.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpriteCell {
    pub index: u16,
    pub is_flipped: bool,
}

pub struct SpriteSet {
    pub clips: Clips,
    /// For each row of the clips, and each heading.
    pub cells: Vec<[SpriteCell; 16]>,
}

#[derive(Clone, Copy)]
pub struct SpriteScene<'a> {
    pub set: &'a SpriteSet,
    pub frame: Frame,
    pub pixels_per_metre: Vec2,
    /// The lowest and the highest corner of what is seen, in pixels, and how far beyond that a plain sprite reaches in.
    pub view: [Vec2; 2],
    pub reach: f32,
    /// Sprites stand on whole pixels.
    pub snaps: bool,
}

/// Two rows of a transform; the tint and the opacity; its cell and its flash.
type Sprite = [f32; SPRITE_FLOATS];

#[derive(Default)]
pub struct Strip {
    /// Of its middle, in pixels. Its sprites are measured from there.
    pub y: f32,
    /// Each is what it is sorted by, and its chunk and its place there.
    members: Vec<(u64, u16, u16)>,
}

#[derive(Default)]
pub struct SpriteCanvas {
    /// For each chunk of the horde, with the ids.
    painted: Vec<Vec<(Sprite, u32)>>,
    strips: Vec<Strip>,
}

impl Strip {
    pub fn count(&self) -> usize {
        self.members.len()
    }
}

impl SpriteCanvas {
    /// From the top down.
    pub fn strips(&self) -> &[Strip] {
        &self.strips
    }

    /// Animates those who are in view, and shares them out among the strips.
    pub fn plan(&mut self, horde: &mut Horde, scene: SpriteScene, workers: &Workers) {
        let reach = scene.reach * horde.largest_shape().height / horde.shape.height;
        let (low, high, count) = (scene.view[0] - reach, scene.view[1] + reach, horde.len());
        let Horde { motions, looks, config, shape, .. } = horde;
        let painter = Painter::new(&scene.set.clips, scene.frame, config, shape.height);
        self.painted.resize_with(count.div_ceil(CHUNK_SIZE), Vec::new);
        let chunks =
            self.painted.iter_mut().zip(motions.chunks_mut(CHUNK_SIZE).zip(looks.chunks_mut(CHUNK_SIZE)));
        workers.share(chunks, count / 16, |(painted, (motions, looks))| {
            painted.clear();
            for (motion, look) in
                motions.iter_mut().zip(looks).filter(|row| row.0.presence != Presence::Promoted)
            {
                let at = flat(motion.feet - motion.velocity * scene.frame.lag) * scene.pixels_per_metre;
                if at.cmpge(low).all() && at.cmplt(high).all() {
                    painted.push((paint(&painter, (motion, look), at, &scene), motion.id.0));
                } else if motion.cue != Cue::None {
                    // What nobody has seen must not be shown later.
                    (motion.cue, look.act) = (Cue::None, Act::New);
                }
            }
        });
        let height = ((high.y - low.y) / MOST_STRIPS).max(1.0).log2().ceil().exp2();
        let top = (low.y / height).floor() * height - height;
        self.strips.resize_with(((high.y - top) / height) as usize + 2, Strip::default);
        for (strip, index) in self.strips.iter_mut().zip(0_u16..) {
            strip.y = top + (f32::from(index) + 0.5) * height;
            strip.members.clear();
        }
        let last = self.strips.len() - 1;
        for (painted, chunk) in self.painted.iter().zip(0..) {
            for ((sprite, id), place) in painted.iter().zip(0..) {
                let depth = sprite[7] - top;
                let key = u64::from((depth * SORTING_STEPS) as u32) << 32 | u64::from(*id);
                self.strips[((depth / height) as usize).min(last)].members.push((key, chunk, place));
            }
        }
    }

    /// It takes a buffer for each strip, with room for its sprites.
    pub fn fill<'a>(&mut self, buffers: impl Iterator<Item = &'a mut [f32]> + Send, workers: &Workers) {
        let jobs = self.strips.iter().map(Strip::count).sum::<usize>() / 16;
        let due = self.strips.iter_mut().zip(buffers).filter(|(strip, _)| strip.count() > 0);
        workers.share(due, jobs, |(strip, buffer)| {
            strip.members.sort_unstable_by_key(|member| member.0);
            for (slot, &(_, chunk, place)) in
                buffer.as_chunks_mut::<SPRITE_FLOATS>().0.iter_mut().zip(&strip.members)
            {
                *slot = self.painted[usize::from(chunk)][usize::from(place)].0;
                slot[7] -= strip.y;
            }
        });
    }
}

#[inline(always)]
fn paint(
    painter: &Painter,
    (motion, look): (&mut Motion, &mut Look),
    at: Vec2,
    scene: &SpriteScene,
) -> Sprite {
    let (clip, step) = painter.pose(motion, look);
    let row = usize::from(clip.first_row + (step as u16).min(clip.steps.saturating_sub(1)));
    let (mut heading, mut turn, mut opacity) = (Heading(look.level), Vec2::X, 1.0);
    let mut cell = scene.set.cells[row][usize::from(heading.0 % 16)];
    if look.act == Act::Dying {
        opacity -= f32::from(motion.removal) / 255.0;
        if painter.topples() {
            turn =
                Vec2::from_angle(topple_angle(look.phase) * if heading.is_leftwards() { 1.0 } else { -1.0 });
            cell = scene.set.cells[0][usize::from(heading.0 % 16)];
        }
    } else {
        heading = heading.turned_to(look.facing);
        look.level = heading.0;
    }
    let (at, tint) = (if scene.snaps { (at + 0.5).floor() } else { at }, look.tint);
    let [right, down] =
        [turn * if cell.is_flipped { -1.0 } else { 1.0 }, turn.perp()].map(|axis| axis * motion.size());
    #[rustfmt::skip]
    let floats = [
        right.x, down.x, 0.0, at.x,
        right.y, down.y, 0.0, at.y,
        tint.x, tint.y, tint.z, opacity,
        // The Compatibility renderer keeps these as half floats.
        f32::from(cell.index % 256), f32::from(cell.index / 256), look.flash, 0.0,
    ];
    floats
}
