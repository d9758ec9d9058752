//! The licences of the crates that are compiled into the libraries.

use crate::{files, process};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const PREFACE: &str = "\
The libraries in bin/ contain the Rust standard library (MIT, copyright The Rust Project Developers)
and the crates below, unchanged. Each one's source is at the address beside it. Where a crate offers
a choice of licences, MIT is chosen.
";
/// These crates carry the licence's notice in each source file, and no copy of its text.
const MPL_NOTICE: &str = "\
These crates are subject to the Mozilla Public License, version 2.0, which is at
https://mozilla.org/MPL/2.0/. It lets you ship them in a game under any terms, provided that you
pass on this notice.
";

/// `others` are the names and licences of anything else that was linked in.
pub fn compose(others: &[(&str, String)]) -> Result<String> {
    let metadata: Value = serde_json::from_str(&process::output(process::cargo().args([
        "metadata",
        "--format-version=1",
        "--locked",
    ]))?)?;
    let tree = [
        "tree",
        "--package=enemy-ai",
        "--edges=normal,no-proc-macro",
        "--target=all",
        "--prefix=none",
        "--locked",
    ];
    let tree = process::output(process::cargo().args(tree))?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let mut users = BTreeMap::<String, String>::new();
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        if linked.contains(title.as_str()) {
            let text =
                licence_text(package).with_context(|| format!("cannot find the licence of {title}"))?;
            *users.entry(text).or_default() +=
                &format!("{title} ({}), {}\n", field("license"), field("repository"));
        }
    }
    ensure!(!users.is_empty(), "cargo listed no dependencies");
    users.extend(others.iter().map(|(name, text)| (text.trim().into(), format!("{name}\n"))));
    let rule = "=".repeat(100);
    Ok(users.iter().fold(PREFACE.into(), |all, (text, crates)| format!("{all}\n{rule}\n{crates}\n{text}\n")))
}

fn licence_text(package: &Value) -> Result<String> {
    let manifest = Path::new(package["manifest_path"].as_str().unwrap_or_default());
    if package["license"] == "MPL-2.0" {
        return Ok(MPL_NOTICE.trim().into());
    }
    let folder = manifest.parent().context("its manifest is in no folder")?;
    let name = |file: &Path| file.to_string_lossy().to_uppercase();
    let candidates = files::list(folder)?.into_iter().filter(|file| name(file).starts_with("LICENSE"));
    let Some(file) = candidates.min_by_key(|file| !name(file).contains("MIT")) else {
        let mut choices = package["license"].as_str().unwrap_or_default().split(" OR ");
        ensure!(choices.any(|licence| licence == "MIT"), "it has no licence file");
        let authors: Vec<_> =
            package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let terms = std::fs::read_to_string(files::root().join("LICENSE"))?;
        let terms = &terms[terms.find("Permission is").context("LICENSE is not the MIT licence")?..];
        return Ok(format!("Copyright (c) {}\n\n{}", authors.join(", "), terms.trim()));
    };
    Ok(std::fs::read_to_string(folder.join(file))?.replace("\r\n", "\n").trim().into())
}
