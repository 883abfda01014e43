"""Shrink a failing program by dropping functions and lines."""

from irsight.formats.jitir import FORMAT

from .soundness import FIX_ALL, GENERATING, Trial, ViolationError


def reduced(text, is_interesting):
    """No single function, and no run of up to three lines, can be dropped from the result."""
    while True:
        before = text
        text = _without_runs([chunk.text for chunk in FORMAT.split(text)], 1, is_interesting)
        for length in (8, 3, 2, 1):
            text = _without_runs(text.splitlines(keepends=True), length, is_interesting)
        if text == before:
            return text


def _without_runs(pieces, length, is_interesting):
    end = len(pieces)
    while end >= length:
        shorter = pieces[: end - length] + pieces[end:]
        if is_interesting("".join(shorter)):
            pieces, end = shorter, end - length
        else:
            end -= 1
    return "".join(pieces)


def minimized(text, violation, *, optimistic=True):
    """A small program that fails in the same way, and its violation."""
    stage, latest = violation.stage, violation

    def fails_alike(candidate):
        nonlocal latest
        try:
            trial = Trial(candidate, optimistic=optimistic)
            if stage in FIX_ALL:
                trial.check_fix_all(stage)
            else:
                trial.check_single_fixes(lambda found: [f for f in found if f[1].rule == stage])
        except ViolationError as error:
            if (error.stage, error.symptom) == (stage, violation.symptom):
                latest = error
                return True
        return False

    # Dropping lines from a faulty program would only find other faults.
    return (text if stage == GENERATING else reduced(text, fails_alike)), latest


def described(text, violation):
    """The program, still runnable, with what went wrong in comments after it."""
    report = f"{violation.stage}: {violation.symptom}\n{violation.details}\n{violation.fixed}"
    return text + "\n" + "".join(f"; {line}".rstrip() + "\n" for line in report.splitlines())
