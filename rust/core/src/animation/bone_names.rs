//! What a bone's name says about it.

use crate::base::words::{is_among, words};

const LEG_WORDS: &str =
    "leg legs thigh knee shin calf ankle foot feet toe toes paw hoof upperleg lowerleg upleg";
const GRIP_WORDS: &str = "hand handslot weapon sword shield gun item prop";
const CONTROL_WORDS: &str = "ik ctrl control target pole mch helper";

/// Whether a bone or a node of this name is part of a leg.
pub fn is_leg(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, LEG_WORDS))
}

pub fn is_tail(name: &str) -> bool {
    words(name).iter().any(|word| word == "tail")
}

/// Whether a mesh on a bone of this name is something that is carried.
pub fn is_grip(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, GRIP_WORDS))
}

/// Whether a bone of this name is a handle of the artist's, and no part of the body.
pub fn is_control_bone(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, CONTROL_WORDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn legs_are_told_from_arms_and_from_controls() {
        assert!(["mixamorig:LeftUpLeg", "thigh_l", "leg-left", "toes.r", "LegL"].into_iter().all(is_leg));
        assert!(!["Hips", "lowerarm.l", "Legion"].into_iter().any(is_leg));
        assert!(is_control_bone("kneeIK.l") && !is_control_bone("Spike"));
    }
}
