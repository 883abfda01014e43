"""Definitions, references, highlights, renaming and the call hierarchy."""

from itertools import chain

from lsprotocol import types

from irsight.engine.parts import Part
from irsight.formats.base import Kind, Occurrence
from irsight.insight.names import Place, Symbol, symbol_of
from irsight.insight.readings import reaching_definitions, unwritten_label
from irsight.insight.renaming import RenameError, rename
from irsight.ir.text import Span

from .actions import workspace_edit
from .buffer import SMALL, Buffer
from .encoding import Encoded, Json, encode
from .jobs import text_edits
from .optimizing import failure
from .server import Server


async def definitions_of(
    server: Server, buffer: Buffer, part: Part, found: Occurrence
) -> list[Place]:
    if found.kind is Kind.OPCODE:
        return []
    if found.kind is Kind.REGISTER:
        return reaching_definitions(buffer.names, buffer.readings, part, found)
    searches = buffer.names.definitions(symbol_of(part, found), part)
    places = [*chain(*await server.paced(searches, buffer))]
    if not places and found.kind is Kind.LABEL and found.owner is None:
        return unwritten_label(buffer.readings, part, found.name)
    return places


async def definition(server: Server, buffer: Buffer, params: types.DefinitionParams) -> list[Json]:
    part, found = _name_at(buffer, params.position)
    places = await definitions_of(server, buffer, part, found) if found else []
    return [_location(buffer, place) for place in places]


async def references(server: Server, buffer: Buffer, params: types.ReferenceParams) -> Encoded:
    part, found = _name_at(buffer, params.position)
    searches = buffer.names.everywhere(symbol_of(part, found), part) if found else ()
    with_definitions = params.context.include_declaration
    pieces = (
        ",".join(
            [encode(_location(buffer, p)) for p in places if with_definitions or not p.defines]
        )
        for places in searches
    )
    return Encoded.array(await server.paced(pieces, buffer))


async def highlights(
    server: Server, buffer: Buffer, params: types.DocumentHighlightParams
) -> list[Json]:
    """Moving the cursor asks for these, so in a large document they stay near it."""
    part, found = _name_at(buffer, params.position)
    if found is None:
        return []
    symbol = symbol_of(part, found)
    near = buffer.parts.between(max(buffer.focus - SMALL, 0), buffer.focus + SMALL)
    searches = buffer.names.everywhere(symbol, part, among=near)
    kinds = types.DocumentHighlightKind.Read, types.DocumentHighlightKind.Write
    return [
        {"range": buffer.positions.range(place.part, place.span), "kind": kinds[place.defines]}
        for place in chain(*await server.paced(searches, buffer))
    ]


async def prepare_rename(
    _: Server, buffer: Buffer, params: types.PrepareRenameParams
) -> Json | None:
    part, found = _name_at(buffer, params.position)
    return buffer.positions.range(part, found.span) if found else None


async def rename_symbol(server: Server, buffer: Buffer, params: types.RenameParams) -> Json:
    home, found = _name_at(buffer, params.position)
    if found is None:
        raise failure("there is no name here")
    pieces = (
        text_edits(buffer.positions, edits, buffer.parts.start_of(part)) if edits else ""
        for part, edits in rename(buffer.names, home, found, params.new_name)
    )
    try:
        return workspace_edit(server, buffer, Encoded.array(await server.paced(pieces, buffer)))
    except RenameError as error:
        raise failure(str(error)) from None


async def prepare_calls(
    server: Server, buffer: Buffer, params: types.CallHierarchyPrepareParams
) -> list[Json] | None:
    """For the function that is named at the cursor, or else the one around it."""
    part, found = _name_at(buffer, params.position)
    name = found.name if found and found.kind is Kind.FUNCTION else part.chunk.name
    item = await _call_item(server, buffer, name, part) if name else None
    return [item] if item else None


async def incoming_calls(
    server: Server, params: types.CallHierarchyIncomingCallsParams
) -> list[Json] | None:
    if (buffer := server.documents.find(params.item.uri)) is None:
        return None
    searches = buffer.names.everywhere(Symbol(Kind.GLOBAL, params.item.name), buffer.parts.at(0))
    calls = (
        {"from": _function_item(buffer, uses[0].part), "fromRanges": _ranges(buffer, uses)}
        if (uses := [p for p in places if not p.defines and p.part.chunk.name])
        else None
        for places in searches
    )
    return [call for call in await server.paced(calls, buffer) if call]


async def outgoing_calls(
    server: Server, params: types.CallHierarchyOutgoingCallsParams
) -> list[Json] | None:
    buffer = server.documents.find(params.item.uri)
    if buffer is None or (part := buffer.document.function(params.item.name)) is None:
        return None
    uses: dict[str, list[Place]] = {}
    for found in buffer.names.occurrences(part):
        if found.kind is Kind.FUNCTION and not found.defines:
            uses.setdefault(found.name, []).append(Place(part, found.span))
    return [
        {"to": item, "fromRanges": _ranges(buffer, places)}
        for name, places in uses.items()
        if (item := await _call_item(server, buffer, name, part))
    ]


def _name_at(buffer: Buffer, position: types.Position) -> tuple[Part, Occurrence | None]:
    part, offset = buffer.look_at(position)
    found = buffer.names.at(part, offset)
    return part, found if found and found.kind is not Kind.OPCODE else None


def _location(buffer: Buffer, place: Place) -> Json:
    return {"uri": buffer.uri, "range": buffer.positions.range(place.part, place.span)}


def _ranges(buffer: Buffer, places: list[Place]) -> list[Json]:
    return [buffer.positions.range(place.part, place.span) for place in places]


async def _call_item(server: Server, buffer: Buffer, name: str, home: Part) -> Json | None:
    if function := buffer.document.function(name):
        return _function_item(buffer, function)
    searches = buffer.names.definitions(Symbol(Kind.GLOBAL, name), home)
    declared = next(chain(*await server.paced(searches, buffer)), None)
    return declared and _item(buffer, name, declared.part, declared.span, declared.span)


def _function_item(buffer: Buffer, part: Part) -> Json:
    whole = Span(0, len(part.chunk.text.rstrip()))
    return _item(buffer, part.chunk.name or "", part, whole, buffer.names.name_span(part))


def _item(buffer: Buffer, name: str, part: Part, whole: Span, name_span: Span) -> Json:
    return {
        "name": name,
        "kind": types.SymbolKind.Function,
        "uri": buffer.uri,
        "range": buffer.positions.range(part, whole),
        "selectionRange": buffer.positions.range(part, name_span),
    }
