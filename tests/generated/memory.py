"""Productions for objects, arrays, globals and guards."""

from .builder import ANY, ARRAY, BOOL, BOX, INT, POINT, SHORTEST
from .scalars import boolean


def new_point(b):
    x, y = b.value(INT), b.value(INT)
    if b.chance(0.6):
        return b.assign(POINT, f"new Point {{x: {x}, y: {y}}}")
    point = b.assign(POINT, "new Point")
    if b.chance(0.2):
        b.assign(ANY, f"load {point}.x", b.fresh(ANY))
    b.emit(f"store {point}.x, {x}", f"store {point}.y, {y}")
    return point


def new_box(b):
    item = new_point(b) if b.chance(0.6) else b.register(POINT)
    rest = f", next: {b.register(BOX)}" if b.known(BOX) and b.chance(0.4) else ""
    box = b.assign(BOX, f"new Box {{item: {item}{rest}}}")
    if b.chance(0.25):
        b.emit(f"store {box}.next, {box}")
    return box


def new_array(b):
    length = str(b.pick(SHORTEST, SHORTEST, 6, 8))
    if b.chance(0.25):
        spare = b.assign(INT, f"and {b.register(INT)}, 3", b.fresh(INT))
        length = b.assign(INT, f"add {spare}, {SHORTEST}")
    return b.assign(ARRAY, f"array {length}")


def index(b):
    if b.chance(0.7):
        return str(b.random.randrange(SHORTEST))
    return b.assign(INT, f"and {b.register(INT)}, {SHORTEST - 1}", b.fresh(INT))


def place(b):
    """The kind of a place, its template, and its operands."""
    roll = b.random.random()
    if roll < 0.5:
        return INT, "{}." + b.pick("x", "x", "y"), b.register(POINT)
    if roll < 0.7:
        # Repeating an element load is safe only while its index cannot have changed.
        return INT, "{}[{}]", b.register(ARRAY), index(b)
    if roll < 0.8:
        return POINT, "{}.item", b.register(BOX)
    if roll < 0.86:
        return ANY, "{}.tag", b.register(b.pick(POINT, BOX))
    return b.pick((INT, "$count"), (POINT, "$kept"))


def _can_repeat(operands):
    return len(operands) < 2 or operands[1].isdecimal()


def load(b):
    kind, template, *operands = place(b)
    if _can_repeat(operands):
        b.compute(kind, "load " + template, *operands)
    else:
        b.assign(kind, "load " + template.format(*operands))


def store(b):
    """One store, or two accesses to one place with something between that may alias it."""
    kind, template, *operands = place(b)
    where = template.format(*operands)
    if b.chance(0.15):
        b.emit(f"store {where}, {b.assign(kind, f'load {where}', b.fresh(kind))}")
        return
    b.emit(f"store {where}, {b.value(kind)}")
    if b.chance(0.5):
        return
    if _can_repeat(operands) and b.chance(0.7):
        b.statements(2)
    if b.chance(0.5):
        b.emit(f"store {where}, {b.value(kind)}")
    else:
        b.emit(f"print {b.assign(kind, f'load {where}')}")


def length(b):
    b.compute(INT, "len {}", b.register(ARRAY))


def bulk(b):
    to, count = b.register(ARRAY), b.pick(-1, 0, 1, 2, 3, SHORTEST)
    starts = [b.random.randint(0, SHORTEST - max(count, 1)) for _ in range(2)]
    if b.chance(0.5):
        b.emit(f"fill {to}, {starts[0]}, {count}, {b.value(INT)}")
    else:
        b.emit(f"copy {to}, {starts[0]}, {b.register(ARRAY)}, {starts[1]}, {count}")
    if b.chance(0.5):
        b.emit(f"print {b.assign(INT, f'load {to}[{index(b)}]')}")


def relink(b):
    b.emit(f"store {b.register(BOX)}.next, {b.pick(b.register(BOX), 'null')}")


