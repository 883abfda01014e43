"""Check, and perhaps fix, the text of one file. Nothing here writes."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from typing import Final, NamedTuple

from irsight.engine.batch import Job, Result, Workers, analyse_all, fix_document
from irsight.engine.document import Document
from irsight.engine.parts import Part
from irsight.engine.report import Fault
from irsight.engine.unit import fault_of
from irsight.ir.text import apply_edits

from ..policy import NO_RULES, Policy, Selection, policy_for
from .discovery import Target
from .pool import spread
from .results import Change, Checked, Message, Place
from .sources import Source, read_bytes, source_of
from .status import CommandError
from .terminal import Progress

SIZE_PER_PROCESS: Final = 100_000
"""With fewer characters than this to work on, a process costs more than it gains."""


class Mode(Enum):
    REPORT = auto()
    FIX = auto()
    DIFF = auto()


class Checker(NamedTuple):
    mode: Mode
    selection: Selection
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
            workers = self._workers(document, f"Fixing {name}")
            edits, faults = fix_document(document, policy.fixes, workers)
            text = apply_edits(source.text, edits)
            if text != source.text:
                change = Change(data, source.encoded(text))
                if self.mode is Mode.FIX:
                    document = Document(format_, text, policy.options)
        if self.mode is Mode.DIFF:
            document.configure(NO_RULES)  # The patch stands for the findings, but not for errors.
        analyse_all(document, self._workers(document, f"Checking {name}"))

        faults += [fault for part in document.parts.all for fault in part.report.faults]
        failures = {
            fault.message: Fault(f"{name}: {fault.message}", fault.details) for fault in faults
        }
        return Checked(name, list(_messages(name, document, policy)), change, [*failures.values()])

    def _workers(self, document: Document, label: str) -> Workers:
        parts, size = document.parts.all, len(document.parts)
        processes = min(self.processes, size // SIZE_PER_PROCESS, len(parts))
        self.progress.begin(label, size)

        @contextmanager
        def workers(
            task: Callable[[Job], Result],
        ) -> Iterator[Callable[[Sequence[Job]], Iterable[Result]]]:
            # A second pass of fixes may split the text into other parts.
            sizes = dict(enumerate(part.size for part in parts))
            with spread(processes, task) as run:
                yield lambda jobs: self.progress.track(
                    run(jobs), [sizes.get(i, 0) for i, _ in jobs]
                )

        return workers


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


def _messages(name: str, document: Document, policy: Policy) -> Iterator[Message]:
    for part in document.parts.all:
        if not part.report.diagnostics:
            continue
        place = _Places(part, document.parts.first_line_of(part)).of
        shown = [found for found in part.report.diagnostics if found.rule in policy.levels]
        for found in sorted(shown, key=lambda found: found.span):
            # The cure for an error is a guess, which only the user may take.
            fixable = found.fix_title is not None and found.problem is None
            yield Message(
                name,
                found.rule,
                policy.levels[found.rule],
                document.message(part, found),
                place(*found.span),
                tuple([(place(*span), why) for span, why in found.related]),
                found.fix_title or None,
                fixable,
                fixable and found.rule in policy.fixes,
            )
