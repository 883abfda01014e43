/** What irsight's server offers beyond the Language Server Protocol. */

import {
  type Position,
  type Range,
  RequestType,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from "vscode-languageclient/node";

export const COUNTED = ["instructions", "moves", "loads", "stores", "allocations"] as const;
export type Counts = Record<(typeof COUNTED)[number], number>;

export interface PreviewParams {
  textDocument: TextDocumentIdentifier;
  rule?: string;
  /** Optimize only the function that holds this position. */
  position?: Position;
}

export interface Preview {
  text: string;
  before: Counts;
  after: Counts;
  /** The fixable findings. */
  rules: { rule: string; count: number }[];
}

export interface FlowGraph {
  function: string;
  dot: string;
  range: Range;
}

export const PREVIEW = new RequestType<PreviewParams, Preview, void>("irsight/preview");
export const FLOW_GRAPH = new RequestType<TextDocumentPositionParams, FlowGraph | null, void>(
  "irsight/flowGraph",
);

/** The server's command, which takes a URI and a position or null. */
export const OPTIMIZE = "irsight.optimize";
/** Our command, which the server's code lenses call with a URI and a position. */
export const SHOW_FLOW_GRAPH = "irsight.showFlowGraph";
