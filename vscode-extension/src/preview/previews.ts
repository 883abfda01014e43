/** Shows comparisons in VS Code's diff editor, with their counts and controls. */

import * as vscode from "vscode";
import type { Server } from "../server";
import { Comparison, SCHEME } from "./comparison";

export class Previews implements vscode.Disposable {
  private readonly open = new Map<string, Comparison>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly counts = vscode.window.createStatusBarItem(
    "counts",
    vscode.StatusBarAlignment.Left,
  );
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.counts.name = "irsight Preview";
    this.counts.tooltip = "Before and after optimizing. Click to choose a rule.";
    this.counts.command = "irsight.previewRule";
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.counts,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: (uri) => this.open.get(uri.toString())?.text,
      }),
      vscode.languages.registerCodeLensProvider(
        { scheme: SCHEME },
        {
          onDidChangeCodeLenses: (listener) => this.changed.event(() => listener()),
          provideCodeLenses: ({ uri }) => lenses(this.open.get(uri.toString())),
        },
      ),
      vscode.workspace.onDidChangeTextDocument((event) => {
        for (const comparison of this.open.values()) {
          if (comparison.source === event.document && event.contentChanges.length) {
            comparison.follow(event);
          }
        }
      }),
      server.onDidStart(() => this.open.forEach((comparison) => comparison.refresh())),
      this.changed.event(() => this.showCounts()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.showCounts()),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        closed.forEach((tab) => this.forget(tab));
        this.showCounts();
      }),
    );
    // A tab restored from an earlier window has no comparison behind it.
    void vscode.window.tabGroups.close(tabs().filter(previewIn));
  }

  /** The comparison in the active tab. */
  get active(): Comparison | undefined {
    return this.open.get(previewIn(vscode.window.tabGroups.activeTabGroup.activeTab));
  }

  async show(source: vscode.TextDocument, position?: vscode.Position, rule?: string) {
    const comparison = new Comparison(this.server, source, rule, position, (uri) =>
      this.changed.fire(uri),
    );
    await withProgress((token) => comparison.load(token));
    if (!comparison.changesAnything) return sayNothingToDo(position);

    this.open.set(comparison.uri.toString(), comparison);
    const optimized = await vscode.workspace.openTextDocument(comparison.uri);
    await vscode.languages.setTextDocumentLanguage(optimized, source.languageId);
    const shown = [source.uri, comparison.uri, comparison.title, { preview: false }];
    await vscode.commands.executeCommand("vscode.diff", ...shown);
    await this.close((other) => other.source === source && other !== comparison);
  }

  async chooseRule(source: vscode.TextDocument, position?: vscode.Position): Promise<void> {
    const { rules } = await withProgress((token) =>
      this.server.preview(source, undefined, position, token),
    );
    if (!rules.length) return sayNothingToDo(position);
    const choices = rules.map(({ rule, count }) => ({
      label: rule,
      description: count === 1 ? "1 finding" : `${count} findings`,
      rule,
    }));
    const choice = await vscode.window.showQuickPick(
      [{ label: "All rules", rule: undefined }, ...choices],
      { placeHolder: "Preview the fixes of" },
    );
    if (choice) await this.show(source, position, choice.rule);
  }

  async apply(): Promise<void> {
    const comparison = this.active;
    if (!comparison) return;
    await comparison.apply();
    // Shown first, or closing the last view of a changed document would ask to save it.
    await vscode.window.showTextDocument(comparison.source, { preview: false });
    await this.close((other) => other === comparison);
  }

  dispose(): void {
    this.open.forEach((comparison) => comparison.dispose());
    this.subscriptions.dispose();
  }

  private async close(unwanted: (comparison: Comparison) => boolean): Promise<void> {
    const uris = [...this.open].flatMap(([uri, comparison]) => (unwanted(comparison) ? [uri] : []));
    await vscode.window.tabGroups.close(tabs().filter((tab) => uris.includes(previewIn(tab))));
  }

  private forget(closed: vscode.Tab): void {
    const key = previewIn(closed);
    if (tabs().some((tab) => previewIn(tab) === key)) return;
    this.open.get(key)?.dispose();
    this.open.delete(key);
  }

  private showCounts(): void {
    const comparison = this.active;
    if (!comparison) return this.counts.hide();
    this.counts.text = `$(diff) ${comparison.summary}`;
    this.counts.show();
  }
}

function tabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** The URI of the preview that a tab shows, or "". */
function previewIn(tab: vscode.Tab | undefined): string {
  const uri = tab?.input instanceof vscode.TabInputTextDiff ? tab.input.modified : undefined;
  return uri?.scheme === SCHEME ? uri.toString() : "";
}

function lenses(comparison: Comparison | undefined): vscode.CodeLens[] {
  if (!comparison) return [];
  return [
    { title: "apply", command: "irsight.applyPreview" },
    { title: comparison.rule ?? "all rules", command: "irsight.previewRule" },
    { title: comparison.summary, command: "" },
  ].map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
}

function withProgress<T>(task: (token: vscode.CancellationToken) => Promise<T>): Thenable<T> {
  const options = { location: vscode.ProgressLocation.Window, title: "irsight: optimizing" };
  return vscode.window.withProgress(options, (_progress, token) => task(token));
}

function sayNothingToDo(position: vscode.Position | undefined): void {
  const scope = position ? "at the cursor" : "in this file";
  void vscode.window.showInformationMessage(`irsight found nothing to optimize ${scope}.`);
}
