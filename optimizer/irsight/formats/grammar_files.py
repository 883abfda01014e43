"""Where a format's grammar is, and where what lark makes of it is kept between runs."""

import os
from contextlib import suppress
from pathlib import Path


def grammar_text(format_name: str) -> str:
    return (Path(__file__).with_name(format_name) / "grammar.lark").read_text("utf-8")


def cache_file(name: str) -> Path | None:
    """None if the user's cache cannot be written."""
    # Lark's default is the shared temporary folder, where anyone could plant a pickle.
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "irsight")
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / name if os.access(folder, os.W_OK) else None
