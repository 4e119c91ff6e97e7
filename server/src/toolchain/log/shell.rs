//! Commands that were typed or echoed, and the environment that they show.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::reader::{Reader, Section, quote};
use super::{Echoed, Failure, Symptom, Variables};
use crate::toolchain::command::{self, Program, is_assignment, is_launcher};
use crate::toolchain::paths;

/// The variables that decide which tools, libraries and devices are found. No other is ever kept.
pub const VARIABLES: [&str; 18] = [
    "PATH",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "CMPLR_ROOT",
    "OCL_ICD_VENDORS",
    "OCL_ICD_FILENAMES",
    "OPENCL_VENDOR_PATH",
    "ONEAPI_DEVICE_SELECTOR",
    "SYCL_DEVICE_FILTER",
    "SYCL_DEVICE_ALLOWLIST",
    "UR_ADAPTERS_SEARCH_PATH",
    "UR_ADAPTERS_FORCE_LOAD",
    "ZE_ENABLE_ALT_DRIVERS",
    "ZE_AFFINITY_MASK",
    "ACPP_VISIBILITY_MASK",
];

const STATUS: &str = "sycl-analyzer: exit status ";
const BUILD_TOOLS: [&str; 10] =
    ["make", "gmake", "nmake", "ninja", "cmake", "msbuild", "meson", "bazel", "scons", "mingw32-make"];
const MAX_COMMAND_BYTES: usize = 8 << 20;
const MAX_VALUE_BYTES: usize = 64 << 10;
const MAX_INVOCATIONS: usize = 1000;

#[derive(Default)]
pub struct State {
    /// As the shell holds them, without what one command overrides.
    variables: Arc<Variables>,
    directory: Option<Arc<str>>,
    /// The variables whose values the next lines print, the last first.
    printing: Vec<String>,
}

/// The lines that record how a command was started, written as a shell session so that this module reads them back.
pub fn transcript_start(directory: &Path, command: &[OsString]) -> String {
    let word = |text: &str| shlex::try_quote(&text.replace(['\n', '\r'], " ")).unwrap_or_default().into_owned();
    let mut text = format!("$ cd {}\n", word(&directory.to_string_lossy()));
    for name in VARIABLES {
        text += &match std::env::var_os(name) {
            Some(value) => format!("$ export {name}={}\n", word(&value.to_string_lossy())),
            None => format!("$ unset {name}\n"),
        };
    }
    let words: Vec<String> = command.iter().map(|argument| word(&argument.to_string_lossy())).collect();
    format!("{text}$ {}\n", words.join(" "))
}

pub fn transcript_end(status: i32, signal: Option<&str>) -> String {
    format!("\n{STATUS}{status}{}\n", signal.map(|name| format!(" ({name})")).unwrap_or_default())
}

pub fn read(reader: &mut Reader, line: &str) -> Option<()> {
    if let Some(typed) = after_prompt(line) {
        read_typed(reader, typed);
        return Some(());
    }
    if let Some(name) = reader.shell.printing.pop()
        && !line.contains(": ")
    {
        set(reader, &name, Some(line));
        return Some(());
    }
    if let Some(status) = line.strip_prefix(STATUS) {
        return read_status(reader, status);
    }
    if line.starts_with(|first: char| first.is_ascii_uppercase())
        && let Some((name, value)) = line.split_once('=')
        && VARIABLES.contains(&name)
        && !value.contains(' ')
    {
        set(reader, name, Some(value.trim_matches('"')));
        return Some(());
    }
    read_echoed(reader, line)
}

