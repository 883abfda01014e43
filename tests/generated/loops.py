"""Productions for loops. Each counts a register that nothing else writes, so each ends."""

from contextlib import contextmanager

from .builder import ARRAY, BOOL, COUNTER, INT, POINT, SHORTEST, kind_of
from .control import branch, early_exit, structured
from .memory import guard, load, new_point, side_exit
from .scalars import arithmetic, divide


def _small_limit(b):
    """Often zero, so that what a hoist runs too early shows."""
    if b.chance(0.4):
        return str(b.pick(0, 1, 2, 3, 4))
    return _masked(b)


@contextmanager
def _counting(b, start, test, limit, step):
    """A loop that is tested at the top, or once before it and then at the bottom."""
    head, body, done = (b.new_label(stem) for stem in ("head", "body", "done"))
    counter = b.assign(COUNTER, f"mov {start}", b.fresh(COUNTER))
    go_on = f"br {test} {counter}, {limit}, {body}, {done}"
    at_top = b.chance(0.6)
    if at_top:
        b.place(head)
    if b.chance(0.25):
        b.emit(f"br {b.assign(BOOL, f'{test} {counter}, {limit}', b.fresh(BOOL))}, {body}, {done}")
    else:
        b.emit(go_on)
    b.place(body)
    with b.nested(exits=[*b.exits, f"jmp {done}"]):
        yield counter
        b.emit(f"{counter} = {'add' if step > 0 else 'sub'} {counter}, {abs(step)}")
        b.emit(f"jmp {head}" if at_top else go_on)
    b.place(done)
    if b.chance(0.3):
        b.emit(f"print {counter}")


def _body(b, most):
    """What might be hoisted comes first in some loops, and behind an effect or exit in others."""
    if b.chance(0.3):
        b.statements(1)
    if b.chance(0.6):
        with b.nested(scope=[r for r in b.scope if kind_of(r) != COUNTER], depth=b.depth):
            b.pick(arithmetic, divide, load, load, guard)(b)
            b.emit(f"print {b.scope[-1]}")
    if b.chance(0.3):
        early_exit(b)
    b.statements(most)


def _second_entry(b, head):
    """An `osr` block that sets every register in scope. Returns its label, or None."""
    if b.regions or b.depth or not b.chance(0.3):
        return None
    with b.out_of_line():
        label = b.place(b.new_label("warm"))
        b.emit(f"osr {', '.join(b.scope)}", "store $count, 1")
        b.emit(f"store $kept, {b.register(POINT)}", f"jmp {head}")
    return label


@structured
def while_loop(b):
    with _counting(b, 0, "lt", _small_limit(b), 1):
        _body(b, 3)


@structured
def do_loop(b):
    head, done, limit = b.new_label("head"), b.new_label("done"), _small_limit(b)
    carried = new_point(b) if b.chance(0.3) else None
    counter = b.assign(COUNTER, "mov 0", b.fresh(COUNTER))
    _second_entry(b, head)
    b.place(head)
    with b.nested(exits=[*b.exits, f"jmp {done}"]):
        _body(b, 3)
        if carried:
            x = b.assign(INT, f"load {carried}.x")
            b.emit(f"{carried} = new Point {{x: {b.assign(INT, f'add {x}, 1')}, y: {counter}}}")
        b.emit(f"{counter} = add {counter}, 1", f"br lt {counter}, {limit}, {head}, {done}")
    b.place(done)
    if carried:
        b.emit(f"print {b.assign(INT, f'load {carried}.x')}")


@structured
def phi_loop(b):
    """Twin counters or nearly so, two values that trade places, and a carried object."""
    head, latch, done = (b.new_label(stem) for stem in ("head", "latch", "done"))
    limit, counter, twin = _small_limit(b), b.fresh(COUNTER), b.fresh(COUNTER)
    stepped, twin_stepped = b.fresh(COUNTER), b.fresh(COUNTER)
    phis = [(counter, "0", stepped), (twin, b.pick("0", "0", "0", "1"), twin_stepped)]
    if b.chance(0.3):
        one, other = b.fresh(INT), b.fresh(INT)
        phis += [(one, b.value(INT), other), (other, b.value(INT), b.pick(one, other))]
    if renewed := b.chance(0.4) and b.fresh(POINT):
        phis.append((carried := b.fresh(POINT), new_point(b), renewed))
    entry, warm = b.here(), _second_entry(b, head)
    b.place(head)
    for result, first, then in phis:
        entered = f", [{warm}: {b.pick(first, '1') if result == twin else first}]" if warm else ""
        b.assign(None, f"phi [{entry}: {first}], [{latch}: {then}]{entered}", result)
    with b.nested(exits=[*b.exits, f"jmp {done}"]):
        _body(b, 2)
        b.place(latch)
        if renewed:
            x = b.assign(INT, f"load {carried}.y", b.fresh(INT))
            b.emit(f"{renewed} = new Point {{x: {x}, y: {twin}}}")
        b.emit(f"{stepped} = add {counter}, 1", f"{twin_stepped} = add {b.pick(1, 1, 2)}, {twin}")
        b.emit(f"br lt {stepped}, {limit}, {head}, {done}")
    b.place(done)
    b.emit(f"print {', '.join(result for result, *_ in phis[1:])}")


