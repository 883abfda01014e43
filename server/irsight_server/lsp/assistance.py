"""Hover, inlay hints, completion and formatting."""

import re
from collections.abc import Iterator
from typing import Final

from lsprotocol import types

from irsight.engine.parts import Part
from irsight.formats.base import Kind
from irsight.insight import inlays
from irsight.insight.completion import Candidate, Completion
from irsight.insight.hover import Description, Quote, describe
from irsight.ir.wording import printable

from .buffer import Buffer
from .encoding import Encoded, Json
from .jobs import text_edits
from .navigation import definitions_of
from .server import Server
from .synchronization import preferences

MAX_COMPLETIONS: Final = 300

_ITEM_KINDS: Final = {
    Kind.REGISTER: types.CompletionItemKind.Variable,
    Kind.LABEL: types.CompletionItemKind.Reference,
    Kind.FUNCTION: types.CompletionItemKind.Function,
    Kind.GLOBAL: types.CompletionItemKind.Value,
    Kind.TYPE: types.CompletionItemKind.Struct,
    Kind.FIELD: types.CompletionItemKind.Field,
    Kind.ATTRIBUTES: types.CompletionItemKind.Property,
    Kind.METADATA: types.CompletionItemKind.Constant,
    Kind.OPCODE: types.CompletionItemKind.Keyword,
}


async def hover(server: Server, buffer: Buffer, params: types.HoverParams) -> Json | None:
    part, offset = buffer.look_at(params.position)
    if (found := buffer.names.at(part, offset)) is None:
        return None
    if buffer.is_small:
        await server.analysed(buffer)
    definitions = await definitions_of(server, buffer, part, found)
    readings = None if buffer.must_hurry(part) else buffer.readings
    description = describe(buffer.document, readings, part, found, definitions)
    if not any(description):
        return None
    contents = {"kind": types.MarkupKind.PlainText, "value": _plain(description)}
    if server.client.reads_markdown:
        value = _markdown(description, buffer.document.format.name)
        contents = {"kind": types.MarkupKind.Markdown, "value": value}
    return {"contents": contents, "range": buffer.positions.range(part, found.span)}


async def inlay_hints(server: Server, buffer: Buffer, params: types.InlayHintParams) -> list[Json]:
    wanted = await preferences(server, buffer)
    if not (wanted.constants or wanted.sunk_allocations or wanted.register_pressure):
        return []
    hints: list[Json] = []
    lines = range(params.range.start.line, params.range.end.line + 1)

    def gather(part: Part) -> Iterator[object]:
        yield from buffer.document.analyse(part)
        for offset, label in part.remember(wanted, lambda: [*_inlays(buffer, part)], part.report):
            if (position := buffer.positions.position(part, offset))["line"] in lines:
                hints.append({"position": position, "label": label, "paddingLeft": True})
        yield None

    if buffer.is_small:
        await server.analysed(buffer)
    steps = (step for part in buffer.parts_in(params.range) for step in gather(part))
    await server.paced(steps, buffer)
    return hints


async def complete(server: Server, buffer: Buffer, params: types.CompletionParams) -> Json:
    part, offset = buffer.look_at(params.position)
    completion = Completion(buffer.names, part, offset, in_haste=buffer.must_hurry(part))
    found: dict[Candidate, None] = {}

    def gather() -> Iterator[None]:
        for batch in completion.candidates():
            found.update(dict.fromkeys(batch))
            if len(found) > MAX_COMPLETIONS:
                return
            yield None

    await server.paced(gather(), buffer)
    typed, meanings = buffer.positions.range(part, completion.span), buffer.document.format.opcodes
    items = [
        {
            "label": name,
            "kind": _ITEM_KINDS[kind],
            "detail": meanings[name] if kind is Kind.OPCODE else kind,
            "sortText": f"{rank:03}",
            "textEdit": {"range": typed, "newText": name},
        }
        for rank, (kind, name) in enumerate([*found][:MAX_COMPLETIONS])
    ]
    is_partial = len(found) > MAX_COMPLETIONS or completion.span.start == offset
    return {"isIncomplete": is_partial, "items": items}


async def format_document(
    server: Server, buffer: Buffer, _: types.DocumentFormattingParams
) -> Encoded:
    return await _tidied(server, buffer, 0, len(buffer.parts))


async def format_range(
    server: Server, buffer: Buffer, params: types.DocumentRangeFormattingParams
) -> Encoded:
    start, end = buffer.parts.line(params.range.start.line)[0], params.range.end
    return await _tidied(server, buffer, start, buffer.positions.offset(end))


async def _tidied(server: Server, buffer: Buffer, start: int, end: int) -> Encoded:
    def piece(part: Part) -> str:
        base, edits = buffer.parts.start_of(part), buffer.document.format.tidy(part.chunk)
        inside = [edit for edit in edits if start <= base + edit.start <= base + edit.end <= end]
        return text_edits(buffer.positions, inside, base)

    return Encoded.array(await server.paced(map(piece, buffer.parts.between(start, end)), buffer))


def _inlays(buffer: Buffer, part: Part) -> Iterator[inlays.Inlay]:
    wanted = buffer.preferences
    if wanted.sunk_allocations:
        yield from inlays.sunk_allocations(part.report)
    unit = buffer.readings.of(part) if wanted.constants or wanted.register_pressure else None
    if unit is not None and not unit.problems:
        if wanted.constants:
            yield from inlays.constants(unit)
        if wanted.register_pressure:
            yield from inlays.register_pressure(unit)


def _plain(description: Description) -> str:
    facts = (
        "".join(printable(word.text) if isinstance(word, Quote) else word for word in fact)
        for fact in description.facts
    )
    return "\n".join([*description.definitions, *facts])


def _markdown(description: Description, language: str) -> str:
    paragraphs = [
        "".join(_code_span(word.text) if isinstance(word, Quote) else word for word in fact)
        for fact in description.facts
    ]
    if code := "\n".join(description.definitions):
        fence = _longer_backticks(code).ljust(3, "`")
        paragraphs.insert(0, f"{fence}{language}\n{code}\n{fence}")
    return "\n\n".join(paragraphs)


def _code_span(text: str) -> str:
    ticks, padding = _longer_backticks(text), " " * ("`" in text)
    return f"{ticks}{padding}{printable(text)}{padding}{ticks}"


def _longer_backticks(text: str) -> str:
    return max(re.findall("`+", text), default="") + "`"
