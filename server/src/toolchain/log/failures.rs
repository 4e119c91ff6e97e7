//! Lines that show a failure without naming a known symptom. Alarming words alone are never enough.

use super::lines::is_number;
use super::reader::{Hit, Reader, Section, Signature, last_field, quote};
use super::{Failure, Symptom};
use crate::toolchain::command::Program;
use crate::toolchain::paths::file_name;

pub const SIGNATURES: &[Signature] = &[
    ("ld returned ", echo),
    (" command failed ", |reader, hit| hit.before.contains("error: ").then(|| echo(reader, hit))?),
    ("LNK1120", echo),
    ("LNK1169", echo),
    ("LNK1319", echo),
    ("error MSB", echo),
    ("fatal error U1077", echo),
    ("Build FAILED", echo),
    ("symbol(s) not found for architecture", echo),
    ("duplicate symbols for architecture", echo),
    ("duplicate symbol for architecture", echo),
    ("more undefined references to", |_, _| Some(())),
    ("too many errors emitted", echo),
    ("compilation terminated", echo),
    (" error generated", |reader, hit| is_count(hit.before).then(|| echo(reader, hit))?),
    (" errors generated", |reader, hit| is_count(hit.before).then(|| echo(reader, hit))?),
    ("all warnings being treated as errors", echo),
    ("***Failed", echo),
    ("***Timeout", echo),
    ("***Not Run", echo),
    ("***Exception", echo),
    ("The following tests FAILED", echo),
    ("Errors while running CTest", echo),
    ("Traceback (most recent call last)", |reader, hit| {
        reader.section = Section::Traceback;
        echo(reader, hit)
    }),
    ("Error: ", |reader, hit| {
        let is_last_line = reader.section == Section::Traceback && !hit.before.contains(' ');
        is_last_line.then(|| reader.section = Section::Ordinary)?;
        record(reader, hit, Failure::Exception)
    }),
    ("exit code", exit_code),
    ("exit status", exit_code),
    ("exited with code", exit_code),
    ("terminate called ", |reader, hit| hit.before.is_empty().then(|| record(reader, hit, Failure::Crash))?),
    ("what(): ", |reader, hit| hit.before.is_empty().then(|| record(reader, hit, Failure::Exception))?),
    ("uncaught exception of type ", exception),
    ("Native API failed", exception),
    ("backend failed with error", exception),
    ("Exception caught at file:", exception),
    ("SYCL exception caught", exception),
    ("Caught a SYCL host exception", exception),
    ("Build program log for ", |reader, hit| hit.before.is_empty().then(|| record(reader, hit, Failure::Crash))?),
    ("Sanitizer: ", |reader, hit| hit.before.contains("ERROR: ").then(|| exception(reader, hit))?),
    (": Assertion `", |reader, hit| hit.after.ends_with("failed.").then(|| exception(reader, hit))?),
    ("[AdaptiveCpp Error]", exception),
    ("[hipSYCL Error]", exception),
    ("Segmentation fault", signal),
    ("segmentation fault", signal),
    ("Aborted", signal),
    ("Bus error", signal),
    ("Illegal instruction", signal),
    ("Floating point exception", signal),
    ("Killed", signal),
    (" received signal SIG", |reader, hit| record(reader, hit, Failure::Crash)),
    ("PLEASE submit a bug report", tool),
    ("LLVM ERROR: ", tool),
    ("internal compiler error", tool),
    ("error LNK", tool),
    ("error D8", tool),
    ("llvm-foreach: No such file", tool),
    ("ptxas fatal", tool),
    ("nvcc fatal", tool),
    (": command not found", not_started),
    (": not found", not_started),
    (": No such file or directory", not_started),
    (": Permission denied", not_started),
    ("is not recognized as ", |reader, hit| hit.after.contains(" command").then(|| tool(reader, hit))?),
    ("error: ", tool_error),
    ("ERROR: ", |reader, hit| (hit.before.is_empty() && hit.after.contains("ailed")).then(|| echo(reader, hit))?),
    ("fatal: ", tool_error),
    ("ld: ", linker_error),
    ("ld.bfd: ", linker_error),
];

