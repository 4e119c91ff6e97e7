import * as vscode from "vscode";
import { captureBuildOutput } from "./capture";
import { registerCommands } from "./commands";
import { showKernels } from "./kernels";
import { Server } from "./server";
import { shadeDeviceCode } from "./shading";
import { showStatus } from "./status";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  server = new Server(context.extensionPath);
  context.subscriptions.push(
    captureBuildOutput(server),
    registerCommands(server),
    shadeDeviceCode(server),
    showKernels(server),
    showStatus(server),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.dispose();
}
