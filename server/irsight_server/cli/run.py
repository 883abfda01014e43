"""`irsight run`."""

import sys
from argparse import Namespace
from collections.abc import Mapping
from typing import Final

from irsight.engine.batch import analyse_all
from irsight.engine.document import Document
from irsight.engine.parts import Part
from irsight.interpreter import Conventions, Stop, run
from irsight.interpreter.values import Datum
from irsight.ir.code import Function
from irsight.ir.text import printable
from irsight.rules.table import ERRORS, RULES

from ..policy import NO_RULES
from .sources import read_source
from .status import CommandError, Status
from .terminal import complain, counted

ENTRY: Final = "@main"
RUNNABLE: Final[Mapping[str, Conventions]] = {"jitir": Conventions()}


def execute(arguments: Namespace) -> Status:
    file = arguments.file
    source = read_source(file, arguments.format)
    conventions = RUNNABLE.get(source.format.name)
    if conventions is None:
        raise CommandError(f"{file}: only these formats can be run: {', '.join(RUNNABLE)}")
    document = Document(source.format, source.text, NO_RULES)
    if not _is_valid(file, document):
        return Status.FAILED

    parts = {part.chunk.name: part for part in document.parts.all if part.chunk.name is not None}
    functions = {name: document.module.read(part.chunk.text) for name, part in parts.items()}
    if ENTRY not in functions:
        raise CommandError(f"{file}: there is no function `{ENTRY}` to run")
    values = _values(file, arguments.operands, functions[ENTRY], conventions)
    output = _print_harmlessly if sys.stdout.isatty() else print
    outcome = run(functions, values, output=output, entry=ENTRY, conventions=conventions)

    sys.stdout.flush()
    if stop := outcome.stop:
        complain(f"{_stopped_at(file, document, parts, stop)}: {stop.message}")
    if arguments.profile:
        for kind, count in outcome.profile._asdict().items():
            print(f"{kind}: {count}", file=sys.stderr)
    return Status.FOUND if stop else Status.CLEAN


def _is_valid(file: str, document: Document) -> bool:
    """Says what is wrong, whatever the settings and comments would hide."""
    analyse_all(document)
    troubles: list[tuple[str, str]] = []
    for part in document.parts.all:
        troubles += part.report.faults
        troubles += [
            (f"{_location(file, document, part, found.span.start)}: {found.message}", "")
            for found in part.report.diagnostics
            if RULES[found.rule] in ERRORS
        ]
    for trouble in troubles:
        complain(*trouble)
    return not troubles


def _values(file: str, words: list[str], entry: Function, conventions: Conventions) -> list[Datum]:
    if len(words) != len(entry.params):
        wanted = counted(len(entry.params), "argument")
        raise CommandError(f"{file}: `{ENTRY}` takes {wanted}, not {len(words)}")
    try:
        return list(map(conventions.argument, words, entry.params))
    except ValueError as error:
        raise CommandError(error) from None


def _print_harmlessly(line: str) -> None:
    print(printable(line))


def _stopped_at(file: str, document: Document, parts: Mapping[str, Part], stop: Stop) -> str:
    if stop.function is None or stop.span is None:
        return file
    return _location(file, document, parts[stop.function], stop.span.start)


def _location(file: str, document: Document, part: Part, offset: int) -> str:
    line, column = document.parts.position(part, offset)
    return f"{file}:{line + 1}:{column + 1}"
