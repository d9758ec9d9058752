//! The words in a name, however its maker spells them.

/// Lower-case words. They end at punctuation, at a capital, and where letters meet digits.
pub fn words(name: &str) -> Vec<String> {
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

pub fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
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
}
