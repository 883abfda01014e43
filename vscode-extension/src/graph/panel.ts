/** The flow graph's panel, which follows the cursor and the edits. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { Anchor, isIr } from "../documents";
import type { FlowGraph } from "../protocol";
import { Refresher } from "../refresher";
import type { Server } from "../server";
import { Layout } from "./layout";
import type { FromPage, ToPage } from "./messages";

const PAUSE_MS = 200;
const DRAWING = { location: vscode.ProgressLocation.Window, title: "irsight: drawing" };

export class GraphPanel {
  private static current?: GraphPanel;

  private readonly panel = vscode.window.createWebviewPanel(
    "irsight.flowGraph",
    "Flow Graph",
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    {
      enableScripts: true,
      enableForms: false,
      retainContextWhenHidden: true,
      localResourceRoots: [vscode.Uri.file(__dirname)],
    },
  );
  private readonly layout = new Layout();
  private readonly refresher = new Refresher(
    (token) => this.draw(token),
    (text) => this.post({ kind: "notice", text }),
  );
  /** The function in the picture, as it was at `version` of its document. */
  private drawn?: { graph: FlowGraph; start: Anchor; version: number };
  private ready = false;

  static show(server: Server, document: vscode.TextDocument, position: vscode.Position): void {
    const cursor = new Anchor(document, position);
    const self = (GraphPanel.current ??= new GraphPanel(server, cursor));
    self.panel.reveal(undefined, true);
    self.moveTo(cursor);
  }

  private constructor(
    private readonly server: Server,
    private cursor: Anchor,
  ) {
    const subscriptions = vscode.Disposable.from(
      this.refresher,
      this.layout,
      this.panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      this.panel.onDidChangeViewState(() => this.refresher.request(0)),
      server.onDidStart(() => this.refresher.request(0)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.followCursor(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === vscode.window.activeTextEditor) this.followCursor(textEditor);
      }),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
    );
    this.panel.onDidDispose(() => {
      GraphPanel.current = undefined;
      subscriptions.dispose();
    });
    this.panel.webview.html = page(this.panel.webview);
  }

  private followCursor(editor: vscode.TextEditor | undefined): void {
    if (editor && isIr(editor.document)) {
      this.moveTo(new Anchor(editor.document, editor.selection.active));
    }
  }

  private followEdit(event: vscode.TextDocumentChangeEvent): void {
    for (const anchor of [this.cursor, this.drawn?.start]) {
      if (anchor?.document === event.document) {
        anchor.follow(event);
        this.refresher.request(PAUSE_MS);
      }
    }
  }

  private moveTo(cursor: Anchor): void {
    this.cursor = cursor;
    this.markCursor();
    this.refresher.request(PAUSE_MS);
  }

  private async draw(token: vscode.CancellationToken): Promise<void> {
    if (!this.ready || !this.panel.visible) return;
    // While the cursor is between functions, the last one stays.
    for (const { document, position } of [this.cursor, this.drawn?.start ?? []].flat()) {
      if (document.isClosed) continue;
      const { version } = document;
      const graph = await this.server.flowGraph(document, position, token);
      if (token.isCancellationRequested) return;
      if (!graph) continue;
      if (graph.dot !== this.drawn?.graph.dot) {
        const svg = await vscode.window.withProgress(DRAWING, () => this.layout.render(graph.dot));
        if (token.isCancellationRequested) return;
        this.post({ kind: "graph", svg, subject: `${document.uri} ${graph.function}` });
        this.panel.title = `Flow Graph: ${graph.function}`;
      }
      const start = new Anchor(document, new vscode.Position(graph.range.start.line, 0));
      this.drawn = { graph, start, version };
      return this.markCursor();
    }
    this.post({ kind: "notice", text: "Put the cursor in a function to see its flow graph." });
  }

  private markCursor(): void {
    const { drawn, cursor } = this;
    if (!drawn || drawn.version !== drawn.start.document.version) return;
    const { start, end } = drawn.graph.range;
    const { line } = cursor.position;
    const inside =
      cursor.document === drawn.start.document && start.line <= line && line <= end.line;
    this.post({ kind: "cursor", line: inside ? line + 1 : null });
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.kind === "ready") {
      // Also sent when the page is loaded anew, as after a move to another window.
      this.ready = true;
      this.drawn = undefined;
      this.refresher.request(0);
    } else if (this.drawn) {
      const { graph, start } = this.drawn;
      const movedBy = start.position.line - graph.range.start.line;
      await reveal(start.document.uri, message.line - 1 + movedBy);
    }
  }

  private post(message: ToPage): void {
    if (message.kind === "notice") {
      this.drawn = undefined;
      this.panel.title = "Flow Graph";
    }
    void this.panel.webview.postMessage(message);
  }
}

async function reveal(uri: vscode.Uri, line: number): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uri);
  const text = document.lineAt(document.validatePosition(new vscode.Position(line, 0)));
  const start = text.range.start.with({ character: text.firstNonWhitespaceCharacterIndex });
  const visible = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  await vscode.window.showTextDocument(document, {
    viewColumn: visible?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(start, start),
  });
}

function page(webview: vscode.Webview): string {
  return readFileSync(join(__dirname, "graph.html"), "utf8")
    .replaceAll("{{source}}", webview.cspSource)
    .replaceAll("{{folder}}", webview.asWebviewUri(vscode.Uri.file(__dirname)).toString());
}
