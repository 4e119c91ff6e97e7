//! What the SYCL API means, and the facts that follow from it.

mod dialect;
pub mod insight;

pub use dialect::{Dialect, Implementation};