def short_lived(b):
    """An object that is used for a while, and may escape on one path."""
    make, use = b.pick(
        (new_point, "call @keep({})"),
        (new_point, "store $kept, {}"),
        (new_point, "call @bump({})"),
        (new_box, "call @unwrap({})"),
        (new_array, "call @scribble({}, 5)"),
    )
    made = make(b)
    b.statements(2)
    if b.chance(0.4):
        rare, after = b.new_label("rare"), b.new_label("after")
        b.emit(f"br {b.pick('eq', 'lt')} {b.register(INT)}, {b.literal(INT)}, {rare}, {after}")
        b.place(rare)
        b.emit(use.format(made))
        b.place(after)
    elif b.chance(0.6):
        guard(b)
    if make is new_box:
        made = b.assign(POINT, f"load {made}.item")
    where = f"{made}[{index(b)}]" if make is new_array else f"{made}.x"
    b.emit(f"print {b.assign(INT, f'load {where}')}")


def side_exit(b):
    roll = b.random.random()
    if roll < 0.45:
        return f"@resume({b.value(INT)}, {b.register(POINT)})"
    if roll < 0.6:
        return f"@unpack({b.register(BOX)}, {b.register(ARRAY)})"
    if roll < 0.85:
        return f"@bail({b.value(ANY)})"
    point, box, array = b.fresh(POINT), b.fresh(BOX), b.fresh(ARRAY)
    elements = ", ".join(b.value(INT) for _ in range(SHORTEST))
    return (
        f"@unpack({box}, {array}) with {box} = Box {{item: {point}, next: {box}}}, "
        f"{point} = Point {{x: {b.value(INT)}, y: 2}}, {array} = [{elements}]"
    )


def guard(b):
    """Most guards pass, so that the code after them runs."""
    exit_, roll = side_exit(b), b.random.random()
    if roll < 0.6:
        test, bound = b.pick(("ne", 2), ("ne", 5), ("lt", 40), ("gt", -9), ("ult", 100), ("le", 6))
        condition = b.compute(BOOL, f"{test} {{}}, {bound}", b.register(INT))
    elif roll < 0.8:
        condition = b.compute(BOOL, "is {}, Point", b.register(POINT))
    else:
        condition = boolean(b) if roll < 0.95 else b.value(BOOL)
    b.emit(f"guard {condition} else {exit_}")
    if b.chance(0.25):
        b.statements(1)
        b.emit(f"guard {condition} else {side_exit(b)}")


def checked_use(b):
    """An operation that would fault, were it not for the check before it."""
    if b.chance(0.4):
        value = b.assign(ANY, f"load {b.register(BOX)}.next", b.fresh(ANY))
        check, use = f"ne {value}, null", (POINT, f"load {value}.item")
    elif b.chance(0.7):
        value = b.register(ANY) if b.chance(0.5) else b.assign(ANY, f"mov {b.value(ANY)}")
        check, use = f"is {value}, Point", (INT, f"load {value}.x")
    else:
        value, array = b.register(INT), b.register(ARRAY)
        limit = b.assign(INT, f"len {array}", b.fresh(INT))
        check, use = f"ult {value}, {limit}", (INT, f"load {array}[{value}]")
    passes = b.assign(BOOL, check, b.fresh(BOOL))
    if b.chance(0.3):
        b.emit(f"guard {passes} else @bail({value})")
        b.assign(*use)
        return
    safe, after = b.new_label("safe"), b.new_label("after")
    b.emit(f"br {passes}, {safe}, {after}")
    b.place(safe)
    with b.nested():
        b.emit(f"print {b.assign(*use)}")
    b.place(after)


PRODUCTIONS = {
    new_point: 4,
    new_box: 2,
    new_array: 2,
    load: 9,
    store: 10,
    length: 1,
    bulk: 2,
    relink: 1,
    short_lived: 4,
    guard: 4,
    checked_use: 3,
}
