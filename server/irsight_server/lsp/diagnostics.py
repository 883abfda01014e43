"""A document's findings as the protocol has them: each encoded once, and only so many sent."""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Final, NamedTuple

from lsprotocol import types

from irsight.engine.parts import Part
from irsight.engine.report import Diagnostic
from irsight.ir.text import Span
from irsight.rules.rule import Level
from irsight.rules.table import RULES

from .buffer import Buffer
from .encoding import Draft, Encoded, Template, encode

SOURCE: Final = "irsight"
FAULT_CODE: Final = "internal-error"
OVERFLOW_CODE: Final = "more-findings"

_SEVERITIES: Final = {
    Level.ERROR: types.DiagnosticSeverity.Error.value,
    Level.WARNING: types.DiagnosticSeverity.Warning.value,
    Level.HINT: types.DiagnosticSeverity.Hint.value,
}


class Findings(NamedTuple):
    """Of one part, in text order. The first line of each template is where its finding starts."""

    errors: list[Template]
    advice: list[Template]


class Selection(NamedTuple):
    items: Encoded
    size: int
    comfort: range | None
    """If some were left out: the lines that the user may move in before others should be shown."""


def shown(buffer: Buffer, part: Part) -> list[Diagnostic]:
    return [found for found in part.report.diagnostics if found.rule in buffer.policy.levels]


def findings(buffer: Buffer, part: Part) -> Findings:
    return part.remember(Findings, lambda: _findings(buffer, part), part.report)


def select(buffer: Buffer) -> Selection:
    """Errors first, and then what is nearest to the user. The note on the rest counts as one."""
    placed = [
        (findings(buffer, part), first_line)
        for part, first_line in buffer.parts.with_first_lines()
        if part.report.diagnostics or part.report.faults
    ]
    errors = _Column([(found.errors, line) for found, line in placed if found.errors])
    advice = _Column([(found.advice, line) for found, line in placed if found.advice])
    total, limit = len(errors) + len(advice), buffer.max_diagnostics
    room = total if total <= limit else max(limit - 1, 1)
    focus = buffer.focus_line
    chosen_errors = errors.nearest(focus, room)
    chosen_advice = advice.nearest(focus, room - len(chosen_errors))
    pieces = [*errors.render(chosen_errors), *advice.render(chosen_advice)]
    if room == total:
        return Selection(Encoded.array(pieces), total, None)
    column, chosen = (advice, chosen_advice) if chosen_advice else (errors, chosen_errors)
    comfort = column.comfort(chosen, focus)
    return Selection(Encoded.array([*pieces, _overflow(total - room)]), room + 1, comfort)


def encoded(buffer: Buffer, part: Part, diagnostic: Diagnostic) -> Encoded:
    template = _template(buffer, part, Draft(buffer.positions, part), diagnostic)
    return Encoded(template.at(buffer.parts.first_line_of(part)))


class _Column:
    """The templates of many parts, seen as one sorted list."""

    def __init__(self, runs: list[tuple[list[Template], int]]) -> None:
        """Each run has the first line of its part."""
        self._runs = runs
        self._starts = [0, *accumulate([len(templates) for templates, _ in runs])]

    def __len__(self) -> int:
        return self._starts[-1]

    def nearest(self, line: int, room: int) -> range:
        room = min(room, len(self))

        def stays(start: int) -> bool:
            return line - self._line(start) <= self._line(start + room) - line

        start = bisect_left(range(len(self) - room), True, key=stays) if room else 0
        return range(start, start + room)

    def comfort(self, chosen: range, line: int) -> range:
        """Halfway to each side on which findings were left out."""
        low = (line + self._line(chosen[0])) // 2 if chosen.start else 0
        high = (line + self._line(chosen[-1])) // 2 if chosen.stop < len(self) else 1 << 31
        return range(min(low, line), max(high, line) + 1)

    def render(self, chosen: range) -> list[str]:
        pieces = []
        runs = range(
            bisect_right(self._starts, chosen.start) - 1, bisect_left(self._starts, chosen.stop)
        )
        for run in runs:
            (templates, first_line), base = self._runs[run], self._starts[run]
            wanted = templates[max(chosen.start - base, 0) : chosen.stop - base]
            pieces.append(Template.joining(wanted).at(first_line))
        return pieces

    def _line(self, index: int) -> int:
        run = bisect_right(self._starts, index) - 1
        templates, first_line = self._runs[run]
        return first_line + templates[index - self._starts[run]].lines[0]


def _findings(buffer: Buffer, part: Part) -> Findings:
    draft, found = Draft(buffer.positions, part), Findings([], [])
    for fault in part.report.faults:
        header = Span(0, len(part.chunk.text[: [*part.line_starts, None][1]].rstrip()))
        head = _head(draft, header, Level.WARNING, FAULT_CODE)
        message = draft.string(f"{fault.message}. The server's log has the details.")
        found.errors.append(draft.finish(f"{head}{message}}}"))
    for diagnostic in sorted(shown(buffer, part), key=lambda diagnostic: diagnostic.span):
        is_error = buffer.policy.levels[diagnostic.rule] is Level.ERROR
        found[not is_error].append(_template(buffer, part, draft, diagnostic))
    return found


def _template(buffer: Buffer, part: Part, draft: Draft, diagnostic: Diagnostic) -> Template:
    rule = diagnostic.rule
    text = _head(draft, diagnostic.span, buffer.policy.levels[rule], rule)
    text += _message(buffer, part, draft, diagnostic)
    if RULES[rule].fades:
        text += f',"tags":[{types.DiagnosticTag.Unnecessary.value}]'
    if diagnostic.related:
        location = f'{{"location":{{"uri":{draft.string(buffer.uri)},"range":'
        related = [
            f'{location}{draft.range(span)}}},"message":{draft.string(why)}}}'
            for span, why in diagnostic.related
        ]
        text += f',"relatedInformation":[{",".join(related)}]'
    return draft.finish(text + "}")


def _head(draft: Draft, span: Span, level: Level, code: str) -> str:
    fields = f'"severity":{_SEVERITIES[level]},"code":"{code}","source":"{SOURCE}"'
    return f'{{"range":{draft.range(span)},{fields},"message":'


def _message(buffer: Buffer, part: Part, draft: Draft, diagnostic: Diagnostic) -> str:
    message = buffer.document.message(part, diagnostic)
    if not diagnostic.cites_line:
        return draft.string(message)
    cited = buffer.parts.position(part, diagnostic.related[0].span.start).line + 1
    number = message.index(str(cited), len(diagnostic.message))
    before, after = message[:number], message[number:].removeprefix(str(cited))
    hole = draft.line(cited - buffer.parts.first_line_of(part))
    return draft.string(before)[:-1] + hole + draft.string(after)[1:]


def _overflow(count: int) -> str:
    start = {"line": 0, "character": 0}
    findings = "1 more finding is" if count == 1 else f"{count:,} more findings are"
    return encode(
        {
            "range": {"start": start, "end": start},
            "severity": types.DiagnosticSeverity.Information.value,
            "code": OVERFLOW_CODE,
            "source": SOURCE,
            "message": f"{findings} not shown; those nearest to where you work come first",
        }
    )
