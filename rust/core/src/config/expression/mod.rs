//! Conditions such as `health < 0.3 and not has_target`. They read facts, and can do nothing else.

mod parsing;
#[cfg(test)]
mod tests;
mod tree;

pub use parsing::SyntaxError;
pub use tree::{Expression, FactReader};
