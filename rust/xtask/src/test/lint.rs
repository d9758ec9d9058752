//! The formatters and linters.

use crate::{bindings, files, process};
use anyhow::{Context, Result};
use std::path::PathBuf;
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
    bindings::select(clippy.args(["clippy", "--workspace", "--all-targets"]), &["count-memory"])?;
    process::run(clippy.args(["--", "--deny", "warnings"]))
}

fn gdlint() -> Result<()> {
    let linter = install_gdlint().context("cannot set up gdlint. It needs Python 3, with its venv module")?;
    process::run(Command::new(linter).arg(".").current_dir(files::root().join("godot-project")))
}

fn install_gdlint() -> Result<PathBuf> {
    let environment = files::cache().join(GDTOOLKIT.replace("==", "-"));
    let program = |name: &str| {
        if cfg!(windows) {
            environment.join(format!("Scripts/{name}.exe"))
        } else {
            environment.join("bin").join(name)
        }
    };
    if !Command::new(program("gdlint")).arg("--version").output().is_ok_and(|output| output.status.success())
    {
        eprintln!("Installing gdlint into {}", environment.display());
        let python = if cfg!(windows) { "python" } else { "python3" };
        process::run(Command::new(python).args(["-m", "venv", "--clear"]).arg(&environment))?;
        process::run(Command::new(program("python")).args(["-m", "pip", "install", "--quiet", GDTOOLKIT]))?;
    }
    Ok(program("gdlint"))
}
