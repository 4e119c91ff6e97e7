//! An editor's side of the protocol.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::support::Project;

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Editor {
    pub server: Child,
    pub input: Option<ChildStdin>,
    messages: mpsc::Receiver<Value>,
    root: PathBuf,
    next_id: i64,
    /// The text of each open file, and its version.
    pub texts: BTreeMap<String, (String, i64)>,
    /// The last that was pushed for each file.
    pub diagnostics: BTreeMap<String, Value>,
    /// Everything that the server sent.
    pub received: Vec<Value>,
    pub is_utf8: bool,
    pub capabilities: Value,
}

impl Editor {
    pub fn start(project: &Project) -> Self {
        Self::start_with(project, |_| {})
    }

    /// `adjust` is given the parameters of `initialize`.
    pub fn start_with(project: &Project, adjust: impl FnOnce(&mut Value)) -> Self {
        let mut editor = Self::spawn(project);
        let mut params = json!({
            "rootUri": editor.uri(""),
            "initializationOptions": { "notifications": true },
            "capabilities": {
                "textDocument": {
                    "publishDiagnostics": { "relatedInformation": true },
                    "hover": { "contentFormat": ["markdown"] },
                },
                "window": { "workDoneProgress": true, "showDocument": { "support": true } },
            },
        });
        adjust(&mut params);
        editor.capabilities = editor.request("initialize", params)["capabilities"].take();
        editor.is_utf8 = editor.capabilities["positionEncoding"] == "utf-8";
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn spawn(project: &Project) -> Self {
        let mut command = project.command(&["server", "--stdio"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) = (server.stdin.take(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 && output.read_line(&mut header).unwrap() > 0 {
                let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
                if output.read_exact(&mut body).is_err() || sender.send(serde_json::from_slice(&body).unwrap()).is_err()
                {
                    return;
                }
                header.clear();
            }
        });
        let (texts, diagnostics, received, capabilities) = Default::default();
        let root = project.root.clone();
        Self { server, input, messages, root, next_id: 0, texts, diagnostics, received, is_utf8: false, capabilities }
    }

    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") {
            name.into()
        } else {
            Url::from_file_path(self.root.join(name)).unwrap().into()
        }
    }

    fn name(&self, uri: &Value) -> String {
        let uri = Url::parse(uri.as_str().unwrap()).unwrap();
        let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
        path.map_or(uri.into(), |path| path.strip_prefix(&self.root).unwrap().to_string_lossy().replace('\\', "/"))
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.input.as_mut().unwrap().write_all(&frame).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_bytes(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes());
    }

