//! Code actions: a finding's fix, all safe fixes, a suppression, and the rule's page.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::{diagnostics, text};
use crate::finding::{Edit, Finding, Fix, Safety};
use crate::lsp::protocol::OPEN_RULE;
use crate::lsp::session::{Session, View};
use crate::workspace::suppression;

pub const FIX_ALL: &str = "source.fixAll.sycl-analyzer";

pub fn actions(session: &Session, params: &CodeActionParams) -> Option<CodeActionResponse> {
    let view = View::new(session);
    let path = view.path(&params.text_document.uri)?;
    let findings = view.findings(&path);
    let is_here = |range: Range| range.start <= params.range.end && params.range.start <= range.end;
    // Neovim and Helix name the diagnostics of the cursor's line, wherever in it the cursor is.
    let is_asked = |range: Range| is_here(range) || params.context.diagnostics.iter().any(|named| named.range == range);
    let here: Vec<&Finding> =
        findings.iter().filter(|it| it.location.iter().any(|at| is_asked(view.range(at)))).collect();

    let fixes = here.iter().filter_map(|finding| {
        let action = action(&view, finding.fix.as_ref()?, CodeActionKind::QUICKFIX, Some(finding))?;
        Some(CodeAction { is_preferred: Some(finding.fix.as_ref()?.safety == Safety::Safe), ..action })
    });
    let mut actions: Vec<CodeAction> = fixes.collect();
    let (all, fixed) = safe_fixes(&findings, &path);
    if fixed > 1 && here.iter().any(|finding| finding.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe)) {
        actions.extend(action(&view, &all, CodeActionKind::QUICKFIX, None));
    }
    let suppress = |finding: &&Finding| action(&view, &suppression(finding)?, CodeActionKind::QUICKFIX, Some(finding));
    actions.extend(here.iter().filter_map(suppress));
    actions.extend(here.iter().map(|finding| &*finding.rule).collect::<BTreeSet<_>>().into_iter().map(open_page));
    if fixed > 0 && params.context.only.is_some() {
        actions.extend(action(&view, &all, FIX_ALL.into(), None));
    }

    let is_within = |kind: &CodeActionKind, outer: &CodeActionKind| {
        kind.as_str().strip_prefix(outer.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    if let Some(only) = &params.context.only {
        actions.retain(|action| action.kind.iter().any(|kind| only.iter().any(|outer| is_within(kind, outer))));
    }
    actions.dedup_by(|later, first| later.title == first.title && later.edit == first.edit && later.kind == first.kind);
    Some(actions.into_iter().map(CodeActionOrCommand::CodeAction).collect())
}

/// One fix made of the safe fixes that stay in this file and touch no earlier one, and their number.
fn safe_fixes(findings: &[Finding], path: &Path) -> (Fix, usize) {
    let mut taken: BTreeMap<u32, &Edit> = BTreeMap::new();
    let mut count = 0;
    for fix in findings.iter().filter_map(|finding| finding.fix.as_ref()).filter(|fix| fix.safety == Safety::Safe) {
        let fits = |edit: &Edit| {
            let nearest = taken.range(..=edit.location.range.end).next_back().map(|(_, made)| *made);
            let is_clear =
                nearest.is_none_or(|made| made == edit || made.location.range.end < edit.location.range.start);
            is_clear && edit.location.path() == path
        };
        let starts: BTreeSet<u32> = fix.edits.iter().map(|edit| edit.location.range.start).collect();
        if fix.edits.iter().all(fits) && starts.len() == fix.edits.len() {
            taken.extend(fix.edits.iter().map(|edit| (edit.location.range.start, edit)));
            count += 1;
        }
    }
    (Fix::new("apply all safe SYCL fixes in this file", Safety::Safe, taken.into_values().cloned()), count)
}

fn action(view: &View<'_>, fix: &Fix, kind: CodeActionKind, finding: Option<&Finding>) -> Option<CodeAction> {
    let mut by_file: BTreeMap<&Path, Vec<TextEdit>> = BTreeMap::new();
    for Edit { location, replacement } in &fix.edits {
        if !view.may_edit(&location.file) {
            return None;
        }
        by_file.entry(location.path()).or_default().push(TextEdit::new(view.range(location), replacement.clone()));
    }
    let files = by_file.into_iter().filter_map(|(path, edits)| Some((view.uri(path)?, view.version(path), edits)));
    let edit = if view.abilities().versioned_edits {
        let changes = files.map(|(uri, version, edits)| TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        });
        WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(changes.collect())), ..WorkspaceEdit::default() }
    } else {
        WorkspaceEdit::new(files.map(|(uri, _, edits)| (uri, edits)).collect())
    };
    let mut title = text::plain(&fix.title);
    if let Some(first) = title.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let diagnostics = finding.map(|finding| vec![diagnostics::diagnostic(view, finding)]);
    Some(CodeAction { title, kind: Some(kind), diagnostics, edit: Some(edit), ..CodeAction::default() })
}

fn open_page(rule: &str) -> CodeAction {
    let title = format!("Open the page of `{rule}`");
    let command = Command::new(title.clone(), OPEN_RULE.into(), Some(vec![json!(rule)]));
    CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), command: Some(command), ..CodeAction::default() }
}
