/** Runs Graphviz on a thread of its own, so that a huge function blocks nothing and can be given up. */

import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";

const TIME_LIMIT_S = 30;

export class Layout {
  private idle?: Worker;
  private latest?: { dot: string; svg: Promise<string>; abandon: AbortController };

  /** Asking again for the latest graph shares its work. Asking for another ends that work. */
  render(dot: string): Promise<string> {
    if (this.latest?.dot !== dot) {
      this.latest?.abandon.abort();
      const abandon = new AbortController();
      this.latest = { dot, svg: this.run(dot, abandon), abandon };
    }
    return this.latest.svg;
  }

  dispose(): void {
    this.latest?.abandon.abort();
    void this.idle?.terminate();
  }

  private async run(dot: string, abandon: AbortController): Promise<string> {
    const worker = this.idle ?? new Worker(join(__dirname, "graphviz.js"));
    this.idle = undefined;
    const timer = setTimeout(() => abandon.abort(), TIME_LIMIT_S * 1000);
    try {
      worker.postMessage(dot);
      const [svg] = await once(worker, "message", { signal: abandon.signal });
      this.idle = worker;
      return svg;
    } catch (error) {
      void worker.on("error", () => {}).terminate();
      throw new Error(
        abandon.signal.aborted
          ? `This function is too large to lay out in ${TIME_LIMIT_S} seconds.`
          : `Graphviz cannot lay out this function: ${(error as Error).message}`,
      );
    } finally {
      clearTimeout(timer);
    }
  }
}
