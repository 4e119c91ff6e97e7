//! Analyses one file: in the configuration that the build or the defaults give, then in the few others
//! that show more SYCL code. Configurations are never merged.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use typed_arena::Arena;

use super::files::is_unit;
use super::pass::{Pass, Start, incomplete};
use super::units::Assumed;
use super::{Analyzer, Report};
use crate::cpp::Token;
use crate::cpp::preprocess::SkippedBranch;
use crate::finding::{self, Finding, Severity};
use crate::source::{Location, SourceFile};

const MAX_CONFIGURATIONS: usize = 8;
/// Includers that are tried as a header's context.
const MAX_CONTEXTS: usize = 3;

fn shows_more_sycl(branch: &SkippedBranch) -> bool {
    let is_telling = |token: &Token| {
        matches!(
            token.as_str(),
            "parallel_for"
                | "single_task"
                | "parallel_for_work_group"
                | "submit"
                | "nd_item"
                | "nd_launch"
                | "malloc_device"
                | "malloc_shared"
        )
    };
    branch.tokens().iter().any(is_telling)
}

impl Analyzer {
    /// Follows all code that starts in one file. Findings may land in the files that it calls into.
    pub fn analyze(&self, path: &Path) -> Report {
        let mut report = Report::default();
        let scan = self.scan(path);
        match &scan.error {
            Some((ErrorKind::FileTooLarge | ErrorKind::InvalidData, reason)) => {
                report = failed(path, &format!("it is {reason}"))
            }
            Some((_, reason)) => report.unreadable.push((path.into(), reason.clone())),
            None if let Some(context) = self.context_of(path) => report = self.analyze_in(path, &context),
            None => {}
        }
        report.statistics.files = 1;
        report.dependencies.extend(scan.includes.iter().map(|include| include.to_path_buf()).chain([path.into()]));
        report.dependencies.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
        report.dependencies.dedup();
        report.findings = finding::merge(report.findings);
        if report.statistics.sycl_files > 0 {
            self.files.trim();
        }
        report.settled()
    }

    /// A quick look at the functions in some bytes of a file: in one configuration, and without other units.
    pub fn draft(&self, path: &Path, bytes: Range<u32>) -> Option<Report> {
        let (context, assumed, kept) = (&self.context_of(path)?, &Assumed::new(), &Arena::new());
        let pass =
            Pass { analyzer: self, path, context, assumed, configuration: &self.configuration(Some(context)), kept };
        let report = pass.on_both_sides(&self.unit(context, assumed).ok()?, &Start::Near(bytes));
        Some(Report { findings: finding::merge(report.findings), ..report })
    }

    /// The file to compile in order to see this one, if it has to do with SYCL.
    fn context_of(&self, path: &Path) -> Option<PathBuf> {
        let (scan, is_sycl) = (self.scan(path), self.is_sycl(path) || self.configuration(Some(path)).is_sycl);
        let stands_alone = is_unit(path) && (scan.has_main || scan.includes_sycl || !scan.includes.is_empty())
            || !path.starts_with(&self.root);
        if stands_alone && is_sycl || !is_sycl && !scan.may_launch {
            return is_sycl.then(|| path.into());
        }
        let beside = || {
            self.units_in(path.parent().unwrap_or(path))
                .into_iter()
                .filter(|unit| self.scan(unit).includes.iter().any(|it| **it == *path))
        };
        let anywhere = std::iter::once_with(|| self.all_includers([path]))
            .flatten()
            .filter(|it| is_unit(it))
            .map(|it| it.to_path_buf());
        let mut contexts = beside().chain(anywhere).filter(|unit| is_sycl || self.is_sycl(unit)).take(MAX_CONTEXTS);
        let reads_it = |unit: &PathBuf| {
            self.unit(unit, &Assumed::new())
                .is_ok_and(|unit| unit.text.read.iter().any(|file| file.source.path == path))
        };
        contexts.find(reads_it).or(is_sycl.then(|| path.into()))
    }

    fn analyze_in(&self, path: &Path, context: &Path) -> Report {
        let configuration = self.configuration(Some(context));
        let (mut report, kept) = (Report::default(), Arena::new());
        let mut pending = vec![(Assumed::new(), None::<Location>)];
        let mut seen: BTreeSet<Location> = BTreeSet::new();
        for index in 0..MAX_CONFIGURATIONS {
            let Some((assumed, branch)) = pending.get(index).cloned() else { break };
            let unit = match self.unit(context, &assumed) {
                Ok(unit) => unit,
                Err(error) => return Report { unreadable: vec![(context.into(), error.to_string())], ..report },
            };
            let pass =
                Pass { analyzer: self, path, context, assumed: &assumed, configuration: &configuration, kept: &kept };
            let mut pass = pass.report(&unit);
            if let Some(branch) = &branch {
                let old: BTreeSet<_> =
                    report.findings.iter().map(|old| (old.rule.clone(), old.location.clone())).collect();
                pass.findings.retain(|new| !old.contains(&(new.rule.clone(), new.location.clone())));
                pass.findings.iter_mut().for_each(|finding| only_when(finding, &assumed, branch));
            }
            report = report.joined(pass);
            let skipped =
                || unit.text.skipped.iter().filter(|it| it.location.path() == path && !configuration.is_exact);
            let still_skipped: BTreeSet<&Location> = skipped().map(|it| &it.location).collect();
            report.statistics.skipped_branches.retain(|branch| still_skipped.contains(branch));
            for branch in skipped().filter(|branch| seen.insert(branch.location.clone())) {
                report.statistics.skipped_branches.insert(branch.location.clone());
                let assumed = [&assumed[..], &branch.assumption].concat();
                let is_new = pending.len() < MAX_CONFIGURATIONS && pending.iter().all(|(known, _)| *known != assumed);
                if is_new && shows_more_sycl(branch) {
                    pending.push((assumed, Some(branch.location.clone())));
                }
            }
        }
        if self.files.is_open(path) {
            self.units.pin(path, kept.into_vec());
        }
        report.statistics.sycl_files = 1;
        report.statistics.sycl_bytes = self.files.lexed(path).map_or(0, |file| file.source.text.len());
        report
    }
}

pub(super) fn failed(path: &Path, reason: &str) -> Report {
    Report {
        findings: vec![incomplete(Location::new(&SourceFile::new(path, String::new()), 0..0), reason)],
        ..Report::default()
    }
}

/// A finding in a configuration that may never be built is a warning at most.
fn only_when(finding: &mut Finding, assumed: &Assumed, branch: &Location) {
    let macros: Vec<String> = assumed.iter().map(|(name, value)| format!("`-D{name}={value}`")).collect();
    finding.severity = finding.severity.max(Severity::Warning);
    finding.message += &format!(" (when built with {})", macros.join(" "));
    finding
        .related
        .push(finding::Related { location: Some(branch.clone()), message: "that turns this branch on".into() });
}
