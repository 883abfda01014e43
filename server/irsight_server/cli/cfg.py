"""`irsight cfg`."""

import sys
from argparse import Namespace
from typing import Final

from irsight.engine.document import Document
from irsight.engine.graph import flow_graph
from irsight.engine.parts import Part
from irsight.ir.problems import nearest

from ..policy import NO_RULES, policy_for
from ..settings import find_settings
from .sources import absolute, read_source
from .status import CommandError, Status
from .terminal import complain

_DECORATION: Final = '@"'
"""What a user may leave out of a function's name."""


def execute(arguments: Namespace) -> Status:
    source, path = read_source(arguments.file, arguments.format), absolute(arguments.file)
    document = Document(source.format, source.text, NO_RULES)
    policy = policy_for(find_settings(path.parent), path, source.format, document.marks)
    document.configure(policy.options)
    functions = _functions(document, arguments.file, arguments.function)
    for part in functions:
        # DOT is UTF-8 whatever the locale is.
        sys.stdout.buffer.write(flow_graph(document, part).encode())
    faults = [fault for part in functions for fault in part.report.faults]
    for fault in faults:
        complain(*fault)
    return Status.FAILED if faults else Status.CLEAN


def _functions(document: Document, file: str, wanted: str | None) -> list[Part]:
    names = {part: part.chunk.name for part in document.parts.all if part.chunk.name is not None}
    if not names:
        raise CommandError(f"{file}: it defines no function")
    if wanted is None:
        return list(names)
    bare = wanted.strip(_DECORATION)
    if chosen := [part for part, name in names.items() if name.strip(_DECORATION) == bare]:
        return chosen
    likely = nearest(wanted, names.values())
    hint = f"did you mean `{likely}`?" if likely else f"the first is `{next(iter(names.values()))}`"
    raise CommandError(f"{file}: there is no function `{wanted}`; {hint}")
