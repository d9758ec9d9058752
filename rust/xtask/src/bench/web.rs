//! The library in a browser, beside the native one.

use super::report::{Report, at_most};
use super::runner::{Bench, numbers, quantile};
use crate::engine_log::EngineLog;
use crate::platform::Platform;
use crate::web::{Browser, Exporter, Server};
use crate::{addon, engine};
use anyhow::{Context, Result};
use serde_json::Value;
use std::io::{Cursor, Write};
use std::path::Path;

const SCRIPT: &str = "res://bench/web.gd";
const ROUNDS: usize = 5;
const MEMBERS: [&str; 2] = ["members", "10000"];

pub(super) fn measure(bench: &Bench) -> Result<Report> {
    let (exporter, browser) = (Exporter::find(&engine::find_or_fetch()?)?, Browser::find()?);
    bench.project.set_main_loop(SCRIPT)?;
    let folder = exporter.export(&bench.project, "bench")?;
    let server = Server::start(&folder, 0)?;
    let both = |scenario: &[&str]| -> Result<[Value; 2]> {
        let (mut result, mut log) = (None, EngineLog::default());
        browser.play((&server, &folder), scenario, |line| {
            log.read(line);
            result = line.strip_prefix("result ").map(serde_json::from_str).or(result.take())
        })?;
        log.verdict()?;
        Ok([bench.run(SCRIPT, scenario)?.swap_remove(0), result.context("the game did not finish")??])
    };
    let median = |result: Value| quantile(numbers(&result["times"]), 0.5);
    let rounds = (0..ROUNDS).map(|_| Ok(both(&MEMBERS)?.map(median))).collect::<Result<Vec<_>>>()?;
    let [native, web] = [0, 1].map(|side| quantile(rounds.iter().map(|round| round[side]).collect(), 0.5));

    let [ours, theirs] =
        both(&["states"])?.map(|result| result["changes"].as_array().cloned().unwrap_or_default());
    let same = ours.iter().zip(&theirs).take_while(|(native, web)| native == web).count();
    let library = bench.project.folder.join(addon::FOLDER).join("bin").join(Platform::WEB.library());
    let figures = [
        at_most("10,000 members in Chromium: times the addon's tick on one native thread", 2.5, web / native),
        at_most("the library, in MB when it is zipped", 2.0, zipped_size(&library)? / 1e6),
    ];
    let details = format!(
        "The tick took {web:.1} ms in Chromium, and {native:.1} ms natively. Of {} changes of state in a seeded fight,\n\
         the first {same} were the same in both, at the same ticks.\n",
        ours.len()
    );
    Ok(Report { details: vec![details], ..Report::of(figures) })
}

fn zipped_size(file: &Path) -> Result<f64> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("file", zip::write::SimpleFileOptions::default())?;
    zip.write_all(&std::fs::read(file)?)?;
    Ok(zip.finish()?.into_inner().len() as f64)
}
