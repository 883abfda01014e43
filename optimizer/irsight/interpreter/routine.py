"""A function made ready to run, as *segments*: runs of steps with one way in and one way out."""

from collections.abc import Callable, Iterator, Mapping
from typing import Final

from ..ir import ops
from ..ir.code import Block, Function, Instr
from ..ir.ops import Op
from ..ir.values import Const
from . import heap, memory, steps
from .runtime import OVERHEAD, WORDS_PER_ENTRY, Runtime
from .steps import Step, keys, target
from .values import FaultError, Registers, Undefined

_MANAGED: Final = {**steps.BUILDERS, **heap.BUILDERS}
_UNMANAGED: Final = {**steps.BUILDERS, **memory.BUILDERS}


class Segment:
    """`instrs` has one instruction for each step, and then the one that says where to go on."""

    __slots__ = ("cost", "counted", "instrs", "leave", "runs", "steps")
    leave: Exit

    def __init__(self) -> None:
        self.instrs: list[Instr] = []
        self.steps: list[Step] = []
        self.counted: list[Instr] = []
        """The statements that it runs."""
        self.cost = 0
        self.runs = 0


type Exit = Callable[[Registers], Segment | None]
"""Gives the segment to run next, in whichever frame is then on top; None at the end of the run."""
type Exits = Mapping[Op, Callable[["Routine", Instr, Segment | None], Exit]]
"""How to make the exit of each operation that transfers control, given the rest of its block."""


class Routine:
    """Blocks are translated when they are first reached."""

    def __init__(self, function: Function, runtime: Runtime, exits: Exits) -> None:
        self.function = function
        self.params = [param.name for param in function.params]
        operands = (arg for instr in function.instructions() for arg in instr.args)
        self.constants: Registers = {
            arg: runtime.value_of(arg) for arg in operands if isinstance(arg, Const)
        }
        names = {result.name for instr in function.instructions() for result in instr.results}
        self.words = OVERHEAD + WORDS_PER_ENTRY * (len(self.constants) + len(names))
        """The most memory that one call needs."""
        self.segments: list[Segment] = []
        self._runtime = runtime
        self._exits = exits
        self._builders = _UNMANAGED if function.dialect.must_free else _MANAGED
        self._starts: dict[Block, Segment] = {}
        self._edges: dict[tuple[Block, Block], Segment] = {}

    def start_of(self, block: Block) -> Segment:
        """What runs after the block's phis."""
        start = self._starts.get(block)
        if start is None:
            start = self._starts[block] = self._translate(block)
        return start

    def edge(self, source: Block, block: Block) -> Segment:
        segment = self._edges.get((source, block))
        if segment is None:
            segment = self.start_of(block)
            if phis := block.phis():
                segment = self._phi_segment(phis, source, segment)
            self._edges[source, block] = segment
        return segment

    def _new_segment(self) -> Segment:
        self.segments.append(Segment())
        return self.segments[-1]

    def _translate(self, block: Block) -> Segment:
        first = segment = self._new_segment()
        for instr in _running(block):
            segment.instrs.append(instr)
            if not instr.implicit:
                segment.counted.append(instr)
                segment.cost = len(segment.counted)
            if instr.op in self._exits:
                following = None if instr is block.terminator else self._new_segment()
                segment.leave = self._exits[instr.op](self, instr, following)
                segment = following or segment
                continue
            build = self._builders.get(instr.op, _unsupported)
            segment.steps.append(build(instr, self._runtime))
            if instr is block.terminator:
                segment.leave = self.going_on(instr, None)
        return first

    def going_on(self, instr: Instr, following: Segment | None) -> Exit:
        """To the rest of the block, or along the first edge if `instr` ends it."""

        def leave(r: Registers) -> Segment:
            nonlocal following
            following = following or self.edge(instr.block, instr.blocks[0])
            return following

        return leave

    def _phi_segment(self, phis: list[Instr], source: Block, body: Segment) -> Segment:
        moves = [(target(phi), keys(phi)[phi.blocks.index(source)]) for phi in phis]
        moves = [(to, key) for to, key in moves if to != key]

        def step(r: Registers) -> None:
            r.update([(to, r[key]) for to, key in moves])

        def typed_step(r: Registers) -> None:
            """A register that is not set may pass through a phi, as long as nothing uses it."""
            r.update([(to, r.get(key, undefined)) for to, key in moves])

        segment, undefined = self._new_segment(), Undefined()
        segment.instrs, segment.counted = phis[:1], phis
        segment.steps = [step if self.function.dialect.dynamic else typed_step]
        segment.cost, segment.leave = len(phis), lambda r: body
        return segment


def _running(block: Block) -> Iterator[Instr]:
    return (instr for instr in block.instrs if instr.op not in (ops.PHI, ops.NOTE))


def _unsupported(instr: Instr, runtime: Runtime) -> Step:
    def step(r: Registers) -> None:
        raise FaultError(f"`{instr.op}` cannot be run")

    return step
