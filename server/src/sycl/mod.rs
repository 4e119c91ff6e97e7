//! What the SYCL API means, and the facts that follow from it.

pub mod api;
mod dialect;
pub mod engine;
pub mod facts;
pub mod insight;
pub mod model;

pub use dialect::{Dialect, Implementation};
