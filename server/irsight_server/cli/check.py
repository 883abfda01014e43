"""`irsight check`."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final, TextIO

from irsight.engine.report import Fault
from irsight.ir.wording import counted
from irsight.rules.rule import Level

from ..policy import Selection
from ..settings import find_settings
from .checking import SIZE_PER_PROCESS, Checker, Mode
from .discovery import Discovery, Target
from .pool import spread
from .results import Checked, Output, Tallies, Verdict
from .sources import STDIN, absolute, read_bytes, replace_file
from .status import CommandError, Status
from .terminal import Progress, complain, painter, remark
from .text_output import concise, full, statistics, summary

FILE_OVERHEAD: Final = 1000
"""A file costs about as much as this many characters more."""

_FOR_PEOPLE: Final = {"full": full, "concise": concise}


def execute(arguments: Namespace) -> Status:
    mode = Mode.FIX if arguments.fix else Mode.DIFF if arguments.diff else Mode.REPORT
    select = None if arguments.select is None else frozenset(arguments.select)
    selection = Selection(select, frozenset(arguments.ignore or ()))
    reads_stdin = STDIN in arguments.operands or arguments.stdin_filename is not None
    if reads_stdin and set(arguments.operands) - {STDIN}:
        raise CommandError("standard input cannot be checked together with paths")

    # Standard output may be taken by the patch or by the fixed text.
    stream = sys.stderr if mode is Mode.DIFF or (mode is Mode.FIX and reads_stdin) else sys.stdout
    output = _output(arguments, stream)
    processes = arguments.jobs or os.process_cpu_count() or 1
    with Progress() as progress:
        checker = Checker(mode, selection, output.render, processes, progress)
        results = (_check_stdin if reads_stdin else _check_paths)(checker, arguments)
    changed = [result for result in results if result.change]
    if mode is Mode.DIFF:
        _print_patch(changed)
    rendered = [text for result in results for text in result.rendered]
    failures = [failure for result in results for failure in result.failures]
    tallies: Counter[Verdict] = Counter()
    for result in results:
        tallies.update(result.tallies)
    if rendered or mode is not Mode.DIFF:
        stream.write(output.assemble(rendered, failures))
        if arguments.statistics:
            _print_statistics(arguments.output_format, tallies, stream)
    if arguments.output_format in _FOR_PEOPLE:
        stream.writelines(_closing_lines(mode, results, tallies))
    stream.flush()
    _print_troubles(results, failures)
    if failures:
        return Status.FAILED
    is_wanting = any(verdict.level is not Level.HINT for verdict in tallies)
    return Status.FOUND if is_wanting or (mode is Mode.DIFF and changed) else Status.CLEAN


def _check_stdin(checker: Checker, arguments: Namespace) -> list[Checked]:
    name, data = arguments.stdin_filename or STDIN, read_bytes(STDIN)
    path = absolute(name)
    target = Target(name, path, find_settings(path.parent), len(data), arguments.format)
    is_excluded = name != STDIN and target.settings.excludes(path)
    result = _excluded(name) if is_excluded else checker.check(target, data)
    if checker.mode is Mode.FIX:
        # The caller puts this in place of its text, so it gets one back whatever happened.
        from .patches import print_text

        print_text(result.change.new if result.change else data)
    return [result]


def _check_paths(checker: Checker, arguments: Namespace) -> list[Checked]:
    discovery = Discovery(arguments.operands or ["."], arguments.format)
    results = [_excluded(name) for name in discovery.excluded]
    results += [Checked("", failures=[Fault(failure)]) for failure in discovery.failures]
    for result in _check_all(checker, discovery.targets):
        results.append(_saved(result) if checker.mode is Mode.FIX else result)
    return sorted(results, key=lambda result: result.name)


def _check_all(checker: Checker, targets: list[Target]) -> Iterator[Checked]:
    """Spread whole files over processes; of one that would hold the rest up, its functions."""
    share = sum(map(_weight, targets)) / (2 * checker.processes)
    small = []
    for target in sorted(targets, key=_weight, reverse=True):
        if target.size > max(share, 2 * SIZE_PER_PROCESS):
            yield checker.check(target)
        else:
            small.append(target)

    weights = [*map(_weight, small)]
    processes = min(checker.processes, sum(weights) // SIZE_PER_PROCESS, len(small))
    alone = checker._replace(processes=1, progress=Progress(hidden=True))
    checker.progress.begin(f"Checking {counted(len(small), 'file')}", sum(weights))

    def task(index: int) -> Checked:
        return alone.check(small[index])

    with spread(processes, task) as run:
        for result, weight in zip(run(range(len(small))), weights, strict=True):
            checker.progress.advance(weight)
            yield result


def _weight(target: Target) -> int:
    return target.size + FILE_OVERHEAD


def _excluded(name: str) -> Checked:
    return Checked(name, skipped="the settings exclude it")


def _saved(result: Checked) -> Checked:
    try:
        if result.change:
            replace_file(result.name, *result.change)
    except CommandError as error:
        # Its messages are about a text that was not saved.
        return Checked(result.name, failures=[*result.failures, Fault(str(error))])
    return result


def _print_patch(results: list[Checked]) -> None:
    from .patches import print_patch

    for result in results:
        assert result.change is not None
        print_patch(result.name, *result.change)
    sys.stdout.flush()


def _output(arguments: Namespace, stream: TextIO) -> Output:
    name = arguments.output_format
    if arguments.statistics and name in (*_FOR_PEOPLE, "json"):
        return Output(lambda _: "")
    if name in _FOR_PEOPLE:
        return _FOR_PEOPLE[name](painter(stream))
    from .machine_output import github, json_list, sarif

    return {"json": json_list, "sarif": sarif, "github": github}[name]()


def _print_statistics(output_format: str, tallies: Tallies, stream: TextIO) -> None:
    if output_format == "json":
        from .machine_output import json_statistics

        stream.write(json_statistics(tallies))
    else:
        stream = stream if output_format in _FOR_PEOPLE else sys.stderr
        stream.writelines(statistics(tallies, painter(stream)))


def _closing_lines(mode: Mode, results: list[Checked], tallies: Tallies) -> Iterator[str]:
    changed = sum(result.change is not None for result in results)
    checked = sum(not (result.skipped or result.failures) for result in results)
    if changed:
        yield f"{'Fixed' if mode is Mode.FIX else 'Would fix'} {counted(changed, 'file')}.\n"
    if tallies:
        yield from summary(tallies)
    elif checked and not changed and not any(result.failures for result in results):
        outcome = "Nothing to fix" if mode is Mode.DIFF else "No findings"
        yield f"{outcome} in {counted(checked, 'file')}.\n"


def _print_troubles(results: list[Checked], failures: Sequence[Fault]) -> None:
    if not results:
        remark("no files of a known format were found")
    elif all(result.skipped for result in results):
        for result in results:
            remark(f"{result.name}: skipped, since {result.skipped}")
    # One defect can strike a thousand functions, and one traceback is enough to report it.
    traced = next((failure for failure in failures if failure.details), None)
    for failure in failures:
        complain(failure.message, failure.details if failure is traced else "")
