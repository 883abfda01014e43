"""Reading, editing and fixing LLVM text in a few words."""

from irsight.analysis.dominators import Dominators
from irsight.analysis.verifier import verify
from irsight.engine.batch import fix_document
from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.llvm import FORMAT
from irsight.ir.editor import Editor
from irsight.ir.text import LINE_END, apply_edits
from irsight.rules.table import PASSES

X86 = 'target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"\n'
WARNINGS = frozenset(rule.name for rule in PASSES if rule.level == "warning")


def opened(text):
    chunks = FORMAT.split(text)
    assert "".join(chunk.text for chunk in chunks) == text
    return chunks, FORMAT.module(chunks)


def problems(text):
    """The line, rule, marked text and message of each. Valid functions must render unchanged."""
    chunks, module = opened(text)
    found, base = [], 0
    for chunk in chunks:
        if chunk.name is None:
            here = module.check(chunk.text)
        else:
            read = module.read(chunk.text)
            here = read.problems or list(verify(read, Dominators(read), module.operand_span))
            assert here or module.write(read) == []
        for problem in here:
            start, end = problem.span
            assert 0 <= start <= end <= len(chunk.text)
            line = len(LINE_END.findall(text, 0, base + start)) + 1
            found.append((line, problem.rule, chunk.text[start:end], problem.message))
        base += len(chunk.text)
    return found


def function(text):
    """The last function of a valid module."""
    assert problems(text) == []
    chunks, module = opened(text)
    return module.read([chunk for chunk in chunks if chunk.name][-1].text)


def body(*lines, parameters="ptr %p, i32 %x", before=""):
    return "\n".join([f"{before}define void @f({parameters}) {{", *lines, "ret void", "}", ""])


def first(line, before="", parameters="ptr %p, i32 %x"):
    """The instruction that one line is read as."""
    return function(body(line, before=before + "\n", parameters=parameters)).blocks[0].instrs[0]


def edited(text, change):
    """The module after `change(editor, statements)` on its last function."""
    chunks, module = opened(text)
    chunk = [chunk for chunk in chunks if chunk.name][-1]
    read = module.read(chunk.text)
    editor = Editor(read)
    change(editor, list(read.instructions()))
    editor.commit()
    new = apply_edits(chunk.text, module.write(read))
    result = "".join(module.link(chunks, [new if c is chunk else c.text for c in chunks]))
    assert problems(result) == []
    return result


def refactored(text, title):
    chunks, module = opened(text)
    texts = [module.refactored(c.text, title) if c.name else c.text for c in chunks]
    return "".join(module.link(chunks, texts))


def fixed(text, rules=WARNINGS):
    rewrite = fix_document(Document(FORMAT, text, Options(rules)), rules)
    assert rewrite.faults == []
    return apply_edits(text, rewrite.edits)
