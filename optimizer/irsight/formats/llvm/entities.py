"""Check what stands between functions."""

import re
from typing import Final

from ...ir.problems import SYNTAX_ERROR
from .constants import Constants
from .parser import Node
from .syntax import Parsed
from .types import LABEL, TOKEN, VOID

_METADATA: Final = re.compile(r"!\d+ = (?:distinct )?!(?:\{.*\}|\w+\(.*\))")
_SUMMARY: Final = re.compile(r"\^\d+\s*=\s*\w+\s*:")
_NOT_VALUES: Final = ("attribute", "attachment")


def check_entity(constants: Constants, line: str) -> None:
    """Raises `ReadError`. Metadata, which is half of a file built with -g, is skimmed."""
    if (_METADATA.fullmatch(line) and _is_one_node(line)) or _SUMMARY.match(line):
        return
    parsed = Parsed(line, "entity")
    node, symbols, types = parsed.root.children[0], constants.symbols, constants.types
    if node.kind == "header":
        symbols.read_header(line)
    elif node.kind == "variable":
        _check_variable(constants, parsed, node)
    elif node.kind != "use_order":
        symbols.attributes(parsed, node.children)
        for written in node.all("type"):
            types.read(parsed, written)
    for typed in node.all("typed") if node.kind != "use_order" else ():
        constants.read(parsed, typed.children[1], types.read(parsed, typed.children[0]))


def _is_one_node(line: str) -> bool:
    return line.count("=") == 1 and "%" not in line and line.count("(") == line.count(")")


def _check_variable(constants: Constants, parsed: Parsed, node: Node) -> None:
    written, types = node.one("type"), constants.types
    attributes, type_ = (
        constants.symbols.attributes(parsed, node.children),
        types.read(parsed, written),
    )
    if type_ in (VOID, LABEL, TOKEN) or type_ in types.signatures:
        raise parsed.invalid(written, f"a global variable cannot have the type `{type_}`")
    following = node.children[node.children.index(written) + 1 :]
    if following and following[0].kind not in _NOT_VALUES:
        constants.read(parsed, following[0], type_)
    elif "external" not in attributes and "extern_weak" not in attributes:
        message = "expected an initializer after this type, or `external` before `global`"
        raise parsed.invalid(written, message, SYNTAX_ERROR)
