"""Productions for branches, jumps and regions."""

from functools import wraps

from .builder import ANY, ARRAY, BOOL, INT, POINT
from .memory import new_point
from .scalars import boolean, comparison, divide

MAX_DEPTH = 3


def structured(production):
    @wraps(production)
    def within_depth(b):
        if b.depth < MAX_DEPTH:
            production(b)

    return within_depth


def branch(b, yes, no):
    roll = b.random.random()
    if roll < 0.45:
        condition = "{} {}, {}".format(*comparison(b))
    else:
        condition = boolean(b) if roll < 0.85 else b.value(BOOL)
    b.emit(f"br {condition}, {yes}, {no}")


def arm(b, label, most=3):
    b.place(label)
    with b.nested():
        b.statements(most)


@structured
def if_then(b):
    then, after = b.new_label("then"), b.new_label("after")
    branch(b, *b.pick((then, after), (after, then)))
    if b.chance(0.2):
        with b.out_of_line():
            arm(b, then)
            b.emit(f"jmp {after}")
    else:
        arm(b, then)
    b.place(after)


@structured
def if_else(b):
    """The arms give one value to the join, by a phi or by writing one register."""
    yes, no, join = (b.new_label(stem) for stem in ("yes", "no", "join"))
    kind, by_phi = b.pick(INT, INT, BOOL, POINT, ANY), b.chance(0.5)
    result, entries = b.destination(kind), []
    shared = b.value(kind) if b.chance(0.25) else None
    branch(b, yes, no)
    for label in (yes, no):
        b.place(label)
        with b.nested():
            if b.chance(0.7):
                b.statements(2)
            value = shared or (new_point(b) if kind == POINT and b.chance(0.5) else b.value(kind))
            if not by_phi:
                b.emit(f"{result} = mov {value}")
            entries.append(f"[{b.here()}: {value}]")
            if label == yes or b.chance(0.3):
                b.emit(f"jmp {join}")
    b.place(join)
    if by_phi:
        b.random.shuffle(entries)
        for to in [result, b.fresh(kind)][: b.pick(1, 1, 2)]:
            b.assign(kind, f"phi {', '.join(entries)}", to)
    b.define(result)


@structured
def range_test(b):
    """`0 <= i && i < n`, where `n` may be negative unless it is a length."""
    low, inside, after = (b.new_label(stem) for stem in ("low", "inside", "after"))
    at, array = b.register(INT), b.register(ARRAY)
    is_length = b.chance(0.6)
    limit = b.assign(INT, f"len {array}", b.fresh(INT)) if is_length else b.value(INT)
    lower = b.pick(f"le 0, {at}", f"ge {at}, 0", f"ge {at}, 0", f"gt {at}, 0")
    if b.chance(0.4):
        above = b.assign(BOOL, lower, b.fresh(BOOL))
        below = b.assign(BOOL, f"lt {at}, {limit}", b.fresh(BOOL))
        b.emit(f"br {b.assign(BOOL, f'and {above}, {below}')}, {inside}, {after}")
    else:
        b.emit(b.pick(f"br {lower}, {low}, {after}", f"br lt {at}, 0, {after}, {low}"))
        b.place(low)
        if b.chance(0.15):
            b.emit("print 0")
        b.emit(
            b.pick(
                f"br lt {at}, {limit}, {inside}, {after}", f"br ge {at}, {limit}, {after}, {inside}"
            )
        )
    b.place(inside)
    with b.nested():
        b.emit(f"print {b.assign(INT, f'load {array}[{at}]') if is_length else at}")
    b.place(after)


def jumps(b):
    """Jumps to jumps, and a branch whose two edges go to one block."""
    hop, landing = b.new_label("hop"), b.new_label("landing")
    values = b.value(INT), b.value(INT)
    b.here()
    ways = b.pick((hop, landing), (hop, landing), (hop, hop), (landing, landing), None)
    if ways:
        branch(b, *ways)
    else:
        b.emit(f"jmp {hop}")
    source = b.here()
    with b.out_of_line() if b.chance(0.5) else b.nested():
        b.place(hop)
        b.emit(f"jmp {landing}")
    b.place(landing)
    if b.chance(0.4):
        direct = f", [{source}: {values[1]}]" if ways and landing in ways else ""
        b.assign(INT, f"phi [{hop}: {values[0]}]{direct}")


@structured
def unreachable(b):
    after, dead = b.new_label("after"), b.new_label("dead")
    b.emit(f"jmp {after}")
    with b.nested(current_label=None):
        if b.chance(0.7):
            b.place(dead)
        b.statements(2)
        if b.current_label == dead and b.chance(0.3):
            branch(b, dead, after)
    b.place(after)


@structured
def early_exit(b):
    """A block that leaves a loop, a region or the function, in the middle of the text."""
    out, stay = b.new_label("out"), b.new_label("stay")
    if b.chance(0.7):
        b.emit(f"br eq {b.register(INT)}, {b.pick(1, 2, 3)}, {out}, {stay}")
    else:
        branch(b, out, stay)
    b.place(out)
    with b.nested():
        if b.chance(0.7):
            b.statements(1)
        if b.exits and b.chance(0.8):
            b.emit(b.pick(*b.exits))
        else:
            b.emit(f"{'throw' if b.regions or b.chance(0.2) else 'ret'} {b.value(ANY)}")
    b.place(stay)


def _protected(b, opening, *afters):
    b.emit(opening)
    with b.nested(regions=b.regions + 1, exits=[f"leave {after}" for after in afters]):
        b.statements(2)
        if b.chance(0.4):
            divide(b)
        elif b.chance(0.7):
            b.assign(INT, f"call @risky({b.register(INT)})")
        b.statements(2)
        b.emit(f"throw {b.value(ANY)}" if b.chance(0.08) else f"leave {afters[0]}")


@structured
def try_catch(b):
    handler, after = b.new_label("handler"), b.new_label("after")
    watched = b.writable(INT)
    _protected(b, f"try catch {handler}", after)
    b.place(handler)
    with b.nested():
        if b.chance(0.7):
            b.emit(f"print {b.assign(ANY, 'caught')}, {watched}")
        b.statements(2)
    b.place(after)


def phis_across_a_region(b):
    """One entry of the handler's phi stands for every instruction that may throw."""
    body, handler, after = (b.new_label(stem) for stem in ("body", "handler", "after"))
    progress, argument = b.assign(INT, f"mov {b.value(INT)}", b.fresh(INT)), b.register(INT)
    seen = b.fresh(INT)
    b.emit(f"try catch {handler}")
    b.place(body)
    b.emit(f"{progress} = call @risky({argument})", f"{progress} = call @risky({progress})")
    b.emit(f"leave {after}")
    b.place(handler)
    b.emit(f"{seen} = phi [{body}: {progress}]")
    b.place(after)
    b.emit(f"print {b.assign(INT, f'phi [{body}: {argument}], [{handler}: {seen}]')}")


@structured
def try_finally(b):
    cleanup, other, after = (b.new_label(stem) for stem in ("cleanup", "other", "after"))
    _protected(b, f"try finally {cleanup}", after, other)
    b.place(cleanup)
    with b.nested(exits=[f"jmp {after}"]):
        b.statements(3)
        b.emit(f"jmp {after}" if b.chance(0.05) else "endfinally")
    arm(b, other, most=1)
    b.place(after)


PRODUCTIONS = {
    if_then: 5,
    if_else: 5,
    range_test: 2,
    jumps: 2,
    unreachable: 1,
    early_exit: 3,
    try_catch: 3,
    phis_across_a_region: 0.2,
    try_finally: 2,
}
