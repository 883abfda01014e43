"""Parsing with lark."""

from collections.abc import Mapping
from typing import Any

from lark import Lark, Token
from lark.exceptions import UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.lexer import PatternStr

from ..ir.problems import Problem
from ..ir.text import Span
from .grammar_files import cache_file, grammar_text
from .refusals import terminal_in_words, unexpected


def load_grammar(format_name: str, **options: Any) -> Lark:
    """An LALR parser for the format's `grammar.lark`, from the user's cache if it is there."""
    cache = cache_file(f"{format_name}.lark")
    return Lark(grammar_text(format_name), parser="lalr", cache=cache and str(cache), **options)


def span_of(token: Token) -> Span:
    start = token.start_pos or 0
    return Span(start, start + len(token))


def fixed_words(parser: Lark) -> dict[str, str]:
    """The spelling of each terminal that has only one."""
    terminals = parser.terminals
    return {t.name: t.pattern.value for t in terminals if isinstance(t.pattern, PatternStr)}


def refusal(
    parser: Lark, error: UnexpectedInput, line: str, descriptions: Mapping[str, str]
) -> Problem:
    """`descriptions` name the terminals that are not fixed words. The span is within `line`."""
    if isinstance(error, UnexpectedToken) and error.token.type != "$END":
        span, terminals = span_of(error.token), error.accepts or error.expected
    elif isinstance(error, UnexpectedCharacters):
        start = error.pos_in_stream or 0
        span, terminals = Span(start, start + 1), error.allowed or set()
    else:
        end = len(line.rstrip())
        span, terminals = Span(end, end), getattr(error, "expected", set())
    spellings = fixed_words(parser)
    words = (descriptions.get(t) or terminal_in_words(t, spellings.get(t)) for t in terminals)
    return unexpected(line, span, words)
