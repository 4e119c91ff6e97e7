//! Follows a makefile's variables and rules to the commands that they give.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_DEPTH, MAX_WORD_BYTES, MAX_WORDS, Script, Statement, Step, Target, Unit, Word, glob, split_words};
use crate::analysis::Analyzer;
use crate::source::{Location, SourceFile, normalize};
use crate::toolchain::command::{Program, is_launcher};
use crate::toolchain::paths;

struct Makefile<'a> {
    analyzer: &'a Analyzer,
    folder: &'a Path,
    statements: Vec<Statement>,
    /// The words of each variable, and the line that first sets it.
    variables: FxHashMap<String, (Vec<Word>, Location)>,
    rules: Vec<Rule>,
    conditions: usize,
    budget: Cell<usize>,
}

struct Rule {
    targets: Vec<Word>,
    prerequisites: Vec<Word>,
    recipe: Vec<Statement>,
}

/// What `$@`, `$<` and `$^` stand for.
#[derive(Default)]
struct Automatic<'a> {
    output: &'a str,
    prerequisites: &'a [Word],
}

pub fn read(folder: &Path, analyzer: &Analyzer) -> Option<Script> {
    let file =
        ["GNUmakefile", "Makefile", "makefile"].iter().find_map(|name| analyzer.source(&folder.join(name)).ok())?;
    let (statements, variables, rules) = Default::default();
    let mut makefile =
        Makefile { analyzer, folder, statements, variables, rules, conditions: 0, budget: MAX_WORDS.into() };
    makefile.parse(&file, 0);
    let steps = makefile.steps();
    let by_output: FxHashMap<&str, &Step> = steps.iter().map(|(output, step)| (output.as_str(), step)).collect();
    let links = steps.iter().filter(|(output, _)| !paths::is_object(output));
    let targets = links.map(|(output, step)| makefile.target(output, step, &by_output)).collect();
    Some(Script { is_cmake: false, targets, statements: makefile.statements, is_fully_known: false })
}

