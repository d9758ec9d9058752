//! Plays an exported game in Chromium, with no window.

use super::server::Server;
use crate::engine_log::PATIENCE;
use crate::{files, process};
use anyhow::{Context, Result};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "chrome"];
/// It draws without a graphics card, and talks to nothing but our server.
const OPTIONS: &str = "--headless --window-size=1280,720 --use-angle=swiftshader --enable-unsafe-swiftshader \
    --enable-logging=stderr --autoplay-policy=no-user-gesture-required --mute-audio --touch-events=enabled \
    --no-first-run --no-proxy-server --disable-background-networking --disable-component-update --disable-sync";
const ONLY_THIS_MACHINE: &str = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
/// With `--headless`, the engine would take its display for the page's, and read memory that is not its own.
const ENGINE_OPTIONS: [&str; 4] = ["--disable-render-loop", "--fixed-fps", "60", "--"];
/// A page stays open after its game has stopped.
const CRASHES: [&str; 3] = ["Uncaught", "Aborted(", "RuntimeError"];
/// Sends the console to the log line by line, and starts each frame as soon as the last has ended.
const HARNESS: &str = include_str!("harness.js");

/// It keeps its storage from one game to the next.
pub struct Browser {
    program: PathBuf,
    profile: TempDir,
}

impl Browser {
    pub fn find() -> Result<Self> {
        let named = std::env::var_os("CHROMIUM_BIN").map(PathBuf::from);
        let runs = |program: &PathBuf| Command::new(program).arg("--version").output().is_ok();
        let program = named.into_iter().chain(NAMES.map(PathBuf::from)).find(runs);
        let program =
            program.context("Chromium is missing. Install it or Chrome, or set CHROMIUM_BIN to it")?;
        Ok(Self { program, profile: tempfile::tempdir()? })
    }

    /// `arguments` are for the game's script. Hands over each line of the console, and returns whether the game came to print "finished".
    pub fn play(
        &self,
        (server, folder): (&Server, &Path),
        arguments: &[&str],
        mut on_line: impl FnMut(&str),
    ) -> Result<bool> {
        let arguments = [&ENGINE_OPTIONS, arguments].concat();
        let page = std::fs::read_to_string(folder.join("index.html"))?;
        let page = page.replace("\"args\":[]", &format!("\"args\":{}", serde_json::json!(arguments)));
        files::write(
            &folder.join("play.html"),
            page.replace("</head>", &format!("<script>{HARNESS}</script></head>")),
        )?;
        let mut command = Command::new(&self.program);
        command.args(OPTIONS.split_whitespace()).arg(ONLY_THIS_MACHINE);
        // Chromium has no sandbox for root, and does not start unless it is told so.
        command.args(is_root(self.profile.path()).then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", self.profile.path().display()));
        command.arg(server.address() + "play.html");
        let mut has_finished = false;
        process::stream_until(command, PATIENCE, |entry| {
            let Some(line) = console_line(entry) else { return ControlFlow::Continue(()) };
            on_line(&line);
            has_finished = line == "finished";
            if has_finished || CRASHES.iter().any(|sign| line.contains(sign)) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok(has_finished)
    }
}

#[cfg(unix)]
fn is_root(own_folder: &Path) -> bool {
    own_folder.metadata().is_ok_and(|folder| std::os::unix::fs::MetadataExt::uid(&folder) == 0)
}

#[cfg(not(unix))]
fn is_root(_own_folder: &Path) -> bool {
    false
}

/// What the page printed. A message of the browser's own is a complaint.
fn console_line(entry: &str) -> Option<String> {
    let (_, message) = entry.split_once(":CONSOLE")?.1.split_once("] \"")?;
    let message = message.rsplit_once("\", source: ").map_or(message, |parts| parts.0);
    Some(message.strip_prefix("page: ").map_or_else(|| format!("ERROR: {message}"), String::from))
}

#[test]
fn the_console_is_picked_from_the_log() {
    let entry =
        |text| format!("[7:7:0101/1.5:INFO:CONSOLE:12] \"{text}\", source: http://127.0.0.1/play.html (12)");
    assert_eq!(console_line(&entry("page: ok a \"test\"")).unwrap(), "ok a \"test\"");
    assert_eq!(console_line(&entry("Uncaught RuntimeError")).unwrap(), "ERROR: Uncaught RuntimeError");
    assert_eq!(console_line("[7:7:0101/1.5:ERROR:dbus/bus.cc:408] no bus"), None);
}
