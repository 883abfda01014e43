"""Decide, for one file, which rules run, how their findings are shown, and which are fixed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Final, NamedTuple

from irsight.engine.suppressions import Marks
from irsight.engine.unit import Options
from irsight.formats.base import Format
from irsight.ir.problems import NO_ADVICE
from irsight.rules.rule import Level
from irsight.rules.table import ERRORS, RULES

from .settings import ALL, Settings

NO_RULES: Final = Options(frozenset())
"""For making a `Document`, whose marks are needed before its real options can be known."""

_ERRORS: Final = frozenset(rule.name for rule in ERRORS)
_ADVICE: Final = frozenset(RULES) - _ERRORS


class Selection(NamedTuple):
    """What the command line says. Its `select` replaces both `select` and `ignore` of settings."""

    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()


NO_SELECTION: Final = Selection()


class Policy(NamedTuple):
    options: Options
    levels: Mapping[str, Level]
    """By rule. A diagnostic whose rule is not here is not shown."""
    fixes: frozenset[str]
    """The rules that `--fix` applies."""
    editor_fixes: frozenset[str]
    """The rules of an editor's fix-all. The user chose that action, so tests and dumps get it."""


SILENCE: Final = Policy(NO_RULES, {}, frozenset(), frozenset())


def policy_for(
    settings: Settings,
    path: Path | None,
    format_: Format,
    marks: Marks,
    selection: Selection = NO_SELECTION,
) -> Policy:
    """`path` is absolute, or None for a text that has no file."""
    if Marks.SILENCED in marks:
        return SILENCE
    if selection.select is None:
        select, running = settings.select, _chosen(settings.select, settings.ignore)
        running -= _expanded(selection.ignore)
    else:
        select, running = selection.select, _chosen(selection.select, selection.ignore)
    if path is not None:
        running -= _expanded(settings.ignored_in(path))

    levels = {name: settings.levels.get(name, RULES[name].level) for name in running}
    wanted = frozenset(n for n in running if select is not None or levels[n] is not Level.HINT)
    fixes = wanted
    if Marks.TEST in marks or format_.is_dump:
        levels = dict.fromkeys(running, Level.HINT)
        fixes = frozenset() if selection.select is None else wanted
    of_errors = Level.HINT if Marks.INVALID_ON_PURPOSE in marks else Level.ERROR
    options = Options(running, optimistic=settings.value_numbering == "optimistic")
    return Policy(options, levels | dict.fromkeys(_ERRORS, of_errors), fixes, wanted)


def _chosen(select: frozenset[str] | None, ignore: frozenset[str]) -> frozenset[str]:
    """A name outweighs `ALL`, and between equals `ignore` wins."""
    everything = (select is None or ALL in select) and ALL not in ignore
    return (_ADVICE if everything else _ADVICE & {NO_ADVICE, *(select or ())}) - ignore


def _expanded(names: frozenset[str]) -> frozenset[str]:
    return _ADVICE if ALL in names else names
