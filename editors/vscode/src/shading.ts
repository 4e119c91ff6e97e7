import * as vscode from "vscode";
import { Server, settings } from "./server";

/** Shades kernels and the functions that they reach. */
export function shadeDeviceCode(server: Server): vscode.Disposable {
  const backgroundColor = new vscode.ThemeColor("syclAnalyzer.deviceCodeBackground");
  const wholeLines = vscode.window.createTextEditorDecorationType({ backgroundColor, isWholeLine: true });
  const withinLine = vscode.window.createTextEditorDecorationType({ backgroundColor });
  const rangesByUri = new Map<string, vscode.Range[]>();

  const paint = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const ranges = (settings().get("shadeDeviceCode") ? rangesByUri.get(editor.document.uri.toString()) : undefined) ?? [];
      editor.setDecorations(wholeLines, ranges.filter((range) => !range.isSingleLine));
      editor.setDecorations(withinLine, ranges.filter((range) => range.isSingleLine));
    }
  };

  return vscode.Disposable.from(
    wholeLines,
    withinLine,
    server.onDeviceCode(({ uri, ranges }) => {
      const converted = ranges.map(({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character));
      rangesByUri.set(vscode.Uri.parse(uri).toString(), converted);
      paint();
    }),
    server.onStatus((status) => {
      if (status !== "stopped") return;
      rangesByUri.clear();
      paint();
    }),
    vscode.window.onDidChangeVisibleTextEditors(paint),
    vscode.workspace.onDidChangeConfiguration(paint),
    vscode.workspace.onDidCloseTextDocument((document) => rangesByUri.delete(document.uri.toString())),
  );
}
