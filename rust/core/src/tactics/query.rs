//! Choosing a place: generate candidates, filter them, score them.

/// Candidates are made one at a time, so a query that ends early pays for no more.
pub(crate) struct PositionQuery<Candidates, Filter, Score> {
    candidates: Candidates,
    filter: Filter,
    score: Score,
}

impl<Candidates: Iterator> PositionQuery<Candidates, (), ()> {
    /// Until told otherwise, it accepts every candidate and scores them alike.
    #[expect(clippy::type_complexity, reason = "two closures, which have no names")]
    pub fn over(
        candidates: Candidates,
    ) -> PositionQuery<Candidates, fn(&Candidates::Item) -> bool, fn(&Candidates::Item) -> f32> {
        PositionQuery { candidates, filter: |_| true, score: |_| 0.0 }
    }
}

impl<Place, Candidates, Filter, Score> PositionQuery<Candidates, Filter, Score>
where
    Candidates: Iterator<Item = Place>,
    Filter: FnMut(&Place) -> bool,
    Score: FnMut(&Place) -> f32,
{
    /// It is asked only about a candidate that scores best so far, so it may be costly.
    pub fn filter<New: FnMut(&Place) -> bool>(self, filter: New) -> PositionQuery<Candidates, New, Score> {
        PositionQuery { candidates: self.candidates, filter, score: self.score }
    }

    /// Higher is better.
    pub fn score<New: FnMut(&Place) -> f32>(self, score: New) -> PositionQuery<Candidates, Filter, New> {
        PositionQuery { candidates: self.candidates, filter: self.filter, score }
    }

    pub fn first(self) -> Option<Place> {
        self.good_enough(f32::MIN)
    }

    /// Of equals, the first wins.
    pub fn best(self) -> Option<Place> {
        self.good_enough(f32::INFINITY)
    }

    /// The first that reaches this score, or else the best.
    pub fn good_enough(mut self, enough: f32) -> Option<Place> {
        let mut best = (None, f32::NEG_INFINITY);
        for candidate in self.candidates {
            let score = (self.score)(&candidate);
            if score > best.1 && (self.filter)(&candidate) {
                best = (Some(candidate), score);
                if score >= enough {
                    break;
                }
            }
        }
        best.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn the_best_is_the_highest_score_that_passes_the_filter(places: Vec<i16>) {
            let query = PositionQuery::over(places.iter().copied()).filter(|place| place % 3 != 0);
            let expected = places.iter().copied().filter(|place| place % 3 != 0).max();
            prop_assert_eq!(query.score(|place| f32::from(*place)).best(), expected);
        }
    }

    #[test]
    fn a_query_that_is_satisfied_generates_no_more() {
        let mut generated = 0;
        let query = PositionQuery::over((0..100).inspect(|_| generated += 1));
        assert_eq!(query.score(|place| *place as f32).good_enough(6.5), Some(7));
        assert_eq!(generated, 8);
    }
}
