"""Time irsight beside opt and mlir-lsp-server: `python -m benchmarks.speed [SECTION...]`.

Prints the tables of docs/performance.md. Run it on an idle machine; only ratios carry over.
"""

import shutil
import sys
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from tests.generated import motifs
from tests.support import judges
from tests.support.luajit_dumps import dump
from tests.support.v8_listings import listing_of, npm_sources

from . import editing, processes
from .growth import GROWTHS, many_functions, repeated
from .modules import MODULES

TIMED = ("stb", "stb -O2 -g", "C++", "rustc")
DUMP_LINES = 200_000
SMALL_FILES = 2000
PIECES = 500
SIZES = (2000, 20_000)
MODES = {"check": (), "--fix": ("--fix",)}
MOTIFS = 25
FIRST_MOTIF = 10_000
"""Beyond the seeds of `make cascades`, which the rules were tuned on."""
LUA_PROGRAMS = Path(__file__).parents[1] / "tests/formats/luajit/programs"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


def written(path, text):
    path.write_bytes(text.encode("utf-8", "surrogateescape"))
    return path


def beside(seconds, opt):
    ratio = f"{opt / seconds:.1f}x sooner" if seconds < opt else f"{seconds / opt:.1f}x"
    return f"{seconds * 1000:,.{seconds < 0.1:d}f} ms ({ratio})"


def modules(folder):
    columns = {}
    for name in (name for name in TIMED if name != "rustc" or shutil.which("rustc")):
        text = MODULES[name]()
        path = written(folder / "module.ll", text)
        if (command := processes.yardstick(path)) is None:
            print(f"{name} is left out: it needs a newer `opt` on PATH", file=sys.stderr)
            continue
        *waits, megabytes = editing.latencies(text)
        opt, *times = processes.in_turns(
            partial(processes.usage, *command),
            partial(processes.check, path),
            partial(processes.fix, path),
            rounds=7,
        )
        lines = text.count("\n")
        columns[name] = [
            f"{lines:,}",
            f"{opt * 1000:,.0f} ms",
            *(beside(seconds, opt) for seconds in (*waits, *times)),
            f"{megabytes:.0f} MB",
        ]
    names = [
        "Lines",
        "`opt`",
        "Opening to first findings",
        "Edit, median",
        "Edit, 95th percentile",
        "Request, median",
        "Request, worst during analysis",
        "`irsight check`",
        "`irsight check --fix`",
        "Server memory",
    ]
    heading("", *columns)
    for cells in zip(names, *columns.values(), strict=True):
        row(*cells)


def long_editing(_):
    text = MODULES["stb"]()
    heading("On stb", "")
    row("mlir-lsp-server, for each edit", f"{editing.mlir_edit_seconds(text) * 1000:,.0f} ms")
    early, late = editing.megabytes_over_edits(text)
    row("Server memory after 500 and 5,000 edits", f"{early:.0f} MB, {late:.0f} MB")


def start_up(folder):
    small = {".ll": many_functions(25), ".jitir": GROWTHS[".jitir"][0](27)}
    lark, *times = processes.in_turns(
        partial(processes.usage, sys.executable, "-c", "import lark"),
        *(partial(processes.check, written(folder / f"small{s}", t)) for s, t in small.items()),
        rounds=31,
    )
    heading("Start-up", "Time", "Over `import lark`")
    row("`import lark`", f"{lark * 1000:.0f} ms", "")
    for suffix, seconds in zip(small, times, strict=True):
        row(f"30 lines of `{suffix}`", f"{seconds * 1000:.0f} ms", f"{seconds / lark:.2f}x")


def cut_up(module, folder):
    """Each file gets a function or so, with the declarations that it needs."""
    folder.mkdir()
    judges.output("llvm-split", f"-j={PIECES}", "-o", folder / "piece", module, text="")
    for piece in sorted(folder.iterdir()):
        judges.output("opt", "-S", "-passes=globaldce", piece, "-o", f"{piece}.ll", text="")
        piece.unlink()
    return folder


def other_inputs(folder):
    stb = MODULES["stb"]()
    v8 = listing_of(judges.tool("node"), npm_sources(), "--no-ignition-reo")
    traces = "".join(dump(program) for program in sorted(LUA_PROGRAMS.glob("*.lua")))
    (many := folder / "many").mkdir()
    for number in range(SMALL_FILES):
        written(
            many / f"{number}.ll", many_functions(25 + number % 40).replace("@f", f"@f{number}_")
        )
    inputs = {
        "stb": written(folder / "stb.ll", stb),
        "V8 listing": written(folder / "npm.v8bc", v8),
        "LuaJIT dump": written(
            folder / "all.jdump", traces * (DUMP_LINES // traces.count("\n") + 1)
        ),
        f"{SMALL_FILES:,} small files": many,
        "the same, as one file": written(
            folder / "joined.ll",
            "".join(path.read_text("ascii") for path in sorted(many.iterdir())),
        ),
    }
    inputs[f"stb, cut into {PIECES} files"] = cut_up(inputs["stb"], folder / "pieces")
    times = processes.in_turns(*(partial(processes.check, p) for p in inputs.values()), rounds=5)
    heading("`irsight check` of", "Lines", "Lines a second")
    for (name, path), seconds in zip(inputs.items(), times, strict=True):
        files = path.iterdir() if path.is_dir() else [path]
        lines = sum(file.read_bytes().count(b"\n") for file in files)
        row(name, f"{lines:,}", f"{lines / seconds:,.0f}")


def growth_ratios(folder, suffix, grow, flags, pairs):
    """Of time and of memory, each the median of some pairs of runs."""
    warm_up, *paths = (written(folder / f"{n}{suffix}", grow(n)) for n in (30, *SIZES))
    runs = [
        [processes.after_start_up(path, warm_up, *flags) for path in paths] for _ in range(pairs)
    ]
    return (
        median(large.seconds / small.seconds for small, large in runs),
        median(large.megabytes / small.megabytes for small, large in runs),
    )


def growth(folder):
    heading(
        "Ten times the size", "`check`, time", "`check`, memory", "`--fix`, time", "`--fix`, memory"
    )
    for suffix, growths in GROWTHS.items():
        for grow in growths:
            ratios = (
                growth_ratios(folder, suffix, grow, flags, pairs=5) for flags in MODES.values()
            )
            row(grow.__name__.replace("_", " "), *(f"{cell:.1f}x" for cell in chain(*ratios)))


def motif_growth(folder):
    drawn = (motifs.draw(Random(seed)) for seed in count(FIRST_MOTIF))
    flat = list(islice((motif for motif in drawn if motif[-1] is motifs.HOLE), MOTIFS))
    heading(f"{MOTIFS} motifs, ten times the size", "Median", "Highest", "Over 13x")
    for name, suffix in (("llvm", ".ll"), ("jitir", ".jitir")):
        for mode, flags in MODES.items():
            growths = (partial(repeated, name, motif) for motif in flat)
            times = [growth_ratios(folder, suffix, grow, flags, pairs=3)[0] for grow in growths]
            over = sum(ratio > 13 for ratio in times)
            row(f"`{suffix}`, `{mode}`", f"{median(times):.1f}x", f"{max(times):.1f}x", over)


SECTIONS = {
    section.__name__: section
    for section in (modules, long_editing, start_up, other_inputs, growth, motif_growth)
}

if __name__ == "__main__":
    for wanted in sys.argv[1:] or SECTIONS:
        with TemporaryDirectory() as scratch:
            SECTIONS[wanted](Path(scratch))