impl Makefile<'_> {
    fn parse(&mut self, file: &Arc<SourceFile>, depth: usize) {
        let (mut start, mut end, mut in_rule) = (0, 0, false);
        for line in file.text.split_inclusive('\n') {
            end += line.len();
            if line.trim_end().ends_with('\\') && end < file.text.len() {
                continue;
            }
            let whole = &file.text[std::mem::replace(&mut start, end)..end];
            let text = whole.split('#').next().unwrap_or_default().trim_end();
            let first = end - whole.len() + text.len() - text.trim_start().len();
            let location = Location::new(file, first as u32..(end - whole.len() + text.len()) as u32);
            if text.is_empty() || !self.spend(1 + text.len() / 16) {
                continue;
            }
            if in_rule && whole.starts_with('\t') {
                let statement = Statement { name: String::new(), words: words(&location), location };
                self.rules.last_mut().into_iter().for_each(|rule| rule.recipe.push(statement.clone()));
                self.statements.push(statement);
            } else {
                in_rule = self.statement(location, depth).unwrap_or(in_rule);
            }
        }
    }

    /// Whether a recipe may follow, if this line changes that.
    fn statement(&mut self, location: Location, depth: usize) -> Option<bool> {
        let text = location.text();
        let part = |range: std::ops::Range<usize>| {
            words(&Location::new(
                &location.file,
                location.range.start + range.start as u32..location.range.start + range.end as u32,
            ))
        };
        match text.split([' ', '\t', '(']).next()? {
            "ifeq" | "ifneq" | "ifdef" | "ifndef" => self.conditions += 1,
            "endif" => self.conditions = self.conditions.saturating_sub(1),
            "else" => {}
            "include" | "-include" if depth < MAX_DEPTH => {
                for name in self.expand_all(&part(0..text.len())[1..], &Automatic::default(), 0) {
                    let file = self.analyzer.source(&normalize(&self.folder.join(&name.text))).ok();
                    file.filter(|_| paths::extension(&name.text) != "d")
                        .iter()
                        .for_each(|file| self.parse(file, depth + 1));
                }
            }
            _ => {
                let mut nesting = 0;
                let at = text.find(|character| {
                    nesting += i32::from("({".contains(character)) - i32::from(")}".contains(character));
                    nesting == 0 && ":=".contains(character)
                })?;
                let is_assignment = text[at..].trim_start_matches(':').starts_with('=');
                let value_start = if is_assignment { at + text[at..].find('=')? + 1 } else { at + 1 };
                let (head, values) =
                    (text[..at].trim_end_matches(['+', '?', ' ', '\t']), part(value_start..text.len()));
                let name = if is_assignment { head.rsplit(' ').next()?.to_owned() } else { String::new() };
                if is_assignment {
                    self.assign(&name, &text[head.len()..value_start], values.clone(), &location);
                } else {
                    self.rules.push(Rule { targets: part(0..at), prerequisites: values.clone(), recipe: Vec::new() });
                }
                self.statements.push(Statement { name, words: values, location: location.clone() });
                return Some(!is_assignment);
            }
        }
        None
    }

    fn assign(&mut self, name: &str, operator: &str, mut values: Vec<Word>, location: &Location) {
        if operator.contains(':') {
            values = self.expand_all(&values, &Automatic::default(), 0);
        }
        // Either branch may be the one that is taken, so the flags of both are kept.
        let is_alternative = self.conditions > 0 && values.iter().any(|word| word.text.starts_with('-'));
        match self.variables.get_mut(name) {
            Some((old, _)) if operator.contains('+') || is_alternative => old.extend(values),
            Some(_) if operator.contains('?') => {}
            _ => drop(self.variables.insert(name.into(), (values, location.clone()))),
        }
    }

    /// The step that makes each file: those of the explicit rules, and of the patterns that their prerequisites match.
    fn steps(&self) -> Vec<(String, Step)> {
        let none = Automatic::default();
        let expanded =
            |rule: &Rule| (self.expand_all(&rule.targets, &none, 0), self.expand_all(&rule.prerequisites, &none, 0));
        let rules: Vec<_> = self.rules.iter().map(|rule| (expanded(rule), rule)).collect();
        let named = rules.iter().flat_map(|((targets, prerequisites), _)| targets.iter().chain(prerequisites));
        let mut pending: Vec<String> =
            named.map(|word| word.text.clone()).filter(|name| !name.contains('%')).rev().collect();
        let (mut seen, mut steps) = (FxHashSet::default(), Vec::new());
        while let Some(output) = pending.pop().filter(|_| self.spend(1 + rules.len() / 8)) {
            if !seen.insert(output.clone()) || crate::analysis::is_source_file(output.as_ref()) {
                continue;
            }
            let matching = rules.iter().filter(|(_, rule)| !rule.recipe.is_empty()).filter_map(
                |((targets, prerequisites), rule)| {
                    let stem = targets.iter().find_map(|target| stem(&target.text, &output))?;
                    let prerequisites =
                        prerequisites.iter().map(|word| word.with_text(word.text.replacen('%', stem, 1)));
                    Some((!stem.is_empty(), prerequisites.collect::<Vec<_>>(), rule))
                },
            );
            let lacks_source = |words: &[Word]| {
                words.first().is_some_and(|word| {
                    paths::is_translation_unit(&word.text) && !self.folder.join(&word.text).exists()
                })
            };
            let best = matching.min_by_key(|(is_pattern, prerequisites, _)| (*is_pattern, lacks_source(prerequisites)));
            let Some((is_pattern, prerequisites, rule)) = best else { continue };
            pending.extend(
                prerequisites.iter().filter(|word| is_pattern && word.text.len() < 256).map(|word| word.text.clone()),
            );
            let automatic = Automatic { output: &output, prerequisites: &prerequisites };
            steps.extend(
                rule.recipe.iter().find_map(|line| self.step(line, &automatic)).map(|step| (output.clone(), step)),
            );
        }
        steps
    }

    fn step(&self, line: &Statement, automatic: &Automatic) -> Option<Step> {
        let mut words = self.expand_all(&line.words, automatic, 0);
        words
            .first_mut()
            .into_iter()
            .for_each(|first| first.text = first.text.trim_start_matches(['@', '-', '+']).into());
        let start = words.iter().position(|word| !is_launcher(&word.text))?;
        let is_compiler = Program::of(&words[start].text).is_some() || words.iter().any(|word| word.text == "-o");
        let names = line
            .words
            .iter()
            .filter_map(|word| reference(&word.text))
            .filter(|name| name.to_ascii_uppercase().contains("FLAGS"));
        let is_link = !paths::is_object(automatic.output);
        let flags = names.filter_map(|name| Some((name, self.variables.get(name)?)));
        // The compiler's flags on a link line are not that line's own.
        let own = flags.filter(|(name, _)| {
            !is_link
                || name.starts_with('L')
                || automatic.prerequisites.iter().all(|word| !paths::is_object(&word.text))
        });
        let flags_line = own.min_by_key(|(name, _)| name.starts_with("CPP")).map(|(_, (_, location))| location.clone());
        is_compiler.then(|| Step { words: words[start..].into(), location: line.location.clone(), flags_line })
    }

    fn target(&self, output: &str, link: &Step, by_output: &FxHashMap<&str, &Step>) -> Target {
        let path = |source: &str| -> PathBuf { normalize(&self.folder.join(source)) };
        let unit = |input: String| match by_output.get(input.as_str()) {
            _ if paths::is_translation_unit(&input) => {
                Some(Unit { source: path(&input), object: None, compile: link.clone() })
            }
            _ if !paths::is_object(&input) => None,
            Some(&step) => Some(Unit {
                source: path(&step.command().sources().next()?),
                object: Some(input),
                compile: step.clone(),
            }),
            None => self.built_in(input, link),
        };
        let units = link.command().inputs().into_iter().filter_map(unit).collect();
        Target {
            name: paths::library_name(output).into(),
            output: output.into(),
            link: link.clone(),
            units,
            links_plainly: false,
        }
    }

    /// Make's own rule for an object.
    fn built_in(&self, object: String, link: &Step) -> Option<Unit> {
        let sources = ["cpp", "cc", "cxx", "c"].map(|extension| Path::new(&object).with_extension(extension));
        let source = sources.iter().find(|source| self.folder.join(source).is_file())?.to_str()?;
        let (compiler, flags) = if source.ends_with(".c") { ("$(CC)", "CFLAGS") } else { ("$(CXX)", "CXXFLAGS") };
        let written = [compiler, &format!("$({flags})"), "$(CPPFLAGS)", "-c", source, "-o", &object];
        let written = written.map(|text| Word { text: text.into(), location: link.location.clone() });
        let flags_line = self.variables.get(flags).map(|(_, location)| location.clone());
        let words = self.expand_all(&written, &Automatic::default(), 0).into();
        let compile = Step { words, location: link.location.clone(), flags_line };
        Some(Unit { source: normalize(&self.folder.join(source)), object: Some(object), compile })
    }

    fn expand_all(&self, words: &[Word], automatic: &Automatic, depth: usize) -> Vec<Word> {
        words.iter().flat_map(|word| self.expand(word, automatic, depth + 1)).collect()
    }

    /// Expands the first reference in a word, and then the rest. What is not known stays as it is.
    fn expand(&self, word: &Word, automatic: &Automatic, depth: usize) -> Vec<Word> {
        if depth > MAX_DEPTH || word.text.len() > MAX_WORD_BYTES || !self.spend(1 + word.text.len() / 64) {
            return Vec::new();
        }
        let found = first_reference(&word.text)
            .and_then(|(before, name, after)| Some((before, self.value(name, word, automatic, depth)?, after)));
        match found {
            None => vec![word.clone()],
            Some(("", value, "")) => value,
            Some((before, value, after)) => {
                let joined: Vec<&str> = value.iter().take(64).map(|word| word.text.as_str()).collect();
                let rest = self.expand(&word.with_text(after), automatic, depth + 1);
                let text = format!("{before}{}{}", joined.join(" "), rest.first().map_or("", |rest| &rest.text));
                match value.len() {
                    1 => vec![word.with_text(text)],
                    _ => text.split_whitespace().map(|part| word.with_text(part)).collect(),
                }
            }
        }
    }

    fn value(&self, name: &str, at: &Word, automatic: &Automatic, depth: usize) -> Option<Vec<Word>> {
        let list = |text: &str| {
            self.expand_all(
                &text.split_whitespace().map(|part| at.with_text(part)).collect::<Vec<_>>(),
                automatic,
                depth,
            )
        };
        let one = |text: &str| list(text).first().map(|word| word.text.clone()).unwrap_or_default();
        let substitute = |from: &str, to: &str, words: Vec<Word>| {
            let replace = |word: &Word| {
                stem(from, &word.text).map_or_else(|| word.clone(), |stem| word.with_text(to.replacen('%', stem, 1)))
            };
            words.iter().map(replace).collect()
        };
        if let Some((function, arguments)) = name.split_once(' ') {
            return Some(match (function, arguments.splitn(3, ',').collect::<Vec<_>>().as_slice()) {
                ("patsubst", [from, to, words]) => substitute(&one(from), &one(to), list(words)),
                ("addprefix", [prefix, words]) => substitute("%", &format!("{}%", one(prefix)), list(words)),
                ("wildcard", [patterns]) if self.spend(1000) => {
                    let patterns = list(patterns).into_iter().filter(|pattern| !paths::is_absolute(&pattern.text));
                    let files = patterns.flat_map(|pattern| glob(self.folder, &pattern.text, false));
                    files
                        .filter_map(|file| Some(at.with_text(file.strip_prefix(self.folder).ok()?.to_str()?)))
                        .collect()
                }
                _ => return None,
            });
        }
        if let Some((name, (from, to))) =
            name.split_once(':').and_then(|(name, rule)| Some((name, rule.split_once('=')?)))
        {
            let pattern = |text: &str| format!("{}{}", if from.contains('%') { "" } else { "%" }, one(text));
            return Some(substitute(
                &pattern(from),
                &pattern(to),
                self.value(name, at, automatic, depth + 1).filter(|_| depth < MAX_DEPTH)?,
            ));
        }
        Some(match (name, self.variables.get(name)) {
            ("@", _) => vec![at.with_text(automatic.output)],
            ("<", _) => automatic.prerequisites.iter().take(1).cloned().collect(),
            ("^" | "+" | "?", _) if self.spend(automatic.prerequisites.len()) => {
                automatic.prerequisites.iter().take_while(|word| word.text != "|").cloned().collect()
            }
            (_, Some((words, _))) => self.expand_all(words, automatic, depth),
            ("CXX", _) => vec![at.with_text("g++")],
            ("CC" | "AR", _) => vec![at.with_text(name.to_ascii_lowercase())],
            ("CXXFLAGS" | "CFLAGS" | "CPPFLAGS" | "LDFLAGS" | "LDLIBS", _) => Vec::new(),
            _ => return None,
        })
    }

    fn spend(&self, cost: usize) -> bool {
        self.budget.set(self.budget.get().saturating_sub(cost));
        self.budget.get() > 0
    }
}

fn words(location: &Location) -> Vec<Word> {
    split_words(location, char::is_whitespace)
}

/// What `%` stands for, or nothing for a name that matches as it is.
fn stem<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    match pattern.split_once('%') {
        Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end).filter(|stem| !stem.is_empty()),
        None => (pattern == name).then_some(""),
    }
}

/// The variable that a word consists of.
fn reference(word: &str) -> Option<&str> {
    first_reference(word).filter(|(before, _, after)| before.is_empty() && after.is_empty()).map(|(_, name, _)| name)
}

/// The text before the first `$(name)` or `$@`, that name, and the text after it.
fn first_reference(word: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = word.split_once('$')?;
    if !rest.starts_with(['(', '{']) {
        return rest.split_at_checked(1).map(|(name, after)| (before, name, after));
    }
    let mut depth = 0;
    let close = rest.find(|character| {
        depth += i32::from("({".contains(character)) - i32::from(")}".contains(character));
        depth == 0
    })?;
    Some((before, &rest[1..close], &rest[close + 1..]))
}
