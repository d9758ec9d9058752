//! Writes the 2D twin of each file in `space/d3` and `nodes/d3`, by changing its words. The `d2` folders beside those
//! include the twins that they need, so a class and its twin are one declaration.
//!
//! Where a twin differs in more than words, a comment `// 2D: text` replaces the line above it, and an item that has
//! `#[cfg(d3)]` or `#[cfg(not(d3))]` is in only one of the two.

use std::path::{Path, PathBuf};

const FOLDERS: [&str; 2] = ["space/d3", "nodes/d3"];
const CLASSES: &str = "EnemyFSM FleeBrain EnemySpawner EnemyHorde AIHitbox AIHurtbox AIDoor AINavVolume AISpot \
    AIVisibilityArea AIDamageArea AILoot AISounds AIOverhead";
const WORDS: [(&str, &str); 4] = [
    ("d3", "d2"),
    ("Node3DNotification", "CanvasItemNotification"),
    ("ENTER_WORLD", "ENTER_TREE"),
    ("EXIT_WORLD", "EXIT_TREE"),
];
const PARTS_OF_WORDS: [(&str, &str); 3] = [("3D", "2D"), ("3d", "2d"), ("Vector3", "Vector2")];
/// In the F1 help.
const PHRASES: [(&str, &str); 4] = [
    ("metre", "pixel"),
    ("-Z", "+X"),
    ("sphere touches", "circle touches"),
    ("enemy_ai/scenes/", "enemy_ai/scenes/2d/"),
];
const REPLACEMENT: &str = "// 2D:";
/// A slider in pixels reaches this many times as far as one in metres.
const SLIDER_SCALE: f64 = 32.0;

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(d2, d3)\ncargo::rustc-cfg=d3");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed=src/{folder}");
        write_twins(&Path::new("src").join(folder), &out.join(folder))?;
    }
    Ok(())
}

fn write_twins(from: &Path, to: &Path) -> std::io::Result<()> {
    if !from.is_dir() {
        return std::fs::write(to, twin(&std::fs::read_to_string(from)?));
    }
    std::fs::create_dir_all(to)?;
    std::fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        write_twins(&from.join(&name), &to.join(&name))
    })
}

/// Lines keep their numbers, so that an error in a twin can be found in its source.
fn twin(source: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in source.lines() {
        let replacement = line.trim_start().strip_prefix(REPLACEMENT);
        lines.last_mut().filter(|_| replacement.is_some()).into_iter().for_each(|above| *above = "//".into());
        lines.push(replacement.map_or_else(|| twin_line(line), String::from));
    }
    lines.join("\n")
}

fn twin_line(line: &str) -> String {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let words = line.split_inclusive(|letter| !is_letter(letter)).map(|piece| {
        let word = piece.trim_end_matches(|letter| !is_letter(letter));
        twin_word(word) + &piece[word.len()..]
    });
    let line: String = words.collect();
    match line.trim_start() {
        // An included file may not document its module.
        text if text.starts_with("//!") => String::new(),
        text if text.starts_with("///") => {
            PHRASES.iter().fold(line, |line, (from, to)| line.replace(from, to))
        }
        text if text.contains("suffix = \"m") || text.contains("suffix:m") => twin_hint(&line),
        _ => line,
    }
}

fn twin_word(word: &str) -> String {
    match WORDS.iter().find(|pair| pair.0 == word) {
        Some(pair) => pair.1.into(),
        None if CLASSES.split_whitespace().any(|class| class == word) => format!("{word}2D"),
        None => PARTS_OF_WORDS.iter().fold(word.into(), |word: String, (from, to)| word.replace(from, to)),
    }
}

fn twin_hint(line: &str) -> String {
    let line = line.replace("suffix = \"m", "suffix = \"px").replace("suffix:m", "suffix:px");
    let scaled = |(index, part): (usize, &str)| match part.trim().parse::<f64>() {
        Ok(most) if index == 1 => format!(" {:?}", most * SLIDER_SCALE),
        _ => part.into(),
    };
    line.split(',').enumerate().map(scaled).collect::<Vec<_>>().join(",")
}
