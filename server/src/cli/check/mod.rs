//! `sycl-analyzer check`.

mod args;
mod fixing;
mod progress;
mod summary;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};

pub use self::args::Args;
use self::args::Threshold;
use self::progress::Progress;
use super::output::{self, Format, Printer, count};
use crate::analysis::Statistics;
use crate::finding::{Finding, Severity};
use crate::source::MAX_FILE_BYTES;
use crate::toolchain::Log;
use crate::workspace::{self, Flags, Project, Reported, Workspace};

/// One project's part of a run.
struct Part {
    workspace: Workspace,
    files: Vec<PathBuf>,
    /// Source files that are excluded or vendored.
    skipped: usize,
    reported: Reported,
    statistics: Statistics,
    unreadable: Vec<(PathBuf, String)>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut printer = Printer { all_hints: args.all_hints, ..Printer::new(args.format) };
    let paths = args.checked_paths()?;
    let mut parts = load(args, &paths, &printer)?;
    if args.show_settings {
        output::write_out(summary::settings(&parts, &printer).as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let logs = args.build_log.iter().map(|path| read_log(path, &paths[0])).collect::<Result<Vec<_>>>()?;
    for (path, log) in args.build_log.iter().zip(&logs) {
        if !args.quiet && !log.is_build() && !log.failed() && !log.has_symptoms() {
            let name = if path == "-" { "standard input".into() } else { path.to_string_lossy() };
            let name = output::printable(&name);
            output::tell(&format!("note: {name} shows no build and no failure; errors are captured only with `2>&1`"));
        }
    }
    check(&mut parts, &logs, args);

    let mut could_not_run = false;
    let status = if args.write_baseline {
        write_baselines(&parts, &paths, &printer)?;
        ExitCode::SUCCESS
    } else if args.diff {
        fixing::print_diff(&parts, args, &printer)?
    } else {
        if args.fix {
            could_not_run = !fixing::apply(&mut parts, &logs, args, &printer);
        }
        let findings = findings(&parts);
        if args.format == Format::Sarif {
            let rules = parts.iter().flat_map(|part| part.workspace.enabled_rules().map(move |name| (part, name)));
            printer.custom_rules = rules.filter_map(|(part, name)| part.workspace.describe(name)).cloned().collect();
        }
        printer.print(&findings).context("cannot write to standard output")?;
        if !args.quiet {
            output::tell(&summary::of_run(&parts, args, &printer));
        }
        let threshold = if args.fail_on == Threshold::Error { Severity::Error } else { Severity::Warning };
        ExitCode::from(u8::from(!args.exit_zero && findings.iter().any(|finding| finding.severity <= threshold)))
    };
    for (path, reason) in parts.iter().flat_map(|part| &part.unreadable) {
        output::complain(&anyhow!("cannot read {}: {reason}", printer.path(path)));
        could_not_run = true;
    }
    // The system takes the memory back faster than it can be freed.
    std::mem::forget(parts);
    Ok(if could_not_run { ExitCode::from(super::COULD_NOT_RUN) } else { status })
}

fn load(args: &Args, paths: &[PathBuf], printer: &Printer) -> Result<Vec<Part>> {
    let flags = args.flags(paths)?;
    let mut parts: Vec<Part> = Vec::new();
    let mut projects = workspace::projects(paths, &printer.folder, flags.config.is_none() && !flags.isolated);
    // Outer projects come before those in them, which they may exclude.
    projects[1..].sort_by(|left, right| left.root.cmp(&right.root));
    for project in projects {
        let is_named = paths.iter().any(|path| path.starts_with(&project.root));
        let outer = parts.iter().rev().find(|part| project.root.starts_with(part.workspace.root()));
        if is_named || outer.is_none_or(|outer| project.files.iter().any(|file| outer.workspace.reports_on(file))) {
            parts.push(Part::load(project, &flags)?);
        }
    }
    if args.stdin_filename.is_some() {
        parts[0].workspace.analyzer().set_text(&paths[0], Some(read_stdin().context("cannot read standard input")?));
    }
    Ok(parts)
}

impl Part {
    fn load(project: Project, flags: &Flags) -> Result<Self> {
        let workspace = Workspace::load(&project.root, flags)?;
        let (files, skipped): (Vec<_>, Vec<_>) = project.files.into_iter().partition(|file| workspace.reports_on(file));
        let (reported, statistics, unreadable) = Default::default();
        Ok(Self { workspace, files, skipped: skipped.len(), reported, statistics, unreadable })
    }
}

/// The logs belong to the first project.
fn check(parts: &mut [Part], logs: &[Log], args: &Args) {
    for (index, part) in parts.iter_mut().enumerate() {
        let progress = Progress::new(!args.quiet);
        let (mut reported, report) = part.workspace.check(&part.files, &|done, total| progress.set(done, total));
        drop(progress);
        if index == 0 || args.build_dir.is_none() {
            let from_build = part.workspace.explain(if index == 0 { logs } else { &[] }, &mut reported.findings);
            reported.extend(from_build);
        }
        (part.reported, part.statistics, part.unreadable) = (reported, report.statistics, report.unreadable);
        std::mem::forget(report.insight);
    }
}

fn findings(parts: &[Part]) -> std::borrow::Cow<'_, [Finding]> {
    if let [only] = parts {
        return only.reported.findings.as_slice().into();
    }
    let mut findings: Vec<Finding> = parts.iter().flat_map(|part| part.reported.findings.iter().cloned()).collect();
    findings.sort();
    findings.dedup();
    findings.into()
}

fn write_baselines(parts: &[Part], paths: &[PathBuf], printer: &Printer) -> Result<()> {
    for part in parts {
        let recorded = part.workspace.write_baseline(&part.reported.findings, paths)?;
        let file = printer.path(part.workspace.baseline_path());
        output::tell(&format!("Recorded {} in {file}. Later runs report only new ones.", count(recorded, "finding")));
    }
    Ok(())
}

fn read_log(path: &Path, checked: &Path) -> Result<Log> {
    let log = if path == "-" { Log::read(io::stdin().lock()) } else { File::open(path).and_then(Log::read) };
    let log = log.map(|log| log.near([checked.into(), workspace::absolute(path)]));
    log.with_context(|| format!("cannot read the build log {}", path.display()))
}

fn read_stdin() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "larger than the limit of {} MB", MAX_FILE_BYTES >> 20);
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