fn after_prompt(line: &str) -> Option<&str> {
    if let Some(typed) = ["$ ", "+ ", "++ ", "% ", "❯ "].iter().find_map(|prompt| line.strip_prefix(prompt)) {
        return Some(typed);
    }
    let line = line.strip_prefix("PS ").unwrap_or(line);
    let head = &line.as_bytes()[..line.len().min(160)];
    let end = memchr::memchr3(b'$', b'#', b'>', head)?;
    let (prompt, typed) = (&line[..end], &line[end + 1..]);
    // `(env) user@host:~/dir$ `, `[user@host dir]$ ` and `C:\dir>`.
    let is_prompt = match head[end] {
        b'>' => matches!(prompt.as_bytes(), [_, b':', b'\\', ..]) && !prompt[2..].contains([':', '(', '<']),
        _ => {
            (prompt.contains('@') || prompt.starts_with('~'))
                && !prompt.contains(": ")
                && prompt.split(' ').count() <= 3
                && typed.starts_with(' ')
        }
    };
    is_prompt.then(|| typed.trim_start())
}

fn read_typed(reader: &mut Reader, typed: &str) {
    reader.end_job();
    reader.section = Section::Ordinary;
    reader.shell.printing.clear();
    reader.job.variables = reader.shell.variables.clone();
    reader.job.directory = reader.shell.directory.clone();
    let words = command::split(typed);
    for part in words.split(|word| matches!(word.as_str(), "&&" | ";")) {
        read_simple_command(reader, part.split(|word| word == "|" || word == "||").next().unwrap_or_default());
    }
    read_echoed(reader, typed);
}

fn read_simple_command(reader: &mut Reader, words: &[String]) -> Option<()> {
    let (first, rest) = words.split_first()?;
    match first.as_str() {
        "export" | "set" => rest.iter().for_each(|word| assign(reader, word)),
        "unset" => rest.iter().for_each(|name| set(reader, name, None)),
        "printenv" => reader.shell.printing = rest.iter().rev().take(32).cloned().collect(),
        "echo" => {
            let name = rest.first()?.strip_prefix('$')?.trim_matches(['{', '}']);
            reader.shell.printing = vec![name.into()];
        }
        "cd" => {
            let directory = command::join(reader.shell.directory.as_deref(), rest.last()?);
            reader.set_directory(&directory);
            reader.shell.directory = reader.job.directory.clone();
        }
        "exit" if rest.first()? != "0" => return failure(reader, Failure::Echo, &words.join(" ")),
        _ if words.iter().all(|word| is_assignment(word)) => words.iter().for_each(|word| assign(reader, word)),
        _ => read_invocation(reader, words),
    }
    Some(())
}

/// A program, after the assignments and the `env` that change its own environment.
fn read_invocation(reader: &mut Reader, mut words: &[String]) {
    let lasting = reader.shell.variables.clone();
    loop {
        words = match words {
            [flag, name, rest @ ..] if flag == "-u" => {
                set(reader, name, None);
                rest
            }
            [word, rest @ ..] if word == "env" || word == "sudo" || is_launcher(word) || is_assignment(word) => {
                assign(reader, word);
                rest
            }
            _ => break,
        };
    }
    reader.shell.variables = lasting;
    let Some(program) = words.first() else { return };
    let name = paths::library_name(program).to_ascii_lowercase();
    if reader.log.invocations.len() < MAX_INVOCATIONS {
        reader.log.invocations.insert(quote(&words.join(" ")));
    }
    if name == "cmake" {
        let definitions = command::Command { words: words.to_vec(), ..Default::default() };
        let pairs = definitions.values("-D").filter_map(|definition| definition.split_once('='));
        let room = MAX_INVOCATIONS.saturating_sub(reader.log.cmake_arguments.len());
        let pairs = pairs.map(|(name, value)| (quote(name.split(':').next().unwrap_or(name)), quote(value)));
        reader.log.cmake_arguments.extend(pairs.take(room));
    }
    let is_build = BUILD_TOOLS.contains(&name.as_str()) || Program::of(program).is_some();
    let only_informs = words.iter().any(|word| matches!(word.as_str(), "--version" | "--help" | "-E" | "clean"));
    // Configuring alone builds nothing.
    reader.log.is_build |= is_build && !only_informs && (name != "cmake" || words.iter().any(|word| word == "--build"));
    let is_wrapper = matches!(name.as_str(), "gdb" | "gdb-oneapi" | "valgrind" | "ldd" | "mpirun" | "mpiexec" | "srun");
    let started = if is_wrapper { words.iter().skip(1).rfind(|word| word.contains('/')) } else { Some(program) };
    reader.job.program = started.filter(|_| !is_build).map(|program| quote(program));
}

