//! What the client can do, and what we offer it.

use serde_json::{Value, json};
use tower_lsp::lsp_types::{InitializeParams, Registration, ServerCapabilities};

use super::features::actions::FIX_ALL;
use super::positions::Encoding;
use super::protocol::{GO_TO_KERNEL, OPEN_RULE};

#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    /// It asks for the diagnostics of open files. Those of other files are pushed.
    pub pulls: bool,
    /// It takes no pushed diagnostics, so it has to ask for the workspace's too.
    pub only_pulls: bool,
    pub refreshes_diagnostics: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub related_information: bool,
    pub markdown: bool,
    pub versioned_edits: bool,
    pub shows_documents: bool,
    pub shows_progress: bool,
    pub watches_files: bool,
    /// It wants `sycl/status` and `sycl/deviceCode`.
    pub notifications: bool,
}

impl Abilities {
    pub fn of(params: &InitializeParams) -> Self {
        let client = json!(params.capabilities);
        let has = |path| client.pointer(path).is_some_and(|value| !matches!(value, Value::Null | Value::Bool(false)));
        let option = |name| params.initialization_options.as_ref().is_some_and(|options| options[name] == true);
        let offers = params.capabilities.general.as_ref().and_then(|general| general.position_encodings.as_deref());
        let formats = client.pointer("/textDocument/hover/contentFormat").and_then(Value::as_array);
        let can_pull = has("/textDocument/diagnostic") && !option("pushDiagnostics");
        let only_pulls = can_pull && !has("/textDocument/publishDiagnostics");
        let refreshes_diagnostics = has("/workspace/diagnostic/refreshSupport");
        Self {
            encoding: Encoding::choose(offers.unwrap_or_default()),
            // Without a refresh it would miss what an edit of a header does to other files.
            pulls: only_pulls || can_pull && refreshes_diagnostics,
            only_pulls,
            refreshes_diagnostics,
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            related_information: only_pulls || has("/textDocument/publishDiagnostics/relatedInformation"),
            markdown: formats.is_some_and(|formats| formats.contains(&json!("markdown"))),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            shows_documents: has("/window/showDocument/support"),
            shows_progress: has("/window/workDoneProgress"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            notifications: option("notifications"),
        }
    }

    pub fn offer(&self) -> ServerCapabilities {
        let pulling = json!({
            "identifier": "sycl-analyzer", "interFileDependencies": true, "workspaceDiagnostics": self.only_pulls,
        });
        let offer = json!({
            "positionEncoding": self.encoding.kind(),
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "diagnosticProvider": self.pulls.then_some(pulling),
            "hoverProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix", FIX_ALL] },
            "codeLensProvider": {},
            "inlayHintProvider": true,
            "executeCommandProvider": { "commands": [OPEN_RULE, GO_TO_KERNEL] },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        });
        serde_json::from_value(offer).expect("the capabilities follow the protocol")
    }
}

/// Events only hasten what the session's own look at the disk would find.
pub fn file_watchers() -> Registration {
    let patterns = [
        "**/*.{cpp,cc,cxx,c,sycl,h,hh,hpp,hxx,inl,inc,ipp,tpp,scm}",
        "**/{sycl-analyzer.toml,compile_commands.json,CMakeCache.txt}",
    ];
    Registration {
        id: "files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(json!({ "watchers": patterns.map(|pattern| json!({ "globPattern": pattern })) })),
    }
}
