//! What make, ninja, CMake, MSBuild and test runners say about their own work.

use super::lines::is_number;
use super::reader::{Reader, Section, quote, quoted};
use super::{Failure, Place, Symptom, shell};
use crate::toolchain::command::is_assignment;
use crate::toolchain::paths::file_name;

const MAX_LISTED: usize = 500;

pub fn read(reader: &mut Reader, line: &str) -> Option<()> {
    if reader.section == Section::UnusedVariables {
        if is_assignment(&format!("{line}=")) {
            return reader.record(Symptom::UnusedCmakeVariable(line.into()), line);
        }
        reader.section = Section::Ordinary;
    }
    match line.as_bytes()[0] {
        b'[' => read_bracketed(reader, line),
        b'-' => read_cmake_status(reader, line.strip_prefix("-- ")?),
        _ => read_make(reader, line).or_else(|| read_plain(reader, line)),
    }
}

fn read_bracketed(reader: &mut Reader, line: &str) -> Option<()> {
    let (label, rest) = line[1..].split_once(']')?;
    let (label, rest) = (label.trim(), rest.trim_start());
    let is_ninja = label.split_once('/').is_some_and(|(done, _)| is_number(done.rsplit(' ').next().unwrap_or(done)));
    if is_ninja || label.strip_suffix('%').is_some_and(is_number) {
        if reader.section == Section::Probe {
            return Some(());
        }
        // Ninja prints a job's output in one piece, and make does not.
        if is_ninja {
            reader.end_job();
        }
        if ["Building ", "Linking ", "Built target ", "Compiling "].iter().any(|verb| rest.starts_with(verb)) {
            reader.built(rest.rsplit(' ').next()?);
            reader.job.program = None;
        } else {
            shell::read_echoed(reader, rest);
        }
        return Some(());
    }
    match label {
        "RUN" => {
            reader.end_job();
            reader.section = Section::UnitTest;
        }
        "OK" | "PASS" | "PASSED" | "SKIPPED" => match std::mem::take(&mut reader.section) {
            Section::UnitTest => reader.retract(|symptom| !symptom.is_warning()),
            _ => reader.retract_what_was_handled(),
        },
        "FAILED" => {
            reader.section = Section::Ordinary;
            reader.record(Symptom::Failure { kind: Failure::Echo, place: None }, line);
            reader.end_job();
        }
        _ if matches!(label.split(':').next()?, "opencl" | "level_zero" | "cuda" | "hip" | "native_cpu")
            || label.starts_with("ext_oneapi_") =>
        {
            if reader.log.devices.len() < MAX_LISTED {
                reader.log.devices.insert(quote(line));
            }
        }
        _ => return None,
    }
    Some(())
}

fn read_cmake_status(reader: &mut Reader, status: &str) -> Option<()> {
    reader.section = Section::Ordinary;
    reader.log.mentions_computecpp |= status.starts_with("Found ComputeCpp");
    if let Some(name) = status.strip_prefix("The CXX compiler identification is ") {
        reader.log.compiler_id = Some(quote(name));
    } else if let Some(path) = status.strip_prefix("Check for working CXX compiler: ") {
        reader.log.compiler_path = Some(quote(path.split(" -").next()?));
    } else if status.starts_with("Configuring incomplete") {
        return echo(reader, status, None);
    }
    Some(())
}

fn read_make(reader: &mut Reader, line: &str) -> Option<()> {
    let colon = memchr::memchr(b':', line.as_bytes())?;
    let (tool, text) = (line[..colon].split('[').next()?, line[colon + 1..].trim_start());
    if !matches!(file_name(tool).trim_end_matches(".exe"), "make" | "gmake" | "mingw32-make" | "ninja") {
        return None;
    }
    if reader.section == Section::Probe || text.starts_with("Leaving directory") || text.ends_with("(ignored)") {
        return Some(());
    }
    reader.log.is_build = true;
    if let Some(directory) = text.strip_prefix("Entering directory ") {
        reader.set_directory(quoted(directory));
    } else if let Some((rule, reason)) = text.strip_prefix("*** [").and_then(|rest| rest.rsplit_once(']')) {
        // `[Makefile:7: build/app]`, or from CMake `[CMakeFiles/app.dir/build.make:97: app]`.
        let output = rule.rsplit(": ").next()?;
        if !reason.contains("Error ") {
            reader.record(Symptom::Failure { kind: Failure::Crash, place: None }, line);
        }
        return echo(reader, line, Some(output));
    } else if text.starts_with("build stopped") || text.starts_with("*** Waiting") {
        return echo(reader, line, None);
    } else if text.starts_with("*** ") || text.starts_with("error: ") || text.starts_with("fatal: ") {
        return reader.record(Symptom::Failure { kind: Failure::Tool, place: None }, line);
    } else if text.ends_with("is up to date.") {
        reader.built(quoted(text));
    } else if text.ends_with("No such file or directory") || text.ends_with("ommand not found") {
        // The `make: ***` after it shows whether it mattered.
        return None;
    }
    Some(())
}

