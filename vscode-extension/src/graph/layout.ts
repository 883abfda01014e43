/** Runs Graphviz on a thread of its own, so that a huge function blocks nothing and can be given up. */

import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type * as vscode from "vscode";

const TIME_LIMIT_S = 30;

export class Layout implements vscode.Disposable {
  private idle?: Worker;

  async render(dot: string, token: vscode.CancellationToken): Promise<string> {
    const worker = this.idle ?? new Worker(join(__dirname, "graphviz.js"));
    this.idle = undefined;
    const abandon = new AbortController();
    const timer = setTimeout(() => abandon.abort(), TIME_LIMIT_S * 1000);
    const cancellation = token.onCancellationRequested(() => abandon.abort());
    try {
      worker.postMessage(dot);
      const [svg] = await once(worker, "message", { signal: abandon.signal });
      this.idle = worker;
      return svg;
    } catch (error) {
      void worker.on("error", () => {}).terminate();
      if (!abandon.signal.aborted) throw error;
      throw new Error(`This function is too large to lay out in ${TIME_LIMIT_S} seconds.`);
    } finally {
      clearTimeout(timer);
      cancellation.dispose();
    }
  }

  dispose(): void {
    void this.idle?.terminate();
  }
}
