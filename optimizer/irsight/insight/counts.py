"""How much of each kind of work a text holds, to compare it before and after its fixes."""

from collections import Counter
from collections.abc import Iterable
from typing import Final

from ..formats.base import Chunk, Module
from ..ir import ops
from ..ir.code import Instr

_KINDS: Final = {
    "moves": {ops.MOVE},
    "loads": {ops.LOAD},
    "stores": {ops.STORE},
    "allocations": ops.ALLOCATIONS,
}


def count(module: Module, chunks: Iterable[Chunk]) -> dict[str, int]:
    written = Counter(
        statement.op
        for chunk in chunks
        if chunk.name is not None
        for statement in module.read(chunk.text).statements
        if isinstance(statement, Instr) and statement.op not in (ops.DEBUG, ops.NOTE)
    )
    by_kind = {kind: sum(written[op] for op in its_ops) for kind, its_ops in _KINDS.items()}
    return {"instructions": written.total(), **by_kind}
