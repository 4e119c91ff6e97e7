//! Takes the client's messages. A handler changes the documents or asks the session, and does no work itself.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::request::{RegisterCapability, ShowDocument, ShowMessageRequest};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::capabilities::{self, Abilities};
use super::documents::{Documents, file_path};
use super::features::{actions, diagnostics, hover, kernels, text};
use super::peer::Peer;
use super::protocol::{self, BuildOutput, Explained, KernelsParams, Preferences};
use super::session::{Capture, Handle, Session, Wait};
use super::transport::Outbox;

/// A message has room for only so many buttons.
const MAX_CHOICES: usize = 12;

pub struct Backend {
    peer: Peer,
    documents: Arc<Documents>,
    started: OnceLock<(Abilities, Handle)>,
    folders: Mutex<Vec<PathBuf>>,
    rule_pages: OnceLock<std::io::Result<TempDir>>,
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let abilities = Abilities::of(&params);
        let session = Session::start(self.peer.clone(), abilities, self.documents.clone());
        let session = session.map_err(|_| Error::internal_error())?;
        self.started.get_or_init(|| (abilities, session));
        self.set_preferences(params.initialization_options.unwrap_or_default());
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        *self.folders() = folders.chain(params.root_uri).filter_map(|uri| file_path(&uri)).collect();
        if let Some(id) = params.process_id {
            tokio::spawn(exit_with_process(id));
        }
        let server_info = ServerInfo { name: "sycl-analyzer".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities: abilities.offer(), server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.send_folders();
        if self.abilities().watches_files {
            let registrations = vec![capabilities::file_watchers()];
            self.peer.request::<RegisterCapability>(RegistrationParams { registrations });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.session().tell(Session::stop);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let path = self.documents.open(params.text_document, self.folders().first().map(PathBuf::as_path));
        self.edited(Some(path));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.edited(self.documents.change(params, self.abilities().encoding));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        if let Some(path) = self.documents.close(&params.text_document.uri) {
            self.session().tell(move |session| session.close(&path));
        }
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.session().tell(|session| session.files_changed(Vec::new(), false));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let came_or_went = params.changes.iter().any(|event| event.typ != FileChangeType::CHANGED);
        let paths = params.changes.iter().filter_map(|event| file_path(&event.uri)).collect();
        self.session().tell(move |session| session.files_changed(paths, came_or_went));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let paths =
            |folders: &[WorkspaceFolder]| folders.iter().filter_map(|it| file_path(&it.uri)).collect::<Vec<_>>();
        let removed = paths(&params.event.removed);
        self.folders().retain(|folder| !removed.contains(folder));
        self.folders().extend(paths(&params.event.added));
        self.send_folders();
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.set_preferences(params.settings);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.session().ask(Wait::Edits, move |session| hover::hover(session, &text_document.uri, position)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.session().ask(Wait::OpenFiles, move |session| actions::actions(session, &params)).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.session().ask(Wait::Edits, move |session| kernels::lenses(session, &params.text_document.uri)).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.session().ask(Wait::Edits, move |session| hover::inlay_hints(session, &params)).await
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        self.session().ask(Wait::Drafts, move |session| diagnostics::of_document(session, &params)).await
    }

    async fn workspace_diagnostic(&self, params: WorkspaceDiagnosticParams) -> Result<WorkspaceDiagnosticReportResult> {
        self.session().ask(Wait::Everything, move |session| diagnostics::of_workspace(session, &params)).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        let invalid = |error: serde_json::Error| Error::invalid_params(error.to_string());
        match params.command.as_str() {
            protocol::OPEN_RULE => self.open_rule(serde_json::from_value(argument).map_err(invalid)?).await?,
            protocol::GO_TO_KERNEL => self.go_to_kernel(serde_json::from_value(argument).map_err(invalid)?).await?,
            _ => return Err(Error::invalid_params("unknown command")),
        }
        Ok(None)
    }
}

impl Backend {
    pub fn new(client: Client, outbox: Outbox, runtime: tokio::runtime::Handle) -> Self {
        Self {
            peer: Peer::new(client, outbox, runtime),
            documents: Arc::default(),
            started: OnceLock::new(),
            folders: Mutex::default(),
            rule_pages: OnceLock::new(),
        }
    }

    pub async fn kernels(&self, params: KernelsParams) -> Result<Vec<protocol::Kernel>> {
        let wait = if params.position.is_some() { Wait::Edits } else { Wait::Everything };
        self.session().ask(wait, move |session| kernels::list(session, &params)).await
    }

    pub async fn build_output(&self, output: BuildOutput) -> Result<Explained> {
        let cwd = output.cwd.as_ref().and_then(file_path);
        let capture = match (output.text, output.uri.as_ref().and_then(file_path)) {
            (Some(text), _) => Capture::Command { text, command: output.command, exit_code: output.exit_code, cwd },
            (None, Some(path)) => Capture::File(path),
            (None, None) => return Err(Error::invalid_params("`text` or a file's `uri` is needed")),
        };
        let explained = self.session().ask(Wait::Edits, move |session| session.explain(capture)).await?;
        let findings = explained.await.map_err(|_| Error::internal_error())?.map_err(Error::invalid_params)?;
        Ok(Explained { findings })
    }

    pub async fn clear_build_findings(&self) {
        self.session().tell(Session::clear_build_findings);
    }

    /// The page goes into a file that lasts as long as the server, since any editor can show a file.
    async fn open_rule(&self, rule: String) -> Result<()> {
        let name = rule.clone();
        let page = self.session().ask(Wait::Edits, move |session| session.rule_page(&name)).await?;
        let page = page.ok_or_else(|| Error::invalid_params("unknown rule"))?;
        let folder = self.rule_pages.get_or_init(|| TempDir::with_prefix("sycl-analyzer-")).as_ref().ok();
        let file = folder.map(|folder| folder.path().join(rule.replace(['/', '\\', ':'], "-") + ".md"));
        let file = file.filter(|file| self.abilities().shows_documents && std::fs::write(file, &page).is_ok());
        match file.and_then(|file| Url::from_file_path(file).ok()) {
            Some(uri) => self.show_document(uri, None),
            None => self.peer.show(MessageType::INFO, &page),
        }
        Ok(())
    }

    async fn go_to_kernel(&self, function: KernelsParams) -> Result<()> {
        let kernels = self.kernels(function).await?;
        let title = |kernel: &protocol::Kernel| {
            let file = kernel.location.uri.path().rsplit('/').next().unwrap_or_default();
            text::plain(&format!("{} ({file}:{})", kernel.name, kernel.location.range.start.line + 1))
        };
        let mut chosen = kernels.first();
        if kernels.len() > 1 {
            let choice = |kernel| MessageActionItem { title: title(kernel), properties: Default::default() };
            let actions = Some(kernels.iter().take(MAX_CHOICES).map(choice).collect());
            let question = ShowMessageRequestParams { typ: MessageType::INFO, message: "Go to kernel".into(), actions };
            let Ok(Ok(Some(answer))) = self.peer.request::<ShowMessageRequest>(question).await else { return Ok(()) };
            chosen = kernels.iter().find(|kernel| title(kernel) == answer.title);
        }
        match chosen {
            Some(kernel) if !self.abilities().shows_documents => self.peer.show(MessageType::INFO, &title(kernel)),
            Some(kernel) => self.show_document(kernel.location.uri.clone(), Some(kernel.location.range)),
            None => {}
        }
        Ok(())
    }

    fn show_document(&self, uri: Url, selection: Option<Range>) {
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
        self.peer.request::<ShowDocument>(params);
    }

    fn edited(&self, path: Option<PathBuf>) {
        if let Some(path) = path {
            self.session().tell(move |session| session.edited(path));
        }
    }

    /// Clients send the settings bare, or under our name, or send nothing.
    fn set_preferences(&self, settings: Value) {
        let own = settings.get("sycl-analyzer").unwrap_or(&settings);
        if own.as_object().is_none_or(serde_json::Map::is_empty) {
            return;
        }
        match serde_json::from_value::<Preferences>(own.clone()) {
            Ok(preferences) => self.session().tell(move |session| session.set_preferences(preferences)),
            Err(error) => {
                self.peer.show(MessageType::ERROR, &format!("bad editor settings for sycl-analyzer: {error}"))
            }
        }
    }

    fn send_folders(&self) {
        let folders = self.folders().clone();
        self.session().tell(move |session| session.set_folders(folders));
    }

    fn folders(&self) -> std::sync::MutexGuard<'_, Vec<PathBuf>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn abilities(&self) -> Abilities {
        self.started.get().map(|(abilities, _)| *abilities).unwrap_or_default()
    }

    fn session(&self) -> &Handle {
        &self.started.get().expect("tower-lsp passes nothing on before `initialize`").1
    }
}

/// A dead client's input usually closes, but not if a child of it holds the pipe. An id that is not there from the
/// start belongs to another machine or container.
async fn exit_with_process(id: u32) {
    let process = Path::new("/proc").join(id.to_string());
    if process.exists() {
        while process.exists() {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        std::process::exit(1);
    }
}
