//! The file `sycl-analyzer.toml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use toml::Spanned;

use super::{Flags, suggestion};
use crate::analysis::Options;
use crate::finding::Severity;
use crate::source::{SourceFile, normalize};
use crate::sycl::{Dialect, Implementation};

pub const SETTINGS_FILE: &str = "sycl-analyzer.toml";

pub type Text = Spanned<String>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    #[serde(skip)]
    pub source: Option<Arc<SourceFile>>,
    /// What paths and patterns are relative to.
    #[serde(skip)]
    pub folder: PathBuf,
    pub select: Option<Vec<Text>>,
    pub extend_select: Vec<Text>,
    pub ignore: Vec<Text>,
    pub severity: BTreeMap<Text, Level>,
    pub overrides: Vec<Override>,
    pub exclude: Vec<Text>,
    pub vendored: Option<Vec<String>>,
    pub report_generated: bool,
    baseline: Option<String>,
    custom_rules: Vec<String>,
    build_dir: Option<String>,
    include_paths: Vec<String>,
    defines: Vec<String>,
    implementation: Option<ImplementationName>,
    targets: Vec<String>,
    hint_at_device_copies: bool,
    functions: Functions,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    pub paths: Vec<Text>,
    #[serde(default)]
    pub extend_select: Vec<Text>,
    #[serde(default)]
    pub ignore: Vec<Text>,
    #[serde(default)]
    pub severity: BTreeMap<Text, Level>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Functions {
    host_only: Vec<String>,
    device_allocators: Vec<String>,
    shared_allocators: Vec<String>,
    host_allocators: Vec<String>,
    waiting: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Hint,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ImplementationName {
    Dpcpp,
    AdaptiveCpp,
}

impl Settings {
    pub fn for_root(root: &Path, flags: &Flags) -> Result<Self> {
        let nearest = || root.ancestors().map(|folder| folder.join(SETTINGS_FILE)).find(|path| path.exists());
        match flags.config.clone().or_else(nearest).filter(|_| !flags.isolated) {
            Some(path) => Self::read(&path),
            None => Ok(Self { folder: root.into(), ..Self::default() }),
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let source = SourceFile::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let settings: Self = toml::from_str(&source.text)
            .map_err(|error| error_at(&source, error.span().map_or(0, |span| span.start), &reword(error.message())))?;
        Ok(Self { folder: path.parent().unwrap_or(path).into(), source: Some(source), ..settings })
    }

    /// An error that names the place of a value.
    pub fn error(&self, span: Range<usize>, message: &str) -> Error {
        self.source.as_ref().map_or_else(|| anyhow!("{message}"), |source| error_at(source, span.start, message))
    }

    /// Patterns are written as in `.gitignore`.
    pub fn patterns(&self, patterns: &[Text]) -> Result<Gitignore> {
        if patterns.is_empty() {
            return Ok(Gitignore::empty());
        }
        let mut builder = GitignoreBuilder::new(&self.folder);
        for pattern in patterns {
            let line = pattern.get_ref().replace('\\', "/");
            let line = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&line);
            builder.add_line(None, line).map_err(|error| self.error(pattern.span(), &error.to_string()))?;
        }
        Ok(builder.build()?)
    }

    pub fn baseline(&self) -> Option<PathBuf> {
        self.baseline.as_deref().map(|path| self.resolve(path))
    }

    pub fn build_dir(&self) -> Option<PathBuf> {
        self.build_dir.as_deref().map(|path| self.resolve(path))
    }

    pub fn custom_rule_paths(&self) -> Vec<PathBuf> {
        self.custom_rules.iter().map(|path| self.resolve(path)).collect()
    }

    pub fn options(&self) -> Options {
        let functions = self.functions.clone();
        let dialect = Dialect {
            implementation: self.implementation.map(|name| match name {
                ImplementationName::Dpcpp => Implementation::Dpcpp,
                ImplementationName::AdaptiveCpp => Implementation::AdaptiveCpp,
            }),
            targets: self.targets.clone(),
            host_only_functions: functions.host_only,
            device_allocators: functions.device_allocators,
            shared_allocators: functions.shared_allocators,
            host_allocators: functions.host_allocators,
            waiting_functions: functions.waiting,
        };
        Options {
            include_paths: self.include_paths.iter().map(|path| self.resolve(path)).collect(),
            defines: self.defines.iter().map(|define| define.strip_prefix("-D").unwrap_or(define).into()).collect(),
            dialect,
            hint_at_device_copies: self.hint_at_device_copies,
            ..Options::default()
        }
    }

    /// One file serves a team on Windows and on Linux, so either separator will do.
    fn resolve(&self, path: &str) -> PathBuf {
        normalize(&self.folder.join(path.replace('\\', "/")))
    }
}

impl From<Level> for Severity {
    fn from(level: Level) -> Self {
        match level {
            Level::Error => Self::Error,
            Level::Warning => Self::Warning,
            Level::Hint => Self::Hint,
        }
    }
}

/// An error that starts with `file:line:column`.
pub fn error_at(file: &SourceFile, offset: usize, message: &str) -> Error {
    let position = file.position(offset as u32);
    anyhow!("{}:{}:{}: {message}", file.path.display(), position.line, position.column)
}

/// Cuts serde's ``unknown field `a`, expected one of `b`, `c` `` down to the one that was meant.
fn reword(message: &str) -> String {
    let message = message.replacen("unknown field", "unknown key", 1).replacen("unknown variant", "unknown value", 1);
    let mut quoted = message.split('`').skip(1).step_by(2);
    let meant = quoted.next().and_then(|written| suggestion(written, quoted));
    match (message.split_once(", expected"), meant) {
        (Some((problem, _)), Some(meant)) if problem.starts_with("unknown") => {
            format!("{problem}; did you mean `{meant}`?")
        }
        _ => message,
    }
}
