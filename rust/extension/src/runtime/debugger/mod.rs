//! The game's end of the editor's debugger tab and graph. It does nothing in a game that no editor has started.

mod horde_report;
mod lights;
mod recorder;
pub mod sketch;
mod timeline;
mod watch;
pub mod words;

pub(super) use watch::{connect, disconnect, report};
