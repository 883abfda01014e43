"""Make the report of one chunk."""

from collections.abc import Collection, Iterator
from operator import attrgetter

from ..formats.base import Chunk
from ..ir.problems import nearest
from ..rules.table import PASSES, RULES, UNUSED_IGNORE
from .report import Diagnostic, Fault, Report
from .suppressions import Suppressions
from .unit import Context, Unit, fault_of


def inspect(context: Context, chunk: Chunk) -> Report:
    *_, report = inspect_stepwise(context, chunk)
    return report


def inspect_stepwise(context: Context, chunk: Chunk) -> Iterator[Report]:
    """Errors first, then a fuller report after each rule, so that the work can be abandoned.

    Only the last has the summary.
    """
    try:
        if chunk.name is not None:
            unit = Unit(context, chunk.text)
            yield from _inspect_function(unit)
            unit.function.release()
        elif not chunk.text.strip("\r\n"):
            yield Report()
        else:
            found = [Diagnostic.of_problem(p) for p in context.module.check(chunk.text)]
            suppressions = Suppressions(context.format, chunk.text)
            yield Report((*found, *_unused_ignores(context, suppressions, context.options.rules)))
    except Exception as error:
        yield Report(faults=(fault_of(f"reading {chunk.name or 'the module'}", error),))


def _inspect_function(unit: Unit) -> Iterator[Report]:
    found = [Diagnostic.of_problem(problem) for problem in unit.problems or unit.function.notices]
    yield (report := Report(tuple(found), refactorings=unit.function.refactorings))
    if not unit.takes_advice:
        return
    faults: list[Fault] = []
    failed: set[str] = set()
    for rule in [rule for rule in unit.context.passes if rule.may_apply(unit.analyses)]:
        try:
            for finding in unit.news(rule):
                found.append(Diagnostic.of_finding(rule.name, finding))
        except Exception as error:
            faults.append(fault_of(f"running {rule.name} on {unit.function.name}", error))
            failed.add(rule.name)
        if len(found) > len(report.diagnostics) or faults:
            report = Report(tuple(found), None, tuple(faults), report.refactorings)
        yield report
    if not unit.suppressions.is_empty:
        ran = unit.context.options.rules.intersection(rule.name for rule in PASSES) - failed
        found += _unused_ignores(unit.context, unit.suppressions, ran)
    found.sort(key=attrgetter("span"))
    yield Report(tuple(found), unit.summary(), tuple(faults), report.refactorings)


def _unused_ignores(
    context: Context, suppressions: Suppressions, ran: Collection[str]
) -> Iterator[Diagnostic]:
    if UNUSED_IGNORE.name in context.options.rules:
        for unused in suppressions.unused(ran):
            message = _why_unused(unused.rule)
            yield Diagnostic(UNUSED_IGNORE.name, unused.span, message, "Remove the suppression")


def _why_unused(name: str) -> str:
    if name in RULES:
        return f"there is no `{name}` finding here to ignore"
    likely = nearest(name, RULES)
    return f"there is no rule `{name}`" + (f"; did you mean `{likely}`?" if likely else "")
