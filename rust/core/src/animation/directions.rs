//! Sprites have a clip for each way that they face, or are flipped. A move is all the clips that differ only in that.

use crate::base::words::{is_among, words};
use glam::Vec2;
use std::f32::consts::TAU;

/// Each lies within one of 2, 4 or 8 directions, and never between two.
const SECTORS: u8 = 16;
/// It stays in its sector until it is about 8 degrees out of that.
const KEEPING_COSINE: f32 = 0.944;
/// The middles of the first four sectors.
const FIRST_QUARTER: [Vec2; 4] = [
    Vec2::new(0.9808, 0.1951),
    Vec2::new(0.8315, 0.5556),
    Vec2::new(0.5556, 0.8315),
    Vec2::new(0.1951, 0.9808),
];

/// On the screen, where y is down. With the letters that stand for each.
const DIRECTIONS: [(Vec2, &str, &str); 8] = [
    (Vec2::X, "right east", "r e"),
    (Vec2::NEG_X, "left west", "l w"),
    (Vec2::Y, "down south front downward downwards bottom", "d s"),
    (Vec2::NEG_Y, "up north back upward upwards rear top", "u n"),
    (Vec2::new(1.0, 1.0), "southeast downright rightdown frontright se", "dr rd"),
    (Vec2::new(-1.0, 1.0), "southwest downleft leftdown frontleft sw", "dl ld"),
    (Vec2::new(1.0, -1.0), "northeast upright rightup backright ne", "ur ru"),
    (Vec2::new(-1.0, -1.0), "northwest upleft leftup backleft nw", "ul lu"),
];
/// These are to the right, unless another word says left.
const SIDEWAYS: &str = "side sideways horizontal profile diagonal diag 45";
/// As the marks of variants, as in `attack_d`, these letters alone do not show that letters are directions.
const VARIANT_LETTERS: &str = "d e";
/// The only clip of a new `SpriteFrames`, or one that is named by its direction alone.
const NAMELESS: [&str; 2] = ["default", ""];

/// Roughly the way that a sprite faces on the screen. It does not flicker between two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Heading(pub u8);

impl Heading {
    #[inline]
    fn direction(self) -> Vec2 {
        let turn = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][usize::from(self.0 / 4 % 4)];
        turn.rotate(FIRST_QUARTER[usize::from(self.0 % 4)])
    }

    /// `direction` is a unit vector, or zero.
    #[inline]
    pub fn turned_to(self, direction: Vec2) -> Self {
        if direction.dot(self.direction()) >= KEEPING_COSINE || direction == Vec2::ZERO {
            return self;
        }
        // Straight up or down, it stays on its side.
        let direction = direction + Vec2::X * self.direction().x * 1e-2;
        Self((direction.to_angle().rem_euclid(TAU) / TAU * f32::from(SECTORS)) as u8 % SECTORS)
    }

    pub fn is_leftwards(self) -> bool {
        self.direction().x < 0.0
    }
}

/// A place among the names of the clips, and whether that is shown mirrored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub clip: usize,
    pub is_flipped: bool,
}

pub struct DirectedMoves {
    pub names: Vec<String>,
    views: Vec<[View; SECTORS as usize]>,
}

impl DirectedMoves {
    /// A clip that names no direction faces right.
    pub fn new(clips: &[String]) -> Self {
        let spelled: Vec<_> = clips.iter().map(|name| words(name)).collect();
        let is_letter = |word: &String| {
            DIRECTIONS.iter().any(|it| is_among(word, it.2)) && !is_among(word, VARIANT_LETTERS)
        };
        let has_letters = spelled.iter().flatten().any(is_letter);
        let mut moves: Vec<(String, Vec<(usize, Vec2)>)> = Vec::new();
        for (clip, words) in spelled.iter().enumerate() {
            let (rest, direction) = split(words, has_letters);
            let name = if direction == Vec2::ZERO { clips[clip].clone() } else { rest.clone() };
            match moves.iter_mut().find(|known| self::words(&known.0).join("_") == rest) {
                Some(known) => known.1.push((clip, direction)),
                None => moves.push((name, vec![(clip, direction)])),
            }
        }
        let has_gait = moves
            .iter()
            .flat_map(|it| words(&it.0))
            .any(|word| is_among(&word, "walk walking run running move"));
        if let Some(nameless) = moves.iter_mut().rfind(|it| NAMELESS.contains(&&*it.0.to_lowercase())) {
            nameless.0 = if has_gait { "stand" } else { "move" }.into();
        }
        let views = |options: &[(usize, Vec2)]| {
            std::array::from_fn(|sector| best_view(options, Heading(sector as u8)))
        };
        Self {
            views: moves.iter().map(|it| views(&it.1)).collect(),
            names: moves.into_iter().map(|it| it.0).collect(),
        }
    }

