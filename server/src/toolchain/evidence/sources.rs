//! Facts about the project's C++, all from the analyzer.

use std::path::PathBuf;
use std::rc::Rc;

use super::{Evidence, Link};
use crate::analysis::{self, Analyzer, Declaration, Options, Report};
use crate::toolchain::symbol::{Symbol, is_name_character, without_template_arguments};

/// Each name costs a search of the project.
const MAX_NAMES: usize = 100;
const BUILT_IN: [&str; 13] = [
    "void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "wchar_t", "string",
    "vector",
];

/// Whether a declaration is that of a symbol with the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Different,
    /// Its types may be aliases of the symbol's.
    Possible,
    Same,
}

impl Evidence<'_> {
    /// The declarations and definitions with this qualified name.
    pub fn declarations(&self, symbol: &Symbol) -> Vec<Declaration> {
        let is_named = |declaration: &&Declaration| {
            without_template_arguments(&declaration.qualified_name).replace(' ', "") == symbol.name.replace(' ', "")
        };
        self.declarations_of(symbol.leaf()).iter().filter(is_named).cloned().collect()
    }

    pub fn declarations_of(&self, leaf: &str) -> Rc<[Declaration]> {
        let mut known = self.declarations.borrow_mut();
        if leaf.is_empty() || known.len() >= MAX_NAMES && !known.contains_key(leaf) {
            return Rc::default();
        }
        let find = || {
            // The other projects of a repository have functions of the same names.
            let (own, others): (Vec<_>, Vec<_>) = self
                .analyzer
                .declarations(leaf)
                .into_iter()
                .partition(|found| found.location.path().starts_with(self.root));
            if own.is_empty() { others } else { own }.into()
        };
        known.entry(leaf.into()).or_insert_with(find).clone()
    }

    /// The virtual functions of a class, with their definitions. The analyzer is asked by name, so the words
    /// near `virtual` and `override` in the files that name the class serve as the names to ask for.
    pub fn members(&self, class: &str) -> Vec<Declaration> {
        let leaf = class.rsplit("::").next().unwrap_or(class);
        let sources = self.project_files().iter().filter(|file| analysis::is_source_file(file));
        let files = sources.filter_map(|file| self.analyzer.source(file).ok()).filter(|file| file.text.contains(leaf));
        let mut names = vec![format!("~{leaf}")];
        for file in files.take(20) {
            let lines =
                file.text.split([';', '}']).filter(|text| text.contains("virtual") || text.contains("override"));
            let words =
                lines.filter_map(|text| text.split_once('(')?.0.trim_end().rsplit(|c| !is_name_character(c)).next());
            names.extend(words.map(str::to_owned).take(MAX_NAMES / 4));
        }
        names.sort();
        names.dedup();
        let declared = names.iter().flat_map(|name| self.declarations_of(name).to_vec());
        let is_member = |found: &Declaration| found.qualified_name.rsplit_once("::").is_some_and(|(of, _)| of == class);
        let mut members: Vec<Declaration> = declared.filter(is_member).collect();
        members.sort();
        members
    }

    /// Kernels and their uses in the sources of a link, or in the whole project if those are not known.
    pub fn device_facts(&self, link: &Link) -> Rc<Report> {
        let sources = self.project_files().iter().filter(|file| analysis::is_source_file(file));
        let names: rustc_hash::FxHashSet<&str> =
            link.parts.iter().map(|part| crate::toolchain::paths::file_name(&part.source)).collect();
        let is_linked = |file: &&PathBuf| {
            file.file_name().and_then(|name| name.to_str()).is_some_and(|name| names.contains(name))
                && link.parts.iter().any(|part| part.is_source(file))
        };
        let linked: Vec<PathBuf> = sources.clone().filter(is_linked).cloned().collect();
        self.device_facts_of(if linked.is_empty() { sources.cloned().collect() } else { linked })
    }

    pub fn device_facts_of(&self, files: Vec<PathBuf>) -> Rc<Report> {
        let analyse = |files: &Vec<PathBuf>| {
            let options = Options {
                insight: true,
                opt_in_rules: vec!["implicit-fp64".into()],
                ..self.analyzer.options().clone()
            };
            Rc::new(Analyzer::new(self.analyzer.root().into(), options).check(files, &|_, _| {}))
        };
        self.reports.borrow_mut().entry(files).or_insert_with_key(analyse).clone()
    }
}

pub fn fit(declaration: &Declaration, symbol: &Symbol) -> Fit {
    match (&declaration.parameters, &symbol.parameters) {
        // A C name says nothing of its parameters.
        (_, None) => Fit::Same,
        (Some(_), Some(_)) if declaration.is_template => Fit::Possible,
        (Some(written), Some(linked)) => {
            let written: Vec<&String> = written.iter().filter(|text| *text != "void").collect();
            let each = written.iter().zip(linked).map(|(written, linked)| fit_type(written, linked));
            let is_alike = written.len() == linked.len() && declaration.is_const_member == symbol.is_const;
            if is_alike { each.min().unwrap_or(Fit::Same) } else { Fit::Different }
        }
        (None, Some(_)) => Fit::Different,
    }
}

fn fit_type(written: &str, linked: &str) -> Fit {
    let (written, linked) = (Shape::of(written), Shape::of(linked));
    if written.names != linked.names {
        let is_certain = written.names.iter().all(|name| BUILT_IN.contains(&name.as_str()));
        return if is_certain { Fit::Different } else { Fit::Possible };
    }
    if written.marks == linked.marks && written.is_const == linked.is_const { Fit::Same } else { Fit::Different }
}

/// A type without what differs between two spellings of it: qualification, word order and template arguments.
struct Shape {
    names: Vec<String>,
    /// Its `*` and `&`.
    marks: String,
    /// Whether what it points or refers to is `const`.
    is_const: bool,
}

impl Shape {
    fn of(text: &str) -> Self {
        const IGNORED: [&str; 8] =
            ["const", "struct", "class", "enum", "typename", "restrict", "__restrict", "__restrict__"];
        let text = without_template_arguments(text.split(['[', '=']).next().unwrap_or(text))
            + if text.contains('[') { "*" } else { "" };
        let words = |text: &str| -> Vec<String> {
            let qualified = text.split(|character| !is_name_character(character) && character != ':');
            qualified
                .filter_map(|word| word.rsplit(':').next())
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect()
        };
        let mut names: Vec<String> =
            words(&text).into_iter().filter(|word| !IGNORED.contains(&word.as_str())).collect();
        if names.iter().any(|name| matches!(name.as_str(), "unsigned" | "long" | "short")) {
            names.retain(|name| name != "int");
        }
        names.sort();
        let pointee = text.find(['*', '&']).map_or("", |at| &text[..at]);
        Self {
            names,
            marks: text.matches(['*', '&']).collect(),
            is_const: words(pointee).iter().any(|word| word == "const"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_types_are_compared_with_demangled_ones() {
        assert_eq!(fit_type("const std::string &", "std::string const&"), Fit::Same);
        assert_eq!(fit_type("const unsigned", "unsigned int"), Fit::Same);
        assert_eq!(fit_type("const float[]", "float const*"), Fit::Same);
        assert_eq!(fit_type("std::string&", "std::string const&"), Fit::Different);
        assert_eq!(fit_type("long", "int"), Fit::Different);
        assert_eq!(fit_type("size_t", "unsigned long"), Fit::Possible);
    }
}
