"""One function, read and verified, on which rules are run and their fixes made."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..analysis.cache import Analyses
from ..analysis.summaries import Summaries, Summary, apply_summaries, summarize
from ..analysis.verifier import verify
from ..formats.base import Format, Module
from ..ir.editor import Editor
from ..ir.text import apply_edits
from ..rules.compatibility import compatible
from ..rules.rule import Finding, Rule
from ..rules.table import PASSES
from .report import Fault
from .suppressions import Suppressions


@dataclass(frozen=True, slots=True)
class Options:
    """What the user has chosen."""

    rules: frozenset[str]
    """The names of the rules to run. Errors are found whatever is named here."""
    optimistic: bool = True
    """The mode of value numbering."""


@dataclass(frozen=True, slots=True)
class Context:
    """Everything besides a chunk's text that its report depends on."""

    format: Format
    module: Module
    options: Options
    summaries: Summaries

    @property
    def passes(self) -> list[Rule]:
        """Those that are chosen, and that the format can express."""
        chosen = self.options.rules
        names = chosen if self.format.rules is None else chosen & self.format.rules
        return [rule for rule in PASSES if rule.name in names]


class Unit:
    def __init__(self, context: Context, text: str) -> None:
        self.context = context
        self.function = function = context.module.read(text)
        self.suppressions = Suppressions(context.format, text)
        self.problems = function.problems
        self.is_edited = False
        if not self.problems:
            if context.summaries:
                apply_summaries(function, context.summaries)
            self.analyses = Analyses(function, optimistic=context.options.optimistic)
            """Missing if the text could not be read."""
            locate = context.module.operand_span
            self.problems = list(verify(function, self.analyses.dominators, locate))

    @property
    def takes_advice(self) -> bool:
        return not self.problems and self.function.advisable

    def summary(self) -> Summary | None:
        if self.problems:
            return None
        return summarize(self.function, self.analyses.dominators, self.analyses.plain_aliases)

    def findings(self, rule: Rule) -> list[Finding]:
        """Those that no comment ignores."""
        assert rule.find is not None
        if self.suppressions.is_empty:
            return list(rule.find(self.analyses))
        hide = self.suppressions.hide
        self.analyses.ignored = self.suppressions.instructions(rule.name, self.function)
        return [f for f in rule.find(self.analyses) if not hide(rule.name, f, self.function)]

    def news(self, rule: Rule) -> list[Finding]:
        """The findings that no earlier call has already accounted for."""
        if not (findings := self.findings(rule)):
            return findings
        explained = self.analyses.explained
        findings = [f for f in findings if f.at not in explained and f.at.start >= 0]
        for finding in findings:
            if finding.fix is not None:
                explained.update((finding.at, *finding.covers))
        return findings

    def fix(self, findings: Iterable[Finding], *, optimistic: bool = False) -> bool:
        """Apply as many as are compatible. Where registers are reassigned, only `text` is left."""
        editor = Editor(self.function)
        fixes = [f.fix for f in compatible(findings, self.analyses.registers) if f.fix]
        for fix in fixes:
            fix(editor)
        if not fixes:
            return False
        editor.commit()
        self.is_edited = True
        if not self.function.dialect.reassigns:
            dominators = None if editor.reshaped else self.analyses.dominators
            self.analyses = Analyses(self.function, optimistic=optimistic, dominators=dominators)
        return True

    def text(self) -> str:
        return apply_edits(self.function.text, self.context.module.write(self.function))


def fault_of(doing: str, error: Exception) -> Fault:
    from traceback import format_exception  # Only a run that has gone wrong pays for this import.

    message = f"irsight failed while {doing}: {type(error).__name__}: {error}"
    return Fault(message, "".join(format_exception(error)))
