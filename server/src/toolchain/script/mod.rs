//! What CMake files and makefiles say, with the place where each word was written. Nothing in them is run.
//!
//! Every branch of a condition is taken, so a script tells where a flag comes from better than whether it is used.

mod cmake;
mod edits;
mod make;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::Command;
use super::paths;
use crate::analysis::Analyzer;
use crate::source::Location;

/// Evaluation stops when it has handled this many words, and what was learnt until then is used.
const MAX_WORDS: usize = 400_000;
const MAX_WORD_BYTES: usize = 4096;
const MAX_DEPTH: usize = 32;

#[derive(Debug, Default)]
pub struct Script {
    pub is_cmake: bool,
    pub targets: Vec<Target>,
    /// All commands, assignments and recipe lines as they are written.
    pub statements: Vec<Statement>,
    /// Whether it has no conditions, packages or other parts that could change what its commands look like.
    pub is_fully_known: bool,
}

#[derive(Clone, Debug)]
pub struct Word {
    /// With the variables that are known expanded.
    pub text: String,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// A CMake command in lower case, or the variable that a makefile assigns. Empty for a rule or a recipe.
    pub name: String,
    pub words: Vec<Word>,
    pub location: Location,
}

#[derive(Debug)]
pub struct Target {
    pub name: String,
    pub output: String,
    /// Its `location` is the target line: `add_executable`, `add_library` or the link recipe.
    pub link: Step,
    pub units: Vec<Unit>,
    /// Whether its `target_link_libraries` has no keyword. CMake refuses to mix the two forms.
    pub links_plainly: bool,
}

#[derive(Debug)]
pub struct Unit {
    pub source: PathBuf,
    /// `None` when the link step compiles it.
    pub object: Option<String>,
    pub compile: Step,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The program, then its arguments.
    pub words: Arc<[Word]>,
    pub location: Location,
    /// Where a makefile sets the variable that holds this step's flags.
    pub flags_line: Option<Location>,
}

impl Script {
    pub fn read_cmake(folder: &Path, analyzer: &Analyzer) -> Option<Self> {
        cmake::read(folder, analyzer)
    }

    pub fn read_makefile(folder: &Path, analyzer: &Analyzer) -> Option<Self> {
        make::read(folder, analyzer)
    }

    /// The target with this name, or the one that makes this file or `-l` library.
    pub fn target(&self, name: &str) -> Option<&Target> {
        let by_name = self.targets.iter().find(|target| target.name == name || target.output == name);
        let stem = paths::library_name(name);
        by_name.or_else(|| self.targets.iter().find(|target| paths::library_name(&target.output) == stem))
    }

    /// The target and the libraries of the project that it links, directly or not.
    pub fn closure<'a>(&'a self, target: &'a Target) -> Vec<&'a Target> {
        let libraries = target.link.words.iter().filter(|word| is_library(&word.text));
        let linked = libraries.filter_map(|word| self.target(&word.text)).filter(|found| !std::ptr::eq(*found, target));
        [target].into_iter().chain(linked).collect()
    }

    pub fn written_words(&self) -> impl Iterator<Item = &Word> {
        self.statements.iter().flat_map(|statement| &statement.words)
    }

    pub fn statement_at(&self, location: &Location) -> Option<&Statement> {
        self.statements.iter().find(|statement| statement.location.contains(location))
    }

    /// The `find_package` of a package whose name starts like this, in any letter case.
    pub fn package(&self, start: &str) -> Option<&Statement> {
        let start = start.to_ascii_lowercase();
        self.statements.iter().find(|statement| {
            let name = statement.words.first().filter(|_| statement.name == "find_package");
            name.is_some_and(|name| name.text.to_ascii_lowercase().starts_with(&start))
        })
    }

    pub fn commands(&self) -> impl Iterator<Item = Command> {
        self.targets.iter().flat_map(|target| {
            target.units.iter().filter_map(|unit| unit.command(self.is_cmake)).chain([target.link.command()])
        })
    }
}

impl Target {
    pub fn is_library(&self) -> bool {
        is_library(&self.output)
    }

    pub fn compile_words(&self) -> impl Iterator<Item = &Word> {
        let mut steps: Vec<&Step> = self.units.iter().map(|unit| &unit.compile).collect();
        steps.dedup_by(|one, other| Arc::ptr_eq(&one.words, &other.words));
        steps.into_iter().flat_map(|step| step.words.iter())
    }
}

impl Unit {
    fn command(&self, is_cmake: bool) -> Option<Command> {
        let (object, mut command) = (self.object.clone()?, self.compile.command());
        if is_cmake {
            command.words.extend(["-c".into(), self.source.to_string_lossy().into_owned(), "-o".into(), object]);
        }
        Some(command)
    }
}

impl Step {
    pub fn command(&self) -> Command {
        Command { words: self.words.iter().map(|word| word.text.clone()).collect(), directory: None, is_inferred: true }
    }
}

impl Word {
    fn at(location: Location) -> Self {
        Self { text: location.text().into(), location }
    }

    fn with_text(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), location: self.location.clone() }
    }
}

fn is_library(word: &str) -> bool {
    word.starts_with("-l") || paths::is_archive(word) || paths::is_shared_library(word)
}

/// Cuts written text at the separators that are outside any `(…)`, `{…}` or `$<…>`.
fn split_words(location: &Location, is_separator: impl Fn(char) -> bool) -> Vec<Word> {
    let (text, mut words) = (location.text(), Vec::new());
    let (mut depth, mut start) = (0usize, 0);
    for (at, character) in text.char_indices().chain([(text.len(), '\0')]) {
        match character {
            '(' | '{' if depth > 0 || text[..at].ends_with('$') => depth += 1,
            // In a makefile, `$<` is a variable.
            '<' if text[..at].ends_with('$')
                && text[at + 1..].starts_with(|next: char| next == '$' || next.is_alphanumeric()) =>
            {
                depth += 1
            }
            ')' | '}' | '>' => depth = depth.saturating_sub(1),
            _ if at == text.len() || depth == 0 && is_separator(character) => {
                if at > start && &text[start..at] != "\\" {
                    let offset = location.range.start;
                    words.push(Word::at(Location::new(&location.file, offset + start as u32..offset + at as u32)));
                }
                start = at + character.len_utf8();
            }
            _ => {}
        }
    }
    words
}

/// The files that a pattern such as `src/*.cpp` matches.
fn glob(folder: &Path, pattern: &str, is_recursive: bool) -> Vec<PathBuf> {
    let pattern = folder.join(pattern);
    let name = pattern.file_name().and_then(|name| globset::Glob::new(name.to_str()?).ok());
    let (Some(name), Some(parent)) = (name.map(|name| name.compile_matcher()), pattern.parent()) else {
        return Vec::new();
    };
    let mut walk = ignore::WalkBuilder::new(parent);
    walk.require_git(false).max_depth(Some(if is_recursive { MAX_DEPTH } else { 1 })).sort_by_file_name(Ord::cmp);
    let entries = walk.build().take(100_000).flatten().filter(|entry| name.is_match(entry.file_name()));
    entries.map(ignore::DirEntry::into_path).collect()
}
