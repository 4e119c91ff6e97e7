//! The language server. Only this layer knows tower-lsp.
