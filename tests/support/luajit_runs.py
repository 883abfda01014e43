"""Run a trace on made-up inputs, to see what its exits and calls could observe.

It shares no code with the reader or the rules. Values are terms, and whatever comes from outside is
drawn from a very small pool, so that tables, keys and upvalues often turn out to be the same.
"""

import re
from hashlib import blake2b

from tests.support.luajit_dumps import ALLOCATIONS, INSTRUCTION

ITERATIONS = 3
POOL = 2
WORD = re.compile(r'"[^"]*"~?|[^\s|()]+')
REFERENCE = re.compile(r"(?!0000)\d{4}")
SIZES = {"i8": 1, "u8": 1, "i16": 2, "u16": 2, "int": 4, "u32": 4, "flt": 4}
SEES_MEMORY = ("CALLS", "CALLXS", "CALLL", "CALLA", "XBAR", "OBAR", "NEWREF", "BUFPUT")
READS_MEMORY = ("ALEN", "XSNEW", "SNEW", "CALLN", "VLOAD")


def observations(text, seed):
    """For each trace of a plain dump."""
    bodies = re.findall(r"TRACE \d+ IR\n(.*?)---- TRACE", text, re.DOTALL)
    return [_Run(seed).through(body.splitlines()) for body in bodies]


def _digest(*term):
    return blake2b(repr(term).encode(), digest_size=8).hexdigest()


class _Run:
    def __init__(self, seed):
        self.seed = seed
        self.values = {}
        self.memory = {}
        self.bytes = {}
        """What each value that was loaded from several pieces is made of."""
        self.fresh = set()
        self.epoch = 0
        self.iteration = 0
        self.snapshot = []
        self.seen = []

    def through(self, lines):
        cut = next((n for n, line in enumerate(lines) if "- LOOP -" in line), len(lines))
        phis = [line.split()[-2:] for line in lines if " PHI " in line]
        for line in lines[:cut]:
            self.step(line)
        at_loop = self.snapshot
        for self.iteration in range(1, 1 + ITERATIONS * (cut < len(lines))):
            self.snapshot = at_loop
            for line in lines[cut + 1 :]:
                self.step(line)
            self.values |= {left: self.value(right) for left, right in phis}
        if cut == len(lines):
            self.observe(self.snapshot)
        return self.seen

    def step(self, line):
        if line.startswith("...."):
            self.snapshot = WORD.findall(line)
        elif (match := INSTRUCTION.match(line)) and match["op"] != "PHI":
            op, words = match["op"], WORD.findall(line[match.end() :])
            type_ = line[match.start("op") - 4 : match.start("op")].strip()
            if (match["flag"] == ">" and op not in ALLOCATIONS) or op in SEES_MEMORY:
                self.observe(words + self.snapshot * (match["flag"] == ">"))
            name = match["ref"].strip()
            self.values[name] = self.result(name, op, type_, [self.value(word) for word in words])

    def value(self, word):
        return self.values.get(word, word) if REFERENCE.fullmatch(word) else word

    def result(self, name, op, type_, args):
        if op in ALLOCATIONS:
            made = f"object {name}.{self.iteration}"
            self.fresh.add(made)
            self.memory[made, "operands"] = tuple(args)
            return made
        if op == "FLOAD" and args[1] in ("tab.array", "tab.node"):
            return args[0]
        if op in ("AREF", "HREF", "HREFK", "NEWREF", "FREF"):
            return self.object(args[0]), args[1]
        if op in ("UREFO", "UREFC"):
            return "upvalues", self.drawn("slot", args)
        if op == "ADD" and type_ == "p64":
            return self.offset(*args)
        if op.endswith("STORE"):
            return self.store(self.places(op, type_, args[0]), args[1])
        if op in ("ALOAD", "HLOAD", "ULOAD", "XLOAD", "FLOAD"):
            address = (self.object(args[0]), args[1]) if op == "FLOAD" else args[0]
            return self.load(self.places(op, type_, address))
        visible = self.visible(args) if op in READS_MEMORY + SEES_MEMORY else {}
        if op.startswith("CALL") and op in SEES_MEMORY:
            self.epoch += 1
            self.memory = {place: v for place, v in self.memory.items() if place not in visible}
        return self.drawn(type_, op, args, sorted(map(repr, visible.items())))

    def store(self, places, value):
        """Memory has one form for each state, so a store of what is there leaves no trace."""
        cells = self.bytes.get((value, len(places))) or [(value, n) for n in range(len(places))]
        for place, cell in zip(places, cells, strict=True):
            self.memory[place] = cell
            if cell == self.unwritten(place):
                del self.memory[place]

    def load(self, places):
        cells = [self.memory.get(place) or self.unwritten(place) for place in places]
        if cells == [(cells[0][0], n) for n in range(len(cells))]:
            return cells[0][0]
        self.bytes[_digest(cells), len(cells)] = cells
        return _digest(cells)

    def unwritten(self, place):
        return _digest(place, self.epoch), 0

    def drawn(self, type_, *term):
        digest = _digest(self.seed, term)
        choice = int(digest, 16) % POOL
        pools = {"tab": f"table {choice}", "int": f"+{choice}", "str": f'"{"xy"[choice]}"'}
        return pools.get(type_, choice if type_ == "slot" else digest)

    def object(self, value):
        return (
            value if value in self.fresh or str(value)[:5] == "table" else self.drawn("tab", value)
        )

    def offset(self, first, second):
        pointers = [v for v in (first, second) if isinstance(v, tuple) or v in self.fresh]
        pointer = pointers[0] if pointers else first
        step = second if pointer is first else first
        base, at = pointer if isinstance(pointer, tuple) else (self.object(pointer), 0)
        is_constant = isinstance(step, str) and re.fullmatch(r"[+-]\d+", step)
        known = int(step) if is_constant else 16 + 4 * self.drawn("slot", step)
        return base, (at if isinstance(at, int) else 0) + known

    def places(self, op, type_, address):
        if op[0] != "X":
            return [address if isinstance(address, tuple) else (self.object(address), "")]
        base, at = self.offset(address, "+0")
        return [(base, at + index) for index in range(SIZES.get(type_, 8))]

    def visible(self, roots):
        """The memory that can be reached from outside, or from `roots`."""
        reached, size = set(_leaves(roots)), -1
        while size < len(reached):
            size = len(reached)
            cells = {
                place: content
                for place, content in self.memory.items()
                if place[0] in reached or place[0] not in self.fresh
            }
            reached.update(_leaves(cells.items()))
        return cells

    def observe(self, words):
        values = [self.value(word) for word in words]
        self.seen.append((values, self.visible(values)))


def _leaves(terms):
    for term in terms:
        yield from _leaves(term) if isinstance(term, tuple) else [term]
