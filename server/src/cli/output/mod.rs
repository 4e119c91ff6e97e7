//! Prints findings in each format. Text from users' files stays text in all of them.

mod ci;
mod json;
mod sarif;
mod terminal;
mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};

pub use crate::finding::count;
pub use text::{printable, printable_lines};

use crate::finding::{Finding, Severity};
use crate::source::Location;
use crate::workspace::Description;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Annotated source, with the evidence and the cure
    #[default]
    Full,
    /// One line a finding, as a compiler prints it
    Concise,
    /// One array
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A GitLab Code Quality report
    Gitlab,
}

#[derive(Clone, Debug, Default)]
pub struct Printer {
    pub format: Format,
    /// Show every hint in the terminal, not only the first few of each rule.
    pub all_hints: bool,
    pub colour: bool,
    /// Paths below this folder are shown relative to it.
    pub folder: PathBuf,
    /// Rules besides the built-in ones, for the formats that describe them.
    pub custom_rules: Vec<Description>,
}

/// Prints sorted findings on standard output.
pub fn print(findings: &[Finding], format: Format) -> io::Result<()> {
    Printer::new(format).print(findings)
}

/// 1 with any error or warning, else 0.
pub fn exit_status(findings: &[Finding]) -> ExitCode {
    ExitCode::from(u8::from(findings.iter().any(|finding| finding.severity <= Severity::Warning)))
}

impl Printer {
    /// For standard output, from the working folder.
    pub fn new(format: Format) -> Self {
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { format, colour, folder: std::env::current_dir().unwrap_or_default(), ..Self::default() }
    }

    /// Says on standard error how many hints were left out.
    pub fn print(&self, findings: &[Finding]) -> io::Result<()> {
        write_out(self.render(findings).as_bytes())?;
        for (rule, folded) in self.fold_hints(findings).1 {
            tell(&format!("{} of `{rule}` not shown; `--all-hints` shows all", count(folded, "more hint")));
        }
        Ok(())
    }

    pub fn render(&self, findings: &[Finding]) -> String {
        let shown = self.fold_hints(findings).0.into_iter();
        match self.format {
            Format::Full => shown.map(|finding| terminal::full(self, finding)).collect(),
            Format::Concise => shown.map(|finding| terminal::concise(self, finding)).collect(),
            Format::Json => json::render(self, findings),
            Format::Sarif => sarif::render(self, findings),
            Format::Github => ci::github(self, findings),
            Format::Gitlab => ci::gitlab(self, findings),
        }
    }

    /// A path as it is shown, with `/` between its parts when it is relative.
    pub fn path(&self, path: &Path) -> String {
        match path.strip_prefix(&self.folder) {
            Ok(relative) if relative.as_os_str().is_empty() => ".".into(),
            Ok(relative) => relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            Err(_) => path.to_string_lossy().into_owned(),
        }
    }

    /// `file:line:column`.
    pub fn place(&self, location: &Location) -> String {
        let start = location.start();
        format!("{}:{}:{}", printable(&self.path(location.path())), start.line, start.column)
    }

    /// The findings to show, and for each rule the number of its hints that are not.
    fn fold_hints<'a>(&self, findings: &'a [Finding]) -> (Vec<&'a Finding>, Vec<(&'a str, usize)>) {
        const HINTS_SHOWN: usize = 3;
        let folds = !self.all_hints && matches!(self.format, Format::Full | Format::Concise);
        let mut hints = std::collections::BTreeMap::<&str, usize>::new();
        let mut is_shown = |finding: &&'a Finding| {
            let seen = hints.entry(&finding.rule).or_default();
            *seen += usize::from(finding.severity == Severity::Hint);
            finding.severity != Severity::Hint || *seen <= HINTS_SHOWN
        };
        let shown = findings.iter().filter(|finding| !folds || is_shown(finding)).collect();
        let folded = hints.into_iter().filter(|&(_, seen)| seen > HINTS_SHOWN);
        (shown, folded.map(|(rule, seen)| (rule, seen - HINTS_SHOWN)).collect())
    }
}

pub fn set_colour(choice: clap::ColorChoice) {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0");
    let choice = match choice {
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
        clap::ColorChoice::Auto if is_set("FORCE_COLOR") && !is_set("NO_COLOR") => ColorChoice::Always,
        clap::ColorChoice::Auto => ColorChoice::Auto,
    };
    choice.write_global();
}

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
pub fn write_out(bytes: &[u8]) -> io::Result<()> {
    let stdout = io::stdout().lock();
    // The text is plain already if there is no colour. Otherwise an old Windows console may need it translated.
    let has_colour = AutoStream::choice(&stdout) != ColorChoice::Never;
    let mut stream = if has_colour { AutoStream::always(stdout) } else { AutoStream::always_ansi(stdout) };
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes lines to standard error.
pub fn tell(lines: &str) {
    let _ = writeln!(io::stderr(), "{}", printable_lines(lines));
}

/// Writes an error, with its causes, to standard error.
pub fn complain(error: &anyhow::Error) {
    let style = terminal::style(Severity::Error);
    let _ = writeln!(anstream::stderr(), "{style}error{style:#}: {}", printable(&format!("{error:#}")));
}
