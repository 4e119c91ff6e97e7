//! Follows a CMake project through its variables, functions, loops, includes and subdirectories.

mod parse;
mod targets;

use std::mem;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::targets::{Draft, Usage};
use super::{MAX_DEPTH, MAX_WORD_BYTES, MAX_WORDS, Script, Statement, Word, glob};
use crate::analysis::Analyzer;
use crate::source::{Location, normalize};

/// They change nothing about how a target is built.
const HARMLESS: [&str; 8] = [
    "cmake_minimum_required",
    "message",
    "install",
    "enable_testing",
    "add_test",
    "include_directories",
    "target_include_directories",
    "target_compile_features",
];

struct Evaluator<'a> {
    analyzer: &'a Analyzer,
    script: Script,
    files: FxHashMap<PathBuf, Rc<[Statement]>>,
    functions: FxHashMap<String, Rc<[Statement]>>,
    directory: Directory,
    drafts: Vec<Draft>,
    /// The outermost call of a function that is being evaluated. A target made in it is best known by that line.
    call: Option<Location>,
    conditions: usize,
    depth: usize,
    budget: usize,
}

/// What a subdirectory inherits.
#[derive(Clone, Default)]
struct Directory {
    path: PathBuf,
    variables: FxHashMap<String, Rc<[Word]>>,
    usage: Usage,
}

pub fn read(folder: &Path, analyzer: &Analyzer) -> Option<Script> {
    let top = Location::new(&analyzer.source(&folder.join("CMakeLists.txt")).ok()?, 0..0);
    let script = Script { is_cmake: true, is_fully_known: true, ..Script::default() };
    let (files, functions, directory, drafts, call) = Default::default();
    let mut evaluator = Evaluator {
        analyzer,
        script,
        files,
        functions,
        directory,
        drafts,
        call,
        conditions: 0,
        depth: 0,
        budget: MAX_WORDS,
    };
    evaluator.set_path("CMAKE_SOURCE_DIR", folder, &top);
    evaluator.subdirectory(folder, &top);
    evaluator.script.targets = targets::finish(&evaluator.drafts);
    Some(evaluator.script)
}

