"""The LLVM modules that are measured, compiled from libstb-dev and `programs/`."""

from pathlib import Path

from tests.support import judges

PROGRAMS = Path(__file__).with_name("programs")
UNOPTIMIZED = ("-O0", "-Xclang", "-disable-O0-optnone")
YARDSTICK = "sroa<preserve-cfg>,early-cse<memssa>,loop-mssa(licm),gvn<no-pre;no-load-pre>,dse,adce"

STB = """#define STBI_NO_SIMD
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_truetype.h>
#include <stb/stb_sprintf.h>
#include <stb/stb_vorbis.h>
"""


def _program(name):
    return (PROGRAMS / name).read_text("utf-8")


MODULES = {
    "stb": lambda: judges.clang(STB, *UNOPTIMIZED),
    "stb -O2 -g": lambda: judges.clang(STB, "-O2", "-g"),
    "images": lambda: judges.clang(_program("images.c"), *UNOPTIMIZED),
    "tables": lambda: judges.clang(_program("tables.c"), *UNOPTIMIZED),
    "C++": lambda: judges.clang(
        _program("library.cpp"), *UNOPTIMIZED, "-std=c++17", language="c++"
    ),
    "rustc": lambda: judges.output(
        "rustc", "--edition=2021", "--emit=llvm-ir", "-o-", PROGRAMS / "words.rs"
    ),
}
RUNNABLE = ("images", "tables", "C++")
