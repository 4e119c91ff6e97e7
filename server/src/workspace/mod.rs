//! Settings, discovery and suppression: the one API that the front ends call.

mod baseline;
mod changes;
mod commands;
mod custom;
mod description;
mod discovery;
mod nolint;
mod scope;
mod selection;
mod settings;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;

pub use baseline::fingerprint;
pub use changes::{Change, Changes};
pub use custom::CustomRule;
pub use description::Description;
pub use discovery::{Project, find_root, projects};
pub use nolint::suppression;
pub use selection::{Choice, suggestion};
pub use settings::SETTINGS_FILE;
pub use write::{ensure_replaceable, replace_file};

use self::baseline::Baseline;
use self::custom::CompiledRule;
use self::scope::Scope;
use self::selection::Selection;
use self::settings::Settings;
use crate::analysis::{self, Analyzer, Options, Report};
use crate::finding::{self, Finding, RuleInfo};
use crate::source::{SourceFile, normalize};
use crate::sycl::insight::Insight;
use crate::toolchain::{self, Log};

/// Every built-in rule.
pub fn rules() -> impl Iterator<Item = &'static RuleInfo> {
    crate::rules::all().chain(toolchain::rules()).chain([&nolint::UNUSED_SUPPRESSION])
}

/// What a front end asks for on top of the settings. Paths are absolute and normalised.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Use this settings file in place of the nearest one.
    pub config: Option<PathBuf>,
    /// Use no settings file.
    pub isolated: bool,
    pub choice: Choice,
    pub build_dir: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub no_baseline: bool,
    /// Paths that the user named: they are reported on even if excluded, vendored or generated.
    pub named: Vec<PathBuf>,
    /// Collect all `Insight`, even if no custom rule needs it.
    pub insight: bool,
}

/// One project under one set of settings. Safe to share between threads; load a new one when its configuration changes.
pub struct Workspace {
    analyzer: Analyzer,
    settings: Settings,
    build_dir: Option<PathBuf>,
    selection: Selection,
    scope: Scope,
    queries: Vec<CompiledRule>,
    baseline_path: PathBuf,
    baseline: Baseline,
}

/// The findings to show, sorted, and how many others were hidden.
#[derive(Clone, Debug, Default)]
pub struct Reported {
    pub findings: Vec<Finding>,
    pub suppressed: usize,
    pub baselined: usize,
}

impl Workspace {
    /// Reads the settings, custom rules, compile commands and baseline, but no source.
    pub fn load(root: &Path, flags: &Flags) -> Result<Self> {
        let settings = Settings::for_root(root, flags)?;
        let custom = custom::load(&settings.custom_rule_paths())?;
        let mut selection = Selection::new(&settings, &flags.choice, Description::all(&custom))?;
        let enabled: Vec<_> = custom.into_iter().filter(|rule| selection.is_enabled_somewhere(&rule.name)).collect();
        let queries = enabled.into_iter().map(CompiledRule::new).collect::<Result<Vec<_>>>()?;

        // A configured folder may not exist yet, as in a fresh clone.
        let configured = flags.build_dir.clone().or_else(|| settings.build_dir().filter(|folder| folder.is_dir()));
        let build_dir = configured.or_else(|| toolchain::find_build_dir(root));
        let opt_in = rules().filter(|rule| !rule.on_by_default && selection.is_enabled_somewhere(rule.name));
        let options = Options {
            commands: build_dir.as_deref().map(|folder| commands::load(folder, root)).transpose()?.unwrap_or_default(),
            opt_in_rules: opt_in.map(|rule| rule.name.into()).collect(),
            insight: flags.insight || queries.iter().any(CompiledRule::needs_insight),
            notes: flags.insight,
            is_lone_file: matches!(&flags.named[..], [only] if only.is_file())
                && build_dir.is_none()
                && discovery::find_root(root).is_none(),
            ..settings.options()
        };

        let baseline_path = flags.baseline.clone().or_else(|| settings.baseline());
        let baseline_path = baseline_path.unwrap_or_else(|| baseline::nearest(root, &settings.folder));
        let baseline = if flags.no_baseline { Baseline::default() } else { Baseline::read(&baseline_path)? };
        let scope = Scope::new(root, &settings, &flags.named)?;
        let analyzer = Analyzer::new(root.into(), options);
        if analyzer.targets_lack_doubles() {
            // The analysis still runs it only on the files that are built for such a target.
            selection.add_to_default("implicit-fp64");
        }
        Ok(Self { analyzer, settings, build_dir, selection, scope, queries, baseline_path, baseline })
    }

