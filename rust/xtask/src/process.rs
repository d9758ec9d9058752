//! Running other programs.

use anyhow::{Context, Result, ensure};
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

fn name(command: &Command) -> String {
    command.get_program().to_string_lossy().into()
}

pub fn cargo() -> Command {
    in_workspace(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

pub fn in_workspace(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(crate::files::root());
    // `cargo run` sets these for xtask itself. Build scripts that saw them would run again.
    let inherited = std::env::vars_os().map(|variable| variable.0);
    for name in inherited.filter(|name| {
        ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix))
    }) {
        command.env_remove(name);
    }
    command
}

/// Tries a tool with a harmless command. If that fails, the error is all that the user sees.
pub fn require(trial: &mut Command, tool: &str, how_to_get: &str) -> Result<()> {
    ensure!(trial.output().is_ok_and(|output| output.status.success()), "{tool} is missing. {how_to_get}");
    Ok(())
}

pub fn run(command: &mut Command) -> Result<()> {
    let status =
        command.status().with_context(|| format!("cannot start {}. Is it installed?", name(command)))?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// What a command prints. Its complaints go to the terminal.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {}", name(command)))?;
    ensure!(output.status.success(), "{} failed ({})", name(command), output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// Hands over each line of both streams as it comes, and returns whether the command succeeded.
/// One that says nothing for `patience` has hung, and is ended.
pub fn stream(command: Command, patience: Duration, mut on_line: impl FnMut(&str)) -> Result<bool> {
    stream_until(command, patience, |line| {
        on_line(line);
        ControlFlow::Continue(())
    })
}

/// The same, for one that has to be ended when it has said enough.
pub fn stream_until(
    mut command: Command,
    patience: Duration,
    mut on_line: impl FnMut(&str) -> ControlFlow<()>,
) -> Result<bool> {
    let (reader, writer) = std::io::pipe()?;
    let program = name(&command);
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn().with_context(|| format!("cannot start {program}"))?;
    drop(command);
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    loop {
        let line = match lines.recv_timeout(patience) {
            Err(RecvTimeoutError::Disconnected) => return Ok(child.wait()?.success()),
            line => line.ok(),
        };
        if line.as_ref().is_none_or(|line| on_line(String::from_utf8_lossy(line).trim_end()).is_break()) {
            child.kill()?;
            child.wait()?;
            ensure!(line.is_some(), "{program} printed nothing for {} s, and was ended", patience.as_secs());
            return Ok(true);
        }
    }
}

#[test]
fn a_tool_that_is_absent_or_broken_is_named_with_the_way_to_get_it() {
    assert!(require(cargo().arg("--version"), "Cargo", "Install Rust").is_ok());
    for trial in [&mut Command::new("no-such-tool"), cargo().arg("--no-such-option")] {
        let error = require(trial, "Wine", "Install wine64").unwrap_err();
        assert_eq!(format!("{error:#}"), "Wine is missing. Install wine64");
    }
}
