import { spawn } from "node:child_process";
import * as vscode from "vscode";
import { buildOutputRequest, clearBuildFindingsNotification } from "./protocol";
import { Server } from "./server";

export function registerCommands(server: Server): vscode.Disposable {
  const doctorOutput = vscode.window.createOutputChannel("SYCL Doctor");
  return vscode.Disposable.from(
    doctorOutput,
    vscode.commands.registerCommand("sycl-analyzer.restart", () => server.restart()),
    vscode.commands.registerCommand("sycl-analyzer.doctor", () => runDoctor(server, doctorOutput)),
    vscode.commands.registerCommand("sycl-analyzer.explainLog", (log?: vscode.Uri) => explainLog(server, log)),
    vscode.commands.registerCommand("sycl-analyzer.clearBuildFindings", () =>
      server.client?.sendNotification(clearBuildFindingsNotification),
    ),
  );
}

function runDoctor(server: Server, output: vscode.OutputChannel): void {
  output.clear();
  output.show(true);
  const { command, options } = server.program;
  const doctor = spawn(command, ["doctor"], { ...options, stdio: ["ignore", "pipe", "pipe"] });
  for (const stream of [doctor.stdout, doctor.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => output.append(text));
  }
  doctor.on("error", (error) => output.appendLine(`Cannot run ${command}: ${error.message}`));
}

async function explainLog(server: Server, given?: vscode.Uri): Promise<void> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const log = given ?? (await vscode.window.showOpenDialog({ title: "Explain a build or run log", defaultUri }))?.[0];
  if (!log) return;
  if (!server.client) throw new Error("The SYCL server is not running.");
  const { findings } = await server.client.sendRequest(buildOutputRequest, { uri: log.toString() });
  if (findings > 0) await vscode.commands.executeCommand("workbench.actions.view.problems");
  else void vscode.window.showInformationMessage("The log shows no failure.");
}
