"""Work on a whole document: report on everything, or fix it, callees first.

Functions of one height in the call graph do not depend on each other, so `Workers` may spread them
over processes. The outcome is the same however they do.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, Protocol, TypeVar

from ..analysis.summaries import Summaries, Summary
from ..ir.text import TextEdit, narrowed
from .document import Document
from .fixing import Outcome, fix_everything, fix_one
from .inspection import inspect
from .parts import Part
from .report import Diagnostic, Fault, Report
from .unit import Context

Result = TypeVar("Result")
Job = tuple[int, Summaries]
"""The index of a part, and the summaries of what it calls."""


class Workers(Protocol):
    def __call__(
        self, task: Callable[[Job], Result]
    ) -> AbstractContextManager[Callable[[Sequence[Job]], Iterable[Result]]]:
        """Gives a `map` of `task`. Jobs and results can be pickled; `task` must be inherited."""


@contextmanager
def in_process(
    task: Callable[[Job], Result],
) -> Iterator[Callable[[Sequence[Job]], Iterable[Result]]]:
    yield lambda jobs: map(task, jobs)


class Rewrite(NamedTuple):
    edits: list[TextEdit]
    """In text order, with offsets in the whole document."""
    faults: list[Fault]


def analyse_all(document: Document, workers: Workers = in_process) -> None:
    parts, module = document.parts.all, document.module

    def task(job: Job) -> Report:
        context = Context(document.format, module, document.options, job[1])
        return inspect(context, parts[job[0]].chunk)

    for index, part in enumerate(parts):
        # Mostly blank lines and comments, and not worth a message to a worker.
        if part.chunk.name is None and not part.chunk.interface and part in document.stale:
            document.record(part, task((index, {})))
    with workers(task) as run:
        for wave in _waves(document):
            stale = [index for index in wave if parts[index] in document.stale]
            jobs = [(index, document.context(parts[index]).summaries) for index in stale]
            for index, report in zip(stale, run(jobs), strict=True):
                document.record(parts[index], report)


def fix_document(
    document: Document, rules: Collection[str], workers: Workers = in_process
) -> Rewrite:
    """The edits after which `rules` find nothing more to fix. The document itself is unchanged."""
    texts, faults = _fixed_texts(document, rules, workers)
    current = document
    while not faults and _allows_more(current, texts):
        current = Document(document.format, "".join(texts), document.options)
        texts, faults = _fixed_texts(current, rules, workers)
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
    document: Document, rules: Collection[str], workers: Workers
) -> tuple[Sequence[str], list[Fault]]:
    chunks, module, callees = document.chunks, document.module, document.calls.callees
    options = replace(document.options, rules=frozenset(rules))
    outcomes: dict[int, Outcome] = {}
    known: dict[str | None, Summary] = {}

    def task(job: Job) -> Outcome:
        return fix_everything(Context(document.format, module, options, job[1]), chunks[job[0]])

    def job_for(index: int) -> Job:
        return index, {n: known[n] for n in callees.get(chunks[index].name, ()) if n in known}

    with workers(task) as run:
        for wave in _waves(document):
            for index, outcome in zip(wave, run([*map(job_for, wave)]), strict=True):
                outcomes[index] = outcome
                if outcome.summary is not None:
                    known[chunks[index].name] = outcome.summary
    in_order = [outcomes[index] for index in range(len(chunks))]
    texts = module.link(chunks, [outcome.text for outcome in in_order])
    return texts, [fault for outcome in in_order for fault in outcome.faults]


def _waves(document: Document) -> list[list[int]]:
    """The indices of the parts by height; in each wave the longest first, to share work evenly."""
    parts, heights = document.parts.all, document.calls.height

    def height(index: int) -> int:
        return heights.get(parts[index].chunk.name, 0)

    order = sorted(range(len(parts)), key=lambda index: (height(index), -parts[index].size))
    return [list(wave) for _, wave in groupby(order, height)]


def _allows_more(document: Document, texts: Sequence[str]) -> bool:
    is_released = any(map(document.module.releases, document.chunks, texts))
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
