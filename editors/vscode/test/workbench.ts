// A real VS Code, as code-server under headless Chromium, with the packaged extension installed.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chromium, Page } from "playwright-core";

const userSettings = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "editor.scrollBeyondLastLine": false,
  "editor.minimap.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "terminal.integrated.gpuAcceleration": "off",
  "terminal.integrated.defaultProfile.linux": "bash",
  "window.commandCenter": false,
};

const chromiumFlags = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export class Workbench {
  private constructor(
    readonly page: Page,
    readonly project: string,
    readonly close: () => Promise<void>,
  ) {}

  static async start(trusted: boolean, prepare: (project: string) => void) {
    const home = mkdtempSync(join(tmpdir(), "sycl-vscode-"));
    const project = join(home, "signal");
    cpSync(join("..", "..", "tests", "editors", "project"), project, { recursive: true });
    prepare(project);
    write(join(home, "data", "User", "settings.json"), JSON.stringify(userSettings));

    const env = { ...process.env, HOME: home, HISTFILE: "", EXTENSIONS_GALLERY: "{}" };
    const folders = [`--config=${home}/config.yaml`, `--user-data-dir=${home}/data`, `--extensions-dir=${home}/extensions`];
    const common = [...folders, "--disable-telemetry", "--disable-update-check"];
    execFileSync("code-server", [...common, "--install-extension", process.env.VSIX ?? "sycl-analyzer.vsix"], { env });
    const serving = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-proxy", "--ignore-last-opened"];
    const trust = trusted ? ["--disable-workspace-trust"] : [];
    const server = spawn("code-server", [...common, ...serving, ...trust], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const stopServer = () => server.exitCode === null && server.pid && process.kill(-server.pid, "SIGKILL");
    process.once("exit", stopServer);
    const address = await new Promise<string>((resolve, reject) => {
      server.once("exit", () => reject(new Error("code-server ended")));
      server.stdout.on("data", (text) => {
        const found = /listening on (http:\S+)/.exec(String(text))?.[1];
        if (found) resolve(found);
      });
    });

    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath, args: chromiumFlags });
    const page = await browser.newPage({ viewport: { width: 1180, height: 790 } });
    page.setDefaultTimeout(45_000);
    await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
    await page.goto(`${address}?folder=${project}`);
    return new Workbench(page, project, async () => {
      await browser.close();
      process.off("exit", stopServer);
      if (stopServer()) await once(server, "exit");
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  async open(file: string) {
    await this.page.locator(".explorer-folders-view .monaco-list-row", { hasText: file }).dblclick();
    await this.page.locator(`.monaco-editor[data-uri$="${file}"] .view-line`).first().waitFor();
  }

  /** An editor that is still opening takes the focus, which closes the palette. */
  pick(query: string, title = query) {
    const timeout = 3000;
    return retry(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(query, { timeout });
      await this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click({ timeout });
    });
  }

  command(title: string) {
    return this.pick(`>${title}`, title);
  }

  goTo(line: number, column: number) {
    return retry(async () => {
      await this.pick(`:${line}:${column}`, String(line));
      await this.status(`Ln ${line}, Col ${column}`).waitFor({ timeout: 3000 });
      await this.page.locator(".editor-instance .monaco-editor.focused").first().waitFor({ timeout: 3000 });
    }, 5);
  }

  problem(rule: string) {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: rule });
  }

  status(text: string) {
    return this.page.locator(".statusbar-item", { hasText: text }).first();
  }

  /** A menu that is asked for just after the cursor moved may say that there is nothing. */
  async quickFix(title: string) {
    const focused = this.page.locator(".action-widget .monaco-list-row.focused");
    await retry(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await focused.waitFor({ timeout: 3000 });
    });
    await retry(async () => {
      if ((await focused.innerText()).includes(title)) return;
      await this.page.keyboard.press("ArrowDown");
      throw new Error(`no action "${title}"`);
    });
    await this.page.keyboard.press("Enter");
  }

  async screenshot(name: string) {
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
  }
}

export function write(path: string, text: string, mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

export async function retry(attempt: () => unknown, tries = 20) {
  try {
    await attempt();
  } catch (error) {
    if (tries <= 1) throw error;
    await new Promise((resolve) => setTimeout(resolve, 250));
    await retry(attempt, tries - 1);
  }
}
