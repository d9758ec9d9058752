//! A condition that has been parsed, and its value.

use crate::base::symbol::Symbol;
use crate::config::facts::{Fact, FactValue};

pub trait FactReader {
    /// NaN for a fact that has no value. That is neither true, nor above or below anything.
    fn number(&mut self, fact: Fact) -> f64;
    fn own(&self, name: Symbol) -> Option<&FactValue>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Or,
    And,
    /// The `and` in `6 < hour < 18`.
    Chain,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// The `usize`s are the bytes from there to the end of the text.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Number(f64),
    Fact(Fact, usize),
    /// Only while parsing.
    Text(Box<str>, usize),
    IsText(Symbol, Box<str>, usize),
    Not(Box<Term>),
    Pair(Operator, Box<[Term; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub text: String,
    pub(super) root: Term,
}

#[inline]
fn is_true(number: f64) -> bool {
    number.abs() > 0.0
}

impl Term {
    #[inline]
    fn value(&self, facts: &mut impl FactReader) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Fact(fact, _) => facts.number(*fact),
            _ => self.compound_value(facts),
        }
    }

    fn compound_value(&self, facts: &mut impl FactReader) -> f64 {
        use Operator::*;
        let (operator, [left, right]) = match self {
            Self::Pair(operator, terms) => (*operator, &**terms),
            Self::Not(term) => return f64::from(!is_true(term.value(facts))),
            Self::IsText(name, text, _) => {
                return f64::from(matches!(facts.own(*name), Some(FactValue::Text(own)) if **own == **text));
            }
            _ => return f64::NAN,
        };
        let (left, mut right) = (left.value(facts), || right.value(facts));
        match operator {
            Or => f64::from(is_true(left) || is_true(right())),
            And | Chain => f64::from(is_true(left) && is_true(right())),
            Less => f64::from(left < right()),
            AtMost => f64::from(left <= right()),
            Greater => f64::from(left > right()),
            AtLeast => f64::from(left >= right()),
            Equal => f64::from(left == right()),
            Add => left + right(),
            Subtract => left - right(),
            Multiply => left * right(),
            Divide => left / right(),
            Remainder => left.rem_euclid(right()),
        }
    }

    pub(super) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Not(term) => term.visit(visit),
            Self::Pair(_, terms) => terms.iter().for_each(|term| term.visit(visit)),
            _ => {}
        }
    }
}

/// The first character is 1.
pub(super) fn column(text: &str, bytes_left: usize) -> usize {
    text[..text.len() - bytes_left].chars().count() + 1
}

impl Expression {
    #[inline]
    pub fn holds(&self, facts: &mut impl FactReader) -> bool {
        is_true(self.root.value(facts))
    }

    /// Each with the column at which it stands.
    pub fn facts(&self) -> Vec<(Fact, usize)> {
        let mut found = Vec::new();
        self.root.visit(&mut |term| match *term {
            Term::Fact(fact, left) => found.push((fact, column(&self.text, left))),
            Term::IsText(name, _, left) => found.push((Fact::Own(name), column(&self.text, left))),
            _ => {}
        });
        found
    }

    pub fn reads(&self, fact: Fact) -> bool {
        self.facts().iter().any(|found| found.0 == fact)
    }
}
