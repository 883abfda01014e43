/** One preview: a document beside what the optimizer would make of it, kept up to date. */

import { posix } from "node:path";
import * as vscode from "vscode";
import { Anchor } from "../documents";
import { COUNTED, type Preview } from "../protocol";
import { Refresher } from "../refresher";
import type { Server } from "../server";

export const SCHEME = "irsight-preview";
const PAUSE_MS = 400;

export class Comparison implements vscode.Disposable {
  private static made = 0;
  readonly uri: vscode.Uri;
  private readonly anchor?: Anchor;
  private readonly refresher: Refresher;
  private shown?: { preview: Preview; version: number };
  private failure?: string;

  constructor(
    private readonly server: Server,
    readonly source: vscode.TextDocument,
    readonly rule: string | undefined,
    position: vscode.Position | undefined,
    onChange: (uri: vscode.Uri) => void,
  ) {
    const path = `/${posix.basename(source.uri.path)}`;
    this.uri = vscode.Uri.from({ scheme: SCHEME, path, query: `${Comparison.made++}` });
    this.anchor = position && new Anchor(source, position);
    this.refresher = new Refresher(
      (token) => this.load(token).then(() => onChange(this.uri)),
      (message) => {
        this.failure = message;
        onChange(this.uri);
      },
    );
  }

  /** In the one function that is optimized, if it is not the whole file. */
  get position(): vscode.Position | undefined {
    return this.anchor?.position;
  }

  get text(): string {
    return this.shown?.preview.text ?? "";
  }

  get title(): string {
    const scope = [this.anchor && "one function", this.rule].filter(Boolean).join(", ");
    return `${posix.basename(this.uri.path)} ↔ optimized${scope && ` (${scope})`}`;
  }

  get changesAnything(): boolean {
    return this.text !== this.source.getText();
  }

  /** The counts before and after, leaving out what the code has none of. */
  get summary(): string {
    if (this.failure || !this.shown) return `Out of date: ${this.failure}`;
    const { before, after } = this.shown.preview;
    return COUNTED.filter((kind) => kind === "instructions" || before[kind] || after[kind])
      .map((kind) => `${kind} ${before[kind]} → ${after[kind]}`)
      .join(", ");
  }

  async load(token: vscode.CancellationToken): Promise<void> {
    const { version } = this.source;
    const preview = await this.server.preview(this.source, this.rule, this.position, token);
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    this.shown = { preview, version };
    this.failure = undefined;
  }

  follow(event: vscode.TextDocumentChangeEvent): void {
    this.anchor?.follow(event);
    this.refresh();
  }

  refresh(): void {
    this.refresher.request(PAUSE_MS);
  }

  /** Makes the document what the preview shows, in one step of undo. */
  async apply(): Promise<void> {
    const { source } = this;
    const edit = new vscode.WorkspaceEdit();
    edit.replace(source.uri, new vscode.Range(0, 0, source.lineCount, 0), this.text);
    if (this.shown?.version !== source.version || !(await vscode.workspace.applyEdit(edit))) {
      throw new Error("The file has changed since this preview was made. Nothing was applied.");
    }
  }

  dispose(): void {
    this.refresher.dispose();
  }
}
