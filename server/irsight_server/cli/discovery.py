"""From the paths on the command line to the files to check."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from irsight.formats.catalog import name_by_suffix

from ..settings import Patterns, Settings, compiled, find_settings
from .sources import absolute

SKIPPED_FOLDERS: Final = frozenset(
    {".git", ".hg", ".jj", ".svn", ".nox", ".tox", ".venv", "node_modules"}
)


class Target(NamedTuple):
    name: str
    """As the user would write it."""
    path: Path
    settings: Settings
    size: int
    format_name: str | None = None
    """Set if the user gave it."""


class _IgnoreFile(NamedTuple):
    folder: Path
    patterns: Patterns

    def verdict(self, path: Path, is_folder: bool) -> bool | None:
        """Whether it ignores `path`; None if it does not say."""
        relative = path.relative_to(self.folder).as_posix()
        return compiled(self.patterns).check_file(relative + "/" * is_folder).include


class Discovery:
    def __init__(self, names: list[str], format_name: str | None) -> None:
        self.failures: list[str] = []
        self.excluded: list[str] = []
        """Of the named paths."""
        self._settings_in = cache(find_settings)
        found = [target for name in names for target in self._named(name, format_name)]
        # A file that is reached twice is checked once, and by its own name rather than a link's.
        found.sort(key=lambda target: (target.path.is_symlink(), target.name), reverse=True)
        once = {os.path.realpath(target.path): target for target in found}
        self.targets = sorted(once.values(), key=lambda target: target.name)

    def _named(self, name: str, format_name: str | None) -> Iterator[Target]:
        path = absolute(name)
        is_folder = os.path.isdir(name)  # noqa: PTH112 - `Path.is_dir` may raise.
        # pre-commit names every staged file, so being named does not lift an exclusion.
        if self._settings_in(path if is_folder else path.parent).excludes(
            path, is_folder=is_folder
        ):
            self.excluded.append(name)
        elif is_folder:
            yield from self._walk(Path(name), path)
        else:
            yield self._target(name, path, format_name)

    def _walk(self, top_name: Path, top: Path) -> Iterator[Target]:
        above = [file for file in _ignore_files_above(top) if not file.verdict(top, True)]
        pending = [(top_name, top, above)]
        while pending:
            name, folder, ignore_files = pending.pop()
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                self.failures.append(f"{name}: cannot be read: {error.strerror}")
                continue
            ignore_files = [*_read_ignore_file(folder, ".gitignore"), *ignore_files]
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                if not (entry.name not in SKIPPED_FOLDERS if is_folder else _is_source(entry)):
                    continue
                path = folder / entry.name
                if self._is_left_out(path, is_folder, ignore_files):
                    continue
                if is_folder:
                    pending.append((name / entry.name, path, ignore_files))
                else:
                    yield self._target(str(name / entry.name), path)

    def _is_left_out(self, path: Path, is_folder: bool, ignore_files: list[_IgnoreFile]) -> bool:
        verdicts = (file.verdict(path, is_folder) for file in ignore_files)
        is_ignored = next((verdict for verdict in verdicts if verdict is not None), False)
        return is_ignored or self._settings_in(path.parent).excludes(path, is_folder=is_folder)

    def _target(self, name: str, path: Path, format_name: str | None = None) -> Target:
        size = 0
        with suppress(OSError):  # Reading it will say what is wrong.
            size = path.stat().st_size
        return Target(name, path, self._settings_in(path.parent), size, format_name)


def _is_source(entry: os.DirEntry[str]) -> bool:
    # Unlike `entry.is_file`, this does not raise on a loop of links.
    return name_by_suffix(entry.name) is not None and os.path.isfile(entry)  # noqa: PTH113


def _ignore_files_above(top: Path) -> list[_IgnoreFile]:
    """Those of the repository around `top`, nearest first."""
    found = []
    for folder in (top, *top.parents):
        if folder != top:
            found += _read_ignore_file(folder, ".gitignore")
        if os.path.lexists(folder / ".git"):
            return found + _read_ignore_file(folder, ".git/info/exclude")
    return []


def _read_ignore_file(folder: Path, name: str) -> list[_IgnoreFile]:
    """Like git, this passes over a file that it cannot read, and over a malformed pattern."""
    try:
        lines = (folder / name).read_text("utf-8-sig", "surrogateescape").split("\n")
    except OSError:
        return []
    patterns = tuple(filter(_is_pattern, lines))
    return [_IgnoreFile(folder, patterns)] if patterns else []


def _is_pattern(line: str) -> bool:
    with suppress(ValueError):
        return bool(line.strip()) and not line.startswith("#") and bool(compiled((line,)))
    return False
