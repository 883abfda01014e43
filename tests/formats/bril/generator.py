"""Random Bril programs that end, and have no fault but perhaps a division by zero."""

LITERALS = {
    "int": ["0", "0", "1", "1", "2", "3", "-1", "97", "4611686018427387904"],
    "bool": ["true", "false"],
    "float": ["0.0", "-0.0", "1", "0.5", "1e308"],
    "char": ["'a'", "'#'", "';'", "'\\t'"],
}
ORDERS = "eq lt gt le ge"
OPERATIONS = {
    "int": [("add sub mul", "int int"), ("char2int", "char")],
    "bool": [
        (ORDERS, "int int"),
        ("and or", "bool bool"),
        ("not", "bool"),
        ("feq flt fge", "float float"),
        ("ceq clt", "char char"),
    ],
    "float": [("fadd fsub fmul fdiv", "float float")],
    "char": [("id", "char")],
}
VARIABLES = {"int": "abcde", "bool": "st", "float": "xy", "char": "kl"}
HELPERS = """
@twice(n: int): int {
  n: int = add n n;
  ret n;
}
@peek(p: ptr<int>): int {
  n: int = load p;
  ret n;
}
@poke(p: ptr<int>, n: int) {
  store p n;
  ret;
}
@ratio(m: int, n: int): int {
  n: int = div m n;
  ret n;
}
"""
ARGUMENTS = [["0", "1", "true"], ["3", "-2", "false"], ["2", "2", "true"]]


def generate(random):
    return Generator(random).program()


