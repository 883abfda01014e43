import { setTimeout } from "node:timers/promises";
import type * as vscode from "vscode";
import { CloseAction, type ErrorHandler, LanguageClient } from "vscode-languageclient/node";
import { SELECTOR } from "./documents";
import { SHOW_FLOW_GRAPH } from "./protocol";

const START_LIMIT_S = 60;

/**
 * A server that crashes is restarted, as usual. One that never came up is not, and only `launch`
 * reports it: left alone, the library would try five times and show a message for each.
 */
export class Client extends LanguageClient {
  private cameUp = false;

  constructor(command: string, cwd: string, log: vscode.LogOutputChannel) {
    super(
      "irsight",
      { command, args: ["server"], options: { cwd } },
      {
        documentSelector: SELECTOR,
        outputChannel: log,
        synchronize: { configurationSection: "irsight" },
        initializationOptions: { clientCommands: [SHOW_FLOW_GRAPH] },
        initializationFailedHandler: () => false,
      },
    );
  }

  async launch(): Promise<void> {
    const silence = setTimeout(START_LIMIT_S * 1000, undefined, { ref: false }).then(() => {
      throw new Error(`No answer in ${START_LIMIT_S} seconds`);
    });
    await Promise.race([this.start(), silence]);
    this.cameUp = true;
  }

  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const usual = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (...args) => usual.error(...args),
      closed: () => (this.cameUp ? usual.closed() : { action: CloseAction.DoNotRestart }),
    };
  }

  override error(message: string, data?: unknown, notify: boolean | "force" = true): void {
    super.error(message, data, this.cameUp && notify);
  }
}
