//! Cuts a stream into lines, and takes off what terminals, CI systems and test runners add to them.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// A longer line is read in pieces of this size.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Calls `visit` with each line that is not empty. A lone `\r` ends a line, as it does on a terminal.
pub fn for_each(input: impl Read, mut visit: impl FnMut(&str)) -> io::Result<()> {
    let mut input = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut emit = |bytes: &[u8]| match std::str::from_utf8(bytes) {
        Ok("") => {}
        Ok(text) => visit(&without_colour(text)),
        Err(_) => visit(&without_colour(&String::from_utf8_lossy(bytes))),
    };
    let (mut buffer, mut kept) = (vec![0; 64 << 10], 0);
    loop {
        let end = match input.read(&mut buffer[kept..]) {
            Ok(0) => break,
            Ok(count) => kept + count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let mut start = 0;
        for at in memchr::memchr2_iter(b'\n', b'\r', &buffer[kept..end]) {
            emit(&buffer[start..kept + at]);
            start = kept + at + 1;
        }
        buffer.copy_within(start..end, 0);
        kept = end - start;
        if kept == MAX_LINE_BYTES {
            emit(&buffer);
            kept = 0;
        } else if kept == buffer.len() {
            buffer.resize(kept * 2, 0);
        }
    }
    emit(&buffer[..kept]);
    Ok(())
}

fn without_colour(text: &str) -> Cow<'_, str> {
    match memchr::memchr(0x1b, text.as_bytes()) {
        Some(_) => anstream::adapter::strip_str(text).collect::<String>().into(),
        None => text.into(),
    }
}

/// The line as its tool wrote it, and the MSBuild project that was named after it.
pub fn undecorate(mut line: &str) -> (&str, Option<&str>) {
    while let Some(rest) = strip_prefix(line) {
        line = rest;
    }
    match line.trim_end().strip_suffix(".vcxproj]").and_then(|rest| rest.rsplit_once(" [")) {
        Some((text, project)) => (text, Some(project)),
        None => (line, None),
    }
}

fn strip_prefix(line: &str) -> Option<&str> {
    match *line.as_bytes().first()? {
        b'0'..=b'9' => timestamp(line).or_else(|| job_number(line)).or_else(|| seconds(line)),
        b' ' => job_number(line.trim_start()).filter(|_| !line.trim_start().contains(": ") || line.contains('>')),
        b'[' => {
            let (label, rest) = line[1..].split_once(']')?;
            let is_label =
                matches!(label, "build" | "cmake" | "ctest" | "proc" | "driver" | "main" | "stdout" | "stderr");
            let is_rank = label.strip_prefix("rank").is_some_and(is_number);
            let rest = if is_rank { rest.trim_start_matches(':') } else { rest };
            (is_label || is_rank || timestamp(label) == Some("")).then(|| one_space(rest))
        }
        // Docker's `#12 3.45 `, and the workflow commands of GitHub and Azure.
        b'#' => match line.strip_prefix("##[") {
            Some(rest) => Some(rest.split_once(']')?.1),
            // LLVM's test runner.
            None if line.starts_with("# | ") => Some(&line[4..]),
            None => seconds(line[1..].split_once(' ').filter(|(step, _)| is_number(step))?.1),
        },
        // Quoted in a mail or an issue.
        b'>' => line.strip_prefix("> "),
        // `gh run view --log` starts with the job and the step.
        _ => line.get(..line.floor_char_boundary(160)).filter(|head| head.len() > 30).and_then(|head| {
            let first = memchr::memchr(b'\t', head.as_bytes())?;
            let second = first + 1 + memchr::memchr(b'\t', &head.as_bytes()[first + 1..])?;
            timestamp(&line[second + 1..])
        }),
    }
}

/// `2025-01-31T10:00:00.123Z`, `2025-01-31 10:00:00,123` or `10:00:00`.
fn timestamp(line: &str) -> Option<&str> {
    let clock = match line.as_bytes() {
        [b'1' | b'2', _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _, b'T' | b' ', ..] => &line[11..],
        _ => line,
    };
    let [b'0'..=b'2', b'0'..=b'9', b':', _, b'0'..=b'9', b':', ..] = clock.as_bytes() else { return None };
    let rest = clock.trim_start_matches(|character: char| character.is_ascii_digit() || ":.,Z+-".contains(character));
    // GitLab adds the stream, as in `01E `.
    match one_space(rest).as_bytes() {
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E', b' ' | b'+', ..] => Some(&one_space(rest)[4..]),
        _ => Some(one_space(rest)),
    }
}

