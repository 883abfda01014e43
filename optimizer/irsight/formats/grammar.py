"""Loading a format's lark grammar, and saying in words why it refused a line."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from lark import Lark
from lark.exceptions import UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.lexer import PatternStr

from ..ir.text import SYNTAX_ERROR, Problem, Span

MAX_ALTERNATIVES: Final = 6
MAX_QUOTED: Final = 40


def load_grammar(format_name: str, **options: Any) -> Lark:
    """An LALR parser for the format's `grammar.lark`, from the user's cache if it is there."""
    # Lark's default is the shared temporary folder, where anyone could plant a pickle.
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "irsight")
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    cache = os.access(folder, os.W_OK) and str(folder / f"{format_name}.lark")
    grammar = Path(__file__).with_name(format_name) / "grammar.lark"
    return Lark(grammar.read_text("utf-8"), parser="lalr", cache=cache, **options)


def refusal(
    parser: Lark, error: UnexpectedInput, line: str, descriptions: Mapping[str, str]
) -> Problem:
    """`descriptions` name the terminals that are not fixed words. The span is within `line`."""
    if isinstance(error, UnexpectedToken) and error.token.type != "$END":
        start = error.token.start_pos or 0
        span, terminals = Span(start, start + len(error.token)), error.accepts or error.expected
    elif isinstance(error, UnexpectedCharacters):
        start = error.pos_in_stream or 0
        span, terminals = Span(start, start + 1), error.allowed or set()
    else:
        end = len(line.rstrip())
        span, terminals = Span(end, end), getattr(error, "expected", set())
    found = f"`{line[span.start : span.end][:MAX_QUOTED]}`" if span.end > span.start else None
    expected = _alternatives(sorted({_described(parser, name, descriptions) for name in terminals}))
    message = f"expected {expected}, found {found or 'the end of the line'}"
    return Problem(SYNTAX_ERROR, span, message if expected else f"unexpected {found}")


def _described(parser: Lark, terminal: str, descriptions: Mapping[str, str]) -> str:
    if terminal in descriptions:
        return descriptions[terminal]
    for known in parser.terminals:
        if known.name == terminal and isinstance(known.pattern, PatternStr):
            return f"`{known.pattern.value}`"
    return "the end of the line" if "END" in terminal else terminal.lower().replace("_", " ")


def _alternatives(words: list[str]) -> str:
    if len(words) > MAX_ALTERNATIVES:
        # Descriptions such as "a type" say more than a sample of keywords.
        words = [*sorted(words, key=lambda word: word[0] == "`")[:MAX_ALTERNATIVES], "the like"]
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
