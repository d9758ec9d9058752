//! Packs frames into a small GIF.
//!
//! A GIF is a row of codes, each for a run of pixels that has appeared before. Here a run serves
//! wherever it is nearly right, and a pixel that is nearly right already stays from the last frame.

use anyhow::{Context, Result, bail};
use color_quant::NeuQuant;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// In hundredths of a second. The frames are four ticks apart.
const FRAME_TIME: u16 = 7;
/// How far a colour may be off where the picture is flat. The first that is small enough is taken.
const TOLERANCES: [f32; 4] = [6.0, 7.0, 8.0, 9.0];
/// The eye misses errors among busy detail, so this much contrast allows the tolerance once more.
const MASKING_CONTRAST: f32 = 5.0;
const TRANSPARENT: u8 = 255;
const CLEAR_CODE: usize = 256;
const END_CODE: usize = 257;
const MOST_CODES: usize = 4096;

type Colour = [u8; 3];

pub struct Picture {
    width: u16,
    height: u16,
    pixels: Vec<Colour>,
}

impl Picture {
    pub fn read(png: &Path) -> Result<Self> {
        let mut reader = png::Decoder::new(BufReader::new(File::open(png)?)).read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("a frame is too large")?];
        let info = reader.next_frame(&mut bytes)?;
        let pixels = bytes.chunks(info.color_type.samples()).map(|it| [it[0], it[1], it[2]]).collect();
        Ok(Self { width: info.width.try_into()?, height: info.height.try_into()?, pixels })
    }

    /// The lesser of a pixel's contrasts across and down, so that a clean edge does not count as busy.
    fn contrast(&self, at: usize) -> f32 {
        let along = |step: usize| {
            let sides = [at.saturating_sub(step), (at + step).min(self.pixels.len() - 1)];
            sides.map(|side| squared_distance(self.pixels[at], self.pixels[side]).sqrt()).iter().sum::<f32>()
        };
        along(1).min(along(self.width.into())) / 2.0
    }
}

fn squared_distance(a: Colour, b: Colour) -> f32 {
    let off = |channel: usize| (f32::from(a[channel]) - f32::from(b[channel])).powi(2);
    off(0) + off(1) + off(2)
}

/// The best-looking loop that has fewer bytes than `limit`.
pub fn encode(pictures: &[Picture], limit: usize) -> Result<Vec<u8>> {
    for tolerance in TOLERANCES {
        let gif = encode_within(pictures, tolerance)?;
        if gif.len() < limit {
            return Ok(gif);
        }
    }
    bail!("the animation does not fit in {limit} bytes. Film fewer frames, or smaller ones")
}

fn encode_within(pictures: &[Picture], tolerance: f32) -> Result<Vec<u8>> {
    let &Picture { width, height, .. } = pictures.first().context("there are no frames")?;
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown = Vec::new();
    for picture in pictures {
        let frame = Frame::new(picture, &shown, tolerance);
        let (bytes, indices) = frame.compress();
        encoder.write_lzw_pre_encoded_frame(&gif::Frame {
            width,
            height,
            delay: FRAME_TIME,
            transparent: Some(TRANSPARENT),
            palette: Some(frame.palette.concat()),
            buffer: bytes.into(),
            ..Default::default()
        })?;
        shown = indices.iter().enumerate().filter_map(|(at, index)| frame.colour(at, *index)).collect();
    }
    Ok(encoder.into_inner()?)
}

struct Frame<'a> {
    wanted: &'a [Colour],
    /// What the frames before have left on the screen. Empty for the first.
    behind: &'a [Colour],
    palette: Vec<Colour>,
    /// For each pixel, the index that fits it best, and the squared error that it may have.
    fits: Vec<(u8, f32)>,
}

/// For each code, the indices that have followed its run, and the codes of those longer runs.
type Runs = Vec<Vec<(u8, usize)>>;

#[derive(Clone, Copy)]
struct Match {
    code: usize,
    end: usize,
    error: f32,
}

impl<'a> Frame<'a> {
    fn new(picture: &'a Picture, behind: &'a [Colour], tolerance: f32) -> Self {
        let rgba: Vec<u8> = picture.pixels.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
        let quantiser = NeuQuant::new(10, TRANSPARENT.into(), &rgba);
        let mut palette = quantiser.color_map_rgb().as_chunks().0.to_vec();
        palette.push([0; 3]);
        let fit = |(at, pixel)| {
            let nearest = quantiser.index_of(pixel);
            let allowed = tolerance * (1.0 + picture.contrast(at) / MASKING_CONTRAST);
            let least_error = squared_distance(picture.pixels[at], palette[nearest]);
            let allowed = allowed.min(tolerance * 8.0).powi(2) + least_error;
            let stays =
                behind.get(at).is_some_and(|old| squared_distance(*old, picture.pixels[at]) <= allowed);
            (if stays { TRANSPARENT } else { nearest as u8 }, allowed)
        };
        let fits = rgba.chunks(4).enumerate().map(fit).collect();
        Self { wanted: &picture.pixels, behind, palette, fits }
    }

