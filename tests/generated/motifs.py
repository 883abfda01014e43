"""Programs whose function `@f` is made of a few random statements, repeated or nested.

The copies share their variables, so a fix in one may make way for a fix in the next. A motif is
drawn once, and can be written as JIT IR or as the LLVM IR of a front end that does not optimize.
The programs have no fault, but a `while` may never end.
"""

from itertools import count

NUMBERS, OBJECTS, GLOBALS = "abc", "pq", "gh"
HOLE = ("hole",)
SIMPLE = ["copy", "add", "input", "print", "get", "put", "new", "alias", "link", "follow"]
SIMPLE += ["read", "write", "show", "guard"]


def draw(random):
    """A list of statements. The next copy goes where the `HOLE` is: in a body, or at the end."""
    bodies = []
    motif = _statements(random, random.randint(2, 5), 2, bodies)
    if len(bodies) > 1 and random.random() < 0.5:
        body = random.choice(bodies[1:])
        body.insert(random.randint(0, len(body)), HOLE)
    else:
        motif.append(HOLE)
    return motif


def _statements(random, length, depth, bodies):
    bodies.append(body := [])
    for _ in range(length):
        operands = {
            "v": random.choice(NUMBERS),
            "x": random.choice([*NUMBERS, "0", "1"]),
            "y": random.choice([*NUMBERS, "1"]),
            "o": random.choice(OBJECTS),
            "r": random.choice(OBJECTS),
            "g": random.choice(GLOBALS),
            "test": random.choice(["eq", "ne"]),
        }
        if depth and random.random() < 0.25:
            inner = _statements(random, random.randint(0, 2), depth - 1, bodies)
            body.append((random.choice(["if", "if", "if", "while"]), operands, inner))
        else:
            body.append((random.choice(SIMPLE), operands))
    return body


def written(language, motif, copies):
    labels = count()

    def lines(statements):
        for statement in statements:
            if statement is HOLE:
                yield HOLE
                continue
            kind, operands, *inner = statement
            n = next(labels)
            before, *after = language[kind].split("...")
            x, y = (language["operand"](operands[name], name + str(n)) for name in "xy")
            names = {**operands, "n": n, "x": x[1], "y": y[1]}
            yield before.format(**names, X=x[0], Y=y[0])
            if inner:
                yield from lines(inner[0])
                yield after[0].format(**names)

    above, below = [language["start"]], ["", language["end"]]
    for _ in range(copies):
        copy = list(lines(motif))
        above += copy[: copy.index(HOLE)]
        below += copy[: copy.index(HOLE) : -1]
    return "\n".join([*above, *reversed(below)]).replace("; ", "\n")


JITIR = {
    "start": """\
func @input() {; %n = load $inputs; %n = add %n, 1; store $inputs, %n; %n = rem %n, 3; ret %n; }
func @use(%o) {; %v = load %o.value; %o = load %o.next; %w = load %o.value; print %v, %w; ret 0; }
func @f(%a, %q) {; %b = mov 0; %c = mov 1; %p = new T {next: %q, value: 0}""",
    "end": """ret %a; }
func @main() {; store $inputs, 0; store $g, 0; store $h, 1; %a = mov 0
again:; %q = new T {value: %a}; store %q.next, %q; %r = call @f(%a, %q); call @use(%q)
%g = load $g; %h = load $h; print %r, %g, %h; %a = add %a, 1; br lt %a, 3, again, done; done:; }""",
    "operand": lambda name, _: ("", name if name.isdigit() else "%" + name),
    "copy": "%{v} = mov {x}",
    "add": "%{v} = add {x}, {y}",
    "input": "%{v} = call @input()",
    "print": "print %{v}",
    "get": "%{v} = load ${g}",
    "put": "store ${g}, {x}",
    "new": "%t = new T {{next: %{r}, value: 0}}; %{o} = mov %t",
    "alias": "%{o} = mov %{r}",
    "link": "store %{o}.next, %{r}",
    "follow": "%{o} = load %{r}.next",
    "read": "%{v} = load %{o}.value",
    "write": "store %{o}.value, {x}",
    "show": "call @use(%{o})",
    "guard": "%k = {test} {x}, {y}; guard %k else @use(%{o})",
    "if": "br {test} {x}, {y}, then{n}, end{n}; then{n}:...end{n}:",
    "while": "head{n}:; br {test} {x}, {y}, body{n}, end{n}; body{n}:...jmp head{n}; end{n}:",
}

