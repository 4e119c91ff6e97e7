//! What a run saw and found, and what it could not follow.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::{Args, Part};
use crate::analysis::{Statistics, is_source_file};
use crate::cli::output::{Printer, count, printable};
use crate::finding::{Finding, Safety, Severity};
use crate::source::Location;
use crate::sycl::insight::Named;

/// How many names are listed under each heading of `--statistics`.
const LISTED: usize = 15;

pub fn of_run(parts: &[Part], args: &Args, printer: &Printer) -> String {
    let findings = super::findings(parts);
    let sum = |of: fn(&Part) -> usize| parts.iter().map(of).sum::<usize>();
    let mut text = if args.statistics { statistics(parts, &findings, printer) } else { String::new() };
    let _ = write!(
        text,
        "Checked {} ({} with SYCL), {} and {}: {}.",
        count(sum(|part| part.statistics.files), "file"),
        sum(|part| part.statistics.sycl_files),
        count(sum(|part| part.statistics.kernels.len()), "kernel"),
        count(sum(|part| part.statistics.device_functions.len()), "device function"),
        tally(&findings),
    );
    let (suppressed, baselined) = (sum(|part| part.reported.suppressed), sum(|part| part.reported.baselined));
    let skipped = sum(|part| part.skipped);
    let named = args.paths.iter().filter(|path| *path != "-").chain(&args.stdin_filename);
    let foreign = named.filter(|path| !is_source_file(path) && !path.is_dir()).count();
    let hidden = [
        (baselined, format!("{} in the baseline", count(baselined, "finding"))),
        (suppressed, format!("{} under NOLINT", count(suppressed, "finding"))),
        (foreign, format!("{} whose name is not that of C or C++ source", count(foreign, "file"))),
        (skipped, count(skipped, "excluded or vendored file")),
    ];
    let hidden: Vec<String> = hidden.into_iter().filter(|(number, _)| *number > 0).map(|(_, words)| words).collect();
    if !hidden.is_empty() {
        let _ = write!(text, "\nNot shown: {}.", hidden.join(", "));
    }
    let cut_short = sum(|part| part.statistics.exhausted_budgets.len());
    if cut_short > 0 {
        let _ = write!(text, "\nA step budget cut short {}; `--statistics` says more.", count(cut_short, "function"));
    }
    let fixes =
        |safety| findings.iter().filter(|found| found.fix.as_ref().is_some_and(|fix| fix.safety == safety)).count();
    let _ = match (fixes(Safety::Safe), fixes(Safety::Unsafe)) {
        (0, 0) => Ok(()),
        (safe, 0) => write!(text, "\n`--fix` can mend {safe}."),
        (0, others) => write!(text, "\n`--fix --unsafe-fixes` can mend {others}."),
        (safe, others) => write!(text, "\n`--fix` can mend {safe}, and {others} more with `--unsafe-fixes`."),
    };
    text
}

fn tally(findings: &[Finding]) -> String {
    let numbers = [Severity::Error, Severity::Warning, Severity::Hint].into_iter().filter_map(|severity| {
        let number = findings.iter().filter(|finding| finding.severity == severity).count();
        (number > 0).then(|| count(number, severity.name()))
    });
    if findings.is_empty() { "no findings".into() } else { numbers.collect::<Vec<_>>().join(", ") }
}

fn statistics(parts: &[Part], findings: &[Finding], printer: &Printer) -> String {
    let all = || parts.iter().map(|part| &part.statistics);
    let named = |of: fn(&Statistics) -> &BTreeSet<Named>| {
        all().flat_map(of).map(|named| (named.name.clone(), Some(&named.location))).collect::<Vec<_>>()
    };
    let resolved: usize = all().map(|part| part.resolved_device_calls.len()).sum();
    let unresolved = named(|part| &part.unresolved_device_calls);
    let calls = resolved + unresolved.len();
    let device_functions: usize = all().map(|part| part.device_functions.len()).sum();
    let branches = all().flat_map(|part| &part.skipped_branches).map(|at| (printer.path(at.path()), Some(at)));
    let by_rule = findings.iter().map(|finding| (finding.rule.to_string(), finding.location.as_ref()));
    let sections = [
        ("findings", by_rule.collect(), None),
        ("unresolved calls in device code", unresolved, Some(calls)),
        ("missing includes", named(|part| &part.missing_includes), None),
        ("skipped branches", branches.collect(), None),
        ("damaged device functions", named(|part| &part.damaged_device_functions), Some(device_functions)),
        ("damaged functions", named(|part| &part.damaged_functions), None),
        ("functions cut short by a budget", named(|part| &part.exhausted_budgets), None),
    ];
    let mut text = format!("bytes of SYCL source: {}\n", all().map(|part| part.sycl_bytes).sum::<usize>());
    for (heading, items, whole) in sections {
        let share = whole.filter(|&whole| whole > 0);
        let share = share.map(|whole| format!(" of {whole} ({:.1}%)", 100.0 * items.len() as f64 / whole as f64));
        let _ = writeln!(text, "{heading}: {}{}", items.len(), share.unwrap_or_default());
        text += &commonest(items, if heading == "findings" { usize::MAX } else { LISTED }, printer);
    }
    text
}

/// Each name with its number and its first place.
fn commonest(items: Vec<(String, Option<&Location>)>, limit: usize, printer: &Printer) -> String {
    let mut by_name: BTreeMap<String, (usize, Option<&Location>)> = BTreeMap::new();
    for (name, location) in items {
        by_name.entry(name).or_insert((0, location)).0 += 1;
    }
    let mut rows: Vec<_> = by_name.into_iter().collect();
    rows.sort_by_key(|(_, (number, _))| std::cmp::Reverse(*number));
    let mut text = String::new();
    for (name, (number, location)) in rows.iter().take(limit) {
        let place = location.map(|location| format!("  ({})", printer.place(location)));
        let _ = writeln!(text, "{number:>7}  {}{}", printable(name), place.unwrap_or_default());
    }
    if rows.len() > limit {
        let _ = writeln!(text, "         and {}", count(rows.len() - limit, "other"));
    }
    text
}

/// For `--show-settings`.
pub fn settings(parts: &[Part], printer: &Printer) -> String {
    let describe = |part: &Part| {
        let workspace = &part.workspace;
        let path = |path: Option<&std::path::Path>| path.map_or_else(|| "none".into(), |path| printer.path(path));
        let options = workspace.analyzer().options();
        let include_paths: Vec<String> = options.include_paths.iter().map(|folder| printer.path(folder)).collect();
        let rows = [
            ("root", path(Some(workspace.root()))),
            ("settings", path(workspace.settings_path())),
            ("baseline", path(Some(workspace.baseline_path()).filter(|file| file.exists()))),
            ("build folder", path(workspace.build_dir())),
            ("compile commands", options.commands.len().to_string()),
            ("include paths", include_paths.join(", ")),
            ("defines", options.defines.join(", ")),
            ("files", format!("{} to check, {} excluded or vendored", part.files.len(), part.skipped)),
            ("rules", workspace.enabled_rules().collect::<Vec<_>>().join(", ")),
        ];
        rows.map(|(key, value)| format!("{key}: {}\n", printable(&value))).concat()
    };
    parts.iter().map(describe).collect::<Vec<_>>().join("\n")
}
