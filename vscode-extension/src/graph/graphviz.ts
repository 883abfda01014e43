/** A worker thread that answers each DOT text with its SVG. An error ends it. */

import { parentPort } from "node:worker_threads";
import { instance } from "@viz-js/viz";

const graphviz = instance();

parentPort?.on("message", async (dot: string) => {
  parentPort?.postMessage((await graphviz).renderString(dot, { format: "svg" }));
});
