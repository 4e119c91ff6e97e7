//! What the SYCL API means, and the facts that follow from it.

pub mod api;
pub mod bounds;
mod dialect;
pub mod engine;
pub mod facts;
pub mod insight;
pub mod model;
pub mod races;
pub mod sizes;

pub use dialect::{Dialect, Implementation};
