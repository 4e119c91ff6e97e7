//! Runs query rules on the plain tree-sitter parse of a file, which is not preprocessed.

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;
use tree_sitter::{
    Language, ParseOptions, ParseState, Parser, Query, QueryCursor, QueryCursorOptions, QueryCursorState, QueryError,
    QueryErrorKind, QueryMatch, StreamingIterator, Tree,
};

use super::{CustomRule, Place};
use crate::cpp::Excerpt;
use crate::finding::Finding;
use crate::rules::ANALYSIS_INCOMPLETE;
use crate::source::{Location, SourceFile};
use crate::sycl::insight::Insight;
use crate::workspace::settings::error_at;
use crate::workspace::suggestion;

const FINDING_CAPTURE: &str = "finding";
/// A tree takes about 25 times the memory of its text.
const MAX_QUERIED_BYTES: usize = 4 << 20;
/// tree-sitter reports progress about every 100 operations. This is many times what 4 MB of real code takes.
const MAX_STEPS: usize = 500_000;
const MAX_OPEN_MATCHES: u32 = 1024;
const MAX_CAPTURE_CHARACTERS: usize = 60;

pub struct CompiledRule {
    rule: CustomRule,
    query: Query,
    finding_capture: u32,
}

/// Some rules, and what they need to know of a project.
pub struct Run<'r> {
    rules: &'r [CompiledRule],
    device_code: FxHashMap<&'r Path, Vec<Range<u32>>>,
}

impl<'r> Run<'r> {
    pub fn new(rules: &'r [CompiledRule], insight: &'r Insight) -> Self {
        Self { rules, device_code: device_code(insight) }
    }

    pub fn findings(&self, file: &Arc<SourceFile>) -> Vec<Finding> {
        let device = self.device_code.get(file.path.as_path()).map_or(&[][..], Vec::as_slice);
        let applicable: Vec<_> = self.rules.iter().filter(|it| it.may_match(&file.text, device)).collect();
        if applicable.is_empty() || file.text.contains('\0') {
            return Vec::new();
        }
        let words: Vec<&str> = applicable.iter().flat_map(|it| &it.rule.only_near).map(String::as_str).collect();
        let excerpt = match applicable.iter().any(|it| it.rule.only_near.is_empty()) {
            true => Excerpt::whole(&file.text),
            false => Excerpt::new(&file.text, &words),
        };
        let found = parse(&excerpt.text).and_then(|tree| {
            applicable.iter().map(|query| query.find(file, &excerpt, &tree, device)).collect::<Option<Vec<_>>>()
        });
        found.map_or_else(|| vec![incomplete(file)], |found| found.concat())
    }
}

impl CompiledRule {
    pub fn new(rule: CustomRule) -> Result<Self> {
        let (language, source) = (language(), &rule.source);
        let query = Query::new(&language, &source.text)
            .map_err(|error| error_at(source, offset_of(&error, source), &describe(&error, &language)))?;
        let finding_capture = query.capture_index_for_name(FINDING_CAPTURE);
        let no_capture = |offset| error_at(source, offset, "mark the node to report with the capture `@finding`");
        for pattern in 0..query.pattern_count() {
            let start = query.start_byte_for_pattern(pattern);
            // An unknown predicate is skipped by tree-sitter, and the pattern would match far too much.
            if let Some(predicate) = query.general_predicates(pattern).first() {
                let name = format!("#{}", predicate.operator);
                let offset = start + source.text[start..].find(&name).unwrap_or(0);
                let message =
                    format!("unknown predicate `{name}`; use `#eq?`, `#match?`, `#any-of?` or their `not-` forms");
                return Err(error_at(source, offset, &message));
            }
            let quantifier = finding_capture.map(|index| query.capture_quantifiers(pattern)[index as usize]);
            if quantifier.is_none_or(|quantifier| quantifier == tree_sitter::CaptureQuantifier::Zero) {
                return Err(no_capture(start));
            }
        }
        let finding_capture = finding_capture.ok_or_else(|| no_capture(source.text.len()))?;
        Ok(Self { rule, query, finding_capture })
    }

    pub fn needs_insight(&self) -> bool {
        self.rule.place != Place::Any
    }

    fn may_match(&self, text: &str, device: &[Range<u32>]) -> bool {
        let spells = |text: &str| {
            self.rule.only_near.is_empty() || self.rule.only_near.iter().any(|word| text.contains(word.as_str()))
        };
        match self.rule.place {
            Place::Device => {
                device.iter().any(|body| text.get(body.start as usize..body.end as usize).is_none_or(spells))
            }
            _ => spells(text),
        }
    }

    /// `None` if a limit was reached.
    fn find(
        &self,
        file: &Arc<SourceFile>,
        excerpt: &Excerpt,
        tree: &Tree,
        device: &[Range<u32>],
    ) -> Option<Vec<Finding>> {
        let mut cursor = QueryCursor::new();
        cursor.set_match_limit(MAX_OPEN_MATCHES);
        let mut steps = 0;
        let mut count = |_: &QueryCursorState| step(&mut steps);
        let options = QueryCursorOptions::new().progress_callback(&mut count);
        let mut matches = cursor.matches_with_options(&self.query, tree.root_node(), excerpt.text.as_bytes(), options);
        let mut findings = Vec::new();
        while let Some(found) = matches.next() {
            for node in found.nodes_for_capture_index(self.finding_capture) {
                let range = excerpt.original(node.byte_range());
                let range = range.start as u32..range.end as u32;
                let body = device.get(device.partition_point(|body| body.end <= range.start));
                let place =
                    if body.is_some_and(|body| body.start <= range.start) { Place::Device } else { Place::Host };
                if self.rule.place == Place::Any || self.rule.place == place {
                    findings.push(self.finding(Location::new(file, range), found, &excerpt.text));
                }
            }
        }
        drop(matches);
        (steps <= MAX_STEPS && !cursor.did_exceed_match_limit()).then_some(findings)
    }

