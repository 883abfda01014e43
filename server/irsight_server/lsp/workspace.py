"""The documents that the server knows: those that are open, and those that a request names."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Final

from lsprotocol import types
from pygls.uris import to_fs_path

from irsight.formats.catalog import NAMES, load_format, name_by_heading, name_by_suffix

from ..cli.sources import read_source
from ..cli.status import CommandError
from ..settings import Settings, SettingsError, find_settings
from .buffer import Buffer

KEPT_CLOSED_FILES: Final = 2


def path_of(uri: str) -> Path | None:
    """None for what is not a file, such as an untitled buffer."""
    try:
        name = to_fs_path(uri) if uri.startswith("file:") else None
    except ValueError:
        return None
    return Path(name) if name and Path(name).name and "\0" not in name else None


class Workspace:
    def __init__(
        self, encoding: str, folders: Callable[[], list[Path]], complain: Callable[[str], None]
    ) -> None:
        self.folders = folders
        self._encoding = encoding
        self._complain = complain
        self._complaints: dict[Path, str] = {}
        self._open: dict[str, Buffer | None] = {}
        """None for a document that is in no language of ours."""
        self._read = lru_cache(KEPT_CLOSED_FILES)(self._read_file)

    @property
    def buffers(self) -> list[Buffer]:
        return [buffer for buffer in self._open.values() if buffer is not None]

    def opened(self, uri: str) -> Buffer | None:
        return self._open.get(uri)

    def find(self, uri: str) -> Buffer | None:
        """Whether a request can be served must not depend on the document being open."""
        if uri in self._open or (path := path_of(uri)) is None:
            return self._open.get(uri)
        try:
            buffer = self._read(uri, path, path.stat().st_mtime_ns) if path.is_file() else None
        except OSError, CommandError:
            return None
        if buffer is not None:
            buffer.configure(self._settings_in(self._folder_of(buffer)) or buffer.settings)
        return buffer

    def open(self, item: types.TextDocumentItem) -> Buffer | None:
        self.disown(item.uri)
        path = path_of(item.uri)
        name = item.language_id if item.language_id in NAMES else None
        name = name or name_by_suffix(str(path or item.uri)) or name_by_heading(item.text)
        if name is None or (format_ := load_format(name)).declines(item.text):
            return None
        buffer = self._open[item.uri] = Buffer(item.uri, path, format_, item.text, self._encoding)
        buffer.version = item.version
        buffer.configure(self._settings_in(self._folder_of(buffer)) or Settings())
        return buffer

    def disown(self, uri: str) -> None:
        """Serve a document no longer, although the editor has it open."""
        if buffer := self._open.get(uri):
            buffer.outdate()
        self._open[uri] = None

    def close(self, uri: str) -> None:
        self.disown(uri)
        del self._open[uri]

    def reload_settings(self) -> list[Buffer]:
        """Returns the buffers whose settings are new. While a file is broken, the old ones hold."""
        settings_in, changed = cache(self._settings_in), []
        for buffer in self.buffers:
            settings = settings_in(self._folder_of(buffer))
            if settings is not None and settings != buffer.settings:
                buffer.configure(settings)
                changed.append(buffer)
        return changed

    def _folder_of(self, buffer: Buffer) -> Path | None:
        return buffer.path.parent if buffer.path else next(iter(self.folders()), None)

    def _settings_in(self, folder: Path | None) -> Settings | None:
        if folder is None:
            return Settings()
        try:
            settings = find_settings(folder)
        except SettingsError as error:
            if str(error) not in self._complaints.values():
                self._complain(str(error))
            self._complaints[folder] = str(error)
            return None
        self._complaints.pop(folder, None)
        return settings

    def _read_file(self, uri: str, path: Path, _modified: int) -> Buffer | None:
        format_, text, _ = read_source(str(path), None)
        return None if format_.declines(text) else Buffer(uri, path, format_, text, self._encoding)
