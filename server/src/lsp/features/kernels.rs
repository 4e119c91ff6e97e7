//! The list of kernels, and the lens that leads from a function to those that reach it.

use serde_json::json;
use tower_lsp::lsp_types::{CodeLens, Command, Url};

use super::text;
use crate::lsp::protocol::{GO_TO_KERNEL, Kernel, KernelsParams};
use crate::lsp::session::{Session, View};
use crate::source::Location;
use crate::sycl::insight::DeviceFunction;

const NAMES_IN_LENS: usize = 3;

pub fn list(session: &Session, params: &KernelsParams) -> Vec<Kernel> {
    let view = View::new(session);
    let entry = |name: &str, function: &str, body: &Location| {
        let location = view.location(&Location::new(&body.file, body.range.start..body.range.start))?;
        Some(Kernel { name: text::plain(name), function: text::plain(function), location })
    };
    let Some((uri, position)) = params.uri.as_ref().zip(params.position) else {
        let kernels = view.files().into_iter().flat_map(|path| view.own_kernels(path));
        return kernels.filter_map(|kernel| entry(&kernel.name, &kernel.function, &kernel.body)).collect();
    };
    let function = view.path(uri).and_then(|path| {
        let offset = view.offset(&path, position)?;
        reached_functions(&view, &path).find(|function| function.name_location.range.contains(&offset))
    });
    function.iter().flat_map(|it| &it.kernels).filter_map(|kernel| entry(&kernel.name, "", &kernel.location)).collect()
}

pub fn lenses(session: &Session, uri: &Url) -> Option<Vec<CodeLens>> {
    let view = View::new(session);
    let path = view.path(uri).filter(|_| session.preferences.code_lens)?;
    let lens = |function: DeviceFunction| {
        let range = view.range(&function.name_location);
        let mut names: Vec<&str> = function.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        names.dedup();
        let more = if names.len() > NAMES_IN_LENS { ", …" } else { "" };
        names.truncate(NAMES_IN_LENS);
        let title = format!(
            "reached by {}: {}{more}",
            crate::finding::count(function.kernels.len(), "kernel"),
            names.join(", ")
        );
        let argument = json!(KernelsParams { uri: Some(uri.clone()), position: Some(range.start) });
        let command = Command::new(text::plain(&title), GO_TO_KERNEL.into(), Some(vec![argument]));
        CodeLens { range, command: Some(command), data: None }
    };
    Some(reached_functions(&view, &path).map(lens).collect())
}

/// The named functions of a file that kernels call. A kernel's own body, and a lambda in it, say nothing new.
pub fn reached_functions(view: &View<'_>, path: &std::path::Path) -> impl Iterator<Item = DeviceFunction> {
    view.device_functions(path).into_iter().filter(move |function| {
        function.name_location.path() == path
            && function.kernels.iter().any(|kernel| !kernel.location.contains(&function.body))
    })
}