    fn finding(&self, location: Location, found: &QueryMatch<'_, '_>, text: &str) -> Finding {
        let fill = |template: &String| self.fill(template, found, text);
        Finding {
            rule: self.rule.name.clone().into(),
            severity: self.rule.severity,
            message: fill(&self.rule.message),
            help: self.rule.help.as_ref().map(fill),
            related: Vec::new(),
            fix: None,
            location: Some(location),
        }
    }

    /// Replaces each `{name}` by the first line of that capture. Other braces stay.
    fn fill(&self, template: &str, found: &QueryMatch<'_, '_>, text: &str) -> String {
        let mut parts = template.split('{');
        let mut filled = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let (name, rest) = part.split_once('}').unwrap_or_default();
            let Some(index) = self.query.capture_index_for_name(name) else {
                filled.extend(["{", part]);
                continue;
            };
            let captured = found.nodes_for_capture_index(index).next().and_then(|node| text.get(node.byte_range()));
            let mut characters = captured.unwrap_or_default().chars();
            filled.extend(characters.by_ref().take(MAX_CAPTURE_CHARACTERS).take_while(|&c| c != '\n' && c != '\r'));
            filled.extend([if characters.next().is_some() { "..." } else { "" }, rest]);
        }
        filled
    }
}

fn language() -> Language {
    tree_sitter_cpp::LANGUAGE.into()
}

fn parse(text: &str) -> Option<Tree> {
    let bytes = Some(text.as_bytes()).filter(|bytes| bytes.len() <= MAX_QUERIED_BYTES)?;
    let mut parser = Parser::new();
    parser.set_language(&language()).ok()?;
    let mut steps = 0;
    let mut count = |_: &ParseState| step(&mut steps);
    let options = ParseOptions::new().progress_callback(&mut count);
    parser.parse_with_options(&mut |offset, _| bytes.get(offset..).unwrap_or_default(), None, Some(options))
}

fn step(steps: &mut usize) -> ControlFlow<()> {
    *steps += 1;
    if *steps > MAX_STEPS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

fn incomplete(file: &Arc<SourceFile>) -> Finding {
    let limit = format!("{} MB, {MAX_STEPS} steps or {MAX_OPEN_MATCHES} open matches", MAX_QUERIED_BYTES >> 20);
    let message = format!("custom rules were not run on this file: it is past their limit of {limit}");
    Finding::new(&ANALYSIS_INCOMPLETE, Location::new(file, 0..0), message)
}

/// The bytes of each file that are device code, sorted and disjoint.
fn device_code(insight: &Insight) -> FxHashMap<&Path, Vec<Range<u32>>> {
    let kernels = insight.kernels.iter().map(|kernel| &kernel.body);
    let mut bodies: Vec<&Location> = kernels.chain(insight.device_functions.iter().map(|found| &found.body)).collect();
    bodies.sort();
    let mut by_file: FxHashMap<&Path, Vec<Range<u32>>> = FxHashMap::default();
    for body in bodies {
        let ranges = by_file.entry(body.path()).or_default();
        match ranges.last_mut() {
            Some(last) if body.range.start <= last.end => last.end = last.end.max(body.range.end),
            _ => ranges.push(body.range.clone()),
        }
    }
    by_file
}

/// An error in a predicate comes with the line of its pattern, but no offset.
fn offset_of(error: &QueryError, source: &SourceFile) -> usize {
    let line = source.line_range(error.row as u32 + 1).filter(|_| error.kind == QueryErrorKind::Predicate);
    line.map_or(error.offset, |line| line.start as usize)
}

fn describe(error: &QueryError, language: &Language) -> String {
    let name = error.message.trim_matches('"');
    let unknown = |what: &str, names: &mut dyn Iterator<Item = &str>| {
        // Suggestions are spelt with hyphens, as all our own names are.
        let names: Vec<String> = names.map(|name| name.replace('_', "-")).collect();
        let meant = suggestion(name, names.iter().map(String::as_str));
        let cure = meant.map(|meant| format!("; did you mean `{}`?", meant.replace('-', "_")));
        format!("the C++ grammar has no {what} `{name}`{}", cure.unwrap_or_default())
    };
    match error.kind {
        QueryErrorKind::NodeType => {
            let ids = (0..language.node_kind_count() as u16).filter(|&id| language.node_kind_is_named(id));
            unknown("node", &mut ids.filter_map(|id| language.node_kind_for_id(id)))
        }
        QueryErrorKind::Field => {
            unknown("field", &mut (1..=language.field_count() as u16).filter_map(|id| language.field_name_for_id(id)))
        }
        QueryErrorKind::Capture => format!("the pattern has no capture `@{name}`"),
        QueryErrorKind::Structure => "this pattern can never match: no such node has such a child".into(),
        QueryErrorKind::Syntax => "syntax error in the query".into(),
        QueryErrorKind::Predicate | QueryErrorKind::Language => format!("bad predicate: {}", error.message),
    }
}
