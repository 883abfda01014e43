/** The life of the language server: started by the first IR document, restarted on demand. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import { Client } from "./client";
import { discover } from "./discovery";
import { SELECTOR, isIr } from "./documents";
import * as protocol from "./protocol";

export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("irsight", { log: true });
  private readonly status = vscode.languages.createLanguageStatusItem("irsight", SELECTOR);
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  /** Unset until a document needs the server. Starts and stops queue up on it. */
  private client?: Promise<Client | undefined>;
  private program?: string;
  private readonly subscriptions: vscode.Disposable;

  constructor() {
    this.status.name = this.status.text = "irsight";
    this.status.command = { title: "Show Log", command: "irsight.showLog" };
    this.subscriptions = vscode.Disposable.from(
      this.log,
      this.status,
      this.started,
      vscode.workspace.onDidOpenTextDocument((document) => this.startFor(document)),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.rediscover()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.rediscover()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("irsight.path")) this.rediscover();
      }),
    );
    vscode.workspace.textDocuments.forEach((document) => this.startFor(document));
  }

  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.start());
    await this.client;
  }

  async stop(): Promise<void> {
    const client = await this.client;
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop: ${error}`));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  async optimize(document: vscode.TextDocument, position?: vscode.Position): Promise<void> {
    await this.running();
    const at = position ? plain(position) : null;
    await vscode.commands.executeCommand(protocol.OPTIMIZE, document.uri.toString(), at);
  }

  async preview(
    document: vscode.TextDocument,
    rule: string | undefined,
    position: vscode.Position | undefined,
    token: vscode.CancellationToken,
  ): Promise<protocol.Preview> {
    const client = await this.running();
    const textDocument = { uri: document.uri.toString() };
    const params = { textDocument, rule, position: position && plain(position) };
    return client.sendRequest(protocol.PREVIEW, params, token);
  }

  async flowGraph(
    document: vscode.TextDocument,
    position: vscode.Position,
    token: vscode.CancellationToken,
  ): Promise<protocol.FlowGraph | null> {
    const client = await this.running();
    const params = { textDocument: { uri: document.uri.toString() }, position: plain(position) };
    return client.sendRequest(protocol.FLOW_GRAPH, params, token);
  }

  private async running(): Promise<Client> {
    const client = await this.client;
    if (client?.state !== State.Running) {
      throw new Error(`The irsight server is not running. ${this.status.detail ?? ""}`);
    }
    return client;
  }

  private startFor(document: vscode.TextDocument): void {
    if (!this.client && isIr(document)) void this.restart();
  }

  private rediscover(): void {
    const found = find();
    if (this.client && !("program" in found && found.program === this.program)) void this.restart();
  }

  private async start(): Promise<Client | undefined> {
    const found = find();
    if ("problem" in found) {
      this.program = undefined;
      void this.complain(found.problem);
      return undefined;
    }
    const command = (this.program = found.program);
    // Version managers' shims choose what to run by files in the working folder.
    const cwd = (vscode.workspace.isTrusted && folders()[0]) || __dirname;
    const client = new Client(command, cwd, this.log);
    client.onDidChangeState(({ newState }) => this.showState(newState, command));
    this.log.info(`Starting ${command} server`);
    try {
      await client.launch();
      this.started.fire();
    } catch (error) {
      this.log.error(error as Error);
      void this.complain(`"${command} server" did not start. The log has its output.`);
    }
    return client;
  }

  private showState(state: State, command: string): void {
    const { Information, Error } = vscode.LanguageStatusSeverity;
    const alive = state === State.Starting || state === State.Running;
    this.status.busy = state === State.Starting;
    this.status.severity = alive ? Information : Error;
    this.status.detail = alive ? command : 'Run "irsight: Restart Server".';
  }

  private async complain(problem: string): Promise<void> {
    this.log.error(problem);
    this.status.severity = vscode.LanguageStatusSeverity.Error;
    this.status.detail = problem;
    this.status.busy = false;
    const choices = ["Try Again", "Open Settings", "Show Log"] as const;
    const choice = await vscode.window.showErrorMessage(problem, ...choices);
    if (choice === "Show Log") this.log.show();
    if (choice === "Try Again") await this.restart();
    if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "irsight.path");
    }
  }
}

function find() {
  return discover({
    setting: vscode.workspace.getConfiguration("irsight").get("path", ""),
    folders: folders(),
    trusted: vscode.workspace.isTrusted,
    home: homedir(),
    env: process.env,
  });
}

function folders(): string[] {
  const all = vscode.workspace.workspaceFolders ?? [];
  return all.filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath);
}

function plain({ line, character }: vscode.Position) {
  return { line, character };
}
