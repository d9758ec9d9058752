//! Runs a benchmark's scripts in the engine, and reads their results.

use crate::addon::{self, Flavour};
use crate::engine_log::{EngineLog, PATIENCE};
use crate::project::Project;
use crate::{engine, files, package, process};
use anyhow::{Result, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Bench {
    godot: PathBuf,
    pub project: Project,
}

impl Bench {
    pub fn set_up(name: &str) -> Result<Self> {
        Self::with_package(name, &package::build(package::Libraries::ThisSystem(Flavour::Release))?)
    }

    pub fn with_package(name: &str, zip: &Path) -> Result<Self> {
        let godot = engine::find_or_fetch()?;
        let project = Project::scratch(&format!("bench-{name}"), &["project.godot", "bench"])?;
        files::unzip(zip, &project.folder)?;
        let manifest = project.folder.join(addon::FOLDER).join(addon::MANIFEST);
        ensure!(manifest.exists(), "{} is not a package of the addon", zip.display());
        files::write(
            &project.folder.join("override.cfg"),
            "[physics]\njolt_physics_3d/limits/max_bodies=16384\n",
        )?;
        Ok(Self { godot, project })
    }

    /// The packaged library does not count its memory, so those figures come from last runs that are not timed.
    pub fn counting<R>(&self, runs: impl FnOnce() -> Result<R>) -> Result<R> {
        Flavour::Counting.build_into(&self.project.folder.join(addon::FOLDER))?;
        runs()
    }

    /// The results that a script prints.
    pub fn run(&self, script: &str, arguments: &[&str]) -> Result<Vec<Value>> {
        Self::results_of(self.project.headless(&self.godot, script), script, arguments)
    }

    pub fn run_in_window(&self, script: &str, arguments: &[&str]) -> Result<Vec<Value>> {
        let mut command = self.project.command(&self.godot);
        command.args(["--audio-driver", "Dummy", "--resolution", "1280x720", "--fixed-fps", "60"]);
        command.args(["--rendering-method", "gl_compatibility", "--script", script, "--"]);
        Self::results_of(command, script, arguments)
    }

    fn results_of(mut command: Command, script: &str, arguments: &[&str]) -> Result<Vec<Value>> {
        command.args(arguments);
        let (mut results, mut log) = (Vec::new(), EngineLog::default());
        let succeeded = process::stream(command, PATIENCE, |line| {
            log.read(line);
            results.extend(line.strip_prefix("result ").map(serde_json::from_str));
        })?;
        log.verdict()?;
        ensure!(succeeded && !results.is_empty(), "{script} {arguments:?} did not finish");
        Ok(results.into_iter().collect::<Result<_, _>>()?)
    }
}

/// Runs both halves of a job at once, and joins their results.
pub fn in_two<T: Sync>(halves: [T; 2], run: impl Fn(&T) -> Result<Vec<Value>> + Sync) -> Result<Vec<Value>> {
    std::thread::scope(|scope| {
        let second = scope.spawn(|| run(&halves[1]));
        let first = run(&halves[0]);
        Ok([first?, second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?].concat())
    })
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

pub fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().into_iter().flatten().map(number).collect()
}

pub fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).or(values.last()).copied().unwrap_or(f64::NAN)
}
