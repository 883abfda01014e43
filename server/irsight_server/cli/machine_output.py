"""Findings for programs to read: JSON, SARIF 2.1.0 and GitHub's workflow commands."""

import json
import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Final
from urllib.parse import quote

from irsight.engine.report import Fault
from irsight.ir.wording import printable
from irsight.rules.rule import Level, Rule
from irsight.rules.table import RULES

from ..version import VERSION
from .explain import headline
from .results import Message, Output, Place, Tallies
from .sources import absolute
from .text_output import by_rule

type Json = dict[str, object]

_SARIF_SCHEMA: Final = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_SARIF_LEVELS: Final = {Level.ERROR: "error", Level.WARNING: "warning", Level.HINT: "note"}
_GITHUB_LEVELS: Final = {Level.ERROR: "error", Level.WARNING: "warning", Level.HINT: "notice"}


def json_list() -> Output:
    return Output(_json_finding, lambda rendered, _: _one_a_line(rendered))


def json_statistics(tallies: Tallies) -> str:
    keys = ("rule", "level", "count", "fixable")
    return _one_a_line([json.dumps(dict(zip(keys, t, strict=True))) for t in by_rule(tallies)])


def _json_finding(message: Message) -> str:
    return json.dumps(
        {
            "file": message.file,
            "rule": message.verdict.rule,
            "level": message.verdict.level,
            **_json_remark(message.place, message.text),
            "fixable": message.verdict.fixable,
            "related": [_json_remark(*related) for related in message.related],
        }
    )


def _json_remark(place: Place, text: str) -> Json:
    return {
        "message": printable(text),
        "line": place.line,
        "column": place.column,
        "end_line": place.end_line,
        "end_column": place.end_column,
    }


def _one_a_line(items: list[str]) -> str:
    return "[" + ",".join(f"\n  {item}" for item in items) + "\n" * bool(items) + "]\n"


def sarif() -> Output:
    indices, uri = {name: index for index, name in enumerate(RULES)}, cache(_uri)

    def render(message: Message) -> str:
        return json.dumps(_sarif_result(message, indices[message.verdict.rule], uri(message.file)))

    return Output(render, _sarif_log)


def _sarif_log(results: list[str], failures: Sequence[Fault]) -> str:
    driver = {"name": "irsight", "version": VERSION, "rules": [*map(_sarif_rule, RULES.values())]}
    notices = [{"level": "error", "message": _sarif_text(fault.message)} for fault in failures]
    run = {
        "tool": {"driver": driver},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": notices}
        ],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [],
    }
    log = json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})
    before, _, after = log.rpartition("[]")
    return f"{before}[{', '.join(results)}]{after}\n"


def _sarif_rule(rule: Rule) -> Json:
    return {
        "id": rule.name,
        "shortDescription": _sarif_text(headline(rule)),
        "fullDescription": _sarif_text(headline(rule)),
        "help": {"text": _sarif_literal(rule.explanation)},
        "defaultConfiguration": {"level": _SARIF_LEVELS[rule.level]},
    }


def _sarif_result(message: Message, rule_index: int, uri: str) -> Json:
    return {
        "ruleId": message.verdict.rule,
        "ruleIndex": rule_index,
        "level": _SARIF_LEVELS[message.verdict.level],
        "message": _sarif_text(message.text),
        "locations": [_sarif_location(uri, message.place)],
        "relatedLocations": [
            {"id": index, "message": _sarif_text(why), **_sarif_location(uri, place)}
            for index, (place, why) in enumerate(message.related)
        ],
    }


def _sarif_location(uri: str, place: Place) -> Json:
    keys = ("startLine", "startColumn", "endLine", "endColumn")
    region = dict(zip(keys, place[:4], strict=True))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _sarif_text(text: str) -> Json:
    return {"text": _sarif_literal(printable(text))}


def _sarif_literal(text: str) -> str:
    """In SARIF, braces mark a placeholder and `[text](target)` is a link."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return text.replace("{", "{{").replace("}", "}}")


def _uri(file: str) -> str:
    path = _from_here(file)
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _from_here(file: str) -> Path:
    """Code hosts find a file by its path from the root of the checkout, where they run us."""
    path, here = absolute(file), Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def github() -> Output:
    from_here = cache(_from_here)
    return Output(lambda message: _annotation(message, from_here(message.file).as_posix()))


def _annotation(message: Message, file: str) -> str:
    at = message.place
    properties = {"title": f"irsight ({message.verdict.rule})", "file": file}
    properties |= {"line": str(at.line), "endLine": str(at.end_line)}
    if at.line == at.end_line:  # GitHub refuses columns on several lines.
        properties |= {"col": str(at.column), "endColumn": str(at.end_column)}
    written = ",".join(
        f"{key}={_github_text(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    # The log shows only the text, so that repeats the place.
    text = _github_text(f"{file}:{at.line}:{at.column}: {message.text}")
    return f"::{_GITHUB_LEVELS[message.verdict.level]} {written}::{text}\n"


def _github_text(text: str) -> str:
    return printable(text).replace("%", "%25")
