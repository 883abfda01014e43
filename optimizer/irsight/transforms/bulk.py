"""Replace the iterations of a loop by one fill or copy.

The loop's test stays. Once it has passed, the number of iterations left is known; they are done at
the end of the body, which then leaves instead of going round. Other rules clear away the counter.
"""

from ..analysis.cache import Analyses
from ..analysis.idioms import Idiom
from ..ir import ops, predicates
from ..ir.code import Instr, defined_by
from ..ir.details import RAW, Step
from ..ir.editor import Editor
from ..ir.types import I64, Type
from ..ir.values import Value, Var, int_const, int_of, integer_type


def do_in_bulk(editor: Editor, analyses: Analyses, idiom: Idiom) -> None:
    _Bulk(editor, analyses, idiom).run()


class _Bulk:
    def __init__(self, editor: Editor, analyses: Analyses, idiom: Idiom) -> None:
        self._editor = editor
        self._dialect = analyses.function.dialect
        self._idiom = idiom
        body = [i for block in idiom.loop.blocks for i in block.instrs if self._dialect.reassigns]
        self._overwritten = {result.name for instr in body for result in instr.results}
        self._copies: dict[Var, Var] = {}
        tail, header = idiom.loop.latches[0], idiom.loop.header
        if tail.terminator.op is not ops.JUMP:
            tail = editor.split_edges([tail], header, header.name, "rest")
        self._tail = tail

    def run(self) -> None:
        editor, idiom = self._editor, self._idiom
        trips = self._trips()
        count = self._scaled(trips, abs(idiom.stride))
        lowest = idiom.stores[0]
        args = self._start(lowest, lowest.args[1:], count)
        if idiom.value is not None:
            op, args = ops.FILL, [*args, count, self._kept(idiom.value, lowest)]
        else:
            load = defined_by(lowest.args[0], ops.LOAD)
            assert load is not None
            op, args = ops.COPY, [*args, *self._start(load, load.args, count), count]
        editor.insert(Instr(op, args, None, self._dialect.bulk), before=self._tail.terminator)
        for store in () if idiom.runs_before_test else idiom.stores:
            editor.delete(store)
        self._leave(trips)

    def _trips(self) -> Value:
        """How often the test passes, this time included, as a 64-bit integer."""
        trip = self._idiom.trip
        step, type_ = trip.counter.step, integer_type(trip.tested)
        ends = [self._kept(value, trip.compared_at) for value in (trip.limit, trip.tested)]
        distance = self._compute(ops.SUB, ends if step > 0 else ends[::-1], type_, "distance")
        if type_ is not I64:
            distance = self._compute(ops.ZEXT, [distance], I64, "distance", I64)
        rounding = abs(step) - (not trip.predicate & predicates.EQ)
        distance = self._plus(distance, rounding)
        if abs(step) == 1:
            return distance
        return self._compute(ops.SDIV, [distance, int_const(I64, abs(step))], I64, "trips")

    def _start(self, access: Instr, address: list[Value], count: Value) -> list[Value]:
        """The base and index of the lowest unit that the iterations left will touch."""
        stride, zero = self._idiom.stride, int_const(I64, 0)
        base, *index = [self._kept(value, access) for value in address]
        shift = self._plus(
            index[0] if index else zero, stride if self._idiom.runs_before_test else 0
        )
        if stride < 0:
            shift = self._compute(ops.SUB, [self._plus(shift, -stride), count], I64, "start")
        if access.detail.space != RAW or shift is zero:
            return [base, shift]
        return [self._compute(ops.OFFSET, [base, shift], base.type, "start", Step(0, (1,))), zero]

    def _leave(self, trips: Value) -> None:
        editor, trip, tail = self._editor, self._idiom.trip, self._tail
        source, exit_ = trip.test.block, trip.exit
        finals = {}
        for result, counter in self._idiom.results.items():
            type_, gain = integer_type(result), self._scaled(trips, counter.step)
            if type_ is not I64:
                gain = self._compute(ops.TRUNC, [gain], type_, "gain", type_)
            finals[result] = self._compute(
                ops.ADD, [self._kept(result, trip.test), gain], type_, "final"
            )
        if self._dialect.reassigns:
            for result, final in finals.items():
                editor.compute(
                    ops.MOVE, [final], Var(result.name, result.type), before=tail.terminator
                )
        elif finals:
            exit_ = editor.split_edges([source], exit_, self._idiom.loop.header.name, "done")
        for phi in exit_.phis():
            editor.add_incoming(phi, tail, phi.incoming(source))
        editor.jump(tail, exit_)
        for result, final in () if self._dialect.reassigns else finals.items():
            inside = {*self._idiom.loop.blocks, tail}
            users = [user for user in result.users if user.block not in inside]
            values = [final if pred is tail else result for pred in exit_.preds]
            editor.merge_for(users, result, exit_, values, "last")

    def _kept(self, value: Value, at: Instr) -> Value:
        """`value` as it is just before `at`, under a name that still means that in the tail."""
        if not isinstance(value, Var) or value.name not in self._overwritten:
            return value
        if value not in self._copies:
            copy = self._editor.fresh(value.type, value.name)
            self._copies[value] = self._editor.compute(ops.MOVE, [value], copy, before=at)
        return self._copies[value]

    def _plus(self, value: Value, addend: int) -> Value:
        if (known := int_of(value)) is not None:
            return int_const(I64, known + addend)
        return (
            self._compute(ops.ADD, [value, int_const(I64, addend)], I64, "sum") if addend else value
        )

    def _scaled(self, value: Value, factor: int) -> Value:
        return (
            value
            if factor == 1
            else self._compute(ops.MUL, [value, int_const(I64, factor)], I64, "count")
        )

    def _compute(
        self, op: ops.Op, args: list[Value], type_: Type, name: str, detail: object = None
    ) -> Value:
        result = self._editor.fresh(type_, name)
        return self._editor.compute(op, args, result, before=self._tail.terminator, detail=detail)
