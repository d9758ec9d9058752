//! Choosing where to go.

pub mod flee;
mod query;

pub(crate) use query::PositionQuery;
