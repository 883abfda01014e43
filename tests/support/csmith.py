"""Random C programs that print a checksum, as LLVM IR."""

import subprocess
from random import Random
from tempfile import TemporaryDirectory

from . import judges
from .fixes import analysed, fixable, fixed, fixed_alone

LEVELS = ("-O0", "-O1")
SIZE = ("--max-funcs", "4", "--max-block-depth", "4", "--max-array-dim", "2")


def compiled(seed):
    """Odd seeds are compiled at -O1, and one in five with debug information."""
    with TemporaryDirectory() as folder:  # Csmith leaves a file where it runs.
        command = [judges.tool("csmith"), "--seed", str(seed), *SIZE]
        source = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    debug = ["-g"] if seed % 5 == 0 else []
    return judges.clang(source.stdout, LEVELS[seed % 2], "-I/usr/include/csmith", *debug)


def checksum(module, seconds):
    """None if the program takes too long, as some that csmith makes never end."""
    try:
        command = [judges.tool("lli"), "-O0"]
        done = subprocess.run(
            command, input=module, capture_output=True, text=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return None
    return done.returncode, done.stdout, done.stderr


def check(seed, single_fixes, seconds_to_run=judges.TIMEOUT):
    """Whether the program could be judged. A wrong fix raises an AssertionError."""
    module = compiled(seed)
    expected = checksum(module, seconds_to_run)
    if expected is None or expected[0] < 0:  # A few crash before any fix.
        return False
    assert "checksum" in expected[1], expected
    results = {"fix-all": fixed("llvm", module)}
    if single_fixes:
        document = analysed("llvm", module)
        offered = fixable(document)
        # Shuffled and then keyed by rule, so that the rare rules get their turn.
        Random(seed).shuffle(offered)
        by_rule = {found.rule: (part, found) for part, found in offered}
        for rule in Random(seed).sample(sorted(by_rule), min(single_fixes, len(by_rule))):
            results[by_rule[rule][1].message] = fixed_alone(document, *by_rule[rule])
    for what, result in results.items():
        found = checksum(result, judges.TIMEOUT)
        assert found == expected, f"{what}: {found} instead of {expected}"
    return True
