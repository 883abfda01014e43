"""Choose the names under which a function's values and blocks are written."""

from collections.abc import Iterator, Mapping, Sequence

from ...ir.code import Block, Function, Instr
from ...ir.editor import Editor
from ...ir.values import Var
from .lexical import is_numbered

type Local = Var | Block
type Names = dict[Local, str]
"""Only those that differ from the value's or block's own."""


def numbered(
    function: Function, bodies: Mapping[Block, Sequence[Instr]] | None = None
) -> list[Local]:
    """The values and blocks that have a number, in text order."""

    def locals_() -> Iterator[Local]:
        yield from function.params
        for block in function.blocks:
            yield block
            yield from [
                instr.result for instr in (bodies or {}).get(block, block.instrs) if instr.result
            ]

    return [local for local in locals_() if is_numbered(local.name)]


def consecutive(locals_: Sequence[Local]) -> Names:
    return {each: name for count, each in enumerate(locals_) if (name := f"%{count}") != each.name}


def with_gaps(locals_: Sequence[Local], editor: Editor) -> Names:
    """Numbers stay where they can. A value that has moved up past lower numbers gets a name."""
    names: Names = {}
    lowest = None
    for local in reversed(locals_):
        number = int(local.name[1:])
        if lowest is not None and number > lowest and _is_written(local) and isinstance(local, Var):
            names[local] = "%" + editor.fresh_name(local.name)
        else:
            lowest = number if lowest is None else min(lowest, number)
    following = 0
    for local in locals_:
        if local not in names:
            number = max(int(local.name[1:]), following) if _is_written(local) else following
            following = number + 1
            if f"%{number}" != local.name:
                names[local] = f"%{number}"
    return names


def _is_written(local: Local) -> bool:
    """Otherwise it takes the next number, whatever that is."""
    if isinstance(local, Block):
        return local.start >= 0
    syntax = local.definition.syntax
    return syntax is None or syntax[0].is_named or local.definition.rewritten


def can_be_named(local: Local) -> bool:
    """LLVM 19 misreads `blockaddress` constants that mix numbered and named blocks."""
    return not (isinstance(local, Block) and local.addressed)


def descriptive(function: Function) -> Names:
    editor, names = Editor(function), {}
    for local in numbered(function):
        if can_be_named(local):
            names[local] = "%" + editor.fresh_name(_stem(function, local))
    return names | consecutive([local for local in numbered(function) if local not in names])


def _stem(function: Function, local: Local) -> str:
    if isinstance(local, Block):
        return "entry" if local is function.blocks[0] else "bb"
    return "arg" if local.definition is function.header else local.definition.syntax[0].opcode
