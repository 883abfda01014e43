/** Ties the commands to the server, the previews and the flow graph. */

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient/node";
import { isIr } from "./documents";
import { recognizeDumps } from "./dumps";
import { GraphPanel } from "./graph/panel";
import { Previews } from "./preview/previews";
import { Server } from "./server";

let stopServer: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server();
  const previews = new Previews(server);
  stopServer = () => server.stop();

  // In a preview, a command on the file means the file that is previewed.
  const file = () => previews.active?.source ?? cursor()[0];
  const commands = {
    optimizeFile: () => server.optimize(file()),
    optimizeFunction: () => server.optimize(...cursor()),
    previewFile: () => previews.show(file()),
    previewFunction: () => previews.show(...cursor()),
    previewRule: () => previews.chooseRule(file(), previews.active?.position),
    applyPreview: () => previews.apply(),
    showFlowGraph: async (uri?: unknown, position?: Position) => {
      const [document, at] =
        typeof uri === "string" && position ? await place(uri, position) : cursor();
      GraphPanel.show(server, document, at);
    },
    restart: () => server.restart(),
    showLog: () => server.log.show(),
  };

  context.subscriptions.push(server, previews, recognizeDumps());
  for (const [name, run] of Object.entries(commands)) {
    const command = async (...args: []) => {
      try {
        await run(...args);
      } catch (error) {
        void vscode.window.showErrorMessage((error as Error).message);
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`irsight.${name}`, command));
  }
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}

type Place = [vscode.TextDocument, vscode.Position];

function cursor(): Place {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isIr(editor.document)) {
    throw new Error("irsight works on an IR file or an untitled buffer. Open one first.");
  }
  return [editor.document, editor.selection.active];
}

/** A place as the server names it. */
async function place(uri: string, { line, character }: Position): Promise<Place> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  return [document, new vscode.Position(line, character)];
}
