"""Move invariant instructions to landing pads, making each pad when it is first needed.

A pad is the one block from which a loop is entered. For tested hoists it grows a diamond: the pad
ends with a copy of the loop's test, one arm holds them, and both arms go on into the loop.
"""

from ..analysis.cache import Analyses
from ..analysis.invariance import Hoist, can_leave_whole
from ..analysis.loops import Loop
from ..ir import ops
from ..ir.code import Block, Instr
from ..ir.editor import Editor
from ..ir.values import Value, Var, poison


class Hoister:
    """Shared by the fixes of one run of the rule, so that they share the pads."""

    def __init__(self, analyses: Analyses) -> None:
        self._registers = analyses.registers
        # Asked now, because the pad of an inner loop may come to stand on that edge.
        self._stays_if_true = {
            loop: loop.header.succs[0] in loop.blocks for loop in analyses.loops.all
        }
        self._pads: dict[Loop, Block] = {}
        self._arms: dict[Loop, Block] = {}
        self._done: set[Instr] = set()
        self._outside: dict[Value, Value] = {}
        """What stands for a value of the loop in its pad or arm."""

    def hoist(self, editor: Editor, wanted: Hoist) -> None:
        self._editor = editor
        moved = []
        pending = [wanted]
        while pending:
            waiting = [hoist for hoist in pending[-1].after if hoist.instr not in self._done]
            if waiting:
                pending += waiting
            elif (hoist := pending.pop()).instr not in self._done:
                self._move(hoist)
                self._done.add(hoist.instr)
                moved.append(hoist)
        for hoist in moved:
            if hoist.is_tested and self._registers is None:
                self._export(hoist.instr, self._arms[hoist.loop])

    def _move(self, hoist: Hoist) -> None:
        editor, instr, loop = self._editor, hoist.instr, hoist.loop
        end = (self._arm(loop) if hoist.is_tested else self._pad(loop)).terminator
        stale = instr.args
        args = [self._on_entry(arg, loop, end) for arg in stale]
        result = instr.result
        if result and self._registers and not can_leave_whole(instr):
            self._outside[result] = early = editor.fresh(result.type, result.name)
            editor.insert(editor.clone(instr, args, early), before=end)
            editor.become(instr, ops.MOVE, [early])
            return
        if result and self._registers and not self._registers.is_written_once(result):
            result.name = editor.fresh(result.type, result.name).name
        if hoist.is_speculative:
            # Attachments promise something of the value only where it used to be computed.
            instr.flags = frozenset(flag for flag in instr.flags if not flag.startswith("!"))
        editor.set_args(instr, args)
        editor.move(instr, before=end)
        for old in stale:
            if (
                isinstance(old, Var)
                and not self._registers
                and old in self._outside
                and not old.users
            ):
                editor.delete(old.definition)

    def _on_entry(self, value: Value, loop: Loop, end: Instr) -> Value:
        """What `value` is on the first iteration, computed before `end` if need be."""
        if value in self._outside:
            early = self._outside[value]
            assert isinstance(early, Var)
            return early if self._registers or early.definition.block is end.block else value
        if not isinstance(value, Var) or value.definition.block not in loop.blocks:
            return value
        made = value.definition
        if made.op is ops.PHI:
            entry = next(source for source in made.blocks if source not in loop.blocks)
            return value if made.implicit else made.incoming(entry)
        # The search allows only a few levels of this.
        args = [self._on_entry(arg, loop, end) for arg in made.args]
        first = self._editor.fresh(value.type, value.name, "first")
        self._editor.insert(self._editor.clone(made, args, first), before=end)
        return first

    def _pad(self, loop: Loop) -> Block:
        if loop not in self._pads:
            header = loop.header
            entries = [pred for pred in dict.fromkeys(header.preds) if pred not in loop.blocks]
            if len(entries) == 1 and entries[0].terminator.op is ops.JUMP:
                self._pads[loop] = entries[0]
            else:
                self._pads[loop] = self._editor.split_edges(entries, header, header.name, "pad")
        return self._pads[loop]

    def _arm(self, loop: Loop) -> Block:
        if loop not in self._arms:
            editor, pad, header = self._editor, self._pad(loop), loop.header
            test = header.terminator
            args = [self._on_entry(arg, loop, pad.terminator) for arg in test.args]
            join = editor.split_edges([pad], header, header.name, "enter")
            arm = self._arms[loop] = editor.new_block(join, header.name, "hoisted")
            editor.become(pad.terminator, ops.BRANCH, args, test.detail)
            editor.set_targets(pad, [arm, join] if self._stays_if_true[loop] else [join, arm])
        return self._arms[loop]

    def _export(self, instr: Instr, arm: Block) -> None:
        """The arm does not dominate the loop, so its values get there through phis."""
        editor, join = self._editor, arm.succs[0]
        for result in instr.results:
            if users := [user for user in result.users if user.block is not arm]:
                values = [result if pred is arm else poison(result.type) for pred in join.preds]
                self._outside[editor.merge_for(users, result, join, values, "hoisted")] = result
