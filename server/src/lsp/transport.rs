//! Carries messages between standard input and output and the tower-lsp service.
//!
//! tower-lsp's own loop ends at the first bad message, may reorder edits, goes mute after a panic and outlives `exit`.

use std::io::{self, BufRead, Read, Write};
use std::panic::AssertUnwindSafe;
use std::sync::mpsc;

use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tower::Service;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LanguageServer, LspService};

const MAX_MESSAGE_BYTES: u64 = 256 << 20;
const MAX_HEADER_BYTES: u64 = 8 << 10;

pub enum Incoming {
    Request(Request),
    Response(Response),
    /// The answer to a message that could not be read.
    Refusal(Response),
}

pub enum Outgoing {
    Message(Vec<u8>),
    Exit(u8),
}

/// Messages leave in the order in which they were put here, and no sender waits for the client.
#[derive(Clone)]
pub struct Outbox(pub mpsc::Sender<Outgoing>);

impl Outbox {
    pub fn send(&self, message: &impl Serialize) {
        if let Ok(body) = serde_json::to_vec(message) {
            drop(self.0.send(Outgoing::Message(body)));
        }
    }
}

/// Returns the exit status, when the client says `exit` or closes its end.
pub async fn dispatch(
    mut service: LspService<impl LanguageServer>,
    socket: ClientSocket,
    mut inbox: UnboundedReceiver<Incoming>,
    outbox: Outbox,
) -> u8 {
    let (requests, mut responses) = socket.split();
    let sender = outbox.clone();
    tokio::spawn(requests.for_each(move |request| {
        sender.send(&request);
        std::future::ready(())
    }));
    let mut status = 1;
    while let Some(message) = inbox.recv().await {
        match message {
            Incoming::Refusal(response) => outbox.send(&response),
            Incoming::Response(response) => drop(responses.send(response).await),
            Incoming::Request(request) if request.method() == "exit" => break,
            Incoming::Request(request) => {
                if request.method() == "shutdown" {
                    status = 0;
                }
                // A handler runs up to its first wait before the next message is taken, which keeps edits in order.
                let mut answer = Box::pin(answer(request.id().cloned(), service.call(request), outbox.clone()));
                if (&mut answer).now_or_never().is_none() {
                    tokio::spawn(answer);
                }
            }
        }
    }
    status
}

async fn answer<E>(id: Option<Id>, handler: impl Future<Output = Result<Option<Response>, E>>, outbox: Outbox) {
    let outcome = AssertUnwindSafe(handler).catch_unwind().await;
    let Some(id) = id else { return };
    outbox.send(&match outcome {
        Ok(Ok(Some(response))) => response,
        Ok(_) => Response::from_error(id, Error::method_not_found()),
        Err(_) => Response::from_error(id, Error::internal_error()),
    });
}

/// Returns the exit status.
pub fn write_messages(mut output: impl Write, messages: mpsc::Receiver<Outgoing>) -> u8 {
    for message in messages {
        match message {
            Outgoing::Exit(status) => return status,
            Outgoing::Message(body) => {
                let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), &body].concat();
                if output.write_all(&frame).and_then(|()| output.flush()).is_err() {
                    break;
                }
            }
        }
    }
    1
}

pub fn read_messages(mut input: impl BufRead, inbox: UnboundedSender<Incoming>) {
    while let Ok(body) = read_frame(&mut input) {
        let refusal = || Incoming::Refusal(Response::from_error(Id::Null, Error::parse_error()));
        if inbox.send(body.and_then(|body| parse(&body)).map_or_else(refusal, classify)).is_err() {
            return;
        }
    }
}

/// `None` for a message that is too long.
fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length: Option<u64> = None;
    let length = loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // The header may follow the rest of a message whose own length was wrong.
        match (line.rsplit_once("content-length:"), length) {
            (Some((_, value)), _) => length = value.trim().parse().ok(),
            (None, Some(length)) if line.trim().is_empty() => break length,
            _ => {}
        }
    };
    if length > MAX_MESSAGE_BYTES {
        return io::copy(&mut input.take(length), &mut io::sink()).map(|_| None);
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body)?;
    Ok(Some(body))
}

fn parse(body: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(body);
    serde_json::from_str(&text).or_else(|_| serde_json::from_str(&without_lone_surrogates(&text))).ok()
}

/// An editor's buffer may hold half of a surrogate pair. The replacement is as long in UTF-16.
fn without_lone_surrogates(json: &str) -> String {
    let escapes = r"(?i-u)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\\\";
    let escapes = regex::Regex::new(escapes).expect("the pattern is valid");
    let mend = |found: &regex::Captures<'_>| if found.get(1).is_some() { "\u{fffd}" } else { &found[0] }.to_owned();
    escapes.replace_all(json, mend).into_owned()
}

fn classify(mut message: Value) -> Incoming {
    let id = serde_json::from_value(message["id"].clone()).unwrap_or(Id::Null);
    let classified = if message["method"].is_string() {
        adapt(&mut message);
        serde_json::from_value(message).map(Incoming::Request)
    } else {
        serde_json::from_value(message).map(Incoming::Response)
    };
    classified.unwrap_or_else(|_| Incoming::Refusal(Response::from_error(id, Error::invalid_request())))
}

/// Rewrites what clients rightly send, and tower-lsp refuses or overlooks.
fn adapt(request: &mut Value) {
    let method = request["method"].as_str().unwrap_or_default();
    if matches!(method, "initialized" | "sycl/kernels") && !request["params"].is_object() {
        request["params"] = json!({});
    } else if matches!(method, "shutdown" | "exit" | "sycl/clearBuildFindings") {
        request.as_object_mut().map(|fields| fields.remove("params"));
    } else if let Some(Value::Object(workspace)) = request.pointer_mut("/params/capabilities/workspace")
        && let Some(diagnostics) = workspace.remove("diagnostics")
    {
        workspace.insert("diagnostic".into(), diagnostics);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let parsed = parse(br#"["\ud83d\ude00", "a\ud83d", "\ude00", "\\ud83d"]"#);
        assert_eq!(parsed, Some(json!(["😀", "a\u{fffd}", "\u{fffd}", "\\ud83d"])));
    }

    #[test]
    fn a_handler_that_panics_is_answered() {
        let (sender, sent) = mpsc::channel();
        let handler = futures::future::lazy(|_| -> Result<Option<Response>, ()> { panic!("on purpose") });
        answer(Some(Id::Number(7)), handler, Outbox(sender)).now_or_never().unwrap();
        let Ok(Outgoing::Message(body)) = sent.try_recv() else { panic!("no answer") };
        assert_eq!(parse(&body).unwrap()["error"]["code"], -32603);
    }

    #[test]
    fn any_bytes_can_be_read() {
        let pieces =
            ["Content-Length: ", "2", "17", "\r\n", "\r\n\r\n", "{}", "[", "{\"method\":\"a\"}", "é", "\"", "-1"];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let junk: String = (0..30).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let good = r#"{"jsonrpc":"2.0","method":"last"}"#;
            let input = format!("{junk}\r\n\r\n{}\nContent-Length: {}\r\n\r\n{good}", " ".repeat(300), good.len());
            let (sender, mut received) = tokio::sync::mpsc::unbounded_channel();
            read_messages(input.as_bytes(), sender);
            let last = std::iter::from_fn(|| received.try_recv().ok()).last();
            let waits_for_a_long_body = junk.contains("Content-Length: 17") || junk.contains("Content-Length: 2");
            assert!(
                waits_for_a_long_body || matches!(last, Some(Incoming::Request(request)) if request.method() == "last")
            );
        }
    }
}
