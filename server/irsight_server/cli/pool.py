"""Spread a task over forked processes, which inherit the document instead of being sent it."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final

from .status import CommandError

MAX_BATCH: Final = 32

_task: Callable[[Any], Any]
"""Set only in a worker."""


@contextmanager
def spread[Job, Result](
    processes: int, task: Callable[[Job], Result]
) -> Iterator[Callable[[Sequence[Job]], Iterable[Result]]]:
    """Gives a `map` of `task`, which wants the longest jobs first."""
    if processes < 2 or not hasattr(os, "fork"):
        yield lambda jobs: map(task, jobs)
        return
    import signal
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    # A collection in a worker would otherwise scan, and so copy, all that it inherited.
    gc.freeze()
    pool = ProcessPoolExecutor(processes, get_context("fork"), _become_worker, (task,))
    # The first job forks the workers, which are thus deaf to Ctrl-C from their first moment.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        pool.submit(_run_batch, ())
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def run(jobs: Sequence[Job]) -> Iterator[Result]:
        for results in pool.map(_run_batch, _batches(jobs, processes)):
            yield from results

    try:
        yield run
    except BrokenExecutor as error:
        advice = "if memory ran out, try --jobs 1"
        raise CommandError(f"a worker process was killed; {advice}") from error
    finally:
        gc.unfreeze()
    # After an exception nobody waits for the jobs under way: the workers end with this process.
    pool.shutdown()


def _batches[Job](jobs: Sequence[Job], processes: int) -> Iterator[Sequence[Job]]:
    """Long jobs go singly, to share them evenly; short ones together, to save messages."""
    start = 0
    while start < len(jobs):
        size = min(1 + start // (4 * processes), MAX_BATCH)
        yield jobs[start : start + size]
        start += size


def _become_worker(task: Callable[[Any], Any]) -> None:
    from threading import Thread

    global _task
    _task = task
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    parent = parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run_batch(jobs: Sequence[Any]) -> list[Any]:
    return [_task(job) for job in jobs]
