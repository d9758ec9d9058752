//! Saved data in few bytes, as text that survives JSON.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use std::io::{Read, Write};

/// Nothing that is packed comes near this many bytes.
const LARGEST: u64 = 16 << 20;
/// Raise it with any change to a type that is saved as [`Momentum`].
const MOMENTUM_LAYOUT: u32 = 4;

/// MessagePack in an LZ4 frame with a checksum, padded to whole 32-bit words, in Base64.
///
/// A struct is the list of its fields. So a field that is added goes last and has a default, none is ever removed,
/// and only the last may be left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Packed {
    #[serde(deserialize_with = "text_or_words")]
    packed: String,
}

/// A host may keep the words themselves, as numbers.
fn text_or_words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "text, or a list of whole numbers")]
    enum Form {
        Text(String),
        Words(Vec<i32>),
    }
    Ok(match Form::deserialize(deserializer)? {
        Form::Text(text) => text,
        Form::Words(words) => words_to_text(&words),
    })
}

pub fn words_to_text(words: &[i32]) -> String {
    BASE64_STANDARD.encode(words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

pub fn text_to_words(text: &str) -> Option<Vec<i32>> {
    Some(
        BASE64_STANDARD
            .decode(text)
            .ok()?
            .as_chunks()
            .0
            .iter()
            .map(|word| i32::from_le_bytes(*word))
            .collect(),
    )
}

/// What an enemy was in the middle of, and can work out again within a moment: its path, its footwork, the timers
/// of its rays. With it, a loaded fight goes on as the saved one did. It mirrors private types, so a release with
/// another layout goes without.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Momentum {
    layout: u32,
    data: Packed,
}

#[derive(Debug, PartialEq)]
pub struct Damaged;

impl Packed {
    pub fn of(value: &impl Serialize) -> Self {
        const IN_MEMORY: &str = "plain data is written to memory";
        let frame = FrameInfo::new().block_size(BlockSize::Max64KB).content_checksum(true);
        let mut encoder = FrameEncoder::with_frame_info(frame, Vec::new());
        encoder.write_all(&rmp_serde::to_vec(value).expect(IN_MEMORY)).expect(IN_MEMORY);
        let mut bytes = encoder.finish().expect(IN_MEMORY);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        Self { packed: BASE64_STANDARD.encode(bytes) }
    }

    fn bytes(&self) -> Result<Vec<u8>, Damaged> {
        let (frame, mut bytes) = (BASE64_STANDARD.decode(&self.packed).or(Err(Damaged))?, Vec::new());
        FrameDecoder::new(&*frame).take(LARGEST).read_to_end(&mut bytes).or(Err(Damaged))?;
        Ok(bytes)
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> Result<T, Damaged> {
        decode(&self.bytes()?).ok_or(Damaged)
    }
}

#[cfg(not(target_family = "wasm"))]
fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    rmp_serde::from_slice(bytes).ok()
}

/// It is slower, but a decoder for each type would be over a quarter of what every player downloads.
#[cfg(target_family = "wasm")]
fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let mut decoder = rmp_serde::Deserializer::from_read_ref(bytes);
    erased_serde::deserialize(&mut <dyn erased_serde::Deserializer>::erase(&mut decoder)).ok()
}

impl Momentum {
    pub fn of(value: &impl Serialize) -> Self {
        Self { layout: MOMENTUM_LAYOUT, data: Packed::of(value) }
    }

    pub fn check(&self) -> Result<(), Damaged> {
        self.data.bytes().map(drop)
    }

    /// `None` if it has another layout.
    pub fn unpack<T: DeserializeOwned>(&self) -> Option<T> {
        (self.layout == MOMENTUM_LAYOUT).then(|| self.data.unpack().ok()).flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_changed_or_shortened_text_never_unpacks_to_something_else(
            numbers: Vec<u32>, place: prop::sample::Index, letter in "[A-Za-z0-9+/=!]",
        ) {
            let whole = Packed::of(&numbers);
            prop_assert_eq!(whole.unpack(), Ok(numbers.clone()));
            let (mut changed, place) = (whole.clone(), place.index(whole.packed.len()));
            changed.packed.replace_range(place..=place, &letter);
            for damaged in [changed, Packed { packed: whole.packed[..place].into() }] {
                prop_assert!(damaged.unpack::<Vec<u32>>().ok().is_none_or(|found| found == numbers));
            }
        }
    }

    #[test]
    fn momentum_of_another_layout_is_sound_and_is_left_out() {
        let other = Momentum { layout: MOMENTUM_LAYOUT + 1, ..Momentum::of(&7) };
        assert_eq!((other.check(), other.unpack::<i32>()), (Ok(()), None));
        assert_eq!(Momentum::of(&7).unpack(), Some(7));
    }
}
