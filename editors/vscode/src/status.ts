import * as vscode from "vscode";
import { Status } from "./protocol";
import { Server } from "./server";

/** The kernel count, and the problems that have no line to be shown on. Hidden where there is neither. */
export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("sycl-analyzer.status", vscode.StatusBarAlignment.Left);
  item.name = "SYCL Analyzer";
  return vscode.Disposable.from(
    item,
    server.onStatus((status) => update(item, status)),
  );
}

function update(item: vscode.StatusBarItem, status: Status | "stopped"): void {
  if (status === "stopped") {
    item.text = "$(error) SYCL: stopped";
    item.tooltip = "Restart the server";
    item.command = "sycl-analyzer.restart";
    item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
    item.show();
    return;
  }
  const hasProblems = status.problems.length > 0;
  item.text = `$(${hasProblems ? "warning" : "chip"}) SYCL: ${status.kernels} ${status.kernels === 1 ? "kernel" : "kernels"}`;
  item.tooltip = hasProblems ? status.problems.join("\n\n") : "Show the kernels";
  item.command = hasProblems ? "sycl-analyzer.doctor" : "sycl-analyzer.kernels.focus";
  item.backgroundColor = hasProblems ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  if (hasProblems || status.kernels > 0) item.show();
  else item.hide();
}