_OBJECT = "%o{n} = load ptr, ptr %{o}; "
_OTHER = "%r{n} = load ptr, ptr %{r}; "
_FIELD = _OBJECT + "%f{n} = getelementptr i8, ptr %o{n}, i64 8; "
_TEST = (
    "{X}{Y}%k{n} = icmp {test} i32 {x}, {y}; br i1 %k{n}, label %then{n}, label %end{n}; then{n}:"
)
LLVM = {
    "start": """\
target datalayout = "e-i64:64"
@g = global i32 0; @h = global i32 1; @inputs = global i32 0; @line = constant [4 x i8] c"%d \\00"
declare ptr @malloc(i64); declare i32 @printf(ptr, ...)
define void @print(i32 %v) {; call i32 (ptr, ...) @printf(ptr @line, i32 %v); ret void; }
define i32 @input() {; %n = load i32, ptr @inputs; %m = add i32 %n, 1; store i32 %m, ptr @inputs
%r = urem i32 %m, 3; ret i32 %r; }
define void @use(ptr %o) {; %f = getelementptr i8, ptr %o, i64 8; %v = load i32, ptr %f
call void @print(i32 %v); %n = load ptr, ptr %o; %g = getelementptr i8, ptr %n, i64 8
%w = load i32, ptr %g; call void @print(i32 %w); ret void; }
define i32 @f(i32 %n, ptr %m) {; entry:
%a = alloca i32; %b = alloca i32; %c = alloca i32; %p = alloca ptr; %q = alloca ptr
store i32 %n, ptr %a; store i32 0, ptr %b; store i32 1, ptr %c; store ptr %m, ptr %q
%first = call ptr @malloc(i64 16); store ptr %m, ptr %first; store ptr %first, ptr %p
%value = getelementptr i8, ptr %first, i64 8; store i32 0, ptr %value""",
    "end": """%result = load i32, ptr %a; ret i32 %result; }
define i32 @main() {; entry:; br label %again; again:; %a = phi i32 [ 0, %entry ], [ %b, %again ]
%q = call ptr @malloc(i64 16); store ptr %q, ptr %q; %f = getelementptr i8, ptr %q, i64 8
store i32 %a, ptr %f; %r = call i32 @f(i32 %a, ptr %q); call void @use(ptr %q)
call void @print(i32 %r); %g = load i32, ptr @g; call void @print(i32 %g); %h = load i32, ptr @h
call void @print(i32 %h); %b = add i32 %a, 1; %more = icmp slt i32 %b, 3
br i1 %more, label %again, label %done; done:; ret i32 0; }""",
    "operand": lambda name, loaded: (
        ("", name) if name.isdigit() else (f"%{loaded} = load i32, ptr %{name}; ", "%" + loaded)
    ),
    "copy": "{X}store i32 {x}, ptr %{v}",
    "add": "{X}{Y}%v{n} = add i32 {x}, {y}; store i32 %v{n}, ptr %{v}",
    "input": "%v{n} = call i32 @input(); store i32 %v{n}, ptr %{v}",
    "print": "{X}call void @print(i32 {x})",
    "get": "%v{n} = load i32, ptr @{g}; store i32 %v{n}, ptr %{v}",
    "put": "{X}store i32 {x}, ptr @{g}",
    "new": _OTHER + "%o{n} = call ptr @malloc(i64 16); store ptr %r{n}, ptr %o{n}; "
    "%f{n} = getelementptr i8, ptr %o{n}, i64 8; store i32 0, ptr %f{n}; store ptr %o{n}, ptr %{o}",
    "alias": _OTHER + "store ptr %r{n}, ptr %{o}",
    "link": _OBJECT + _OTHER + "store ptr %r{n}, ptr %o{n}",
    "follow": _OTHER + "%o{n} = load ptr, ptr %r{n}; store ptr %o{n}, ptr %{o}",
    "read": _FIELD + "%v{n} = load i32, ptr %f{n}; store i32 %v{n}, ptr %{v}",
    "write": _FIELD + "{X}store i32 {x}, ptr %f{n}",
    "show": _OBJECT + "call void @use(ptr %o{n})",
    "guard": _TEST + "; " + _OBJECT + "call void @use(ptr %o{n}); ret i32 0; end{n}:",
    "if": _TEST + "...br label %end{n}; end{n}:",
    "while": "br label %head{n}; head{n}:; " + _TEST + "...br label %head{n}; end{n}:",
}
LANGUAGES = {"jitir": JITIR, "llvm": LLVM}
