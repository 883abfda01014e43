"""Productions for registers and values: moves, arithmetic, tests, calls and the debugger."""

from .builder import ANY, ARRAY, BOOL, BOX, FLOAT, INT, POINT, kind_of

ARITHMETIC = ("add", "add", "sub", "mul", "and", "or", "xor", "shl", "shr")
TESTS = ("eq", "ne", "lt", "le", "gt", "ge", "ult") * 2 + ("ule", "ugt", "uge")


def move(b):
    kind = b.pick(INT, INT, INT, BOOL, FLOAT, POINT, POINT, BOX, ARRAY, ANY)
    source = b.value(kind)
    copy = b.assign(kind, f"mov {source}")
    if b.chance(0.3):
        b.assign(kind, f"mov {copy}")
    elif source[0] == "%" and kind_of(source) == kind and b.chance(0.3):
        b.emit(f"{source} = mov {b.pick(copy, b.value(kind))}")


def swap(b):
    kind = b.pick(INT, INT, POINT)
    one, other, spare = b.writable(kind), b.writable(kind), b.fresh(kind)
    b.emit(f"{spare} = mov {one}", f"{one} = mov {other}", f"{other} = mov {spare}")


def temporary(b):
    """A result that goes through a temporary, with or without something in between."""
    home = b.writable(INT)
    spare = b.assign(INT, f"{b.pick(*ARITHMETIC)} {home}, {b.value(INT)}", b.fresh(INT))
    if b.chance(0.4):
        b.statements(1)
    b.emit(f"{home} = mov {spare}")


def accumulate(b):
    if b.chance(0.2):
        kind = b.pick(POINT, ARRAY, FLOAT, BOOL)
        source, to = b.register(kind), b.destination(kind)
        value = b.pick(b.literal(INT), b.writable(INT))
        b.emit(f"ldar {source}", f"star {b.define(to)}", f"ldar {value}")
    elif "acc" not in b.scope or b.chance(0.7):
        b.emit(f"ldar {b.value(INT)}")
    b.define("acc")
    for _ in range(b.pick(0, 1, 1, 2)):
        b.emit(f"{b.pick(*ARITHMETIC)} {b.value(INT)}")
    if b.chance(0.8):
        to = b.destination(INT)
        b.emit(f"star {b.define(to)}")
        if b.chance(0.3):
            b.emit(f"ldar {to}")
    elif b.chance(0.5):
        limit, to = b.value(INT), b.destination(BOOL)
        b.emit(f"{b.pick(*TESTS)} {limit}", f"star {b.define(to)}", f"ldar {b.literal(INT)}")


def arithmetic(b):
    left, opcode = b.value(INT), b.pick(*ARITHMETIC)
    right = left if b.chance(0.1) else b.value(INT)
    b.compute(INT, opcode + " {}, {}", left, right)
    if b.chance(0.15):
        b.compute(INT, opcode + " {}, {}", right, left)


def divide(b):
    """Outside a region, a zero divisor would cut most runs short."""
    if b.chance(0.8 if b.regions else 0.05):
        divisor = b.pick(b.value(INT), b.assign(INT, f"and {b.register(INT)}, 1"))
    elif b.chance(0.5):
        divisor = b.assign(INT, f"or {b.register(INT)}, 1")
    else:
        divisor = b.pick("1", "-1", "2", "3", "8")
    if "acc" in b.scope and b.chance(0.2):
        b.emit(f"{b.pick('div', 'rem')} {divisor}")
    else:
        b.compute(INT, b.pick("div", "rem") + " {}, {}", b.value(INT), divisor)


def floating(b):
    left = b.value(FLOAT)
    right = left if b.chance(0.2) else b.value(FLOAT)
    if b.chance(0.4):
        result = b.compute(BOOL, b.pick("feq", "flt", "fle", "eq", "ne") + " {}, {}", left, right)
    else:
        result = b.compute(FLOAT, b.pick("fadd", "fsub", "fmul", "fdiv") + " {}, {}", left, right)
    if b.chance(0.4):
        b.emit(f"print {result}")


