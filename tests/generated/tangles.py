"""Small programs with random edges and very few registers, so that everything interferes.

The other generator writes what a front end might. This one aims at what is hardest to get right:
objects that several registers may hold, and loops whose registers are all reassigned.
"""

from functools import partial

INTEGERS = ("%i", "%j", "%k", "%n")
OBJECTS = ("%p", "%q", "%r")
ARRAYS = ("%a", "%b")

PRELUDE = """func @exit(%p, %q, %i) {
  %same = eq %p, %q
  print %same, %i
  call @show(%p)
  store %p.x, 77
  call @show(%q)
}
func @show(%p) {
  %x = load %p.x
  %next = load %p.next
  %kept = load $kept
  %is_kept = eq %p, %kept
  print %x, %next, %is_kept
  br eq %next, null, done, more
more:
  %y = load %next.x
  %back = load %next.next
  %cycle = eq %back, %p
  print %y, %cycle
done:
}
func @main() {
  %outer = new Node {x: 5}
  %n = mov -1
again:
  %result = call @work(%n, %outer)
  print %result
  call @show(%outer)
  %kept = load $kept
  br eq %kept, null, next, kept
kept:
  call @show(%kept)
next:
  %n = add %n, 1
  br lt %n, 5, again, done
done:
}
"""


def tangle(random):
    pick = partial(_pick, random)
    labels = [f"b{number}" for number in range(random.randint(2, 7))]
    # Each program uses only some kinds of statement, or the first escape would hide the rest.
    kinds = random.sample(_STATEMENTS, random.randint(4, 11))
    lines = ["%fuel = mov 6", "%i = mov 0", "%j = add %n, 1", "%k = mov 2", "ldar %n"]
    lines += [f"{name} = {pick('new Node {x: 1}', 'new Node {x: %n}')}" for name in OBJECTS]
    lines += [
        pick("%r = mov %outer", "%r = mov %p", ""),
        "%a = array 2",
        pick("%b = mov %a", "%b = array 2"),
    ]
    for place, label in enumerate(labels):
        lines.append(f"{label}:")
        for _ in range(random.randint(0, 4)):
            lines += _filled(pick(*kinds), pick).replace("#", f"{label}_{len(lines)}").split(" | ")
        onwards = [*labels[place + 1 :], "out"]
        test = _filled(pick("lt I, V", "eq I, V", "lt I, V", "eq O, O"), pick)
        if random.random() < 0.4:
            back = pick(*labels[: place + 1])
            lines += ["%fuel = sub %fuel, 1", f"br gt %fuel, 0, {back}, {pick(*onwards[:2])}"]
        elif random.random() < 0.7:
            lines.append(f"br {test}, {onwards[0]}, {pick(*onwards)}")
    lines += [
        "out:",
        *_filled(pick("ret I", "%k = load O.x | ret %k", "ret acc", "call @show(O)"), pick).split(
            " | "
        ),
    ]
    body = "".join(f"{'' if line[-1] == ':' else '  '}{line}\n" for line in lines if line)
    return f"func @work(%n, %outer) {{\n{body}}}\n{PRELUDE}"


_STATEMENTS = (
    "I = add I, V",
    "I = mul I, V | print I",
    "I = mov V",
    "%t# = sub I, V | I = mov %t#",
    "ldar V | add V | star I",
    "print I, I",
    "O = new Node {x: V}",
    "O = new Node {x: V, next: O}",
    "%t# = new Node {x: V} | store %t#.next, O | O = mov %t#",
    "%t# = new Node {x: V} | %u# = new Node {x: V, next: %t#} | store %t#.next, %u# | "
    "%c = ne I, V | guard %c else @exit(%u#, %t#, I)",
    "%t# = new Node {x: V} | br lt I, V, keep#, on# | keep#: | store $kept, %t# | on#: | "
    "I = load %t#.x",
    "O = mov O",
    "I = load O.x | print I",
    "%t# = load O.x | print %t#",
    "%t# = mov O | I = load %t#.x | store O.x, V | I = load %t#.x | print I",
    "store O.x, V",
    "store O.next, O",
    "%c = eq O, O | print %c",
    "%c = ne I, V | guard %c else @exit(O, O, I)",
    "%c = lt %n, 3 | guard %c else @exit(%outer, %outer, I)",
    "store $kept, O",
    "call @show(O)",
    "ldar O | star O | ldar V",
    "A = array 2",
    "A = mov A",
    "store A[D], V",
    "I = load A[D] | print I",
    "%t# = and I, 1 | store A[%t#], V",
    "%t# = and I, 1 | again#: | try catch failed# | I = div V, %t# | leave on# | failed#: | "
    "%t# = mov 1 | jmp again# | on#:",
    "store O.x, V | %t# = load O.x | store O.x, I | print %t#",
    "try catch failed# | I = div V, I | store O.x, V | leave on# | failed#: | I = load O.x | on#:",
)


def _pick(random, *choices):
    return random.choice(choices)


def _filled(template, pick):
    """I, O and A stand for a register of each kind, V for any integer, and D for an index."""
    holes = {
        "I": INTEGERS[:3],
        "O": OBJECTS,
        "A": ARRAYS,
        "V": (*INTEGERS, "0", "1", "3"),
        "D": "01",
    }
    return "".join(pick(*holes[char]) if char in holes else char for char in template)