class Generator:
    def __init__(self, random):
        self.random = random
        self.lines = []
        self.count = 0
        self.blocks = []
        """The allocations in scope, each of two elements."""
        self.exits = []
        """Where a jump may go without skipping a `free` or a `commit`."""
        self.failure = None
        self.depth = 0
        self.extension = random.choice([None, None, self.speculation, self.shadow, self.phi])

    def program(self):
        for type_, names in VARIABLES.items():
            for name in names:
                if name not in "abs":
                    self.constant(name, type_)
        self.exits = [".end"]
        self.some(self.random.randint(3, 9))
        self.emit(".end:", f"print {self.variable()} {self.variable()};")
        if self.random.random() < 0.3:
            self.emit(".return:", "ret;")
        return "\n".join(["@main(a: int, b: int, s: bool) {", *self.lines, "}"]) + HELPERS

    def emit(self, *lines):
        for line in lines:
            comment = f" # {self.fresh('note')}" if self.random.random() < 0.1 else ""
            self.lines.append(line + comment if line[0] == "." else f"  {line}{comment}")

    def fresh(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def labels(self, count):
        return [self.fresh(".l") for _ in range(count)]

    def variable(self, type_="int"):
        return self.random.choice(VARIABLES[type_])

    def any_type(self):
        return self.random.choice(["int", "int", "int", "bool", "bool", "float", "char"])

    def constant(self, name, type_):
        self.emit(f"{name}: {type_} = const {self.random.choice(LITERALS[type_])};")

    def operand(self, type_="int"):
        """A variable, or a temporary as a naive compiler would make."""
        chance, name = self.random.random(), self.fresh("v")
        if chance < 0.5:
            return self.variable(type_)
        if chance < 0.7:
            self.constant(name, type_)
        elif chance < 0.85:
            self.emit(f"{name}: {type_} = id {self.variable(type_)};")
        else:
            self.compute(name, type_)
        return name

    def compute(self, name, type_):
        opcodes, types = self.random.choice(OPERATIONS[type_])
        operands = " ".join([self.operand(each) for each in types.split()])
        self.emit(f"{name}: {type_} = {self.random.choice(opcodes.split())} {operands};")

    def some(self, count=None):
        self.depth += 1
        for _ in range(count or self.random.randint(0, 4)):
            makers = [self.assign, self.assign, self.copy, self.show, self.rarity]
            makers += [self.access] * 4 * bool(self.blocks) + [self.leave] * bool(self.exits)
            makers += [self.guard] * 2 if self.failure else [self.call]
            if self.depth < 4:
                makers += [self.choice, self.loop, self.loop, self.allocation]
                makers += [self.extension] * 2 * bool(self.extension)
            self.random.choice(makers)()
        self.depth -= 1

    def enclosed(self, exits, count=None):
        outer, self.exits = self.exits, exits
        self.some(count)
        self.exits = outer

    def assign(self):
        type_ = self.any_type()
        self.compute(self.variable(type_), type_)

    def copy(self):
        type_ = self.any_type()
        self.emit(f"{self.variable(type_)}: {type_} = id {self.operand(type_)};")

    def show(self):
        self.emit(f"print {self.operand(self.any_type())};")

    def rarity(self):
        if self.random.random() < 0.4:
            self.emit(f"{self.variable()}: int = div {self.operand()} {self.operand()};")
        else:
            self.emit("nop;")

    def call(self):
        callee = self.random.choice(["@twice", "@twice", f"@ratio {self.variable()}"])
        self.emit(f"{self.variable()}: int = call {callee} {self.operand()};")

    def leave(self):
        go, stay = self.labels(2)
        self.emit(f"br {self.operand('bool')} {go} {stay};", f"{go}:")
        self.enclosed([], 1)
        self.emit(f"jmp {self.random.choice(self.exits)};", f"{stay}:")

    def choice(self, ending=lambda: None):
        yes, no, end = self.labels(3)
        self.emit(f"br {self.operand('bool')} {yes} {no};")
        for label in (yes, no):
            self.emit(f"{label}:")
            self.some()
            ending()
            if label == yes or self.random.random() < 0.3:
                self.emit(f"jmp {end};")
        self.emit(f"{end}:")

    def loop(self):
        head, body, end = self.labels(3)
        i, one, more = self.fresh("i"), self.fresh("v"), self.fresh("v")
        self.emit(f"{i}: int = const {self.random.randint(0, 3)};", f"{head}:")
        self.emit(f"{one}: int = const 1;")
        if self.random.random() < 0.3:
            self.enclosed([], 1)
        self.emit(f"{more}: bool = ge {i} {one};", f"br {more} {body} {end};", f"{body}:")
        self.emit(f"{i}: int = sub {i} {one};")
        if self.random.random() < 0.3:
            self.emit(f"{self.variable()}: int = id {i};")
        self.enclosed([*self.exits, head, end])
        self.emit(f"jmp {head};", f"{end}:")

    def allocation(self):
        block, size = self.fresh("p"), self.fresh("v")
        self.emit(f"{size}: int = const 2;", f"{block}: ptr<int> = alloc {size};")
        for index in (0, 1):
            self.emit(f"store {self.element(block, index)} {self.operand()};")
        self.blocks.append(block)
        failure, self.failure = self.failure, self.failure and "in speculation"
        self.enclosed([], 4)
        self.failure = failure
        self.emit(f"{size}.last: int = load {block};", f"print {size}.last;")
        self.emit(f"free {self.blocks.pop()};")

    def element(self, block, index):
        if not index and self.random.random() < 0.6:
            return block
        offset, pointer = self.fresh("v"), self.random.choice(["q", self.fresh("q")])
        self.emit(f"{offset}: int = const {index};")
        self.emit(f"{pointer}: ptr<int> = ptradd {block} {offset};")
        return pointer

    def access(self):
        pointer = self.element(self.random.choice(self.blocks), self.random.randint(0, 1))
        value = self.variable()
        ways = [f"store {pointer} {value};", f"{value}: int = load {pointer};"] * 4
        if not self.failure:
            ways += [f"call @poke {pointer} {value};", f"{value}: int = call @peek {pointer};"]
        self.emit(self.random.choice(ways))

    def speculation(self):
        failed, end = self.labels(2)
        outer, self.failure = self.failure, failed
        self.emit("speculate;")
        self.enclosed([], 3)
        if self.blocks:
            self.emit(f"store {self.blocks[-1]} {self.operand()};")
        self.guard()
        self.failure = outer
        self.emit("commit;", f"jmp {end};", f"{failed}:")
        self.some()
        self.emit(f"{end}:")

    def guard(self):
        if self.failure.startswith("."):
            self.emit(f"guard {self.operand('bool')} {self.failure};")

    def shadow(self):
        name = self.fresh("m")
        self.emit(f"{name}.undef: int = undef;", f"set {name} {name}.undef;")
        self.choice(lambda: self.emit(f"set {name} {self.operand()};"))
        self.emit(f"{name}: int = get;", f"{self.variable()}: int = add {name} {self.operand()};")

    def phi(self):
        name, sources = self.fresh("m"), {}

        def ending():
            label = self.fresh(".l")
            self.emit(f"{label}:")
            sources[label] = self.operand()

        self.choice(ending)
        self.emit(f"{name}: int = phi {' '.join([*sources.values(), *sources])};")
        self.emit(f"{self.variable()}: int = add {name} {self.operand()};")
