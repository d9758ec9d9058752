//! Lays out the pictures of an impostor: a line for each frame of animation, and in it a tile for each view.

use super::clips::Clips;
use super::painter::Instance;
use crate::animation::ClipRole;
use crate::base::math::Bounds;
use glam::{Affine3A, Mat4, Quat, Vec3};
use std::f32::consts::TAU;

/// These bound the memory. A walk or a run gets the first number of frames, and another clip at most the second.
const MOST_FRAMES: usize = 72;
const GAIT_FRAMES: usize = 12;
const OTHER_FRAMES: usize = 6;
/// A tile is this much wider than its pose, so that neighbours do not bleed into it.
const MARGIN: f32 = 1.08;

pub struct Atlas {
    /// Each with its row of poses, and the centre and radius of the ball that its tiles show.
    frames: Vec<(u16, Vec3, f32)>,
    frame_of_row: Vec<u16>,
}

impl Atlas {
    /// In pixels.
    pub const TILE: usize = 40;
    /// The views go round it in so many steps, at so many heights, which are this many radians apart.
    pub const YAWS: usize = 12;
    pub const PITCHES: usize = 4;
    pub const PITCH_STEP: f32 = 0.45;
    const VIEWS: usize = Self::YAWS * Self::PITCHES;

    /// `points` gives the model's vertices in a row of poses.
    pub fn new<Points: Iterator<Item = Vec3>>(clips: &Clips, points: impl Fn(usize) -> Points) -> Self {
        let gaits =
            [ClipRole::Walk, ClipRole::Run].map(|role| clips.of(role).first().map(|it| usize::from(*it)));
        let each = ((MOST_FRAMES - GAIT_FRAMES * 2) / clips.all.len()).clamp(1, OTHER_FRAMES);
        let rows = clips.all.iter().map(|clip| usize::from(clip.first_row + clip.steps) + 1).max();
        let mut atlas = Self { frames: Vec::new(), frame_of_row: vec![0; rows.unwrap_or(0)] };
        for (index, clip) in clips.all.iter().enumerate() {
            let (first, steps) = (atlas.frames.len(), usize::from(clip.steps));
            let wanted = if gaits.contains(&Some(index)) { GAIT_FRAMES } else { each };
            // Of a model with very many clips, the last ones are shown as standing.
            let count = wanted.min(steps.max(1)).min(MOST_FRAMES - first);
            // A frame shows the end of its stretch, so that a corpse lies as it does from near.
            for frame in 1..=count {
                let row = usize::from(clip.first_row) + frame * steps / count;
                let Bounds { min, max } = Bounds::around(points(row));
                let radius = points(row).map(|point| point.distance(min.midpoint(max))).fold(1e-3, f32::max);
                atlas.frames.push((row as u16, min.midpoint(max), radius * MARGIN));
            }
            for step in (0..=steps).filter(|_| count > 0) {
                let nearest = (step * count + steps / 2) / steps.max(1);
                let wraps = nearest == 0 && gaits.contains(&Some(index));
                let frame = if wraps { count - 1 } else { nearest.max(1) - 1 };
                atlas.frame_of_row[usize::from(clip.first_row) + step] = (first + frame) as u16;
            }
        }
        atlas
    }

    /// In tiles.
    pub fn size(&self) -> [usize; 2] {
        [Self::VIEWS, self.frames.len()]
    }

    /// For each row of poses: the centre and the radius of its ball, its frame, and three numbers of padding.
    pub fn table(&self) -> impl ExactSizeIterator<Item = [f32; 8]> {
        self.frame_of_row.iter().map(|frame| {
            let (_, centre, radius) = self.frames[usize::from(*frame)];
            [centre.x, centre.y, centre.z, radius, f32::from(*frame), 0.0, 0.0, 0.0]
        })
    }

    /// One for each tile. Tiles are a metre wide, go along +X and down from the origin, and are seen from +Z.
    pub fn instances(&self) -> impl Iterator<Item = Instance> {
        (0..self.frames.len() * Self::VIEWS).map(|tile| {
            let (line, view) = (tile / Self::VIEWS, tile % Self::VIEWS);
            let (row, centre, radius) = self.frames[line];
            let turn = Quat::from_rotation_x((view / Self::YAWS) as f32 * Self::PITCH_STEP)
                * Quat::from_rotation_y(-((view % Self::YAWS) as f32) * TAU / Self::YAWS as f32);
            let middle = Vec3::new(view as f32 + 0.5, -(line as f32) - 0.5, 0.0);
            let place = Affine3A::from_scale_rotation_translation(Vec3::splat(0.5 / radius), turn, middle)
                * Affine3A::from_translation(-centre);
            let mut instance = [0.0; _];
            instance[..12].copy_from_slice(&Mat4::from(place).transpose().to_cols_array()[..12]);
            instance[12..17].copy_from_slice(&[1.0, 1.0, 1.0, 0.0, f32::from(row)]);
            instance
        })
    }

    /// For a picture of four bytes a pixel: whether much of it is see-through, which an impostor cannot show.
    pub fn is_translucent(pixels: &[u8]) -> bool {
        let alphas = || pixels.as_chunks::<4>().0.iter().map(|pixel| pixel[3]);
        alphas().filter(|alpha| *alpha > 230).count() * 4 <= alphas().filter(|alpha| *alpha > 0).count() * 3
    }

    pub fn is_black(pixels: &[u8]) -> bool {
        pixels.as_chunks::<4>().0.iter().all(|pixel| pixel[0] | pixel[1] | pixel[2] < 4)
    }
}
