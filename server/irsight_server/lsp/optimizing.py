"""Optimizing a function or a file, and the views of what that would do."""

import asyncio
import json
from collections import Counter
from dataclasses import replace
from typing import Final

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from irsight.engine.graph import flow_graph
from irsight.engine.parts import Part
from irsight.engine.report import Diagnostic
from irsight.ir.text import Span
from irsight.rules.table import RULES

from . import diagnostics
from .buffer import SMALL, Buffer
from .client import linkless
from .encoding import Encoded, Json
from .jobs import Outcome, Task, perform
from .server import Server
from .worker import Order, perform_apart

PREVIEW: Final = "irsight/preview"
FLOW_GRAPH: Final = "irsight/flowGraph"
QUICK: Final = SMALL // 4
"""In characters. Fixing takes several times as long as finding, so more goes to a worker."""
WATCH_INTERVAL: Final = 0.05


@attrs.define
class PreviewParams:
    text_document: types.TextDocumentIdentifier
    rule: str | None = None
    position: types.Position | None = None


def failure(message: str) -> JsonRpcException:
    return JsonRpcException(linkless(message), types.LSPErrorCodes.RequestFailed)


def is_optimization(diagnostic: Diagnostic) -> bool:
    """Whether its rule can be run to its end, alone."""
    return diagnostic.fix_title is not None and RULES[diagnostic.rule].find is not None


def task_for(buffer: Buffer, part: Part | None, rule: str | None) -> Task:
    rules = buffer.policy.editor_fixes if rule is None else buffer.policy.options.rules & {rule}
    return Task(rules, None if part is None else buffer.parts.start_of(part), buffer.focus)


def size_at(buffer: Buffer, offset: int | None) -> int:
    """Of the part at an offset; for None, of the whole text."""
    return len(buffer.parts) if offset is None else buffer.parts.at(offset).size


async def run(server: Server, buffer: Buffer, task: Task) -> Encoded | None:
    """The result is for the buffer as it is on return: any change ends this with an error."""
    if size_at(buffer, task.offset) > QUICK:
        result, faults = await _apart(server, buffer, task)
    else:
        if task.offset is not None:
            part = buffer.parts.at(task.offset)
            await server.paced(buffer.document.analyse_with_callees(part), buffer)
        result, faults = perform(buffer.document, buffer.positions, task)
    server.log_faults(faults, show=True)
    if faults and result is None:
        raise failure(faults[0].message)
    return result


async def preview(server: Server, buffer: Buffer, params: PreviewParams) -> Json:
    if params.rule is not None and params.rule not in RULES:
        raise JsonRpcInvalidParams.of(f"unknown rule `{params.rule}`")
    part = buffer.positions.place(params.position)[0] if params.position else None
    result = await run(
        server, buffer, task_for(buffer, part, params.rule)._replace(is_preview=True)
    )
    assert result is not None
    if part is None:
        await server.analysed(buffer)
    else:
        await server.paced(buffer.document.analyse_with_callees(part), buffer)
    found = (
        d for p in ([part] if part else buffer.parts.all) for d in diagnostics.shown(buffer, p)
    )
    counts = Counter(d.rule for d in found if is_optimization(d))
    rules = [{"rule": rule, "count": counts[rule]} for rule in RULES if rule in counts]
    return {**json.loads(result.text), "rules": rules}


async def graph(
    server: Server, buffer: Buffer, params: types.TextDocumentPositionParams
) -> Json | None:
    part, _ = buffer.positions.place(params.position)
    if part.chunk.name is None:
        return None
    await server.paced(buffer.document.analyse_with_callees(part), buffer)
    return {
        "function": part.chunk.name,
        "dot": flow_graph(buffer.document, part, buffer.policy.levels),
        "range": buffer.positions.range(part, Span(0, len(part.chunk.text.rstrip()))),
    }


async def _apart(server: Server, buffer: Buffer, task: Task) -> Outcome:
    document, positions, revision = buffer.document, buffer.positions, buffer.revision
    text, done = buffer.parts.text(), 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress.report(done, len(text))

    options = replace(document.options, rules=frozenset())  # Of callees, only summaries matter.
    order = Order(document.format.name, text, options, positions.encoding, positions.has_bom, task)
    work = asyncio.create_task(perform_apart(order, advance))
    progress = server.begin_progress("Optimizing", buffer, work.cancel)
    try:
        while not work.done():
            await asyncio.wait([work], timeout=WATCH_INTERVAL)
            buffer.require(revision)
        return work.result()
    finally:
        work.cancel()
        progress.end()
