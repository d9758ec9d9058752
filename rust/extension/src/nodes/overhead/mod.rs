//! Health bars, damage numbers and suspicion meters.

mod node;
mod signs;
