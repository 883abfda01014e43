"""The flow graph of one function, in Graphviz DOT.

Colours are written out, so that plain Graphviz draws a readable picture, and everything that has
one also has a `class`, so that a stylesheet can theme the SVG:

    nodes     block, entry, exit, unreachable, finding
    edges     flow, back, dead, handler
    clusters  loop

The names of findings are the only italics. A block's `id` is `line-N`, where N is its first line in
the document, counted from 1.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from html import escape
from typing import Final

from ..analysis.loops import Loop
from ..ir import ops
from ..ir.code import Block, Instr
from ..ir.effects import THROWS
from ..ir.text import LINE_END
from ..ir.wording import printable
from .document import Document
from .parts import Part
from .report import Diagnostic
from .unit import Unit

MAX_ROWS: Final = 40
"""Of one block. A longer one shows its start, its end and its first findings."""
MAX_WIDTH: Final = 80
MAX_CLUSTER_DEPTH: Final = 50
"""Graphviz recurses on clusters, so loops that lie deeper are drawn as part of the one around."""

INK: Final = "#1f2328"
FAINT: Final = "#8c959f"
FINDING: Final = "#9a6700"
LOOP: Final = "#0969da"
HANDLER: Final = "#cf222e"

_STYLES: Final = {
    "entry": {"color": "#1a7f37", "penwidth": "2"},
    "exit": {"color": "#8250df", "penwidth": "2"},
    "finding": {"fillcolor": "#fff8c5"},
    "unreachable": {"color": FAINT, "fontcolor": FAINT, "style": "filled,rounded,dashed"},
    "back": {"color": LOOP, "fontcolor": LOOP, "penwidth": "1.5", "constraint": "false"},
    "handler": {"color": HANDLER, "fontcolor": HANDLER, "style": "dotted"},
    "dead": {"color": FAINT, "fontcolor": FAINT, "style": "dashed"},
    "loop": {"color": LOOP, "fontcolor": LOOP, "style": "rounded", "labeljust": "l"},
}
_WHITE_SPACE: Final = re.compile(r"\s+")


def flow_graph(document: Document, part: Part, shown: Collection[str] | None = None) -> str:
    """`part` must be a function. Only the findings of the `shown` rules are marked, if given."""
    document.settle(part)
    unit = Unit(document.context(part), part.chunk.text)
    findings = [d for d in part.report.diagnostics if shown is None or d.rule in shown]

    def line_of(offset: int) -> int:
        return document.parts.position(part, max(offset, 0)).line + 1

    if unit.function.problems:
        problem = unit.function.problems[0]
        line = line_of(problem.span.start)
        rows = [_row("This function cannot be read."), _row(f"line {line}: {problem.message}")]
        body = [_node("error", line, ["block", "finding"], rows)]
    else:
        body = list(_Drawing(unit, findings, line_of).statements())
    font = 'fontname="Courier", fontsize=11'
    return "\n".join(
        [
            "digraph flow {",
            f'  graph [label=<{_text(part.chunk.name or "")}>, labelloc=t, tooltip=" ", {font}];',
            "  graph [nodesep=0.5, ranksep=0.6];",
            f'  node [shape=box, style="filled,rounded", fillcolor="#f6f8fa", color="{FAINT}",'
            f' fontcolor="{INK}", {font}];',
            f'  edge [color="{INK}", fontcolor="{INK}", arrowsize=0.7, {font}];',
            *(f"  {statement}" for statement in body),
            "}\n",
        ]
    )


class _Drawing:
    def __init__(
        self, unit: Unit, findings: list[Diagnostic], line_of: Callable[[int], int]
    ) -> None:
        self._function = function = unit.function
        self._line_of = line_of
        self._dominators = unit.analyses.dominators
        self._loops = unit.analyses.loops
        # Values are only numbered in a function that is valid.
        numbering = None if unit.problems else unit.analyses.numbering
        self._reached = numbering.reached if numbering else self._dominators.rank
        self._taken = numbering.taken if numbering else {}
        self._names = {block: f"b{index}" for index, block in enumerate(function.blocks)}
        self._roots = set(function.roots)
        self._rules: dict[Instr | Block, dict[str, None]] = {}
        places = sorted((s for s in function.statements if s.start >= 0), key=lambda s: s.start)
        for finding in findings:
            if after := bisect_right(places, finding.span.start, key=lambda s: s.start):
                self._rules.setdefault(places[after - 1], {})[finding.rule] = None

    def statements(self) -> Iterator[str]:
        yield from self._nested_nodes()
        for block in self._function.blocks:
            yield from self._edges(block)

    def _nested_nodes(self) -> Iterator[str]:
        members: dict[Loop | None, list[Block | Loop]] = {}
        for block in self._function.blocks:
            members.setdefault(self._loops.innermost.get(block), []).append(block)
        for loop in self._loops.all:
            members.setdefault(loop.parent, []).append(loop)
        pending: list[Block | Loop | None] = [*reversed(members[None])]
        while pending:
            member = pending.pop()
            if member is None:
                yield "}"
            elif isinstance(member, Block):
                yield self._block(member)
            else:
                if member.depth <= MAX_CLUSTER_DEPTH:
                    yield f"subgraph cluster_{self._names[member.header]} {{"
                    yield f'graph [label="loop", {_attributes(["loop"])}];'
                    pending.append(None)
                pending += reversed(members[member])

    def _block(self, block: Block) -> str:
        instrs = [instr for instr in block.instrs if instr.start >= 0 and not instr.implicit]
        traits = {
            "block": True,
            "entry": block in self._roots,
            "exit": not block.succs or any(instr.op is ops.GUARD for instr in instrs),
            "finding": block in self._rules or any(instr in self._rules for instr in instrs),
            "unreachable": block not in self._reached,
        }
        starts = [block.start, *(instr.start for instr in instrs[:1]), self._function.header.start]
        line = self._line_of(next((start for start in starts if start >= 0), 0))
        unnamed = "start" if traits["entry"] else f"line {line}"
        title = f"<b>{_text(block.name or unnamed)}</b>"
        rows = [_cell(title + self._notes(block)), *self._rows(instrs)]
        return _node(self._names[block], line, [t for t, holds in traits.items() if holds], rows)

    def _rows(self, instrs: list[Instr]) -> Iterator[str]:
        kept: Collection[int] = range(len(instrs))
        if len(instrs) > MAX_ROWS:
            marked = [index for index, instr in enumerate(instrs) if instr in self._rules]
            quarter = MAX_ROWS // 4
            ends = [*range(quarter), *range(len(instrs) - quarter, len(instrs))]
            kept = sorted({*ends, *marked[:quarter]})
        expected = 0
        for index in kept:
            if index > expected:
                yield _cell(f'<font color="{FAINT}">… {index - expected} more</font>')
            instr, expected = instrs[index], index + 1
            written = self._function.text[instr.start : instr.end]
            yield _cell(_text(_without_more_lines(written)) + self._notes(instr))

    def _notes(self, place: Instr | Block) -> str:
        notes = [*self._rules.get(place, ())]
        return f'<font color="{FINDING}"><i>  ◂ {", ".join(notes)}</i></font>' if notes else ""

    def _edges(self, block: Block) -> Iterator[str]:
        last = block.terminator
        labels: dict[Block, list[str]] = {}
        for position, target in enumerate(last.blocks):
            labels.setdefault(target, []).append(_edge_label(last, position))
        for target, words in labels.items():
            traits = {
                "flow": True,
                "back": block in self._dominators.rank and self._dominators.retreats(block, target),
                "handler": "throws" in words,
                "dead": block not in self._reached or self._taken.get(last, target) is not target,
            }
            classes = [trait for trait, holds in traits.items() if holds]
            label = ", ".join(word for word in dict.fromkeys(words) if word)
            # Graphviz makes room for a `label`, but its layout can then fail among clusters.
            key = "label" if len(self._loops.all) <= 1 else "xlabel"
            attributes = _attributes(classes) + (f', {key}=" {label} "' if label else "")
            yield f"{self._names[block]} -> {self._names[target]} [{attributes}];"


def _edge_label(last: Instr, position: int) -> str:
    if last.op is ops.BRANCH or last.op is ops.ASSUME:
        return ("true", "false")[position]
    if last.op is ops.SPECULATE:
        return "restored" if position else ""
    if last.op is ops.SWITCH:
        return "" if position else "default"
    has_handler = last.op is ops.TRY or (last.effects & THROWS and last.op is not ops.END_FINALLY)
    is_handler = position == len(last.blocks) - 1 and (position == 1 or last.op is ops.THROW)
    return "throws" if has_handler and is_handler else ""


def _node(name: str, line: int, classes: list[str], rows: list[str]) -> str:
    table = f'<table border="0" cellspacing="0" cellpadding="1">{"".join(rows)}</table>'
    attributes = f'id="line-{line}", tooltip="line {line}", {_attributes(classes)}'
    return f"{name} [{attributes}, label=<{table}>];"


def _attributes(classes: list[str]) -> str:
    style = {"class": " ".join(classes)}
    for name in classes:
        style |= _STYLES.get(name, {})
    return ", ".join(f'{key}="{value}"' for key, value in style.items())


def _without_more_lines(text: str) -> str:
    first, *rest = LINE_END.split(text, maxsplit=1)
    return f"{first} …" if rest else first


def _row(text: str) -> str:
    return _cell(_text(text))


def _cell(markup: str) -> str:
    # Graphviz sets rows of mixed style higher than plain ones, so the last blank mixes them all.
    return f'<tr><td align="left">{markup}<b> </b></td></tr>'


def _text(text: str) -> str:
    """The user's text, safe in an HTML-like label, where Graphviz still expands `\\N`."""
    text = printable(_WHITE_SPACE.sub(" ", text[: 4 * MAX_WIDTH]).strip())
    if len(text) > MAX_WIDTH:
        text = text[: MAX_WIDTH - 1] + "…"
    return escape(text).replace("\\", "\\\\") or " "
