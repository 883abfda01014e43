"""Give each variable its one type, and hold each instruction to its operands."""

from collections.abc import Sequence
from typing import Final

from ...ir.problems import SYNTAX_ERROR, nearest
from ...ir.types import ANY, POINTER, Type
from ...ir.wording import counted
from ..refusals import MAX_QUOTED, nearest_opcode
from .lexical import is_name
from .scope import Scope, Signature
from .syntax import Complaints, Statement
from .vocabulary import MEANINGS, literal, pointee, type_name

_TAKE_A_POINTER: Final = frozenset({"free", "load", "store", "ptradd", "getmbr", "isnull"})
_TYPED_BY_OPERAND: Final = frozenset({"id", "phi", "load", "ptradd"})


class Checker:
    def __init__(self, scope: Scope, complaints: Complaints) -> None:
        self.types: dict[str, Type] = {}
        """Of every variable that is defined; ANY if that is not known before the program runs."""
        self._scope = scope
        self._complaints = complaints
        self._own: Signature | None = None
        self._name = ""
        self._refuted: set[Statement] = set()
        """Those that give a variable a second type, which is all that is said of them."""

    def read_header(self, header: Statement) -> None:
        form, complaints = header.form, self._complaints
        self._name = header.name(form.functions[0])
        for place, extent in form.params:
            if header.parts[place] in self.types:
                complaints.at(header, place, f"`{header.parts[place]}` is a parameter already")
            self._declare(header, place, self._scope.type_at(header, extent, complaints))
        result = self._scope.type_at(header, form.type, complaints) if form.type else None
        self._own = Signature((), result)
        if self._name in self._scope.repeated:
            message = f"the function `{self._name}` is defined more than once"
            complaints.at(header, form.functions[0], message)
        if form.type and self._name == "@main":
            complaints.add(form.type.span(header.parts, header.start), "`@main` returns nothing")

    def check(self, body: Sequence[Statement]) -> list[Statement]:
        """Returns the instructions that have the right number of everything."""
        for statement in body:
            if extent := statement.form.type:
                type_ = self._scope.type_at(statement, extent, self._complaints)
                self._declare(statement, statement.form.target, type_)
        whole = list(filter(self._is_whole, body))
        self._infer([s for s in whole if s.form.target and not s.form.type])
        for statement in body:
            if statement.form.target and statement.parts[statement.form.target] not in self.types:
                self._declare(statement, statement.form.target, ANY)
        for statement in whole:
            if statement not in self._refuted:
                self._check_types(statement)
        return whole

    # Variables

    def _declare(self, statement: Statement, place: int, type_: Type) -> None:
        name = statement.parts[place]
        known = self.types.get(name)
        if known is None and not is_name(name):
            message = f"expected a variable, found `{name[:MAX_QUOTED]}`"
            self._complaints.add(statement.span(place), message, SYNTAX_ERROR)
        if known is not None and not _agree(known, type_):
            message = f"`{name}` has the type `{type_name(known)}`, and cannot also be "
            self._complaints.at(statement, place, message + f"`{type_name(type_)}`")
            self._refuted.add(statement)
        elif known is None or type_ is ANY:
            self.types[name] = type_

    def _infer(self, untyped: list[Statement]) -> None:
        """Each waits for the type of its operands, in whichever order they are written."""
        waiting: dict[str, list[Statement]] = {}
        for statement in untyped:  # Grows as it goes.
            name = statement.parts[statement.form.target]
            if name in self.types:
                continue
            if (type_ := self._result(statement)) is not ANY:
                self._declare(statement, statement.form.target, type_)
                untyped += waiting.pop(name, ())
            elif statement.opcode in _TYPED_BY_OPERAND:
                for place in statement.form.words:
                    waiting.setdefault(statement.parts[place], []).append(statement)

    def _result(self, statement: Statement) -> Type:
        """What the opcode and operands make of it."""
        opcode, form, parts = statement.opcode, statement.form, statement.parts
        if opcode == "const":
            value = literal(parts[form.words[0]], self._declared(statement))
            return value.type if value else ANY
        if opcode == "call":
            signature = self._scope.signature(statement.name(form.functions[0]))
            return (signature and signature.result) or ANY
        if opcode not in _TYPED_BY_OPERAND:
            return MEANINGS[opcode].result or ANY
        sources = form.words if opcode == "phi" else form.words[:1]
        first = next(filter(None, (self.types.get(parts[place]) for place in sources)), ANY)
        return pointee(first) if opcode == "load" else first

    def _declared(self, statement: Statement) -> Type:
        form = statement.form
        return self.types.get(statement.parts[form.target], ANY) if form.type else ANY

    # The number of operands

    def _is_whole(self, statement: Statement) -> bool:
        opcode, form = statement.opcode, statement.form
        meaning = MEANINGS.get(opcode)
        if meaning is None:
            self._report_opcode(statement)
            return False
        labels = len(form.words) if opcode == "phi" else meaning.labels
        if not self._has(statement, form.functions, opcode == "call", "function", opcode):
            return False
        count = None if meaning.operands is None else len(meaning.operands)
        has_result: bool | None = meaning.result is not None
        if opcode == "call":
            opcode = statement.name(form.functions[0])
            signature = self._scope.signature(opcode)
            count = len(signature.params) if signature else None
            has_result = signature.result is not None if signature else None
        elif opcode == "ret" and self._own is not None:
            count, opcode = self._own.result is not None, f"ret` in `{self._name}"
        if has_result and not form.target:
            message = f"`{opcode}` has a result, which needs a destination"
            self._complaints.at(statement, form.opcode, message)
        elif form.target and has_result is False:
            self._complaints.at(statement, form.target, f"`{opcode}` has no result to assign")
        else:
            return self._has(statement, form.labels, labels, "label", opcode) and (
                count is None or self._has(statement, form.words, count, "argument", opcode)
            )
        return False

    def _has(self, statement: Statement, places: list[int], count: int, noun: str, of: str) -> bool:
        if len(places) == count:
            return True
        wanted = counted(count, noun) if count else f"no {noun}"
        place = places[count] if len(places) > count else statement.form.opcode
        self._complaints.at(statement, place, f"`{of}` takes {wanted}, not {len(places)}")
        return False

    def _report_opcode(self, statement: Statement) -> None:
        if self._complaints.is_full:
            return
        opcode = statement.opcode[:MAX_QUOTED]
        cure = nearest_opcode(opcode, MEANINGS)
        if statement.form.target and not statement.form.words:
            if literal(statement.opcode):
                cure = f"const {statement.opcode}"
            elif statement.opcode in self.types:
                cure = f"id {statement.opcode}"
        hint = f"; did you mean `{cure}`?" if cure else ""
        message = f"expected an instruction, found `{opcode}`{hint}"
        self._complaints.add(statement.span(statement.form.opcode), message, SYNTAX_ERROR, cure)

    # The types of operands

    def _check_types(self, statement: Statement) -> None:
        opcode, form, parts = statement.opcode, statement.form, statement.parts
        if opcode == "const":
            self._check_literal(statement)
            return
        for place in form.functions:
            if (callee := statement.name(place)) not in self._scope.headers:
                span = statement.span(place)
                self._complaints.undefined("the function", callee, span, self._scope.headers)
        for place, wanted in self._operands(statement):
            found = self.types.get(parts[place])
            if found is None:
                self._report_undefined(statement, place)
            elif found is not wanted and not _agree(found, wanted):
                self._report_operand(statement, place, f"`{type_name(wanted)}`")
        if opcode in _TAKE_A_POINTER and not self._is_pointer(parts[form.words[0]]):
            self._report_operand(statement, form.words[0], "a pointer")
        elif opcode == "alloc" and not self._is_pointer(parts[form.target]):
            self._report_result(statement, "a pointer")
        elif form.target and opcode not in ("id", "phi"):
            result = self._result(statement)
            if not _agree(result, self.types[parts[form.target]]):
                self._report_result(statement, f"`{type_name(result)}`")

    def _operands(self, statement: Statement) -> list[tuple[int, Type]]:
        """The variables that it reads, each with the type that it must have."""
        opcode, parts, places = statement.opcode, statement.parts, statement.form.words
        wanted = MEANINGS[opcode].operands or (ANY,) * len(places)
        if opcode == "id" or opcode == "phi":
            own = self.types[parts[statement.form.target]]
            # Whether a phi's operand must exist depends on the edges.
            return [(p, own) for p in places if opcode == "id" or parts[p] in self.types]
        if opcode == "set":
            return [(places[1], self.types.get(parts[places[0]], ANY))]
        if opcode == "getmbr":
            return [(places[0], ANY)]
        if opcode == "store":
            wanted = ANY, pointee(self.types.get(parts[places[0]], ANY))
        elif opcode == "ret" and self._own and self._own.result:
            wanted = (self._own.result,)
        elif opcode == "call":
            signature = self._scope.signature(statement.name(statement.form.functions[0]))
            wanted = signature.params if signature else wanted
        return list(zip(places, wanted, strict=True))

    def _check_literal(self, statement: Statement) -> None:
        place = statement.form.words[0]
        word, wanted = statement.parts[place], self.types[statement.parts[statement.form.target]]
        value, shown = literal(word, self._declared(statement)), word[:MAX_QUOTED]
        if value is None and word.lstrip("+-").isdecimal():
            self._complaints.at(statement, place, f"`{shown}` does not fit in 64 bits")
        elif value is None:
            message = f"expected a literal, found `{shown}`"
            cure = nearest(shown.lower(), ("true", "false", "nullptr"))
            self._complaints.add(statement.span(place), message, SYNTAX_ERROR, cure)
        elif not _agree(value.type, wanted):
            message = f"`{shown}` is a literal of `{type_name(value.type)}`, not of "
            self._complaints.at(statement, place, message + f"`{type_name(wanted)}`")

    def _is_pointer(self, name: str) -> bool:
        type_ = self.types.get(name, ANY)
        return type_ is ANY or type_.kind == POINTER

    def _report_undefined(self, statement: Statement, place: int) -> None:
        name = statement.parts[place]
        if self._complaints.is_full:
            return
        if is_name(name) and name not in ("true", "false"):
            self._complaints.undefined("the variable", name, statement.span(place), self.types)
        else:
            message = f"expected a variable, found `{name[:MAX_QUOTED]}`, which needs a `const`"
            self._complaints.add(statement.span(place), message, SYNTAX_ERROR)

    def _report_operand(self, statement: Statement, place: int, wanted: str) -> None:
        name, functions = statement.parts[place], statement.form.functions
        reader = statement.name(functions[0]) if functions else statement.opcode
        message = f"`{reader}` needs {wanted} here, but `{name}` is `{type_name(self.types[name])}`"
        self._complaints.at(statement, place, message)

    def _report_result(self, statement: Statement, given: str) -> None:
        form = statement.form
        name = statement.parts[form.target]
        maker = statement.name(form.functions[0]) if form.functions else statement.opcode
        message = f"`{maker}` gives {given}, but `{name}` is `{type_name(self.types[name])}`"
        self._complaints.at(statement, form.target, message)


def _agree(a: Type, b: Type) -> bool:
    """`any` leaves the check to the run, inside a pointer too."""
    while a is not b and a.kind == b.kind == POINTER:
        a, b = pointee(a), pointee(b)
    return a is b or a is ANY or b is ANY
