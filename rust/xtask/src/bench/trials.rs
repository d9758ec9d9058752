//! The results of one trial on many generated maps.

use super::runner::{Bench, in_two, number, quantile};
use anyhow::Result;
use serde_json::Value;

/// Tuning and tests use the seeds below this one.
const FIRST_SEED: u32 = 1000;

pub(super) struct Trials(Vec<Value>);

impl Bench {
    pub(super) fn trial(&self, folder: &str, name: &str, count: u32) -> Result<Trials> {
        self.trial_from(folder, name, FIRST_SEED, count).map(Trials)
    }

    /// In two halves at once, for a trial that times nothing.
    pub(super) fn long_trial(&self, folder: &str, name: &str, count: u32) -> Result<Trials> {
        let half = |&first: &u32| self.trial_from(folder, name, first, count / 2);
        in_two([FIRST_SEED, FIRST_SEED + count / 2], half).map(Trials)
    }

    fn trial_from(&self, folder: &str, name: &str, first: u32, count: u32) -> Result<Vec<Value>> {
        self.run("res://bench/trials.gd", &[folder, name, &first.to_string(), &count.to_string()])
    }
}

impl Trials {
    /// Runs that lack the figure are left out.
    fn all(&self, figure: &str) -> Vec<f64> {
        self.0.iter().map(|result| number(&result[figure])).filter(|value| !value.is_nan()).collect()
    }

    /// The runs in which each of these fields has this value.
    pub fn with(&self, fields: &Value) -> Self {
        let fits =
            |run: &&Value| fields.as_object().into_iter().flatten().all(|(name, value)| run[name] == *value);
        Self(self.0.iter().filter(fits).cloned().collect())
    }

    pub fn mean(&self, figure: &str) -> f64 {
        self.all(figure).iter().sum::<f64>() / self.all(figure).len() as f64
    }

    pub fn quantile(&self, figure: &str, share: f64) -> f64 {
        quantile(self.all(figure), share)
    }

    /// For two scenarios that take turns: the median of the odd seeds over that of the even ones.
    pub fn odd_over_even(&self, figure: &str) -> f64 {
        let median = |first| quantile(self.all(figure).into_iter().skip(first).step_by(2).collect(), 0.5);
        median(1) / median(0)
    }
}
