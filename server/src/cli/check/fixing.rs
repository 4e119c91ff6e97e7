//! `--fix` and `--diff`.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use similar::TextDiff;

use super::{Args, Part};
use crate::cli::output::{self, Printer, count, printable, printable_lines};
use crate::finding::{Finding, Safety};
use crate::toolchain::Log;
use crate::workspace::{Change, Changes, ensure_replaceable, replace_file};

/// Fixes that touch one another wait for the next pass.
const MAX_PASSES: usize = 10;

/// Fixes and checks again until nothing changes. Returns whether every file could be written.
pub fn apply(parts: &mut [Part], logs: &[Log], args: &Args, printer: &Printer) -> bool {
    let (mut fixed, mut changed, mut refused) = (0, BTreeSet::new(), BTreeSet::<PathBuf>::new());
    // A fix is not applied twice, even if its finding stays, as one from a log does.
    let mut applied = BTreeSet::new();
    let identity = |finding: &Finding| {
        (finding.rule.clone(), finding.location.as_ref().map(|at| at.path().to_owned()), finding.message.clone())
    };
    for _ in 0..MAX_PASSES {
        let findings: Vec<Finding> = super::findings(parts)
            .iter()
            .filter(|found| found.fix.is_some() && !applied.contains(&identity(found)))
            .cloned()
            .collect();
        let changes = plan(parts, &findings, args);
        let (mut failures, mut written) = (changes.refused, BTreeSet::new());
        for Change { path, old, new } in changes.files {
            match replace_file(&path, &new, Some(&old)) {
                Ok(()) => drop(written.insert(path)),
                Err(error) => failures.push((path, error.into())),
            }
        }
        for (path, error) in failures.into_iter().filter(|(path, _)| refused.insert(path.clone())) {
            output::complain(&error.context(format!("cannot fix {}", printer.path(&path))));
        }
        if written.is_empty() {
            break;
        }
        for finding in changes.fixed.iter().map(|&index| &findings[index]) {
            if finding.fix.iter().flat_map(|fix| &fix.edits).all(|edit| written.contains(edit.location.path())) {
                fixed += 1;
                applied.insert(identity(finding));
            }
        }
        for (part, path) in parts.iter().flat_map(|part| written.iter().map(move |path| (part, path))) {
            part.workspace.analyzer().file_changed(path);
        }
        changed.extend(written);
        super::check(parts, logs, args);
    }
    let is_from_build = |name: &str| crate::toolchain::rules().any(|rule| rule.name == name);
    for part in parts {
        part.reported.findings.retain(|found| !is_from_build(&found.rule) || !applied.contains(&identity(found)));
    }
    if !args.quiet {
        let rebuild =
            if applied.iter().any(|(rule, ..)| is_from_build(rule)) { " Build again to confirm." } else { "" };
        output::tell(&format!("Fixed {} in {}.{rebuild}", count(fixed, "finding"), count(changed.len(), "file")));
    }
    refused.is_empty()
}

/// The status is 1 if there is anything to change.
pub fn print_diff(parts: &[Part], args: &Args, printer: &Printer) -> Result<ExitCode> {
    let changes = plan(parts, &super::findings(parts), args);
    for (path, error) in changes.refused {
        output::complain(&error.context(format!("cannot fix {}", printer.path(&path))));
    }
    let mut patch = Vec::new();
    for change in &changes.files {
        let name = printer.path(&change.path);
        // A tab ends a name that has spaces in it.
        let name = format!("{}{}", printable(&name), if name.contains(' ') { "\t" } else { "" });
        let diff = TextDiff::from_lines(change.old.as_slice(), change.new.as_slice());
        patch.extend(format!("--- a/{name}\n+++ b/{name}\n").bytes());
        diff.unified_diff().iter_hunks().try_for_each(|hunk| hunk.to_writer(&mut patch))?;
    }
    // A patch must keep every byte, but a terminal must not obey any.
    if io::stdout().is_terminal() {
        patch = printable_lines(&String::from_utf8_lossy(&patch)).as_bytes().into();
    }
    output::write_out(&patch)?;
    if !args.quiet {
        let (findings, files) = (count(changes.fixed.len(), "finding"), count(changes.files.len(), "file"));
        output::tell(&format!("Would fix {findings} in {files}."));
    }
    Ok(ExitCode::from(u8::from(!changes.files.is_empty() && !args.exit_zero)))
}

fn plan(parts: &[Part], findings: &[Finding], args: &Args) -> Changes {
    let limit = if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
    Changes::plan(findings, limit, |file| {
        let is_own = parts.iter().any(|part| part.workspace.may_edit(file));
        ensure!(is_own, "it is excluded, vendored, generated or outside the project");
        // Asked before any write, so that a fix which spans files is not left half done.
        if args.diff { Ok(()) } else { Ok(ensure_replaceable(&file.path)?) }
    })
}