    #[inline]
    pub fn view(&self, index: usize, heading: Heading) -> View {
        self.views[index][usize::from(heading.0 % SECTORS)]
    }
}

/// The other words of a name, and its direction or zero.
fn split(words: &[String], has_letters: bool) -> (String, Vec2) {
    let (mut rest, mut direction, mut is_sideways) = (Vec::new(), Vec2::ZERO, false);
    for word in words {
        match DIRECTIONS.iter().find(|it| is_among(word, it.1) || has_letters && is_among(word, it.2)) {
            Some(named) => direction += named.0,
            None if is_among(word, SIDEWAYS) => is_sideways = true,
            None => rest.push(word.as_str()),
        }
    }
    direction.x += f32::from(is_sideways && direction.x == 0.0);
    (rest.join("_"), direction.normalize_or_zero())
}

fn best_view(options: &[(usize, Vec2)], heading: Heading) -> View {
    let has_side = options.iter().any(|option| option.1.x != 0.0);
    let rated = options.iter().flat_map(|&(clip, direction)| {
        let direction = if direction == Vec2::ZERO && !has_side { Vec2::X } else { direction };
        // A clip that was drawn for a side is better than a mirrored one.
        [(false, direction, 0.0), (true, direction.with_x(-direction.x), 1e-3)].map(
            |(is_flipped, shown, cost)| (View { clip, is_flipped }, shown.dot(heading.direction()) - cost),
        )
    });
    rated.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What its first move shows for the eight directions, clockwise from the right. A mirrored clip has a "!".
    fn shown(pack: &str) -> (String, String) {
        let names: Vec<String> = pack.split(' ').map(String::from).collect();
        let (moves, mut heading) = (DirectedMoves::new(&names), Heading::default());
        let show = |eighth: u8| {
            heading = heading.turned_to(Vec2::from_angle(f32::from(eighth) * TAU / 8.0 + 0.05));
            let View { clip, is_flipped } = moves.view(0, heading);
            format!("{}{clip}", if is_flipped { "!" } else { "" })
        };
        (moves.names.join(" "), (0..8).map(show).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn packs_of_one_two_four_and_eight_directions_are_read_in_any_spelling() {
        let four = "0 1 1 2 2 3 3 0";
        let packs = [
            ("Walk Attack_D", "Walk Attack_D", "0 0 !0 !0 !0 !0 0 0"),
            ("default", "move", "0 0 !0 !0 !0 !0 0 0"),
            ("run_left", "run", "!0 !0 0 0 0 0 !0 !0"),
            ("WalkRight WalkLeft", "walk", "0 0 1 1 1 1 0 0"),
            ("walk_right walk_down walk_left walk_up idle_down", "walk idle", four),
            ("walk-E walk-S walk-W walk-N", "walk", four),
            ("right down left up", "move", four),
            ("side_walk front_walk back_walk", "walk", "0 1 1 !0 !0 2 2 0"),
            ("walk walk_down walk_up", "walk", "0 1 1 !0 !0 2 2 0"),
            ("run_e run_se run_s run_sw run_w run_nw run_n run_ne", "run", "0 1 2 3 4 5 6 7"),
            (
                "side_right_walk 45front_right_walk front_walk 45back_left_walk back_walk",
                "walk",
                "0 1 2 !1 !0 3 4 !3",
            ),
        ];
        for (pack, names, views) in packs {
            assert_eq!(shown(pack), (names.into(), views.into()), "{pack}");
        }
    }

    #[test]
    fn it_keeps_its_side_while_it_wobbles_straight_down() {
        for start in [Vec2::X, Vec2::NEG_X] {
            let mut heading = Heading::default().turned_to(start);
            for wobble in [0.0, 0.1, -0.1, 0.05] {
                heading = heading.turned_to(Vec2::Y.rotate(Vec2::from_angle(wobble)));
                assert_eq!(heading.is_leftwards(), start.x < 0.0);
            }
        }
    }
}
