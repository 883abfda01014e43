"""Past a limit comes a clear refusal, and below it an answer, within caps on memory and CPU."""

import json
import os
import resource
import subprocess

import pytest

from benchmarks import growth
from irsight.analysis.aliases import MAX_TERMS
from irsight.analysis.sinking import MAX_NESTED
from tests.formats.llvm.documents import body
from tests.robustness import extremes
from tests.robustness.extremes import EXTREMES, bril, jitir, luajit, v8
from tests.robustness.invariants import RULES
from tests.support.command import COMMAND
from tests.support.fixes import DEFAULT_PASSES, analysed, findings, fixed

MEMORY = 2 << 30
CPU_SECONDS = 60
IS_FULL_SIZE = bool(os.environ.get("IRSIGHT_EXTREME"))

TOO_MUCH = {
    "statement.ll": ("2,000,000", lambda: f"@t = global [9 x ptr] [{'ptr @t, ' * 500_000}]\n"),
    "arrays.ll": ("100", lambda: extremes.llvm_nested_arrays(50_000)),
    "expressions.ll": ("100", lambda: extremes.llvm_nested_expressions(20_000)),
    "stars.ll": ("100", lambda: f"declare void @f(i8{'*' * 50_000})\n"),
    "statement.bril": ("4,000,000", lambda: bril(f"print{' a' * 3_000_000};")),
    "pointers.bril": ("64", lambda: extremes.bril_nested_pointers(100_000)),
    "line.jitir": ("4,000,000", lambda: jitir(f"print {'%a, ' * 2_000_000}%a")),
    "range.jitir": ("1,024", lambda: jitir("call @f(%r0..%r999999999999)")),
    "line.v8bc": ("200,000", lambda: v8(f"Ldar {'r0, ' * 1_000_000}r0")),
    "range.v8bc": ("65,535", lambda: v8("CallUndefinedReceiver r0, r1-r99999999, [0]")),
    "line.jdump": ("50,000", lambda: luajit(2, f"   int ADD    {'+1 ' * 1_000_000}")),
}


def capped_check(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    command = [*COMMAND, "check", "--jobs=1", "--output-format=json", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused_with_its_limit(write, name):
    limit, text = TOO_MUCH[name]
    write(name, text())
    first, *_ = capped_check(name)
    assert first["level"] == "error"
    assert limit in first["message"]
    assert len(first["message"]) < 200


@pytest.mark.parametrize("extreme", EXTREMES.values(), ids=EXTREMES)
def test_an_extreme_text_is_checked_and_fixed(write, extreme):
    if IS_FULL_SIZE:
        write("text", extreme.text(extreme.size))
        found = capped_check("--fix", "--select=ALL", "--format", extreme.format, "text")
        errors = [finding["rule"] for finding in found if finding["level"] == "error"]
    else:
        text = extreme.text(extreme.size if extreme.size < 100 else extreme.size // 10)
        text = text if extreme.error else fixed(extreme.format, text, RULES)
        errors = [f.rule for _, f in findings(analysed(extreme.format, text, ())) if f.problem]
    assert errors[:1] == ([extreme.error] if extreme.error else [])


def test_findings_on_one_huge_line_share_it(write):
    write("a.ll", extremes.llvm(extremes.each(1000, "%v$N = add i32 %a, $M", " " * 4000)))
    assert len(capped_check("a.ll")) == 1000


def test_a_chain_of_20_000_dead_values_goes_in_one_run(write):
    path = write("a.ll", growth.dead_chain(20_000))
    assert capped_check("--fix") == []
    assert path.read_text().endswith("{\nentry:\n  ret i32 0\n}\n")


def test_a_chain_of_10_000_blocks_is_joined_in_one_run(write):
    before = growth.block_chain(20_000)
    path = write("a.ll", before)
    assert before.count("br label") == 10_000
    assert capped_check("--fix") == []
    kept = [line for line in before.splitlines() if "br " not in line and line[0] != "b"]
    assert path.read_text().splitlines() == kept


def test_a_value_leaves_loops_that_are_nested_too_deeply_with_those_around_them():
    text = fixed("llvm", extremes.llvm_nested_loops(70), DEFAULT_PASSES)
    assert text.index("%k69 = mul") < text.index("br ")


def test_a_long_chain_of_objects_sinks_as_far_as_the_budget_goes():
    text = fixed("jitir", growth.nested_objects(1200), DEFAULT_PASSES)
    assert (text.count("= Node {"), text.count("= new Node")) == (MAX_NESTED, 301 - MAX_NESTED)
    assert fixed("jitir", text, DEFAULT_PASSES) == text


@pytest.mark.parametrize(
    ("between", "is_dead"),
    [("", True), ("%v = load i32, ptr %p", False), ("%v = load i32, ptr @g0", False)],
)
def test_a_store_is_followed_past_those_to_a_thousand_other_globals(between, is_dead):
    stores = [f"store i32 {n}, ptr @g{n}" for n in range(1000)]
    lines = [*stores[:500], between, *stores[500:], "store i32 7, ptr @g0"]
    text = body(*lines, before="".join(f"@g{n} = global i32 0\n" for n in range(1000)))
    assert (stores[0] not in fixed("llvm", text, {"dead-store"})) == is_dead


def test_a_store_through_a_pointer_may_be_read_by_one_of_many_globals():
    loads = [f"%v{n} = load i32, ptr @g{n}" for n in range(100)]
    lines = ["store i32 1, ptr %p", *loads, "store i32 2, ptr %p"]
    text = body(*lines, before="".join(f"@g{n} = global i32 0\n" for n in range(100)))
    assert fixed("llvm", text, {"dead-store"}) == text


def test_an_address_with_too_many_indices_may_be_any_in_its_object():
    steps = [f"%q{n + 1} = getelementptr i8, ptr %q{n}, i32 %x" for n in range(MAX_TERMS + 2)]
    first, second = f"%q{MAX_TERMS + 1}", f"%q{MAX_TERMS + 2}"
    accesses = [f"store i8 1, ptr {first}", f"store i8 2, ptr {second}", "%v = load i8, ptr %q1"]
    text = body(*steps, "store i8 0, ptr %q1", *accesses, parameters="ptr %q0, i32 %x")
    assert fixed("llvm", text, {"dead-store", "redundant-load"}) == text


def test_only_so_many_nested_objects_sink_to_an_escape():
    chain = "".join(f"  %o{n + 1} = new Node {{next: %o{n}}}\n" for n in range(100))
    text = f"func @f(%c, %o0) {{\n{chain}  br %c, show, done\nshow:\n  print %o100\ndone:\n}}\n"
    _, after_branch = fixed("jitir", text, DEFAULT_PASSES).split("show:")
    assert after_branch.count("new Node") == MAX_NESTED
