"""Programs that grow in one direction, each as a function of a size."""

from tests.generated import motifs


def _llvm(body, parameters="i32 %a, i1 %c, ptr %p"):
    return "\n".join(
        ["declare void @use(i32)", f"define i32 @f({parameters}) {{", "entry:", *body, "}", ""]
    )


def _jitir(body):
    return "\n".join(["declare @use", "func @f(%a, %c, %p) {", *body, "}", ""])


def many_functions(size):
    body = "  %s = alloca i32\n  store i32 %a, ptr %s\n  %v = load i32, ptr %s\n"
    calls = [
        f"  %r = call i32 @f{n // 2}(i32 %v)\n" if n else "  %r = add i32 %v, 0\n"
        for n in range(size // 5)
    ]
    return "".join(
        f"define i32 @f{n}(i32 %a) {{\n{body}{call}  ret i32 %r\n}}\n"
        for n, call in enumerate(calls)
    )


def dead_chain(size):
    chain = [f"  %v{n + 1} = mul i32 %v{n}, %a" for n in range(size)]
    return _llvm(["  %v0 = add i32 %a, 1", *chain, "  ret i32 0"])


def constant_chain(size):
    chain = [f"  %v{n + 1} = add i32 %v{n}, 3" for n in range(size)]
    return _llvm(["  %v0 = add i32 1, 1", *chain, f"  ret i32 %v{size}"])


def block_chain(size):
    blocks = [f"  call void @use(i32 {n})\n  br label %b{n}\nb{n}:" for n in range(size // 2)]
    return _llvm([*blocks, "  ret i32 0"])


def diamonds(size):
    """One slot, written in an arm of each."""
    blocks = [
        f"  %v{n} = load i32, ptr %s\n  %c{n} = icmp sgt i32 %v{n}, {n}\n"
        f"  br i1 %c{n}, label %t{n}, label %j{n}\nt{n}:\n  %w{n} = mul i32 %v{n}, %a\n"
        f"  store i32 %w{n}, ptr %s\n  br label %j{n}\nj{n}:"
        for n in range(size // 6)
    ]
    start = ["  %s = alloca i32", "  store i32 %a, ptr %s"]
    return _llvm([*start, *blocks, "  %r = load i32, ptr %s", "  ret i32 %r"])


def early_exits(size):
    blocks = [
        f"  %c{n} = icmp eq i32 %a, {n}\n  br i1 %c{n}, label %t{n}, label %j{n}\n"
        f"t{n}:\n  br label %out\nj{n}:"
        for n in range(size // 3)
    ]
    entries = ", ".join(f"[ {n}, %t{n} ]" for n in range(size // 3))
    return _llvm([*blocks, "  ret i32 0", "out:", f"  %r = phi i32 {entries}", "  ret i32 %r"])


def slots(size):
    count = size // 4
    made = [f"  %s{n} = alloca i32" for n in range(count)]
    stored = [f"  store i32 {n}, ptr %s{n}" for n in range(count)]
    read = [f"  %v{n} = load i32, ptr %s{n}\n  call void @use(i32 %v{n})" for n in range(count)]
    return _llvm([*made, *stored, *read, "  ret i32 0"])


def stores(size):
    count = size // 3
    first = [
        f"  %q{n} = getelementptr i8, ptr %p, i64 {n}\n  store i8 1, ptr %q{n}"
        for n in range(count)
    ]
    again = [f"  store i8 2, ptr %q{n}" for n in range(count)]
    return _llvm([*first, *again, "  ret i32 0"])


def stores_in_arms(size):
    blocks = [
        f"  %c{n} = icmp eq i32 %a, {n}\n  br i1 %c{n}, label %t{n}, label %j{n}\nt{n}:\n"
        f"  %q{n} = getelementptr i32, ptr %p, i64 {n}\n  store i32 1, ptr %q{n}\n"
        f"  br label %j{n}\nj{n}:"
        for n in range(size // 5)
    ]
    return _llvm([*blocks, "  ret i32 0"])


def loops(size):
    blocks = [
        f"  br label %h{n}\nh{n}:\n"
        f"  %i{n} = phi i32 [ 0, %{f'e{n - 1}' if n else 'entry'} ], [ %n{n}, %h{n} ]\n"
        f"  %k{n} = mul i32 %a, {n + 2}\n  call void @use(i32 %k{n})\n  %n{n} = add i32 %i{n}, 1\n"
        f"  %c{n} = icmp slt i32 %n{n}, %a\n  br i1 %c{n}, label %h{n}, label %e{n}\ne{n}:"
        for n in range(size // 7)
    ]
    return _llvm([*blocks, "  ret i32 0"])


def many_globals(size):
    count = size // 3
    reads = [f"  %v{n} = load i32, ptr @g{n}\n  call void @use(i32 %v{n})" for n in range(count)]
    body = [*(f"  store i32 %a, ptr @g{n}" for n in range(count)), *reads, "  ret i32 0"]
    return "".join(f"@g{n} = global i32 0\n" for n in range(count)) + _llvm(body)


def address_chain(size):
    chain = [
        f"  %q{n + 1} = getelementptr i32, ptr %q{n}, i32 %a\n  store i32 {n}, ptr %q{n + 1}"
        for n in range(size // 2)
    ]
    return _llvm([*chain, "  ret i32 0"], "i32 %a, ptr %q0")


def switch(size):
    """Each case sets a variable, and so becomes a block that only jumps."""
    count = size // 3
    cases = [f"    i32 {n}, label %b{n}" for n in range(count)]
    blocks = [f"b{n}:\n  store i32 {n % 2}, ptr %s\n  br label %end" for n in range(count)]
    start = ["  %s = alloca i32", "  store i32 0, ptr %s", "  switch i32 %a, label %end ["]
    return _llvm(
        [*start, *cases, "  ]", *blocks, "end:", "  %r = load i32, ptr %s", "  ret i32 %r"]
    )


def one_condition(size):
    blocks = [
        f"  br i1 %c, label %t{n}, label %j{n}\nt{n}:\n  call void @use(i32 {n})\n"
        f"  br label %j{n}\nj{n}:"
        for n in range(size // 3)
    ]
    return _llvm([*blocks, "  ret i32 0"])


def registers(size):
    count = size // 3
    made = [f"  %t{n} = add %a, {n}\n  %r{n} = mov %t{n}" for n in range(count)]
    return _jitir([*made, *(f"  print %r{n}" for n in range(count))])


def move_chain(size):
    chain = [f"  %r{n + 1} = mov %r{n}" for n in range(size)]
    return _jitir(["  %r0 = add %a, 1", *chain, f"  ret %r{size}"])


def reassigned(size):
    """A few registers, written again in an arm of each diamond."""
    blocks = [
        f"  br lt %a, {n}, t{n}, j{n}\nt{n}:\n  %t = mul %a, %c\n  %a = mov %t\nj{n}:\n  print %a"
        for n in range(size // 4)
    ]
    return _jitir(blocks)


def objects(size):
    made = [
        f"  %o{n} = new Point {{x: %a}}\n  %c = lt %a, {n}\n  guard %c else @use(%o{n})\n"
        f"  %x = load %o{n}.x\n  %a = mul %x, %x"
        for n in range(size // 5)
    ]
    return _jitir([*made, "  ret %a"])


def nested_objects(size):
    chain = [f"  %o{n + 1} = new Node {{next: %o{n}}}" for n in range(size // 4)]
    return _jitir(["  %o0 = new Node {}", *chain, f"  guard %c else @use(%o{size // 4})"])


def repeated(format_name, motif, lines):
    language = motifs.LANGUAGES[format_name]
    one, two = (motifs.written(language, motif, copies).count("\n") for copies in (1, 2))
    return motifs.written(language, motif, max(lines // (two - one), 1))


GROWTHS = {
    ".ll": [
        many_functions,
        dead_chain,
        constant_chain,
        block_chain,
        diamonds,
        early_exits,
        slots,
        stores,
        stores_in_arms,
        loops,
        many_globals,
        address_chain,
        switch,
        one_condition,
    ],
    ".jitir": [registers, move_chain, reassigned, objects, nested_objects],
}
