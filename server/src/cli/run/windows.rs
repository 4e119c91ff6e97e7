//! Pipes and exit statuses on Windows, where the console itself sends Ctrl-C to the command.

use std::fs::File;
use std::io;
use std::os::windows::io::OwnedHandle;
use std::process::{Child, ExitCode};

/// Our end, and the command's.
pub fn channel<Stream>(_: &Stream) -> io::Result<(File, File)> {
    io::pipe().map(|(ours, theirs)| (OwnedHandle::from(ours).into(), OwnedHandle::from(theirs).into()))
}

pub fn streams_are_joined() -> bool {
    false
}

pub struct Signals;

pub struct Ending {
    pub status: i32,
    pub signal: Option<&'static str>,
    pub was_interrupted: bool,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn wait_for(self, mut child: Child) -> io::Result<Ending> {
        Ok(Ending { status: child.wait()?.code().unwrap_or(1), signal: None, was_interrupted: false })
    }
}

impl Ending {
    /// A status here has 32 bits, which `ExitCode` cannot hold.
    pub fn exit_code(&self) -> ExitCode {
        u8::try_from(self.status).map_or_else(|_| std::process::exit(self.status), ExitCode::from)
    }

    pub fn pass_on(&self) -> ExitCode {
        self.exit_code()
    }
}
