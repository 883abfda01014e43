/** What passes between the flow graph's panel and its page. Lines are counted from 1. */

export type ToPage =
  /** `subject` tells a new picture of the same function from one of another function. */
  | { kind: "graph"; svg: string; subject: string }
  | { kind: "notice"; text: string }
  | { kind: "cursor"; line: number | null };

export type FromPage = { kind: "ready" } | { kind: "reveal"; line: number };