fn read_plain(reader: &mut Reader, line: &str) -> Option<()> {
    if let Some(directory) = line.strip_prefix("Change Dir: ") {
        let is_probe = directory.contains("CMakeTmp") || directory.contains("TryCompile");
        if is_probe && reader.section != Section::CmakeError {
            reader.section = Section::Probe;
        }
    } else if let Some(rest) = line.strip_prefix("CMake Error") {
        reader.end_job();
        reader.section = Section::CmakeError;
        let place =
            rest.strip_prefix(" at ").and_then(|rest| rest.split(" (").next()?.trim_end_matches(':').rsplit_once(':'));
        let place = place.map(|(file, line)| Place { file: file.into(), line: line.parse().unwrap_or(0), column: 0 });
        reader.record(Symptom::Failure { kind: Failure::Tool, place }, line);
    } else if reader.section == Section::Probe {
        return None;
    } else if line.starts_with("Manually-specified variables were not used") {
        reader.section = Section::UnusedVariables;
    } else if let Some(outputs) = line.strip_prefix("FAILED: ") {
        let outputs =
            outputs.strip_prefix("[code=").and_then(|rest| rest.split_once("] ")).map_or(outputs, |(_, rest)| rest);
        if reader.section != Section::CmakeError {
            reader.end_job();
        }
        reader.job.output = outputs.split(' ').next().map(quote);
        reader.record(Symptom::Failure { kind: Failure::Echo, place: None }, line);
    } else if let Some(command) = line.strip_prefix("Test command: ") {
        reader.end_job();
        reader.job.program = command.split(' ').next().map(quote);
    } else if line.starts_with("Start ") && line[6..].trim_start().starts_with(|digit: char| digit.is_ascii_digit()) {
        reader.end_job();
    } else if line.starts_with("100% tests passed") || line.ends_with(" sec") && line.contains("   Passed ") {
        reader.retract(|symptom| !symptom.is_warning());
    } else if let Some((project, _)) = arrow(line, "->").filter(|(project, _)| project.ends_with(".vcxproj")) {
        reader.built(project.trim_end_matches(".vcxproj"));
    } else if let Some((soname, path)) = arrow(line, "=>").filter(|(soname, _)| soname.contains(".so")) {
        let path = path.split(" (0x").next()?;
        if path == "not found" {
            return reader.record(Symptom::NotLoaded { name: soname.into() }, line);
        } else if reader.log.loaded.len() < MAX_LISTED {
            reader.log.loaded.insert((quote(soname), quote(path)));
        }
    } else if let Some(symbol) = listed_symbol(line) {
        if reader.log.listed_symbols.len() < MAX_LISTED && symbol.len() < 4096 {
            reader.log.listed_symbols.insert(symbol.into());
        }
    } else if reader.section == Section::CmakeError && reader.last.is_some() {
        // The reason follows its heading.
        let heading = &mut reader.log.symptoms.get_mut(reader.last?)?.line;
        if heading.starts_with("CMake Error") && !heading.ends_with(['.', '…']) {
            *heading = quote(&format!("{heading} {line}"));
        }
        return None;
    } else {
        ["PASS", "ok "].iter().any(|verdict| line.starts_with(verdict)).then(|| reader.retract_what_was_handled())?;
    }
    Some(())
}

/// `0000000000001119 T name`.
fn listed_symbol(line: &str) -> Option<&str> {
    let (address, rest) = line.split_at_checked(16)?;
    let is_definition = matches!(rest.as_bytes(), [b' ', b'T' | b'W' | b'D' | b'B' | b'R' | b'V', b' ', ..]);
    (is_definition && address.bytes().all(|digit| digit.is_ascii_hexdigit())).then(|| &rest[3..])
}

/// The two sides of an arrow. Every line is asked, and a search for one byte is much the fastest.
fn arrow<'a>(line: &'a str, arrow: &str) -> Option<(&'a str, &'a str)> {
    let (left, right) = line.split_at(memchr::memchr(b'>', line.as_bytes())? + 1);
    Some((left.strip_suffix(arrow)?.strip_suffix(' ')?, right.strip_prefix(' ')?))
}

/// A line that ends a job by saying that it failed.
fn echo(reader: &mut Reader, line: &str, output: Option<&str>) -> Option<()> {
    if let Some(output) = output {
        reader.job.output = Some(quote(output));
    }
    reader.record(Symptom::Failure { kind: Failure::Echo, place: None }, line);
    // What a failed probe prints belongs to the error that quotes it.
    if reader.section != Section::CmakeError {
        reader.end_job();
    }
    Some(())
}
