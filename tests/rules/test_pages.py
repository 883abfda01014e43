"""`docs/rules.md` is made from the rules' explanations: `IRSIGHT_BLESS=1 pytest tests/rules`."""

import os
import re
from pathlib import Path
from textwrap import dedent

from irsight.rules.table import RULES

PAGE = Path(__file__).parents[2] / "docs/rules.md"
INTRODUCTION = """# Rules

Each rule runs on every format that can express it. `irsight explain RULE` prints its section.
Errors and warnings fail a run. Hints do not, and are fixed only if they are selected.

This page is generated from the rules' own modules, and its examples run as tests.

| Rule | Level | Finds |
|---|---|---|
"""


def section(rule):
    def fenced(example):
        return f"{example[1]}\n\n```\n{dedent(example[2]).strip()}\n```\n\n"

    body = re.sub(
        r"^(\w[\w -]*:)\n((?:    .*\n|\n)+)", fenced, rule.explanation, flags=re.MULTILINE
    )
    return f"## {rule.name}\n\n{body.strip()}\n"


def row(rule):
    headline = " ".join(rule.explanation.partition("\n\n")[0].split())
    return f"| [`{rule.name}`](#{rule.name}) | {rule.level} | {headline} |\n"


def test_the_page_is_current():
    page = "\n".join(
        [INTRODUCTION + "".join(map(row, RULES.values())), *map(section, RULES.values())]
    )
    if os.environ.get("IRSIGHT_BLESS"):
        PAGE.write_text(page, "utf-8")
    assert PAGE.read_text("utf-8") == page
