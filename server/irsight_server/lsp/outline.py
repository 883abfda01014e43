"""Symbols, folding ranges and code lenses. Editors ask for them after every pause in typing."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Final

from lsprotocol import types

from irsight.engine.parts import Part
from irsight.formats.base import Kind, Occurrence
from irsight.insight.structure import Section, folds, sections
from irsight.ir.wording import counted, printable

from . import diagnostics
from .actions import OPTIMIZE, can_optimize
from .buffer import SMALL, Buffer
from .encoding import Draft, Encoded, Template
from .server import Server
from .synchronization import preferences

SHOW_FLOW_GRAPH: Final = "irsight.showFlowGraph"
MAX_WITH_BLOCKS: Final = 25 * SMALL
"""In characters. The outline of a longer document would be megabytes if it listed its blocks."""

SYMBOL_KINDS: Final = {
    Kind.LABEL: types.SymbolKind.Key,
    Kind.FUNCTION: types.SymbolKind.Function,
    Kind.GLOBAL: types.SymbolKind.Variable,
    Kind.TYPE: types.SymbolKind.Struct,
    Kind.FIELD: types.SymbolKind.Field,
    Kind.ATTRIBUTES: types.SymbolKind.Property,
    Kind.METADATA: types.SymbolKind.Constant,
}


async def document_symbols(
    server: Server, buffer: Buffer, _: types.DocumentSymbolParams
) -> Encoded:
    with_blocks = len(buffer.parts) <= MAX_WITH_BLOCKS

    def nested(draft: Draft, section: Section) -> str:
        ranges = f'"range":{draft.range(section.span)},'
        ranges += f'"selectionRange":{draft.range(section.name_span)}'
        children = ",".join([nested(draft, child) for child in section.children if with_blocks])
        return f'{{{_name_and_kind(section)},{ranges},"children":[{children}]}}'

    def flat(draft: Draft, section: Section) -> str:
        location = f'{{"uri":{draft.string(buffer.uri)},"range":{draft.range(section.span)}}}'
        return f'{{{_name_and_kind(section)},"location":{location}}}'

    def template(part: Part) -> Template:
        draft = Draft(buffer.positions, part)
        write = nested if server.client.nests_symbols else flat
        listed = [section for section in sections(buffer.names, part) if is_listed(section)]
        return draft.finish(",".join([write(draft, section) for section in listed]))

    return await _gathered(server, buffer, (Section, with_blocks), template)


async def folding_ranges(server: Server, buffer: Buffer, _: types.FoldingRangeParams) -> Encoded:
    def template(part: Part) -> Template:
        pairs = list(folds(buffer.names, part))
        text = ",".join(['{"startLine":%d,"endLine":%d}'] * len(pairs))
        return Template(text, tuple(line for pair in pairs for line in pair))

    return await _gathered(server, buffer, folding_ranges, template)


async def code_lenses(server: Server, buffer: Buffer, _: types.CodeLensParams) -> Encoded:
    if not (await preferences(server, buffer)).code_lens:
        return Encoded.array([])
    await server.analysed(buffer, types.WORKSPACE_CODE_LENS_REFRESH)
    stale = buffer.document.stale

    def piece(part: Part, first_line: int) -> str:
        is_pending = part in stale and not part.report.diagnostics
        derive = partial(_lenses, server, buffer, part, is_pending)
        return part.remember((code_lenses, is_pending), derive, part.report).at(first_line)

    pieces = (piece(*entry) for entry in buffer.parts.with_first_lines() if entry[0].chunk.name)
    return Encoded.array(await server.paced(pieces, buffer))


async def _gathered(
    server: Server, buffer: Buffer, key: Hashable, template: Callable[[Part], Template]
) -> Encoded:
    def piece(part: Part, first_line: int) -> str:
        return part.remember(key, lambda: template(part)).at(first_line)

    _ = buffer.document.module  # This empties the memos that are outdated.
    pieces = (piece(*entry) for entry in buffer.parts.with_first_lines())
    return Encoded.array(await server.paced(pieces, buffer))


def is_listed(symbol: Section | Occurrence) -> bool:
    """Numbered metadata would drown everything else."""
    return not (symbol.kind is Kind.METADATA and symbol.name[1:].isdigit())


def _name_and_kind(section: Section) -> str:
    name = Draft.string(printable(section.name))
    return f'"name":{name},"kind":{SYMBOL_KINDS[section.kind].value}'


def _lenses(server: Server, buffer: Buffer, part: Part, is_pending: bool) -> Template:
    draft, name = Draft(buffer.positions, part), buffer.names.name_span(part)

    def lens(title: str, command: str = "") -> str:
        head = f'{{"range":{draft.range(name)},"command":{{"title":"{title}","command":"{command}"'
        if command:
            head += f',"arguments":[{draft.string(buffer.uri)},{draft.position(name.start)}]'
        return head + "}}"

    count = len(diagnostics.shown(buffer, part))
    findings = counted(count, "finding") if count else "no findings"
    lenses = [lens("analysing" if is_pending else findings)]
    if can_optimize(buffer, part):
        lenses.append(lens("optimize", OPTIMIZE))
    if SHOW_FLOW_GRAPH in server.client.commands:
        lenses.append(lens("graph", SHOW_FLOW_GRAPH))
    return draft.finish(",".join(lenses))
