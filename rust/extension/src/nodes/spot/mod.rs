//! `AISpot`, and the items that enemies carry.

mod carrying;
mod node;
