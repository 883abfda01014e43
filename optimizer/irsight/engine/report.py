"""What is known of one chunk. It is plain data, with offsets that count from the chunk's start."""

from typing import NamedTuple

from ..analysis.summaries import Summary
from ..ir.problems import Problem
from ..ir.text import Span
from ..rules.rule import Finding


class Related(NamedTuple):
    span: Span
    message: str


class Diagnostic(NamedTuple):
    rule: str
    span: Span
    message: str
    fix_title: str | None = None
    """None if there is no fix."""
    related: tuple[Related, ...] = ()
    cites_line: bool = False
    """The message goes on with the line of the first related span; see `Document.message`."""
    problem: Problem | None = None
    """Set on an error, and on a reader's notice."""

    @classmethod
    def of_problem(cls, problem: Problem) -> Diagnostic:
        title = problem.refactoring or (problem.suggestion and f"Change to `{problem.suggestion}`")
        return cls(problem.rule, problem.span, problem.message, title, problem=problem)

    @classmethod
    def of_finding(cls, rule: str, finding: Finding) -> Diagnostic:
        related = tuple(
            Related(Span(at.start, at.end), why) for at, why in finding.related if at.start >= 0
        )
        return cls(
            rule,
            Span(finding.at.start, (finding.last or finding.at).end),
            finding.message,
            finding.title if finding.fix else None,
            related,
            finding.cites_line and finding.related[0].at.start >= 0,
        )


class Fault(NamedTuple):
    """A defect in irsight itself. It costs one rule's work in one function, and is never silent."""

    message: str
    details: str = ""


class Report(NamedTuple):
    diagnostics: tuple[Diagnostic, ...] = ()
    summary: Summary | None = None
    faults: tuple[Fault, ...] = ()
    refactorings: tuple[str, ...] = ()