fn assign(reader: &mut Reader, word: &str) {
    let Some((name, value)) = word.split_once('=') else { return };
    let old = reader.shell.variables.get(name).cloned().flatten().filter(|old| old.len() * value.len() < 1 << 24);
    let old = old.unwrap_or_default();
    set(reader, name, Some(&value.replace(&format!("${{{name}}}"), &old).replace(&format!("${name}"), &old)));
}

fn set(reader: &mut Reader, name: &str, value: Option<&str>) {
    if VARIABLES.contains(&name) && value.is_none_or(|value| value.len() < MAX_VALUE_BYTES) {
        Arc::make_mut(&mut reader.shell.variables).insert(name.into(), value.map(str::to_owned));
        reader.job.variables = reader.shell.variables.clone();
    }
}

fn read_status(reader: &mut Reader, status: &str) -> Option<()> {
    match status.split_once(" (") {
        Some((_, signal)) => failure(reader, Failure::Crash, &format!("killed by {}", signal.trim_end_matches(')'))),
        None if status != "0" => failure(reader, Failure::Echo, &format!("exit status {status}")),
        None => {
            reader.retract_what_was_handled();
            Some(())
        }
    }
}

fn failure(reader: &mut Reader, kind: Failure, line: &str) -> Option<()> {
    reader.record(Symptom::Failure { kind, place: None }, line)
}

/// Keeps a line that starts a compiler, a linker or an archiver.
pub fn read_echoed(reader: &mut Reader, line: &str) -> Option<()> {
    let line =
        ["libtool: link: ", "libtool: compile: "].iter().find_map(|tool| line.strip_prefix(tool)).unwrap_or(line);
    let mut rest = line.trim_start();
    let program = loop {
        rest = match first_word(rest) {
            ":" | "cd" => rest.split_once("&& ")?.1,
            first if first.ends_with("/cmake") && rest.contains(" -E rm ") => rest.split_once("&& ")?.1,
            first if first.ends_with(':') => return None,
            first if is_launcher(first) => rest.split_once(' ')?.1,
            first => break first,
        }
        .trim_start();
    };
    Program::of(program)?;
    let arguments = rest.trim_start_matches('"').get(program.len()..)?.trim_start_matches('"');
    // `cl : Command line warning` and `gcc version 12` are no commands.
    let has_flag = arguments.contains(" -") || arguments.contains(" /") || arguments.contains(".o");
    if arguments.starts_with(" :") || !(has_flag || paths::is_translation_unit(arguments)) {
        return None;
    }
    if reader.section == Section::Probe {
        return Some(());
    }
    match memchr::memmem::rfind(arguments.as_bytes(), b" -o ") {
        Some(at) => reader.built(first_word(arguments[at + 4..].trim_start())),
        None => reader.log.is_build |= !arguments.contains("--version"),
    }
    reader.command_bytes += line.len();
    let directory = reader.job.directory.clone();
    reader.log.commands.push_back(Echoed { number: reader.commands_seen, line: line.into(), directory });
    reader.commands_seen += 1;
    while reader.command_bytes > MAX_COMMAND_BYTES {
        // The start of a long log may hold its first failure, and the end holds the last.
        let middle = reader.log.commands.len().min(256) - 1;
        reader.command_bytes -= reader.log.commands.remove(middle)?.line.len();
    }
    Some(())
}

fn first_word(line: &str) -> &str {
    match line.strip_prefix('"') {
        Some(rest) => rest.split('"').next().unwrap_or(rest),
        None => &line[..line.bytes().position(|byte| byte == b' ').unwrap_or(line.len())],
    }
}
