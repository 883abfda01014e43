"""Real files, and the accidents that befall them."""

import os
import re
from pathlib import Path

from irsight.formats.catalog import CATALOG, load_format
from irsight.ir.text import LINE
from irsight.rules.table import PASSES
from tests.support.fixes import read
from tests.support.texts import random_edit

ROOT = Path(__file__).parents[2]
MAX_CHARACTERS = 5000
"""Many small inputs find more than a few large ones."""

_TOKEN = re.compile(r"[%@.!#]?[-\w.]+|\S")
_ODDITIES = (
    *"\0\t\v\f\r\x1b\x1c\x85\xa0\u2028\ufeff\udcff😀²٣ß\\\"'()[]{}<>*,:;=#!-.",
    *("", "0", "-1", "00", "1e999", "0x", "4294967296", "9" * 20, "9" * 5000, "...", "/*", "//"),
)


def real_texts(format_name, *, with_corpus=False):
    suffix = next(entry.suffix for entry in CATALOG if entry.name == format_name)
    folders = [ROOT / "examples", ROOT / "tests"]
    if with_corpus and (corpus := os.environ.get("IRSIGHT_CORPUS")):
        folders.append(Path(corpus))
    return [read(path) for folder in folders for path in sorted(folder.rglob(f"*{suffix}"))]


def excerpt(random, format_name, text):
    """Of a long text, a run of functions."""
    if len(text) > MAX_CHARACTERS:
        chunks = load_format(format_name).split(text)
        text = "".join(chunk.text for chunk in chunks[random.randrange(len(chunks)) :])
    return text[:MAX_CHARACTERS]


def mutated(random, format_name, text):
    """Mostly by one accident, which leaves some functions valid for the rules to work on."""
    for _ in range(random.choice([1, 1, 1, 2, 3, 8])):
        text = _after_an_accident(random, load_format(format_name), text)
    return text


def _after_an_accident(random, format_, text):
    lines = LINE.findall(text) or [""]
    one, other = random.randrange(len(lines)), random.randrange(len(lines))
    at = random.randint(0, len(text))
    match random.randrange(11):
        case 0:
            return random.choice([text[:at], text[:at], text[at:]])
        case 1:
            del lines[one]
        case 2:
            other = random.choice([other, one - 1])
            lines[one], lines[other] = lines[other], lines[one]
        case 3:
            lines.insert(one, lines[other])
        case 4:
            lines[one] = lines[one].rstrip("\r\n") + random.choice([" ", "\r", "\r\n"])
        case 5:
            ignore = f" {format_.line_comment} irsight: ignore[{random.choice(PASSES).name}]\n"
            lines[one] = lines[one].rstrip("\r\n") + ignore
        case 6:
            return text[:at] + random.choice(_ODDITIES) + text[at:]
        case 7 if tokens := [*_TOKEN.finditer(text)]:
            start, end = random.choice(tokens).span()
            new = random.choice([random.choice(_ODDITIES), random.choice(tokens)[0], "\n"])
            return text[:start] + new + text[random.choice([start, end, end]) :]
        case 8:
            line_end = random.choice(["\n", "\r\n", "\r"])
            comment = f" {format_.line_comment} note {random.choice(_ODDITIES)}{line_end}"
            return re.sub(r"\r?\n", lambda _: comment, text)
        case _:
            start, end, new = random_edit(random, text, lines)
            return text[:start] + new + text[end:]
    return "".join(lines)


def mutant(random, format_name, texts):
    return mutated(random, format_name, excerpt(random, format_name, random.choice(texts)))
