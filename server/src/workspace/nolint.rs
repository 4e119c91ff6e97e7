//! `NOLINT` comments, read as clang-tidy reads them so that one comment serves both programs.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::selection::{Selection, suggestion};
use crate::finding::{Edit, Finding, Fix, Group, RuleInfo, Safety, Severity};
use crate::source::{Location, SourceFile};

pub const UNUSED_SUPPRESSION: RuleInfo =
    RuleInfo::new("unused-suppression", Group::Tool, Severity::Warning, include_str!("unused_suppression.md")).opt_in();

const PREFIX: &str = "sycl-";

/// The comments of the files seen so far, and which of their names were used.
#[derive(Default)]
pub struct Comments {
    files: FxHashMap<PathBuf, FileComments>,
}

#[derive(Default)]
struct FileComments {
    directives: Vec<Directive>,
    /// Indices of the directives for one line, by that line.
    by_line: FxHashMap<u32, Vec<usize>>,
    /// Indices of the `NOLINTBEGIN` directives that are closed, with the bytes that each covers, by their names.
    /// Of nested blocks with the same names only the outermost is kept, so each list is sorted and disjoint.
    blocks: FxHashMap<Option<String>, Vec<(usize, RangeInclusive<u32>)>>,
    unpaired: Vec<usize>,
}

struct Directive {
    word: Range<u32>,
    /// `None` silences every rule.
    names: Option<Vec<Name>>,
}

struct Name {
    range: Range<u32>,
    pattern: String,
    is_used: bool,
}

pub fn may_have_comments(file: &SourceFile) -> bool {
    file.text.contains("NOLINT")
}

impl Comments {
    /// Whether a comment silences this finding.
    pub fn suppress(&mut self, finding: &Finding) -> bool {
        let Some(location) = &finding.location else { return false };
        let comments = self.of(&location.file);
        if comments.directives.is_empty() {
            return false;
        }
        let offset = location.range.start;
        let on_line = comments.by_line.get(&location.start().line).into_iter().flatten();
        let around = comments.blocks.values().filter_map(|blocks| {
            let (index, bytes) = blocks.get(blocks.partition_point(|(_, bytes)| *bytes.end() < offset))?;
            bytes.contains(&offset).then_some(index)
        });
        let check = format!("{PREFIX}{}", finding.rule);
        let mut is_suppressed = false;
        for &index in on_line.chain(around) {
            is_suppressed |= comments.directives[index].silence(&check);
        }
        is_suppressed
    }

    /// Our own names that silenced nothing. A bare `NOLINT` or a foreign name may be there for another tool.
    pub fn unused(&mut self, file: &Arc<SourceFile>, selection: &Selection) -> Vec<Finding> {
        let comments = self.of(file);
        let report = |range: &Range<u32>, message| {
            Finding::new(&UNUSED_SUPPRESSION, Location::new(file, range.clone()), message)
        };
        let mut findings = Vec::new();
        for directive in comments.unpaired.iter().map(|&index| &comments.directives[index]) {
            if directive.own_names().next().is_some() {
                let word = Location::new(file, directive.word.clone());
                let other = if word.text() == "NOLINTBEGIN" { "NOLINTEND" } else { "NOLINTBEGIN" };
                let message = format!(
                    "`{}` is not paired with a `{other}` of the same names, so it silences nothing",
                    word.text()
                );
                findings.push(report(&directive.word, message));
            }
        }
        let blocks = comments.blocks.values().flatten().map(|(index, _)| index);
        let active = comments.by_line.values().flatten().chain(blocks).map(|&index| &comments.directives[index]);
        for name in active.flat_map(Directive::own_names).filter(|name| !name.is_used) {
            let pattern = &name.pattern[PREFIX.len()..];
            let rules: Vec<&str> = selection.names().filter(|rule| matches(pattern, rule)).collect();
            // A rule that did not run, or that needs build output, cannot show that its comment is unused.
            let has_run = |rule: &&str| {
                selection.is_enabled(rule, Some(&file.path)) && crate::toolchain::rules().all(|info| info.name != *rule)
            };
            if rules.is_empty() {
                let mut finding = report(&name.range, format!("`{}` names no rule", name.pattern));
                let meant = suggestion(pattern, selection.names());
                finding.help = meant.map(|meant| format!("did you mean `{PREFIX}{meant}`?"));
                findings.push(finding);
            } else if rules.iter().all(has_run) {
                let message = format!("`{}` silences no finding here", name.pattern);
                findings.push(report(&name.range, message).help("remove the name, or the comment if it has no other"));
            }
        }
        findings
    }

    fn of(&mut self, file: &SourceFile) -> &mut FileComments {
        self.files.entry(file.path.clone()).or_insert_with(|| FileComments::parse(file))
    }
}

