//! The annotated programs of `tests/cases` and the examples on the rule pages, through the library.

mod fixes;
mod load;

use std::collections::BTreeSet;

use rayon::prelude::*;
use sycl_analyzer::analysis::{self, Analyzer, Options};
use sycl_analyzer::finding::{Finding, Group, Severity};
use sycl_analyzer::rules;
use sycl_analyzer::source::Location;

use crate::support::Project;
use load::{Case, Files, Mark};

/// A hint from any other rule is a milder finding than its entry promises, so it meets no marker.
const HINT_RULES: [&str; 4] = ["deprecated-api", "pageable-host-copy", "usm-overallocation", "usm-leak"];

#[test]
fn findings_match_the_markers() {
    assert_each(&load::cases(), |case| {
        let mut missed = case.expected.clone();
        let mut problems = Vec::new();
        for found in analyze(&case.files, &case.rule) {
            let mark = found.mark();
            let is_hint = found.finding.severity == Severity::Hint;
            let may_hint = HINT_RULES.contains(&mark.rule.as_str());
            if case.name.contains("/hint_") && !is_hint {
                problems.push(format!("not a hint {found}"));
            }
            if !is_hint || may_hint {
                missed.remove(&mark);
            }
            if !(case.expected.contains(&mark) || case.allowed.contains(&mark) || is_hint && may_hint) {
                problems.push(format!("false alarm {found}"));
            }
        }
        problems.extend(missed.iter().map(|mark| format!("missed {mark}")));
        problems
    });
}

#[test]
fn bad_examples_draw_their_rule_alone() {
    assert_each(&load::examples("Bad code"), |example| {
        let findings = analyze(&example.files, &example.rule);
        if findings.is_empty() {
            return vec!["no finding".into()];
        }
        let others = findings.iter().filter(|found| found.finding.rule != example.rule);
        others.map(|found| format!("another rule: {found}")).collect()
    });
}

#[test]
fn good_examples_draw_nothing() {
    assert_each(&load::examples("Good code"), |example| {
        analyze(&example.files, &example.rule).iter().map(|found| format!("false alarm {found}")).collect()
    });
}

#[test]
fn every_rule_has_a_page_and_a_case() {
    let source_rules = rules::all().filter(|rule| matches!(rule.group, Group::Device | Group::Memory));
    let registered: BTreeSet<String> = source_rules.map(|rule| rule.name.into()).collect();
    assert_eq!(registered, load::pages().into_keys().collect(), "rules and pages");
    let expected = load::cases().into_iter().flat_map(|case| case.expected).map(|mark| mark.rule);
    assert_eq!(registered, expected.collect(), "rules and `expect` markers");
    for rule in rules::all() {
        assert_eq!(rule.page.lines().next(), Some(format!("# {}", rule.name).as_str()));
    }
}

#[test]
fn pages_promise_the_fixes_that_exist() {
    let programs = load::programs();
    let findings = programs.par_iter().flat_map_iter(|case| analyze(&case.files, &case.rule));
    let offered: BTreeSet<String> =
        findings.filter(|found| found.finding.fix.is_some()).map(|found| found.finding.rule.into()).collect();
    let pages = load::pages().into_iter();
    let promised: BTreeSet<String> =
        pages.filter(|(_, page)| page.contains("\n## Fix\n")).map(|(rule, _)| rule).collect();
    let differing: Vec<_> = promised.symmetric_difference(&offered).collect();
    assert!(differing.is_empty(), "a `## Fix` section but no case with a fix, or the reverse: {differing:?}");
}

#[test]
fn fixes_remove_their_findings() {
    assert_each(&load::programs(), fixes::problems);
}

#[test]
fn findings_are_well_worded() {
    assert_each(&load::programs(), |case| {
        let mut problems = Vec::new();
        for found in analyze(&case.files, &case.rule) {
            let Finding { message, help, .. } = &found.finding;
            let demands = [
                (!message.contains(['\n', '\r']), "be one line"),
                (message.starts_with(|c: char| c.is_lowercase() || c == '`'), "start in lower case or with a backtick"),
                (!message.ends_with('.'), "have no final full stop"),
                (help.as_ref().is_some_and(|help| !help.trim().is_empty()), "come with help"),
            ];
            let broken = demands.iter().filter(|(holds, _)| !holds);
            problems.extend(broken.map(|(_, demand)| format!("must {demand}: {found}")));
        }
        problems
    });
}

