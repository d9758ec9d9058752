//! Lays the clips of a `SpriteFrames` out in rows, for enemies that have no sprite of their own.

use super::frames::FrameClip;
use super::playlist::{self, Playlist};
use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::AttackCue;
use enemy_ai_core::animation::{ClipRole, DirectedMoves, Heading};
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::horde::{Clip, Clips};
use godot::classes::{AnimatedSprite2D, SpriteFrames, Texture2D};
use godot::prelude::*;

/// A clip has a row for each of its shortest frames, up to this many.
const MOST_STEPS: f64 = 240.0;

/// With whether it is mirrored.
pub type Picture = (Option<Gd<Texture2D>>, bool);

pub struct SpriteTable {
    pub clips: Clips,
    /// Each has a picture for every heading.
    pub rows: Vec<[Picture; 16]>,
    /// The kinds of clip that `settings` name in vain.
    pub missing: Vec<ClipRole>,
    pub move_names: Vec<String>,
}

impl SpriteTable {
    /// `None` if it has no frames. If no clip is an idle, a walk or a run, the first stands in.
    pub fn sample(
        frames: &Gd<SpriteFrames>,
        settings: &Settings,
        wanted: (&[AttackCue], &[Symbol]),
    ) -> Option<Self> {
        let mut sprite = AnimatedSprite2D::new_alloc();
        sprite.set_sprite_frames(frames);
        let repertoire = Repertoire::of_sprite(sprite.clone().upcast(), sprite.clone().upcast());
        let table = repertoire.map(|repertoire| Self::of(&repertoire, frames, settings, wanted));
        sprite.free();
        table
    }

    fn of(
        repertoire: &Repertoire,
        frames: &SpriteFrames,
        settings: &Settings,
        wanted: (&[AttackCue], &[Symbol]),
    ) -> Self {
        let first = || Playlist {
            clips: Clips { all: Vec::new(), ..Clips::default() },
            moves: vec![(0, true)],
            idle_plays_on: true,
        };
        let Playlist { mut clips, moves, idle_plays_on } =
            Playlist::of(repertoire, settings, wanted).unwrap_or_else(first);
        let all = FrameClip::all_of(frames);
        let (directed, mut rows) =
            (DirectedMoves::new(&all.iter().map(|it| it.name.to_string()).collect::<Vec<_>>()), Vec::new());
        for (index, _) in moves {
            let views: [_; 16] = std::array::from_fn(|sector| directed.view(index, Heading(sector as u8)));
            let steps = views.iter().map(|view| steps_of(&all[view.clip])).max().unwrap_or(1);
            let (length, strike_time) =
                (all[views[0].clip].length() as f32, repertoire.measure(index).strike_time);
            clips.all.push(Clip {
                first_row: rows.len() as u16,
                steps,
                length,
                strike_time,
                ..Clip::default()
            });
            rows.extend((0..steps).map(|step| {
                views.map(|view| {
                    let clip = &all[view.clip];
                    let frame = clip.frame_at(clip.length() * (f64::from(step) + 0.5) / f64::from(steps));
                    (frames.get_frame_texture(&clip.name, frame as i32), view.is_flipped)
                })
            }));
        }
        playlist::follow(&mut clips, settings, idle_plays_on);
        let is_missing = |role: &ClipRole| {
            let name = settings.name(*role);
            !name.is_empty() && *name != role.usual_name() && repertoire.first(*role, settings).is_none()
        };
        Self {
            clips,
            rows,
            missing: ClipRole::ALL.into_iter().filter(is_missing).collect(),
            move_names: directed.names,
        }
    }
}

fn steps_of(clip: &FrameClip) -> u16 {
    let shortest = clip
        .ends
        .iter()
        .zip([0.0].iter().chain(&clip.ends))
        .map(|(end, start)| end - start)
        .fold(f64::MAX, f64::min);
    (clip.length() / shortest).round().clamp(1.0, MOST_STEPS) as u16
}
