//! What a benchmark found, as Markdown. Targets are for the terminal: the manual gives figures alone.

#[derive(Default)]
pub struct Report {
    pub figures: Vec<Figure>,
    /// The tables and sentences that follow the figures.
    pub details: Vec<String>,
    pub picture: Option<String>,
}

pub struct Figure {
    /// It must make sense without the target.
    what: String,
    measured: String,
    /// What is wanted, and whether that is met.
    target: Option<(String, bool)>,
}

impl Report {
    pub fn of(figures: impl IntoIterator<Item = Figure>) -> Self {
        Self { figures: figures.into_iter().collect(), ..Self::default() }
    }

    pub fn for_manual(&self) -> String {
        let rows = self.figures.iter().map(|figure| vec![figure.what.clone(), figure.measured.clone()]);
        self.after(table(&["", "measured"], rows))
    }

    pub fn for_terminal(&self) -> String {
        let rows = self.figures.iter().map(|figure| {
            let (wanted, met) = match &figure.target {
                Some((wanted, met)) => (wanted.as_str(), if *met { "yes" } else { "**no**" }),
                None => ("", ""),
            };
            [&figure.what, wanted, &figure.measured, met].map(String::from).into()
        });
        self.after(table(&["", "target", "measured", "met"], rows))
    }

    fn after(&self, figures: String) -> String {
        [&[figures], &self.details[..]].concat().join("\n")
    }
}

pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut text = format!("| {} |\n|{}\n", header.join(" | "), "---|".repeat(header.len()));
    text.extend(rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))));
    text
}

pub fn without_target(what: &str, value: f64) -> Figure {
    Figure { what: what.into(), measured: format!("{value:.2}"), target: None }
}

pub fn target(what: &str, wanted: &str, measured: String, met: bool) -> Figure {
    Figure { what: what.into(), measured, target: Some((wanted.into(), met)) }
}

pub fn at_most(what: &str, most: f64, value: f64) -> Figure {
    target(what, &format!("at most {most}"), format!("{value:.2}"), value <= most)
}

pub fn at_least(what: &str, least: f64, value: f64) -> Figure {
    target(what, &format!("at least {least}"), format!("{value:.2}"), value >= least)
}

#[test]
fn only_the_terminal_shows_targets() {
    let figures = [at_most("time", 2.0, 3.0), without_target("size", 1.0)];
    let report = Report { details: vec!["More.\n".into()], ..Report::of(figures) };
    assert_eq!(
        report.for_manual(),
        "|  | measured |\n|---|---|\n| time | 3.00 |\n| size | 1.00 |\n\nMore.\n"
    );
    assert!(report.for_terminal().contains("| time | at most 2 | 3.00 | **no** |\n| size |  | 1.00 |  |\n"));
}
