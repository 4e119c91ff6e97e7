//! Runs the engine and the rules on one file, in one configuration.

use std::ffi::OsStr;
use std::ops::Range;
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
use crate::finding::{Finding, Group, Severity};
use crate::rules::{self, ANALYSIS_INCOMPLETE};
use crate::sema::{Scope, Types, Unit};
use crate::source::Location;
use crate::sycl::engine::Machine;
use crate::sycl::facts::Facts;
use crate::sycl::model::Numbers;

/// Reserved once for the engine. At the end of a short stack, every call would map and unmap an extension.
pub(super) const STACK_BYTES: usize = 32 << 20;

pub(super) struct Pass<'p> {
    pub analyzer: &'p Analyzer,
    pub path: &'p Path,
    /// The file that is compiled in order to see `path`.
    pub context: &'p Path,
    pub assumed: &'p Assumed,
    pub configuration: &'p Configuration,
    pub kept: &'p Arena<Arc<Unit>>,
}

/// The functions that the engine starts from.
pub(super) enum Start {
    File,
    /// Those of the context first, so that the file's are seen with the arguments that it gives them.
    Context,
    Near(Range<u32>),
}

/// What one run of the engine drew on.
#[derive(Default)]
struct Used {
    /// The addresses of the parses whose code was run.
    parses: FxHashSet<usize>,
    /// The other units that were opened.
    units: Vec<Arc<Unit>>,
}

impl Pass<'_> {
    pub fn report(&self, unit: &Arc<Unit>) -> Report {
        let mut report = self.on_both_sides(unit, &Start::File);
        // A leak shows only at the end of an entry point, by when a long caller may have lost track of it.
        let is_raised = |finding: &Finding| finding.severity != Severity::Hint && finding.rule != "usm-leak";
        // Code that is moved into a header keeps what its callers settle.
        if self.path != self.context && report.findings.iter().any(is_raised) {
            let confirmed = self.on_both_sides(unit, &Start::Context).findings;
            let confirmed: FxHashSet<_> = confirmed.iter().map(key).collect();
            report.findings.retain(|finding| !is_raised(finding) || confirmed.contains(&key(finding)));
        }
        report
    }

    /// The compiler reads a file twice. Where that matters, device rules go by one reading and memory rules by the other.
    pub fn on_both_sides(&self, host: &Arc<Unit>, start: &Start) -> Report {
        let (mut report, used) = self.run(host, start);
        let assumed = &[&self.assumed[..], &[(DEVICE_PASS.into(), 1)]].concat();
        let on_device = Pass { assumed, ..*self };
        // Other units, and a draft's own, are read twice only to confirm a finding.
        let has_findings = report.findings.iter().any(|it| is_device_rule(it) && it.severity != Severity::Hint);
        let own = (has_findings || !matches!(start, Start::Near(_))).then_some(host);
        let linked = used.units.iter().filter(|_| has_findings);
        if !own.into_iter().chain(linked).any(|unit| on_device.differs_from(unit, &used)) {
            return report;
        }
        let Ok(device) = self.analyzer.unit(self.context, assumed) else { return report };
        let (mut on_device, _) = on_device.run(&device, start);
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

    /// Whether the code that was run of a unit reads otherwise in this pass.
    fn differs_from(&self, host: &Unit, used: &Used) -> bool {
        let path = &host.main().sources[0].path;
        let Some(Ok(device)) =
            host.text.tested.contains(&DEVICE_PASS.into()).then(|| self.analyzer.unit(path, self.assumed))
        else {
            return false;
        };
        let mut run = host.text.files.iter().filter(|file| used.parses.contains(&Arc::as_ptr(file).addr()));
        let device = self.kept.alloc(device);
        run.any(|file| device.text.files.iter().all(|it| it.spelling != file.spelling))
    }

    fn run(&self, unit: &Arc<Unit>, start: &Start) -> (Report, Used) {
        let &Self { analyzer, path, assumed, configuration, kept, .. } = self;
        let (mut report, options) = (Report::default(), &analyzer.options);
        kept.alloc(unit.clone());
        let limits = unit.text.limits.iter().filter(|(at, _)| at.path() == path || is_unit(path));
        report.findings.extend(limits.map(|(at, limit)| incomplete(at.clone(), &limit.to_string())));
        report.dependencies.extend(unit.text.read.iter().map(|file| file.source.path.clone()));
        summary::note_missing_includes(unit, path, &mut report);
        let file = unit.text.files.iter().rfind(|file| file.sources[0].path == path);
        let Some((file, code)) = file.and_then(|file| Some((file, file.codes().next()?))) else {
            return (report, Used::default());
        };

        let arena = Bump::new();
        let (types, numbers) = (Types::new(&arena), Numbers::new(&arena));
        let ((units, searched, candidates), is_alone) = (Default::default(), matches!(start, Start::Near(_)));
        let linker = Linker { analyzer, kept, assumed, focus: path, is_alone, units, searched, candidates };
        let mut facts = Facts::new(&numbers, &configuration.dialect);
        facts.checks_memory_kinds = unit.spells("usm_system_allocations");
        facts.allows_function_pointers = configuration.allows_function_pointers || unit.spells("indirectly_callable");
        facts.allows_virtual_functions = configuration.allows_virtual_functions || unit.spells("indirectly_callable");
        facts.hints_at_device_copies = options.hint_at_device_copies;
        let mut machine = Machine::new(facts, &types, &linker, Scope::of(unit, code), options.notes && !is_alone);
        stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, || match start {
            Start::File => machine.run_file(unit, file),
            Start::Context => [unit.main(), file].into_iter().for_each(|file| machine.run_file(unit, file)),
            Start::Near(bytes) => machine.run_draft(unit, file, bytes.clone()),
        });

        let is_selected = |name: &str| {
            options.opt_in_rules.iter().any(|it| it == name) || name == "implicit-fp64" && configuration.lacks_doubles()
        };
        let coverage = &machine.coverage;
        report.findings.extend(rules::check(&machine.facts, |rule| rule.on_by_default || is_selected(rule.name)));
        report
            .findings
            .extend(coverage.limits.iter().map(|(site, limit)| incomplete(site.location(), &limit.to_string())));
        summary::summarize(&machine.facts, coverage, options.insight, &mut report);
        let linked = linker.units.borrow();
        let read = linked.values().flatten().flat_map(|unit| &unit.text.read);
        let read: FxHashSet<&OsStr> = read.map(|file| file.source.path.as_os_str()).collect();
        report.dependencies.extend(read.into_iter().map(PathBuf::from));
        report.dependencies.extend(linker.searched.take().iter().map(|path| path.to_path_buf()));
        let parses = coverage.files.iter().map(|file| std::ptr::from_ref(file.0).addr());
        let parses = parses.chain([Arc::as_ptr(file).addr()]).collect();
        (report, Used { parses, units: linked.values().flatten().map(|unit| Arc::clone(unit)).collect() })
    }
}

fn key(finding: &Finding) -> (&str, Option<(&Path, u32)>) {
    (&finding.rule, finding.location.as_ref().map(|at| (at.path(), at.range.start)))
}

fn is_device_rule(finding: &Finding) -> bool {
    rules::all().any(|rule| rule.group == Group::Device && rule.name == finding.rule)
}

pub(super) fn incomplete(location: Location, reason: &str) -> Finding {
    let finding = Finding::new(&ANALYSIS_INCOMPLETE, location, format!("this code was not checked, because {reason}"));
    finding.help("split it up, or exclude the file in `sycl-analyzer.toml`")
}