    pub fn root(&self) -> &Path {
        self.analyzer.root()
    }

    pub fn analyzer(&self) -> &Analyzer {
        &self.analyzer
    }

    pub fn build_dir(&self) -> Option<&Path> {
        self.build_dir.as_deref()
    }

    pub fn settings_path(&self) -> Option<&Path> {
        self.settings.source.as_ref().map(|file| file.path.as_path())
    }

    pub fn baseline_path(&self) -> &Path {
        &self.baseline_path
    }

    /// Whether a change to this file calls for a new workspace.
    pub fn is_configuration(&self, path: &Path) -> bool {
        let names = [SETTINGS_FILE, baseline::FILE, "compile_commands.json", "CMakeCache.txt"];
        names.iter().any(|name| path.ends_with(name))
            || path == self.baseline_path
            || Some(path) == self.settings_path()
            || self.settings.custom_rule_paths().iter().any(|rules| path.starts_with(rules) && custom::is_query(path))
    }

    /// Whether source findings in this file are shown: not if it is excluded, vendored or outside the project.
    pub fn reports_on(&self, path: &Path) -> bool {
        self.scope.includes(path)
    }

    /// Whether a fix may change this file. A link may not lead it out of the project, or into code that is left alone.
    pub fn may_edit(&self, file: &SourceFile) -> bool {
        let real = |path: &Path| dunce::canonicalize(path).ok();
        let target = real(&file.path).zip(real(self.root()));
        let target = target.and_then(|(file, root)| Some(self.root().join(file.strip_prefix(root).ok()?)));
        self.scope.shows(file) && (self.scope.is_named(&file.path) || target.is_some_and(|path| self.reports_on(&path)))
    }

    /// The source files to report on under a folder, sorted.
    pub fn files(&self, folder: &Path) -> Vec<PathBuf> {
        analysis::source_files(folder).into_iter().filter(|path| self.reports_on(path)).collect()
    }

    /// The names of the rules that run on at least some files.
    pub fn enabled_rules(&self) -> impl Iterator<Item = &str> {
        self.selection.names().filter(|name| self.selection.is_enabled_somewhere(name))
    }

    /// A built-in rule, or one of this project's.
    pub fn describe(&self, rule: &str) -> Option<&Description> {
        self.selection.describe(rule)
    }

    /// Analyses these files and reports on them. The raw findings are moved out of the `Report`.
    pub fn check(&self, files: &[PathBuf], progress: &(dyn Fn(usize, usize) + Sync)) -> (Reported, Report) {
        let mut report = self.analyzer.check(files, progress);
        (self.report(std::mem::take(&mut report.findings), files, &report.insight), report)
    }

    /// Turns the analyzer's raw findings into the ones to show.
    ///
    /// Custom rules run on `files`, and their unused suppressions are found. `raw` must hold every finding in
    /// them, from their contributors too, and `insight` their kernels and device functions.
    pub fn report(&self, mut raw: Vec<Finding>, files: &[PathBuf], insight: &Insight) -> Reported {
        let finds_unused = self.selection.is_enabled_somewhere(nolint::UNUSED_SUPPRESSION.name);
        let mut audited: Vec<Arc<SourceFile>> = Vec::new();
        if finds_unused || !self.queries.is_empty() {
            let queries = custom::Run::new(&self.queries, insight);
            let sources = files.par_iter().filter(|path| self.reports_on(path));
            let sources = sources.filter_map(|path| self.analyzer.source(path).ok());
            let (found, commented): (Vec<_>, Vec<_>) = sources
                .map(|file| {
                    (queries.findings(&file), (finds_unused && nolint::may_have_comments(&file)).then_some(file))
                })
                .unzip();
            audited.extend(commented.into_iter().flatten());
            raw.extend(found.into_iter().flatten());
        }
        let mut reported = self.choose(finding::merge(raw), &audited);
        reported.findings.retain(|found| found.location.as_ref().is_none_or(|place| self.scope.shows(&place.file)));
        reported.baselined = self.baseline.remove_known(&self.baseline_path, &mut reported.findings);
        reported
    }

