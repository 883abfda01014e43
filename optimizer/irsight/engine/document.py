"""A text under edit, whose reports are redone only where something they depend on has changed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import islice
from operator import or_
from typing import Final

from ..analysis.summaries import Summaries, Summary
from ..formats.base import Chunk, Format, Module
from ..rules.table import RULES
from .calls import CallGraph
from .inspection import inspect_stepwise
from .parts import Part, Parts
from .report import Diagnostic, Report
from .suppressions import Marks
from .unit import Context, Options

LONG_CHUNK: Final = 15_000
"""In characters. The first reading of a longer one is rehearsed, lest it keep requests waiting."""
REHEARSED_AT_ONCE: Final = 8


class Document:
    def __init__(self, format_: Format, text: str, options: Options) -> None:
        self.format = format_
        self.options = options
        self.parts = Parts(format_, text)
        self.changed: set[Part] = set()
        """The parts that got another report, or left, since whoever shows them emptied this."""
        self._stale = dict.fromkeys(self.parts.all)
        self._functions = _by_name(self.parts.all)
        self._used: dict[Part, Summaries] = {}
        """The summaries that each finished report was made with."""
        self._running: dict[Part, tuple[Summaries, Iterator[Report], Report]] = {}
        """The reports in the making: what each relies on, its next steps, and its latest form."""
        self._marks = Counter(part.marks for part in self.parts.all)
        self._module: Module | None = None
        self._is_module_outdated = True
        self._calls: CallGraph | None = None

    @property
    def chunks(self) -> list[Chunk]:
        return [part.chunk for part in self.parts.all]

    @property
    def marks(self) -> Marks:
        return reduce(or_, +self._marks)

    @property
    def module(self) -> Module:
        if self._module is None or self._is_module_outdated:
            older, self._module = self._module, self.format.module(self.chunks)
            self._is_module_outdated = False
            for part in self.parts.all:
                holds_results = part.memo or part not in self._stale
                if holds_results and not (older and self._module.agrees_with(older, part.chunk)):
                    part.memo.clear()
                    self._stale[part] = None
        return self._module

    @property
    def calls(self) -> CallGraph:
        if self._calls is None:
            self._calls = CallGraph(self.chunks)
            self._functions = _by_name(self.parts.all)
            for part in self._used:
                self._check_summaries(part)
        return self._calls

    @property
    def stale(self) -> Mapping[Part, None]:
        """The parts whose reports must be made."""
        _ = self.module, self.calls  # Bringing these up to date can make more parts stale.
        return self._stale

    def function(self, name: str) -> Part | None:
        _ = self.calls
        return self._functions.get(name)

    def edit(self, start: int, end: int, text: str) -> None:
        old, new = self.parts.edit(start, end, text)
        self._running.clear()
        self._marks.subtract(part.marks for part in old)
        self._marks.update(part.marks for part in new)
        if _interfaces(old) != _interfaces(new):
            self._is_module_outdated = True
        if self._call_edges(old) != self._call_edges(new):
            self._calls = None
        for part in set(old).difference(new):
            self._stale.pop(part, None)
            self._used.pop(part, None)
            self.changed.add(part)
        kept, predecessors = set(old), _by_name(old)
        for part in new:
            if part not in kept:
                self._stale[part] = None
                # Callers go on with the old summary until the new one proves to be different.
                if predecessor := predecessors.get(part.chunk.name or ""):
                    part.report = Report(summary=predecessor.report.summary)
        self._functions.update(_by_name(new))

    def configure(self, options: Options) -> None:
        if options != self.options:
            self.options = options
            self._running.clear()
            self._stale = dict.fromkeys(self.parts.all)

    def context(self, part: Part) -> Context:
        """With the summaries at hand. Before a fix, `settle` makes sure that they are current."""
        return Context(self.format, self.module, self.options, self._summaries_for(part))

    def analyse(self, part: Part) -> Iterator[Part]:
        """Finish the report of `part` with the summaries at hand, one rule for each item.

        Iterators share their progress, and may be dropped, or resumed after an edit.
        """
        while part in self.stale:
            self._step(part)
            yield part

    def analyse_with_callees(self, part: Part) -> Iterator[Part]:
        """As `analyse`, after all that `part` calls. Each item is the part just worked on."""
        for waiting in self._callees_first(part) if self.stale else ():
            yield from self.analyse(waiting)

    def analyse_each(self, parts: Iterable[Part]) -> Iterator[Part]:
        """In linear time: callees go first only if they are stale, so a part may go stale again."""
        for part in parts:
            if part in self.stale:
                for waiting in self._callees_first(part, among=self._stale):
                    yield from self._rehearse(waiting)
                    yield from self.analyse(waiting)

    def settle(self, part: Part) -> None:
        """Finish the report of `part`, and of everything that it calls."""
        for _ in self.analyse_with_callees(part):
            pass

    def record(self, part: Part, report: Report) -> None:
        """Accept a finished report that was made under `context(part)`."""
        part.report = report
        self.changed.add(part)
        self._used[part] = self._summaries_for(part)
        self._stale.pop(part, None)
        self._running.pop(part, None)
        for caller in self.calls.callers.get(part.chunk.name, ()):
            self._check_summaries(self._functions[caller], part)

    def message(self, part: Part, diagnostic: Diagnostic) -> str:
        message = diagnostic.message
        if diagnostic.cites_line:
            line = self.parts.position(part, diagnostic.related[0].span.start).line
            message += f" on line {line + 1}"
        if self.format.caveat and RULES[diagnostic.rule].find is not None:
            message += f" ({self.format.caveat})"
        return message

    def _rehearse(self, part: Part) -> Iterator[Part]:
        if part.size > LONG_CHUNK and part not in self._used:
            steps = self.module.rehearse(part.chunk)
            while part in self.stale and list(islice(steps, REHEARSED_AT_ONCE)):
                yield part

    def _step(self, part: Part) -> None:
        if part not in self._running:
            context = self.context(part)
            self._running[part] = context.summaries, inspect_stepwise(context, part.chunk), Report()
        summaries, steps, latest = self._running.pop(part)
        if (report := next(steps, None)) is not None:
            self._running[part] = summaries, steps, report
            if part not in self._used:  # Otherwise findings would vanish, only to come back.
                part.report = report._replace(summary=part.report.summary)
                self.changed.add(part)
        elif summaries == self._summaries_for(part):
            self.record(part, latest)

    def _call_edges(self, parts: list[Part]) -> list[tuple[str, set[str]]]:
        functions = self._functions.keys()
        return [(c.name, functions & c.mentions) for p in parts if (c := p.chunk).name is not None]

    def _callees(self, part: Part) -> list[Part]:
        return [self._functions[name] for name in self.calls.callees.get(part.chunk.name, ())]

    def _callees_first(self, part: Part, among: Mapping[Part, None] | None = None) -> list[Part]:
        found, seen = [part], {part}
        for caller in found:
            for callee in self._callees(caller):
                if callee not in seen and (among is None or callee in among):
                    seen.add(callee)
                    found.append(callee)
        return sorted(found, key=lambda part: self.calls.height.get(part.chunk.name, 0))

    def _summaries_for(self, part: Part) -> dict[str, Summary]:
        names = self.calls.callees.get(part.chunk.name, ())
        summaries = ((name, self._functions[name].report.summary) for name in names)
        return {name: summary for name, summary in summaries if summary is not None}

    def _check_summaries(self, part: Part, callee: Part | None = None) -> None:
        """Make `part` stale if the summary of `callee`, or of any, is not the one it used."""
        used = self._used.get(part)
        if used is None or part in self._stale:
            return
        if callee is not None:
            is_current = used.get(callee.chunk.name or "") == callee.report.summary
        else:
            is_current = used == self._summaries_for(part)
        if not is_current:
            self._stale[part] = None


def _by_name(parts: list[Part]) -> dict[str, Part]:
    return {part.chunk.name: part for part in parts if part.chunk.name is not None}


def _interfaces(parts: list[Part]) -> list[tuple[str | None, str]]:
    return [(c.name, c.interface) for part in parts if (c := part.chunk).name or c.interface]