def float_identity(b):
    """One that holds, or that fails only for a zero of the other sign."""
    zero = b.assign(
        FLOAT, f"fmul {b.pick('0.0', '-0.0')}, {b.assign(FLOAT, f'itof {b.register(INT)}')}"
    )
    constant = b.pick("0.0", "-0.0", "1.0")
    b.emit(f"print {b.assign(FLOAT, b.pick('fadd', 'fsub', 'fmul') + f' {zero}, {constant}')}")


def comparison(b):
    """The text of a test and its operands."""
    if b.chance(0.75):
        return b.pick(*TESTS), b.register(INT), b.value(INT)
    kind = b.pick(POINT, POINT, ARRAY, ANY, BOOL, FLOAT)
    return b.pick("eq", "ne"), b.register(kind), b.value(kind)


def boolean(b):
    roll = b.random.random()
    if roll < 0.6:
        test, left, right = comparison(b)
        return b.compute(BOOL, test + " {}, {}", left, right)
    if roll < 0.7:
        return b.compute(BOOL, "not {}", b.register(BOOL))
    if roll < 0.8:
        return b.compute(BOOL, "is {}, " + b.pick("Point", "Box"), b.register(ANY))
    opcode = b.pick("and", "or", "xor")
    return b.compute(BOOL, opcode + " {}, {}", b.register(BOOL), b.value(BOOL))


def repeat(b):
    """The same text again, whose operands or memory may have changed since."""
    usable = [entry for entry in b.computed[-8:] if set(entry[2]) <= set(b.scope)]
    if usable:
        kind, computation, _ = b.pick(*usable)
        result = b.assign(kind, computation)
        if b.chance(0.5):
            b.emit(f"print {result}")


def long_lifetimes(b):
    """Two values whose last use comes long after it could."""
    b.place(b.new_label("busy"))
    left, right = (b.assign(INT, f"mul {b.register(INT)}, {n}", b.fresh(INT)) for n in (3, 5))
    with b.nested(scope=b.scope[:-2], depth=b.depth):
        b.emit(f"print {b.assign(INT, f'xor {b.register(INT)}, 9')}")
    b.emit(f"print {b.assign(INT, f'sub {left}, {right}')}")


def show(b):
    operands = [b.register(b.pick(INT, INT, ANY)) for _ in range(b.pick(1, 1, 2, 3))]
    b.emit(f"print {', '.join(operands)}")


def call(b):
    callee, result, *parameters = b.pick(
        ("@mix", INT, INT, INT),
        ("@sum", INT, POINT),
        ("@first", INT, ARRAY),
        ("@bump", None, POINT),
        ("@scribble", None, ARRAY, INT),
        ("@keep", None, POINT),
        ("@meddle", None),
        ("@peek", INT),
        ("@same", POINT, POINT),
        ("@make", POINT, INT),
        ("@unwrap", POINT, BOX),
        ("@countdown", INT, INT),
        ("@checked", INT, INT, POINT),
        ("@inner", ANY, INT, POINT),
        ("@risky" if b.regions or b.chance(0.1) else "@tell", INT, INT),
    )
    arguments = [b.value(kind) for kind in parameters]
    template = f"call {callee}({', '.join('{}' for _ in arguments)})"
    if result and b.chance(0.85):
        b.compute(result, template, *arguments)
    else:
        b.emit(template.format(*arguments))


def call_with_range(b):
    first = b.pick(0, 0, 1)
    for number in b.pick((first, first + 1), (first + 1, first)):
        computation = b.pick("mov {}", "mov {}", "add {}, 1").format(b.value(INT))
        b.assign(INT, computation, f"%ir{number}")
    b.assign(INT, f"call {b.pick('@mix', '@pair')}(%ir{first}..%ir{first + 1})")


def debugger(b):
    if b.locals:
        local = b.pick(*b.locals)
        if b.chance(0.6):
            b.assign(kind_of(local), f"mov {b.value(kind_of(local))}", local)
        b.emit("debugger")


PRODUCTIONS = {
    move: 8,
    swap: 1,
    temporary: 3,
    accumulate: 4,
    arithmetic: 9,
    divide: 3,
    floating: 4,
    float_identity: 1,
    boolean: 3,
    repeat: 7,
    long_lifetimes: 2,
    show: 7,
    call: 7,
    call_with_range: 2,
    debugger: 4,
}
