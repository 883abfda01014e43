/** Which documents are ours, and places in them. */

import * as vscode from "vscode";

const LANGUAGES = ["jitir", "llvm", "bril", "v8", "luajit"];

/** Previews and old revisions have other schemes, and so get no second set of findings. */
export const SELECTOR = LANGUAGES.flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);

export function isIr(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}

/** A position that stays with its text while the document is edited. */
export class Anchor {
  private offset: number;

  constructor(
    readonly document: vscode.TextDocument,
    position: vscode.Position,
  ) {
    this.offset = document.offsetAt(position);
  }

  get position(): vscode.Position {
    return this.document.positionAt(this.offset);
  }

  follow(event: vscode.TextDocumentChangeEvent): void {
    for (const { rangeOffset, rangeLength, text } of event.contentChanges) {
      if (rangeOffset + rangeLength <= this.offset) {
        this.offset += text.length - rangeLength;
      } else if (rangeOffset < this.offset) {
        this.offset = Math.min(this.offset, rangeOffset + text.length);
      }
    }
  }
}
