"""Give a symbol another name, unless that would change what the text means."""

from collections.abc import Iterator
from dataclasses import replace

from ..engine.parts import Part
from ..engine.unit import Unit
from ..formats.base import Kind, Occurrence
from ..ir.text import TextEdit, apply_edits
from ..ir.wording import printable
from .names import LOCAL_KINDS, Names, Symbol, symbol_of


class RenameError(Exception):
    """The message tells the user why not."""


def rename(
    names: Names, home: Part, target: Occurrence, new_name: str
) -> Iterator[tuple[Part, list[TextEdit]]]:
    """One item for each part that is searched. None holds unless the iteration ends normally."""
    symbol = symbol_of(home, target)
    if target.kind is Kind.OPCODE:
        raise RenameError("an opcode cannot be renamed")
    edits = _edits(names, home, symbol, new_name)
    renamed = symbol._replace(name=_name_after(names, home, target, edits, new_name))
    if renamed == symbol:
        return
    for namesake in _namesakes(renamed):
        for places in names.everywhere(namesake, home):
            if places:
                raise RenameError(f"`{printable(renamed.name)}` is already in use")
            yield home, []
    is_confined = symbol.kind in LOCAL_KINDS and home.chunk.name is not None
    for places in names.everywhere(symbol, home):
        part = places[0].part if places else home
        yield part, _edits(names, part, symbol, new_name) if places else []
        is_confined = is_confined and part is home
    if is_confined:
        _require_no_new_problem(names, home, edits)


def _namesakes(symbol: Symbol) -> list[Symbol]:
    """Registers and labels that are spelt alike are one name to some formats."""
    kinds = LOCAL_KINDS if symbol.kind in LOCAL_KINDS else (symbol.kind,)
    return [symbol._replace(kind=kind) for kind in kinds]


def _edits(names: Names, part: Part, symbol: Symbol, new_name: str) -> list[TextEdit]:
    edits = []
    for found in names.occurrences(part):
        if found.name == symbol.name and symbol_of(part, found) == symbol:
            written = part.chunk.text[found.span.start : found.span.end]
            text = names.document.format.respell(found, written, new_name)
            if text is None:
                raise _not_a_name(found, new_name)
            edits.append(TextEdit(*found.span, text))
    return edits


def _name_after(
    names: Names, part: Part, target: Occurrence, edits: list[TextEdit], new_name: str
) -> str:
    """The format's own spelling of the new name, found by scanning the edited text."""
    before = names.occurrences(part)
    chunk = replace(part.chunk, text=apply_edits(part.chunk.text, edits))
    after = list(names.document.module.occurrences(chunk))
    if len(after) != len(before):
        raise _not_a_name(target, new_name)
    return after[before.index(target)].name


def _require_no_new_problem(names: Names, part: Part, edits: list[TextEdit]) -> None:
    """A name can be implied where it is not written, as in a range of registers."""
    context, text = names.document.context(part), part.chunk.text
    problems = Unit(context, apply_edits(text, edits)).problems
    if problems and len(problems) > len(Unit(context, text).problems):
        raise RenameError(f"that would break the function: {printable(problems[0].message)}")


def _not_a_name(occurrence: Occurrence, new_name: str) -> RenameError:
    return RenameError(f"this {occurrence.kind} cannot be named `{printable(new_name)}`")
