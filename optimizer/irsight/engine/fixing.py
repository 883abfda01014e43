"""Fix one chunk: a single finding, or everything until nothing changes.

Each new text is read back and verified. If that fails the chunk stays as it was, with a fault.
"""

from dataclasses import replace
from typing import Final, NamedTuple

from ..analysis.summaries import Summary
from ..formats.base import Chunk
from ..ir.text import TextEdit, apply_edits
from ..rules.table import PASSES, UNUSED_IGNORE
from .report import Diagnostic, Fault
from .suppressions import Suppressions
from .unit import Context, Unit, fault_of

SPARE_ROUNDS: Final = 200
"""Besides one for each statement. Every fix lowers one cost, so only a defect could use them up."""


class Outcome(NamedTuple):
    text: str
    summary: Summary | None = None
    faults: tuple[Fault, ...] = ()


class ReadBackError(Exception):
    """A fix gave text that is not valid."""


def fix_everything(context: Context, chunk: Chunk) -> Outcome:
    faults: list[Fault] = []
    try:
        if chunk.name is None:
            return Outcome(_without_unused_ignores(context, chunk))
        unit = _settled(Unit(context, chunk.text), faults)
        text = _without_unused_ignores(context, replace(chunk, text=unit.function.text))
        return Outcome(text, unit.summary(), tuple(faults))
    except Exception as error:
        return Outcome(chunk.text, None, (*faults, fault_of(f"fixing {chunk.name}", error)))


def fix_one(context: Context, chunk: Chunk, diagnostic: Diagnostic) -> Outcome:
    """`diagnostic` is from the chunk's report under the same context."""
    try:
        return Outcome(_with_one_fix(context, chunk, diagnostic))
    except Exception as error:
        doing = f"fixing {diagnostic.rule} in {chunk.name or 'the module'}"
        return Outcome(chunk.text, faults=(fault_of(doing, error),))


def _with_one_fix(context: Context, chunk: Chunk, diagnostic: Diagnostic) -> str:
    if (problem := diagnostic.problem) is not None:
        if problem.refactoring is not None:
            return context.module.refactored(chunk.text, problem.refactoring)
        assert problem.suggestion is not None
        return apply_edits(chunk.text, [TextEdit(*problem.span, problem.suggestion)])
    if diagnostic.rule == UNUSED_IGNORE.name:
        suppressions = Suppressions(context.format, chunk.text)
        named = suppressions.unused(context.options.rules)
        edits = [suppressions.removal(s) for s in named if s.span == diagnostic.span]
        return apply_edits(chunk.text, edits)
    unit = Unit(context, chunk.text)
    for rule in context.passes:
        if rule.name == diagnostic.rule:
            found = unit.news(rule)
            unit.fix([f for f in found if Diagnostic.of_finding(rule.name, f) == diagnostic][:1])
            break
        try:
            unit.news(rule)
        except Exception:  # The report holds that fault, and went on in the same way.
            continue
    return _read_back(unit).function.text


def _settled(unit: Unit, faults: list[Fault]) -> Unit:
    """Each round starts from freshly read text, so the last one is what a second run would do."""
    if not unit.takes_advice:
        return unit
    passes = unit.context.passes
    rounds = len(unit.function.statements) + SPARE_ROUNDS
    for done in range(rounds):
        # The first round changes much, and the optimistic sweeps can wait for the second.
        optimistic = done > 0 and unit.context.options.optimistic
        before = unit.function.text
        for rule in passes.copy():
            try:
                findings = unit.findings(rule) if rule.may_apply(unit.analyses) else []
            except Exception as error:
                faults.append(fault_of(f"running {rule.name} on {unit.function.name}", error))
                passes.remove(rule)
                continue
            if unit.fix(findings, optimistic=optimistic) and unit.function.dialect.reassigns:
                unit = _read_back(unit)
        if unit.is_edited:
            unit = _read_back(unit)
        if unit.function.text == before:
            return unit
    raise RuntimeError(f"the fixes did not settle in {rounds:,} rounds")


def _read_back(edited: Unit) -> Unit:
    unit = Unit(edited.context, edited.text())
    edited.function.release()
    if unit.problems:
        problem = unit.problems[0]
        where = unit.function.text[problem.span.start : problem.span.end]
        raise ReadBackError(f"{problem.message} (at `{where}`)")
    return unit


def _without_unused_ignores(context: Context, chunk: Chunk) -> str:
    text = chunk.text
    while UNUSED_IGNORE.name in context.options.rules and "irsight:" in text:
        suppressions = Suppressions(context.format, text)
        if chunk.name is not None:
            unit = Unit(context, text)
            if not unit.takes_advice:
                break
            for rule in context.passes:
                unit.news(rule)
            suppressions = unit.suppressions
        unused = suppressions.unused(context.options.rules & {rule.name for rule in PASSES})
        if not unused:
            break
        # Removals from one line could overlap.
        text = apply_edits(text, map(suppressions.removal, {s.line: s for s in unused}.values()))
    return text