@structured
def irreducible_loop(b):
    left, right, done = (b.new_label(stem) for stem in ("left", "right", "done"))
    counter = b.assign(COUNTER, "mov 0", b.fresh(COUNTER))
    branch(b, left, right)
    for label, other in ((left, right), (right, left)):
        b.place(label)
        with b.nested(exits=[*b.exits, f"jmp {done}"]):
            b.statements(2)
            b.emit(f"{counter} = add {counter}, 1", f"br lt {counter}, 4, {other}, {done}")
    b.place(done)


def _private_array(b):
    """Another name for an array, which the loop's body does not know and so cannot write."""
    name = b.fresh(ARRAY)
    b.emit(f"{name} = mov {b.register(ARRAY)}")
    return name


@structured
def checked_loop(b):
    """A bounds check that always passes, or one that is off by one and must stay."""
    array = _private_array(b)
    length = b.assign(COUNTER, f"len {array}", b.fresh(COUNTER))
    last = b.assign(COUNTER, f"sub {length}, 1", b.fresh(COUNTER))
    bounds = b.pick(
        *[(0, "lt", length, 1)] * 4,
        (0, "le", last, 1),
        (1, "lt", length, 2),
        (last, "ge", 0, -1),
        (0, "le", length, 1),
        (-1, "lt", length, 1),
        (length, "gt", 0, -1),
        (last, "ge", -1, -1),
    )
    with _counting(b, *bounds) as at:
        if b.chance(0.2):
            at = b.assign(COUNTER, f"add {at}, {b.pick(1, -1)}", b.fresh(COUNTER))
        if b.chance(0.5):
            length = b.assign(COUNTER, f"len {array}", b.fresh(COUNTER))
        inside = b.assign(BOOL, f"ult {at}, {length}", b.fresh(BOOL))
        b.emit(f"guard {inside} else {side_exit(b) if b.chance(0.3) else f'@bail({at})'}")
        if b.chance(0.5):
            b.emit(f"store {array}[{at}], {b.value(INT)}")
        else:
            total = b.writable(INT)
            b.emit(f"{total} = add {total}, {b.assign(INT, f'load {array}[{at}]', b.fresh(INT))}")
        if b.chance(0.3):
            b.statements(1)


@structured
def bulk_loop(b):
    """A fill or copy: up, down, unrolled, overlapping, or spoilt by one detail."""
    to = b.register(ARRAY)
    source = b.pick(None, None, to, b.register(ARRAY), "new")
    if source == "new":
        source = b.assign(ARRAY, f"array {SHORTEST}", b.fresh(ARRAY))
        b.emit(f"store {source}[1], {b.value(INT)}", f"store {source}[2], 8")
    value, shift, unrolled = b.value(INT), b.pick(0, 0, 1, -1) if source else 0, b.chance(0.25)
    low, high = max(-shift, 0), SHORTEST - max(shift, 0)
    step = b.pick(1, 1, 1, 1, 2)
    if unrolled:
        bounds = (low, "lt", high - 1, 2)
    elif b.chance(0.3):
        bounds = b.pick((high - 1, "ge", low, -step), (high - 1, "gt", low, -step))
    elif not source and b.chance(0.5):
        bounds = (b.pick(0, 1), "lt", b.assign(COUNTER, f"len {to}", b.fresh(COUNTER)), step)
    elif not shift and b.chance(0.6):
        bounds = (b.pick(0, 0, 2), b.pick("lt", "le"), _masked(b), step)
    else:
        bounds = b.pick((low, "lt", high, step), (low, "ne", high, 1))
    with _counting(b, *bounds) as counter:
        for offset in range(1 + unrolled):
            if source:
                value = b.fresh(INT)
                b.emit(f"{value} = load {source}[{_plus(b, counter, offset + shift)}]")
            stored = counter if b.chance(0.06) else value
            b.emit(f"store {to}[{_plus(b, counter, offset)}], {stored}")
        if b.chance(0.1):
            b.emit(b.pick(f"print {counter}", f"store {to}[0], 9"))
    b.emit(f"call @list({to})")


def _masked(b):
    return b.assign(COUNTER, f"and {b.register(INT)}, {SHORTEST - 1}", b.fresh(COUNTER))


def _plus(b, counter, offset):
    return b.assign(COUNTER, f"add {counter}, {offset}", b.fresh(COUNTER)) if offset else counter


PRODUCTIONS = {
    while_loop: 4,
    do_loop: 3,
    phi_loop: 2,
    irreducible_loop: 1,
    checked_loop: 2,
    bulk_loop: 3,
}
