"""Public test files and fresh compiler output, judged by LLVM."""

import csv
import re
from collections import Counter

import pytest

from irsight.ir import ops
from tests.formats.llvm.documents import fixed, opened, problems, refactored
from tests.support import judges

pytestmark = pytest.mark.judge

PROGRAM = """
extern "C" int printf(const char *, ...);
struct Pair { int low; double high; };
struct Noisy { int id; ~Noisy() { printf("drop %d\\n", id); } };
static int risky(int n) { if (n % 3 == 2) throw n; return n * n; }
static Pair scaled(Pair p, int by) { Pair q = p; q.low *= by; q.high /= by; return q; }
static int jump(int n) {
  static void *places[] = {&&even, &&odd};
  int total = n;
  goto *places[n & 1];
even: total += 10;
odd: return total;
}
int main() {
  int table[8], sum = 0;
  for (int i = 0; i < 8; i++) table[i] = 0;
  for (int i = 0; i < 8; i++) {
    try { Noisy n{i}; table[i] = risky(i); sum += jump(i); } catch (int e) { sum -= e; }
    switch (i) { case 1: case 4: sum += table[i]; break; default: sum++; }
  }
  Pair p = scaled({sum, 0.1}, 3);
  printf("%d %f\\n", p.low, p.high);
}
"""

IN_A_BODY_OR_A_NAME = (
    "defined with type|redefinition|undefined|numbered|indices|getelementptr|cast opcode|dominate"
    "|PHI|phi|select|cmpxchg|atomicrmw|atomic store|type for alloca|Cannot allocate"
    "|function-local|instruction opcode|clause"
    "|personality|unwind destination|for musttail call|disagree|block named|alignment is not|huge"
)


def corpus_files(wanted):
    root = judges.corpus("llvm")
    with (root / "ACCEPT.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    texts = [(row, (root / row["file"]).read_bytes()) for row in rows if wanted(row)]
    assert texts
    return [(row, data.decode("utf-8", "surrogateescape")) for row, data in texts]


def test_no_file_that_llvm_accepts_has_a_problem():
    files = corpus_files(lambda row: "ok" in (row["llvm_as_19"], row["llvm_as_22"]))
    assert {row["file"]: found[0] for row, text in files if (found := problems(text))} == {}


def test_faults_in_bodies_and_names_are_found_on_their_line():
    def wanted(row):
        return row["file"].startswith("invalid/") and re.search(
            IN_A_BODY_OR_A_NAME, row["error_19"]
        )

    missed = []
    for row, text in corpus_files(wanted):
        lines, stated = {line for line, *_ in problems(text)}, row["error_19"].split(":")[0]
        # LLVM notices some faults only at the next token, or at the later of two statements.
        if not (lines & {int(stated), int(stated) - 1} if stated.isdigit() else lines):
            missed.append(row["file"])
    assert missed == []


def test_fixes_and_names_keep_public_files_valid():
    for row, text in corpus_files(lambda row: row["llvm_as_19"] == "ok")[::8]:
        result = refactored(fixed(text), "Name numbered values")
        if result != text and (complaint := judges.llvm_as(result)):
            assert judges.llvm_as(text), f"{row['file']}: {complaint}"


@pytest.mark.parametrize("flags", ["-O0", "-O0 -g", "-O2 -g", "-O0 -fno-discard-value-names"])
def test_compiler_output_is_modelled_and_behaves_alike_once_fixed(flags):
    text = judges.clang(PROGRAM, *flags.split(), language="c++")
    assert problems(text) == []
    chunks, module = opened(text)
    functions = [module.read(chunk.text) for chunk in chunks if chunk.name]
    counts = Counter(instr.op for function in functions for instr in function.instructions())
    assert counts[ops.OPAQUE] <= 1  # The `indirectbr`.
    result = fixed(text)
    assert judges.llvm_as(result) == ""
    assert "-O2" in flags or result.count(" = alloca") < text.count(" = alloca") / 2
    before = judges.lli(text)
    assert before[0] == 0
    assert judges.lli(result) == before
