"""Show that the generated programs catch unsound rules: `python -m campaigns.teeth [RULE...]`.

Each mutation takes one soundness condition out of a copy of the library. Programs are then drawn
until a fix of that rule, or fix-all, goes wrong. The run fails if a mutation goes unnoticed.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import irsight
from tests.generated.programs import generate
from tests.generated.soundness import Trial, ViolationError

MAX_PROGRAMS = 2000


class Mutation(NamedTuple):
    rule: str
    forgets: str
    file: str
    condition: str
    """Text that occurs once in the file."""
    replacement: str


MUTATIONS = [
    Mutation(
        "redundant-move",
        "that the source may be overwritten",
        "analysis/holders.py",
        " and numbers.get(held, held) is number",
        "",
    ),
    Mutation(
        "redundant-move",
        "that the destination is read meanwhile",
        "rules/redundant_move.py",
        " or any(_names(instr, result.name) for instr in between)",
        "",
    ),
    Mutation(
        "redundant-value",
        "the order of operands",
        "analysis/numbering.py",
        "(op.commutative or op is ops.COMPARE)",
        "len(numbers) == 2",
    ),
    Mutation(
        "constant-value",
        "that x + 0.0 is not x",
        "analysis/identities.py",
        'ops.FADD: "-0.0"',
        'ops.FADD: "0.0"',
    ),
    Mutation(
        "constant-branch",
        "that a fact must dominate",
        "analysis/conditions.py",
        "elif self._dominators.dominates(fact.block, at.block):",
        "else:",
    ),
    Mutation(
        "redundant-guard",
        "that < is strict",
        "analysis/ranges.py",
        "self._at_most(a, 0 if predicate & predicates.EQ else 1,",
        "self._at_most(a, 0,",
    ),
    Mutation(
        "unreachable-block",
        "second entries",
        "rules/unreachable_block.py",
        "analyses.function, analyses.dominators.rank",
        "analyses.function, set(analyses.dominators.order) - {*analyses.function.other_roots}",
    ),
    Mutation(
        "dead-code",
        "that an instruction may throw",
        "analysis/usefulness.py",
        "if instr.effects & NEEDED",
        "if instr.effects & NEEDED and instr.op not in ops.DIVISIONS",
    ),
    Mutation(
        "redundant-load",
        "that two names may be one object",
        "analysis/aliases.py",
        "NO if self._are_apart(a.base, b.base) else MAY",
        "NO",
    ),
    Mutation(
        "dead-store",
        "that a load may read it under another name",
        "analysis/fates.py",
        "aliases.may_read(instr, place)",
        "aliases.may_read(instr, place) and not (instr.op is ops.LOAD "
        "and aliases.target(instr) != place)",
    ),
    Mutation(
        "sinkable-allocation",
        "stores through a second name",
        "analysis/webs.py",
        "if name is not base",
        "if False",
    ),
    Mutation(
        "loop-invariant",
        "writes in the loop",
        "analysis/invariance.py",
        "or not self._reads_the_same(instr)",
        "",
    ),
    Mutation(
        "loop-invariant",
        "effects before a guard",
        "analysis/invariance.py",
        "(self._is_certain and self._is_quiet)",
        "self._is_certain",
    ),
    Mutation(
        "loop-idiom",
        "that a copy may overlap",
        "analysis/idioms.py",
        "lead == 0 or (len(stores) == 1 and lead * stride > 0)",
        "True",
    ),
    Mutation(
        "branch-peephole",
        "that a limit may be negative",
        "analysis/ranges.py",
        "return self.holds(predicates.GE,",
        "return True or self.holds(predicates.GE,",
    ),
    Mutation(
        "break-block",
        "what must follow an instruction that may throw",
        "rules/break_block.py",
        "_is_free(run, blocks, places)",
        "True",
    ),
    Mutation(
        "register-pressure",
        "where operands are defined",
        "rules/register_pressure.py",
        "result.name in read or ",
        "",
    ),
]


def probe(rule):
    """Run in the mutated copy."""

    def of_this_rule(found):
        return [pair for pair in found if pair[1].rule == rule]

    for seed in range(MAX_PROGRAMS):
        text = generate(Random(seed))
        try:
            trial = Trial(text)
            trial.check_single_fixes(of_this_rule)
            trial.check_fix_all("fix-all with every rule")
        except ViolationError as error:
            print(f"caught by program {seed + 1}, in {error.stage}: {error.symptom}")
            return
    print("UNNOTICED")


def verdict(mutation):
    with TemporaryDirectory() as folder:
        copy = shutil.copytree(Path(irsight.__file__).parent, Path(folder, "irsight"))
        source = (copy / mutation.file).read_text("utf-8")
        (copy / mutation.file).write_text(
            source.replace(mutation.condition, mutation.replacement), "utf-8"
        )
        command = [
            sys.executable,
            "-c",
            f"from campaigns import teeth; teeth.probe({mutation.rule!r})",
        ]
        environment = {**os.environ, "PYTHONPATH": folder}
        return subprocess.check_output(command, env=environment, text=True).strip()


def main():
    unnoticed = 0
    for mutation in MUTATIONS:
        if mutation.rule in sys.argv or len(sys.argv) == 1:
            outcome = verdict(mutation)
            unnoticed += not outcome.startswith("caught")
            print(f"{mutation.rule} forgets {mutation.forgets}: {outcome}", flush=True)
    return 1 if unnoticed else 0


if __name__ == "__main__":
    sys.exit(main())
