import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { Transcript } from "../src/transcript";
import { retry, Workbench, write } from "./workbench";

describe("a transcript", () => {
  it("keeps both ends of endless output", () => {
    const transcript = new Transcript();
    for (const chunk of ["first\n", ...Array(40).fill("x".repeat(1 << 20)), "last\n"]) transcript.append(chunk);
    const text = transcript.take();
    assert.ok(text.startsWith("first\n") && text.endsWith("last\n") && text.length < 14 << 20);
  });

  it("knows a nested shell's prompt from a pause in a build", () => {
    const transcript = new Transcript();
    transcript.append("[ 50%] Building CXX object main.cpp.o\r\n");
    assert.ok(!transcript.endsAtPrompt());
    transcript.append("\x1b]0;box\x07\x1b[32mroot@box\x1b[0m:/src# \x1b[?2004h");
    assert.ok(transcript.endsAtPrompt());
  });
});

describe("with no settings", () => {
  let editor: Workbench;
  const read = (file: string) => readFileSync(join(editor.project, file), "utf8");

  before(async () => {
    editor = await Workbench.start(true, (project) => {
      const group = { kind: "build", isDefault: true };
      const task = { label: "build it", type: "shell", command: "cmake --build build", problemMatcher: [], group };
      write(join(project, ".vscode", "tasks.json"), JSON.stringify({ version: "2.0.0", tasks: [task] }));
      write(join(project, "run.log"), "./app: error while loading shared libraries: libsycl.so.8: cannot open shared object file\n");
      execFileSync("cmake", ["-S", project, "-B", join(project, "build")]);
    });
    await editor.open("signal.cpp");
  });
  afterEach((test) => editor.screenshot(test.name.replaceAll(/\W+/g, "-")));
  after(() => editor.close());

  it("shows a hazard, the device code and the kernels", async () => {
    await editor.page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
    await editor.page.locator(".view-overlays [class*=TextEditorDecorationType]").first().waitFor({ state: "attached" });
    await editor.page.locator(".codelens-decoration", { hasText: /reached.by.1.kernel:.Smooth/ }).waitFor();
    await editor.status("SYCL: 1 kernel").click();
    await editor.page.locator(".pane .monaco-list-row", { hasText: "in first_level, line 9" }).click();
    await editor.status("Ln 9, Col 35").waitFor();
    await editor.page.keyboard.press("Control+Shift+M");
    assert.match(await editor.problem("missing-wait").innerText(), /Ln 14, Col 17/);
  });

  it("answers a hover", async () => {
    await editor.goTo(17, 15);
    await editor.command("Show or Focus Hover");
    await editor.page.locator(".monaco-hover", { hasText: "points to device USM" }).waitFor();
  });

  it("leads from a function to its kernel", async () => {
    await editor.page.keyboard.press("Escape");
    await editor.page.locator(".codelens-decoration a").click();
    await editor.status("Ln 9, Col 35").waitFor();
  });

  it("opens the page of a rule", async () => {
    await editor.problem("missing-wait").dblclick();
    await editor.quickFix("Open the page");
    await editor.page.locator(".tab", { hasText: "Preview missing-wait.md" }).click({ button: "middle" });
  });

  it("applies a fix, which clears the hazard", async () => {
    await editor.problem("missing-wait").dblclick();
    await editor.quickFix("Wait");
    await editor.problem("missing-wait").waitFor({ state: "detached" });
    await editor.page.keyboard.press("Control+S");
    await retry(() => assert.ok(read("signal.cpp").includes("n * sizeof(float)).wait();")));
  });

  it("puts a task's failed link on CMakeLists.txt", async () => {
    await editor.command("Run Build Task");
    await editor.page.locator(".terminal-wrapper.active", { hasText: /Terminal.will.be.reused/ }).waitFor();
    await editor.command("Focus on Problems View");
    await editor.problem("cxx11-abi-mismatch").filter({ has: editor.page.locator(".codicon-error") }).dblclick();
    await editor.page.locator(".tab.active", { hasText: "CMakeLists.txt" }).waitFor();
    await editor.page.locator('.monaco-editor.focused[data-uri$="CMakeLists.txt"]').waitFor();
    await editor.status("Ln 6,").waitFor();
    assert.match(await editor.problem("cxx11-abi-mismatch").innerText(), /Ln 6,/);
  });

  it("moves it with an edit, and clears it after a good build in a terminal", async () => {
    await editor.goTo(6, 69);
    for (const key of ["Backspace", "1", "Control+Home", "Enter", "Control+S"]) await editor.page.keyboard.press(key);
    await editor.problem("cxx11-abi-mismatch").filter({ hasText: "Ln 7," }).waitFor();
    await retry(() => assert.ok(read("CMakeLists.txt").includes("ABI=1)")));
    await editor.command("Terminal: Create New Terminal");
    const terminal = editor.page.locator(".terminal-wrapper.active");
    // The mark beside the prompt shows that commands can be captured.
    await terminal.locator(".terminal-command-decoration.default").waitFor({ state: "attached" });
    await terminal.locator(".xterm-helper-textarea").first().pressSequentially("cmake --build build\n");
    await terminal.filter({ hasText: /Built.target.app/ }).waitFor();
    await editor.command("Focus on Problems View");
    await editor.page.locator(".markers-panel", { hasText: "No problems have been detected" }).waitFor();
  });

  it("explains a log whose cause has no file", async () => {
    await editor.command("SYCL: Explain a Log File");
    await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "run.log" }).click();
    await editor.page.locator(".notification-toast", { hasText: "runtime-library-not-found" }).waitFor();
    await editor.status("SYCL: 1 kernel").locator(".codicon-warning").waitFor();
  });

  it("restarts", async () => {
    await editor.command("SYCL: Restart Server");
    await editor.status("SYCL: 1 kernel").locator(".codicon-chip").waitFor();
  });

  it("runs doctor", async () => {
    await editor.command("SYCL: Run Doctor");
    await editor.page.locator(".output-view .view-line", { hasText: /sycl|device/i }).first().waitFor();
  });
});

it("does not run the program that an untrusted workspace names", async () => {
  const editor = await Workbench.start(false, (project) => {
    const other = join(project, "other-server");
    write(other, `#!/bin/sh\ntouch "${project}/was-run"\n`, 0o755);
    write(join(project, ".vscode", "settings.json"), JSON.stringify({ "sycl-analyzer.server.path": other }));
  });
  try {
    await editor.open("signal.cpp");
    await editor.status("Restricted Mode").waitFor();
    await editor.page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
    assert.ok(!existsSync(join(editor.project, "was-run")));
  } finally {
    await editor.close();
  }
});