    pub fn send_request(&mut self, method: &str, params: Value) -> i64 {
        self.next_id += 1;
        let request = json!({ "jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params });
        self.send_bytes(request.to_string().as_bytes());
        self.next_id
    }

    pub fn response(&mut self, id: i64) -> Value {
        self.receive(|message| message["id"] == id && message["method"].is_null())
    }

    pub fn error_code(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        self.response(id)["error"]["code"].take()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    /// The next message that is wanted.
    pub fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let message = self.messages.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let message = message.unwrap_or_else(|error| panic!("{error}; showing {:?}", self.shown()));
            if message["method"] == "textDocument/publishDiagnostics" {
                self.diagnostics.insert(self.name(&message["params"]["uri"]), message["params"]["diagnostics"].clone());
            } else if message["method"].is_string() && !message["id"].is_null() {
                self.send_bytes(
                    json!({ "jsonrpc": "2.0", "id": message["id"], "result": null }).to_string().as_bytes(),
                );
            }
            self.received.push(message.clone());
            if is_wanted(&message) {
                return message;
            }
        }
    }

    /// The parameters of each message with this method so far.
    pub fn all(&self, method: &str) -> Vec<Value> {
        self.received.iter().filter(|it| it["method"] == method).map(|message| message["params"].clone()).collect()
    }

    /// What is shown when the server has done all that it knows of.
    pub fn settled(&mut self) -> Vec<String> {
        self.request("sycl/kernels", Value::Null);
        self.shown()
    }

    /// For changes that the server has to find by itself.
    pub fn wait_for(&mut self, expected: &[&str]) {
        while self.shown() != expected {
            self.receive(|_| true);
        }
    }

    /// Each diagnostic as `file:line rule`.
    pub fn shown(&self) -> Vec<String> {
        let all =
            self.diagnostics.iter().flat_map(|(name, list)| list.as_array().unwrap().iter().map(move |it| (name, it)));
        let line = |found: &Value| found["range"]["start"]["line"].as_u64().unwrap() + 1;
        all.map(|(name, found)| format!("{name}:{} {}", line(found), found["code"].as_str().unwrap())).collect()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), (text.into(), 1));
        let language = if name.ends_with(".txt") { "cmake" } else { "cpp" };
        let document = json!({ "uri": self.uri(name), "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(name);
        self.notify("textDocument/didClose", self.document(name));
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    pub fn text(&self, name: &str) -> &str {
        &self.texts[name].0
    }

    pub fn edit(&mut self, name: &str, bytes: std::ops::Range<usize>, new: &str) {
        let range = json!({ "start": self.position(name, bytes.start), "end": self.position(name, bytes.end) });
        let (text, version) = self.texts.get_mut(name).unwrap();
        text.replace_range(bytes, new);
        *version += 1;
        let document = json!({ "version": *version, "uri": self.uri(name) });
        let changes = json!([{ "range": range, "text": new }]);
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.text(name).find(old).unwrap();
        self.edit(name, start..start + old.len(), new);
    }

    /// What is shown in answer to the last edit of a file.
    pub fn after_edit(&mut self, name: &str) -> Vec<String> {
        let (uri, version) = (self.uri(name), self.texts[name].1);
        let is_answer = |it: &Value| it["params"]["uri"] == uri && it["params"]["version"] == version;
        if !self.received.iter().rev().any(is_answer) {
            self.receive(is_answer);
        }
        self.shown()
    }

    pub fn position(&self, name: &str, offset: usize) -> Value {
        let before = &self.text(name)[..offset];
        let line = before.rsplit('\n').next().unwrap();
        let character = if self.is_utf8 { line.len() } else { line.encode_utf16().count() };
        json!({ "line": before.matches('\n').count(), "character": character })
    }

    pub fn offset(&self, name: &str, position: &Value) -> usize {
        let text = self.text(name);
        let start: usize =
            text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
        (start..=text.len()).find(|&at| text.is_char_boundary(at) && self.position(name, at) == *position).unwrap()
    }

    pub fn text_in(&self, name: &str, range: &Value) -> &str {
        &self.text(name)[self.offset(name, &range["start"])..self.offset(name, &range["end"])]
    }

    /// The parameters of a request about the start of `needle`.
    pub fn at(&self, name: &str, needle: &str) -> Value {
        let position = self.position(name, self.text(name).find(needle).unwrap());
        let mut params = self.document(name);
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position;
        params["context"] = json!({ "diagnostics": [] });
        params
    }

    pub fn actions(&mut self, name: &str, needle: &str) -> Vec<Value> {
        self.request("textDocument/codeAction", self.at(name, needle)).as_array().unwrap().clone()
    }

    pub fn apply(&mut self, name: &str, action: &Value) {
        let edits = action["edit"]["changes"][self.uri(name)].as_array().unwrap().iter();
        let bytes = |range: &Value| self.offset(name, &range["start"])..self.offset(name, &range["end"]);
        let mut edits: Vec<_> = edits.map(|edit| (bytes(&edit["range"]), edit["newText"].as_str().unwrap())).collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        edits.into_iter().rev().for_each(|(bytes, new)| self.edit(name, bytes, new));
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        let deadline = Instant::now() + PATIENCE;
        while self.server.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the server did not end");
            std::thread::sleep(Duration::from_millis(10));
        }
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.input = None;
        if std::thread::panicking() {
            let _ = self.server.kill();
        }
        let _ = self.server.wait();
    }
}
