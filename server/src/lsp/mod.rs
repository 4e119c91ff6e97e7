//! The language server. Only this layer knows tower-lsp.
//!
//! `transport` carries messages, `backend` takes them in order, `session` owns all state on a thread of its own and
//! schedules the analysis, and `features` turn what it knows into the protocol's types.

mod backend;
mod capabilities;
mod documents;
mod features;
mod peer;
mod positions;
mod protocol;
mod session;
mod shift;
mod transport;

use std::process::ExitCode;
use std::sync::mpsc;
use std::{io, thread};

use tower_lsp::LspService;

use self::backend::Backend;
use self::transport::{Outbox, Outgoing};

/// Serves one client on standard input and output.
pub fn serve() -> anyhow::Result<ExitCode> {
    let (incoming, inbox) = tokio::sync::mpsc::unbounded_channel();
    let (sender, outgoing) = mpsc::channel();
    let outbox = Outbox(sender);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    thread::spawn(move || transport::read_messages(io::stdin().lock(), incoming));
    thread::spawn(move || {
        let (service, socket) =
            LspService::build(|client| Backend::new(client, outbox.clone(), runtime.handle().clone()))
                .custom_method("sycl/kernels", Backend::kernels)
                .custom_method("sycl/buildOutput", Backend::build_output)
                .custom_method("sycl/clearBuildFindings", Backend::clear_build_findings)
                .finish();
        let status = runtime.block_on(transport::dispatch(service, socket, inbox, outbox.clone()));
        drop(runtime);
        drop(outbox.0.send(Outgoing::Exit(status)));
    });
    Ok(ExitCode::from(transport::write_messages(io::stdout().lock(), outgoing)))
}