impl FileComments {
    fn parse(file: &SourceFile) -> Self {
        let mut comments = Self::default();
        let mut open: Vec<(Option<String>, usize)> = Vec::new();
        let mut next = 0;
        for start in memchr::memmem::find_iter(file.text.as_bytes(), "NOLINT") {
            if start < next {
                continue;
            }
            next = start + file.text[start..].bytes().take_while(u8::is_ascii_alphabetic).count();
            let word = start as u32..next as u32;
            let kind = &file.text[start + "NOLINT".len()..next];
            if !matches!(kind, "" | "NEXTLINE" | "BEGIN" | "END") {
                continue;
            }
            let names = names_at(&file.text, next);
            let key = names.as_ref().map(|names| names.iter().map(|name| name.pattern.clone() + ",").collect());
            let index = comments.directives.len();
            match kind {
                "BEGIN" => open.push((key, index)),
                "END" => match open.pop_if(|(innermost, _)| *innermost == key) {
                    Some((_, begin)) => comments.close(key, begin, word.start),
                    None => comments.unpaired.push(index),
                },
                _ => {
                    let line = file.position(word.start).line + u32::from(kind == "NEXTLINE");
                    comments.by_line.entry(line).or_default().push(index);
                }
            }
            comments.directives.push(Directive { word, names });
        }
        comments.unpaired.extend(open.into_iter().map(|(_, index)| index));
        comments
    }

    fn close(&mut self, names: Option<String>, begin: usize, end: u32) {
        let blocks = self.blocks.entry(names).or_default();
        blocks.truncate(blocks.partition_point(|&(earlier, _)| earlier < begin));
        blocks.push((begin, self.directives[begin].word.start..=end));
    }
}

impl Directive {
    fn silence(&mut self, check: &str) -> bool {
        let Some(names) = &mut self.names else { return true };
        names.iter_mut().filter(|name| matches(&name.pattern, check)).map(|name| name.is_used = true).count() > 0
    }

    fn own_names(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().flatten().filter(|name| name.pattern.starts_with(PREFIX))
    }
}

/// The list that starts right at `offset`. One after a space, or not closed on its line, is no list.
fn names_at(text: &str, offset: usize) -> Option<Vec<Name>> {
    const LONGEST_LIST: usize = 4096;
    let rest = text[offset..text.floor_char_boundary(offset + LONGEST_LIST)].strip_prefix('(')?;
    let end = rest.find([')', '\n']).filter(|&end| rest[end..].starts_with(')'))?;
    let mut next = offset + 1;
    let names = rest[..end].split(',').map(|written| {
        let start = (next + written.len() - written.trim_start().len()) as u32;
        next += written.len() + 1;
        let pattern = written.trim();
        Name { range: start..start + pattern.len() as u32, pattern: pattern.into(), is_used: false }
    });
    Some(names.collect())
}

/// Only `*` is special.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let between = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between.and_then(|rest| middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

/// The edit that silences a finding: a name added to a comment for its line, or a new comment above it.
pub fn suppression(finding: &Finding) -> Option<Fix> {
    let location = finding.location.as_ref().filter(|_| finding.rule != UNUSED_SUPPRESSION.name)?;
    let (file, line) = (&location.file, location.start().line);
    let check = format!("{PREFIX}{}", finding.rule);
    let comments = FileComments::parse(file);
    let mut on_line = comments.by_line.get(&line).into_iter().flatten();
    let edit = match on_line.find_map(|&index| comments.directives[index].names.as_ref()?.last()) {
        Some(last) => Edit::after(&Location::new(file, last.range.clone()), format!(", {check}")),
        None => new_comment(&Location::new(file, file.line_range(line)?), line, &check)?,
    };
    Some(Fix::new(format!("suppress `{}` on this line", finding.rule), Safety::Unsafe, [edit]))
}

fn new_comment(line: &Location, number: u32, check: &str) -> Option<Edit> {
    let indent = &line.text()[..line.text().len() - line.text().trim_start().len()];
    let above = Location::of_line(&line.file, number - 1);
    let above = above.as_ref().map_or("", Location::text);
    // A line of its own would cut a continued macro in two, or part another tool's comment from its line.
    let must_share_line = above.ends_with('\\') || above.contains("NOLINTNEXTLINE");
    if !crate::analysis::is_source_file(line.path()) {
        return (!must_share_line).then(|| Edit::before(line, format!("{indent}# NOLINTNEXTLINE({check})\n")));
    }
    Some(match must_share_line {
        true => Edit::before(&Location::of_line(&line.file, number)?, format!("/* NOLINT({check}) */ ")),
        false => Edit::before(line, format!("{indent}// NOLINTNEXTLINE({check})\n")),
    })
}
