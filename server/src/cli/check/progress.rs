//! A progress bar that appears only in a terminal, and only once a run has proved long.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);

/// Clears itself when it is dropped.
pub struct Progress {
    started: Option<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(is_wanted: bool) -> Self {
        Self { started: (is_wanted && io::stderr().is_terminal()).then(Instant::now), bar: OnceLock::new() }
    }

    pub fn set(&self, done: usize, total: usize) {
        if self.started.is_none_or(|started| started.elapsed() < DELAY) {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("Checking [{bar:30}] {pos}/{len}").expect("the template is valid");
            ProgressBar::no_length().with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear)
        });
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}
