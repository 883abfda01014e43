/** The flow graph's page: shows the picture it is sent, and tells which line was clicked. */

import type { FromPage, ToPage } from "../src/graph/messages";
import { Viewport } from "./viewport";

const editor = acquireVsCodeApi();
const picture = element("#picture");
const notice = element("#notice");
const viewport = new Viewport(element("main"), picture);
let subject: string | undefined;

function element(selector: string): HTMLElement {
  return document.querySelector(selector)!;
}

function send(message: FromPage): void {
  editor.postMessage(message);
}

function blocks(): SVGElement[] {
  return [...picture.querySelectorAll<SVGElement>('.node[id^="line-"]')];
}

function lineOf(block: Element): number {
  return parseInt(block.id.slice("line-".length));
}

function showGraph(svg: string, newSubject: string): void {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml");
  if (drawing.querySelector("parsererror")) return showNotice("This function cannot be drawn.");
  // Titles would show Graphviz's own names for blocks and edges as tooltips.
  drawing.querySelectorAll("title").forEach((title) => title.remove());
  picture.replaceChildren(drawing.documentElement);
  notice.hidden = true;
  for (const block of blocks()) {
    const reveal = () => send({ kind: "reveal", line: lineOf(block) });
    block.tabIndex = 0;
    block.role = "link";
    block.addEventListener("click", reveal);
    block.addEventListener("keyup", ({ key }) => {
      if (key === "Enter") reveal();
      if (key === "Tab") viewport.reveal(block);
    });
  }
  if (newSubject === subject) viewport.settle();
  else viewport.reset();
  subject = newSubject;
  showLegend();
}

function showNotice(text: string): void {
  picture.replaceChildren();
  notice.textContent = text;
  notice.hidden = false;
  showLegend();
}

/** Explains only the marks that the picture has. */
function showLegend(): void {
  for (const item of document.querySelectorAll<HTMLElement>("[data-mark]")) {
    item.hidden = !picture.querySelector(`.${item.dataset.mark}`);
  }
}

function markCursor(line: number | null): void {
  const inTextOrder = blocks().sort((a, b) => lineOf(a) - lineOf(b));
  const current =
    line === null ? null : (inTextOrder.findLast((b) => lineOf(b) <= line) ?? inTextOrder[0]);
  if (current?.classList.contains("current")) return;
  inTextOrder.forEach((block) => block.classList.toggle("current", block === current));
  if (current) viewport.reveal(current);
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "graph") showGraph(data.svg, data.subject);
  if (data.kind === "notice") showNotice(data.text);
  if (data.kind === "cursor") markCursor(data.line);
});
element("#in").addEventListener("click", () => viewport.zoom(1));
element("#out").addEventListener("click", () => viewport.zoom(-1));
element("#fit").addEventListener("click", () => viewport.showAll());
showLegend();
send({ kind: "ready" });
