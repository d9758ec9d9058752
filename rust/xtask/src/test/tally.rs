//! Runs tests in other programs, and counts what passed and what failed.

use crate::engine_log::{EngineLog, PATIENCE};
use crate::process;
use anyhow::{Result, ensure};
use std::process::Command;
use std::sync::Mutex;

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    failures: Vec<String>,
}

impl Tally {
    pub fn record(&mut self, name: &str, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.passed += 1,
            Err(error) => self.failures.push(format!("{name}: {error:#}")),
        }
    }

    pub fn add(&mut self, name: &str, other: Result<Self>) {
        match other {
            Ok(other) => {
                self.passed += other.passed;
                self.failures.extend(other.failures.iter().map(|failure| format!("{name}: {failure}")));
            }
            Err(error) => self.record(name, Err(error)),
        }
    }

    /// Runs two engines at a time, to suit a small machine.
    pub fn add_side_by_side(&mut self, runs: Vec<(String, Command)>) {
        let (queue, tally) = (Mutex::new(runs.into_iter()), Mutex::new(self));
        let work = || {
            while let Some((name, command)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                let outcome = run_in_engine(&name, command);
                if let Ok(mut tally) = tally.lock() {
                    tally.add(&name, outcome);
                }
            }
        };
        std::thread::scope(|scope| [(); 2].map(|()| drop(scope.spawn(work))));
    }

    pub fn conclude(mut self, filter: &str) -> Result<()> {
        if self.passed == 0 && self.failures.is_empty() {
            self.failures.push(format!("no test's name contains \"{filter}\""));
        }
        self.failures.iter().for_each(|failure| println!("FAILED {failure}"));
        println!("{} passed, {} failed", self.passed, self.failures.len());
        if !self.failures.is_empty() {
            // The tally stays the last line.
            std::process::exit(1);
        }
        Ok(())
    }
}

pub fn rust_tests(command: Command) -> Result<Tally> {
    let mut tally = Tally::default();
    let succeeded = process::stream(command, PATIENCE * 4, |line| {
        if !(line.is_empty()
            || ["running ", "test result: ok", "     Running"].iter().any(|noise| line.starts_with(noise)))
        {
            println!("{line}");
        }
        match line.strip_prefix("test ").and_then(|line| line.rsplit_once(" ... ")) {
            Some((_, "ok")) => tally.passed += 1,
            Some((name, "FAILED")) => tally.failures.push(name.into()),
            _ => {}
        }
    })?;
    ensure!(succeeded || !tally.failures.is_empty(), "cargo test failed");
    Ok(tally)
}

pub fn run_in_engine(name: &str, command: Command) -> Result<Tally> {
    Ok(count_in_log(name, |on_line| process::stream(command, PATIENCE, on_line)))
}

/// `run` hands over each line that the engine prints, and returns whether it ended well.
pub fn count_in_log(name: &str, run: impl FnOnce(&mut dyn FnMut(&str)) -> Result<bool>) -> Tally {
    let (mut tally, mut log, mut finished) = (Tally::default(), EngineLog::default(), false);
    let ending = run(&mut |line| {
        if log.read(line) {
            println!("[{name}] {line}");
        }
        tally.passed += usize::from(line.starts_with("ok "));
        tally.failures.extend(line.strip_prefix("not ok ").map(String::from));
        finished |= line == "finished";
    });
    match ending {
        Ok(true) if finished => {}
        Ok(_) => tally.failures.push("Godot crashed, or quit before the last test".into()),
        Err(error) => tally.failures.push(format!("after {} tests, {error:#}", tally.passed)),
    }
    tally.failures.extend(log.verdict().err().map(|error| error.to_string()));
    tally
}
