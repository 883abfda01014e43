"""A document's findings as the protocol has them: each encoded once, and only so many sent."""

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
WHILE_TYPING: Final = 80
"""Where not all can be sent anyway, a keystroke gets only these: some screens' worth."""

_SEVERITIES: Final = {
    Level.ERROR: types.DiagnosticSeverity.Error.value,
    Level.WARNING: types.DiagnosticSeverity.Warning.value,
    Level.HINT: types.DiagnosticSeverity.Hint.value,
}


class Findings(NamedTuple):
    """Of one part, in text order."""

    errors: list[Template]
    advice: list[Template]


class Selection(NamedTuple):
    items: Encoded
    size: int
    comfort: range | None
    """If some were left out: the lines that the user may move in before others should be shown."""


def shown(buffer: Buffer, part: Part) -> list[Diagnostic]:
    return [found for found in part.report.diagnostics if found.rule in buffer.policy.levels]


def enter_changes(buffer: Buffer) -> None:
    for part in buffer.document.changed:
        found = _findings(buffer, part) if part in buffer.parts else Findings([], [])
        buffer.errors.enter(part, found.errors)
        buffer.advice.enter(part, found.advice)
    buffer.document.changed.clear()


def select(buffer: Buffer, *, in_haste: bool = False) -> Selection:
    """Errors first, and then what is nearest to the user. The note on the rest counts as one."""
    enter_changes(buffer)
    errors, advice, parts = buffer.errors, buffer.advice, buffer.parts
    total, limit = errors.total + advice.total, buffer.max_diagnostics
    room = total if total <= limit else max(limit - 1, 1)
    if in_haste and room < total:
        room = min(room, max(WHILE_TYPING, errors.total))
    focus = parts.at(buffer.focus), buffer.focus_line
    chosen_errors = errors.nearest(*focus, room)
    chosen_advice = advice.nearest(*focus, room - chosen_errors.size)
    pieces = [*chosen_errors.pieces, *chosen_advice.pieces]
    if room == total:
        return Selection(Encoded.array(pieces), total, None)
    comfort = (chosen_advice if chosen_advice.size else chosen_errors).comfort
    return Selection(Encoded.array([*pieces, _overflow(total - room)]), room + 1, comfort)


def encoded(buffer: Buffer, part: Part, diagnostic: Diagnostic) -> Encoded:
    template = _template(buffer, part, Draft(buffer.positions, part), diagnostic)
    return Encoded(template.at(buffer.parts.first_line_of(part)))


def _findings(buffer: Buffer, part: Part) -> Findings:
    found = Findings([], [])
    if not part.report.diagnostics and not part.report.faults:
        return found
    draft = Draft(buffer.positions, part)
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
