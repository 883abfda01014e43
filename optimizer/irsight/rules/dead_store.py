"""A store that is overwritten or never read, or that stores the value already there.

Fields, elements, globals and byte ranges are followed across blocks and round loops. Several small
stores may together overwrite a large one, and a fill or copy counts as a store. Objects that
only each other can reach are never read.

Sound because on every path the bytes are overwritten, freed or go out of reach before anything may
read them. A call that can reach the object reads it, and so does a guard's exit. A throw or a
return shows the caller everything that has escaped. Volatile and atomic stores are never touched.

Before:
    func @reset(%o) {
      store %o.x, 1
      store %o.y, 2
      store %o.x, 3
    }

After:
    func @reset(%o) {
      store %o.y, 2
      store %o.x, 3
    }
"""

from collections.abc import Iterator
from typing import Final

from ..analysis.cache import Analyses
from ..analysis.fates import Fates
from ..ir import ops
from ..ir.code import Instr
from ..ir.effects import DEFERRED, OBSERVABLE
from .rule import Finding, Level, Rule, Witness, deletion

_STORES: Final = (ops.STORE, ops.FILL, ops.COPY)


def dead_stores(analyses: Analyses) -> Iterator[Finding]:
    explained = analyses.explained
    stores = [i for i in analyses.reachable if i.op in _STORES and i not in explained]
    stores = [store for store in stores if not store.effects & (OBSERVABLE | DEFERRED)]
    if not stores or analyses.function.reentered:
        return
    fates = Fates(analyses.dominators, analyses.aliases)
    ends_of = {store: fates.ends(store) for store in reversed(stores)}
    unread: set[object] = set()
    for store in stores:
        if (ends := ends_of[store]) is not None:
            unread.add(store)
            yield _unread(store, ends)
        # Of two equal stores either could go, and only the first is reported.
        elif (finding := _already_there(analyses, store)) and unread.isdisjoint(finding.needs):
            yield finding


def _unread(store: Instr, ends: list[Instr]) -> Finding:
    ends.sort(key=lambda end: (end.op not in _STORES, end.start))
    related = [Witness(e, "overwritten here" if e.op in _STORES else "released here") for e in ends]
    is_overwritten = bool(ends) and ends[0].op in _STORES
    message = "nothing reads what this stores"
    if is_overwritten:
        message += " before it is overwritten"
    return Finding(store, message, "Delete the store", deletion(store), related, is_overwritten)


def _already_there(analyses: Analyses, store: Instr) -> Finding | None:
    numbering, value = analyses.numbering, store.args[0]
    sources = numbering.sources.get(store)
    if sources is None or not all(numbering.can_stand_in(s.value, value) for s in sources):
        return None
    others = [source.instr for source in sources if source.instr is not store]
    return Finding(
        store,
        f"this stores `{value.name}` where it is already, as of the instruction",
        "Delete the store",
        deletion(store),
        [Witness(other, "the value is there from here on") for other in others],
        cites_line=True,
        needs=others,
        is_no_op=True,
    )


RULE: Final[Rule] = Rule("dead-store", Level.WARNING, dead_stores, fades=True, needs_op=_STORES)
