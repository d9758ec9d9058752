//! The formatters and linters.

use crate::{bindings, files, process, python};
use anyhow::Result;
use std::process::Command;

const GDTOOLKIT: &str = "gdtoolkit==4.5.0";

type Lint = fn() -> Result<()>;

pub const ALL: [(&str, Lint); 3] =
    [("lint-rustfmt", rustfmt), ("lint-clippy", clippy), ("lint-gdlint", gdlint)];

fn rustfmt() -> Result<()> {
    process::run(process::cargo().args(["fmt", "--all", "--check"]))
}

fn clippy() -> Result<()> {
    let mut clippy = process::cargo();
    bindings::select(clippy.args(["clippy", "--workspace", "--all-targets"]))?;
    process::run(clippy.args(["--", "--deny", "warnings"]))
}

fn gdlint() -> Result<()> {
    let linter = python::Environment::with(&[GDTOOLKIT])?.program("gdlint");
    process::run(Command::new(linter).arg(".").current_dir(files::root().join("godot-project")))
}
