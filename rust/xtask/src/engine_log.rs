//! Judges what Godot printed. Godot exits with 0 after script errors, panics and leaks.

use crate::process;
use anyhow::{Result, bail, ensure};
use std::process::Command;
use std::time::Duration;

/// An engine that prints nothing for this long has hung.
pub const PATIENCE: Duration = Duration::from_secs(300);
const COMPLAINTS: [&str; 5] =
    ["ERROR: ", "SCRIPT ERROR: ", "WARNING: ", "SCRIPT WARNING: ", "SHADER ERROR: "];
const ALARMS: [&str; 4] = ["panicked", "[panic", "leaked", "Leaked instance"];
/// Running faster than real time can outpace Jolt's workers, which then merely wait, and a virtual
/// screen has no V-Sync.
const HARMLESS: [&str; 2] = ["Jolt Physics job system exceeded", "Could not set V-Sync mode"];

#[derive(Default)]
pub struct EngineLog {
    complaints: Vec<String>,
    /// A test is making mistakes on purpose, and judges the messages itself.
    is_provoking: bool,
}

impl EngineLog {
    /// Returns whether the line is worth showing. A test withdraws a complaint that it provoked
    /// by printing `expected: ` and its text.
    pub fn read(&mut self, line: &str) -> bool {
        if let Some(text) = line.strip_prefix("expected: ") {
            if let Some(index) = self.complaints.iter().rposition(|complaint| complaint.ends_with(text)) {
                self.complaints.remove(index);
            }
            return false;
        }
        if let Some(edge) = line.strip_suffix(" provoking") {
            self.is_provoking = edge == "begin";
            return false;
        }
        let is_result = ["ok ", "not ok ", "progress: "].iter().any(|prefix| line.starts_with(prefix));
        self.is_provoking &= (!is_result || line.starts_with("progress: ")) && !line.contains("handle_crash");
        if self.is_provoking && !is_result && !ALARMS.iter().any(|word| line.contains(word)) {
            return false;
        }
        let complains = COMPLAINTS.iter().any(|prefix| line.starts_with(prefix))
            || ALARMS.iter().any(|word| line.contains(word));
        if complains && !HARMLESS.iter().any(|text| line.contains(text)) && !line.starts_with("not ok ") {
            self.complaints.push(line.into());
        }
        // The editor's progress bars come in colour.
        !line.is_empty() && !line.contains('\x1b')
    }

    pub fn verdict(&self) -> Result<()> {
        match self.complaints.as_slice() {
            [] => Ok(()),
            [first, ..] => bail!(
                "Godot's log has {} unexpected complaints. The first is: {first}",
                self.complaints.len()
            ),
        }
    }
}

/// For an engine run that is no test, and must still leave a clean log.
pub fn run_cleanly(command: Command) -> Result<()> {
    let mut log = EngineLog::default();
    let succeeded = process::stream(command, PATIENCE, |line| _ = log.read(line))?;
    log.verdict()?;
    ensure!(succeeded, "Godot crashed");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_clean(lines: &[&str]) -> bool {
        let mut log = EngineLog::default();
        lines.iter().for_each(|line| _ = log.read(line));
        log.verdict().is_ok()
    }

    #[test]
    fn script_errors_panics_and_leaks_spoil_a_log() {
        assert!(is_clean(&["ok a_test", "finished"]));
        assert!(!is_clean(&["SCRIPT ERROR: Invalid call."]));
        assert!(!is_clean(&["thread 'main' panicked at src/lib.rs"]));
        assert!(!is_clean(&["finished", "WARNING: ObjectDB instances leaked at exit"]));
    }

    #[test]
    fn provoking_excuses_errors_but_no_panic_and_ends_with_its_test() {
        assert!(is_clean(&["begin provoking", "ERROR: refused", "end provoking"]));
        assert!(!is_clean(&["begin provoking", "ERROR: [panic src/lib.rs:1]", "end provoking"]));
        assert!(!is_clean(&["begin provoking", "ok a_test", "ERROR: refused"]));
    }

    #[test]
    fn an_expected_message_excuses_only_itself_and_only_once() {
        assert!(is_clean(&["ERROR: no such state", "expected: no such state"]));
        assert!(!is_clean(&["ERROR: no such state", "ERROR: no such state", "expected: no such state"]));
        assert!(!is_clean(&["ERROR: another", "expected: no such state"]));
    }
}
