"""`irsight run`."""

import sys
from argparse import Namespace
from collections.abc import Mapping
from typing import Final

from irsight.interpreter import BrilConventions, Conventions, Stop, run
from irsight.interpreter.values import Datum
from irsight.ir.code import Function
from irsight.ir.wording import counted, printable

from .programs import Program
from .sources import read_source
from .status import CommandError, Status
from .terminal import complain

ENTRY: Final = "@main"
RUNNABLE: Final[Mapping[str, Conventions]] = {"jitir": Conventions(), "bril": BrilConventions()}


def execute(arguments: Namespace) -> Status:
    file = arguments.file
    source = read_source(file, arguments.format)
    conventions = RUNNABLE.get(source.format.name)
    if conventions is None:
        raise CommandError(f"{file}: only these formats can be run: {', '.join(RUNNABLE)}")
    program = Program(file, source)
    for trouble in program.troubles:
        complain(*trouble)
    if program.troubles:
        return Status.FAILED

    functions = program.functions
    if ENTRY not in functions:
        raise CommandError(f"{file}: there is no function `{ENTRY}` to run")
    values = _values(file, arguments.operands, functions[ENTRY], conventions)
    output = _print_harmlessly if sys.stdout.isatty() else print
    outcome = run(functions, values, output=output, entry=ENTRY, conventions=conventions)

    sys.stdout.flush()
    if stop := outcome.stop:
        complain(f"{_stopped_at(file, program, stop)}: {stop.message}")
    if arguments.profile:
        for kind, count in outcome.profile._asdict().items():
            print(f"{kind}: {count}", file=sys.stderr)
    return Status.FOUND if stop else Status.CLEAN


def _values(file: str, words: list[str], entry: Function, conventions: Conventions) -> list[Datum]:
    if len(words) != len(entry.params):
        wanted = counted(len(entry.params), "argument")
        raise CommandError(f"{file}: `{ENTRY}` takes {wanted}, not {len(words)}")
    try:
        return list(map(conventions.argument, words, entry.params, strict=True))
    except ValueError as error:
        raise CommandError(error) from None


def _print_harmlessly(line: str) -> None:
    print(printable(line))


def _stopped_at(file: str, program: Program, stop: Stop) -> str:
    if stop.function is None or stop.span is None:
        return file
    return program.homes[stop.function].location(stop.span.start)