impl Evaluator<'_> {
    fn subdirectory(&mut self, folder: &Path, at: &Location) {
        let (outer, first) = (self.directory.clone(), self.drafts.len());
        self.budget = self.budget.saturating_sub(20 + outer.variables.len() / 8);
        self.directory.path = normalize(folder);
        self.set_path("CMAKE_CURRENT_SOURCE_DIR", folder, at);
        let call = self.call.take();
        self.include(&folder.join("CMakeLists.txt"), at);
        self.call = call;
        let inner = mem::replace(&mut self.directory, outer);
        self.drafts[first..].iter_mut().for_each(|draft| draft.end_directory(&inner));
    }

    fn include(&mut self, path: &Path, at: &Location) -> Option<()> {
        let path = normalize(path);
        if !self.files.contains_key(&path) {
            let statements: Rc<[Statement]> = parse::statements(&self.analyzer.source(&path).ok()?).into();
            self.script.statements.extend(statements.iter().cloned());
            self.files.insert(path.clone(), statements);
        }
        let outer = self.directory.variables.get("CMAKE_CURRENT_LIST_DIR").cloned();
        self.set_path("CMAKE_CURRENT_LIST_DIR", path.parent()?, at);
        self.run(&self.files[&path].clone());
        self.directory.variables.extend(outer.map(|value| ("CMAKE_CURRENT_LIST_DIR".into(), value)));
        Some(())
    }

    fn run(&mut self, mut statements: &[Statement]) {
        self.depth += 1;
        while let Some((statement, rest)) =
            statements.split_first().filter(|_| self.depth < MAX_DEPTH && self.budget > 0)
        {
            self.budget -= 1;
            let words: Vec<Word> = statement.words.iter().flat_map(|word| self.expand(word)).collect();
            let is_block = matches!(&*statement.name, "function" | "macro" | "foreach");
            let length = if is_block { block_length(&statement.name, rest) } else { 0 };
            self.budget = self.budget.saturating_sub(length);
            match (&*statement.name, words.first()) {
                ("function" | "macro", Some(name)) => {
                    self.functions.insert(name.text.to_ascii_lowercase(), statements[..=length].into());
                }
                ("foreach", Some(_)) => self.repeat(&words, &rest[..length]),
                _ => self.script.is_fully_known &= self.command(statement, words).is_some(),
            }
            statements = &rest[length..];
        }
        self.script.is_fully_known &= statements.is_empty();
        self.depth -= 1;
    }

    /// `None` when its effect is not known.
    fn command(&mut self, statement: &Statement, words: Vec<Word>) -> Option<()> {
        let at = &statement.location;
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        match (&*statement.name, texts.as_slice()) {
            ("if", _) => {
                self.conditions += 1;
                return None;
            }
            ("endif", _) => self.conditions = self.conditions.saturating_sub(1),
            ("project", [_, ..]) => {
                self.directory.variables.entry("CMAKE_PROJECT_NAME".into()).or_insert_with(|| words[..1].into());
                self.directory.variables.insert("PROJECT_NAME".into(), words[..1].into());
                self.set_path("PROJECT_SOURCE_DIR", &self.directory.path.clone(), at);
            }
            ("set", [name, values @ ..]) => {
                let count =
                    values.iter().position(|&text| text == "CACHE" || text == "PARENT_SCOPE").unwrap_or(values.len());
                let itself = format!("${{{name}}}");
                let values = words[1..=count].iter().filter(|word| word.text != itself).cloned().collect();
                self.set(name, values);
            }
            ("list" | "string", ["APPEND" | "PREPEND", name, ..]) => {
                let values: Vec<Word> = self.variable(name).iter().chain(&words[2..]).cloned().collect();
                self.budget = self.budget.saturating_sub(cost(&values) / 16);
                self.directory.variables.insert((*name).into(), values.into());
            }
            ("file", [mode @ ("GLOB" | "GLOB_RECURSE"), name, patterns @ ..]) => {
                self.budget = self.budget.saturating_sub(200 * patterns.len());
                let patterns = patterns.iter().filter(|pattern| self.is_in_project(pattern));
                let files = patterns.flat_map(|pattern| glob(&self.directory.path, pattern, *mode == "GLOB_RECURSE"));
                let files = files.map(|file| Word { text: file.to_string_lossy().into_owned(), location: at.clone() });
                self.set(name, files.collect());
            }
            ("aux_source_directory", [folder, name]) if self.is_in_project(folder) => {
                let files = glob(&self.directory.path.join(folder), "*.{c,cc,cpp,cxx}", false);
                self.set(name, files.iter().map(|file| words[0].with_text(file.to_string_lossy())).collect());
            }
            ("add_subdirectory", [folder, ..]) => self.subdirectory(&self.directory.path.join(folder), at),
            ("include", [name, ..]) => {
                let modules = self.variable("CMAKE_MODULE_PATH");
                let mut candidates =
                    modules.iter().map(|folder| format!("{}/{name}.cmake", folder.text)).chain([(*name).into()]);
                let path = candidates.find(|path| self.directory.path.join(path).is_file())?;
                self.include(&self.directory.path.join(path), at)?;
            }
            (name, _) if self.functions.contains_key(name) => self.invoke(statement, &words),
            (name, _) if HARMLESS.contains(&name) || name.starts_with("end") => {}
            _ => return targets::command(self, statement, &words),
        }
        Some(())
    }

    fn is_in_project(&self, path: &str) -> bool {
        normalize(&self.directory.path.join(path)).starts_with(self.analyzer.root())
    }

    fn invoke(&mut self, call: &Statement, arguments: &[Word]) {
        let function = self.functions[&call.name].clone();
        let parameters = function[0].words.get(1..).unwrap_or_default();
        let named = parameters.iter().zip(arguments.chunks(1)).map(|(name, value)| (name.text.clone(), value));
        let numbered = arguments.chunks(1).take(4).enumerate().map(|(index, value)| (format!("ARGV{index}"), value));
        let rest = [("ARGV".into(), arguments), ("ARGN".into(), arguments.get(parameters.len()..).unwrap_or_default())];
        let bind =
            |(name, value): (String, &[Word])| (name.clone(), self.directory.variables.insert(name, value.into()));
        let shadowed: Vec<_> = named.chain(numbered).chain(rest).map(bind).collect();
        let outer = self.call.clone();
        self.call.get_or_insert_with(|| call.location.clone());
        self.run(&function[1..]);
        self.call = outer;
        self.directory.variables.extend(shadowed.into_iter().filter_map(|(name, value)| Some((name, value?))));
    }

    fn repeat(&mut self, words: &[Word], body: &[Statement]) {
        let (mut items, mut are_lists) = (Vec::new(), false);
        for word in &words[1..] {
            match word.text.as_str() {
                "IN" | "ITEMS" | "LISTS" => are_lists = word.text == "LISTS",
                name if are_lists => items.extend(self.variable(name).iter().cloned()),
                _ => items.push(word.clone()),
            }
        }
        for item in items {
            self.directory.variables.insert(words[0].text.clone(), [item].into());
            self.run(body);
        }
    }

    fn set(&mut self, name: &str, mut values: Vec<Word>) {
        // Either branch may be the one that is taken, so the flags and files of both are kept.
        let is_list = |word: &Word| word.text.starts_with('-') || word.text.contains(".c");
        if self.conditions > 0 && values.iter().any(is_list) {
            let new: rustc_hash::FxHashSet<String> = values.iter().map(|word| word.text.clone()).collect();
            values.splice(..0, self.variable(name).iter().filter(|old| !new.contains(&old.text)).cloned());
            self.budget = self.budget.saturating_sub(cost(&values) / 16);
        }
        self.directory.variables.insert(name.into(), values.into());
    }

    fn set_path(&mut self, name: &str, path: &Path, at: &Location) {
        let word = Word { text: path.to_string_lossy().into_owned(), location: at.clone() };
        self.directory.variables.insert(name.into(), [word].into());
    }

    fn variable(&self, name: &str) -> Rc<[Word]> {
        self.directory.variables.get(name).cloned().unwrap_or_default()
    }

    /// A word that is one variable gives that variable's words, each with its own place. An unknown one stays.
    fn expand(&mut self, word: &Word) -> Vec<Word> {
        let text = without_condition(&word.text);
        let whole = text.strip_prefix("${").and_then(|rest| self.directory.variables.get(rest.strip_suffix('}')?));
        if let Some(words) = whole.filter(|_| self.budget > 0) {
            self.budget = self.budget.saturating_sub(cost(words));
            return words.to_vec();
        }
        let mut text = text[..text.floor_char_boundary(MAX_WORD_BYTES)].to_owned();
        let mut end = text.len();
        while let Some(start) = text[..end].rfind("${").filter(|_| text.len() <= MAX_WORD_BYTES) {
            let close = text[start..].find('}').map(|length| start + length);
            if let Some((close, words)) =
                close.and_then(|close| Some((close, self.directory.variables.get(&text[start + 2..close])?)))
            {
                let value: Vec<&str> = words.iter().take(64).map(|word| word.text.as_str()).collect();
                text.replace_range(start..=close, &value.join(","));
            }
            end = start;
        }
        text.truncate(text.floor_char_boundary(MAX_WORD_BYTES));
        self.budget = self.budget.saturating_sub(1 + text.len() / 64);
        self.script.is_fully_known &= !word.text.contains("$<");
        let parts = text.trim_start_matches("SHELL:").split(';');
        parts.map(|part| word.with_text(part)).collect()
    }
}

/// The value of a generator expression such as `$<$<CONFIG:Debug>:-fsycl>`, whatever its condition.
fn without_condition(mut text: &str) -> &str {
    while let Some(inner) =
        text.strip_prefix("$<").and_then(|rest| rest.strip_suffix('>')).filter(|_| text.len() < MAX_WORD_BYTES)
    {
        let mut depth = 0;
        let colon = inner.find(|character| {
            depth += i32::from(character == '<') - i32::from(character == '>');
            character == ':' && depth == 0
        });
        match colon.filter(|_| !inner.starts_with("TARGET_OBJECTS")) {
            Some(colon) => text = &inner[colon + 1..],
            None => break,
        }
    }
    text
}

fn cost(words: &[Word]) -> usize {
    words.iter().map(|word| 1 + word.text.len() / 64).sum()
}

fn block_length(name: &str, rest: &[Statement]) -> usize {
    let mut depth = 1;
    let end = rest.iter().position(|statement| {
        depth += i32::from(statement.name == name) - i32::from(statement.name.strip_prefix("end") == Some(name));
        depth == 0
    });
    end.unwrap_or(rest.len())
}
