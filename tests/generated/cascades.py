"""What fix-all makes of a motif: how its rounds grow with the copies, and whether it is sound."""

from unittest import mock

from irsight.engine import fixing
from tests.support import judges
from tests.support.fixes import DEFAULT_PASSES, fixed

from .motifs import LANGUAGES, written
from .soundness import GENERATING, Trial, ViolationError

FEW, MANY = 6, 24


def readings(format_name, text):
    """How often fix-all reads a function, which it does for each round."""
    with mock.patch.object(fixing, "Unit", wraps=fixing.Unit) as read:
        fixed(format_name, text, DEFAULT_PASSES)
    return read.call_count


def extra_readings(format_name, motif):
    few, many = (written(LANGUAGES[format_name], motif, copies) for copies in (FEW, MANY))
    return readings(format_name, many) - readings(format_name, few)


def tried_as_jitir(motif):
    """Raises if a fix is wrong. False if the program does not end."""
    try:
        trial = Trial(written(LANGUAGES["jitir"], motif, FEW))
    except ViolationError as error:
        if error.stage == GENERATING and "steps" in error.details:
            return False
        raise
    trial.check()
    return True


def tried_as_llvm(motif):
    """The same, for fix-all alone. One with a loop is left out."""
    text = written(LANGUAGES["llvm"], motif, FEW)
    if "%head" in text:
        return False
    code, output = judges.lli(text)
    assert code == 0, text
    assert judges.lli(fixed("llvm", text)) == (code, output), text
    return True
