//! A horde for other peers, in small packets.

mod format;
mod reader;
mod writer;

pub use format::Packet;
pub(super) use reader::follow;
pub use writer::PacketWriter;
