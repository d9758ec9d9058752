//! Tools that come as Python packages, each installed into an environment of its own in the cache.

use crate::{files, process};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::Command;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub struct Environment {
    folder: PathBuf,
}

impl Environment {
    /// Each of `packages` reads `name==version`.
    pub fn with(packages: &[&str]) -> Result<Self> {
        let environment = Self { folder: files::cache().join(packages.join("+").replace("==", "-")) };
        // The mark is written last. The link to Python breaks when the system's Python is replaced.
        let mark = environment.folder.join("installed");
        if mark.exists() && environment.program("python").exists() {
            return Ok(environment);
        }
        let names = packages.join(" and ");
        process::require(
            Command::new(PYTHON).args(["-c", "import ensurepip, venv"]),
            &format!("Python 3 with its venv module, which installs {names},"),
            "Get it from python.org, or on Debian and Ubuntu with `apt install python3-venv`",
        )?;
        eprintln!("Installing {names} into {}", environment.folder.display());
        process::run(Command::new(PYTHON).args(["-m", "venv", "--clear"]).arg(&environment.folder))?;
        let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
        process::run(Command::new(environment.program("python")).args(install).args(packages))
            .with_context(|| format!("pip cannot install {names}"))?;
        files::write(&mark, "")?;
        Ok(environment)
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.folder.join(if cfg!(windows) { format!("Scripts/{name}.exe") } else { format!("bin/{name}") })
    }
}
