"""Control: jumps, calls, side exits, regions and throws, on a stack of our own."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from ..ir import ops
from ..ir.code import Block, Function, Instr
from ..ir.ops import Op
from ..ir.wording import counted
from .conventions import Conventions
from .heap import restore
from .outcome import Limits, Outcome, Profile, Stop
from .routine import Exit, Exits, Routine, Segment
from .runtime import Debugger, Runtime
from .steps import CAUGHT, comparison, keys
from .values import Datum, FaultError, Registers, ThrowError, wrong_kind

DEFAULT_LIMITS: Final = Limits()
DEFAULT_CONVENTIONS: Final = Conventions()


def run(
    functions: Mapping[str, Function],
    arguments: Sequence[Datum] = (),
    *,
    output: Callable[[str], object],
    entry: str = "@main",
    root: Block | None = None,
    limits: Limits = DEFAULT_LIMITS,
    conventions: Conventions = DEFAULT_CONVENTIONS,
    debugger: Debugger | None = None,
) -> Outcome:
    """Call `entry`, or start at `root`, one of its `other_roots`.

    The functions must have no problems. `output` gets each printed line, without a line end.
    `Conventions.argument` makes an argument from text.
    """
    function = functions.get(entry)
    if function is None:
        return Outcome(None, Profile(), Stop(f"there is no function `{entry}` to run"))
    start = root.instrs[0] if root else function.header
    if len(arguments) != (arity := len(start.results)):
        message = f"`{entry}` takes {counted(arity, 'argument')}, not {len(arguments)}"
        return Outcome(None, Profile(), Stop(message, entry, start.span))
    return _Machine(functions, output, limits, conventions, debugger).run(entry, start, arguments)


class _Pending(NamedTuple):
    """What `endfinally` goes on with: a leave to `target`, or else a throw of `value`."""

    target: Block | None
    value: Datum = None


@dataclass(slots=True)
class _Frame:
    routine: Routine
    registers: Registers
    regions: list[Instr | _Pending] = field(default_factory=list)
    """The `try` of each open region, among the `finally` bodies that are running."""
    call: tuple[Instr, Exit] | None = None
    """The call that it waits for, and how to go on after it."""
    saved: list[Registers] = field(default_factory=list)
    """The registers as each speculation in force found them."""


class _Machine:
    def __init__(
        self,
        functions: Mapping[str, Function],
        output: Callable[[str], object],
        limits: Limits,
        conventions: Conventions,
        debugger: Debugger | None,
    ) -> None:
        self._functions = functions
        self._runtime = Runtime(output, limits, conventions, debugger, self._roots)
        self._routines: dict[str, Routine] = {}
        self._frames: list[_Frame] = []
        self._result: Datum = None
        self._skipped: Counter[Op] = Counter()
        """The statements of segments that were counted as run, but were left early."""
        self._exits: Exits = {
            ops.JUMP: Routine.going_on,
            ops.BRANCH: _branch,
            ops.CALL: self._call,
            ops.RETURN: self._return,
            ops.GUARD: self._guard,
            ops.THROW: _throw,
            ops.TRY: self._try,
            ops.LEAVE: self._leave,
            ops.END_FINALLY: self._end_finally,
            ops.SPECULATE: self._speculate,
            ops.ASSUME: self._assume,
            ops.COMMIT: self._commit,
        }

    def run(self, entry: str, start: Instr, arguments: Sequence[Datum]) -> Outcome:
        routine = self._routine(entry)
        registers = routine.constants.copy()
        registers.update(zip((result.name for result in start.results), arguments, strict=True))
        self._frames.append(_Frame(routine, registers))
        stop = self._execute(routine.start_of(start.block)) or self._leak()
        return Outcome(self._result, self._profile(), stop)

    def _execute(self, upcoming: Segment | None) -> Stop | None:
        frames, runtime = self._frames, self._runtime
        while (segment := upcoming) is not None:
            frame = frames[-1]
            registers = frame.registers
            step = None
            segment.runs += 1
            runtime.steps_left -= segment.cost
            try:
                for step in segment.steps:
                    step(registers)
                step = None
                if runtime.steps_left < 0:
                    raise FaultError(
                        f"the program ran past the limit of {runtime.limits.steps:,} steps"
                    )
                upcoming = segment.leave(registers)
            except (ThrowError, FaultError, KeyError) as error:
                position = segment.steps.index(step) if step else len(segment.instrs) - 1
                self._skipped.update(i.op for i in segment.instrs[position + 1 :] if not i.implicit)
                at = segment.instrs[position]
                upcoming = self._catch(at, error.value) if isinstance(error, ThrowError) else None
                if upcoming is None:
                    function = frame.routine.function
                    span = at.span if at.start >= 0 else _written_near(at, function).span
                    return Stop(self._explained(error), function.name, span)
        return None

    def _leak(self) -> Stop | None:
        for made in self._runtime.unfreed.values():
            for name, routine in self._routines.items():
                if made.block in routine.function.blocks:
                    return Stop("what this allocates is never freed", name, made.span)
        return None

    def _explained(self, error: Exception) -> str:
        if isinstance(error, ThrowError):
            return f"uncaught throw of {self._runtime.conventions.show(error.value)}"
        if not isinstance(error, KeyError):
            return str(error)
        register = error.args[0]
        return "nothing has been caught" if register == CAUGHT else f"`{register}` is not set"

    def _profile(self) -> Profile:
        counts: Counter[Op] = Counter()
        for routine in self._routines.values():
            for segment in routine.segments:
                for instr in segment.counted:
                    counts[instr.op] += segment.runs
        counts -= self._skipped
        allocations = sum(counts[op] for op in ops.ALLOCATIONS) + self._runtime.sunk_objects_built
        moves, loads, stores = counts[ops.MOVE], counts[ops.LOAD], counts[ops.STORE]
        return Profile(counts.total(), moves, loads, stores, allocations)

    def _roots(self) -> Iterator[Registers]:
        return (r for frame in self._frames for r in (frame.registers, *frame.saved))

    # Calls

    def _routine(self, name: str) -> Routine:
        routine = self._routines.get(name)
        if routine is None:
            if name not in self._functions:
                raise FaultError(f"`{name}` is an outside function, which cannot be run")
            routine = self._routines[name] = Routine(
                self._functions[name], self._runtime, self._exits
            )
        return routine

    def _enter(self, name: str, arguments: Sequence[Datum]) -> Segment:
        routine, depth = self._routine(name), self._runtime.limits.depth
        if len(self._frames) >= depth:
            raise FaultError(f"calls are nested deeper than the limit of {depth:,}")
        self._runtime.reserve(routine.words)
        registers = routine.constants.copy()
        registers.update(zip(routine.params, arguments, strict=True))
        self._frames.append(_Frame(routine, registers))
        return routine.start_of(routine.function.blocks[0])

    def _call(self, routine: Routine, instr: Instr, following: Segment | None) -> Exit:
        callee, operands = instr.detail.callee, keys(instr)
        call = instr, routine.going_on(instr, following)

        def leave(r: Registers) -> Segment:
            frame = self._frames[-1]
            if frame.saved:
                raise FaultError("a call is not allowed during speculation")
            frame.call = call
            return self._enter(callee, [r[operand] for operand in operands])

        return leave

    def _return(self, routine: Routine, instr: Instr, following: Segment | None) -> Exit:
        operands, frames = keys(instr), self._frames
        gives_nothing = not operands and not routine.function.dialect.dynamic

        def leave(r: Registers) -> Segment | None:
            value = r[operands[0]] if operands else None
            if frames.pop().saved:
                raise FaultError("the function returns during speculation")
            if not frames:
                self._result = value
                return None
            caller = frames[-1]
            assert caller.call is not None
            call, go_on = caller.call
            if call.result is not None:
                if gives_nothing:
                    raise FaultError("the function ends here without returning a value")
                caller.registers[call.result.name] = value
            return go_on(caller.registers)

        return leave

    def _guard(self, routine: Routine, instr: Instr, following: Segment | None) -> Exit:
        operands, snapshot = keys(instr), instr.detail

        def leave(r: Registers) -> Segment | None:
            holds = r[operands[0]]
            if holds is True:
                return following
            if holds is not False:
                raise wrong_kind(bool, holds)
            arguments = restore(snapshot, [r[operand] for operand in operands], self._runtime)
            self._frames.pop()
            return self._enter(snapshot.callee, arguments)

        return leave

    # Speculation

    def _speculate(self, routine: Routine, instr: Instr, following: Segment | None) -> Exit:
        go_on = routine.going_on(instr, following)

        def leave(r: Registers) -> Segment | None:
            self._runtime.reserve(routine.words)
            self._runtime.charge_elements(len(r))
            self._frames[-1].saved.append(r.copy())
            return go_on(r)

        return leave

    def _commit(self, routine: Routine, instr: Instr, following: Segment | None) -> Exit:
        def leave(r: Registers) -> Segment | None:
            self._end_speculation()
            return following

        return leave

    def _assume(self, routine: Routine, instr: Instr, following: Segment | None) -> Exit:
        (condition,), branch = keys(instr), _branch(routine, instr, following)
        shadow = routine.function.dialect.shadow

        def leave(r: Registers) -> Segment | None:
            upcoming = branch(r)
            if not r[condition]:
                saved = self._frames[-1].registers = self._end_speculation()
                saved.update((k, v) for k, v in r.items() if shadow and str(k).startswith(shadow))
            return upcoming

        return leave

    def _end_speculation(self) -> Registers:
        if not self._frames[-1].saved:
            raise FaultError("there is no speculation to end")
        return self._frames[-1].saved.pop()

    # Regions

    def _try(self, routine: Routine, instr: Instr, following: Segment | None) -> Exit:
        def leave(r: Registers) -> Segment:
            self._frames[-1].regions.append(instr)
            return routine.edge(instr.block, instr.blocks[0])

        return leave

    def _leave(self, routine: Routine, instr: Instr, following: Segment | None) -> Exit:
        def leave(r: Registers) -> Segment:
            frame = self._frames[-1]
            opening = _close_region(frame)
            if opening is not None and opening.detail:
                frame.regions.append(_Pending(instr.detail))
                r[CAUGHT] = None
            return routine.edge(instr.block, instr.blocks[0])

        return leave

    def _end_finally(self, routine: Routine, instr: Instr, following: Segment | None) -> Exit:
        def leave(r: Registers) -> Segment:
            regions = self._frames[-1].regions
            pending = regions.pop() if regions else None
            if not isinstance(pending, _Pending):
                raise FaultError("no `finally` body is running")
            if pending.target is None:
                raise ThrowError(pending.value)
            return routine.edge(instr.block, pending.target)

        return leave

    def _catch(self, at: Instr, value: Datum) -> Segment | None:
        """The start of the innermost handler, if there is one."""
        while (opening := _close_region(frame := self._frames[-1])) is None:
            self._frames.pop()
            if not self._frames or self._frames[-1].call is None:
                return None
            at = self._frames[-1].call[0]
        frame.registers[CAUGHT] = value
        if opening.detail:
            frame.regions.append(_Pending(None, value))
        return frame.routine.edge(at.block, opening.blocks[1])


def _close_region(frame: _Frame) -> Instr | None:
    """Any `finally` body running inside the region ends with it, and drops what was pending."""
    while frame.regions:
        if isinstance(opening := frame.regions.pop(), Instr):
            return opening
    return None


def _branch(routine: Routine, instr: Instr, following: Segment | None) -> Exit:
    operands = keys(instr)
    left, right = operands[0], operands[-1]
    holds = None if instr.detail is None else comparison(instr.detail)
    ways: dict[bool, Segment] = {}

    def leave(r: Registers) -> Segment:
        taken = holds(r[left], r[right]) if holds else r[left]
        if type(taken) is not bool:
            raise wrong_kind(bool, taken)
        if taken not in ways:
            ways[taken] = routine.edge(instr.block, instr.blocks[not taken])
        return ways[taken]

    return leave


def _throw(routine: Routine, instr: Instr, following: Segment | None) -> Exit:
    (source,) = keys(instr)

    def leave(r: Registers) -> Segment:
        raise ThrowError(r[source])

    return leave


def _written_near(implicit: Instr, function: Function) -> Instr:
    written = (instr for instr in reversed(implicit.block.instrs) if instr.start >= 0)
    return next(written, function.header)
