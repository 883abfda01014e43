"""Workspace symbols: of the open documents, and of the files that `irsight check` would find."""

import asyncio
import re
from collections.abc import Iterator
from pathlib import Path
from time import monotonic
from typing import Final

from lsprotocol import types

from irsight.ir.wording import printable

from ..cli.discovery import Discovery
from ..settings import SettingsError
from .buffer import Buffer
from .encoding import Json
from .outline import SYMBOL_KINDS, is_listed
from .server import Server

MAX_RESULTS: Final = 500
MAX_FILES: Final = 2000
MAX_FILE_BYTES: Final = 16 << 20
LISTING_LIFE: Final = 10.0
"""In seconds. Each letter of a query is a request, and they share one walk of the folders."""


class SymbolSearch:
    def __init__(self) -> None:
        self._listing: asyncio.Task[dict[Path, int]] | None = None
        self._listed: tuple[list[Path], float] = [], 0.0
        self._on_disk: dict[tuple[Path, int], list[Json]] = {}

    async def search(self, server: Server, params: types.WorkspaceSymbolParams) -> list[Json]:
        """The letters of the query must occur in a name, in their order."""
        query = params.query.lower()
        pattern = re.compile("".join(f"[^{c}]*+{c}" for c in map(re.escape, query)))
        files = await self._files(server.documents.folders())
        batches = (
            [symbol for symbol in symbols if pattern.match(symbol["name"].lower())]
            for symbols in self._symbols(server, files)
        )
        found = [symbol for batch in await server.paced(batches, None) for symbol in batch]
        found.sort(key=lambda symbol: (query not in symbol["name"].lower(), len(symbol["name"])))
        return found[:MAX_RESULTS]

    async def _files(self, folders: list[Path]) -> dict[Path, int]:
        if self._listing is None or folders != self._listed[0] or monotonic() > self._listed[1]:
            self._listing = asyncio.create_task(asyncio.to_thread(_walk, folders))
            self._listed = folders, monotonic() + LISTING_LIFE
        return await asyncio.shield(self._listing)

    def _symbols(self, server: Server, files: dict[Path, int]) -> Iterator[list[Json]]:
        buffers = server.documents.buffers
        for buffer in buffers:
            yield from _symbols_in(buffer)
        self._on_disk = {key: known for key, known in self._on_disk.items() if key in files.items()}
        opened = {buffer.path for buffer in buffers}
        for path, modified in files.items():
            if path in opened:
                continue
            if (symbols := self._on_disk.get((path, modified))) is None:
                closed, symbols = server.documents.find(path.as_uri()), []
                for batch in _symbols_in(closed) if closed else ():
                    symbols += batch
                    yield []
                self._on_disk[path, modified] = symbols
            yield symbols


def _walk(folders: list[Path]) -> dict[Path, int]:
    """The files to search, and when each was modified."""
    try:
        targets = Discovery([*map(str, folders)], None).targets
        paths = [target.path for target in targets if target.size <= MAX_FILE_BYTES]
        return {path: path.stat().st_mtime_ns for path in paths[:MAX_FILES] if path.is_file()}
    except SettingsError, OSError:
        return {}


def _symbols_in(buffer: Buffer) -> Iterator[list[Json]]:
    revision = buffer.revision
    for part in buffer.parts.all.copy():
        if buffer.revision != revision:
            return
        yield [
            {
                "name": printable(found.name),
                "kind": SYMBOL_KINDS[found.kind],
                "location": {"uri": buffer.uri, "range": buffer.positions.range(part, found.span)},
            }
            for found in buffer.names.outline(part).definitions.values()
            if is_listed(found)
        ]
