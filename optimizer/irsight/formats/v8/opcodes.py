"""What each opcode reads and writes, and where control goes after it.

A listing names no version, and a few opcodes have changed. Where a function does not show which
meaning holds, the opcode reads and writes whatever any of its meanings does.
"""

from collections.abc import Collection, Iterable
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path
from typing import Final, NamedTuple

from ...ir.problems import nearest
from ...ir.text import narrowed

WITH_AGE: Final = frozenset({"11.3"})
"""The versions that print `Bytecode age`."""


class Flow(Enum):
    NEXT = auto()
    JUMP = auto()
    BRANCH = auto()
    SWITCH = auto()
    STOP = auto()


class Signature(NamedTuple):
    reads_accumulator: bool
    writes_accumulator: bool
    """To leave it undefined is to write it."""
    operands: tuple[str, ...]
    """Their kinds, in the order of their bytes."""
    implicit_write: str | None
    versions: frozenset[str]

    @property
    def registers(self) -> list[str]:
        """The kinds of the operands that are printed as a register or a range."""
        return [kind for kind in self.operands if kind.startswith("reg") and kind != "reg_count"]

    @property
    def immediates(self) -> int:
        return sum(not kind.startswith("reg") for kind in self.operands)


def _load_signatures() -> dict[str, list[Signature]]:
    signatures: dict[str, list[Signature]] = {}
    for row in Path(__file__).with_name("opcodes.tsv").read_text("utf-8").splitlines()[1:]:
        opcode, accumulator, operands, implicit_write, versions = row.split("\t")
        signature = Signature(
            "read" in accumulator,
            accumulator.endswith(("write", "clobber")),
            () if operands == "-" else tuple(operands.split(",")),
            None if implicit_write == "-" else implicit_write,
            frozenset(versions.split(",")),
        )
        signatures.setdefault(opcode, []).append(signature)
    return signatures


SIGNATURES: Final = _load_signatures()
_VERSIONS_WITH: Final = {
    opcode: frozenset(version for row in rows for version in row.versions)
    for opcode, rows in SIGNATURES.items()
}
VERSIONS: Final = _VERSIONS_WITH["Return"]
MOVES: Final = frozenset({"Ldar", "Mov", *(name for name in SIGNATURES if name[:4] == "Star")})


def flow_of(opcode: str) -> Flow:
    if opcode.startswith("Jump"):
        return Flow.BRANCH if opcode.startswith("JumpIf") else Flow.JUMP
    if opcode.startswith("Switch"):
        return Flow.SWITCH
    return Flow.STOP if opcode in ("Return", "Throw", "ReThrow", "Abort") else Flow.NEXT


def versions_with(opcodes: Iterable[str], among: frozenset[str]) -> frozenset[str]:
    """Those that have all these opcodes. A version between the known ones could be like any."""
    return among.intersection(*map(_VERSIONS_WITH.__getitem__, opcodes)) or VERSIONS


def combined(meanings: Collection[Signature]) -> Signature:
    """For signatures with equally many registers: one that is safe whichever of them holds."""
    writes = {meaning.writes_accumulator for meaning in meanings}
    # What one meaning leaves in the accumulator must be there, even if another overwrites it.
    reads = len(writes) > 1 or any(meaning.reads_accumulator for meaning in meanings)
    widest = max(meanings, key=lambda meaning: "reg_inout" in meaning.operands)
    return widest._replace(reads_accumulator=reads, writes_accumulator=True in writes)


@lru_cache
def misspelt(word: str) -> str | None:
    """The opcode that is one slip of the finger from `word`, or differs from it only in case."""
    typed = word.lower()
    close = [opcode for opcode in SIGNATURES if _is_one_slip(typed, opcode.lower())]
    same = [opcode for opcode in close if opcode.lower() == typed]
    return nearest(word, same or close) or next(iter(same), None)


def _is_one_slip(typed: str, meant: str) -> bool:
    if abs(len(typed) - len(meant)) > 1:
        return False
    start, end, right = narrowed(typed, meant)
    wrong = typed[start:end]
    return max(len(wrong), len(right)) <= 1 or (len(wrong) == 2 and wrong == right[::-1])
