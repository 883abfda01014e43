"""Work on a whole document: report on everything, or fix it, callees first.

Functions of one height in the call graph do not depend on each other, so `Workers` may spread them
over processes. The outcome is the same however they do.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Final, NamedTuple, Protocol

from ..analysis.summaries import Summaries, Summary
from ..ir.text import TextEdit, narrowed
from .document import Document
from .fixing import Outcome, fix_everything, fix_one
from .inspection import inspect
from .parts import Part
from .report import Diagnostic, Fault, Report
from .unit import Context, Options

type Job = tuple[int, Summaries]
"""The index of a part, and the summaries of what it calls."""


class Workers(Protocol):
    def __call__[Result](
        self, task: Callable[[Job], Result]
    ) -> AbstractContextManager[Callable[[Sequence[Job]], Iterable[Result]]]:
        """Gives a `map` of `task`. Jobs and results can be pickled; `task` must be inherited."""


@contextmanager
def in_process[Result](
    task: Callable[[Job], Result],
) -> Iterator[Callable[[Sequence[Job]], Iterable[Result]]]:
    yield lambda jobs: map(task, jobs)


class Rewrite(NamedTuple):
    edits: list[TextEdit]
    """In text order, with offsets in the whole document."""
    faults: list[Fault]


class Crew(NamedTuple):
    """Who does the work, and who hears of it."""

    workers: Workers = in_process
    on_progress: Callable[[int], None] = lambda _: None
    """Is told how many characters have just been dealt with."""


ALONE: Final = Crew()


def survey[Result](
    document: Document, digest: Callable[[Part, Report], Result], crew: Crew = ALONE
) -> dict[Part, Result]:
    """The digest of each part's report, callees first. It is made where the report is."""

    def work(context: Context, part: Part) -> tuple[Summary | None, Result]:
        report = inspect(context, part.chunk)
        return report.summary, digest(part, report)

    return _callees_first(document, document.options, work, crew)


def analyse_all(document: Document) -> None:
    for part, report in survey(document, lambda _, report: report).items():
        document.record(part, report)


def fix_document(document: Document, rules: Collection[str], crew: Crew = ALONE) -> Rewrite:
    """The edits after which `rules` find nothing more to fix. The document itself is unchanged."""
    texts, faults = _fixed_texts(document, rules, crew)
    current = document
    while not faults and _allows_more(current, texts):
        current = Document(document.format, "".join(texts), document.options)
        texts, faults = _fixed_texts(current, rules, crew)
    if len(texts) != len(document.parts.all):
        return Rewrite([narrowed(document.parts.text(), "".join(texts))], faults)
    return Rewrite(_edits(document, texts), faults)


def fix_function(document: Document, part: Part, rules: Collection[str]) -> Rewrite:
    document.settle(part)
    context = document.context(part)
    context = replace(context, options=replace(context.options, rules=frozenset(rules)))
    return rewrite_of(document, part, fix_everything(context, part.chunk))


def fix_diagnostic(document: Document, part: Part, diagnostic: Diagnostic) -> Rewrite:
    """No edits if the diagnostic no longer holds."""
    document.settle(part)
    if diagnostic not in part.report.diagnostics:
        return Rewrite([], [])
    return rewrite_of(document, part, fix_one(document.context(part), part.chunk, diagnostic))


def rewrite_of(document: Document, changed: Part, outcome: Outcome) -> Rewrite:
    """The edits that give one part a new text, with whatever that needs elsewhere."""
    texts = [outcome.text if part is changed else part.chunk.text for part in document.parts.all]
    linked = document.module.link(document.chunks, texts)
    return Rewrite(_edits(document, linked), list(outcome.faults))


def _fixed_texts(
    document: Document, rules: Collection[str], crew: Crew
) -> tuple[Sequence[str], list[Fault]]:
    def work(context: Context, part: Part) -> tuple[Summary | None, Outcome]:
        outcome = fix_everything(context, part.chunk)
        return outcome.summary, outcome

    options = replace(document.options, rules=frozenset(rules))
    outcomes = _callees_first(document, options, work, crew)
    in_order = [outcomes[part] for part in document.parts.all]
    texts = document.module.link(document.chunks, [outcome.text for outcome in in_order])
    return texts, [fault for outcome in in_order for fault in outcome.faults]


def _callees_first[Result](
    document: Document,
    options: Options,
    work: Callable[[Context, Part], tuple[Summary | None, Result]],
    crew: Crew,
) -> dict[Part, Result]:
    parts, module, callees = document.parts.all, document.module, document.calls.callees
    summaries: dict[str | None, Summary] = {}
    results: dict[Part, Result] = {}

    def task(job: Job) -> tuple[Summary | None, Result]:
        return work(Context(document.format, module, options, job[1]), parts[job[0]])

    def job_for(index: int) -> Job:
        called = callees.get(parts[index].chunk.name, ())
        return index, {name: summaries[name] for name in called if name in summaries}

    with crew.workers(task) as run:
        for wave in _waves(document):
            for index, (summary, result) in zip(wave, run([*map(job_for, wave)]), strict=True):
                results[parts[index]] = result
                if summary is not None:
                    summaries[parts[index].chunk.name] = summary
                crew.on_progress(parts[index].size)
    return results


def _waves(document: Document) -> list[list[int]]:
    """The indices of the parts by height; in each wave the longest first, to share work evenly."""
    heights = document.calls.height
    order = sorted(
        (heights.get(part.chunk.name, 0), -part.size, index)
        for index, part in enumerate(document.parts.all)
    )
    return [[index for *_, index in wave] for _, wave in groupby(order, itemgetter(0))]


def _allows_more(document: Document, texts: Sequence[str]) -> bool:
    is_released = any(map(document.module.releases, document.chunks, texts, strict=True))
    return is_released or _loses_a_cycle(document, texts)


def _loses_a_cycle(document: Document, texts: Sequence[str]) -> bool:
    """Removing a call can break a cycle of calls, after which more summaries may be used."""
    for chunk, text in zip(document.chunks, texts, strict=True):
        if chunk.name is None or text == chunk.text:
            continue
        in_cycle = chunk.mentions.difference(document.calls.callees.get(chunk.name, ()))
        in_cycle = frozenset(n for n in in_cycle if n != chunk.name and document.function(n))
        if in_cycle and in_cycle.difference(*(c.mentions for c in document.format.split(text))):
            return True
    return False


def _edits(document: Document, texts: Sequence[str]) -> list[TextEdit]:
    return [
        narrowed(part.chunk.text, text, document.parts.start_of(part))
        for part, text in zip(document.parts.all, texts, strict=True)
        if text != part.chunk.text
    ]
