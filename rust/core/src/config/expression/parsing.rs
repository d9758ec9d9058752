//! From the text of a condition to its tree, or to the place and the cause of a mistake.

use super::tree::{Expression, Operator, Term, column};
use crate::config::facts::Fact;
use winnow::ascii::{Caseless, digit0, digit1};
use winnow::combinator::{Infix, Prefix, alt, cut_err, delimited, expression, not, opt, terminated};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// The first character is 1.
    pub column: usize,
    /// The cause and the fix, to follow a colon.
    pub problem: &'static str,
}

type Error = ErrMode<ContextError>;

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn space(input: &mut &str) -> ModalResult<()> {
    take_while(0.., char::is_whitespace).void().parse_next(input)
}

fn word<'a>(word: &'static str) -> impl Parser<&'a str, &'a str, Error> {
    terminated(Caseless(word), not(one_of(is_in_name)))
}

fn number(input: &mut &str) -> ModalResult<Term> {
    let digits = alt(((digit1, opt(('.', digit0))).take(), ('.', digit1).take())).parse_to();
    alt((digits, word("true").value(1.0), word("false").value(0.0))).map(Term::Number).parse_next(input)
}

fn fact(input: &mut &str) -> ModalResult<Term> {
    let left = input.len();
    not(alt((word("and"), word("or"), word("not")))).parse_next(input)?;
    take_while(1.., is_in_name).verify_map(Fact::named).map(|fact| Term::Fact(fact, left)).parse_next(input)
}

fn text(input: &mut &str) -> ModalResult<Term> {
    let left = input.len();
    // `&"name"` is how GDScript writes a StringName.
    let (_, quote) = (opt('&'), one_of(['"', '\''])).parse_next(input)?;
    terminated(take_till(0.., quote), cut_err(quote))
        .map(|text: &str| Term::Text(text.into(), left))
        .parse_next(input)
}

fn pair(operator: Operator, left: Term, right: Term) -> Term {
    Term::Pair(operator, Box::new([left, right]))
}

fn last_compared(term: &Term) -> Option<&Term> {
    use Operator::*;
    match term {
        Term::Pair(Chain, terms) => last_compared(&terms[1]),
        Term::Pair(Less | AtMost | Greater | AtLeast, terms) => Some(&terms[1]),
        _ => None,
    }
}

fn compare(operator: Operator, left: Term, right: Term) -> Term {
    // Only a simple middle is repeated, or brackets would double the tree at each level.
    match last_compared(&left).filter(|middle| matches!(middle, Term::Fact(..) | Term::Number(_))).cloned() {
        Some(middle) => pair(Operator::Chain, left, pair(operator, middle, right)),
        None => pair(operator, left, right),
    }
}

fn equal(left: Term, right: Term) -> Term {
    match (left, right) {
        (Term::Fact(Fact::Own(name), at), Term::Text(text, _))
        | (Term::Text(text, _), Term::Fact(Fact::Own(name), at)) => Term::IsText(name, text, at),
        (left, right) => pair(Operator::Equal, left, right),
    }
}

fn infix<'a>(input: &mut &'a str) -> ModalResult<Infix<&'a str, Term, Error>> {
    use Infix::Left;
    use Operator::*;
    let logic = alt((
        alt((word("or"), "||")).value(Left(1, |_, a, b| Ok(pair(Or, a, b)))),
        alt((word("and"), "&&")).value(Left(3, |_, a, b| Ok(pair(And, a, b)))),
    ));
    let comparison = alt((
        "==".value(Left(7, |_, a, b| Ok(equal(a, b)))),
        "!=".value(Left(7, |_, a, b| Ok(Term::Not(Box::new(equal(a, b)))))),
        "<=".value(Left(7, |_, a, b| Ok(compare(AtMost, a, b)))),
        ">=".value(Left(7, |_, a, b| Ok(compare(AtLeast, a, b)))),
        "<".value(Left(7, |_, a, b| Ok(compare(Less, a, b)))),
        ">".value(Left(7, |_, a, b| Ok(compare(Greater, a, b)))),
    ));
    let arithmetic = alt((
        "+".value(Left(9, |_, a, b| Ok(pair(Add, a, b)))),
        "-".value(Left(9, |_, a, b| Ok(pair(Subtract, a, b)))),
        "*".value(Left(11, |_, a, b| Ok(pair(Multiply, a, b)))),
        "/".value(Left(11, |_, a, b| Ok(pair(Divide, a, b)))),
        "%".value(Left(11, |_, a, b| Ok(pair(Remainder, a, b)))),
    ));
    terminated(alt((logic, comparison, arithmetic)), space).parse_next(input)
}

