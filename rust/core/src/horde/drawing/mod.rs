//! Turns a horde into instances for a renderer, in chunks of neighbours and at several levels of detail.

mod atlas;
mod canvas;
mod clips;
mod detail;
mod painter;
mod seating;
mod sheet;
mod sprites;
#[cfg(test)]
mod tests;

pub use atlas::Atlas;
pub use canvas::Canvas;
pub use clips::{Clip, Clips};
pub use detail::{Detail, Eye, IMPOSTOR, LEVELS};
pub use painter::{FLOATS_EACH, Frame};
pub use sheet::{Batch, Buffers, CHUNK_SIZE, Sheet};
pub use sprites::{SPRITE_FLOATS, SpriteCanvas, SpriteCell, SpriteScene, SpriteSet, Strip};
