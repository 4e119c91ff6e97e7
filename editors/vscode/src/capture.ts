import * as vscode from "vscode";
import { buildOutputRequest } from "./protocol";
import { Server, settings } from "./server";
import { Transcript } from "./transcript";

const QUIET_MILLISECONDS = 400;

/** Sends the output of tasks and typed commands to the server, which tells builds from all else. */
export function captureBuildOutput(server: Server): vscode.Disposable {
  const endings = new WeakMap<vscode.TerminalShellExecution, (exitCode: number | undefined) => void>();
  return vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(({ execution }) => {
      // Our own reports look like a compiler's, and `sycl-analyzer run` hands its output over by itself.
      if (!settings().get("captureBuildOutput") || /(^|[\s/\\])sycl-analyzer(\.exe)?["']?\s/.test(execution.commandLine.value)) return;
      void capture(server, execution, new Promise((resolve) => endings.set(execution, resolve)));
    }),
    vscode.window.onDidEndTerminalShellExecution(({ execution, exitCode }) => endings.get(execution)?.(exitCode)),
  );
}

async function capture(server: Server, execution: vscode.TerminalShellExecution, ended: Promise<number | undefined>): Promise<void> {
  const transcript = new Transcript();
  const cwd = execution.cwd?.toString();
  const send = (outcome: { command?: string; exitCode?: number }): void => {
    const text = transcript.take();
    // A failure is in the server's log, and a restart in mid-request needs no word.
    if (text.trim()) server.client?.sendRequest(buildOutputRequest, { text, cwd, ...outcome }).catch(() => undefined);
  };
  const quiet = setTimeout(() => {
    if (transcript.endsAtPrompt()) send({});
  }, QUIET_MILLISECONDS);
  // Output is lost unless `read` is called before the first `await`.
  for await (const chunk of execution.read()) {
    transcript.append(chunk);
    quiet.refresh();
  }
  clearTimeout(quiet);
  const exitCode = await ended;
  send({ command: execution.commandLine.value, exitCode });
}