fn prefix<'a>(input: &mut &'a str) -> ModalResult<Prefix<&'a str, Term, Error>> {
    let operator = alt((
        alt((word("not"), "!")).value(Prefix(5, |_, term| Ok(Term::Not(Box::new(term))))),
        "-".value(Prefix(13, |_, term| Ok(pair(Operator::Subtract, Term::Number(0.0), term)))),
    ));
    terminated(operator, space).parse_next(input)
}

fn term(input: &mut &str) -> ModalResult<Term> {
    let brackets = delimited(('(', space), cut_err(term), cut_err(')'));
    let operand = terminated(alt((number, fact, text, brackets)), space);
    expression(operand).prefix(prefix).infix(infix).parse_next(input)
}

fn problem_at(before: &str, rest: &str) -> &'static str {
    let follows_name = before.trim_end().ends_with(|last| is_in_name(last) || last == ')');
    match rest.chars().next() {
        None if follows_name => "a bracket or a quotation mark is not closed. Close it",
        None => "it ends where a number or a fact should follow. Add that",
        Some('(' | '.' | '[') if follows_name => {
            "a condition reads facts only, and calls nothing. Set a fact from your script instead"
        }
        Some('$' | '@') => "a condition reads facts only, and no nodes. Set a fact from your script instead",
        Some('=') => "a single = compares nothing. Write ==, <= or >=",
        Some(',') => "a comma means nothing here. Write 0.5 for a half, and join two parts with and",
        Some('<' | '>') => "there is nothing to compare. Name the fact again",
        _ => "this is not understood. Use facts, numbers, comparisons, and, or and not",
    }
}

/// What is well formed, but cannot be what was meant. With the bytes from there to the end.
fn senseless(term: &Term) -> Option<(usize, &'static str)> {
    use Operator::*;
    let terms = match term {
        Term::Text(_, left) => {
            return Some((*left, "text can only be compared with a fact of your own. Use == or !="));
        }
        Term::Pair(Less | AtMost | Greater | AtLeast | Equal, terms) => &**terms,
        _ => return None,
    };
    match *terms {
        [Term::Pair(Less | AtMost | Greater | AtLeast | Chain, _), _]
            if !matches!(term, Term::Pair(Equal, _)) =>
        {
            Some((usize::MAX, "it compares the result of a comparison. Join two comparisons with and"))
        }
        [Term::Fact(fact, left), Term::Number(number)] | [Term::Number(number), Term::Fact(fact, left)] => {
            match fact {
                Fact::Health | Fact::TargetHealth | Fact::Suspicion if number > 1.0 => {
                    Some((left, "this fact is a share from 0 to 1. Write 0.3 for 30%"))
                }
                Fact::AlliesNear if number > Fact::MOST_ALLIES.into() => {
                    Some((left, "allies are counted up to 32. Use a smaller number"))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

impl Expression {
    /// In characters, and in brackets inside brackets.
    pub const LONGEST: usize = 256;
    pub const DEEPEST: usize = 16;

    /// `None` for an empty one, which always holds.
    pub fn parse(text: &str) -> Result<Option<Self>, SyntaxError> {
        if text.chars().nth(Self::LONGEST).is_some() {
            let problem = "it is longer than 256 characters. Split it over two transitions";
            return Err(SyntaxError { column: Self::LONGEST + 1, problem });
        }
        let mut depths = text.chars().scan(0_usize, |depth, letter| {
            *depth = (*depth + usize::from(letter == '(')).saturating_sub(usize::from(letter == ')'));
            Some(*depth)
        });
        if let Some(place) = depths.position(|depth| depth > Self::DEEPEST) {
            return Err(SyntaxError {
                column: place + 1,
                problem: "its brackets are more than 16 deep. Remove some",
            });
        }
        if text.trim().is_empty() {
            return Ok(None);
        }
        let (_, root) = (space, term).parse(text).map_err(|error| {
            let (before, rest) = text.split_at(error.offset());
            SyntaxError { column: column(text, rest.len()), problem: problem_at(before, rest) }
        })?;
        let mut mistake = None;
        root.visit(&mut |term| mistake = mistake.or_else(|| senseless(term)));
        match mistake {
            Some((left, problem)) => Err(SyntaxError { column: column(text, left.min(text.len())), problem }),
            None => Ok(Some(Self { text: text.into(), root })),
        }
    }
}
