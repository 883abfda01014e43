"""Lower a listing to the IR: moves as moves, and every other bytecode as an opaque instruction.

Any bytecode but a move may throw before it writes, so inside a `try` each one ends its block. A
handler is entered through an implicit instruction, which takes the saved context and gives the
exception.
"""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from ...ir import ops
from ...ir.code import ALL_FIXED, Block, Function, Instr
from ...ir.dialect import Dialect
from ...ir.effects import OBSERVABLE
from ...ir.ops import Op
from ...ir.values import Var
from .bytecode import ACCUMULATOR, CONTEXT, Access, Bytecode
from .listing import Line, Listing
from .opcodes import Flow
from .syntax import HandlerRow, Word

DIALECT: Final = Dialect(
    reassigns=True, literals=False, falls_through=True, accumulator=ACCUMULATOR
)

MAX_EDGES: Final = 16
"""More edges reach a handler through a tree of empty blocks. A register is then merged only above
the edges between which it changes, and a long `try` does not cost edges times registers."""

_SEES_THE_FRAME: Final = ("Debugger", "ResumeGenerator")


class Source(NamedTuple):
    """The `syntax` of an instruction."""

    line: Line
    bytecode: Bytecode
    access: Access


def read(text: str) -> Function:
    listing = Listing(text)
    function = Function(listing.sections.name, text, DIALECT)
    function.syntax = listing
    function.problems = sorted(listing.problems, key=lambda problem: problem.span)
    function.notices = listing.notices
    function.advisable = not listing.notices
    function.reshapable = False
    function.replaceable = True  # Nothing calls it by name, so it needs no summary.
    if listing.sections.heading is not None:
        function.header.start, function.header.end = listing.sections.heading
    _Lowering(listing, function).run()
    return function


