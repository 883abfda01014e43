"""`irsight cfg`, and the graph that the editor shows too."""

import re
from xml.etree import ElementTree

import pytest

from tests.support import judges
from tests.support.command import BROKEN, CLEAN

SHAPES = """\
; A comment, so that lines count from the top of the file.
func @shapes(%n) {
  %i = mov 0
  br true, outer, never
never:
  print 1
outer:
  %unused = mul %n, %n
inner:
  %i = add %i, 1
  br lt %i, 5, inner, next
next:
  br lt %i, %n, outer, done
done:
  try catch failed
  leave out
failed:
  throw 1
out:
  ret %i
}
"""
LABEL = r"</td>&amp;\\N\22<b>"
HOSTILE = f'define void @"<a>"() {{\n  br label %"{LABEL}"\n"{LABEL}":\n  ret void\n}}\n'


def classes(dot):
    """Of each block by its line, and of each edge by the lines of its ends."""
    nodes = re.findall(r'(b\d+) \[id="line-(\d+)".*? class="([^"]*)"', dot)
    lines = {name: int(line) for name, line, _ in nodes}
    edges = re.findall(r'(b\d+) -> (b\d+) \[class="([^"]*)"', dot)
    found = {int(line): words for _, line, words in nodes}
    found |= {(lines[source], lines[target]): words for source, target, words in edges}
    return {key: set(words.split()) for key, words in found.items()}


def test_blocks_and_edges_are_classed(irsight, write):
    write("a.jitir", SHAPES)
    found = classes(irsight("cfg", "a.jitir").out)

    def having(word):
        return {key for key, words in found.items() if word in words}

    assert having("entry") == {3}
    assert having("exit") == {17, 19}
    assert having("unreachable") == {5}
    assert having("finding") >= {3, 7}
    assert 19 not in having("finding")
    assert having("dead") == {(3, 5), (5, 7)}
    assert having("back") == {(9, 9), (12, 7)}
    assert having("handler") == {(14, 17)}


def test_loops_nest_as_clusters(irsight, write):
    write("a.jitir", SHAPES)
    outline = re.findall(r"subgraph|(?<=line-)\d+|(?<=  )\}", irsight("cfg", "a.jitir").out)
    assert outline[outline.index("subgraph") :] == [
        "subgraph",
        "7",
        "12",
        "subgraph",
        "9",
        "}",
        "}",
    ]


def test_a_huge_block_is_abridged_but_keeps_its_finding(irsight, write):
    prints = "  print 1\n" * 500
    write("a.jitir", f"func @f(%x) {{\n{prints}  %unused = add %x, 1\n{prints}  ret\n}}\n")
    dot = irsight("cfg", "a.jitir").out
    assert dot.count("<tr>") < 30
    assert re.search("490 more.*%unused.*dead-code.*491 more.*ret", dot)


def test_a_function_is_chosen_with_or_without_its_sigil(irsight, write):
    write("a.jitir", CLEAN + SHAPES + BROKEN)
    assert irsight("cfg", "a.jitir").out.count("digraph") == 3
    one = irsight("cfg", "a.jitir", "--function", "shapes").out
    assert one == irsight("cfg", "a.jitir", "--function", "@shapes").out
    assert one.count("digraph") == 1
    done = irsight("cfg", "a.jitir", "--function", "shape")
    assert done.status == 2
    assert "did you mean `@shapes`?" in done.err


def test_a_function_that_cannot_be_read_says_why(irsight, write):
    write("a.jitir", "func @f() {\n  jump\n}\n")
    assert "line 2: expected" in irsight("cfg", "a.jitir").out


def drawn(dot):
    done = judges.run("dot", "-Tsvg", text=dot)
    assert (done.returncode, done.stderr) == (0, b"")
    return ElementTree.fromstring(done.stdout)


@pytest.mark.judge
def test_graphviz_passes_on_ids_and_classes(irsight, write):
    write("a.jitir", SHAPES)
    groups = list(drawn(irsight("cfg", "a.jitir").out).findall(".//{*}g[@class]"))
    assert {group.get("id"): group.get("class") for group in groups}["line-19"] == "node block exit"
    assert [group.get("class") for group in groups].count("cluster loop") == 2


@pytest.mark.judge
def test_graphviz_can_lay_out_real_loops(irsight, write):
    source = "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>\n"
    write("a.ll", judges.clang(source, "-O2", "-DSTBI_NO_SIMD"))
    svg = drawn(irsight("cfg", "a.ll", "--function", "stbi__build_huffman").out)
    assert len(svg.findall(".//{*}g[@class='cluster loop']")) > 2


@pytest.mark.judge
def test_graphviz_draws_names_as_they_are_written(irsight, write):
    write("a.ll", HOSTILE)
    texts = [text.text for text in drawn(irsight("cfg", "a.ll").out).findall(".//{*}text")]
    assert f'br label %"{LABEL}"' in texts
    assert any("<a>" in text for text in texts)
