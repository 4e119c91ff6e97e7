//! The editor's buffers, as of its last message.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use dashmap::DashMap;
use ropey::Rope;
use rustc_hash::FxBuildHasher;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};

use super::positions::Encoding;
use crate::analysis::is_source_file;
use crate::source::normalize;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Document {
    /// As the client spelt it.
    pub uri: Url,
    pub version: i32,
    pub text: Rope,
    /// Others, such as CMake files, are kept only so that build findings move with their edits.
    pub is_source: bool,
}

/// No guard of the map leaves this type, so none can be held across a wait or a second access.
#[derive(Default)]
pub struct Documents {
    by_path: DashMap<PathBuf, Document>,
    untitled: DashMap<Url, PathBuf>,
}

impl Documents {
    /// A buffer with no file is given a name in `folder`, so that it finds the project's headers.
    pub fn open(&self, item: TextDocumentItem, folder: Option<&Path>) -> PathBuf {
        let path = file_path(&item.uri).unwrap_or_else(|| {
            let name = format!("untitled-{:x}.cpp", FxBuildHasher.hash_one(item.uri.as_str()));
            let path = folder.map_or_else(|| std::env::temp_dir().join(&name), Path::to_path_buf).join(name);
            self.untitled.insert(item.uri.clone(), path.clone());
            path
        });
        let is_source = is_source_file(&path) || matches!(item.language_id.as_str(), "cpp" | "sycl");
        let document = Document { uri: item.uri, version: item.version, text: item.text.into(), is_source };
        self.by_path.insert(path.clone(), document);
        path
    }

    pub fn change(&self, params: DidChangeTextDocumentParams, encoding: Encoding) -> Option<PathBuf> {
        let path = self.path(&params.text_document.uri)?;
        let mut document = self.by_path.get_mut(&path)?;
        document.version = params.text_document.version;
        for change in params.content_changes {
            let Some(range) = change.range else {
                document.text = change.text.into();
                continue;
            };
            let [start, end] = [range.start, range.end].map(|position| encoding.char_index(&document.text, position));
            document.text.remove(start.min(end)..start.max(end));
            document.text.insert(start.min(end), &change.text);
        }
        Some(path)
    }

    pub fn close(&self, uri: &Url) -> Option<PathBuf> {
        let path = self.path(uri)?;
        self.untitled.remove(uri);
        self.by_path.remove(&path).map(|(path, _)| path)
    }

    pub fn get(&self, path: &Path) -> Option<Document> {
        self.by_path.get(path).map(|document| document.clone())
    }

    pub fn path(&self, uri: &Url) -> Option<PathBuf> {
        file_path(uri).or_else(|| self.untitled.get(uri).map(|path| path.clone()))
    }
}

/// `None` for other schemes, such as `git:`, whose paths name a file that they are not.
pub fn file_path(uri: &Url) -> Option<PathBuf> {
    let path = normalize(&uri.to_file_path().ok().filter(|_| uri.scheme() == "file")?);
    path.file_name().is_some().then_some(path)
}
