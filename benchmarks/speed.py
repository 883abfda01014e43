"""Time irsight beside opt and mlir-lsp-server: `python -m benchmarks.speed [SECTION...]`.

Prints the tables of docs/performance.md. Run it on an idle machine; only ratios carry over.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import judges
from tests.support.luajit_dumps import dump
from tests.support.v8_listings import listing_of, npm_sources

from . import editing, processes
from .growth import GROWTHS, many_functions
from .modules import MODULES

TIMED = ("stb", "stb -O2 -g", "C++", "rustc")
DUMP_LINES = 200_000
SMALL_FILES = 2000
SIZES = (2000, 20_000)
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
        if (opt := processes.opt_seconds(path)) is None:
            print(f"{name} is left out: it needs a newer `opt` on PATH", file=sys.stderr)
            continue
        *waits, megabytes = editing.latencies(text)
        times = [*waits, processes.check(path).seconds, processes.fix(path).seconds]
        lines = text.count("\n")
        columns[name] = [
            f"{lines:,}",
            f"{opt * 1000:,.0f} ms",
            *(beside(t, opt) for t in times),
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
    lark = processes.usage(sys.executable, "-c", "import lark", runs=31).seconds
    heading("Start-up", "Time", "Over `import lark`")
    row("`import lark`", f"{lark * 1000:.0f} ms", "")
    small = {".ll": many_functions(25), ".jitir": GROWTHS[".jitir"][0](27)}
    for suffix, text in small.items():
        seconds = processes.check(written(folder / f"small{suffix}", text), runs=31).seconds
        row(f"30 lines of `{suffix}`", f"{seconds * 1000:.0f} ms", f"{seconds / lark:.2f}x")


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
    }
    heading("`irsight check` of", "Lines", "Lines a second")
    for name, path in inputs.items():
        lines = sum(
            file.read_bytes().count(b"\n") for file in (path.iterdir() if path.is_dir() else [path])
        )
        row(name, f"{lines:,}", f"{lines / processes.check(path).seconds:,.0f}")


def growth(folder):
    heading(
        "Ten times the size", "`check`, time", "`check`, memory", "`--fix`, time", "`--fix`, memory"
    )
    for suffix, growths in GROWTHS.items():
        idle = processes.check(written(folder / f"idle{suffix}", growths[0](10)), runs=9)
        for grow in growths:
            paths = [written(folder / f"{size}{suffix}", grow(size)) for size in SIZES]
            cells = []
            for command in (processes.check, processes.fix):
                small, large = (command(path, "--jobs", "1") for path in paths)
                # Start-up is left out of the time, where it would hide the growth.
                cells.append((large.seconds - idle.seconds) / (small.seconds - idle.seconds))
                cells.append(large.megabytes / small.megabytes)
            row(grow.__name__.replace("_", " "), *(f"{cell:.1f}x" for cell in cells))


SECTIONS = {
    section.__name__: section for section in (modules, long_editing, start_up, other_inputs, growth)
}

if __name__ == "__main__":
    for wanted in sys.argv[1:] or SECTIONS:
        with TemporaryDirectory() as scratch:
            SECTIONS[wanted](Path(scratch))
