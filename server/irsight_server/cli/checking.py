"""Check, and perhaps fix, the text of one file. Nothing here writes."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from typing import Final, NamedTuple

from irsight.engine.batch import Crew, fix_document, survey
from irsight.engine.document import Document
from irsight.engine.parts import Part
from irsight.engine.report import Fault, Report
from irsight.engine.unit import fault_of
from irsight.ir.text import apply_edits

from ..policy import NO_RULES, Policy, Selection, policy_for
from .discovery import Target
from .pool import spread
from .results import Change, Checked, Message, Place, Render, Verdict
from .sources import Source, read_bytes, source_of
from .status import CommandError
from .terminal import Progress

SIZE_PER_PROCESS: Final = 100_000
"""With fewer characters than this to work on, a process costs more than it gains."""


_verdict: Final = cache(Verdict)
"""Equal ones are one object, which a worker then sends only once."""


class Mode(Enum):
    REPORT = auto()
    FIX = auto()
    DIFF = auto()


class Checker(NamedTuple):
    mode: Mode
    selection: Selection
    render: Render
    processes: int
    progress: Progress

    def check(self, target: Target, data: bytes | None = None) -> Checked:
        """`data` stands in for the file. Whatever goes wrong costs only this one."""
        try:
            data = read_bytes(target.name) if data is None else data
            return self._check(target, data, source_of(target.name, data, target.format_name))
        except CommandError as error:
            return Checked(target.name, failures=[Fault(str(error))])
        except Exception as error:
            return Checked(target.name, failures=[fault_of(f"checking {target.name}", error)])

    def _check(self, target: Target, data: bytes, source: Source) -> Checked:
        name, format_ = target.name, source.format
        if target.format_name is None and format_.declines(source.text):
            return Checked(name, skipped="another language shares its suffix")
        document = Document(format_, source.text, NO_RULES)
        policy = policy_for(target.settings, target.path, format_, document.marks, self.selection)
        if not policy.levels:
            return Checked(name)
        document.configure(policy.options)

        change = None
        faults: list[Fault] = []
        if self.mode is not Mode.REPORT and policy.fixes:
            crew = self._crew(document, f"Fixing {name}")
            edits, faults = fix_document(document, policy.fixes, crew)
            text = apply_edits(source.text, edits)
            if text != source.text:
                change = Change(data, source.encoded(text))
                if self.mode is Mode.FIX:
                    document = Document(format_, text, policy.options)
        if self.mode is Mode.DIFF:
            document.configure(NO_RULES)  # The patch stands for the findings, but not for errors.
        return self._report(name, document, policy, faults)._replace(change=change)

    def _report(
        self, name: str, document: Document, policy: Policy, faults: list[Fault]
    ) -> Checked:
        def digest(part: Part, report: Report) -> tuple[list[str], list[Verdict], Sequence[Fault]]:
            messages = _messages(name, document, policy, part, report) if report.diagnostics else []
            return [*map(self.render, messages)], [m.verdict for m in messages], report.faults

        digests = survey(document, digest, self._crew(document, f"Checking {name}"))
        rendered, verdicts, own_faults = (
            [*chain.from_iterable(column)]
            for column in zip(*map(digests.__getitem__, document.parts.all), strict=True)
        )
        failures = {
            f.message: Fault(f"{name}: {f.message}", f.details) for f in faults + own_faults
        }
        return Checked(name, rendered, Counter(verdicts), failures=[*failures.values()])

    def _crew(self, document: Document, label: str) -> Crew:
        size = len(document.parts)
        processes = min(self.processes, size // SIZE_PER_PROCESS, len(document.parts.all))
        self.progress.begin(label, size)
        return Crew(partial(spread, processes), self.progress.advance)


class _Places:
    def __init__(self, part: Part, first_line: int) -> None:
        self._text, self._starts = part.chunk.text, [*part.line_starts, part.size + 1]
        self._first_line = first_line
        self._sources: dict[int, str] = {}
        """Thousands of findings may share one huge line."""

    def of(self, start: int, end: int) -> Place:
        starts, above = self._starts, self._first_line
        line = bisect_right(starts, start)
        last = line if end < starts[line] else bisect_right(starts, end)
        if line not in self._sources:
            self._sources[line] = self._text[starts[line - 1] : starts[line]].rstrip("\r\n")
        column, end_column = start - starts[line - 1] + 1, end - starts[last - 1] + 1
        return Place(above + line, column, above + last, end_column, self._sources[line])


def _messages(
    name: str, document: Document, policy: Policy, part: Part, report: Report
) -> list[Message]:
    place = _Places(part, document.parts.first_line_of(part)).of
    messages = []
    for found in sorted(report.diagnostics, key=attrgetter("span")):
        if (level := policy.levels.get(found.rule)) is None:
            continue
        # The cure for an error is a guess, which only the user may take.
        fixable = found.fix_title is not None and found.problem is None
        verdict = _verdict(found.rule, level, fixable, fixable and found.rule in policy.fixes)
        related = tuple([(place(*span), why) for span, why in found.related])
        text = document.message(part, found)
        messages.append(Message(name, verdict, text, place(*found.span), related, found.fix_title))
    return messages
