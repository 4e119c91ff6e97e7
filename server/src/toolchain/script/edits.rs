//! Edits to build scripts. Each changes how a project is built, so none is a safe fix.

use super::{Script, Statement, Target, Word};
use crate::finding::{Edit, Fix, Safety};
use crate::source::Location;
use crate::toolchain::paths;

const KEYWORDS: [&str; 4] = ["PRIVATE", "PUBLIC", "INTERFACE", "APPEND"];

impl Script {
    /// Takes a word out, with its whole statement if nothing else is in that.
    pub fn remove(&self, word: &Location, title: impl Into<String>) -> Option<Fix> {
        let statement = self.statement_at(word)?;
        let index = statement.words.iter().position(|written| written.location == *word)?;
        let is_about_one_thing = statement.name.starts_with("target_") || matches!(&*statement.name, "string" | "list");
        let mut rest =
            statement.words.iter().enumerate().filter(|(at, other)| *at != index && !KEYWORDS.contains(&&*other.text));
        let is_alone = rest.nth(usize::from(self.is_cmake && is_about_one_thing)).is_none();
        let edit = if is_alone && (self.is_cmake || statement.location.text().contains("+=")) {
            Edit::replace(whole_lines(&statement.location), "")
        } else {
            let before = &word.file.text[..word.range.start as usize];
            let start = before.trim_end_matches(' ').len() as u32;
            Edit::replace(Location::new(&word.file, start..word.range.end), "")
        };
        Some(Fix::new(title, Safety::Unsafe, [edit]))
    }

    /// The CMake command that defines a macro for a whole project, in the oldest version that the project allows.
    pub fn definition(&self, definition: &str) -> String {
        match self.allows((3, 12)) {
            true => format!("add_compile_definitions({definition})"),
            false => format!("add_definitions(-D{definition})"),
        }
    }

    /// The first statement of the top file that makes a target, or that leads to one.
    pub fn before_targets(&self) -> Option<&Statement> {
        let top = self.statements.first().filter(|_| self.is_cmake)?.location.path();
        let mut depth = 0;
        let mut outermost = None;
        for statement in self.statements.iter().filter(|statement| statement.location.path() == top) {
            // A definition inside the `if` around a target would miss the targets outside it.
            outermost = if depth == 0 { Some(statement) } else { outermost };
            depth += i32::from(matches!(&*statement.name, "if" | "foreach" | "while" | "function" | "macro"));
            depth -= i32::from(statement.name.starts_with("end"));
            let is_call = |target: &Target| statement.location.contains(&target.link.location);
            if matches!(&*statement.name, "add_executable" | "add_library" | "add_subdirectory")
                || self.targets.iter().any(is_call)
            {
                break;
            }
        }
        outermost
    }

    pub fn define_everywhere(&self, definition: &str) -> Option<Fix> {
        let (first, line) = (self.before_targets()?, self.definition(definition));
        self.written_words().all(|word| !word.text.ends_with(definition)).then_some(())?;
        Some(Fix::new(format!("add `{line}`"), Safety::Unsafe, [Edit::before(&first.location, format!("{line}\n"))]))
    }

    /// The CMake command that links something to a target.
    pub fn linking(&self, target: &Target, library: &str) -> String {
        format!(
            "target_link_libraries({} {}{library})",
            written_name(self, target),
            if target.links_plainly { "" } else { "PRIVATE " }
        )
    }

    pub fn link_option(&self, target: &Target, option: &str) -> String {
        match self.allows((3, 13)) {
            true => format!("target_link_options({} PRIVATE {option})", written_name(self, target)),
            false => self.linking(target, option),
        }
    }

    pub fn compile_option(&self, target: &Target, option: &str) -> String {
        format!("target_compile_options({} PRIVATE {option})", written_name(self, target))
    }

    /// Adds CMake commands on lines of their own after a statement.
    pub fn add_after(&self, statement: &Location, lines: &[String]) -> Option<Fix> {
        // The log may be older than the script.
        lines.iter().all(|line| !statement.file.text.contains(line)).then_some(())?;
        let line = whole_lines(statement);
        let indent = &statement.file.text[line.range.start as usize..statement.range.start as usize];
        let end = line.range.start + line.text().trim_end_matches(['\r', '\n']).len() as u32;
        let text: String = lines.iter().map(|added| format!("\n{indent}{added}")).collect();
        let edit = Edit::replace(Location::new(&statement.file, end..end), text);
        Some(Fix::new(format!("add `{}`", lines.join("` and `")), Safety::Unsafe, [edit]))
    }

    /// Adds a word at the end of a makefile's line, or of a CMake command's arguments.
    pub fn append(&self, statement: &Location, text: &str) -> Option<Fix> {
        let words = &self.statement_at(statement)?.words;
        let last = &words.last().filter(|_| words.iter().all(|word| word.text != text))?.location;
        let is_quoted = last.file.text[last.range.end as usize..].starts_with('"');
        let end = last.range.end + u32::from(is_quoted);
        let edit = Edit::replace(Location::new(&last.file, end..end), format!(" {text}"));
        (!text.contains(' ') || !self.is_cmake).then(|| Fix::new(format!("add `{text}`"), Safety::Unsafe, [edit]))
    }

    /// Lists a source beside the target's others.
    pub fn add_source(&self, target: &Target, source: &std::path::Path) -> Option<Fix> {
        let relative = source.strip_prefix(target.link.location.path().parent()?).ok()?.to_str()?.replace('\\', "/");
        let is_listed = |word: &&Word| {
            paths::is_translation_unit(&word.text) && target.units.iter().any(|unit| unit.source.ends_with(&word.text))
        };
        if !self.is_cmake && target.units.iter().any(|unit| unit.object.is_some()) {
            return None;
        }
        let own =
            self.statement_at(&target.link.location).filter(|_| self.is_cmake).map(|statement| &statement.location);
        let mut lists = self.statements.iter().filter(|statement| statement.words.iter().any(|word| is_listed(&word)));
        self.append(own.or_else(|| lists.next().map(|statement| &statement.location))?, &relative)
    }

    fn allows(&self, needed: (u32, u32)) -> bool {
        let statement = self.statements.iter().find(|statement| statement.name == "cmake_minimum_required");
        let version = statement.and_then(|statement| statement.words.get(1)).map_or("", |word| &word.text);
        let mut numbers = version.split('.').map_while(|number| number.parse().ok());
        numbers.next().zip(numbers.next()).is_some_and(|minimum| minimum >= needed)
    }
}

/// As its `add_executable` spells it, which may be a variable.
fn written_name<'a>(script: &'a Script, target: &'a Target) -> &'a str {
    let statement = script
        .statement_at(&target.link.location)
        .filter(|statement| matches!(&*statement.name, "add_executable" | "add_library"));
    statement.and_then(|statement| statement.words.first()).map_or(&target.name, |word| &word.text)
}

/// With its indentation and line end, unless it shares its lines with something else than a comment.
fn whole_lines(location: &Location) -> Location {
    let text = &location.file.text;
    let start = text[..location.range.start as usize].trim_end_matches([' ', '\t']).len();
    let after = text[location.range.end as usize..].split_inclusive('\n').next().unwrap_or_default();
    let is_last = after.trim().is_empty() || after.trim_start().starts_with('#');
    Location::new(&location.file, start as u32..location.range.end + if is_last { after.len() as u32 } else { 0 })
}
