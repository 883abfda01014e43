"""Find and read the settings that govern a file, for the editor and the command line alike."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from irsight.ir.problems import nearest
from irsight.rules.rule import Level
from irsight.rules.table import ERRORS, RULES

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

ALL: Final = "ALL"
SETTINGS_FILES: Final = ("irsight.toml", "pyproject.toml")
"""Within one folder, the first wins."""

type Patterns = tuple[str, ...]
"""As in a `.gitignore` beside the settings file."""


class SettingsError(Exception):
    """The message says where the mistake is, and what was likely meant."""


class Settings(NamedTuple):
    source: Path | None = None
    """The file that they come from; None for the defaults."""
    select: frozenset[str] | None = None
    """Names of rules, or `ALL`. With None every rule runs, but none counts as selected."""
    ignore: frozenset[str] = frozenset()
    levels: Mapping[str, Level] = {}
    exclude: Patterns = ()
    per_file_ignores: Mapping[str, frozenset[str]] = {}
    value_numbering: str = "optimistic"
    max_diagnostics: int = 1000
    """The most that an editor is sent for one file."""

    def excludes(self, path: Path, *, is_folder: bool = False) -> bool:
        return self._matches(self.exclude, path, is_folder)

    def ignored_in(self, path: Path) -> frozenset[str]:
        entries = self.per_file_ignores.items()
        return frozenset().union(*(rules for at, rules in entries if self._matches((at,), path)))

    def _matches(self, patterns: Patterns, path: Path, is_folder: bool = False) -> bool:
        if not patterns or self.source is None or self.source.parent not in path.parents:
            return False
        relative = path.relative_to(self.source.parent).as_posix()
        return compiled(patterns).match_file(relative + "/" * is_folder)


@cache
def compiled(patterns: Patterns) -> GitIgnoreSpec:
    """Raises ValueError on a malformed pattern."""
    from pathspec import GitIgnoreSpec  # Only a run with patterns pays for this import.

    return GitIgnoreSpec.from_lines(patterns)


def find_settings(folder: Path) -> Settings:
    """Those nearest to an absolute `folder`, read afresh. Files further up are not merged in."""
    for above in (folder, *folder.parents):
        for name in SETTINGS_FILES:
            source = above / name
            try:
                if (table := _table_in(source)) is not None:
                    return parse_settings(table, Settings(source))
            except (OSError, ValueError, SettingsError) as error:
                reason = error.strerror if isinstance(error, OSError) else error
                raise SettingsError(f"{source}: {reason}") from error
    return Settings()


def parse_settings(table: object, base: Settings) -> Settings:
    """`base`, with each setting that `table` has in place of its own."""
    values: dict[str, Any] = {}
    for key, value in _table(table).items():
        parse = _PARSERS[one_of("setting", key, _PARSERS)]
        try:
            values[key.replace("-", "_")] = parse(value)
        except SettingsError as error:
            raise SettingsError(f"`{key}`: {error}") from None
    return base._replace(**values)


def rule_names(names: Iterable[str]) -> frozenset[str]:
    return frozenset(one_of("rule", name, [*RULES, ALL]) for name in names)


def one_of(what: str, word: object, known: Collection[str]) -> str:
    if isinstance(word, str) and word in known:
        return word
    spellings = {name.lower(): name for name in known}
    if likely := nearest(str(word).lower(), spellings):
        raise SettingsError(f"unknown {what} `{word}`; did you mean `{spellings[likely]}`?")
    raise SettingsError(f"unknown {what} `{word}`; expected one of {', '.join(known)}")


def _table_in(source: Path) -> object:
    if not source.is_file():
        return None
    text = source.read_text("utf-8-sig")
    is_shared = source.name == "pyproject.toml"
    if is_shared and "irsight" not in text:
        return None  # Whether it is valid is for other tools to say.
    import tomllib  # Only a run with settings pays for this import.

    table = tomllib.loads(text)
    return _table(table.get("tool", {})).get("irsight") if is_shared else table


def _table(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise SettingsError(f"expected a table, found {value!r}")
    return value


def _strings(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise SettingsError(f"expected a list of strings, found {value!r}")
    return value


def _rules(value: object) -> frozenset[str]:
    return rule_names(_strings(value))


def _patterns(value: object) -> Patterns:
    patterns = tuple(_strings(value))
    try:
        compiled(patterns)
    except ValueError as error:
        raise SettingsError(error) from None
    return patterns


def _per_file_ignores(value: object) -> dict[str, frozenset[str]]:
    return {_patterns([pattern])[0]: _rules(rules) for pattern, rules in _table(value).items()}


def _levels(value: object) -> dict[str, Level]:
    levels = {}
    for name, level in _table(value).items():
        if RULES[one_of("rule", name, RULES)] in ERRORS:
            raise SettingsError(f"`{name}` is always an error")
        levels[name] = Level(one_of("level", level, list(Level)))
    return levels


def _count(value: object) -> int:
    if type(value) is not int or value < 1:
        raise SettingsError(f"expected a whole number above 0, found {value!r}")
    return value


_PARSERS: Final[Mapping[str, Callable[[object], object]]] = {
    "select": _rules,
    "ignore": _rules,
    "levels": _levels,
    "exclude": _patterns,
    "per-file-ignores": _per_file_ignores,
    "value-numbering": lambda value: one_of("mode", value, ("optimistic", "pessimistic")),
    "max-diagnostics": _count,
}
