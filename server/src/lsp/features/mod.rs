//! Turns what the session knows into the protocol's types. Nothing here changes any state.

pub mod actions;
pub mod diagnostics;
pub mod hover;
pub mod kernels;
pub mod text;
