use std::collections::BTreeSet;
use std::path::Path;

use tower_lsp::lsp_types::*;

use super::text;
use crate::finding::{Finding, Related, Severity};
use crate::lsp::session::{Session, View};

pub fn of_file(view: &View<'_>, path: &Path) -> Vec<Diagnostic> {
    view.findings(path).iter().map(|finding| diagnostic(view, finding)).collect()
}

pub fn of_document(session: &Session, params: &DocumentDiagnosticParams) -> DocumentDiagnosticReportResult {
    let view = View::new(session);
    let items = view.path(&params.text_document.uri).map(|path| of_file(&view, &path)).unwrap_or_default();
    let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: None, items };
    let report = RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report };
    DocumentDiagnosticReport::Full(report).into()
}

/// The files with findings, and those that the client says had some.
pub fn of_workspace(session: &Session, params: &WorkspaceDiagnosticParams) -> WorkspaceDiagnosticReportResult {
    let view = View::new(session);
    let earlier: BTreeSet<_> = params.previous_result_ids.iter().filter_map(|result| view.path(&result.uri)).collect();
    let mut files = view.files();
    files.extend(earlier.iter().map(|path| path.as_path()));
    let report = |path: &Path| {
        let items = Some(of_file(&view, path)).filter(|items| !items.is_empty() || earlier.contains(path))?;
        let result_id = Some(items.len().to_string());
        Some(WorkspaceDocumentDiagnosticReport::Full(WorkspaceFullDocumentDiagnosticReport {
            uri: view.uri(path)?,
            version: view.version(path).map(i64::from),
            full_document_diagnostic_report: FullDocumentDiagnosticReport { result_id, items },
        }))
    };
    WorkspaceDiagnosticReport { items: files.into_iter().filter_map(report).collect() }.into()
}

pub fn diagnostic(view: &View<'_>, finding: &Finding) -> Diagnostic {
    let has_links = view.abilities().related_information;
    let link = |related: &Related| {
        let location = view.location(related.location.as_ref().filter(|_| has_links)?)?;
        Some(DiagnosticRelatedInformation { location, message: text::plain(&related.message) })
    };
    let related: Vec<_> = finding.related.iter().filter_map(link).collect();
    Diagnostic {
        range: finding.location.as_ref().map(|location| view.range(location)).unwrap_or_default(),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(finding.rule.to_string())),
        source: Some("sycl-analyzer".into()),
        message: message(finding, has_links),
        related_information: (!related.is_empty()).then_some(related),
        ..Diagnostic::default()
    }
}

/// The finding's line, the evidence that is not shown as links, and the cure.
pub fn message(finding: &Finding, has_links: bool) -> String {
    let notes = finding.related.iter().filter_map(|Related { location, message }| match location {
        Some(_) if has_links => None,
        Some(place) => Some(format!("{}: {message}", file_and_line(place))),
        None => Some(format!("note: {message}")),
    });
    let help = finding.help.iter().map(|help| format!("help: {help}"));
    text::plain(&[finding.message.clone()].into_iter().chain(notes).chain(help).collect::<Vec<_>>().join("\n"))
}

pub fn file_and_line(place: &crate::source::Location) -> String {
    format!("{}:{}", place.path().file_name().unwrap_or_default().display(), place.start().line)
}