#[test]
fn crlf_changes_no_finding() {
    assert_stable("project", |text| text.replace('\n', "\r\n"));
}

#[test]
fn a_byte_order_mark_changes_no_finding() {
    assert_stable("project", |text| format!("\u{feff}{text}"));
}

#[test]
fn a_folder_with_a_space_and_an_accent_changes_no_finding() {
    assert_stable("mon projet d'été", str::to_owned);
}

fn assert_stable(folder: &str, save: fn(&str) -> String) {
    let describe = |findings: Vec<Found>| -> BTreeSet<String> {
        let described = findings.iter().map(|found| {
            let (place, fix) = (found.location(), found.finding.fix.as_ref().map(|fix| &fix.title));
            format!("{found} ({:?} to {:?}, fix {fix:?})", place.start(), place.end())
        });
        described.collect()
    };
    assert_each(&load::programs(), |case| {
        let saved = case.files.iter().map(|(name, text)| (name.clone(), save(text))).collect();
        let plain = describe(analyze(&case.files, &case.rule));
        let varied = describe(analyze_in(folder, &saved, &case.rule));
        let lost = plain.difference(&varied).map(|found| format!("lost {found}"));
        lost.chain(varied.difference(&plain).map(|found| format!("gained {found}"))).collect()
    });
}

/// Checks the cases whose names contain `$CASES` in parallel, and lists all their problems at once.
fn assert_each(cases: &[Case], problems_of: impl Fn(&Case) -> Vec<String> + Sync) {
    assert!(!cases.is_empty());
    let wanted = std::env::var("CASES").unwrap_or_default();
    let problems: Vec<String> = cases
        .par_iter()
        .filter(|case| case.name.contains(&wanted))
        .flat_map_iter(|case| problems_of(case).into_iter().map(|problem| format!("{}: {problem}", case.name)))
        .collect();
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), problems.join("\n"));
}

/// A finding, with the name that its file has in the case.
struct Found {
    file: String,
    finding: Finding,
}

impl Found {
    fn location(&self) -> &Location {
        self.finding.location.as_ref().expect("a source finding has a place")
    }

    fn mark(&self) -> Mark {
        Mark { file: self.file.clone(), line: self.location().start().line, rule: self.finding.rule.to_string() }
    }

    /// The name in the case of any file in the same scratch copy.
    fn name_of(&self, other: &Location) -> String {
        let depth = self.file.split('/').count();
        load::relative_name(other.path(), self.location().path().ancestors().nth(depth).unwrap())
    }
}

impl std::fmt::Display for Found {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} ({}): {}", self.mark(), self.finding.severity.name(), self.finding.message)
    }
}

fn analyze(files: &Files, rule: &str) -> Vec<Found> {
    analyze_in("project", files, rule)
}

/// Checks a scratch copy as a project, with `rule` switched on if it is opt-in.
fn analyze_in(folder: &str, files: &Files, rule: &str) -> Vec<Found> {
    let project = Project::new(&[]);
    files.iter().for_each(|(name, text)| project.write(&format!("{folder}/{name}"), text));
    let root = project.root.join(folder);
    let opt_in = rules::all().filter(|info| info.name == rule && !info.on_by_default);
    let options = Options { opt_in_rules: opt_in.map(|info| info.name.into()).collect(), ..Options::default() };
    let report = Analyzer::new(root.clone(), options).check(&analysis::source_files(&root), &|_, _| {});
    assert!(report.unreadable.is_empty(), "{:?}", report.unreadable);
    let findings = report.findings.into_iter().map(|finding| {
        let path = finding.location.as_ref().expect("a source finding has a place").path();
        Found { file: load::relative_name(path, &root), finding }
    });
    findings.collect()
}