/// CTest's `1: `, and MSBuild's `1>` and `1:2>`.
fn job_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let after_node = rest.strip_prefix(':').map(|rest| rest.trim_start_matches(|digit: char| digit.is_ascii_digit()));
    let stripped = rest.strip_prefix(": ").or_else(|| after_node.unwrap_or(rest).strip_prefix('>'));
    stripped.or((rest == ":").then_some("")).filter(|_| rest.len() < line.len())
}

/// The `3.45 ` before each line of a step that failed in Docker.
fn seconds(line: &str) -> Option<&str> {
    let (number, rest) = line.split_once(' ')?;
    let (whole, fraction) = number.split_once('.')?;
    (is_number(whole) && is_number(fraction)).then_some(rest)
}

fn one_space(text: &str) -> &str {
    text.strip_prefix(' ').unwrap_or(text)
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Undoes the error records of Windows PowerShell, which prefix a program's standard error and wrap it.
#[derive(Default)]
pub struct PowerShell {
    is_seen: bool,
    unfinished: String,
}

impl PowerShell {
    const WIDTH: usize = 120;

    pub fn feed(&mut self, mut line: &str, mut visit: impl FnMut(&str)) {
        if let Some(rest) = Self::after_record_prefix(line) {
            (self.is_seen, line) = (true, rest);
        } else if !self.is_seen {
            return visit(line);
        }
        let start = line.trim_start();
        let is_record = line.starts_with("At line:") || line.starts_with("At ") && line.contains(" char:");
        if is_record || start.starts_with("+ ") {
            return self.flush(visit);
        }
        // It breaks after a space, or inside a word that fills the line.
        let is_cut = line.len() < Self::WIDTH && line.ends_with(' ') && !line.starts_with("FAILED: ")
            || line.len() == Self::WIDTH - 1;
        self.unfinished.push_str(line);
        if !is_cut || self.unfinished.len() > MAX_LINE_BYTES {
            self.flush(visit);
        }
    }

    pub fn flush(&mut self, mut visit: impl FnMut(&str)) {
        if !self.unfinished.is_empty() {
            visit(&self.unfinished);
            self.unfinished.clear();
        }
    }

    fn after_record_prefix(line: &str) -> Option<&str> {
        let space = memchr::memchr(b' ', line.as_bytes())?;
        let rest = line[space..].strip_prefix(" : ")?;
        let name = &line[..space];
        let is_tool =
            matches!(name.trim_end_matches(".exe"), "cmake" | "ninja" | "make" | "nmake" | "ctest" | "msbuild")
                || matches!(name.trim_end_matches(".exe"), "icx" | "icpx" | "icx-cl" | "dpcpp" | "clang++" | "g++")
                || name.starts_with(".\\") && name.ends_with(".exe") && !rest.contains("LNK");
        is_tool.then_some(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoration_comes_off() {
        for line in [
            "2025-01-31T10:00:00.1234567Z ld: x",
            "[2025-01-31T10:00:00.123Z] 12: ld: x",
            "build\tRun make\t2025-01-31T10:00:00.1234567Z ##[error]ld: x",
            "2025-01-31T10:00:00.123456Z 01E ld: x",
            "#12 3.456 ld: x",
            "[build] ld: x",
            "     2>ld: x [C:\\b\\a.vcxproj]",
            "10:00:00  ld: x",
        ] {
            assert_eq!(undecorate(line).0.trim_start(), "ld: x", "{line}");
        }
        for line in ["#12 0x00007fff in main ()", "[ 50%] Built target a", "    7 | int a;", "1 error generated."] {
            assert_eq!(undecorate(line).0, line);
        }
    }

    #[test]
    fn an_endless_line_is_read_in_pieces() {
        let mut lengths = Vec::new();
        for_each(io::repeat(b'x').take(2 * MAX_LINE_BYTES as u64 + 5), |line| lengths.push(line.len())).unwrap();
        assert_eq!(lengths, [MAX_LINE_BYTES, MAX_LINE_BYTES, 5]);
    }
}
