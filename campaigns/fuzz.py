"""Fuzz every format: `python -m campaigns.fuzz`. It needs the `fuzz` extra.

Half of a format's time goes to mutating real files, those in IRSIGHT_CORPUS too, and half to
atheris, which is guided by the coverage of the format's code and so left out if that is compiled.
The shortest input that fails in each way is saved, beside its traceback.
"""

import argparse
import os
import signal
import sys
import time
import traceback
import zlib
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from irsight import is_compiled
from irsight.formats.catalog import CATALOG, NAMES, load_format
from tests.robustness.invariants import check_text
from tests.robustness.mutations import MAX_CHARACTERS, excerpt, mutant, mutated, real_texts

HANG_SECONDS = 10
"""Of CPU time, for one input."""
ATHERIS_SEEDS = 100
PROCESSES = get_context("spawn")


class Hang(BaseException):
    """Not an `Exception`, which the engine would catch."""


def interrupt(*_):
    raise Hang(f"no answer in {HANG_SECONDS} seconds")


def encoded(text):
    return text.encode("utf-8", "surrogateescape")


def decoded(data):
    return data.decode("utf-8", "surrogateescape")


class Trials:
    """Those of one fuzzer on one format. The counts are shared with the parent process."""

    def __init__(self, entry, fuzzer, options):
        self.entry, self.fuzzer, self.options = entry, fuzzer, options
        self.tried, self.failed = PROCESSES.RawValue("q"), PROCESSES.RawValue("q")

    def run(self):
        signal.signal(signal.SIGPROF, interrupt)
        seconds = self.options.seconds / len(FUZZERS)
        self.fuzzer(self, self.entry.name, Random(self.options.seed), seconds)

    def attempt(self, data):
        self.tried.value += 1
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            check_text(self.entry.name, decoded(data))
        except Exception, Hang:
            self.failed.value += 1
            self._save(data, traceback.format_exc())
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _save(self, data, report):
        frames = [line for line in report.splitlines() if line.startswith('  File "')]
        name = f"{self.entry.name}-{zlib.crc32(encoded(frames[-1])):08x}{self.entry.suffix}"
        path = self.options.failures / name
        if not path.exists() or len(data) < path.stat().st_size:
            path.write_bytes(data)
            path.with_suffix(".txt").write_bytes(encoded(report))


def mutation(trials, name, random, seconds):
    texts, end = real_texts(name, with_corpus=True), time.monotonic() + seconds
    while time.monotonic() < end:
        trials.attempt(encoded(mutant(random, name, texts)))


def atheris(trials, name, random, seconds):
    import atheris

    # Should the process die, libFuzzer says why here, and saves the input beside it.
    prefix = trials.options.failures / f"{name}-atheris"
    log = os.open(f"{prefix}.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    os.dup2(log, sys.stderr.fileno())
    with atheris.instrument_imports(include=[f"irsight.formats.{name}"]):
        load_format(name)

    def mutate(data, size, seed):
        if seed % 2:
            return atheris.Mutate(data, size)
        return encoded(mutated(Random(seed), name, decoded(data)))[:size]

    corpus, texts = trials.options.scratch / name, real_texts(name, with_corpus=True)
    corpus.mkdir()
    for number in range(ATHERIS_SEEDS):
        (corpus / str(number)).write_bytes(encoded(excerpt(random, name, random.choice(texts))))
    flags = {
        "max_total_time": max(1, round(seconds)),
        "max_len": MAX_CHARACTERS,
        "seed": trials.options.seed,
        "artifact_prefix": f"{prefix}-",
    }
    arguments = [name, str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, trials.attempt, custom_mutator=mutate)
    atheris.Fuzz()


FUZZERS = (mutation,) if is_compiled() else (mutation, atheris)


def passes(trials):
    """In a process of its own, since atheris never returns."""
    process = PROCESSES.Process(target=trials.run)
    process.start()
    process.join()
    died = f", then died with code {process.exitcode}" if process.exitcode else ""
    counts = f"{trials.tried.value:9,} inputs, {trials.failed.value} failed"
    print(f"{trials.entry.name:8}{trials.fuzzer.__name__:9}{counts}{died}", flush=True)
    return trials.tried.value and not trials.failed.value and not died


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="for each format")
    parser.add_argument("--formats", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--jobs", type=int, default=os.process_cpu_count())
    parser.add_argument("--seed", type=int, default=Random().randrange(1, 1 << 31))
    parser.add_argument("--failures", type=Path, default=Path("build/failures/fuzz"))
    return parser.parse_args()


def main():
    options = parse_arguments()
    if find_spec("atheris") is None:
        return "atheris is missing: pip install --editable '.[fuzz]'"
    options.failures.mkdir(parents=True, exist_ok=True)
    print(f"seed {options.seed}", flush=True)
    entries = [entry for entry in CATALOG if entry.name in options.formats]
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        options.scratch = Path(scratch)
        work = [Trials(e, fuzzer, options) for fuzzer in FUZZERS for e in entries]
        outcomes = list(pool.map(passes, work))
    return 0 if all(outcomes) else f"the failing inputs are in {options.failures}"


if __name__ == "__main__":
    sys.exit(main())
