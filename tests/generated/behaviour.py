"""All that can be observed of a generated program: what it prints, returns and leaves in memory."""

from random import Random

from irsight.formats.jitir import FORMAT
from irsight.interpreter import Limits, run
from irsight.interpreter.values import Array, Object
from irsight.ir.details import field_space

from .builder import ANY, ARRAY, BOOL, BOX, COUNTER, FLOAT, INT, POINT, SHORTEST, kind_of

LIMITS = Limits(steps=50_000, depth=50, memory=1_000_000)
ENTER_KINDS = (POINT, POINT, POINT, ARRAY, ARRAY, ANY, INT, INT)
RUNS = 5
X, Y, ITEM = map(field_space, ("x", "y", "item"))


def read_functions(text):
    chunks = FORMAT.split(text)
    module = FORMAT.module(chunks)
    return {chunk.name: module.read(chunk.text) for chunk in chunks if chunk.name}


def second_entries(functions):
    """The function and registers of each `osr`, in the order of the text."""
    return [(name, root) for name, f in functions.items() for root in f.other_roots]


def observe(functions):
    """By the name of each run: its output, the memory it left, and why it stopped, if it did."""
    seen = {"main": _observe(functions, "@main", None, (), 0)}
    for seed in range(RUNS):
        seen[f"enter {seed}"] = _observe(functions, "@enter", None, ENTER_KINDS, seed)
    for name, root in second_entries(functions):
        registers = [result.name for result in root.instrs[0].results]
        for seed in range(2):
            title = f"osr {' '.join(registers)} in {name}, {seed}"
            seen[title] = _observe(functions, name, root, map(kind_of, registers), seed)
    return seen


def _observe(functions, entry, root, kinds, seed):
    if entry not in functions:  # The reducer has dropped it.
        return [], [], None
    arguments, lines = _arguments(kinds, Random(seed)), []
    debugger = _Meddler() if seed % 2 else None
    outcome = run(
        functions,
        arguments,
        output=lines.append,
        entry=entry,
        root=root,
        limits=LIMITS,
        debugger=debugger,
    )
    stop = outcome.stop and outcome.stop.message
    if stop and stop.startswith("uncaught throw"):
        lines.append(stop)
        stop = None
    return lines, _picture([outcome.result, *arguments]), stop


def _arguments(kinds, random):
    def integer():
        return random.randint(-1, 7)

    points = [Object("Point", {X: integer(), Y: integer()}) for _ in range(2)]
    arrays = [Array([integer() for _ in range(SHORTEST + spare)]) for spare in (0, 2)]
    choices = {
        INT: range(-1, 8),
        COUNTER: range(3),
        BOOL: (True, False),
        FLOAT: (0.0, -0.0, 2.5, float("nan")),
        POINT: points,
        BOX: [Object("Box", {ITEM: point}) for point in points],
        ARRAY: arrays,
        ANY: (None, 1, True, float("nan"), *points),
    }
    return [random.choice(choices[kind]) for kind in kinds]


class _Meddler:
    """Changes each local, and every Point that it has ever been shown."""

    def __init__(self):
        self._points = []

    def __call__(self, locals_):
        for name, value in locals_.items():
            if type(value) is int:
                locals_[name] = value ^ 5
            elif name.startswith(ANY):
                locals_[name] = 0.5
            if type(value) is Object and value.shape == "Point":
                self._points.append(value)
        for point in self._points:
            point.fields[X] = (point.fields.get(X) or 0) ^ len(self._points)


def _picture(roots):
    """Equal for two heaps exactly if they have the same contents and the same sharing."""
    numbers, rows = {}, [roots]
    for position, row in enumerate(rows):
        rows[position] = [_cell(value, numbers, rows) for value in row]
    return rows


def _cell(value, numbers, rows):
    if type(value) not in (Object, Array):
        return repr(value)
    if value not in numbers:
        numbers[value] = len(rows)
        if type(value) is Array:
            rows.append(value.items)
        else:
            fields = sorted(field for field in value.fields.items() if field[1] is not None)
            rows.append([value.shape, *(part for field in fields for part in field)])
    return numbers[value]
