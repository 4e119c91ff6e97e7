import * as vscode from "vscode";
import { Kernel, kernelsRequest } from "./protocol";
import { Server } from "./server";

interface KernelFile {
  uri: vscode.Uri;
  kernels: Kernel[];
}

/** The view of the workspace's kernels, by file. */
export function showKernels(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  const treeDataProvider: vscode.TreeDataProvider<KernelFile | Kernel> = {
    onDidChangeTreeData: changed.event,
    getChildren: (parent) => (parent ? ("kernels" in parent ? parent.kernels : []) : kernelFiles(server)),
    getTreeItem: (node) => ("kernels" in node ? fileItem(node) : kernelItem(node)),
  };
  return vscode.Disposable.from(
    changed,
    vscode.window.createTreeView("sycl-analyzer.kernels", { treeDataProvider, showCollapseAll: true }),
    server.onStatus((status) => {
      void vscode.commands.executeCommand("setContext", "sycl-analyzer.hasKernels", status !== "stopped" && status.kernels > 0);
      changed.fire(undefined);
    }),
  );
}

async function kernelFiles(server: Server): Promise<KernelFile[]> {
  const files = new Map<string, KernelFile>();
  for (const kernel of (await server.client?.sendRequest(kernelsRequest, {})) ?? []) {
    const file = files.get(kernel.location.uri) ?? { uri: vscode.Uri.parse(kernel.location.uri), kernels: [] };
    file.kernels.push(kernel);
    files.set(kernel.location.uri, file);
  }
  return [...files.values()];
}

function fileItem(file: KernelFile): vscode.TreeItem {
  const item = new vscode.TreeItem(file.uri, vscode.TreeItemCollapsibleState.Expanded);
  item.id = file.uri.toString();
  item.description = true;
  item.iconPath = vscode.ThemeIcon.File;
  return item;
}

function kernelItem(kernel: Kernel): vscode.TreeItem {
  const { line, character } = kernel.location.range.start;
  const item = new vscode.TreeItem(kernel.name);
  item.description = kernel.function && kernel.function !== kernel.name ? `in ${kernel.function}, line ${line + 1}` : `line ${line + 1}`;
  item.iconPath = new vscode.ThemeIcon("chip");
  item.command = {
    title: "Open",
    command: "vscode.open",
    arguments: [vscode.Uri.parse(kernel.location.uri), { selection: new vscode.Range(line, character, line, character) }],
  };
  return item;
}
