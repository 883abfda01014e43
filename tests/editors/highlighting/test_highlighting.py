"""The TextMate grammars, run by VS Code's tokenizer, and the Vim syntax files, run by Neovim."""

import json
import re
from itertools import groupby
from pathlib import Path

import pytest

from tests.support import judges

pytestmark = pytest.mark.judge

HERE = Path(__file__).parent
ROOT = HERE.parents[2]

# Each kind of token, with its TextMate scopes and its Vim groups.
KINDS = {
    "directive": ("keyword.other.directive", "SpecialComment"),
    "comment": ("comment punctuation.definition.comment", "Comment"),
    "opcode": ("keyword.control.opcode", "Keyword"),
    "control": ("keyword.control", "Conditional Include"),
    "declaration": ("storage.type", "Structure"),
    "modifier": ("storage.modifier", "StorageClass"),
    "label": ("entity.name.tag.label", "Label"),
    "function": ("entity.name.function support.function", "Function"),
    "type": ("entity.name.type support.type", "Type"),
    "variable": ("variable", "Identifier"),
    "number": ("constant.numeric", "Number"),
    "literal": ("constant.language", "Constant"),
    "string": ("string constant.character", "String Character"),
    "metadata": ("entity.other.attribute-name support.class", ""),
}
MARK = re.compile("«(\\w+) (.*?)»")
HIGHLIGHTED = [("textmate", "llvm")] + [
    (highlighter, language)
    for highlighter in ("textmate", "vim")
    for language in ("jitir", "bril", "v8", "luajit")
]


def kind_of(style):
    for kind, (scopes, groups) in KINDS.items():
        if style in groups.split() or style.startswith(tuple(scopes.split())):
            return kind
    return "plain"


@pytest.fixture
def highlight(highlighter, language, tmp_path, monkeypatch):
    """Gives, for each line of a text, the kind of each character."""

    def kinds(text):
        file = tmp_path / "sample"
        file.write_text(text, encoding="utf-8")
        if highlighter == "vim":
            syntax = ROOT / "neovim" / "syntax" / f"{language}.vim"
            output = judges.output(
                "nvim", "--clean", "-n", "-l", HERE / "tokenize.lua", syntax, file
            )
        else:
            grammar = ROOT / "syntaxes" / f"{language}.tmLanguage.json"
            monkeypatch.setenv("NODE_PATH", str(ROOT / "vscode-extension" / "node_modules"))
            output = judges.output("node", HERE / "tokenize.cjs", grammar, file)
        return [
            [kind for token, style in line for kind in [kind_of(style)] * len(token)]
            for line in json.loads(output)
        ]

    return kinds


@pytest.mark.parametrize(("highlighter", "language"), HIGHLIGHTED)
def test_marked_tokens_have_their_kind(language, highlight):
    """In a sample, `«kind text»` says how `text` must be shown."""
    marked = (HERE / f"{language}.marked").read_text(encoding="utf-8")
    assert MARK.search(marked)
    wrong = []
    for line, kinds in zip(marked.splitlines(), highlight(MARK.sub(r"\2", marked)), strict=True):
        for mark in MARK.finditer(line):
            start = len(MARK.sub(r"\2", line[: mark.start()]))
            found = set(kinds[start : start + len(mark[2])])
            if found != {mark[1]}:
                wrong.append(f"{mark[0]} is {sorted(found)} in: {line}")
    assert not wrong, "\n".join(wrong)


def jitir_programs():
    return "".join(path.read_text() for path in (ROOT / "tests/programs/jitir").glob("*.jitir"))


def bril_programs():
    paths = sorted(judges.corpus("bril/benchmarks").rglob("*.bril"))[::6]
    return "".join(path.read_text() + "\n" for path in paths)


def clang_output():
    source = """
        struct Shape { virtual double area(); ~Shape(); const char *name = "a;b"; };
        double total(Shape **all, int n) {
            Shape last;
            double sum = 0;
            for (int i = 0; i < n; i++)
                switch (i % 3) { case 0: sum += all[i]->area(); break; case 1: sum /= 2; }
            return sum;
        }"""
    return judges.clang(source, "-O1", "-g", language="c++")


def node_output():
    source = """
        function* sample(a, o) {
            try { for (const k in o) yield a.push(k, `;${k}`, 1e6); } finally { o.done = 70000; }
        }
        [...sample([], {x: 1})];"""
    return judges.output("node", "--print-bytecode", "--print-bytecode-filter=sample", text=source)


def luajit_output():
    source = """
        for i = 1, 400 do
            local t = {i, x = i * 0.5, ["a;b"] = math.floor(i / 3)}
            if i > 300 then kept = t end
        end"""
    return judges.output("luajit", "-jdump=+rsT", "-", text=source)


# Where real text comes from, and a pattern whose group is a line's opcode.
REAL = {
    "jitir": (jitir_programs, r"\s+(?:%\w+ = )?(?!local|osr)([a-z]+)\b"),
    "bril": (bril_programs, r"\s+(?:[^#=]*=\s*)?([a-z]\w*)\b(?!\s*:)[^=]*;"),
    "llvm": (clang_output, r"  (?:%\S+ = )?(?:tail )?([a-z]+)\b"),
    "v8": (node_output, r".* @ +\d+ : .*?  ([A-Z]\w+)"),
    "luajit": (luajit_output, r"[\d.]{4} .*?\b([A-Z]{2,})\b"),
}


@pytest.mark.parametrize(("highlighter", "language"), HIGHLIGHTED)
def test_every_opcode_of_real_text_is_one_token(language, highlight):
    produce, pattern = REAL[language]
    text = produce()
    checked = 0
    for line, kinds in zip(text.splitlines(), highlight(text), strict=True):
        if match := re.match(pattern, line):
            runs = [kind for kind, _ in groupby(kinds[slice(*match.span(1))])]
            assert runs in (["opcode"], ["control"]), line
            checked += 1
    assert checked > 20
