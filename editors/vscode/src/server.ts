import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  LanguageClientOptions,
  Middleware,
  State,
} from "vscode-languageclient/node";
import { DeviceCode, deviceCodeNotification, KernelsParams, kernelsRequest, Status, statusNotification } from "./protocol";

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("sycl-analyzer");
}

function serverSettings(): Record<string, unknown> {
  return Object.fromEntries(["codeLens", "inlayHints", "buildLogs"].map((name) => [name, settings().get(name)]));
}

/** The language server, across restarts. */
export class Server {
  private current: LanguageClient | undefined;
  private restarting = Promise.resolve();
  private readonly status = new vscode.EventEmitter<Status | "stopped">();
  private readonly deviceCode = new vscode.EventEmitter<DeviceCode>();
  private readonly output = vscode.window.createOutputChannel("SYCL Analyzer", { log: true });
  private readonly listener = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("sycl-analyzer.server.path")) void this.restart();
    else if (change.affectsConfiguration("sycl-analyzer")) {
      void this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings: serverSettings() });
    }
  });

  readonly onStatus = this.status.event;
  readonly onDeviceCode = this.deviceCode.event;

  constructor(private readonly extensionPath: string) {}

  get client(): LanguageClient | undefined {
    return this.current?.isRunning() ? this.current : undefined;
  }

  /** It runs in the extension's folder, so that a bare or relative name never finds a workspace's file. */
  get program(): { command: string; options: { cwd: string } } {
    const bundled = join(this.extensionPath, "bin", process.platform === "win32" ? "sycl-analyzer.exe" : "sycl-analyzer");
    const command = settings().get<string>("server.path", "") || (existsSync(bundled) ? bundled : "sycl-analyzer");
    return { command, options: { cwd: this.extensionPath } };
  }

  restart(): Promise<void> {
    this.restarting = this.restarting.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.restarting;
  }

  async dispose(): Promise<void> {
    await this.stop();
    vscode.Disposable.from(this.listener, this.status, this.deviceCode, this.output).dispose();
  }

  private async start(): Promise<void> {
    const client = new LanguageClient("sycl-analyzer", "SYCL Analyzer", { ...this.program, args: ["server"] }, this.options());
    this.current = client;
    client.onNotification(statusNotification, (status) => this.status.fire(status));
    client.onNotification(deviceCodeNotification, (code) => this.deviceCode.fire(code));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.status.fire("stopped");
    });
    try {
      await client.start();
    } catch {
      // The client has shown the reason.
      this.status.fire("stopped");
    }
  }

  private async stop(): Promise<void> {
    await this.current?.dispose().catch((error: unknown) => this.output.warn(String(error)));
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: [
        { scheme: "file", language: "cpp" },
        { scheme: "file", language: "c" },
        { scheme: "untitled", language: "cpp" },
        // Build findings move with the edits of these.
        { scheme: "file", language: "makefile" },
        { scheme: "file", pattern: "**/{CMakeLists.txt,*.cmake}" },
      ],
      initializationOptions: () => ({ pushDiagnostics: true, notifications: true, ...serverSettings() }),
      outputChannel: this.output,
      middleware: this.middleware(),
    };
  }

  /** VS Code has better ways to show a list of places, and a page, than the protocol's. */
  private middleware(): Middleware {
    return {
      executeCommand: async (command, args, next): Promise<unknown> => {
        const client = this.client;
        if (command !== "sycl-analyzer.goToKernel" || !client) return next(command, args);
        const [at] = args as [Required<KernelsParams>];
        const convert = client.protocol2CodeConverter;
        const places = (await client.sendRequest(kernelsRequest, at)).map(({ location }) => convert.asLocation(location));
        const from = [convert.asUri(at.uri), convert.asPosition(at.position)];
        return vscode.commands.executeCommand("editor.action.goToLocations", ...from, places, "peek");
      },
      window: {
        showDocument: async (params, token, next) => {
          if (!params.uri.endsWith(".md")) return next(params, token);
          await vscode.commands.executeCommand("markdown.showPreviewToSide", vscode.Uri.parse(params.uri));
          return { success: true };
        },
      },
    };
  }
}
