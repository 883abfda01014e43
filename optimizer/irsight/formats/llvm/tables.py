"""The LALR tables that lark makes of the grammar, as plain data.

A module has a thousand shapes of line where other formats have dozens. Importing lark, and making
its tokens and trees for each shape, would be a quarter of a check; so `parser` walks these instead.
"""

import marshal
import os
import re
from contextlib import suppress
from functools import cache
from typing import Final, NamedTuple

from ..grammar_files import cache_file, grammar_text

STARTS: Final = ("instruction", "entity", "type")
END: Final = "$END"

type Reduction = tuple[str, int]
"""A rule, and the number of its symbols."""


class Tables(NamedTuple):
    tokens: str
    """A pattern for blanks and one token, in a group that is named after its terminal."""
    fixed_words: dict[str, str]
    """The terminal of each keyword and punctuation mark, whichever group has matched it."""
    actions: list[dict[str, int | Reduction]]
    """For each state and symbol: the next state, or what to reduce first."""
    ends: dict[str, tuple[int, int]]
    """For each of `STARTS`, the first state and the accepting one."""


@cache
def tables() -> Tables:
    grammar, file = grammar_text("llvm"), cache_file("llvm.tables")
    stamp = f"{grammar}{Tables._fields}"
    with suppress(OSError, EOFError, ValueError, TypeError):
        known, *fields = marshal.loads(file.read_bytes() if file else b"")
        if known == stamp:
            return Tables(*fields)
    made = _made_by_lark(grammar)
    if file is not None:
        draft = file.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            draft.write_bytes(marshal.dumps((stamp, *made)))
            draft.replace(file)
    return made


def _made_by_lark(grammar: str) -> Tables:
    from lark import Lark

    from ..grammar import fixed_words

    lark = Lark(grammar, parser="lalr", lexer="basic", start=[*STARTS], g_regex_flags=re.ASCII)
    words = {spelling: str(name) for name, spelling in fixed_words(lark).items()}
    marks = "|".join(re.escape(word) for word in words if not word.isidentifier())
    patterns = [t for t in lark.terminals if t.name not in {*words.values(), *lark.ignore_tokens}]
    patterns.sort(key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value)))
    groups = "|".join(f"(?P<{t.name}>{t.pattern.to_regexp()})" for t in patterns)
    parsers = {s: lark.parse_interactive("", s).parser_state.parse_conf for s in STARTS}
    states = parsers[STARTS[0]].states
    actions = [
        {
            str(symbol): to if isinstance(to, int) else (str(to.origin.name), len(to.expansion))
            for symbol, (_, to) in states[state].items()
        }
        for state in range(len(states))
    ]
    ends = {start: (parser.start_state, parser.end_state) for start, parser in parsers.items()}
    return Tables(rf"\s*+(?:(?P<MARK>{marks})|{groups}|(?P<OTHER>\S))", words, actions, ends)
