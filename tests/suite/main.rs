//! All integration tests, in one binary so that it is linked once.

mod builds;
mod cases;
mod command_line;
mod doctor;
mod limits;
mod server;
mod support;
