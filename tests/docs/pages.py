"""The pages of the manual, and the fenced blocks in them."""

import re
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])

_FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    place: str
    language: str
    text: str


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose(page):
    return _FENCED.sub("", page.read_text("utf-8"))


def blocks(*languages):
    for page in PAGES:
        text = page.read_text("utf-8")
        for found in _FENCED.finditer(text):
            if found[1] in languages:
                line = text.count("\n", 0, found.start()) + 1
                yield Block(f"{name_of(page)}:{line}", found[1], dedent(found[2]))
