"""The formats by name. Each is imported on first use, since a run seldom needs more than one."""

import re
from importlib import import_module
from typing import Final, NamedTuple

from .base import Format


class Entry(NamedTuple):
    name: str
    """Also the name of its folder, and its language id in an editor."""
    suffix: str
    heading: str | None = None
    """A pattern by which a dump is known under any file name."""


CATALOG: Final = (
    Entry("jitir", ".jitir"),
    Entry("llvm", ".ll"),
)
NAMES: Final = tuple(entry.name for entry in CATALOG)


def load_format(name: str) -> Format:
    format_: Format = import_module(f"{__package__}.{name}").FORMAT
    return format_


def name_by_suffix(path: str) -> str | None:
    return next((entry.name for entry in CATALOG if path.endswith(entry.suffix)), None)


def name_by_heading(text: str) -> str | None:
    dumps = (entry for entry in CATALOG if entry.heading and re.search(entry.heading, text))
    return next((entry.name for entry in dumps), None)
