//! Speaks to the client from any thread, and never waits for it.

use std::time::Duration;

use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tower_lsp::lsp_types::notification::{Notification, Progress, ShowMessage};
use tower_lsp::lsp_types::request::{Request, WorkDoneProgressCreate};
use tower_lsp::lsp_types::{MessageType, ProgressToken, ShowMessageParams, WorkDoneProgressCreateParams};
use tower_lsp::{Client, jsonrpc};

use super::features::text;
use super::transport::Outbox;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Peer {
    client: Client,
    outbox: Outbox,
    runtime: Handle,
}

impl Peer {
    pub fn new(client: Client, outbox: Outbox, runtime: Handle) -> Self {
        Self { client, outbox, runtime }
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        self.outbox.send(&json!({ "jsonrpc": "2.0", "method": N::METHOD, "params": params }));
    }

    /// Runs as a task of its own, because tower-lsp panics at the answer to a request that was dropped.
    pub fn request<R: Request + 'static>(&self, params: R::Params) -> JoinHandle<jsonrpc::Result<R::Result>>
    where
        R::Params: Send,
        R::Result: Send,
    {
        let client = self.client.clone();
        self.runtime.spawn(async move { client.send_request::<R>(params).await })
    }

    pub fn show(&self, typ: MessageType, message: &str) {
        self.notify::<ShowMessage>(ShowMessageParams { typ, message: text::without_links(message) });
    }

    /// Shows how many files are done, and of how many, until the sender is dropped.
    pub fn progress(&self, token: String) -> watch::Sender<(usize, usize)> {
        let (sender, mut counts) = watch::channel((0, 0));
        let peer = self.clone();
        self.runtime.spawn(async move {
            let create = WorkDoneProgressCreateParams { token: ProgressToken::String(token.clone()) };
            let Ok(Ok(())) = peer.request::<WorkDoneProgressCreate>(create).await else { return };
            let send = |value| {
                let params = json!({ "token": token, "value": value });
                peer.outbox.send(&json!({ "jsonrpc": "2.0", "method": Progress::METHOD, "params": params }));
            };
            send(json!({ "kind": "begin", "title": "Checking SYCL code", "percentage": 0 }));
            while counts.changed().await.is_ok() {
                let (done, total) = *counts.borrow_and_update();
                let (message, percentage) = (format!("{done}/{total} files"), done * 100 / total.max(1));
                send(json!({ "kind": "report", "message": message, "percentage": percentage }));
                tokio::time::sleep(PROGRESS_INTERVAL).await;
            }
            send(json!({ "kind": "end" }));
        });
        sender
    }
}
