"""Load a program to run: a file, and the files that it imports from."""

from pathlib import Path
from typing import NamedTuple

from irsight.engine.batch import analyse_all
from irsight.engine.document import Document
from irsight.engine.parts import Part
from irsight.ir import ops
from irsight.ir.code import Function, Instr
from irsight.ir.types import ANY
from irsight.ir.wording import counted, printable
from irsight.rules.table import ERRORS, RULES

from ..policy import NO_RULES
from .sources import Source, read_source
from .status import CommandError


class Home(NamedTuple):
    """A chunk in its file."""

    file: str
    document: Document
    part: Part

    def location(self, offset: int) -> str:
        line, column = self.document.parts.position(self.part, offset)
        return f"{self.file}:{line + 1}:{column + 1}"


class Program:
    """The functions of the first file keep their names; those of the others get a prefix."""

    def __init__(self, file: str, source: Source) -> None:
        self.functions: dict[str, Function] = {}
        self.homes: dict[str, Home] = {}
        self.troubles: list[tuple[str, str]] = []
        """Why it cannot run, whatever the settings and comments would hide."""
        self._prefixes = {Path(file).resolve(): ""}
        self._unread = [(file, source, "")]
        self._aliases: dict[str, tuple[str, str]] = {}
        """For an imported name: what it stands for, and what to say if that is not there."""
        for unread in self._unread:  # Grows as it goes.
            self._load(*unread)
        if self._aliases and not self.troubles:
            self._link()

    def _load(self, file: str, source: Source, prefix: str) -> None:
        document = Document(source.format, source.text, NO_RULES)
        analyse_all(document)
        for part in document.parts.all:
            home = Home(file, document, part)
            self.troubles += part.report.faults
            for found in part.report.diagnostics:
                if RULES[found.rule] in ERRORS:
                    self.troubles.append(
                        (f"{home.location(found.span.start)}: {found.message}", "")
                    )
            if part.chunk.name is None:
                self._import(home, prefix)
            for function in document.module.functions(part.chunk):
                function.name = prefix + function.name
                self.functions[function.name], self.homes[function.name] = function, home
                for call in _calls(function):
                    call.detail = call.detail._replace(callee=prefix + call.detail.callee)

    def _import(self, home: Home, prefix: str) -> None:
        for path, name, alias, span in home.document.module.imports(home.part.chunk.text):
            file, where = Path(home.file).parent / path, home.location(span.start)
            try:
                if (key := file.resolve()) not in self._prefixes:
                    source = read_source(str(file), home.document.format.name)
                    self._prefixes[key] = f"{file}:"
                    self._unread.append((str(file), source, self._prefixes[key]))
            except (CommandError, OSError, RuntimeError, ValueError) as error:
                self.troubles.append((f"{where}: {error}", ""))
                continue
            complaint = f"{where}: `{printable(path)}` does not define `{name}`"
            self._aliases[prefix + alias] = self._prefixes[key] + name, complaint

    def _link(self) -> None:
        meant: dict[str, str] = {}
        for alias, (name, complaint) in self._aliases.items():
            passed = set()
            while name in self._aliases and name not in passed:
                passed.add(name)
                name = self._aliases[name][0]
            if name in self.functions:
                meant[alias] = name
            else:
                self.troubles.append((complaint, ""))
        for caller in self.functions.values():
            for call in _calls(caller):
                if callee := meant.get(call.detail.callee):
                    call.detail = call.detail._replace(callee=callee)
                    if mismatch := _mismatch(call, self.functions[callee]):
                        where = self.homes[caller.name].location(call.start)
                        self.troubles.append((f"{where}: {mismatch}", ""))


def _calls(function: Function) -> list[Instr]:
    return [instr for instr in function.instructions() if instr.op is ops.CALL]


def _mismatch(call: Instr, callee: Function) -> str | None:
    if len(call.args) != len(callee.params):
        wanted = counted(len(callee.params), "argument")
        return f"`{callee.name}` takes {wanted}, not {len(call.args)}"
    for arg, param in zip(call.args, callee.params, strict=True):
        if arg.type.kind != param.type.kind and ANY not in (arg.type, param.type):
            return f"`{arg.name}` does not have the type of `{param.name}` in `{callee.name}`"
    return None
