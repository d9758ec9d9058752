//! How often a character is posed.

/// In seconds: at `lod_distance`, at the most for one who is seen, and for one who is not.
const NEAREST_INTERVAL: f32 = 1.0 / 30.0;
const LONGEST_INTERVAL: f32 = 0.2;
const UNSEEN_INTERVAL: f32 = 0.4;
/// One who is near but unseen can still cast a shadow into the picture.
const NEAR_UNSEEN_INTERVAL: f32 = 0.1;

/// The seconds from one pose to the next, for a character this far from the camera.
pub fn update_interval(distance: f32, lod_distance: f32, is_seen: bool) -> f32 {
    match (distance > lod_distance, is_seen) {
        (false, true) => 0.0,
        (false, false) => NEAR_UNSEEN_INTERVAL,
        (true, true) => (NEAREST_INTERVAL * distance / lod_distance).min(LONGEST_INTERVAL),
        (true, false) => UNSEEN_INTERVAL,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn farther_or_unseen_is_never_more_often() {
        assert_eq!(update_interval(9.0, 10.0, true), 0.0);
        for distance in (0..200).map(|metres| metres as f32) {
            let interval = update_interval(distance, 10.0, true);
            assert!(interval <= update_interval(distance + 1.0, 10.0, true));
            assert!(interval < update_interval(distance, 10.0, false));
        }
    }
}
