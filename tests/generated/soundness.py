"""The property: no fix changes what a program does, breaks it, or loses a comment."""

from collections import Counter

from irsight.analysis.dominators import Dominators
from irsight.analysis.verifier import verify
from irsight.engine.batch import analyse_all, fix_diagnostic, fix_document
from irsight.engine.document import Document
from irsight.engine.unit import Options
from irsight.formats.jitir import FORMAT
from irsight.ir.text import apply_edits
from irsight.rules.rule import Level
from irsight.rules.table import PASSES

from .behaviour import observe, read_functions

ALL_RULES = frozenset(rule.name for rule in PASSES)
DEFAULT_RULES = frozenset(rule.name for rule in PASSES if rule.level is not Level.HINT)
FIX_ALL = {"fix-all": DEFAULT_RULES, "fix-all with every rule": ALL_RULES}
GENERATING, ANALYSING = "generating", "analysing"


class ViolationError(AssertionError):
    """`stage` is a rule whose fix was applied alone, a key of FIX_ALL, GENERATING or ANALYSING."""

    def __init__(self, stage, symptom, details="", fixed=""):
        super().__init__(f"{stage}: {symptom}\n{details}\n{fixed}")
        self.stage, self.symptom, self.details, self.fixed = stage, symptom, details, fixed


class Trial:
    def __init__(self, text, *, optimistic=True):
        self.text = text
        self._optimistic = optimistic
        self._behaviour = observe(_valid_functions(text, GENERATING))
        for run, (_, _, stop) in self._behaviour.items():
            if stop:
                raise ViolationError(GENERATING, "the program faults", f"{run}: {stop}")

    def check(self, choose=list):
        """Returns how often each rule fired. `choose` picks the fixes to try alone from a list."""
        fired = self.check_single_fixes(choose)
        for stage in FIX_ALL:
            self.check_fix_all(stage)
        return fired

    def check_single_fixes(self, choose=list):
        document = self._document(self.text)
        analyse_all(document)
        parts = document.parts.all
        _refuse_faults(ANALYSING, [fault for part in parts for fault in part.report.faults])
        found = [(part, diagnostic) for part in parts for diagnostic in part.report.diagnostics]
        for part, diagnostic in choose([pair for pair in found if pair[1].fix_title]):
            written = part.chunk.text[slice(*diagnostic.span)]
            about = f"`{written}` in {part.chunk.name}: {diagnostic.message}"
            rewrite = fix_diagnostic(document, part, diagnostic)
            if self._judge(diagnostic.rule, rewrite, about) == self.text:
                raise ViolationError(diagnostic.rule, "the fix changes nothing", about)
        return Counter(diagnostic.rule for _, diagnostic in found)

    def check_fix_all(self, stage):
        fixed = self._judge(stage, fix_document(self._document(self.text), FIX_ALL[stage]))
        again = fix_document(self._document(fixed), FIX_ALL[stage])
        _refuse_faults(stage, again.faults, fixed)
        if again.edits:
            raise ViolationError(stage, "a second run changes more", str(again.edits), fixed)

    def _document(self, text):
        return Document(FORMAT, text, Options(ALL_RULES, self._optimistic))

    def _judge(self, stage, rewrite, about=""):
        _refuse_faults(stage, rewrite.faults, about)
        fixed = apply_edits(self.text, rewrite.edits)
        if _comments(fixed) != _comments(self.text):
            raise ViolationError(stage, "the comments differ", about, fixed)
        behaviour = observe(_valid_functions(fixed, stage))
        for run, expected in self._behaviour.items():
            if (found := behaviour.get(run)) != expected:
                details = f"{about}\nrun: {run}\nbefore: {expected}\nafter:  {found}"
                raise ViolationError(stage, "the behaviour differs", details, fixed)
        return fixed


def _valid_functions(text, stage):
    functions = read_functions(text)
    module = FORMAT.module([])
    problems = [
        p for chunk in FORMAT.split(text) if not chunk.name for p in module.check(chunk.text)
    ]
    for function in functions.values():
        problems += function.problems or verify(function, Dominators(function), module.operand_span)
    if problems:
        raise ViolationError(stage, "the text is invalid", problems[0].message, text)
    return functions


def _refuse_faults(stage, faults, about=""):
    if faults:
        raise ViolationError(
            stage, "the engine faults", f"{about}\n{faults[0].message}\n{faults[0].details}"
        )


def _comments(text):
    return Counter(text[start:end] for start, end in FORMAT.comments(text))
