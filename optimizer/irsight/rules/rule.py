"""What a rule is, and what it finds."""

import ast
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from ..analysis.cache import Analyses
from ..ir.code import Block, Instr
from ..ir.editor import Editor
from ..ir.ops import Op
from ..transforms.reuse import Reuse

type Fix = Callable[[Editor], None]


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class Witness(NamedTuple):
    at: Instr | Block
    message: str


@dataclass(slots=True, eq=False, repr=False)
class Finding:
    """Its fix must be right alone, and after any compatible one of the same rule.

    Two findings are compatible unless one changes what the other changes or needs. A fix whose
    condition another can undo in some other way checks it again, and does nothing if it fails.
    """

    at: Instr | Block
    """An instruction or a label that is written in the text."""
    message: str
    title: str = ""
    """What the fix does, as a command."""
    fix: Fix | None = None
    related: Sequence[Witness] = ()
    cites_line: bool = False
    """The message goes on with "on line N", the line of the first witness."""
    covers: Collection[Instr] = ()
    """The other instructions that the fix removes or moves. Later rules do not report them."""
    changes: Collection[Hashable] = ()
    """Besides `at`, the instructions and blocks that no other fix may change or count on."""
    needs: Collection[Hashable] = ()
    is_no_op: bool = False
    """The fix deletes `at`, which leaves each register and byte as it finds it while `needs` stay.
    Every run then goes through the same states as before, so other fixes can do without it."""
    last: Instr | None = None
    """Where the reported span ends, if not with `at`."""

    def fixed_by(self, plan: Reuse) -> Self:
        self.fix, self.needs, self.is_no_op = plan.fix, plan.needs, plan.is_no_op
        return self

    def given(self, test: Instr | None) -> Self:
        """Cite the branch or guard that it follows from, if there is one."""
        if test is not None:
            self.message += ", given the test"
            self.related, self.cites_line = [Witness(test, "this test decides it")], True
        return self


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Rule:
    """It is defined in the module of its name."""

    name: str
    level: Level
    find: Callable[[Analyses], Iterable[Finding]] | None = None
    """None if a reader or the engine reports it."""
    fades: bool = False
    """What it points at can go, so an editor shows it faded."""
    needs_op: Collection[Op] = ()
    """If any are named, it finds nothing in a function that has none of them."""
    needs_loop: bool = False

    def may_apply(self, analyses: Analyses) -> bool:
        """Most functions are so short that starting a rule costs more than running it."""
        if self.needs_loop:
            return analyses.dominators.has_cycle
        return not (self.needs_op and analyses.operations.isdisjoint(self.needs_op))

    @property
    def explanation(self) -> str:
        return _docstring_of(self.name.replace("-", "_"))


@cache
def _docstring_of(module: str) -> str:
    """From the source, since mypyc and `python -OO` keep none."""
    home = Path(__file__).with_name(module)
    source = home / "__init__.py" if home.is_dir() else home.with_suffix(".py")
    return str(ast.get_docstring(ast.parse(source.read_text("utf-8")), clean=False))


def deletion(*instrs: Instr) -> Fix:
    def fix(editor: Editor) -> None:
        for instr in instrs:
            editor.delete(instr)

    return fix