    /// The build findings to show, from these logs and the build folder. `shown` are the findings that `report`
    /// gave; those that a build finding replaces are taken out.
    pub fn explain(&self, logs: &[Log], shown: &mut Vec<Finding>) -> Reported {
        let inputs =
            toolchain::Inputs { logs, root: self.root(), build_dir: self.build_dir(), analyzer: &self.analyzer };
        // A failure is a failure wherever its cause lies, and however old that is.
        let mut reported = self.choose(finding::merge(toolchain::explain(&inputs, shown)), &[]);
        if logs.is_empty() {
            reported.baselined = self.baseline.remove_known(&self.baseline_path, &mut reported.findings);
        }
        reported
    }

    /// Records these findings as known. Entries that this run could not have found, being outside `paths` or of a
    /// rule that did not run, are kept.
    pub fn write_baseline(&self, findings: &[Finding], paths: &[PathBuf]) -> Result<usize> {
        let was_checked = |path: &Path, rule: &str| {
            paths.iter().any(|checked| path.starts_with(checked))
                && (!path.exists() || self.selection.is_enabled(rule, Some(path)) && self.is_own_file(path))
        };
        let mut baseline = Baseline::read(&self.baseline_path)?;
        let recorded = baseline.replace(&self.baseline_path, findings, was_checked);
        replace_file(&self.baseline_path, baseline.to_json().as_bytes(), None)
            .with_context(|| format!("cannot write {}", self.baseline_path.display()))?;
        Ok(recorded)
    }

    /// Projects with their own settings may lie below this one, and share its baseline.
    fn is_own_file(&self, path: &Path) -> bool {
        let mut below_root = path.ancestors().skip(1).take_while(|&folder| folder != self.root());
        path.starts_with(self.root()) && self.reports_on(path) && below_root.all(|at| !at.join(SETTINGS_FILE).is_file())
    }

    /// Applies the selection, the `NOLINT` comments and the severities. Unused comments in `audited` are added.
    fn choose(&self, mut findings: Vec<Finding>, audited: &[Arc<SourceFile>]) -> Reported {
        let is_enabled =
            |found: &Finding| self.selection.is_enabled(&found.rule, found.location.as_ref().map(|at| at.path()));
        findings.retain(is_enabled);
        let mut comments = nolint::Comments::default();
        let before = findings.len();
        findings.retain(|found| !comments.suppress(found));
        let suppressed = before - findings.len();
        for file in audited {
            findings.extend(comments.unused(file, &self.selection).into_iter().filter(is_enabled));
        }
        findings.iter_mut().for_each(|found| self.selection.apply_severity(found));
        findings.sort();
        Reported { findings, suppressed, baselined: 0 }
    }
}

impl Reported {
    /// Adds findings from elsewhere, and keeps the order.
    pub fn extend(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.findings.sort();
        self.suppressed += other.suppressed;
        self.baselined += other.baselined;
    }
}

/// The query rules that are shipped, and those that the settings for this root name.
pub fn custom_rules(root: &Path) -> Result<Vec<CustomRule>> {
    custom::load(&Settings::for_root(root, &Flags::default())?.custom_rule_paths())
}

pub fn shipped_rules() -> Result<Vec<CustomRule>> {
    custom::load(&[])
}

/// A path as the layers key it: absolute, with no `.` or `..`.
pub fn absolute(path: &Path) -> PathBuf {
    normalize(&std::path::absolute(path).unwrap_or_else(|_| path.into()))
}
