//! What CMake wrote into a build folder: its cache, and the commands that make or ninja will run.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::command::{Command, split};
use super::{compile_commands, paths};
use crate::source::SourceFile;

#[derive(Debug, Default)]
pub struct Cache {
    /// The type and the value of each entry.
    entries: FxHashMap<String, (String, String)>,
}

impl Cache {
    pub fn read(build_dir: &Path) -> Self {
        let entry = |line: &str| {
            let (head, value) = line.split_once('=').filter(|_| !line.starts_with(['#', '/']))?;
            let (name, kind) = head.rsplit_once(':')?;
            Some((name.to_owned(), (kind.to_owned(), value.to_owned())))
        };
        Self { entries: text(&build_dir.join("CMakeCache.txt")).lines().filter_map(entry).collect() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.entries.get(name).map(|(_, value)| value.as_str())
    }

    /// The names and values that were given with `-D`, and that no `option` or `set(… CACHE …)` declared.
    pub fn undeclared(&self) -> impl Iterator<Item = (&str, &str)> {
        let undeclared = self.entries.iter().filter(|(_, (kind, _))| kind == "UNINITIALIZED");
        undeclared.map(|(name, (_, value))| (name.as_str(), value.as_str()))
    }
}

/// The compile commands come from the database if there is one, since only that has each source's own flags.
pub fn commands(build_dir: &Path, cache: &Cache) -> Vec<Command> {
    let database = compile_commands::entries(build_dir).unwrap_or_default().into_iter().map(|entry| Command {
        words: entry.flags.arguments,
        directory: Some(entry.flags.directory.to_string_lossy().into_owned()),
        is_inferred: false,
    });
    let mut commands: Vec<Command> = database.collect();
    let wants_compiles = commands.is_empty();
    if build_dir.join("build.ninja").is_file() {
        read_ninja(build_dir, cache.get("CMAKE_CXX_COMPILER").unwrap_or("c++"), wants_compiles, &mut commands);
    } else {
        read_makefiles(build_dir, cache, wants_compiles, &mut commands);
    }
    commands
}

fn read_makefiles(build_dir: &Path, cache: &Cache, wants_compiles: bool, commands: &mut Vec<Command>) {
    let written_for = cache.get("CMAKE_CACHEFILE_DIR").unwrap_or_default();
    for listed in text(&build_dir.join("CMakeFiles/TargetDirectories.txt")).lines() {
        let folder = build_dir.join(listed.strip_prefix(written_for).unwrap_or(listed).trim_start_matches('/'));
        let Some(directory) = folder.ancestors().nth(2) else { continue };
        let script = text(&folder.join("link.txt"));
        let Some(mut link) = script.lines().find_map(|line| Command::parse(line, directory.to_str())) else { continue };
        link.words = compile_commands::expand_response_files(link.words, directory);
        if wants_compiles {
            let flags = text(&folder.join("flags.make"));
            let compile = |object: &String| {
                let source = object.split_once(".dir/")?.1.rsplit_once('.')?.0;
                let language = if paths::extension(source) == "c" { "C" } else { "CXX" };
                let value =
                    |start: String| flags.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or_default();
                let compiler = value(format!("# compile {language} with "));
                let flags =
                    format!("{} {}", value(format!("{language}_DEFINES =")), value(format!("{language}_FLAGS =")));
                Some(compile_command(compiler, &flags, source, object, directory))
            };
            let is_own = |input: &&String| paths::cmake_target(input) == paths::cmake_target(&format!("{listed}/"));
            commands.extend(link.inputs().iter().filter(is_own).filter_map(compile));
        }
        commands.push(link);
    }
}

/// Reads the statements that CMake writes, and no more of ninja's language than they use.
fn read_ninja(build_dir: &Path, compiler: &str, wants_compiles: bool, commands: &mut Vec<Command>) {
    let Ok(file) = File::open(build_dir.join("build.ninja")) else { return };
    let (mut statement, mut flags) = (String::new(), [String::new(), String::new()]);
    for line in BufReader::new(file).lines().map_while(Result::ok).chain([String::new()]) {
        if let Some((name, value)) = line.strip_prefix("  ").and_then(|line| line.split_once(" = ")) {
            let slot = match name {
                "DEFINES" | "FLAGS" | "LINK_FLAGS" => &mut flags[0],
                "LINK_LIBRARIES" | "LINK_PATH" => &mut flags[1],
                _ => continue,
            };
            slot.extend([" ", &value.replace("$$", "$")]);
            continue;
        }
        commands.extend(ninja_command(&statement, &flags, compiler, wants_compiles, build_dir));
        flags.iter_mut().for_each(String::clear);
        statement = line;
    }
}

fn ninja_command(
    statement: &str,
    flags: &[String; 2],
    compiler: &str,
    wants_compiles: bool,
    folder: &Path,
) -> Option<Command> {
    let statement = statement.strip_prefix("build ")?.replace("$ ", "\0").replace("$:", "\x01");
    let unescape = |word: &str| word.replace('\0', " ").replace('\x01', ":");
    let (outputs, rest) = statement.split_once(": ")?;
    let output = unescape(outputs.split(' ').next()?);
    let mut words = rest.split(" |").next()?.split_whitespace().map(unescape);
    let rule = words.next()?;
    let compiler = if rule.starts_with("CXX_") { compiler } else { "cc" };
    if rule.contains("_COMPILER__") {
        return wants_compiles.then(|| Some(compile_command(compiler, &flags[0], &words.next()?, &output, folder)))?;
    }
    let words = if rule.contains("_STATIC_LIBRARY_LINKER__") {
        ["ar".into(), output].into_iter().chain(words).collect()
    } else if rule.contains("_LINKER__") {
        let head = [compiler.into()].into_iter().chain(split(&flags[0])).chain(words);
        head.chain(["-o".into(), output]).chain(split(&flags[1])).collect()
    } else {
        return None;
    };
    Some(Command { words, directory: folder.to_str().map(str::to_owned), is_inferred: false })
}

fn compile_command(compiler: &str, flags: &str, source: &str, object: &str, directory: &Path) -> Command {
    let words =
        [compiler.into()].into_iter().chain(split(flags)).chain(["-c", source, "-o", object].map(str::to_owned));
    Command { words: words.collect(), directory: directory.to_str().map(str::to_owned), is_inferred: false }
}

fn text(path: &Path) -> String {
    SourceFile::read(path).map(|file| file.text.clone()).unwrap_or_default()
}
