// Builds a .vsix for this platform, with the server inside.
// Usage: npm run package [-- --server BINARY] [--target PLATFORM] [--out FILE]
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const { values: options } = parseArgs({
  options: {
    server: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    out: { type: "string", default: "sycl-analyzer.vsix" },
  },
});

/** @returns {string} the path of a release build of the server */
function buildServer() {
  const messages = execFileSync("cargo", ["build", "--release", "--locked", "--message-format=json-render-diagnostics"], {
    cwd: join("..", ".."),
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "inherit"],
  });
  return messages.trim().split("\n").map((line) => JSON.parse(line)).findLast((message) => message.executable).executable;
}

const server = options.server ?? buildServer();
rmSync("bin", { recursive: true, force: true });
mkdirSync("bin");
copyFileSync(server, join("bin", options.target.startsWith("win32") ? "sycl-analyzer.exe" : "sycl-analyzer"));
copyFileSync(join("..", "..", "LICENSE"), "LICENSE");
await build({
  entryPoints: ["src/extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
await createVSIX({
  packagePath: resolve(options.out),
  target: options.target,
  dependencies: false,
  allowMissingRepository: true,
});
