"""Findings for people to read. All that comes from a file is made printable first."""

from collections import Counter
from collections.abc import Iterator
from typing import Final, NamedTuple

from irsight.ir.wording import counted, printable
from irsight.rules.rule import Level

from .results import Message, Output, Place, Tallies
from .terminal import BLUE, BOLD, CYAN, GREEN, RED, YELLOW, Paint

MAX_RELATED: Final = 4
"""Of one finding. The machine formats have them all."""
MAX_EXCERPT: Final = 120
MARGIN: Final = 40
"""How much of a long line is shown before the place in it."""
DUE: Final = "[*]"

STYLES: Final = {
    Level.ERROR: f"{BOLD};{RED}",
    Level.WARNING: f"{BOLD};{YELLOW}",
    Level.HINT: f"{BOLD};{CYAN}",
}
_GUTTER: Final = f"{BOLD};{BLUE}"


class Tally(NamedTuple):
    rule: str
    level: Level
    findings: int
    due: int


_Underline = tuple[Place, str, str, str]
"""With its mark, its style and its label."""


def concise(paint: Paint) -> Output:
    return Output(
        lambda message: f"{paint(BOLD, _location(message))}: {_headline(message, paint)}\n"
    )


def full(paint: Paint) -> Output:
    return Output(lambda message: "".join(_with_excerpt(message, paint)))


def by_rule(tallies: Tallies) -> list[Tally]:
    """The commonest first."""
    found: Counter[tuple[str, Level]] = Counter()
    due = found.copy()
    for (rule, level, _, is_due), count in tallies.items():
        found[rule, level] += count
        due[rule, level] += count * is_due
    counts = [Tally(*kind, count, due[kind]) for kind, count in found.items()]
    return sorted(counts, key=lambda tally: (-tally.findings, tally))


def statistics(tallies: Tallies, paint: Paint) -> Iterator[str]:
    counts = by_rule(tallies)
    for rule, level, findings, due in counts:
        number = f"{findings:{len(str(counts[0].findings))}}"
        mark = f" {paint(GREEN, DUE)}" if due else ""
        yield f"{paint(BOLD, number)}  {paint(STYLES[level], f'{level:7}')}  {rule}{mark}\n"


def summary(tallies: Tallies) -> Iterator[str]:
    levels = {level: sum(n for v, n in tallies.items() if v.level is level) for level in Level}
    yield f"Found {', '.join(counted(n, level) for level, n in levels.items() if n)}.\n"
    due = sum(count for verdict, count in tallies.items() if verdict.is_due)
    if due:
        yield f"{DUE} {due:,} fixable with --fix.\n"
    if optional := sum(count for verdict, count in tallies.items() if verdict.fixable) - due:
        yield f"{optional:,} {'more ' * bool(due)}fixable with --fix, if --select names the rule.\n"


def _with_excerpt(message: Message, paint: Paint) -> Iterator[str]:
    underlines = [(message.place, "^", STYLES[message.verdict.level], "")]
    underlines += [(at, "-", _GUTTER, why) for at, why in message.related[:MAX_RELATED]]
    underlines.sort(key=lambda underline: underline[0].line)
    indent = " " * len(str(underlines[-1][0].line))
    yield f"{_headline(message, paint)}\n{indent}{paint(_GUTTER, '-->')} {_location(message)}\n"
    yield from _excerpt(underlines, indent, paint)
    footnote = paint(_GUTTER, f"{indent} =")
    if (more := len(message.related) - MAX_RELATED) > 0:
        yield f"{footnote} and {counted(more, 'more related line')}\n"
    if message.advice:
        yield f"{footnote} {paint(BOLD, 'fix:')} {printable(message.advice)}\n"
    yield "\n"


def _location(message: Message) -> str:
    return f"{printable(message.file)}:{message.place.line}:{message.place.column}"


def _headline(message: Message, paint: Paint) -> str:
    rule, level, _, is_due = message.verdict
    mark = f" {paint(GREEN, DUE)}" if is_due else ""
    return f"{paint(STYLES[level], f'{level}[{rule}]')}{mark} {printable(message.text)}"


def _excerpt(underlines: list[_Underline], indent: str, paint: Paint) -> Iterator[str]:
    gutter = paint(_GUTTER, f"{indent} |")
    yield f"{gutter}\n"
    previous, shown = underlines[0][0].line, None
    for place, mark, style, label in underlines:
        if place.line > previous + 1:
            yield f"{paint(_GUTTER, f'{indent} :')}\n"
        before, marked, after = _pieces(place)
        previous, source = place.line, before + marked + after
        if shown != (shown := (previous, source)):
            yield f"{paint(_GUTTER, f'{previous:{len(indent)}} |')} {source}\n"
        marks = f"{mark * (_width(marked) or 1)} {printable(label)}".rstrip()
        yield f"{gutter} {' ' * _width(before)}{paint(style, marks)}\n"


def _pieces(place: Place) -> tuple[str, str, str]:
    """What to show of the line before, in and after the place."""
    source, start = place.source, place.column - 1
    end = place.end_column - 1 if place.end_line == place.line else len(source)
    if len(source) <= MAX_EXCERPT and source.isprintable():
        return source[:start], source[start:end], source[end:]
    first = start - MARGIN if end > MAX_EXCERPT and start > MARGIN else 0
    last = first + MAX_EXCERPT
    end = min(end, last)
    before, marked, after = (
        printable(piece.replace("\t", "    "))
        for piece in (source[first:start], source[start:end], source[end:last])
    )
    return "..." * bool(first) + before, marked, after + "..." * (last < len(source))


def _width(text: str) -> int:
    """In the cells of a terminal."""
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(1 + (east_asian_width(char) in "WF") for char in text if not combining(char))