    fn colour(&self, at: usize, index: u8) -> Option<Colour> {
        if index == TRANSPARENT { self.behind.get(at) } else { self.palette.get(usize::from(index)) }.copied()
    }

    /// The longest known run that begins with this one and is nearly right; of those, the truest.
    fn extend(&self, runs: &Runs, start: Match) -> Match {
        let Some(&(_, allowed)) = self.fits.get(start.end) else { return start };
        let mut best = start;
        for &(index, code) in &runs[start.code] {
            let error = self.colour(start.end, index).map(|it| squared_distance(it, self.wanted[start.end]));
            if let Some(error) = error.filter(|error| *error <= allowed) {
                let found = self.extend(runs, Match { code, end: start.end + 1, error: start.error + error });
                if (found.end, best.error) > (best.end, found.error) {
                    best = found;
                }
            }
        }
        best
    }

    /// The LZW data, and the indices that a viewer will read from it.
    fn compress(&self) -> (Vec<u8>, Vec<u8>) {
        let first_spellings = || (0..=END_CODE).map(|code| vec![code as u8]).collect::<Vec<_>>();
        let (mut runs, mut spellings) = (vec![Vec::new(); MOST_CODES], first_spellings());
        let (mut bits, mut indices) = (Bits::default(), Vec::new());
        bits.push(CLEAR_CODE, spellings.len());
        while let Some(&(first, _)) = self.fits.get(indices.len()) {
            let found = self.extend(&runs, Match { code: first.into(), end: indices.len() + 1, error: 0.0 });
            bits.push(found.code, spellings.len());
            indices.extend(&spellings[found.code]);
            if spellings.len() == MOST_CODES {
                bits.push(CLEAR_CODE, MOST_CODES);
                (runs, spellings) = (vec![Vec::new(); MOST_CODES], first_spellings());
            } else {
                let next = self.fits.get(found.end).map_or(0, |fit| fit.0);
                runs[found.code].push((next, spellings.len()));
                spellings.push([&spellings[found.code][..], &[next]].concat());
            }
        }
        bits.push(END_CODE, spellings.len());
        // The first byte is the number of bits in an index.
        ([&[8], &bits.bytes[..]].concat(), indices)
    }
}

#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    count: usize,
}

impl Bits {
    /// A code is as wide as it takes to tell all known codes apart.
    fn push(&mut self, code: usize, known: usize) {
        for bit in 0..known.next_power_of_two().ilog2() {
            self.bytes.resize(self.count / 8 + 1, 0);
            self.bytes[self.count / 8] |= ((code >> bit & 1) as u8) << (self.count % 8);
            self.count += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Enough noise to use up the codes, under a square that moves.
    fn picture(left: usize) -> Picture {
        let pixel = |at: usize| {
            let grey = (at.pow(2) % 8191 % 4 * 80) as u8;
            if (left..left + 30).contains(&(at % 200)) && at / 200 < 30 { [255, 0, 0] } else { [grey; 3] }
        };
        Picture { width: 200, height: 200, pixels: (0..200 * 200).map(pixel).collect() }
    }

    #[test]
    fn a_viewer_sees_nearly_the_same_pictures_and_what_stays_costs_little() {
        let pictures = [0, 50, 100].map(picture);
        let gif = encode(&pictures, usize::MAX).unwrap();
        assert!(gif.len() < encode(&pictures[..1], usize::MAX).unwrap().len() * 2);
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let (mut decoder, mut screen) = (options.read_info(&gif[..]).unwrap(), vec![[0; 3]; 200 * 200]);
        for picture in &pictures {
            let frame = decoder.read_next_frame().unwrap().unwrap();
            for (shown, new) in screen.iter_mut().zip(frame.buffer.chunks(4)).filter(|it| it.1[3] > 0) {
                shown.copy_from_slice(&new[..3]);
            }
            assert!(screen.iter().zip(&picture.pixels).all(|(a, b)| squared_distance(*a, *b).sqrt() < 60.0));
        }
    }

    #[test]
    fn an_animation_that_cannot_fit_is_refused() {
        assert!(encode(&[picture(0)], 1000).unwrap_err().to_string().contains("does not fit"));
    }
}
