"""Measures a language server on one file: ours, or clangd.

    python3 benches/lsp.py FILE [--root DIR] [--header FILE] -- sycl-analyzer server
    python3 benches/lsp.py FILE --endurance 0 -- clangd --background-index=false

Prints one JSON object. Times are wall-clock milliseconds, debouncing included. Memory is read from /proc.
Nothing is written to disk, except that `--save-header` changes the header and puts it back.
"""

from __future__ import annotations

import argparse
import json
import os
import queue
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

Json = dict[str, Any]

TIMEOUT_SECONDS = 120
STATEMENT = re.compile(r"^\s+(?P<name>\w+)[\w.>\-\[\]]*(\(| [-+*]?= ).*;\s*$")


@dataclass
class Latency:
    p50: float
    p95: float

    @staticmethod
    def of(samples: Sequence[float]) -> Latency:
        ordered = sorted(samples)
        return Latency(round(statistics.median(ordered), 2), round(ordered[len(ordered) * 95 // 100], 2))


@dataclass
class Measurement:
    start_ms: float
    """From starting the process to the file's first diagnostics; the median."""
    diagnostics: int
    edit_ms: Latency
    hover_ms: Latency
    code_action_ms: Latency
    header_edit_ms: Latency | None
    """From an edit of the header until the file's diagnostics are up to date."""
    peak_mb: float
    """After all of the above."""
    endurance_mb: list[float]
    """Resident memory after each fifth of the endurance edits."""


class Server:
    def __init__(self, command: Sequence[str], root: Path | None) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.messages: queue.SimpleQueue[Json] = queue.SimpleQueue()
        self.versions: dict[Path, int] = {}
        self.last_id = 0
        threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True).start()
        capabilities = {"textDocument": {"publishDiagnostics": {"relatedInformation": True, "versionSupport": True}}}
        params = {"processId": os.getpid(), "rootUri": root and root.as_uri(), "capabilities": capabilities}
        self.name: str = self.request("initialize", params)["result"]["serverInfo"]["name"]
        self.send("initialized", {})

    def _read(self, output: IO[bytes]) -> None:
        while header := output.readline():
            while output.readline().strip():
                pass
            self.messages.put(json.loads(output.read(int(header.split(b":")[1]))))
        self.messages.put({})

    def send(self, method: str, params: Json, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self, is_wanted: Callable[[Json], bool]) -> Json:
        while not is_wanted(message := self.messages.get(timeout=TIMEOUT_SECONDS)):
            if not message:
                raise RuntimeError(f"the server ended with status {self.process.wait()}")
        return message

    def request(self, method: str, params: Json) -> Json:
        self.last_id += 1
        self.send(method, params, id=self.last_id)
        response = self.receive(lambda message: message.get("id") == self.last_id and "method" not in message)
        if "error" in response:
            raise RuntimeError(f"{method}: {response['error']}")
        return response

    def open(self, path: Path) -> list[Json]:
        self.versions[path] = 1
        document = {"uri": path.as_uri(), "languageId": "cpp", "version": 1, "text": read(path)}
        self.send("textDocument/didOpen", {"textDocument": document})
        return self.diagnostics(path)

    def toggle_line(self, path: Path, line: int, text: str) -> None:
        """Inserts a line, or on every second call deletes it again."""
        self.versions[path] += 1
        inserts = self.versions[path] % 2 == 0
        span = {"start": {"line": line, "character": 0}, "end": {"line": line + (not inserts), "character": 0}}
        document = {"uri": path.as_uri(), "version": self.versions[path]}
        changes = [{"range": span, "text": text + "\n" if inserts else ""}]
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def diagnostics(self, path: Path) -> list[Json]:
        """Waits for those of the file's present version."""

        def is_current(message: Json) -> bool:
            params = message.get("params") or {}
            is_diagnostics = message.get("method") == "textDocument/publishDiagnostics"
            return is_diagnostics and (params["uri"], params.get("version")) == (path.as_uri(), self.versions[path])

        return list(self.receive(is_current)["params"]["diagnostics"])

    def memory_mb(self, field: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return round(int(status.split(f"{field}:")[1].split()[0]) / 1024, 1)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def milliseconds(since: float) -> float:
    return (time.perf_counter() - since) * 1000


def statements(path: Path, count: int) -> list[Json]:
    """Positions of statements, spread over the file, before which another can stand."""
    lines = read(path).split("\n")
    found = [
        {"line": number, "character": match.start("name")}
        for number, line in enumerate(lines)
        if (match := STATEMENT.match(line))
        and match["name"] != "static_assert"
        and lines[number - 1].rstrip().endswith((";", "{"))
        and not lines[number - 1].lstrip().startswith("for")
    ]
    if not found:
        raise ValueError(f"{path} has no statement to edit beside")
    return [found[index * len(found) // count] for index in range(count)]


def time_start(command: Sequence[str], path: Path, root: Path | None) -> float:
    started = time.perf_counter()
    with closing(Server(command, root)) as server:
        server.open(path)
        return milliseconds(started)


def time_edits(server: Server, path: Path, count: int, pause: float = 0.0) -> list[float]:
    """Adds a declaration at each site and takes it away again. Both count as edits."""
    samples = []
    for index, site in enumerate(statements(path, max(count // 2, 1))):
        for _ in range(2):
            started = time.perf_counter()
            server.toggle_line(path, site["line"], f"[[maybe_unused]] int probe_{index} = {index};")
            server.diagnostics(path)
            samples.append(milliseconds(started))
            time.sleep(pause)
    return samples


def time_requests(server: Server, method: str, path: Path, positions: Sequence[Json]) -> Latency:
    samples = []
    for at in positions:
        params = {"position": at, "range": {"start": at, "end": at}, "context": {"diagnostics": []}}
        started = time.perf_counter()
        server.request(method, {"textDocument": {"uri": path.as_uri()}, **params})
        samples.append(milliseconds(started))
    return Latency.of(samples)


def time_header_edits(server: Server, path: Path, header: Path, count: int, save: bool) -> Latency:
    """We follow the buffer, and hold a pull until it is up to date. clangd waits for a save, and then pushes."""
    original, samples = header.read_bytes(), []
    end = read(header).count("\n")
    server.open(header)
    try:
        for index in range(count):
            probe = f"extern int header_probe_{index};"
            if save:
                header.write_bytes(original + (f"\n{probe}\n".encode() if index % 2 == 0 else b""))
            started = time.perf_counter()
            server.toggle_line(header, end, probe)
            if server.name == "sycl-analyzer":
                server.request("textDocument/diagnostic", {"textDocument": {"uri": path.as_uri()}})
            else:
                server.send("textDocument/didSave", {"textDocument": {"uri": header.as_uri()}})
                server.diagnostics(path)
            samples.append(milliseconds(started))
            time.sleep(0.05)
    finally:
        if save:
            header.write_bytes(original)
    return Latency.of(samples)


def measure(
    command: Sequence[str],
    path: Path,
    *,
    root: Path | None = None,
    header: Path | None = None,
    save_header: bool = False,
    starts: int = 5,
    edits: int = 80,
    endurance: int = 10_000,
) -> Measurement:
    """With a `root`, that is the workspace folder, and our server has checked all of it before the edits begin."""
    path, root, header = path.resolve(), root and root.resolve(), header and header.resolve()
    start_ms = round(statistics.median(time_start(command, path, root) for _ in range(starts)), 2)
    with closing(Server(command, root)) as server:
        found = server.open(path)
        if server.name == "sycl-analyzer":
            server.request("sycl/kernels", {})
        elif header and not save_header:
            raise ValueError(f"{server.name} only sees a header that is saved")
        edit_ms = Latency.of(time_edits(server, path, edits, pause=0.02))
        sites = statements(path, 40)
        hover_ms = time_requests(server, "textDocument/hover", path, sites)
        on_findings = [diagnostic["range"]["start"] for diagnostic in found[:40]]
        code_action_ms = time_requests(server, "textDocument/codeAction", path, on_findings + sites[len(on_findings) :])
        header_edit_ms = time_header_edits(server, path, header, 10, save_header) if header else None
        peak_mb, endurance_mb = server.memory_mb("VmHWM"), []
        for _ in range(5 if endurance else 0):
            time_edits(server, path, endurance // 5)
            endurance_mb.append(server.memory_mb("VmRSS"))
    return Measurement(start_ms, len(found), edit_ms, hover_ms, code_action_ms, header_edit_ms, peak_mb, endurance_mb)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path, metavar="FILE")
    parser.add_argument("--root", type=Path, help="the workspace folder; without it FILE is opened alone")
    parser.add_argument("--header", type=Path, help="a header that FILE includes")
    parser.add_argument("--save-header", action="store_true", help="also write the header, as clangd needs")
    parser.add_argument("--starts", type=int, default=5)
    parser.add_argument("--edits", type=int, default=80)
    parser.add_argument("--endurance", type=int, default=10_000, help="edits over which memory is watched")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options, command = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    if not command:
        parser.error("give the server's command after --")
    print(json.dumps(asdict(measure(command, **vars(options)))))


if __name__ == "__main__":
    main()
