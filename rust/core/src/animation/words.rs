//! The words in the name of a clip or a bone, however its maker spells them.

const LEG_WORDS: &str =
    "leg legs thigh knee shin calf ankle foot feet toe toes paw hoof upperleg lowerleg upleg";
const CONTROL_WORDS: &str = "ik ctrl control target pole mch helper";

/// Lower-case words. They end at punctuation, at a capital, and where letters meet digits.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        let ends_capitals = letters.peek().is_some_and(|next| next.is_lowercase());
        let starts_word = !last.is_alphanumeric()
            || letter.is_numeric() != last.is_numeric()
            || letter.is_uppercase() && (last.is_lowercase() || ends_capitals);
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if !starts_word => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        last = letter;
    }
    words
}

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Whether a bone or a node of this name is part of a leg.
pub fn is_leg(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, LEG_WORDS))
}

/// Whether a bone of this name is a handle of the artist's, and no part of the body.
pub fn is_control_bone(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, CONTROL_WORDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_words() {
        for name in ["HitReact2", "hit_react_2", "HIT-REACT.2", "hit react 2", "HITReact2"] {
            assert_eq!(words(name), ["hit", "react", "2"], "{name}");
        }
    }

    #[test]
    fn legs_are_told_from_arms_and_from_controls() {
        assert!(["mixamorig:LeftUpLeg", "thigh_l", "leg-left", "toes.r", "LegL"].into_iter().all(is_leg));
        assert!(!["Hips", "lowerarm.l", "Legion"].into_iter().any(is_leg));
        assert!(is_control_bone("kneeIK.l") && !is_control_bone("Spike"));
    }
}