class _Lowering:
    def __init__(self, listing: Listing, function: Function) -> None:
        self._listing = listing
        self._function = function
        self._labelled = {name: Block(name) for name in listing.targets & listing.labels.keys()}
        self._regions = _Regions(listing.handlers.values())
        self._throwers: dict[HandlerRow, list[Instr]] = {}
        self._operands: dict[str, Var] = {}
        """One placeholder for each register that is read."""
        self._frame: dict[str, None] = {}
        """The registers that the function names."""
        self._open: Block | None = self._begin(Block())
        """Where the next instruction goes; None after one that does not go on."""

    def run(self) -> None:
        sources = [self._source(line) for line in self._listing.lines]
        self._note_frame([source.access for source in sources if source])
        has_regions = bool(self._listing.handlers)
        for line, source in zip(self._listing.lines, sources, strict=True):
            if line.label in self._labelled and self._listing.labels[line.label] is line:
                self._enter(self._labelled[line.label], line)
            if has_regions and line.offset is not None:
                self._regions.advance(line.offset)
            if source is not None:
                self._lower(source)
        if self._open is not None:
            # An excerpt goes on somewhere, and what comes next may read any register.
            self._open.append(self._implicit(ops.RETURN, self._frame))
        for row, throwers in self._throwers.items():
            self._add_handler(row, throwers)
        self._function.header.define(self._definitions(self._frame))
        self._function.connect()

    def _source(self, line: Line) -> Source | None:
        bytecode = line.bytecode
        if bytecode is None:
            return None
        access = bytecode.access or bytecode.access_in(
            self._listing.versions, empty_list=bytecode.has_empty_list(line.parts["bytes"])
        )
        return Source(line, bytecode, access)

    def _note_frame(self, accesses: list[Access]) -> None:
        names = {ACCUMULATOR, *(row.context.name for row in self._listing.handlers.values())}
        if self._listing.handlers:
            names.add(CONTEXT)
        for access in accesses:
            names.update(access.reads, access.writes)
        self._frame = dict.fromkeys(sorted(names))
        self._operands = {name: Var(name) for name in names}

    def _lower(self, source: Source) -> None:
        line, bytecode, (reads, writes, _, fixed) = source
        if bytecode.opcode in _SEES_THE_FRAME:
            # A debugger may read and set anything, and a resumed generator has a new frame.
            reads = reads if bytecode.opcode == "ResumeGenerator" else (*self._frame,)
            writes, fixed = (*self._frame,), ALL_FIXED
        operands = self._operands
        instr = Instr(ops.MOVE if bytecode.is_move else ops.OPAQUE, [operands[r] for r in reads])
        instr.define(self._definitions(writes))
        instr.start = line.parts.start("code")
        instr.end = instr.start + bytecode.length
        instr.fixed, instr.syntax = fixed, source
        self._function.statements.append(instr)
        (self._open or self._begin(Block())).append(instr)
        if not bytecode.is_move and (bytecode.flow is not Flow.NEXT or self._regions.innermost):
            self._end_block(instr, bytecode)

    def _end_block(self, instr: Instr, bytecode: Bytecode) -> None:
        flow, row = bytecode.flow, self._regions.innermost
        if row is not None:
            self._throwers.setdefault(row, []).append(instr)
        elif flow is not Flow.NEXT:
            instr.effects = OBSERVABLE
        targets = self._blocks_at(bytecode.operands.targets)
        self._open = None
        if flow is Flow.STOP:
            instr.op = ops.RETURN if bytecode.opcode == "Return" else ops.THROW
        elif flow is Flow.JUMP and not instr.results:
            instr.blocks = targets
        else:
            # Results exist only on the first edge, so that one needs a block to itself.
            following = self._begin(Block())
            following.attached = True
            if flow is Flow.JUMP:
                self._leave_for(targets)
                targets = []
            instr.blocks = [following, *targets]

    def _add_handler(self, row: HandlerRow, edges: list[Instr]) -> None:
        while len(edges) > MAX_EDGES:
            groups = [edges[first : first + MAX_EDGES] for first in range(0, len(edges), MAX_EDGES)]
            edges = [self._join(group) for group in groups]
        entry = self._implicit(ops.OPAQUE, [row.context.name])
        entry.define(self._definitions([ACCUMULATOR, CONTEXT]))
        self._join(edges, entry).blocks = self._blocks_at([row.handler])

    def _join(self, sources: list[Instr], *body: Instr) -> Instr:
        """Give each source a last edge, to a new block. Returns that block's own jump."""
        block = self._begin(Block())
        block.anchored = True
        for instr in (*body, self._implicit(ops.JUMP)):
            block.append(instr)
        for source in sources:
            source.blocks = [*source.blocks, block]
        return block.terminator

    def _blocks_at(self, labels: Iterable[Word]) -> list[Block]:
        return [self._labelled[label.name] for label in labels if label.name in self._labelled]

    def _enter(self, block: Block, line: Line) -> None:
        block.start, block.end = line.label_span
        self._function.statements.append(block)
        self._leave_for([block])
        self._begin(block)

    def _begin(self, block: Block) -> Block:
        self._function.blocks.append(block)
        self._open = block
        return block

    def _leave_for(self, targets: list[Block]) -> None:
        if self._open is not None:
            self._open.append(self._implicit(ops.JUMP, blocks=targets))
        self._open = None

    def _implicit(self, op: Op, reads: Iterable[str] = (), blocks: Sequence[Block] = ()) -> Instr:
        instr = Instr(op, [self._operands[name] for name in reads], None, None, blocks)
        instr.implicit, instr.fixed = True, ALL_FIXED
        return instr

    @staticmethod
    def _definitions(names: Iterable[str]) -> list[Var]:
        results = [Var(name) for name in names]
        for result in results:
            # A callee can see the parameters, and most bytecodes use the context unnamed.
            result.pinned = result.name[0] != "r" and result.name != ACCUMULATOR
        return results


class _Regions:
    """Which handler is in force, as the offsets go by."""

    def __init__(self, rows: Iterable[HandlerRow]) -> None:
        # V8 lists an outer region before the inner ones, which decides between equal ranges.
        self._waiting = sorted(rows, key=lambda row: (row.first, -row.limit))[::-1]
        self._open: list[HandlerRow] = []
        self.innermost: HandlerRow | None = None

    def advance(self, offset: int) -> None:
        while self._waiting and self._waiting[-1].first <= offset:
            self._open.append(self._waiting.pop())
        while self._open and self._open[-1].limit <= offset:
            self._open.pop()
        self.innermost = self._open[-1] if self._open else None
