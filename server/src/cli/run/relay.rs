//! Starts a command, and copies what it writes both to our own streams and to a transcript.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::system::{self, Ending};

/// A daemon that the command left behind may hold its output open for ever.
const QUIET_TIME: Duration = Duration::from_millis(100);
const LONGEST_DRAIN: Duration = Duration::from_secs(2);
const MAX_HELD_BYTES: usize = 1 << 20;

/// The transcript takes whole lines, so that the two streams do not cut into each other.
struct Transcript {
    file: File,
    /// The start of a line, for each stream.
    held: [Vec<u8>; 2],
    result: io::Result<()>,
}

/// How the command ended, and whether the transcript is whole.
pub fn run(command: &[OsString], file: File) -> io::Result<(Ending, io::Result<()>)> {
    let (stdout, child_stdout) = system::channel(&io::stdout())?;
    let (stderr, child_stderr) = match system::streams_are_joined() {
        true => (None, child_stdout.try_clone()?),
        false => system::channel(&io::stderr()).map(|(ours, theirs)| (Some(ours), theirs))?,
    };
    let ending = system::Signals::catch()?;
    let child = Command::new(&command[0]).args(&command[1..]).stdout(child_stdout).stderr(child_stderr).spawn()?;

    let transcript = Arc::new(Mutex::new(Transcript { file, held: Default::default(), result: Ok(()) }));
    let sinks: [Box<dyn Write + Send>; 2] = [Box::new(io::stdout()), Box::new(io::stderr())];
    let start = |(index, (source, sink)): (usize, (File, Box<dyn Write + Send>))| {
        let (transcript, state) = (transcript.clone(), Arc::new(State::default()));
        let shared = state.clone();
        (thread::spawn(move || copy(source, sink, index, &transcript, &shared)), state)
    };
    let copies: Vec<_> = [stdout].into_iter().chain(stderr).zip(sinks).enumerate().map(start).collect();
    let ending = ending.wait_for(child)?;

    let started = Instant::now();
    for (copy, state) in copies {
        let (mut quiet, mut waited) = (Instant::now(), Duration::ZERO);
        while !copy.is_finished() && quiet.elapsed() < QUIET_TIME && waited < LONGEST_DRAIN {
            let step = Duration::from_micros(if started.elapsed() < QUIET_TIME { 200 } else { 10_000 });
            thread::sleep(step);
            // A slow reader of our own output, such as a pager, must still get all of it.
            let is_writing = state.is_writing.load(Ordering::Relaxed);
            waited += if is_writing { Duration::ZERO } else { step };
            if is_writing || state.has_read.swap(false, Ordering::Relaxed) {
                quiet = Instant::now();
            }
        }
    }
    let mut transcript = transcript.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    (0..2).for_each(|index| transcript.add(index, b"\n"));
    Ok((ending, std::mem::replace(&mut transcript.result, Err(io::ErrorKind::BrokenPipe.into()))))
}

#[derive(Default)]
struct State {
    is_writing: AtomicBool,
    has_read: AtomicBool,
}

/// When our own reader has gone, the source is closed, and the command learns of it as it would without us.
fn copy(mut source: File, mut sink: impl Write, index: usize, transcript: &Mutex<Transcript>, state: &State) {
    let mut buffer = vec![0; 64 << 10];
    loop {
        let bytes = match source.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            // A terminal whose other side is closed gives an error in place of an end.
            Ok(0) | Err(_) => return,
            Ok(count) => &buffer[..count],
        };
        state.is_writing.store(true, Ordering::Relaxed);
        let written = sink.write_all(bytes).and_then(|()| sink.flush());
        if let Ok(mut transcript) = transcript.lock() {
            transcript.add(index, bytes);
        }
        state.has_read.store(true, Ordering::Relaxed);
        state.is_writing.store(false, Ordering::Relaxed);
        if written.is_err() {
            return;
        }
    }
}

impl Transcript {
    fn add(&mut self, index: usize, bytes: &[u8]) {
        let held = &mut self.held[index];
        let whole = memchr::memrchr(b'\n', bytes).map(|at| held.len() + at + 1);
        held.extend_from_slice(bytes);
        let whole = whole.unwrap_or(if held.len() > MAX_HELD_BYTES { held.len() } else { 0 });
        if self.result.is_ok() {
            self.result = self.file.write_all(&held[..whole]);
        }
        held.drain(..whole);
    }
}
