"""Read the user's files, and replace them without risk."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple

from irsight.formats.base import Format
from irsight.formats.catalog import CATALOG, load_format, name_by_heading, name_by_suffix
from irsight.ir.text import BOM

from .status import CommandError

STDIN: Final = "-"
MIB: Final = 1 << 20
MAX_FILE_MIB: Final = 256

_SAVE_AS_UTF8: Final = "{0} text; save it as UTF-8, for example with `iconv -f {0} -t UTF-8`"
_SIGNATURES: Final = {
    (b"BC\xc0\xde", b"\xde\xc0\x17\x0b"): "LLVM bitcode; turn it into text with `llvm-dis`",
    (b"\xff\xfe\0\0", b"\0\0\xfe\xff"): _SAVE_AS_UTF8.format("UTF-32"),
    (b"\xff\xfe", b"\xfe\xff"): _SAVE_AS_UTF8.format("UTF-16"),
    (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"PK\3\4"): "compressed; unpack it first",
    (b"\x7fELF",): "machine code; ask the compiler for IR, as with `clang -S -emit-llvm`",
    (b'{"functions"',): "Bril in JSON; turn it into text with `bril2txt`",
}
_PIECE: Final = 1 << 16
_TELLING_BYTES: Final = 8192
_MAX_STRAY_NULS: Final = 7
"""LLVM reads a NUL as a space, so it takes several to tell a binary file."""


class Source(NamedTuple):
    format: Format
    text: str
    """Without a BOM. Bytes that are not UTF-8 are lone surrogates."""
    bom: str

    def encoded(self, text: str) -> bytes:
        """The bytes of the file, were `text` its text."""
        return (self.bom + text).encode("utf-8", "surrogateescape")


def absolute(name: str) -> Path:
    """Links are not followed: a file is governed by the settings where it is seen."""
    return Path(os.path.abspath(name))  # noqa: PTH100


def read_bytes(name: str) -> bytes:
    try:
        with sys.stdin.buffer if name == STDIN else Path(name).open("rb") as stream:
            data = bytearray()
            # A pipe has no size, and may have no end.
            while len(data) <= MAX_FILE_MIB * MIB and (piece := stream.read(_PIECE)):
                data += piece
    except OSError as error:
        raise CommandError(f"{name}: cannot be read: {error.strerror}") from error
    if len(data) > MAX_FILE_MIB * MIB:
        raise CommandError(f"{name}: larger than the limit of {MAX_FILE_MIB} MiB; split it")
    return bytes(data)


def source_of(name: str, data: bytes, format_name: str | None) -> Source:
    if advice := _wrong_kind(data[:_TELLING_BYTES]):
        raise CommandError(f"{name}: this is {advice}")
    decoded = data.decode("utf-8", "surrogateescape")
    text = decoded.removeprefix(BOM)
    format_name = format_name or name_by_suffix(name) or name_by_heading(text)
    if format_name is None:
        known = ", ".join(f"{entry.name} ({entry.suffix})" for entry in CATALOG)
        raise CommandError(f"{name}: the format is not known; name it with --format: {known}")
    return Source(load_format(format_name), text, BOM if decoded.startswith(BOM) else "")


def _wrong_kind(head: bytes) -> str | None:
    squeezed = b"".join(head[:64].split())
    for signatures, advice in _SIGNATURES.items():
        if squeezed.startswith(signatures) or head.startswith(signatures):
            return advice
    if head.count(0) > _MAX_STRAY_NULS:
        return "not UTF-8 text, but binary or UTF-16; irsight reads IR that is saved as UTF-8"
    return None


def read_source(name: str, format_name: str | None) -> Source:
    return source_of(name, read_bytes(name), format_name)


def replace_file(name: str, old: bytes, new: bytes) -> None:
    """At every moment the file holds either all of `old` or all of `new`."""
    path = Path(name).resolve()
    try:
        if not path.is_file():
            raise CommandError(f"{name}: not fixed, since it is not a regular file; use --diff")
        if not os.access(path, os.W_OK):
            raise CommandError(f"{name}: not fixed, since it is read-only")
        if not _swap(path, old, new):
            raise CommandError(f"{name}: not fixed, since it changed meanwhile; run again")
    except OSError as error:
        raise CommandError(f"{name}: not fixed, and left as it was: {error.strerror}") from error


def _swap(path: Path, old: bytes, new: bytes) -> bool:
    from shutil import copystat
    from tempfile import mkstemp

    descriptor, name = mkstemp(prefix=".irsight-", suffix=".tmp", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(new)
            stream.flush()
            _copy_owner(path, draft)
            copystat(path, draft)
            os.utime(draft)
            os.fsync(descriptor)
        if path.read_bytes() != old:
            return False
        draft.replace(path)
        return True
    finally:
        draft.unlink(missing_ok=True)


def _copy_owner(original: Path, copy: Path) -> None:
    """Only root may give a file away, but a member may still keep its group."""
    status = original.stat()
    for user, group in ((-1, status.st_gid), (status.st_uid, -1)) if hasattr(os, "chown") else ():
        with suppress(PermissionError):
            os.chown(copy, user, group)