fn record(reader: &mut Reader, hit: Hit, kind: Failure) -> Option<()> {
    reader.record(Symptom::Failure { kind, place: None }, hit.line)
}

fn echo(reader: &mut Reader, hit: Hit) -> Option<()> {
    record(reader, hit, Failure::Echo)
}

fn tool(reader: &mut Reader, hit: Hit) -> Option<()> {
    record(reader, hit, Failure::Tool)
}

fn exception(reader: &mut Reader, hit: Hit) -> Option<()> {
    record(reader, hit, Failure::Exception)
}

fn is_count(text: &str) -> bool {
    text.rsplit(' ').next().is_some_and(|number| is_number(number) && number != "0")
}

/// As CI systems and wrappers end a failed step.
fn exit_code(reader: &mut Reader, hit: Hit) -> Option<()> {
    let code =
        hit.after.trim_start_matches([':', ' ', '\'']).split(|character: char| !character.is_ascii_digit()).next()?;
    let is_verdict = ["rocess completed", "ailed", "non-zero", "finished with", "Bash", "not complete"];
    (is_count(code) && is_verdict.iter().any(|word| hit.before.contains(word))).then(|| echo(reader, hit))?
}

/// As a shell reports a signal: alone on a line, or after the number of the process.
fn signal(reader: &mut Reader, hit: Hit) -> Option<()> {
    let rest = hit.after.trim_start().trim_start_matches("(core dumped)").trim_start();
    let after_process = is_count(hit.before.trim_end()) && hit.before.contains([':', '[']) || hit.before == "zsh: ";
    let is_alone = rest.is_empty()
        || rest.starts_with(": 1")
        || hit.after.starts_with("  ")
        || hit.after.contains("(core dumped)");
    (after_process || hit.before.is_empty() && is_alone).then_some(())?;
    if reader.job.program.is_none() && rest.contains('/') {
        reader.job.program = rest.split(' ').find(|word| !word.contains('=')).map(quote);
    }
    record(reader, hit, Failure::Crash)
}

/// A shell or make could not start a program.
fn not_started(reader: &mut Reader, hit: Hit) -> Option<()> {
    let starter = file_name(hit.before.split([':', '[']).next()?).trim_start_matches('-');
    let is_shell = matches!(starter, "sh" | "bash" | "zsh" | "make" | "gmake") || starter.ends_with(".sh");
    // A script or a makefile often goes on without an optional program, but never without its compiler.
    let is_needed =
        Program::of(last_field(hit.before)).is_some() || reader.job.program.as_deref() == Some(last_field(hit.before));
    (is_shell && is_needed).then(|| tool(reader, hit))?
}

/// `icpx: error: …`, `error: …` and the like, from a tool that is known or from none.
fn tool_error(reader: &mut Reader, hit: Hit) -> Option<()> {
    let speaker = hit.before.split(':').next()?.trim();
    let is_tool = Program::of(speaker).is_some()
        || ["cc1", "llvm-", "clang-", "sycl-", "lto", "ld", "collect2", "configure", "ocloc", "opencl-aot", "<command"]
            .iter()
            .any(|start| file_name(speaker).starts_with(start));
    let is_bare = matches!(hit.before, "" | "fatal ") && hit.line[hit.before.len()..].starts_with("error");
    // A program that runs may well print errors that it has dealt with.
    (is_tool || is_bare && reader.job.program.is_none()).then(|| tool(reader, hit))?
}

/// ld.bfd does not mark its errors.
fn linker_error(reader: &mut Reader, hit: Hit) -> Option<()> {
    let is_linker = hit.before.is_empty() || hit.before.ends_with(['/', '-']) && !hit.before.contains(' ');
    let is_remark = ["warning", "NOTE: ", "note: ", "skipping incompatible", "in function"];
    (is_linker && !is_remark.iter().any(|word| hit.after.contains(word))).then(|| tool(reader, hit))?
}
