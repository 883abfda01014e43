"""What one walk takes over from another is what it would have found itself."""

from random import Random

import pytest

from irsight.analysis import walks
from irsight.analysis.walks import Walk
from tests.support.fixes import described, fixed


def walked(start, edges, ends, traps, beyond):
    walk = Walk((start, 0, 0), beyond, lambda found: found)
    while stop := walk.next_stop():
        if stop[0] in traps:
            return walk.finish(failed=True)
        if stop[0] in ends:
            walk.found.append(stop[0])
            continue
        for target in edges[stop[0]]:
            walk.go_to((target, -1, 0))
    found = walk.finish()
    return found if found is None else set(found)


@pytest.mark.parametrize("seed", range(20))
def test_sharing_changes_no_outcome(seed):
    random, nodes = Random(seed), range(30)
    for _ in range(50):
        steps = (-3, -1, 1, 1, 1, 2, 2, 3)
        edges = {n: {n + s for s in random.sample(steps, 2)}.intersection(nodes) for n in nodes}
        graph, shared = (edges, random.sample(nodes, 5), random.sample(nodes, seed % 2)), {}
        for start in random.sample(nodes, len(nodes)):
            assert walked(start, *graph, shared) == walked(start, *graph, {})


def arms(statement, count, before="", after=""):
    body = "".join(
        f"  br eq %a, {n}, t{n}, j{n}\nt{n}:\n  {statement}\nj{n}:\n" for n in range(count)
    )
    return f"func @f(%a, %p) {{\n{before}{body}{after}}}\n"


MANY = 2 * walks.MAX_STEPS


def test_a_load_is_forwarded_over_more_arms_than_the_budget():
    text = arms("%v = load %p.x\n  print %v", MANY, before="  store %p.x, 7\n")
    assert len(described("jitir", text, {"redundant-load"})) == MANY
    assert fixed("jitir", text, {"redundant-load"}).count("print 7") == MANY


def test_but_not_past_an_arm_that_stores_another_value():
    text = arms("%v = load %p.x\n  print %v", MANY, before="  store %p.x, 7\n")
    text = text.replace("j99:", "  store %p.x, 8\nj99:")
    assert len(described("jitir", text, {"redundant-load"})) == 100


@pytest.mark.parametrize(("ending", "dead"), [("store %p.x, 0", MANY), ("ret", 0)])
def test_stores_in_more_arms_than_the_budget(ending, dead):
    text = arms("store %p.x, %a", MANY, after=f"  {ending}\n")
    assert len(described("jitir", text, {"dead-store"})) == dead


@pytest.mark.parametrize(
    ("first", "last", "is_dead"),
    [
        ("store i32 1, ptr %p", "store i32 2, ptr %p", True),
        ("store i8 1, ptr %second", "store i32 2, ptr %p", True),
        (
            "store i8 1, ptr %second",
            "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 99, i1 0)",
            True,
        ),
        ("store ptr null, ptr %p", "store ptr %p, ptr %p", True),
        ("store i32 1, ptr %p", "call void @free(ptr %p)", True),
        ("store i8 1, ptr %far", "call void @free(ptr %p)", True),
        ("store i8 1, ptr %far", "store i8 2, ptr %second", False),
        ("store i32 1, ptr %p", "store i8 2, ptr %second", False),
    ],
)
def test_a_store_is_overwritten_from_afar(first, last, is_dead):
    blocks = "".join(f"  br label %b{n}\nb{n}:\n" for n in range(50))
    start = "declare void @free(ptr)\ndefine void @f(ptr %p) {\n"
    start += "  %second = getelementptr i8, ptr %p, i64 1\n"
    start += "  %far = getelementptr i8, ptr %p, i64 4000000000"
    text = f"{start}\n  {first}\n{blocks}  {last}\n  ret void\n}}\n"
    found = [finding.marked for finding in described("llvm", text, {"dead-store"})]
    assert found == [first] * is_dead
