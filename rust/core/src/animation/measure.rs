//! What a clip's motion says about it. A path is one point of the body, sampled evenly from the clip's
//! start to its end, with Y up and -Z ahead.

use crate::base::math::{Bounds, flat_distance};
use glam::{Affine3A, Vec3};

/// Slower feet are shuffling on the spot, and slower hands are not striking. In metres a second.
const LEAST_SPEED: f32 = 0.1;
/// A strike lasts while the hand has this share of its top speed.
const STRIKE_SPEED_SHARE: f32 = 0.35;
/// A hind limb is this share of the body's height behind its middle.
const HIND_SHARE: f32 = 0.3;

/// The inverse of a pose. Clips hide a part by taking its size away, which leaves none.
pub fn undone(pose: Affine3A) -> Affine3A {
    if pose.matrix3.determinant().is_normal() { pose.inverse() } else { Affine3A::IDENTITY }
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The speed at which a gait that is played on the spot keeps its planted foot still.
pub fn ground_speed(feet: &[Vec<Vec3>], length: f32) -> Option<f32> {
    let steps = feet.first()?.len().checked_sub(1)?;
    let lowest_foot = |step: usize| {
        let moves = feet
            .iter()
            .map(|foot| (foot[step].y + foot[step + 1].y, flat_distance(foot[step], foot[step + 1])));
        moves.min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut moves: Vec<(f32, f32)> = (0..steps).filter_map(lowest_foot).collect();
    // A runner is in the air for much of the time.
    moves.sort_by(|a, b| a.0.total_cmp(&b.0));
    let stride = median(moves.iter().take(steps.div_ceil(3)).map(|step| step.1).collect())?;
    Some(stride * steps as f32 / length).filter(|speed| speed.is_finite() && *speed > LEAST_SPEED)
}

/// When an attack lands: the fastest forward swing of any limb is then at its farthest reach.
pub fn strike_time(limbs: &[Vec<Vec3>], length: f32) -> Option<f32> {
    let steps = limbs.first()?.len().checked_sub(1)?;
    let speed = |limb: &[Vec3], step: usize| limb[step].distance(limb[step + 1]) * steps as f32 / length;
    // Drawing back can be as fast as striking.
    let force = |&(limb, step): &(&Vec<Vec3>, usize)| {
        let advance = (limb[step + 1] - limb[step]).normalize_or_zero().dot(Vec3::NEG_Z);
        speed(limb, step) * (1.0 + advance)
    };
    let moments = limbs.iter().flat_map(|limb| (0..steps).map(move |step| (limb, step)));
    let (limb, peak) = moments.max_by(|a, b| force(a).total_cmp(&force(b)))?;
    let top_speed = Some(speed(limb, peak)).filter(|speed| *speed > LEAST_SPEED)?;
    let swing = (peak..steps).take_while(|step| speed(limb, *step) >= top_speed * STRIKE_SPEED_SHARE);
    let farthest = swing.map(|step| step + 1).min_by(|a, b| limb[*a].z.total_cmp(&limb[*b].z))?;
    Some(length * farthest as f32 / steps as f32)
}

/// Whether an attack is a kick to the rear: the limb that moves most is a hind one, and goes backwards.
pub fn strikes_backwards(limbs: &[Vec<Vec3>]) -> bool {
    let swings = limbs.iter().flat_map(|limb| limb.iter().map(|point| (limb[0], *point - limb[0])));
    let starts = Bounds::around(swings.clone().map(|swing| swing.0));
    let is_hind = |start: Vec3| {
        start.z - starts.min.z.midpoint(starts.max.z) > (starts.max.y - starts.min.y) * HIND_SHARE
    };
    swings
        .max_by(|a, b| a.1.length().total_cmp(&b.1.length()))
        .is_some_and(|(start, swing)| is_hind(start) && swing.z > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    fn path(point: impl Fn(f32) -> Vec3) -> Vec<Vec3> {
        (0..=60).map(|step| point(step as f32 / 60.0)).collect()
    }

    #[test]
    fn the_ground_speed_is_that_of_the_planted_foot() {
        for seed in 0..50 {
            let mut random = Random::new(seed);
            let (speed, length, stance) =
                (random.between(0.5, 6.0), random.between(0.4, 1.5), random.between(0.2, 0.6));
            let foot = |offset: f32| {
                path(|share| match (share + offset).fract() {
                    phase if phase < stance => Vec3::Z * phase * length * speed,
                    phase => {
                        let left = (1.0 - phase) / (1.0 - stance);
                        Vec3::new(0.0, left * (1.0 - left), left * stance * length * speed)
                    }
                })
            };
            let measured = ground_speed(&[foot(0.0), foot(0.5)], length).unwrap();
            assert!((measured / speed - 1.0).abs() < 0.05, "seed {seed}: {measured} for {speed}");
        }
    }

    #[test]
    fn a_stab_lands_at_full_reach_however_fast_it_is_drawn_back() {
        let depth = |share: f32| match share {
            ..0.1 => share * 6.0,
            ..0.5 => 0.6,
            ..0.7 => 0.6 - (share - 0.5) * 5.0,
            _ => -0.4 + (share - 0.7),
        };
        let time = strike_time(&[path(|_| Vec3::X), path(|share| Vec3::Z * depth(share))], 2.0).unwrap();
        assert!((time - 1.4).abs() < 0.05, "{time}");
    }

    #[test]
    fn a_kick_to_the_rear_is_told_from_a_lunge() {
        let head = |lunge: f32| path(|share| Vec3::NEG_Z * (1.0 + share * lunge));
        let hoof = |kick: f32| path(|share| Vec3::Z * (1.0 + share * kick));
        assert!(!strikes_backwards(&[head(0.5), hoof(0.4)]));
        assert!(strikes_backwards(&[head(0.1), hoof(1.0)]));
        assert!(!strikes_backwards(&[head(-0.8), hoof(0.1)]));
    }

    #[test]
    fn a_still_or_empty_clip_says_nothing() {
        for (paths, length) in
            [(vec![path(|_| Vec3::ONE)], 1.0), (vec![path(|_| Vec3::ONE)], 0.0), (vec![], 1.0)]
        {
            assert_eq!((ground_speed(&paths, length), strike_time(&paths, length)), (None, None));
        }
    }
}
