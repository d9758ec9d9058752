//! The project's commands: `cargo xtask <command>`.

mod addon;
mod animation;
mod bench;
mod bindings;
mod cross;
mod engine;
#[cfg(test)]
mod engine_api;
mod engine_log;
mod files;
mod manual;
mod package;
mod platform;
mod process;
mod project;
mod python;
mod test;
mod web;

use addon::Flavour;
use anyhow::{Result, bail};
use package::Libraries;
use platform::Platform;
use project::Project;
use std::path::Path;
use std::process::ExitCode;

const USAGE: &str = "\
Usage: cargo xtask <command>

  demo [-- GODOT ARGUMENTS]     build the optimised addon and play the demo
  demo host|join [ADDRESS]      play the co-op scene; the address is the host's, or else 127.0.0.1
  web                           export the demo for a browser, and serve it on 127.0.0.1
  editor [-- GODOT ARGUMENTS]   build the addon and open the demo in the editor
  test [FILTER]                 run the linters, the Rust tests and the engine tests
  test package --zip FILE       install, run and export a zip that is already built
  test web [FILTER]             play the demo, and run engine tests, in Chromium
  emulate [SYSTEM [FILTER]]     load the libraries and run tests under Wine (windows) and qemu (arm64)
  stress [FILTER]               run the chases, the monkey and the soak at full size
  bench NAME [--docs]           run 2d, behaviour, characters, combat, drawing, flee, flying, growth, levels, platformers, saving, scale, tactics, weapons, web or horde (instanced and nodes);
                                --docs puts its figures into docs/
  bench horde --against ZIP     time hordes and nodes in turn with this build and an earlier package
  build                         build the addon into godot-project/addons/enemy_ai
  package                       write target/dist/enemy_ai-VERSION.zip, for this system
  package --all-platforms       the same, for Windows, macOS, Linux and the web
  package --libraries FOLDER    the same, with libraries that were built elsewhere; it can follow --all-platforms
  library web|android|ios       build one library into target/libraries
  docs                          write docs/reference from the F1 help
  pictures                      take the README's pictures of the demo

Godot comes from GODOT4_BIN, the PATH or a cache, and is fetched if there is none.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["demo"] => play(&[]),
        ["demo", "--", rest @ ..] => play(rest),
        ["demo", role @ ("host" | "join")] => play_together(role, "127.0.0.1"),
        ["demo", role @ ("host" | "join"), address] => play_together(role, address),
        ["editor"] => edit(&[]),
        ["editor", "--", rest @ ..] => edit(rest),
        ["web"] => web::serve_demo(),
        ["test"] => test::run(""),
        ["test", "web"] => test::web(""),
        ["test", "web", filter] => test::web(filter),
        ["test", filter] => test::run(filter),
        ["test", "package", "--zip", zip] => test::zip(Path::new(zip)),
        ["emulate"] => test::emulated("", ""),
        ["emulate", filter] => test::emulated(filter, ""),
        ["emulate", filter, tests] => test::emulated(filter, tests),
        ["stress"] => test::stress(""),
        ["stress", filter] => test::stress(filter),
        ["bench", name] => bench::run(name, false),
        ["bench", name, "--docs"] => bench::run(name, true),
        ["bench", "horde", "--against", zip] => bench::against(Path::new(zip)),
        ["build"] => Project::checkout().map(drop),
        ["package"] => package(Libraries::ThisSystem(Flavour::Release)),
        ["package", "--all-platforms"] => package(Libraries::AllPlatforms(None)),
        ["package", "--all-platforms", "--libraries", folder] => {
            package(Libraries::AllPlatforms(Some(Path::new(folder))))
        }
        ["package", "--libraries", folder] => package(Libraries::Folder(Path::new(folder))),
        ["library", "web"] => library(Platform::WEB),
        ["library", "android"] => library(Platform::ANDROID),
        ["library", "ios"] => library(Platform::IOS),
        ["docs"] => manual::write_reference(),
        ["pictures"] => manual::take_pictures(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("\"{}\" is not a command.\n\n{USAGE}", arguments.join(" ")),
    }
}

fn package(libraries: Libraries) -> Result<()> {
    package::build(libraries).map(|zip| println!("{}", zip.display()))
}

fn library(platform: Platform) -> Result<()> {
    package::build_library(platform, &files::target().join("libraries"))
        .map(|file| println!("{}", file.display()))
}

/// The horde scene shows its tick time, which the development build would make several times longer.
fn play(passed_on: &[&str]) -> Result<()> {
    let godot = engine::find_or_fetch()?;
    process::run(Project::checkout_with(Flavour::Counting)?.command(&godot).args(passed_on))
}

fn play_together(role: &str, address: &str) -> Result<()> {
    play(&["res://demo/coop/coop.tscn", "--", &format!("--{role}={address}")])
}

fn edit(passed_on: &[&str]) -> Result<()> {
    let godot = engine::find_or_fetch()?;
    process::run(Project::checkout()?.command(&godot).arg("--editor").args(passed_on))
}
