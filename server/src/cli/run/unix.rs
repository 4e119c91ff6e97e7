//! Terminals, signals and exit statuses on Unix.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitCode};

use rustix::fs::{Mode, OFlags};
use rustix::io::FdFlags;
use rustix::process::{Pid, Signal, kill_process};
use rustix::{pty, termios};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;
use signal_hook::low_level::{emulate_default_handler, signal_name};

const STOPPING: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];

/// Our end, and the command's. In place of a terminal it gets another, so that it keeps its colours and its line buffering.
pub fn channel(stream: &(impl AsFd + IsTerminal)) -> io::Result<(File, File)> {
    let pipe = || io::pipe().map(|(ours, theirs)| (OwnedFd::from(ours), OwnedFd::from(theirs)));
    let terminal = stream.is_terminal().then(|| terminal_like(stream).ok()).flatten();
    terminal.map_or_else(pipe, Ok).map(|(ours, theirs)| (ours.into(), theirs.into()))
}

fn terminal_like(real: impl AsFd) -> io::Result<(OwnedFd, OwnedFd)> {
    let ours = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
    pty::grantpt(&ours)?;
    pty::unlockpt(&ours)?;
    let name = pty::ptsname(&ours, Vec::new())?;
    let theirs = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
    // The real terminal translates line ends, so this one must not.
    let mut modes = termios::tcgetattr(&real)?;
    modes.output_modes.remove(termios::OutputModes::OPOST);
    termios::tcsetattr(&theirs, termios::OptionalActions::Now, &modes)?;
    termios::tcsetwinsize(&theirs, termios::tcgetwinsize(&real)?)?;
    Ok((ours, theirs))
}

/// Whether both streams go to one place. One channel then keeps their order.
pub fn streams_are_joined() -> bool {
    let identity = |stream: &dyn AsFd| rustix::fs::fstat(stream).ok().map(|file| (file.st_dev, file.st_ino));
    identity(&io::stdout()).is_some_and(|stdout| identity(&io::stderr()) == Some(stdout))
}

pub struct Signals(SignalsInfo<WithOrigin>);

pub struct Ending {
    pub status: i32,
    pub signal: Option<&'static str>,
    pub was_interrupted: bool,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        // A handler would undo `nohup` for the command, since handlers are not inherited and ignoring is.
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let ignored =
            status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        let passed = STOPPING
            .into_iter()
            .chain([SIGUSR1, SIGUSR2])
            .filter(|signal| ignored.unwrap_or(0) >> (signal - 1) & 1 == 0);
        SignalsInfo::new(passed.chain([SIGCHLD])).map(Self)
    }

    pub fn wait_for(mut self, mut child: Child) -> io::Result<Ending> {
        let mut was_interrupted = false;
        let status = loop {
            let ended = child.try_wait()?;
            let arrived = if ended.is_some() { self.0.pending() } else { self.0.wait() };
            for origin in arrived.filter(|origin| origin.signal != SIGCHLD) {
                was_interrupted |= STOPPING.contains(&origin.signal);
                // What a terminal sends has reached the command already.
                if let Some(signal) =
                    Signal::from_named_raw(origin.signal).filter(|_| origin.process.is_some() && ended.is_none())
                {
                    let _ = kill_process(Pid::from_child(&child), signal);
                }
            }
            if let Some(status) = ended {
                break status;
            }
        };
        // From here on a signal is meant for us.
        for signal in STOPPING {
            signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into()))?;
        }
        let signal = status.signal();
        Ok(Ending {
            status: status.code().or(signal.map(|signal| 128 + signal)).unwrap_or(1),
            signal: signal.and_then(signal_name),
            was_interrupted: was_interrupted || signal == Some(SIGPIPE),
        })
    }
}

impl Ending {
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(self.status as u8)
    }

    /// A shell only leaves its loop if its child dies of the interrupt.
    pub fn pass_on(&self) -> ExitCode {
        if self.signal.is_some() && self.status == 128 + SIGINT {
            let _ = emulate_default_handler(SIGINT);
        }
        self.exit_code()
    }
}
