"""Write one function line by line, knowing which registers are set and what kind each holds.

The first letter of a register's name gives its kind, and the generator keeps these promises:

    i  an integer          p  a Point, whose `x` and `y` are integers
    b  a boolean           o  a Box, whose `item` is a Point and whose `next` is a Box or null
    f  a float             a  an array of at least SHORTEST integers
    v  anything            k  a loop counter or limit, which only its loop writes

`acc` holds an integer between statements. `$count` is an integer and `$kept` a Point.
"""

from contextlib import contextmanager
from itertools import count

INT, BOOL, FLOAT, POINT, BOX, ARRAY, ANY, COUNTER = "ibfpoavk"
SHORTEST = 4

EDGE_INTEGERS = [2**63 - 1, -(2**63), 2**32, 63, 64, 65, -64, 255, 2**53 + 1]
FLOATS = ["0.0", "-0.0", "1.0", "-1.0", "1.5", "2.0", "0.1", "2e3", "1e308", "inf", "-inf", "nan"]


def kind_of(register):
    return INT if register == "acc" else register[1]


class Builder:
    def __init__(self, random, productions, budget):
        """`productions` maps each way to write a statement to its weight."""
        self.random = random
        self.lines = []
        self.cold = []
        """Lines for the end of the function."""
        self.budget = budget
        self.scope = []
        """The registers that are set on every path to here."""
        self.locals = []
        self.current_label = None
        self.exits = []
        """The statements that leave an enclosing loop or region early."""
        self.regions = 0
        self.depth = 0
        self.computed = []
        """Right-hand sides to write again, each with its kind and the registers it reads."""
        self._productions = productions
        self._numbers = count()

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *options):
        return self.random.choice(options)

    # Text

    def emit(self, *statements):
        for statement in statements:
            self.budget -= 1
            if self.chance(0.02):
                self.lines.append(f"  ; above {next(self._numbers)}")
            self.lines.append(f"  {statement}{self._comment()}")

    def new_label(self, stem):
        return f"{stem}{next(self._numbers)}"

    def place(self, label):
        self.current_label = label
        self.lines.append(f"{label}:{self._comment()}")
        return label

    def here(self):
        """The label that a phi names for an edge from this point."""
        return self.current_label or self.place(self.new_label("start"))

    def _comment(self):
        return f"  ; beside {next(self._numbers)}" if self.chance(0.06) else ""

    # Registers

    def fresh(self, kind):
        return f"%{kind}{next(self._numbers)}"

    def define(self, register):
        if register not in self.scope:
            self.scope.append(register)
        return register

    def known(self, *kinds):
        return [register for register in self.scope if kind_of(register) in kinds]

    def register(self, kind):
        """Mostly a recent one, so that values form chains."""
        if kind == ANY:
            return self.random.choice(self.scope)
        known = self.known(INT, COUNTER) if kind == INT else self.known(kind)
        known = [name for name in known if name != "acc" or self.chance(0.2)]
        if not known:
            return self.assign(kind, self._first_value(kind), self.fresh(kind))
        return self.random.choice(known[-3:] if self.chance(0.6) else known)

    def writable(self, kind):
        """A register that is set, and that any statement may write."""
        known = [name for name in self.known(kind) if name != "acc"]
        return self.random.choice(known) if known else self.register(kind)

    def destination(self, kind):
        if self.chance(0.15) and (names := [n for n in self.locals if kind_of(n) == kind]):
            return names[0]
        return self.writable(kind) if self.known(kind) and self.chance(0.35) else self.fresh(kind)

    def assign(self, kind, computation, to=None):
        to = to or self.destination(kind)
        self.emit(f"{to} = {computation}")
        return self.define(to)

    def compute(self, kind, template, *operands):
        """Like `assign`, for what may safely be written again wherever its operands are set."""
        computation = template.format(*operands)
        self.computed.append((kind, computation, [o for o in operands if o[0] in "%a"]))
        return self.assign(kind, computation)

    def value(self, kind):
        if kind in (INT, BOOL, FLOAT, ANY) and self.chance(0.1 if kind == BOOL else 0.3):
            return self.literal(kind)
        return self.register(kind)

    def literal(self, kind):
        if kind == ANY:
            return self.pick("null", "null", self.literal(self.pick(INT, BOOL, FLOAT)))
        if kind == INT:
            small = [0, 0, 1, 1, 2, 3, 4, 7, -1]
            return str(self.random.choice(EDGE_INTEGERS if self.chance(0.08) else small))
        return self.pick("true", "false") if kind == BOOL else self.random.choice(FLOATS)

    def _first_value(self, kind):
        if kind == BOX:
            return f"new Box {{item: {self.register(POINT)}}}"
        if kind == BOOL:
            return f"lt {self.register(INT)}, {self.value(INT)}"
        if kind == FLOAT:
            return f"itof {self.register(INT)}"
        return {INT: "mov 3", POINT: "new Point {x: 1, y: 2}", ARRAY: f"array {SHORTEST}"}[kind]

    # Structure

    def statements(self, most):
        """Between one and `most` productions, as far as the budget goes."""
        productions, weights = list(self._productions), list(self._productions.values())
        for production in self.random.choices(productions, weights, k=self.random.randint(1, most)):
            if self.budget > 0:
                production(self)

    @contextmanager
    def nested(self, **state):
        """For code that not every path runs. `state` overrides attributes meanwhile."""
        state = {"scope": self.scope.copy(), "depth": self.depth + 1, **state}
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        yield
        vars(self).update(before)

    @contextmanager
    def out_of_line(self):
        with self.nested(lines=[], current_label=None):
            yield
            self.cold += self.lines
