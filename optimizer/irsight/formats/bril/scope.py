"""What a function knows of the rest of its file: the other functions, and the types."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...ir.types import ANY, Type
from ..base import Chunk
from ..refusals import ReadError
from ..shapes import Extent
from .syntax import Complaints, Statement
from .vocabulary import PRIMITIVES, innermost, pointer_to, struct_named


class Signature(NamedTuple):
    params: tuple[Type, ...]
    result: Type | None


class Scope:
    def __init__(self, chunks: Sequence[Chunk]) -> None:
        declared = [name for c in chunks if c.name is None for name in c.interface.split()]
        imported = [name for name in declared if name[0] == "@"]
        defined = [(c.name, c.interface) for c in chunks if c.name is not None]
        counts = Counter([*imported, *(name for name, _ in defined)])
        self.repeated = {name for name, count in counts.items() if count > 1}
        self.structs = frozenset(declared).difference(imported)
        self.headers = dict(defined) | dict.fromkeys([*imported, *self.repeated], "")
        """Of each function; empty if it is not known which one is meant."""

    def signature(self, name: str) -> Signature | None:
        """None if any call may be right."""
        header = self.headers.get(name)
        return _signature(header) if header else None

    def type_at(self, statement: Statement, extent: Extent, complaints: Complaints) -> Type:
        """ANY if it is no type."""
        type_ = _type_named(extent.text(statement.parts))
        element = innermost(type_) if type_ else None
        if type_ and element and (element in PRIMITIVES.values() or element.text in self.structs):
            return type_
        place = next(
            place
            for place in range(extent.first, extent.last + 1, 2)
            if statement.parts[place] != "ptr" or "<" not in statement.parts[place + 1]
        )
        name, span = statement.parts[place], statement.span(place)
        if name == "ptr":
            complaints.add(span, "`ptr` needs the type of its elements, as in `ptr<int>`")
        elif type_ is None:
            complaints.add(span, f"only `ptr` takes a type, and `{name}` does not")
        else:
            complaints.undefined("the type", name, span, [*PRIMITIVES, *self.structs])
        return ANY


@lru_cache(maxsize=1024)
def _type_named(text: str) -> Type | None:
    *outer, element = "".join(text.split()).rstrip(">").split("<")
    type_ = PRIMITIVES.get(element) or struct_named(element)
    for word in outer:
        if word != "ptr":
            return None
        type_ = pointer_to(type_)
    return type_


@lru_cache(maxsize=4096)
def _signature(header: str) -> Signature | None:
    try:
        statement = Statement(header)
    except ReadError:
        return None

    def type_of(extent: Extent) -> Type:
        return _type_named(extent.text(statement.parts)) or ANY

    form = statement.form
    params = tuple(type_of(extent) for _, extent in form.params)
    return Signature(params, type_of(form.type) if form.type else None)
