//! Rules written as tree-sitter queries: a team's own, and the opt-in ones in `queries/rules`.

mod matching;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

pub use matching::{CompiledRule, Run};

use super::selection::{is_group, suggestion};
use super::settings::error_at;
use crate::finding::Severity;
use crate::source::{Location, SourceFile};

macro_rules! shipped {
    ($($file:literal),*) => {
        [$((concat!("queries/rules/", $file), include_str!(concat!("../../../../queries/rules/", $file)))),*]
    };
}

const SHIPPED: [(&str, &str); 4] =
    shipped!("debug-output-in-kernel.scm", "hard-coded-device.scm", "using-namespace-sycl.scm", "wait-in-loop.scm");

const KEYS: [&str; 4] = ["message", "severity", "help", "in"];

/// A `.scm` file. Its opening comments hold `; key: value` lines, and any others describe the rule.
#[derive(Clone, Debug)]
pub struct CustomRule {
    pub name: String,
    pub severity: Severity,
    pub on_by_default: bool,
    /// `{name}` stands for the text of the capture `@name`, here and in `help`.
    pub message: String,
    pub help: Option<String>,
    pub description: String,
    pub place: Place,
    /// With any, only the statements that spell one of these words are parsed.
    pub only_near: Vec<String>,
    pub source: Arc<SourceFile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Any,
    Device,
    Host,
}

/// The shipped rules, then those in these files and folders. No query is compiled yet.
pub fn load(paths: &[PathBuf]) -> Result<Vec<CustomRule>> {
    let shipped = SHIPPED.iter().map(|&(path, text)| CustomRule::parse(SourceFile::new(path, text.into()), false));
    let mut rules = shipped.collect::<Result<Vec<_>>>()?;
    for path in paths {
        let cannot_read = |path: &Path| format!("cannot read {}, which `custom-rules` names", path.display());
        for file in query_files(path).with_context(|| cannot_read(path))? {
            let rule = CustomRule::parse(SourceFile::read(&file).with_context(|| cannot_read(&file))?, true)?;
            // The team's rule takes the place of a shipped one, so that one can be copied and changed.
            rules.retain(|other| other.on_by_default && other.source.path != file || other.name != rule.name);
            let mut taken = super::rules().map(|info| info.name).chain(rules.iter().map(|other| other.name.as_str()));
            if is_group(&rule.name) || taken.any(|name| name == rule.name) {
                bail!("{}: the name `{}` is taken; rename the file", file.display(), rule.name);
            }
            rules.push(rule);
        }
    }
    Ok(rules)
}

pub fn is_query(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scm"))
}

fn query_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files
        .retain(|file| is_query(file) && !file.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.')));
    files.sort();
    Ok(files)
}

impl CustomRule {
    fn parse(source: Arc<SourceFile>, on_by_default: bool) -> Result<Self> {
        let name = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
        ensure!(is_plain, "{}: a rule is named after its file, so use letters, digits and `-`", source.path.display());
        let mut rule = Self {
            name,
            severity: Severity::Warning,
            on_by_default,
            message: String::new(),
            help: None,
            description: String::new(),
            place: Place::Any,
            only_near: Vec::new(),
            source: source.clone(),
        };
        for line in (1..).map_while(|number| Location::of_line(&source, number)) {
            if !line.text().is_empty() && !line.text().starts_with(';') {
                break;
            }
            let comment = line.text().trim_start_matches(';').trim();
            rule.read_line(comment)
                .map_err(|error| error_at(&source, line.range.start as usize, &error.to_string()))?;
        }
        if rule.message.is_empty() {
            return Err(error_at(
                &source,
                0,
                "the rule has no message; start the file with `; message: what is wrong`",
            ));
        }
        rule.description = rule.description.trim().into();
        Ok(rule)
    }

    fn read_line(&mut self, comment: &str) -> Result<()> {
        let (key, value) = comment.split_once(':').unwrap_or_default();
        match (key.trim_end().to_ascii_lowercase().as_str(), value.trim()) {
            ("message", text) => self.message = text.into(),
            ("help", text) => self.help = Some(text.into()),
            ("severity", "error") => self.severity = Severity::Error,
            ("severity", "warning") => self.severity = Severity::Warning,
            ("severity", "hint") => self.severity = Severity::Hint,
            ("severity", other) => bail!("unknown severity `{other}`; use `error`, `warning` or `hint`"),
            ("only-near", words) => {
                self.only_near = words.split([' ', ',']).filter(|it| !it.is_empty()).map(String::from).collect()
            }
            ("in", "any") => self.place = Place::Any,
            ("in", "device") => self.place = Place::Device,
            ("in", "host") => self.place = Place::Host,
            ("in", other) => bail!("unknown place `{other}`; use `device`, `host` or `any`"),
            _ => match suggestion(key, KEYS).filter(|_| key.bytes().all(|letter| letter.is_ascii_lowercase())) {
                Some(meant) => bail!("unknown key `{key}`; did you mean `{meant}`?"),
                None => self.description.extend([comment, "\n"]),
            },
        }
        Ok(())
    }

    pub fn summary(&self) -> &str {
        self.description.lines().next().unwrap_or(&self.message)
    }

    /// Markdown, laid out as the page of a built-in rule.
    pub fn page(&self) -> String {
        let description = if self.description.is_empty() { &self.message } else { &self.description };
        let is_header = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with(';');
        let query: Vec<&str> = self.source.text.lines().skip_while(is_header).collect();
        let place = match self.place {
            Place::Any => "",
            Place::Device => "It applies to device code only.\n\n",
            Place::Host => "It applies to host code only.\n\n",
        };
        format!("# {}\n\n{description}\n\n## Query\n\n{place}```scheme\n{}\n```\n", self.name, query.join("\n"))
    }
}
