//! What a benchmark found, as Markdown.

pub struct Report {
    pub markdown: String,
    pub picture: Option<String>,
}

pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut text = format!("| {} |\n|{}\n", header.join(" | "), "---|".repeat(header.len()));
    text.extend(rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))));
    text
}

/// A row of the table of targets.
pub fn target(what: &str, wanted: &str, measured: String, met: bool) -> Vec<String> {
    vec![what.into(), wanted.into(), measured, if met { "yes" } else { "**no**" }.into()]
}

pub fn at_most(what: &str, most: f64, value: f64) -> Vec<String> {
    target(what, &format!("at most {most}"), format!("{value:.2}"), value <= most)
}

pub fn at_least(what: &str, least: f64, value: f64) -> Vec<String> {
    target(what, &format!("at least {least}"), format!("{value:.2}"), value >= least)
}

pub const TARGET_HEADER: [&str; 4] = ["", "target", "measured", "met"];
