"""An editor's side of the text, written apart from the server's so that each checks the other."""

import re

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def position_of(text, offset, encoding="utf-16"):
    *above, line = re.split(r"\r\n|\r|\n", text[:offset])
    codec, unit = CODECS[encoding]
    return {"line": len(above), "character": len(line.encode(codec)) // unit}


def range_of(text, start, end, encoding="utf-16"):
    return {"start": position_of(text, start, encoding), "end": position_of(text, end, encoding)}


def offset_of(text, position, encoding="utf-16"):
    """The position must lie in the text, and not inside a character."""
    pieces = re.split(r"(\r\n|\r|\n)", text)
    codec, unit = CODECS[encoding]
    line = pieces[2 * position["line"]].encode(codec)
    assert position["character"] * unit <= len(line)
    before = line[: position["character"] * unit].decode(codec)
    return sum(map(len, pieces[: 2 * position["line"]])) + len(before)


def span_of(text, range_, encoding="utf-16"):
    return offset_of(text, range_["start"], encoding), offset_of(text, range_["end"], encoding)


def edited(text, edits, encoding="utf-16"):
    spans = [(*span_of(text, edit["range"], encoding), edit["newText"]) for edit in edits]
    pieces, done = [], 0
    for start, end, new in sorted(spans, key=lambda span: span[:2]):
        assert done <= start <= end, "edits overlap"
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def random_edit(random, text, snippets):
    """Start, end and new text of what a user might do: type, delete, paste or drop lines."""
    lines = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text)), len(text)]
    start = end = random.randint(0, len(text))
    first = random.randrange(len(lines))
    whole = lines[first], lines[min(first + random.choice([1, 1, 2, 9]), len(lines) - 1)]
    match random.randrange(6):
        case 0:
            new = random.choice([*'%@{};" \n\r\f\u2028é😀1x', "\r\n"])
        case 1:
            end, new = min(start + random.choice([1, 1, 3, 80]), len(text)), ""
        case 2:
            (start, end), new = whole, ""
        case 3:
            start = end = random.choice(lines)
            new = text[slice(*whole)]
        case 4:
            start = end = random.choice(lines)
            new = random.choice(snippets)
        case _:
            words = [*re.finditer(r"[%@#]?\w+", text)] or [re.match("", text)]
            start, end = random.choice(words).span()
            alike = [word[0] for word in words if word[0][:1] == text[start : start + 1]]
            new = random.choice(alike or [""])
    # No editor puts its cursor inside a CRLF.
    start, end = (at - (text[at - 1 : at + 1] == "\r\n") for at in (start, end))
    return start, end, new
