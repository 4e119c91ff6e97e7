//! Analyses one file: in the configuration that the build or the defaults give, then in the few others
//! that show more SYCL code. Configurations are never merged.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::FxHashSet;
use typed_arena::Arena;

use super::configuration::Configuration;
use super::files::is_unit;
use super::linking::Linker;
use super::units::{Assumed, DEVICE_PASS};
use super::{Analyzer, Report, summary};
use crate::cpp::preprocess::SkippedBranch;
use crate::cpp::{Parsed, Token};
use crate::finding::{self, Finding, Group, Severity};
use crate::rules::{self, ANALYSIS_INCOMPLETE};
use crate::sema::{Scope, Types, Unit};
use crate::source::{Location, SourceFile};
use crate::sycl::engine::Machine;
use crate::sycl::facts::Facts;
use crate::sycl::model::Numbers;

const MAX_CONFIGURATIONS: usize = 8;
/// Includers that are tried as a header's context.
const MAX_CONTEXTS: usize = 3;
/// Reserved once for the engine. At the end of a short stack, every call would map and unmap an extension.
pub(super) const STACK_BYTES: usize = 32 << 20;

fn parse_of<'u>(unit: &'u Unit, path: &Path) -> Option<&'u Arc<Parsed>> {
    unit.text.files.iter().rfind(|file| file.sources[0].path == path)
}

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
        self.files.trim();
        report.settled()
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
        let mut contexts = beside().chain(anywhere).filter(|unit| self.is_sycl(unit)).take(MAX_CONTEXTS);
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
            let mut pass = self.both_passes(path, context, &unit, &assumed, &configuration, &kept);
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

    /// The compiler reads a file twice. Where that matters, device rules go by one reading and memory rules by the other.
    fn both_passes(
        &self,
        path: &Path,
        context: &Path,
        host: &Arc<Unit>,
        assumed: &Assumed,
        configuration: &Configuration,
        kept: &Arena<Arc<Unit>>,
    ) -> Report {
        let (mut report, used) = self.run(path, host, assumed, configuration, kept);
        let assumed = [&assumed[..], &[(DEVICE_PASS.into(), 1)]].concat();
        let Some(Ok(device)) = host.text.tested.contains(&DEVICE_PASS.into()).then(|| self.unit(context, &assumed))
        else {
            return report;
        };
        kept.alloc(device.clone());
        let is_same = |file: &&Arc<Parsed>| {
            device.text.files.iter().any(|it| Arc::ptr_eq(it, file) || it.spelling == file.spelling)
        };
        if host.text.files.iter().filter(|file| used.contains(&Arc::as_ptr(file).addr())).all(|file| is_same(&file)) {
            return report;
        }
        let (mut on_device, _) = self.run(path, &device, &assumed, configuration, kept);
        let is_device_rule =
            |finding: &Finding| rules::all().any(|rule| rule.group == Group::Device && rule.name == finding.rule);
        report.findings.retain(|finding| !is_device_rule(finding));
        on_device.findings.retain(is_device_rule);
        for kernel in &mut report.insight.kernels {
            kernel.hidden_from_device_pass = on_device.insight.kernels.iter().all(|it| it.body != kernel.body);
        }
        on_device.insight.kernels.clear();
        (report.insight.external_calls, report.insight.device_functions) = Default::default();
        report.statistics.unresolved_device_calls.clear();
        report.joined(on_device)
    }

    /// Also gives the addresses of the parses whose code was run.
    fn run(
        &self,
        path: &Path,
        unit: &Arc<Unit>,
        assumed: &Assumed,
        configuration: &Configuration,
        kept: &Arena<Arc<Unit>>,
    ) -> (Report, Vec<usize>) {
        let mut report = Report::default();
        kept.alloc(unit.clone());
        let limits = unit.text.limits.iter().filter(|(at, _)| at.path() == path || is_unit(path));
        report.findings.extend(limits.map(|(at, limit)| incomplete(at.clone(), &limit.to_string())));
        report.dependencies.extend(unit.text.read.iter().map(|file| file.source.path.clone()));
        summary::note_missing_includes(unit, path, &mut report);
        let Some((file, code)) = parse_of(unit, path).and_then(|file| Some((file, file.codes().next()?))) else {
            return (report, Vec::new());
        };

        let arena = Bump::new();
        let (types, numbers) = (Types::new(&arena), Numbers::new(&arena));
        let (units, searched, candidates) = Default::default();
        let linker = Linker { analyzer: self, kept, assumed, focus: path, units, searched, candidates };
        let mut facts = Facts::new(&numbers, &configuration.dialect);
        facts.checks_memory_kinds = unit.spells("usm_system_allocations");
        facts.allows_function_pointers = configuration.allows_function_pointers || unit.spells("indirectly_callable");
        facts.allows_virtual_functions = configuration.allows_virtual_functions || unit.spells("indirectly_callable");
        facts.hints_at_device_copies = self.options.hint_at_device_copies;
        let mut machine = Machine::new(facts, &types, &linker, Scope::of(unit, code), self.options.insight);
        stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, || machine.run_file(unit, file));

        let is_selected = |name: &str| {
            self.options.opt_in_rules.iter().any(|it| it == name)
                || name == "implicit-fp64" && configuration.lacks_doubles()
        };
        report.findings.extend(rules::check(&machine.facts, |rule| rule.on_by_default || is_selected(rule.name)));
        report.findings.extend(
            machine.coverage.limits.iter().map(|(site, limit)| incomplete(site.location(), &limit.to_string())),
        );
        summary::summarize(&machine.facts, &machine.coverage, self.options.insight, &mut report);
        let linked = linker.units.borrow();
        let read = linked.values().flatten().flat_map(|unit| &unit.text.read);
        let read: FxHashSet<&OsStr> = read.map(|file| file.source.path.as_os_str()).collect();
        report.dependencies.extend(read.into_iter().map(PathBuf::from));
        report.dependencies.extend(linker.searched.take().iter().map(|path| path.to_path_buf()));
        let used = machine
            .coverage
            .files
            .iter()
            .map(|file| std::ptr::from_ref(file.0).addr())
            .chain([Arc::as_ptr(file).addr()])
            .collect();
        (report, used)
    }
}

pub(super) fn failed(path: &Path, reason: &str) -> Report {
    Report {
        findings: vec![incomplete(Location::new(&SourceFile::new(path, String::new()), 0..0), reason)],
        ..Report::default()
    }
}

fn incomplete(location: Location, reason: &str) -> Finding {
    let finding = Finding::new(&ANALYSIS_INCOMPLETE, location, format!("this code was not checked, because {reason}"));
    finding.help("split it up, or exclude the file in `sycl-analyzer.toml`")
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
