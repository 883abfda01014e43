"""Semantic tokens. Each part's are encoded once, and a delta names only the parts that changed."""

from itertools import count
from typing import Final, NamedTuple
from weakref import WeakKeyDictionary

from lsprotocol import types

from irsight.engine.parts import Part
from irsight.formats.base import Kind
from irsight.ir.sequences import shared_ends

from .buffer import Buffer
from .encoding import Encoded, Json
from .server import Server

_TYPES: Final = {
    Kind.REGISTER: "variable",
    Kind.LABEL: "label",
    Kind.FUNCTION: "function",
    Kind.GLOBAL: "variable",
    Kind.TYPE: "type",
    Kind.FIELD: "property",
    Kind.ATTRIBUTES: "decorator",
    Kind.METADATA: "macro",
    Kind.OPCODE: "keyword",
}
LEGEND: Final = types.SemanticTokensLegend(
    list(dict.fromkeys(_TYPES.values())), ["definition", "static"]
)
_CODES: Final = {kind: LEGEND.token_types.index(name) for kind, name in _TYPES.items()}
_DEFINITION: Final = 1
_STATIC: Final = 2


class _Run(NamedTuple):
    """The tokens of one part, but for the line of the first, which depends on the part before."""

    first_line: int
    last_line: int
    numbers: str
    size: int


type Piece = tuple[int, _Run]

_result_ids: Final = count(1)
_last_sent: Final[WeakKeyDictionary[Buffer, tuple[str, list[Piece]]]] = WeakKeyDictionary()


async def in_range(server: Server, buffer: Buffer, params: types.SemanticTokensRangeParams) -> Json:
    """The specification lets the answer cover more than was asked for."""
    return {"data": _data(await _pieces(server, buffer, buffer.parts_in(params.range)))}


async def full(
    server: Server,
    buffer: Buffer,
    params: types.SemanticTokensParams | types.SemanticTokensDeltaParams,
) -> Json:
    new = await _pieces(server, buffer, buffer.parts.all)
    previous, old = _last_sent.get(buffer, ("", []))
    result = str(next(_result_ids))
    _last_sent[buffer] = result, new
    if not isinstance(params, types.SemanticTokensDeltaParams) or (
        params.previous_result_id != previous
    ):
        return {"resultId": result, "data": _data(new)}
    head, tail = shared_ends(old, new)
    edit = {
        "start": sum(run.size for _, run in old[:head]),
        "deleteCount": sum(run.size for _, run in old[head : len(old) - tail]),
        "data": _data(new[head : len(new) - tail]),
    }
    return {"resultId": result, "edits": [] if old == new else [edit]}


async def _pieces(server: Server, buffer: Buffer, parts: list[Part]) -> list[Piece]:
    def run_of(part: Part) -> _Run | None:
        return part.remember(_Run, lambda: _encode(buffer, part))

    _ = buffer.document.module  # This empties the memos that are outdated.
    pieces, line = [], 0
    for part, run in zip(parts, await server.paced(map(run_of, parts), buffer), strict=True):
        if run is not None:
            base = buffer.parts.first_line_of(part)
            pieces.append((base + run.first_line - line, run))
            line = base + run.last_line
    return pieces


def _data(pieces: list[Piece]) -> Encoded:
    return Encoded.array(f"{step},{run.numbers}" for step, run in pieces)


def _encode(buffer: Buffer, part: Part) -> _Run | None:
    locate = buffer.positions.locator(part)
    numbers: list[int] = []
    last_line = last_column = done = 0
    for kind, _, (start, end), defines, _, _ in buffer.document.module.occurrences(part.chunk):
        (line, column), (end_line, end_column) = locate(start), locate(end)
        # A name that is only implied stands on punctuation, or on the name before it.
        if (
            start < done
            or end_line != line
            or not any(map(str.isalnum, part.chunk.text[start:end]))
        ):
            continue
        modifiers = defines * _DEFINITION | (kind is Kind.GLOBAL) * _STATIC
        step = column - last_column if line == last_line else column
        numbers += (line - last_line, step, end_column - column, _CODES[kind], modifiers)
        last_line, last_column, done = line, column, end
    if not numbers:
        return None
    return _Run(numbers[0], last_line, ",".join(map(str, numbers[1:])), len(numbers))
